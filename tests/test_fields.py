"""Inputs beyond one grid, and answers beyond one word."""

from dataclasses import replace

import pytest
from helpers import lines, run, solution_file

from graphmodels import (
    Cell,
    Cells,
    Edges,
    Index,
    InputError,
    Layout,
    ModelError,
    Number,
    Problem,
    Rows,
    check,
    get_problem,
    models,
)
from graphmodels.generating.case_generator import CaseGenerator
from graphmodels.generating.schedule import Batch, trials
from graphmodels.generating.trial import is_legal

NEW = ["boj-1753", "boj-1162", "boj-11779", "leetcode-787", "boj-13549", "boj-1525", "boj-6593"]
BRIEF = {"seed": 1, "cases": 40, "jobs": 1, "max_cells": 400}


@pytest.fixture(autouse=True)
def elsewhere(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("id", "text", "place", "cause"),
    [
        (1753, "3 2/1/1 2 4", (3, 6), "expected 2 lines of edges, but found 1"),
        (1753, "3 1/1/1 2 4/2 3 1", (4, 1), "left over"),
        (1753, "3 1/1/1 4 4", (3, 3), "a node is 4, outside 1..3"),
        (1753, "3 1/0/1 2 4", (2, 1), "source is 0"),
        (1753, "3 1/1/1 2 -4", (3, 5), "weight is -4"),
        (1753, "3 1/1/1 2 4.5", (3, 5), "whole number"),
        (1753, "3 60/1/" + "1 2 4/" * 59 + "1 9 4", (62, 3), "a node is 9"),
        (1753, "3 60/1/" + "1 2 4/" * 58 + "1 2/1 2 4 4", (61, 4), "has 2 numbers, not 3"),
        (11779, "3/2/1 2 1/1 3", (4, 4), "has 2 numbers, not 3"),
        (787, "n = 2, flights = [[0,2,1]], src = 0, dst = 1, k = 0", (1, 22), "a node is 2"),
        (787, "n = 2, flights = [], src = 0, dst = 1", (1, 20), "k is missing"),
        (13549, "5", (1, 1), "2 numbers"),
        (1525, "1 2 3/4 5 6/7 8 8", (3, 5), "8 comes twice"),
        (6593, "2 1 2/S.//.X//0 0 0", (4, 2), "unknown character 'X'"),
        (6593, "2 1 2/SE//.E//0 0 0", (4, 2), "exactly 1 'E'"),
    ],
)
def test_what_is_wrong_is_named_with_its_place(id, text, place, cause):
    with pytest.raises(InputError) as caught:
        get_problem(id).read(lines(text))
    assert cause in caught.value.cause
    assert (caught.value.line, caught.value.column) == place


@pytest.mark.parametrize(
    ("id", "text", "answer"),
    [
        (1753, "예제 입력 1/2 1\r/ 1/1,2,4//예제 출력 1/0/4", "0/4"),
        (11779, "2 1/1\t2\t4/1 2", "4/2/1 2"),
        (787, "3/[[0,1,4],[1,2,4]]/0/2/1", "8"),
        (13549, "5 17/2", "2"),
        (1525, "103/425/786", "3"),
        (6593, "2 1 1/S/E", "Escaped in 1 minute(s)."),
    ],
)
def test_pasted_inputs(id, text, answer):
    assert get_problem(id).answer(lines(text)) == lines(answer)


@pytest.mark.parametrize("id", NEW)
@pytest.mark.slow
def test_the_plain_solver_and_both_backends_agree(id):
    problem = get_problem(id)
    check(problem, solution_file(f"{id}/right.py"), **BRIEF | {"cases": 60}).assert_ok()
    for trial in trials(problem, 3, Batch("structured", 0, 2 if id == "boj-1525" else 12)):
        assert problem.validate(trial.text) == []
        other = problem.answer(trial.text, "networkx")
        assert problem.comparison.fault(trial.cases, trial.expected, other) is None


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("boj-1753/last_parallel_edge", 4),
        ("boj-1162/paves_exactly_k", 3),
        ("boj-1162/one_city", 2),
        ("boj-11779/last_parallel_edge", 4),
        ("boj-11779/free_cycles", 2),
        ("boj-11779/start_is_goal", 2),
        ("leetcode-787/relaxes_in_place", 5),
        ("leetcode-787/no_flights", 2),
        ("boj-13549/first_visit", 2),
        ("boj-13549/never_past_the_goal", 7),
        ("boj-1525/solved_board", 9),
        ("boj-6593/blank_lines", 2),
        ("boj-6593/state_left_over", 4),
    ],
)
@pytest.mark.slow
def test_a_trap_is_found_and_shrunk(name, size, monkeypatch):
    monkeypatch.setattr("graphmodels.checking.check._SHRINK_SECONDS", 120)  # so no clock decides
    report = check(name.split("/")[0], solution_file(f"{name}.py"), **BRIEF | {"cases": 2000})
    assert report.counterexample.cells == size
    assert report.problem.validate(report.counterexample.input) == []


