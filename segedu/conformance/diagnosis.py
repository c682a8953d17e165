"""Which known mistakes, alone or in pairs, explain all of a port's answers."""

from collections.abc import Iterator, Mapping

from segedu.conformance.cases import Case
from segedu.conformance.grading import Grade, differences, grade_of
from segedu.conformance.stages import Answer
from segedu.graph.edges.reference import sort_edges
from segedu.mistakes.catalog import MISTAKES
from segedu.mistakes.mistake import Mistake
from segedu.mistakes.sandbox import Variant

Explanation = tuple[Mistake, ...]  # one mistake, or two made together
N_CLUES = 10  # failing cases that are searched for the first mistake of a pair
FEW = 10  # with up to this many known mistakes, every pair is tried


def diagnose(answers: Mapping[Case, Answer], grades: Mapping[Case, Grade]) -> list[Explanation]:
    """The simplest explanations that fit every answer better than the reference does. Several are a tie."""
    to_beat = max(grades.values(), default=Grade.IDENTICAL)
    if to_beat == Grade.IDENTICAL:
        return []
    # Most mistakes are ruled out by the first small case on which the port is wrong.
    cases = [case for case in answers if case.bulk == 1]  # every known mistake shows on these
    cases.sort(key=lambda case: (grades[case] != to_beat, case.size))
    if not cases or grades[cases[0]] != to_beat:
        return []
    known = [mistake for mistake in MISTAKES.values() if cases[0].algorithm in mistake.algorithms]

    # A faulty sort may rank knn's neighbors too, so it is judged by the other graphs if they show a fault.
    grids = [case for case in cases if case.arguments.get("graph") != "knn"]
    for_sorts = grids if grids and grades[grids[0]] == to_beat else cases

    def fits(explanation: Explanation, allowed: Grade, loosely: bool = False) -> bool:
        """`loosely` lets a mistake with an arbitrary outcome have any outcome like its own."""
        is_sort = any(mistake.swap.target is sort_edges for mistake in explanation)
        fixed = tuple(mistake.swap for mistake in explanation if not (loosely and mistake.others))
        free = [swap for m in explanation if loosely and m.others for swap in (m.swap, *m.others)]
        excuses, exact = [Variant((*fixed, swap)) for swap in free], allowed < Grade.ROUNDING
        return all(
            grade_of(differences(case, answers[case], Variant(fixed), excuses, exact=exact)) <= allowed
            for case in (for_sorts if is_sort else cases)
        )

    def best(candidates: list[Explanation]) -> list[Explanation]:
        for allowed in map(Grade, range(to_beat)):
            if named := [explanation for explanation in candidates if fits(explanation, allowed)]:
                return named
        arbitrary = [each for each in candidates if to_beat == Grade.WRONG and any(m.others for m in each)]
        return [explanation for explanation in arbitrary if fits(explanation, Grade.ROUNDING, True)]

    if (alone := best([(mistake,) for mistake in known])) or to_beat < Grade.WRONG:
        return alone
    failing = [case for case in cases if grades[case] == to_beat]
    return best(list(dict.fromkeys(_likely_pairs(known, answers, failing[:N_CLUES]))))


def _likely_pairs(
    known: list[Mistake], answers: Mapping[Case, Answer], clues: list[Case]
) -> Iterator[Explanation]:
    """There are hundreds of pairs. But on some small case, one of the two is nearly always enough."""

    def explains(case: Case, *mistakes: Mistake) -> bool:
        variant = Variant(tuple(mistake.swap for mistake in mistakes))
        return grade_of(differences(case, answers[case], variant, exact=True)) < Grade.WRONG

    for first in known:
        unexplained = [case for case in clues if not explains(case, first)]
        if len(unexplained) == len(clues) and len(known) > FEW:
            continue
        for second in known:
            pair = tuple(mistake for mistake in known if mistake in (first, second))
            if len(pair) == 2 and (second.others or all(explains(case, *pair) for case in unexplained[:2])):
                yield pair
