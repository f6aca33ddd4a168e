"""The command, apart from `check` and `compare`."""

import json
import subprocess
import sys

import pytest
from helpers import ROOT, example, lines, run

import graphmodels
from graphmodels.cli import cli

MAZE = example("boj-2665", "example")
USERS_PROBLEM = ROOT / "docs" / "ice.py"


def test_solve_prints_exactly_the_answer_and_notes_go_to_stderr():
    result = run("solve", 2206, stdin="Input:\n010\n")
    assert result.exit_code == 0
    assert result.stdout == "3\n"
    assert "skipped the title" in result.stderr
    assert "inferred 1×3" in result.stderr


def test_no_route_where_one_is_promised_is_said():
    result = run("solve", 2151, example("boj-2151", "no-route"))
    assert result.stdout == "-1\n"
    assert "rules out" in result.stderr


def test_solve_prints_json_and_verifies_on_stderr():
    result = run("solve", 2665, MAZE, "--json", "--verify", "--backend", "networkx")
    [found] = json.loads(result.stdout)["results"]
    assert found["cost"] == 2
    assert len(found["marks"]) == 2  # Each repainted room has a mark.
    assert found["states"][-1] == {"row": 7, "col": 7}
    assert "agree" in result.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["solve", 2206, MAZE], "example.in: line 1, column 1"),
        (["solve", 9999, MAZE], "unknown problem"),
        (["solve", "nowhere.py", MAZE], "no problem file"),
        (["solve", 2665, "nowhere.in"], "does not exist"),
        (["solve", 2665, MAZE, "--max-edges", 100], "past the limit of 100"),
        (["export", 2665, MAZE, "-o", "graph.xyz"], "unknown format"),
        (["export", 2665, MAZE, "-o", "nowhere/graph.npz"], "no folder"),
        (["inspect", 2665, MAZE, "--state", "row=1"], "needs a value for col"),
        (["inspect", 2665, MAZE, "--state", "row=1,col=8"], "not on the axis"),
        (["inspect", 2665, MAZE, "--part", 2], "no part 2"),
        (["inspect", "nowhere.npz"], "No such file"),
        (["check", 2665], "give either"),
        (["check", 2665, MAZE], "cannot tell the language"),
        (["check", 2665, "--", "no-such-program"], "no such program"),
    ],
)
def test_bad_usage_gets_a_message_and_status_2(words, cause):
    result = run(*words)
    assert result.exit_code == 2
    assert result.stdout == ""
    assert cause in result.stderr


def test_validate_accepts_a_legal_input():
    assert run("validate", 2665, MAZE).exit_code == 0


def test_validate_says_where_an_input_is_illegal():
    three_doors = lines("2/##/#.")
    result = run("validate", 2151, stdin=three_doors)
    assert result.exit_code == 1
    assert "line 3, column 1" in result.stdout


def test_inspect_counts_states_and_edges():
    one_black_room = lines("2/10/11")
    facts = json.loads(run("inspect", 2665, "--json", stdin=one_black_room).stdout)
    assert facts["states"] == 4
    assert facts["edges"] == 8
    assert facts["zero_cost_edges"] == 6  # Only the two edges into the black room have a cost.


def test_inspect_tells_how_one_state_is_reached():
    result = run("inspect", 2206, "--state", "row=0 col=2 broken=1", stdin=lines("1 3/010"))
    assert "right ×2" in result.stdout
    assert "right from broken=1 row=0 col=1, cost 1" in result.stdout


def inspected_without_memory(*words):
    """Return what `inspect` prints, up to the memory, which depends on how a graph is held."""
    return run("inspect", *words).stdout.partition("memory")[0]


@pytest.mark.parametrize("problem", [*graphmodels.problem_ids(), USERS_PROBLEM], ids=str)
@pytest.mark.slow
def test_every_problem_works_with_every_command(problem, tmp_path):
    assert "example" in run("problems", problem).stdout

    count = 12
    generated = run("generate", problem, "-o", tmp_path, "--count", count, "--max-cells", 200)
    assert generated.exit_code == 0
    input_files = sorted(tmp_path.glob("*.in"))
    assert len({path.read_text() for path in input_files}) == count
    for path in input_files:
        assert run("validate", problem, path).exit_code == 0

    middling = input_files[count // 2]
    answer = middling.with_suffix(".out").read_text()
    assert run("solve", problem, middling, "--verify", "--draw").stdout.startswith(answer)

    for suffix in ("npz", "png", "html"):
        result = run("export", problem, middling, "-o", tmp_path / f"graph.{suffix}")
        may_be_too_large = problem == "boj-1525" and suffix == "html"
        assert result.exit_code == 0 or may_be_too_large, result.output

    stored = inspected_without_memory(tmp_path / "graph.npz")
    assert stored == inspected_without_memory(problem, middling)


def test_generate_overwrites_nothing_unasked(tmp_path):
    words = ["generate", 2665, "-o", tmp_path, "--count", 5]
    assert run(*words).exit_code == 0
    assert run(*words).exit_code == 0  # Files that have the same text are no obstacle.

    edited = next(tmp_path.glob("*.in"))
    edited.write_text("mine")
    assert run(*words).exit_code == 2
    assert edited.read_text() == "mine"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("def moves(state):", "def moves(state)", "SyntaxError"),
        ('case.mask("#")', 'case.mask("X")', "unknown symbol 'X'"),
        ("state.used + 1", "state.usd + 1", "did you mean 'used'"),
        ('"rows cols"', "rows", "NameError"),
    ],
)
def test_a_mistake_in_a_users_problem_is_reported_at_their_line(old, new, cause, tmp_path):
    code = USERS_PROBLEM.read_text()
    mistaken = tmp_path / "mine.py"
    mistaken.write_text(code.replace(old, new))
    line_number = code[: code.index(old)].count("\n") + 1

    result = run("solve", mistaken, stdin=lines("1 2/SG"))
    assert result.exit_code == 2
    assert f"mine.py, line {line_number}: " in result.stderr
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["--help"], {"numpy", "scipy", "networkx"}),
        (["solve", "2665", str(MAZE)], {"networkx", "rich"}),
    ],
)
def test_heavy_libraries_are_imported_only_when_used(words, unwanted):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "graphmodels", *words],
        capture_output=True,
        text=True,
        check=True,
    )
    # Each line of the report ends in "| module".
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & unwanted


@pytest.mark.parametrize("name", cli.commands)
def test_help_has_examples(name):
    _, _, examples = run(name, "--help").stdout.partition("Example")
    assert f"graphmodels {name}" in examples
