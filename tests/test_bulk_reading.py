"""Rows of numbers are read many at once, with the results of reading each by itself."""

import random

import pytest

from graphmodels import InputError, Layout, Number, Problem, Rows, get_problem
from graphmodels.inputs.lines import Lines
from graphmodels.inputs.read_rows import RowsReader

GAPS = ["\t", "  ", ", ", ";", "\xa0", "\u2004", "\x0c", "`", "]["]
WORDS = ["-1", "-0", "-", "--1", "1-", "+1", "0", "01", "x", "1.5", "99", "9" * 18, "9" * 19, "답"]
LINES = ["", " ", ",,", "```", "~~~", "answer: 3", "see this", "7", "1 2", "Input: 1 2 3", "`"]

UNCOUNTED = Problem(
    "uncounted",
    "Rows with no count",
    layout=Layout(
        fields=[Rows("table", "count", 3, Number(1, 5)), "a b c"],
        numbers=dict.fromkeys(["count", "a", "b", "c"], Number(1, 9)),
    ),
    model=lambda case: None,
)


def damaged(rng, lines):
    for _ in range(rng.randrange(4)):
        at = rng.randrange(len(lines))
        words = lines[at].split(" ")
        words[rng.randrange(len(words))] = rng.choice(WORDS)
        lines[at : at + 1] = rng.choice(
            [
                [" ".join(words)],
                [lines[at].replace(" ", rng.choice(GAPS))],
                [rng.choice(GAPS) + lines[at] + rng.choice(GAPS)],
                [lines[at], rng.choice(LINES)],
                [rng.choice(LINES)],
            ]
        )
    return "\n".join(lines) + rng.choice(["", "\n", "\r\n\r\n"])


def outcome(problem, text):
    try:
        cases, notes, excesses = problem.read(text)
    except InputError as error:
        return str(error)
    return problem.layout.write(cases), notes, list(map(str, excesses))


@pytest.mark.parametrize(
    ("problem", "before", "after"),
    [
        (get_problem(1753), ["5 6", "1"], []),
        (get_problem(11779), ["5", "6"], ["1 5"]),
        (UNCOUNTED, [], ["1 2 3"]),
    ],
)
def test_many_lines_at_once_read_as_each_by_itself(problem, before, after, monkeypatch):
    rng = random.Random(0)
    texts = []
    for _ in range(300):
        rows = [" ".join(rng.choices("12345", k=3)) for _ in range(6)]
        texts.append(damaged(rng, [*before, *rows, *after]))
    at_once = [outcome(problem, text) for text in texts]
    monkeypatch.setattr(Lines, "take_numbers", lambda *arguments, **options: None)
    assert at_once == [outcome(problem, text) for text in texts]
    assert {type(result) for result in at_once} == {str, tuple}


@pytest.mark.parametrize(
    ("gap", "end", "last", "said"),
    [
        (" ", "\n", "1 2 3 ", None),
        ("\t", "\r\n", "1 2 3", None),
        ("  ", " \n\n", "1 2 3", None),
        (",", ",\n", "1 2 3", None),
        (" ", "\n", "2 2 3", "line 1002, column 1: the judge's edges never join a node to itself"),
        (" ", "\n", "1 2 -3", "line 1002, column 5: weight is -3, outside 1..10"),
        (" ", "\n", "1  6 3", "line 1002, column 4: a node is 6, outside 1..5"),
        (" ", "\n", "1 x 3", "line 1002, column 3: expected a whole number, not 'x'"),
    ],
)
def test_only_a_faulty_line_is_read_by_itself(gap, end, last, said, monkeypatch):
    alone = []
    read_row = RowsReader._read_row

    def recorded(reader, row, width):
        alone.append(row.text)
        return read_row(reader, row, width)

    monkeypatch.setattr(RowsReader, "_read_row", recorded)
    text = "5 1000\n1\n" + (gap.join("123") + end) * 999 + last
    result = outcome(get_problem(1753), text)
    if said is None:
        assert result == ("5 1000\n1\n" + "1 2 3\n" * 1000, (), [])
    else:
        assert said in str(result)
    assert alone == ([last] if "x" in last else [])
