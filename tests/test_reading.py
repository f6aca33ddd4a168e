"""Inputs as people save and paste them."""

import pytest
from helpers import lines
from hypothesis import given, strategies as st

from graphmodels import Cell, InputError, Layout, Number, Problem, get_problem
from graphmodels.models import entry_costs

ROWS = ["0100", "1110", "0000"]
CLEAN = "3 4\n" + "\n".join(ROWS) + "\n"


def respelled(spell_row, header="3 4"):
    """Return the clean input, with each row as `spell_row` writes it."""
    return "\n".join([header, *map(spell_row, ROWS)])


def as_list_item(row):
    """Return "[0, 1]," for "01"."""
    digits = [int(digit) for digit in row]
    return f"{digits},"


#: People often paste the expected answer below an input.
ANSWER_LINES = ["6", "1", "-1", "답 14", "정답 : 27", "ans:13", "Correct answer: 4", "=> 27"]

#: Many ways to write the clean input, by name.
PASTED = {
    "BOM": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-be"),
    "CP949": f"예제 입력 1\n{CLEAN}답 6".encode("cp949"),
    "CP1252": CLEAN.replace(" ", "\xa0").encode("cp1252"),
    "indented": "".join(f"\t  {line}  \n" for line in CLEAN.splitlines()),
    "blank lines": CLEAN.replace("\n", "\n \n\n"),
    "non-breaking spaces": respelled("\xa0".join, header="3\xa04"),
    "spaces": respelled(" ".join),
    "tabs": respelled("\t".join, header="3\t4\t\t"),
    "commas": respelled(",".join, header="3,4,,"),
    "a stray space": CLEAN.replace("1110", "11 10"),
    "quoted": respelled('"{}",'.format),
    "a list": "[\n" + respelled(as_list_item, header="") + "\n]",
    "title": f"Input:\n{CLEAN}",
    "title on the size line": f"Input: {CLEAN}",
    "a heading": f"## BOJ 2206\n{CLEAN}",
    "fences": f"```text\n{CLEAN}```",
    "no size line": "\n".join(ROWS),
    "no size line, and an answer": "\n".join([*ROWS, "6"]),
    "output title": f"예제 입력 1\n{CLEAN}예제 출력 1\n6",
    **{answer_line: CLEAN + answer_line for answer_line in ANSWER_LINES},
}
#: These are so usual that the reader adds no note.
READ_WITHOUT_A_NOTE = {"BOM", "CRLF", "CR", "indented", "blank lines"}


@pytest.mark.parametrize("name", PASTED)
def test_pasted_inputs_read_as_the_clean_one(name):
    problem = get_problem(2206)
    reading = problem.read(PASTED[name])
    assert problem.layout.write(reading.cases) == CLEAN
    if name in READ_WITHOUT_A_NOTE:
        assert not reading.notes
    else:
        assert reading.notes


def rewritten(problem, text):
    """Return the cases that are read from the text, in the judge's own format."""
    return problem.layout.write(problem.read(text).cases)


@pytest.mark.parametrize(
    ("id", "text", "clean"),
    [
        (2665, "11/11", "2/11/11"),
        (2665, "2/10/01/1", "2/10/01"),
        (2151, "'#!',/'.#'/1", "2/#!/.#"),
        (1600, "1 2 1/00", "1/2 1/0 0"),
        (4485, "2/1 2/3 4/Problem 1: 7", "2/1 2/3 4/0"),
        ("2023-17", "123/456/Part 1: 11/Part 2: 9", "123/456"),
        (1293, "[[0,1],[0,0]]/1", "grid = [[0,1],[0,0]], k = 1"),
        (1293, "grid =/[[0, 1],/ [0, 0],]/k =/1", "grid = [[0,1],[0,0]], k = 1"),
        (
            1293,
            "Example 1:/Input: k = 1, grid = [[0,1],[0,0]]/Output: 2",
            "grid = [[0,1],[0,0]], k = 1",
        ),
        (864, "['@a', 'A.']", 'grid = ["@a","A."]'),
        (864, "grid = [\u201c@a\u201d,\u201cA.\u201d]", 'grid = ["@a","A."]'),
    ],
)
def test_pasted_inputs_of_other_layouts_read_as_the_clean_one(id, text, clean):
    assert rewritten(get_problem(id), lines(text)) == lines(clean)


