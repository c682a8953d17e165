import random
import re
from pathlib import Path

import numpy as np
import pytest

from segedu.conformance.cases import ALGORITHMS
from segedu.conformance.protocol import (
    Declined,
    ProtocolError,
    Words,
    answer_text,
    case_text,
    read_answer,
    read_case,
)
from segedu.conformance.stages import STAGES, expected, in_type
from segedu.conformance.storage import expected_text
from segedu.conformance.vectors import vectors
from segedu.mistakes.catalog import MISTAKES

MANUAL = (Path(__file__).parents[2] / "tutorial" / "verifying.md").read_text(encoding="utf-8")


def chopped(data, rng):
    cuts = sorted(rng.choices(range(len(data) + 1), k=rng.choice([0, 3, len(data)])))
    return [data[start:stop] for start, stop in zip([0, *cuts], [*cuts, len(data)], strict=True)]


def read_all(chunks, algorithm="felzenszwalb"):
    words, replies = Words(chunks), []
    while (reply := read_answer(words, algorithm)) is not None:
        replies.append(reply)
    return replies


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_vector_reads_back_exactly(algorithm):
    for case in vectors(algorithm, 1)[:-1]:
        again = read_case(Words([case_text(case).encode()]), case.name)
        np.testing.assert_equal(again.arguments, case.arguments)
        assert again.options == case.options
        (answer,) = read_all([expected_text(case).encode()], algorithm)
        for stage in STAGES[algorithm]:
            np.testing.assert_array_equal(
                in_type(answer[stage.name], stage), expected(case)[stage.name].ravel()
            )


def test_any_bit_pattern_survives_printing():
    rng = np.random.default_rng(0)
    for algorithm, stage, dtype in (("lab", STAGES["lab"][0], "f8"), ("kmeans", STAGES["kmeans"][0], "f4")):
        values = np.frombuffer(rng.bytes(24_000), dtype)
        values = values[~np.isnan(values)].astype(np.float64)
        (answer,) = read_all([answer_text({stage.name: values}, algorithm, (1, 1)).encode()], algorithm)
        np.testing.assert_array_equal(in_type(answer[stage.name], stage), values)


def test_spacing_spelling_and_chunks_change_nothing():
    rng = random.Random(1)
    for _ in range(300):
        replies, words = [], []
        for _ in range(rng.randrange(4)):
            if rng.random() < 0.3:
                replies.append(Declined(rng.choice(["", "no end to it", "τ labels 3"])))
                words.append(f"decline {replies[-1].reason}" + rng.choice(["\n", "\r\n"]))
                continue
            names = rng.sample([stage.name for stage in STAGES["felzenszwalb"]], rng.randint(1, 3))
            replies.append(
                {name: [rng.randint(-99, 99) / 4 for _ in range(rng.randrange(5))] for name in names}
            )
            for name, values in replies[-1].items():
                words += [
                    name,
                    str(len(values)),
                    *(format(v, rng.choice(["", "e", "E", "+f", "g"])) for v in values),
                ]
            words.append("end")
        text = "".join(rng.choice([" ", "\n", "\r\n", "\t", " \n\n "]) + word for word in words)
        data = text.encode(rng.choice(["utf-8", "utf-8-sig"]))
        np.testing.assert_equal(read_all(chopped(data, rng)), replies)


def test_damaged_text_is_read_or_refused_the_same_however_it_arrives():
    def outcome(chunks):
        try:
            return read_all(chunks)
        except ProtocolError as error:
            assert str(error).isprintable() and len(str(error)) < 400
            return "refused"

    rng, good = random.Random(2), b"weights 2 1.5 -2e3\nlabels 3 0 0 1\nend\ndecline no\nlabels 1 0 end\n"
    refused = 0
    for _ in range(1500):
        at = rng.randrange(len(good))
        damage = rng.choice([b"", rng.randbytes(3), b"9" * rng.randrange(600), b" end ", b" -1 ", b" 1e999 "])
        data = good[:at] + damage + good[at + rng.randrange(4) :]
        np.testing.assert_equal(outcome(chopped(data, rng)), whole := outcome([data]))
        refused += isinstance(whole, str)
    assert 500 < refused < 1500


def test_each_language_has_its_missing_value():
    (answer,) = read_all([b"mint 7 nan -nan NaN NA -nan(ind) Infinity -inf end"])
    np.testing.assert_equal(answer["mint"], [np.nan] * 5 + [np.inf, -np.inf])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("labels 2 0 1 1 end", "more numbers than its count"),
        ("labels 3 0 1 end", "after 2 of them came 'end'"),
        ("labels 3 0 1", "the end of the text"),
        ("labels 1 0", "no 'end'"),
        ("labels 1 0 labels 1 0 end", "twice"),
        ("Starting up", "standard error"),
        ("decline knn\nend", "after 'decline'"),
        ("labels 2 0,1 end", "white space between"),
        ("labels 1 1_0 end", "'1_0'"),
        ("labels 1 ٣ end", "'٣'"),
        ("labels -1 end", "a whole number"),
        ("labels 99999999999999999999", "the limit"),
    ],
)
def test_an_error_names_its_cause(text, cause):
    with pytest.raises(ProtocolError, match=cause):
        read_all([text.encode()])


def test_the_manual_shows_a_true_exchange():
    asked, answered = re.findall(r"```text\n((?:case|values) .*?)```", MANUAL, re.DOTALL)
    case = read_case(Words([asked.encode()]), "manual")
    assert case_text(case) == asked
    assert expected_text(case).split() == answered.split()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_manual_lists_the_fields_and_the_stages(algorithm):
    row = re.search(rf"^\| `{algorithm}` \| (.*) \|$", MANUAL, re.MULTILINE)[1]
    fields = re.findall(r"\w+", row.replace("*image*", "height width maxval pixels"))
    assert fields == re.findall(r"^[a-z_]+", case_text(vectors(algorithm)[0]), re.MULTILINE)[1:-1]
    section = MANUAL.split(f"### `{algorithm}`\n")[1].split("\n##")[0]
    listed = re.findall(r"^\| `(\w+)` \| .*? \| (\w+) \|", section, re.MULTILINE)
    assert listed == [(stage.name, stage.kind.replace("labels", "integer")) for stage in STAGES[algorithm]]


def test_the_manual_lists_the_mistakes():
    section = MANUAL.split("## Known mistakes")[1].split("\n## ")[0]
    rows = "".join(line for line in section.splitlines() if line.startswith("|"))
    assert re.findall(r"`([a-z0-9-]+)`", rows) == list(MISTAKES)
