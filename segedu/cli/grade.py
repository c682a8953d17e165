"""``segedu grade homework.ipynb SUBMISSION... -o DIR``: marks, feedback and a summary for a class."""

import argparse
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor

from segedu.cli import console, extras
from segedu.cli.assign import add_shared_options
from segedu.cli.meter import Meter
from segedu.cli.parsing import Commands, UsageError, checking_usage
from segedu.cli.paths import Files, check_can_make
from segedu.runtime import checks, progress
from segedu.runtime.random import MASK
from segedu.runtime.writing import check_writable, resolved, writing


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "grade",
        help="grade a class's notebooks",
        description="Write grades.csv, summary.html and a page of feedback for each notebook. "
        "This runs students' code with your rights, so use an account that holds nothing private.",
    )
    add = parser.add_argument
    add(
        "assignment",
        type=resolved,
        metavar="ASSIGNMENT",
        help="the notebook that you handed out, or a lesson",
    )
    add("submissions", nargs="+", action=Files, metavar="SUBMISSION", help="a notebook, a folder or a zip")
    add("-o", "--output", default="segedu-grades", metavar="DIR", help="where to save (default: %(default)s)")
    add("--gradescope", action="store_true", help="also write results.json, for one student's submission")
    add("--timeout", type=int, default=20, metavar="S", help="CPU seconds for one exercise (default: 20)")
    add("--memory", type=int, default=1500, metavar="MB", help="for one submission (default: 1500)")
    add("--jobs", type=int, default=min(os.cpu_count() or 1, 4), metavar="N", help="submissions at a time")
    add("--force", action="store_true", help="replace the results of an earlier run in DIR")
    add_shared_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    extras.require("notebooks", "grading")
    import nbformat

    from segedu.cli.verify import ending_ports_on_signals
    from segedu.course.exercises.own import read_own
    from segedu.course.homework import assignment, marking, reports
    from segedu.course.homework.definitions import Code
    from segedu.course.homework.kernel import Limits
    from segedu.course.homework.submissions import Submission, find_submissions

    folder, handed_in = resolved(args.output), [resolved(name) for name in args.submissions]
    with checking_usage():
        for name, low, high in (
            ("seed", 1, MASK),
            ("timeout", 1, 10**5),
            ("memory", 200, 10**7),
            ("jobs", 1, 256),
        ):
            checks.integer(f"--{name}", getattr(args, name), low, high)
        for path in args.assignment, *handed_in:
            path.stat()
            if path.suffix.lower() == ".zip" and path.is_file() and not zipfile.is_zipfile(path):
                raise ValueError(f"{path.name!r} is not a whole zip file; download it again")
        check_can_make(folder)
        if folder.exists():
            check_writable(folder / "grades.csv")
        if (folder / "grades.csv").exists() and not args.force:  # marks may have been changed by hand
            raise ValueError(f"{args.output!r} holds grades already; choose another folder, or add --force")
        try:
            notebook = nbformat.read(args.assignment, 4)
        except Exception as error:
            raise ValueError(
                f"{args.assignment.name!r} is not a notebook; the assignment comes first"
            ) from error
        tasks = assignment.tasks_in(notebook, read_own(args.own) if args.own else {})
        submissions = find_submissions(handed_in, args.assignment)
    if not submissions and not args.gradescope:
        raise UsageError("there is no notebook among the submissions")
    submissions = submissions or [Submission("submission", [], "it holds no notebook")]
    tasks = [task._replace(exercise=task.exercise.with_unseen_inputs(args.seed)) for task in tasks]
    limits, teacher = (
        Limits(args.timeout, args.memory),
        Code([args.own.read_text("utf-8-sig")] if args.own else []),
    )

    results = []
    with ending_ports_on_signals(), Meter().showing("grading"), ThreadPoolExecutor(args.jobs) as pool:
        for result in pool.map(lambda each: marking.mark(each, tasks, limits, teacher), submissions):
            results.append(result)
            progress.report("submissions", len(results), len(submissions))

    files = reports.reports(results, tasks)
    if args.gradescope:
        files["results.json"] = reports.gradescope_json(max(results, key=lambda result: result.total))
    (folder / "feedback").mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        with writing(folder / name) as file:
            file.write(text.encode(errors="backslashreplace"))
    flagged = sum(bool(result.flags) for result in results)
    console.say(
        f"{console.counted(len(results), 'submission')}, {flagged} for you to look at -> {args.output}"
    )
    return 0