@pytest.mark.parametrize(
    ("id", "text", "line_and_column", "cause"),
    [
        # The size and the rows of a grid
        (2206, "", (1, 1), "no grid"),
        (2206, "2 3/000/00", (3, 3), "this row has 2 cells"),
        (2206, "3 2/00/00", (3, 3), "ends after 2"),
        (2206, "3 2/00/00/답 3", (3, 3), "ends after 2"),
        (2206, "2 2/00/00/00", (4, 1), "left over"),
        (2206, "2 2/00/00/10", (4, 1), 'write "answer:"'),
        (2206, "2 4/0000/0000/010", (4, 1), "left over"),
        (2206, "2 3/00/00/00", (1, 1), "swapped"),
        (1261, "3 2/00/00/00", (1, 1), "swapped"),
        # Text that is no part of a grid
        (2206, "2 3/000/  0x0", (3, 4), "unknown character 'x'"),
        (2206, "0x00/0000/0000", (1, 2), "unknown character 'x'"),
        (2206, "0100 first row/0000/0000", (1, 1), "expected a line"),
        (2206, "1 4/0000/0100 is a test", (3, 1), "left over"),
        (2206, "OOOO/0000/0000", (1, 1), "expected a line"),
        (2206, "0000/0000/10", (3, 3), "this row has 2 cells"),
        # The rules of each problem
        (2206, "2 2/00/01", (3, 2), "bottom-right corner"),
        (2206, "0 2", (1, 1), "at least 1"),
        (2206, "99999999999 99999999999/0", (2, 2), "this row has 1 cell"),
        (2151, "2/##/.#", (3, 2), "exactly 2 '#' (door), but the grid has 3"),
        (2151, "2/#./..", (2, 1), "but the grid has 1"),
        (2151, "#../..#", (2, 1), "must be square"),
        (14442, "1 2/00", (1, 1), "3 numbers (rows cols k)"),
        (14442, "1 2 -1/00", (1, 5), "k is -1"),
        (1726, "1 2/0 0/1 1 5/1 2 1", (3, 5), "heading is 5"),
        (1726, "1 2/0 1/1 1 1/1 2 1", (2, 1), "must be on track"),
        (4485, "2/1 10/1 1/0", (2, 3), "unknown value '10'"),
        (4485, "2/1 1/1 1/0/2/1 1/1 1", (6, 1), "left over"),
        # The arguments of LeetCode
        (1293, "grid = [[0,0],[0]], k = 1", (1, 18), "this row has 1 cell"),
        (1293, "grid = [[0,0]]", (1, 15), "k is missing"),
        (1293, "grid = [[0,0]], j = 1", (1, 17), "unknown argument 'j'"),
        (2290, "grid = [[0,0]", (2, 1), "not a valid list"),
        (2290, "[[0,0]]/[[0,0]]", (2, 1), "left over"),
        (864, '["@bB"]', (1, 2), "first 1 to 6 letters"),
    ],
)
def test_what_is_wrong_is_named_with_its_line_and_column(id, text, line_and_column, cause):
    with pytest.raises(InputError) as caught:
        get_problem(id).read(lines(text))
    assert cause in caught.value.cause
    assert (caught.value.line, caught.value.column) == line_and_column


def test_a_binary_file_is_refused():
    start_of_png = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81"
    with pytest.raises(InputError):
        get_problem(2206).read(start_of_png)


@given(
    id=st.sampled_from([2206, 2151, 1726, 4485, 1293, 864, "2024-16"]),
    text=st.text(alphabet='01 2\n#.[]",=k@답', max_size=24),
)
def test_any_text_is_read_or_refused_cleanly(id, text):
    problem = get_problem(id)
    try:
        clean = rewritten(problem, text)
    except InputError as error:
        assert error.line >= 1
    else:
        assert rewritten(problem, clean) == clean


def test_cells_may_be_numbers_of_several_digits():
    layout = Layout(
        "size", numbers={"size": Number(1, 9)}, cells=[Cell(range(1000), "toll")], style="spaced"
    )
    problem = Problem("tolls", "Tolls", layout=layout, model=lambda case: entry_costs(case.values))
    assert problem.answer(lines("2/0 999/300 7")) == "307\n"
