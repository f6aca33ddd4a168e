"""The models against oracles and plain solvers that share no code with them."""

import contextlib
import io
import runpy
import sys
from itertools import combinations, product

import oracles
import pytest
from helpers import solution_file
from hypothesis import given, strategies as st
from traps import TRAPS, right

from graphmodels import get_problem, verify
from graphmodels.generating.kinds import InputKind
from graphmodels.generating.schedule import Batch, trials
from graphmodels.running.guests import leetcode
from graphmodels.solving.certificate import cross_verify

pytestmark = pytest.mark.slow

ORACLES = {2206: oracles.break_a_wall, 2665: oracles.make_a_maze, 2151: oracles.install_mirrors}
PROBLEMS = {number: get_problem(number) for number in ORACLES}
SMALL_KINDS = (InputKind.DEGENERATE, InputKind.RANDOM, InputKind.STRUCTURED, InputKind.GUIDED)
#: The oracle for boj-2151 takes time that is exponential in the number of "!" cells.
MAX_MIRROR_CELLS = 7
#: A solution of boj-2665 that charges 3000 for a black room and 1 for a white one.
WEIGHT_3000 = solution_file("boj-2665/weight_3000.py")


def as_grid(symbols, cols):
    """Return the rows of a grid, given its symbols in reading order."""
    return ["".join(symbols[start : start + cols]) for start in range(0, len(symbols), cols)]


def every_grid(rows, cols, corner):
    """Yield every grid of 0s and 1s whose first and last cells hold `corner`."""
    if rows * cols == 1:
        yield [corner]
        return
    for inner in product("01", repeat=rows * cols - 2):
        yield as_grid([corner, *inner, corner], cols)


def draw_symbols(data, symbols, count):
    """Draw a list of symbols. One that is given twice is more likely."""
    return data.draw(st.lists(st.sampled_from(symbols), min_size=count, max_size=count))


def assert_oracle_agrees(number, grid):
    """Solve a grid as the problem with this number, check the answer, and return the Result."""
    header = f"{len(grid)} {len(grid[0])}" if number == 2206 else str(len(grid))
    [result] = PROBLEMS[number].solve("\n".join([header, *grid]))
    assert int(result.line) == ORACLES[number](grid), grid
    return result


def marked_cells(result):
    return {(mark.row, mark.col) for mark in result.marks}


