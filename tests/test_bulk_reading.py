"""Rows of numbers are read many at once, with the results of reading each by itself."""

import random

import pytest

from graphmodels import InputError, Layout, Number, Problem, Rows, get_problem
from graphmodels.inputs.lines import Lines
from graphmodels.inputs.read_rows import RowsReader

#: What `damaged` puts between numbers, in place of a number, and as a line of its own.
ODD_GAPS = ["\t", "  ", ", ", ";", "\xa0", "\u2004", "\x0c", "`", "]["]
ODD_WORDS = [
    *("-1", "-0", "-", "--1", "1-", "+1"),
    *("0", "01", "x", "1.5", "99", "9" * 18, "9" * 19, "답"),
]
ODD_LINES = ["", " ", ",,", "```", "~~~", "answer: 3", "see this", "7", "1 2", "Input: 1 2 3", "`"]
ENDINGS = ["", "\n", "\r\n\r\n"]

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
    """Return the text of the lines, with up to three random changes."""
    lines = list(lines)
    for _ in range(rng.randrange(4)):
        index = rng.randrange(len(lines))
        lines[index : index + 1] = replacement_for(rng, lines[index])
    return "\n".join(lines) + rng.choice(ENDINGS)


def replacement_for(rng, line):
    """Return one or two lines to stand in place of `line`."""
    words = line.split(" ")
    odd_word = rng.choice(ODD_WORDS)
    words[rng.randrange(len(words))] = odd_word

    with_odd_word = [" ".join(words)]
    with_odd_gaps = [line.replace(" ", rng.choice(ODD_GAPS))]
    padded = [rng.choice(ODD_GAPS) + line + rng.choice(ODD_GAPS)]
    with_extra_line = [line, rng.choice(ODD_LINES)]
    another_line = [rng.choice(ODD_LINES)]
    return rng.choice([with_odd_word, with_odd_gaps, padded, with_extra_line, another_line])


def outcome(problem, text):
    """Return the message of the error, or else the clean text, the notes and the excesses."""
    try:
        cases, notes, excesses = problem.read(text)
    except InputError as error:
        return str(error)
    return problem.layout.write(cases), notes, [str(excess) for excess in excesses]


@pytest.mark.parametrize(
    ("problem", "header", "footer"),
    [
        (get_problem(1753), ["5 6", "1"], []),
        (get_problem(11779), ["5", "6"], ["1 5"]),
        (UNCOUNTED, [], ["1 2 3"]),
    ],
)
def test_many_lines_at_once_read_as_each_by_itself(problem, header, footer, monkeypatch):
    rng = random.Random(0)
    texts = []
    for _ in range(300):
        rows = [" ".join(rng.choices("12345", k=3)) for _ in range(6)]
        texts.append(damaged(rng, [*header, *rows, *footer]))
    at_once = [outcome(problem, text) for text in texts]

    # When take_numbers gives None, the reader takes the next line by itself.
    monkeypatch.setattr(Lines, "take_numbers", lambda *arguments, **options: None)
    one_by_one = [outcome(problem, text) for text in texts]
    assert at_once == one_by_one
    # Some of the texts were refused, and some were read.
    assert {type(result) for result in at_once} == {str, tuple}


@pytest.fixture
def rows_read_alone(monkeypatch):
    """A list that gets the text of each row that is read by itself."""
    texts = []
    read_row = RowsReader._read_row

    def recording_read_row(reader, row, width):
        texts.append(row.text)
        return read_row(reader, row, width)

    monkeypatch.setattr(RowsReader, "_read_row", recording_read_row)
    return texts


def thousand_edges(last_row, gap=" ", line_end="\n"):
    """Return an input of boj-1753 in which all rows but the last are 1 2 3."""
    row = gap.join("123") + line_end
    return "5 1000\n1\n" + row * 999 + last_row


@pytest.mark.parametrize(
    ("gap", "line_end", "last_row"),
    [
        (" ", "\n", "1 2 3 "),
        ("\t", "\r\n", "1 2 3"),
        ("  ", " \n\n", "1 2 3"),
        (",", ",\n", "1 2 3"),
    ],
)
def test_rows_with_any_usual_spacing_are_read_at_once(gap, line_end, last_row, rows_read_alone):
    text = thousand_edges(last_row, gap, line_end)
    clean_text = thousand_edges("1 2 3\n")
    assert outcome(get_problem(1753), text) == (clean_text, (), [])
    assert rows_read_alone == []


@pytest.mark.parametrize(
    ("last_row", "message"),
    [
        ("2 2 3", "line 1002, column 1: the judge's edges never join a node to itself"),
        ("1 2 -3", "line 1002, column 5: weight is -3, outside 1..10"),
        ("1  6 3", "line 1002, column 4: a node is 6, outside 1..5"),
    ],
)
def test_a_bad_value_is_located_without_reading_a_row_alone(last_row, message, rows_read_alone):
    assert message in str(outcome(get_problem(1753), thousand_edges(last_row)))
    assert rows_read_alone == []


def test_only_a_row_that_is_not_all_numbers_is_read_by_itself(rows_read_alone):
    message = "line 1002, column 3: expected a whole number, not 'x'"
    assert message in str(outcome(get_problem(1753), thousand_edges("1 x 3")))
    assert rows_read_alone == ["1 x 3"]