def test_a_counterexample_on_a_network_shows_its_edges_and_route():
    drawn = run("solve", 1162, "--draw", stdin=lines("3 3 1/1 2 4/3 2 9/3 3 1")).stdout
    assert drawn.splitlines()[2:] == [
        "1 -- 2  weight 4   <= step 1: pay to 2, 4 in all",
        "3 -- 2  weight 9   <= step 2: free to 3, 4 in all",
        "3 -- 3  weight 1",
        "route: 1 -> 2 -> 3, cost 4",
    ]


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ("2/2/1 3", None),
        ("2/3/1 2 3", None),
        ("2/3/1 3 3", "illegal at step 2"),
        ("2/3/1 4 3", "5 more than the best"),
        ("3/3/1 2 3", "its output would be: 2 3 1 2 3"),
        ("2/2/1 2 3", "its output would be"),
        ("2/2/1 x", "no route can be read"),
    ],
)
def test_any_best_route_is_accepted_in_stored_tests_too(answer, fault, tmp_path):
    (tmp_path / "a.in").write_text(lines("4/5/1 2 1/2 3 1/1 3 2/1 4 3/4 3 4/1 3"))
    (tmp_path / "a.ans").write_text(lines(answer))
    result = run("check", 11779, ".")
    assert (result.exit_code, (fault or "1 of 1") in result.stdout) == (int(bool(fault)), True)


def test_a_tolerance_and_the_floats_that_functions_return():
    maze = get_problem(2665)

    def off_by(error):
        return lambda text: str(int(maze.answer(text)) + error)

    assert check(maze, lambda text: float(maze.answer(text)), **BRIEF).ok
    assert not check(maze, off_by(0.0), **BRIEF).ok
    assert check(replace(maze, tolerance=0), off_by(0.0), **BRIEF).ok
    assert check(replace(maze, tolerance=1e-6), off_by(1e-7), **BRIEF).ok
    for error in (1e-3, float("nan")):
        assert not check(replace(maze, tolerance=1e-6), off_by(error), **BRIEF).ok


TOLLS = Problem(
    "tolls",
    "Edges, a toll for each node, and a leading count",
    layout=Layout(
        fields=[
            "n m",
            Rows("tolls", 1, "n", Number(0, 50)),
            Edges("n", "m", weight=Number(0, 9)),
            "goal",
        ],
        numbers={"n": Number(1, 30), "m": Number(0, 60), "goal": Index("n")},
        cases=Number(1, 5),
    ),
    model=lambda case: models.free_edges(case.network, 0, start=1, goal=case.goal),
    output=lambda case, solution: solution.cost + case.tolls[0, case.goal - 1],
)


def test_fields_that_share_a_size_shrink_together():
    [case] = TOLLS.read(lines("1/3 1/5 6 7/1 3 2/3")).cases
    smaller = [
        TOLLS.layout.write([c]) for c in CaseGenerator(TOLLS.layout).smaller(case) if is_legal([c])
    ]
    assert lines("1/2 1/5 7/1 2 2/2") in smaller
    with pytest.raises(InputError, match="says 2 cases, but there are 1"):
        TOLLS.read(lines("2/1 0/5/1"))


def test_a_function_takes_fields_by_name_or_in_order_and_cannot_spoil_them():
    def direct_only(edges, goal, tolls):
        costs = [w for u, v, w in edges if (u, v) == (1, goal)] + [0] * (goal == 1)
        edges.clear()
        return min(costs) + tolls[goal - 1] if costs else -1

    report = check(TOLLS, direct_only, **BRIEF)
    assert report.counterexample.input.splitlines()[:3] == ["1", "3 2", "0 0 0"]
    assert TOLLS.answer(report.counterexample.input) == "0\n"
    answer = lambda a, b: get_problem(13549).answer(f"{a} {b}")  # noqa: E731
    check(13549, answer, fields=True, **BRIEF).assert_ok()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (["n", Edges("n", "k")], "unknown number 'k'"),
        (["m", Edges("n", "m")], "'n' is in neither"),
        (["n", Edges("n", "m"), Cells([Cell(".", "floor")], ("n", "n"))], "must state m"),
        (["n m", 3], "fields must be a list"),
    ],
)
def test_a_wrong_declaration(fields, cause):
    with pytest.raises(ModelError, match=cause):
        Layout(fields=fields, numbers={"n": Number(1, 5), "m": Number(1, 5)})
