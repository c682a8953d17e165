"""The results of grading, as files. All that came from a student is written as text."""

import csv
import io
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from html import escape

from segedu.course.checking.feedback import HEADLINES
from segedu.course.homework.assignment import Task
from segedu.course.homework.marking import Mark, Result

STYLE = """:root { color-scheme: light dark; font: 17px/1.5 system-ui, sans-serif }
body { max-width: 58em; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }
table { border-collapse: collapse; display: block; overflow-x: auto }
th, td { padding: .3em .8em .3em 0; text-align: left; vertical-align: top; border-bottom: 1px solid #8886 }
pre { background: #8882; padding: 1em; overflow-x: auto; font-size: 14px }"""
VERDICTS = list(HEADLINES)


def reports(results: list[Result], tasks: list[Task]) -> dict[str, str]:
    """The text of each file, by its path. The table comes last, so that it is never newer than the pages."""
    pages: dict[str, Result] = {}
    for result in results:
        name = re.sub(r"[^\w-]+", "-", result.submission.name.removesuffix(".ipynb").lower()).strip("-")
        stem = name.encode()[:150].decode(errors="ignore") or "notebook"
        options = (f"feedback/{stem}{f'-{n}' * (n > 1)}.html" for n in range(1, len(results) + 1))
        pages[next(option for option in options if option not in pages)] = result
    files = {path: feedback_page(result) for path, result in pages.items()}
    return files | {"summary.html": summary_page(pages, tasks), "grades.csv": grades_csv(results, tasks)}


def grades_csv(results: list[Result], tasks: list[Task]) -> str:
    def as_text(words: str) -> str:
        """A spreadsheet runs what starts like a formula, and some split at a semicolon."""
        return re.sub(r"(^|;)(?=\s*[=+@-])", r"\1'", re.sub(r"[\x00-\x1f]", " ", words))

    table = csv.writer(file := io.StringIO())
    table.writerow(["file", *(task.exercise.name for task in tasks), "total", "notes"])
    for each in results:
        points = [f"{value:g}" for value in [*(mark.points for mark in each.marks), each.total]]
        table.writerow([as_text(each.submission.name), *points, as_text("; ".join(each.flags))])
    text = file.getvalue()
    return text if text.isascii() else f"\ufeff{text}"  # without this mark, Excel garbles a name such as José


def gradescope_json(result: Result) -> str:
    tests = [
        {
            "name": mark.task.exercise.name,
            "score": mark.points,
            "max_score": mark.task.points,
            "status": "passed" if mark.feedback else "failed",
            "output": _explanation(mark),
        }
        for mark in result.marks
    ]
    if result.flags:
        tests.append(
            {"name": "Notes for the teacher", "output": "\n".join(result.flags), "visibility": "hidden"}
        )
    formats = dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text")
    output = f"{result.submission.name}: {result.submission.problem or 'graded'}"
    return json.dumps({"score": result.total, "output": output, **formats, "tests": tests}, indent=2)


def feedback_page(result: Result) -> str:
    most = sum(mark.task.points for mark in result.marks)
    body = [f"<p><b>{result.total:g} of {most:g} points.</b> {escape(result.submission.problem)}</p>"]
    for mark in [] if result.submission.problem else result.marks:
        heading = f"{mark.task.exercise.name}: {HEADLINES[mark.feedback.verdict]}"
        heading += f" {mark.points:g} of {mark.task.points:g}"
        words = _explanation(mark)
        body += [f"<h2>{escape(heading)}</h2>", f"<pre>{escape(words)}</pre>" if words else ""]
    return _page(f"Feedback on {result.submission.name}", body)


def summary_page(pages: dict[str, Result], tasks: list[Task]) -> str:
    results = [result for result in pages.values() if not result.submission.problem]
    made = defaultdict(list)
    for path, result in pages.items():
        for mark in result.marks:
            if found := mark.feedback.mistake or mark.feedback.sign:
                made[mark.task.exercise.name, found.name, found.summary, found.fix].append(path)
    mistakes = [
        [len(paths), escape(name), _link(paths[0], mistake), escape(f"{summary} Fix: {fix}")]
        for (name, mistake, summary, fix), paths in sorted(made.items(), key=lambda item: -len(item[1]))
    ]
    counts = [Counter(result.marks[i].feedback.verdict for result in results) for i in range(len(tasks))]
    verdicts = [
        [escape(t.exercise.name), *(c[v] for v in VERDICTS)] for t, c in zip(tasks, counts, strict=True)
    ]
    rows = [
        [_link(p, r.submission.name), f"{r.total:g}", escape("; ".join(r.flags))] for p, r in pages.items()
    ]
    mean = sum(result.total for result in results) / max(len(results), 1)
    body = [
        f"<p>{len(results)} of {len(pages)} submissions could be read. ",
        f"Their mean is {mean:.1f} of {sum(task.points for task in tasks):g} points.</p>",
        _table("The commonest mistakes", ["Students", "Exercise", "Mistake", "What happens"], mistakes),
        _table("Each exercise", ["Exercise", *VERDICTS], verdicts),
        _table("For you to look at", ["File", "Total", "Notes"], [row for row in rows if row[2]]),
        _table("Everyone", ["File", "Total"], [row[:2] for row in rows]),
    ]
    return _page("Class summary", body)


def _explanation(mark: Mark) -> str:
    return "" if mark.feedback else "\n\n".join(filter(None, [*mark.feedback.evidence(), mark.note]))


def _link(path: str, words: str) -> str:
    return f'<a href="{escape(path)}">{escape(words)}</a>'


def _table(title: str, headings: list[str], rows: Sequence[Sequence[object]]) -> str:
    lines = ["".join(f"<th>{each}</th>" for each in headings)]
    lines += ["".join(f"<td>{each}</td>" for each in row) for row in rows]
    table = "<table>" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table>"
    return f"<h2>{title}</h2>{table if rows else '<p>None.</p>'}"


def _page(title: str, body: Iterable[str]) -> str:
    head = '<!doctype html><html lang="en"><meta charset="utf-8">'
    head += '<meta name="viewport" content="width=device-width">'
    return "\n".join(
        [head, f"<title>{escape(title)}</title><style>{STYLE}</style><h1>{escape(title)}</h1>", *body]
    )