@pytest.mark.parametrize("rows", range(1, 13))
def test_2206_agrees_on_every_input_of_up_to_12_cells(rows):
    for cols in range(1, 12 // rows + 1):
        for grid in every_grid(rows, cols, corner="0"):
            assert_oracle_agrees(2206, grid)


@pytest.mark.parametrize("side", [1, 2, 3, 4])
def test_2665_agrees_on_every_input_up_to_4_by_4(side):
    for grid in every_grid(side, side, corner="1"):
        assert_oracle_agrees(2665, grid)


@pytest.mark.parametrize(("side", "symbols"), [(2, ".!*"), (3, ".!"), (3, "!*")])
def test_2151_agrees_on_every_2_by_2_and_every_two_symbol_3_by_3(side, symbols):
    n_cells = side * side
    for doors in combinations(range(n_cells), 2):
        for others in product(symbols, repeat=n_cells - 2):
            cells = list(others)
            for door in doors:
                cells.insert(door, "#")
            assert_oracle_agrees(2151, as_grid(cells, side))


@given(rows=st.integers(2, 8), cols=st.integers(2, 8), data=st.data())
def test_2206_agrees_on_larger_inputs_and_marks_a_wall_that_gives_its_answer(rows, cols, data):
    inner = draw_symbols(data, "001", count=rows * cols - 2)
    grid = as_grid(["0", *inner, "0"], cols)

    result = assert_oracle_agrees(2206, grid)

    assert cross_verify(result.solution)
    if result.solution.found:
        assert len(result.marks) <= 1
        free = oracles.cells_of(grid, "0") | marked_cells(result)
        assert oracles.fewest_cells(free, goal=oracles.last_cell(grid)) == int(result.line)


@given(data=st.data())
def test_2665_agrees_on_larger_inputs_and_marks_rooms_that_connect_the_corners(data):
    side = 5
    inner = draw_symbols(data, "110", count=side * side - 2)
    grid = as_grid(["1", *inner, "1"], side)

    result = assert_oracle_agrees(2665, grid)

    assert cross_verify(result.solution)
    assert len(result.marks) == int(result.line)
    white = oracles.cells_of(grid, "1") | marked_cells(result)
    assert oracles.fewest_cells(white, goal=oracles.last_cell(grid)) is not None


@given(side=st.integers(3, 5), data=st.data())
def test_2151_agrees_on_larger_inputs_and_marks_mirrors_that_guide_the_light(side, data):
    symbols = draw_symbols(data, "..!!*", count=side * side - 2)
    mirror_positions = [position for position, symbol in enumerate(symbols) if symbol == "!"]
    for position in mirror_positions[MAX_MIRROR_CELLS:]:
        symbols[position] = "."
    grid = as_grid(data.draw(st.permutations([*symbols, "#", "#"])), side)

    result = assert_oracle_agrees(2151, grid)

    assert cross_verify(result.solution)
    if result.solution.found:
        assert len(result.marks) == int(result.line)
        mirrors = {(mark.row, mark.col): mark.symbol for mark in result.marks}
        assert oracles.light_arrives(grid, mirrors)


def answers_in(output):
    """Return the last word of each line, which leaves out labels such as "Part 1:"."""
    return [line.split()[-1] for line in output.splitlines()]


def run_solver(script, problem, text, monkeypatch):
    """Run a plain solver in this process, and return its answers.

    It gets the input whichever way it reads: from stdin, from a file, or as LeetCode's arguments.
    """
    monkeypatch.setattr(sys, "stdin", io.StringIO(text))
    with contextlib.redirect_stdout(io.StringIO()) as output:
        if problem.method:
            recursion_limit = sys.getrecursionlimit()  # the harness changes it
            leetcode.main(str(script), problem.method)
            sys.setrecursionlimit(recursion_limit)
        else:
            monkeypatch.setattr(sys, "argv", [str(script), "day17.txt"])
            runpy.run_path(str(script), init_globals={"open": lambda name: io.StringIO(text)})
    return answers_in(output.getvalue())


@pytest.mark.parametrize("problem_id", ["boj-2206", "boj-2665", "boj-2151", *TRAPS])
def test_an_independent_solver_agrees_on_seeded_inputs(problem_id, monkeypatch):
    problem = get_problem(problem_id)
    distinct_outputs = set()
    for kind in SMALL_KINDS:
        for trial in trials(problem, seed=7, batch=Batch(kind, number=0, max_inputs=20)):
            answers = run_solver(right(problem_id), problem, trial.text, monkeypatch)
            assert answers == answers_in(trial.expected), trial.text
            # A trial is solved together with others. It must be the same alone, read from text.
            assert problem.answer(trial.text) == trial.expected
            distinct_outputs.add(trial.expected)
    assert len(distinct_outputs) >= 5


@pytest.mark.parametrize("kind", [InputKind.EXTREME, InputKind.MEDIUM])
def test_the_3000_weighting_of_2665_agrees_up_to_50(kind, monkeypatch):
    problem = PROBLEMS[2665]
    large_trials = []
    for number in range(8):
        large_trials += trials(problem, seed=0, batch=Batch(kind, number, max_inputs=2))

    for trial in large_trials:
        assert run_solver(WEIGHT_3000, problem, trial.text, monkeypatch) == trial.expected.split()
        [result] = problem.solve(trial.text)
        verify(result.solution)
    if kind == InputKind.EXTREME:
        assert max(trial.size for trial in large_trials) == 50 * 50


def test_the_3000_weighting_fails_past_50_where_our_model_does_not(monkeypatch):
    # The white rooms form a snake of over 3000 steps, so one black room looks cheaper.
    side = 81
    corridor = "1" * side
    gap_on_right = "1".rjust(side, "0")
    gap_on_left = "1".ljust(side, "0")
    grid = [corridor, gap_on_right, corridor, gap_on_left] * (side // 4) + [corridor]
    text = "\n".join([str(side), *grid])

    problem = PROBLEMS[2665]
    assert problem.answer(text) == "0\n"
    assert run_solver(WEIGHT_3000, problem, text, monkeypatch) == ["1"]
