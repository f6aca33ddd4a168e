"""Inputs beyond one grid, and answers beyond one word.

In the texts of inputs and answers, "/" stands for the end of a line.
"""

from dataclasses import replace
from pathlib import Path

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
from graphmodels.generating.fields.registry import GENERATORS
from graphmodels.generating.kinds import InputKind
from graphmodels.generating.schedule import Batch, trials
from graphmodels.generating.trial import is_legal

PROBLEMS_BEYOND_ONE_GRID = [
    "boj-1753",
    "boj-1162",
    "boj-11779",
    "leetcode-787",
    "boj-13549",
    "boj-1525",
    "boj-6593",
]

TOLLS = Problem(
    "tolls",
    "Edges, a toll for each node, and a leading count",
    layout=Layout(
        fields=[
            "n m",
            Rows("tolls", count=1, width="n", values=Number(0, 50)),
            Edges("n", "m", weight=Number(0, 9)),
            "goal",
        ],
        numbers={"n": Number(1, 30), "m": Number(0, 60), "goal": Index("n")},
        cases=Number(1, 5),
    ),
    model=lambda case: models.free_edges(case.network, 0, start=1, goal=case.goal),
    output=lambda case, solution: solution.cost + case.tolls[0, case.goal - 1],
)


@pytest.fixture(autouse=True)
def in_a_temporary_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def quick_check(problem, solution, cases=40, **options):
    """Check a solution on a fixed sequence of small inputs, in one process."""
    return check(problem, solution, seed=1, cases=cases, jobs=1, max_cells=400, **options)


# Declaring


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (["n", Edges("n", "k")], "unknown number 'k'"),
        (["m", Edges("n", "m")], "'n' is in neither"),
        (["n", Edges("n", "m"), Cells([Cell(".", "floor")], ("n", "n"))], "must state m"),
        (["n m", 3], "fields must be a list"),
    ],
)
def test_a_wrong_declaration_is_refused_with_its_cause(fields, cause):
    with pytest.raises(ModelError, match=cause):
        Layout(fields=fields, numbers={"n": Number(1, 5), "m": Number(1, 5)})


# Reading


