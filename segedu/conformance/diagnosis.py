"""Which known mistakes, if any, explain all of a port's answers."""

from collections.abc import Mapping, Sequence

from segedu.conformance.cases import Case
from segedu.conformance.grading import Grade, differences, grade_of
from segedu.conformance.stages import REFERENCE, Answer
from segedu.graph.edges.reference import sort_edges
from segedu.mistakes.catalog import MISTAKES
from segedu.mistakes.mistake import Mistake
from segedu.mistakes.sandbox import Variant


def diagnose(answers: Mapping[Case, Answer], grades: Mapping[Case, Grade]) -> list[Mistake]:
    """The mistakes that fit every answer better than the reference does. Several are a tie."""
    to_beat = max(grades.values(), default=Grade.IDENTICAL)
    if to_beat == Grade.IDENTICAL:
        return []
    # Most mistakes are ruled out by the first small case on which the port is wrong.
    cases = sorted(answers, key=lambda case: (grades[case] != to_beat, case.size))
    known = [mistake for mistake in MISTAKES.values() if cases[0].algorithm in mistake.algorithms]

    # A faulty sort may rank knn's neighbors too, so it is judged by the other graphs if they show a fault.
    grids = [case for case in cases if case.arguments.get("graph") != "knn"]
    for_sorts = grids if grids and grades[grids[0]] == to_beat else cases

    def fits(mistake: Mistake, allowed: Grade, variant: Variant, excuses: Sequence[Variant] = ()) -> bool:
        exact, evidence = allowed < Grade.ROUNDING, for_sorts if mistake.swap.target is sort_edges else cases
        found = (differences(case, answers[case], variant, excuses, exact=exact) for case in evidence)
        return all(grade_of(each) <= allowed for each in found)

    for allowed in map(Grade, range(to_beat)):
        if named := [mistake for mistake in known if fits(mistake, allowed, mistake.variant)]:
            return named
    if to_beat < Grade.WRONG:
        return []
    return [
        mistake
        for mistake in known
        if mistake.others
        and fits(
            mistake, Grade.ROUNDING, REFERENCE, [Variant((swap,)) for swap in (mistake.swap, *mistake.others)]
        )
    ]
