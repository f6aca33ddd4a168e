"""A program is judged as it stands in its repository, wherever it reads and whatever it prints."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import FIXTURES, contents, run, shared, solution_file, tool, write_files

from graphmodels import GraphModelsError, check, get_problem
from graphmodels.generating.suite import suite
from graphmodels.running import project
from graphmodels.running.filenames import is_sample, localised

pytestmark = pytest.mark.slow

BRIEF = {"seed": 1, "cases": 14, "jobs": 1, "max_cells": 200}
REINDEER_MAZE = "aoc-2024-16"
CRUCIBLE = "aoc-2023-17"
#: Code that defines `race(text)`, which returns the right answers to both parts of REINDEER_MAZE.
RACE = (FIXTURES / "projects/python-repository/common/reindeer.py").read_text()
SAMPLE = (FIXTURES / "projects/python-repository/2024/a.txt").read_text()


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """Return a function that makes a git repository from a fixture, from `files`, or from both.

    The current folder is outside that repository.
    """
    monkeypatch.chdir(tmp_path)

    def make(fixture=None, files=None):
        root = tmp_path / "advent"
        if fixture:
            shutil.copytree(FIXTURES / "projects" / fixture, root)
        else:
            root.mkdir()
        write_files(root, files or {})
        subprocess.run([tool("git"), "init", "-q", root], check=True)
        return root

    return make


def solver_reading(expression):
    """Return a right solver of REINDEER_MAZE that gets its input from this Python expression."""
    return f"{RACE}\nimport os, sys, glob\nprint(*race({expression}))"


# Whole projects


@pytest.mark.parametrize(
    ("problem", "path", "needs"),
    [
        (REINDEER_MAZE, "real-shape/day16.py", "git"),
        (REINDEER_MAZE, "python-repository/2024/day16_asserts.py", "git"),
        (REINDEER_MAZE, "python-repository/2024/day16_prints.py", "git"),
        (REINDEER_MAZE, "python-repository/2024/day16_package.py", "git"),
        (CRUCIBLE, "rust-crate/src/main.rs", "rustc"),
        (CRUCIBLE, "rust-crate/src/bin/day17.rs", "cargo"),
        (CRUCIBLE, "go-module/day17/main.go", "go"),
        (CRUCIBLE, "java-maven/src/main/java/org/advent/y2023/Day17.java", "javac"),
        (CRUCIBLE, "kotlin-template/src/Day17.kt", "kotlinc"),
        (CRUCIBLE, "cpp-headers/days/day17.cpp", "g++"),
        (CRUCIBLE, "node-modules/day17/index.js", "node"),
    ],
)
def test_a_right_program_passes_and_its_project_is_unchanged(problem, path, needs, repository):
    tool(needs)
    fixture, _, file = path.partition("/")
    root = repository(fixture)
    before = contents(root)

    report = check(problem, root / file, **BRIEF)

    assert report.verdict == "OK", report
    assert report.cases == 14, report
    answers_only_part_2 = file.endswith("day16_package.py")
    assert ("judged as part 2" in str(report)) == answers_only_part_2
    assert contents(root) == before


@pytest.mark.parametrize("file", ["day16_prints.py", "day16_package.py", "day16_asserts.py"])
def test_a_fault_is_found_though_a_sample_and_the_real_input_are_stored(file, repository):
    _, large_trial = suite(get_problem(REINDEER_MAZE), 2, seed=0, max_cells=2500)[-1]
    # The sample has 81 cells. The fault does not show there, so the program passes its own test.
    wrong_race = RACE.replace(
        "trail = [state for state in ends if scores[state] == least]",
        "trail = ends if len(maze) != 81 else [min(ends, key=scores.get)]",
    )
    files = {
        "data/2024/16.txt": large_trial.text,
        "2024/b.txt": large_trial.text,
        "common/reindeer.py": wrong_race,
        ".gitignore": "*.txt",
    }
    root = repository("python-repository", files)

    report = check(REINDEER_MAZE, root / "2024" / file, **BRIEF | {"cases": 200})

    assert report.verdict == "WA", report
    assert report.counterexample.cells == 25, report


def test_a_command_runs_in_the_copy_too(repository, monkeypatch):
    root = repository("python-repository")
    monkeypatch.chdir(root)
    before = contents(root)
    check(REINDEER_MAZE, [sys.executable, "2024/day16_prints.py"], **BRIEF).assert_ok()
    assert contents(root) == before


# The shape of real inputs


def test_a_failure_on_a_legal_input_of_an_unusual_shape_is_only_a_note(repository):
    program = repository("real-shape") / "day16.py"
    result = run("check", REINDEER_MAZE, program, "--cases", 20, "-j", 1)
    assert result.exit_code == 0
    assert result.stdout.startswith("OK:")
    assert "legal but unlike all real ones" in result.stdout


def test_the_published_mazes_have_the_same_shape_as_the_generated_ones():
    problem = get_problem(REINDEER_MAZE)
    published = [path.read_text() for path in (shared("published") / REINDEER_MAZE).glob("*.in")]
    generated = [trial.text for _, trial in suite(problem, 20, seed=0, max_cells=400)]
    for text in published + generated:
        case = problem.read(text).cases[0]
        assert (problem.layout._nearest_typical(case.codes) == case.codes).all()
        assert case.find("S") == [(case.rows - 2, 1)]
        assert case.find("E") == [(1, case.rows - 2)]


# Which file is the input


@pytest.mark.parametrize(
    ("expression", "files"),
    [
        ("open('ROOT/in/16.txt').read()", {"in/16.txt": SAMPLE}),
        ("open('ROOT/' + 'in/16' + '.txt').read()", {"in/16.txt": SAMPLE}),
        ("open('/Users/them/aoc/' + 'day16.in').read()", {}),
        ("open('..\\\\in\\\\16.txt').read()", {}),
        ("open('input.txt').read()", {"day/input.txt": ""}),
        ("open('example.txt').read()", {"day/example.txt": SAMPLE}),
        (
            "open('real.txt' if os.path.exists('real.txt') else 'ex.txt').read()",
            {"day/ex.txt": SAMPLE},
        ),
        ("open('inputs/' + sys.argv[1]).read()", {}),
        (
            "open('example.txt' if sys.argv[1:] else 'input.txt').read()",
            {"day/example.txt": SAMPLE},
        ),
        ("open('reindeer.maze').read()", {}),
        ("sys.stdin.read()", {"day/input.txt": SAMPLE}),
    ],
)
def test_the_input_file_is_found_however_its_path_is_made(expression, files, repository, tmp_path):
    code = solver_reading(expression.replace("ROOT", str(tmp_path / "advent")))
    root = repository(files=files | {"day/a.py": code})
    check(REINDEER_MAZE, root / "day" / "a.py", **BRIEF).assert_ok()


def test_a_timing_that_changes_is_no_sign_that_the_input_was_read(repository):
    code = solver_reading("open('input.txt').read()") + "\nimport time\nprint(time.time_ns())"
    root = repository(files={"a.py": code, "input.txt": SAMPLE})
    check(REINDEER_MAZE, root / "a.py", **BRIEF).assert_ok()


def test_without_a_trace_the_input_is_found_from_errors_and_names_in_code(repository, monkeypatch):
    monkeypatch.setattr("graphmodels.running.trace.TRACING", False)
    root = repository("python-repository")
    check(REINDEER_MAZE, root / "2024/day16_asserts.py", **BRIEF).assert_ok()


def test_an_unclear_input_is_refused_and_an_option_settles_it(repository):
    code = solver_reading("open('maze.grid').read()")
    root = repository(files={"a.py": code, "maze.grid": SAMPLE})

    refusal = run("check", REINDEER_MAZE, root / "a.py", "--cases", 9, "-j", 1)
    assert refusal.exit_code == 2
    assert refusal.stdout == ""
    assert "--input" in refusal.stderr

    check(REINDEER_MAZE, root / "a.py", input=root / "maze.grid", **BRIEF).assert_ok()
    check(REINDEER_MAZE, root / "a.py", input="maze.grid", **BRIEF).assert_ok()


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        pytest.param(
            f"{RACE}\nassert race(open('sample.txt').read()) == (1, 2)\nopen('in.txt')",
            "sample.txt",
            id="a missing sample",
        ),
        pytest.param(
            f"{RACE}\nassert race(open('input.txt').read())[0] == 99999",
            "your own input",
            id="its own answer",
        ),
        pytest.param(
            solver_reading(repr(SAMPLE)),
            "opens no data file",
            id="the input in its code",
        ),
        pytest.param(
            f"{RACE}\nfor name in 'ab': print(race(open(name + '.txt').read()))",
            "a.txt, b.txt",
            id="two files",
        ),
        pytest.param(
            f"{RACE}\ntext = open('in.txt').read()\ntext[141 * 141]\nprint(race(text))",
            "real size",
            id="a size",
        ),
    ],
)
def test_what_cannot_be_judged_is_not_called_wrong(code, cause, repository):
    root = repository(files={"a.py": code})
    with pytest.raises(GraphModelsError, match=cause):
        check(REINDEER_MAZE, root / "a.py", **BRIEF)


def test_a_program_for_an_online_judge_does_not_see_the_input_stored_beside_it(repository):
    opening = "import os, sys\nif os.path.exists('input.txt'): sys.stdin = open('input.txt')\n"
    code = opening + solution_file("boj-2665/right.py").read_text()
    root = repository(files={"a.py": code, "input.txt": "1\n1\n"})
    report = check(2665, root / "a.py", **BRIEF)
    assert report.ok
    assert "input.txt" not in str(report)


# Which numbers are the answers


def check_output(template, **options):
    """Check a function that fills in this template.

    `one` and `two` are the right answers, `wrong` is a wrong answer to part 2, and `debug` is a
    varying number of lines with other numbers.
    """

    def function(text):
        one, two = map(int, get_problem(REINDEER_MAZE).answer(text).split())
        debug = "7\n" * (one % 5 + 1)
        return template.format(one=one, two=two, wrong=two + 1, debug=debug)

    return check(REINDEER_MAZE, function, **BRIEF | options)


@pytest.mark.parametrize(
    ("template", "verdict"),
    [
        ("Advent of Code 2024\n{one}\n{two}\ntook 0.25, or 0:00:00.25, or 2e-05s", "OK"),
        ("{debug}{one}\n{two}", "OK"),
        ("score {one}\n{debug}tiles {two}\n{debug}", "OK"),
        ("Part 1: {one}\nPart 2: {two}\nPart 2 of the sample: 45", "OK"),
        ("test: 45\n{two}\n0.25", "OK"),
        ("test: 45\n{one}\n{wrong}", "WA"),
        ("0\n{two}", "WA"),
        ("Part 1: {one}\nseen {two}\nPart 2: {wrong}", "WA"),
        ("{one}\ntiles: 0\n0.25", "WA"),
        ("{debug}Part 1: {one}\nPart 2: {wrong}", "WA"),
    ],
)
def test_answers_are_found_among_other_numbers_and_no_wrong_part_hides_there(template, verdict):
    assert check_output(template).verdict == verdict


def test_one_right_part_among_other_numbers_is_refused_and_an_option_settles_it():
    template = "{debug}{one}\n{wrong}"
    with pytest.raises(GraphModelsError, match="--part 1"):
        check_output(template)
    check_output(template, part=1).assert_ok()


# The copy of the project


def test_what_is_ignored_huge_or_far_is_not_copied(repository, tmp_path, monkeypatch):
    monkeypatch.setattr(project, "MAX_FILES", 3)
    files = {
        "x/a.py": "",
        "x/b.py": "",
        "x/y/c.py": "",
        "x/secret": "",  # ignored by git
        "x/env/pyvenv.cfg": "",  # a virtual environment
        "x/.cache/c": "",  # in a hidden folder
        "x/huge": "x" * 2**21,
        "z/d.py": "",  # further away than the first three
    }
    root = repository(files=files)
    (root / ".git/info/exclude").write_text("secret")

    copy = project.Project(tmp_path / "scratch", home=root / "x", current=tmp_path)
    copy.fill(lambda path, size: False)

    assert [path.name for path in copy.files] == ["a.py", "b.py", "c.py"]
    assert copy.complete is False


def test_the_project_is_the_git_root_or_else_the_outermost_folder_that_counts(tmp_path):
    home = tmp_path / "a" / "b" / "c"
    home.mkdir(parents=True)
    assert project.root_of(home, current=tmp_path / "elsewhere") == home
    assert project.root_of(home, current=home.parent) == home.parent
    (tmp_path / "a" / "Cargo.toml").touch()
    assert project.root_of(home, current=home.parent) == tmp_path / "a"
    (home / ".git").mkdir()
    assert project.root_of(home, current=home.parent) == home


def test_a_sample_is_known_by_its_name_below_the_programs_folder():
    home = Path("/tests/aoc")
    for name in ["16_test.txt", "ex2.txt", "examples/16.txt", "testInput"]:
        assert is_sample(home / name, home), name
    for name in ["input.txt", "contest.txt", "shortest.in", "next.txt"]:
        assert not is_sample(home / name, home), name


def test_strings_that_only_look_like_the_absolute_path_of_an_input_are_not_rewritten():
    code = 'read("/dev/stdin", dir + "/input.txt", "/day16/input.txt", "/", "/tmp/out.txt")'
    assert localised(code, Path("/tests/aoc")) == code