@pytest.mark.parametrize(
    ("problem", "text", "line_and_column", "cause"),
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
def test_a_wrong_input_is_named_with_its_line_and_column(problem, text, line_and_column, cause):
    with pytest.raises(InputError) as caught:
        get_problem(problem).read(lines(text))
    assert cause in caught.value.cause
    assert (caught.value.line, caught.value.column) == line_and_column


def test_a_leading_count_must_match_the_cases():
    with pytest.raises(InputError, match="says 2 cases, but there are 1"):
        TOLLS.read(lines("2/1 0/5/1"))


@pytest.mark.parametrize(
    ("problem", "text", "answer"),
    [
        (1753, "예제 입력 1/2 1\r/ 1/1,2,4//예제 출력 1/0/4", "0/4"),
        (11779, "2 1/1\t2\t4/1 2", "4/2/1 2"),
        (787, "3/[[0,1,4],[1,2,4]]/0/2/1", "8"),
        (13549, "5 17/2", "2"),
        (1525, "103/425/786", "3"),
        (6593, "2 1 1/S/E", "Escaped in 1 minute(s)."),
    ],
)
def test_a_loosely_pasted_input_is_answered(problem, text, answer):
    assert get_problem(problem).answer(lines(text)) == lines(answer)


# Generating and shrinking


@pytest.mark.parametrize("problem_id", PROBLEMS_BEYOND_ONE_GRID)
@pytest.mark.slow
def test_the_plain_solver_and_both_backends_agree(problem_id):
    problem = get_problem(problem_id)
    quick_check(problem, solution_file(f"{problem_id}/right.py"), cases=60).assert_ok()

    n_inputs = 2 if problem_id == "boj-1525" else 12  # the sliding puzzle has a large graph
    batch = Batch(InputKind.STRUCTURED, number=0, max_inputs=n_inputs)
    for trial in trials(problem, seed=3, batch=batch):
        assert problem.validate(trial.text) == []
        by_networkx = problem.answer(trial.text, backend="networkx")
        assert problem._comparison.fault(trial.cases, trial.expected, by_networkx) is None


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
def test_a_known_fault_is_found_and_shrunk(name, size, monkeypatch):
    # With this much time to shrink, the result does not depend on the machine's speed.
    monkeypatch.setattr("graphmodels.checking.check._SHRINK_SECONDS", 120)
    problem_id, _ = name.split("/")

    report = quick_check(problem_id, solution_file(f"{name}.py"), cases=2000)

    assert report.counterexample.cells == size
    assert report.problem.validate(report.counterexample.input) == []


def test_fields_that_share_a_size_shrink_together():
    layout = TOLLS.layout
    [case] = TOLLS.read(lines("1/3 1/5 6 7/1 3 2/3")).cases

    candidates = CaseGenerator(layout).smaller(case)
    texts = [layout.write([candidate]) for candidate in candidates if is_legal([candidate])]

    # Node 2 is gone with its toll of 6. The edge and the goal now call node 3 by that number.
    assert lines("1/2 1/5 7/1 2 2/2") in texts


def test_a_route_on_a_network_is_drawn_beside_its_edges():
    drawn = run("solve", 1162, "--draw", stdin=lines("3 3 1/1 2 4/3 2 9/3 3 1")).stdout
    assert drawn.splitlines()[2:] == [
        "1 -- 2  weight 4   <= step 1: pay to 2, 4 in all",
        "3 -- 2  weight 9   <= step 2: free to 3, 4 in all",
        "3 -- 3  weight 1",
        "route: 1 -> 2 -> 3, cost 4",
    ]


# Subclasses of fields

#: A problem file with a field of each kind. `{subclass}` may rebind the name of one to a subclass.
ALL_FIELDS = """
from graphmodels import Cell, Cells, Edges, Layout, Number, Problem, Rows, models

{subclass}

PROBLEM = Problem(
    "all-fields",
    "The cost to the last node, plus all tolls and walls",
    layout=Layout(
        fields=[
            "n m side",
            Rows("tolls", 1, "n", Number(0, 9)),
            Edges("n", "m", weight=Number(0, 9)),
            Cells([Cell(".", "floor"), Cell("#", "wall")], ("side", "side")),
        ],
        numbers=dict(n=Number(1, 6), m=Number(0, 8), side=Number(1, 4)),
    ),
    model=lambda case: models.free_edges(case.network, 0, start=1, goal=case.n),
    output=lambda case, solution: solution.cost + case.tolls.sum() + case.mask("#").sum(),
)
"""


def all_fields_file(subclassed=None):
    """Write the problem, in which the kind of field called `subclassed` is a subclass of ours."""
    subclass = ""
    if subclassed:
        subclass = f"class Mine({subclassed}): pass\n{subclassed} = Mine"
    path = Path(f"with_{subclassed}.py")
    path.write_text(ALL_FIELDS.format(subclass=subclass))
    return path


def generated_files(problem_file):
    """Run `generate`, and return the text of each file that it wrote, by name."""
    folder = Path(problem_file.stem)
    assert run("generate", problem_file, "--count", 12, "-o", folder).exit_code == 0
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("subclassed", ["Cells", "Rows", "Edges"])
def test_a_subclass_of_a_field_is_generated_like_its_base_class(subclassed):
    files = generated_files(all_fields_file(subclassed))
    assert len(files) == 2 * 12
    assert files == generated_files(all_fields_file())


@pytest.mark.parametrize("subclassed", ["Cells", "Rows", "Edges"])
def test_a_subclass_of_a_field_is_checked_and_shrunk(subclassed):
    problem = get_problem(all_fields_file(subclassed))

    def ignores_walls(text):
        return problem.answer(text.replace("#", "."))

    quick_check(problem, lambda text: problem.answer(text), cases=20).assert_ok()
    assert quick_check(problem, ignores_walls).counterexample.input == lines("1 0 1/0/#")


def test_a_field_with_no_generator_is_refused_by_name(monkeypatch):
    monkeypatch.delitem(GENERATORS, Rows)
    layout = Layout(fields=[Rows("extra", count=1, width=1, values=Number(0, 9))])
    with pytest.raises(ModelError, match="extra cannot be generated, since its class Rows"):
        CaseGenerator(layout)


# Judging answers


@pytest.mark.parametrize(
    ("answer", "exit_code", "message"),
    [
        ("2/2/1 3", 0, "1 of 1"),
        ("2/3/1 2 3", 0, "1 of 1"),
        ("2/3/1 3 3", 1, "illegal at step 2"),
        ("2/3/1 4 3", 1, "5 more than the best"),
        ("3/3/1 2 3", 1, "its output would be: 2 3 1 2 3"),
        ("2/2/1 2 3", 1, "its output would be"),
        ("2/2/1 x", 1, "no route can be read"),
    ],
)
def test_any_best_route_is_accepted_in_stored_tests_too(answer, exit_code, message, tmp_path):
    (tmp_path / "a.in").write_text(lines("4/5/1 2 1/2 3 1/1 3 2/1 4 3/4 3 4/1 3"))
    (tmp_path / "a.ans").write_text(lines(answer))

    result = run("check", 11779, ".")

    assert result.exit_code == exit_code
    assert message in result.stdout


def test_a_function_may_return_a_whole_answer_as_a_float():
    maze = get_problem(2665)
    assert quick_check(maze, lambda text: float(maze.answer(text))).ok


@pytest.mark.parametrize(
    ("tolerance", "error", "is_accepted"),
    [
        (None, 0.0, False),  # without a tolerance, the text "2.0" is not "2"
        (0, 0.0, True),
        (1e-6, 1e-7, True),
        (1e-6, 1e-3, False),
        (1e-6, float("nan"), False),
    ],
)
def test_a_printed_float_is_accepted_only_within_a_tolerance(tolerance, error, is_accepted):
    maze = get_problem(2665)

    def inexact(text):
        return str(int(maze.answer(text)) + error)

    assert quick_check(replace(maze, tolerance=tolerance), inexact).ok == is_accepted


# Functions that take fields


def test_a_function_takes_fields_by_name_and_cannot_spoil_them():
    def direct_edges_only(edges, goal, tolls):
        costs = [weight for source, target, weight in edges if (source, target) == (1, goal)]
        if goal == 1:
            costs.append(0)
        edges.clear()  # this must not change the input that is reported
        if not costs:
            return -1
        return min(costs) + tolls[goal - 1]

    counterexample = quick_check(TOLLS, direct_edges_only).counterexample

    assert counterexample.input.splitlines()[:3] == ["1", "3 2", "0 0 0"]
    assert TOLLS.answer(counterexample.input) == "0\n"


def test_a_function_takes_fields_in_order_under_any_names():
    def answer(a, b):
        return get_problem(13549).answer(f"{a} {b}")

    quick_check(13549, answer, fields=True).assert_ok()
