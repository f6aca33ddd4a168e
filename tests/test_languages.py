"""Each language, in warm and fresh processes; programs that cannot run here; and pasted code."""

import shutil
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from helpers import FIXTURES, run, solution_file, tool

from graphmodels import GraphModelsError, check, get_problem, problem_ids
from graphmodels.checking.session import session
from graphmodels.checking.settings import Settings
from graphmodels.generating.trial import Trial
from graphmodels.running.languages import language_of
from graphmodels.running.paste_repair import repairs
from graphmodels.running.run import Warmth

pytestmark = pytest.mark.slow

PROJECTS = FIXTURES / "projects"
MAZE = get_problem(2665)
RIGHT_PYTHON = solution_file("boj-2665/right.py").read_text()
LEETCODE_IDS = [problem_id for problem_id in problem_ids() if problem_id.startswith("leetcode")]


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Give a function that saves a solution in an empty current folder, and returns its path.

    It takes the code, or the path of a file to copy. It requires the language's compiler.
    """
    monkeypatch.chdir(tmp_path)

    def save_solution(name, code):
        tool(language_of(name).tools[0])
        if isinstance(code, Path):
            code = code.read_text()
        path = tmp_path / name
        path.write_text(code)
        return path

    return save_solution


def check_briefly(problem, path, cases=30):
    return check(problem, path, seed=1, cases=cases, jobs=1, max_cells=200)


def java_program(body, members=""):
    """Return a class Main with these members, whose main method has this body."""
    return f"""
        import java.io.*;
        import java.util.*;

        public class Main {{
            {members}
            public static void main(String[] args) throws Exception {{
                {body}
            }}
        }}
    """


# Warm hosts


def run_warm_then_fresh(path):
    """Return the outcomes of three runs in one process, and of a fourth in a process of its own.

    The right answer to their input is 1.
    """
    trial = Trial.of(MAZE.solve("2\n10\n01\n"))
    with session(MAZE, path, Settings(time_limit=2)) as (judge, _):
        outcomes = [judge(trial) for _ in range(3)]
        fresh_judge = replace(judge, warmth=Warmth.FRESH)
        outcomes.append(fresh_judge(trial))
    return outcomes


# These print how many times they have run in this process. They keep the count where a warm host
# does not reset it.
JAVA_RUN_COUNTER = java_program("""
    new Scanner(System.in).close();
    int runs = Integer.getInteger("runs", 0) + 1;
    System.setProperty("runs", "" + runs);
    System.out.println(runs);
    System.exit(0);
""")
NODE_RUN_COUNTER = "console.log(Math.runs = (Math.runs ?? 0) + 1);"


@pytest.mark.parametrize(
    ("name", "code"),
    [
        pytest.param("Main.java", JAVA_RUN_COUNTER, id="java"),
        pytest.param("a.js", f"{NODE_RUN_COUNTER} process.exit();", id="node"),
        pytest.param("a.mjs", f"import 'fs'; {NODE_RUN_COUNTER}", id="module"),
    ],
)
def test_one_process_runs_many_inputs_though_the_program_exits(name, code, save):
    outcomes = run_warm_then_fresh(save(name, code))
    assert [outcome.got.split() for outcome in outcomes] == [["1"], ["2"], ["3"], ["1"]]


#: Programs that print 1 in a process of their own, by their file names, with their verdicts.
HARD_TO_HOST = {
    "static state.java": (
        java_program("System.out.println(++runs);", members="static int runs;"),
        "OK",
    ),
    "prints after exit.java": (
        java_program("""
            try {
                System.out.println(1);
                System.exit(0);
            } finally {
                System.out.println(2);
            }
        """),
        "OK",
    ),
    "exits while main waits.java": (
        java_program("""
            new Thread(() -> {
                System.out.print(1);
                System.exit(0);
            }).start();
            while (true) {}
        """),
        "OK",
    ),
    "closes the descriptor.java": (
        java_program("""
            try (OutputStream out = new FileOutputStream(FileDescriptor.out)) {
                out.write('1');
            }
        """),
        "OK",
    ),
    "exits with a status.java": (java_program("System.out.println(1); System.exit(3);"), "RE"),
    "readline.js": (
        """
        let lines = 0;
        require('readline')
          .createInterface({input: process.stdin})
          .on('line', () => lines++)
          .on('close', () => {
            console.log(lines - 2);  // The input has three lines.
            process.exit();
          });
        """,
        "OK",
    ),
    "a global.js": (
        """
        runs = (globalThis.runs ?? 0) + 1;
        if (require.main === module) console.log(runs);
        """,
        "OK",
    ),
    "prints at exit.js": ("process.on('exit', () => console.log(1))", "OK"),
    "fails later.js": ("console.log(1); setTimeout(() => null.x)", "RE"),
    "sets a status.js": ("console.log(1); process.exitCode = 2", "RE"),
}


@pytest.mark.parametrize("name", HARD_TO_HOST)
def test_a_warm_run_has_the_same_outcome_as_a_fresh_one(name, save):
    code, verdict = HARD_TO_HOST[name]
    outcomes = run_warm_then_fresh(save(name, code))
    assert [outcome.verdict for outcome in outcomes] == [verdict] * 4
    assert [outcome.got.split() for outcome in outcomes] == [["1"]] * 4


def test_state_that_leaks_between_warm_runs_causes_no_false_failure(save):
    crash_on_second_run = "if (Math.ran) throw 1; Math.ran = true;\n"
    code = crash_on_second_run + solution_file("boj-2665/right.js").read_text()
    check_briefly(MAZE, save("a.js", code), cases=8).assert_ok()


# Whole checks


@pytest.mark.parametrize("name", ["Threaded.java", "right.go", "right.kt"])
def test_a_right_solution_passes(name, save):
    path = save(name, solution_file(f"boj-2665/{name}"))
    check_briefly(MAZE, path).assert_ok()


@pytest.mark.parametrize(
    ("name", "problem_id"),
    [
        *product(["solution.cpp", "Solution.java", "solution.js"], LEETCODE_IDS),
        ("solution.go", "leetcode-787"),
        ("Solution.kt", "leetcode-787"),
    ],
)
def test_leetcode_code_is_called_as_on_the_site(name, problem_id, save):
    path = save(name, PROJECTS / "leetcode" / name)
    check_briefly(problem_id, path).assert_ok()


def test_wrong_leetcode_code_is_caught(save):
    right = (PROJECTS / "leetcode/solution.js").read_text()
    wrong = right.replace("before[from]", "best[from]")
    report = check_briefly(787, save("a.js", wrong), cases=200)
    assert report.verdict == "WA"


# Programs that cannot run here


@pytest.mark.parametrize(
    ("name", "code", "advice"),
    [
        ("a.py", PROJECTS / "cannot-run/needs_package.py", "imports mazetools_deluxe"),
        ("a.py", PROJECTS / "cannot-run/python2.py.txt", "-- python2"),
        ("a.py", PROJECTS / "cannot-run/python2_names.py", "-- python2"),
        ("a.py", "from collection import deque", "a slip for collections"),
        ("a.js", "require('left-behind')", "npm install"),
        ("a.cpp", "#include <elsewhere/lib.hpp>\nint main() {}", "needs elsewhere/lib.hpp"),
        ("Main.java", "import org.elsewhere.Lib;" + java_program(""), "needs org.elsewhere"),
        ("Day.java", "class Day {}", "no main function"),
        ("a.rs", "use elsewhere::Lib;\nfn main() {}", "the crate elsewhere"),
        ("a.go", 'package main\nimport _ "example.org/x"\nfunc main() {}', "go mod download"),
    ],
)
def test_a_program_that_cannot_run_gets_advice_and_no_verdict(name, code, advice, save, tmp_path):
    result = run("check", 2665, save(name, code), "--cases", 30, "-j", 1)
    assert result.exit_code == 2
    assert result.stdout == ""
    assert "could not run" in result.stderr
    assert advice in result.stderr
    assert not (tmp_path / "counterexamples").exists()


def test_a_missing_interpreter_is_named(save, monkeypatch):
    path = save("a.js", "")
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with pytest.raises(GraphModelsError, match="JavaScript needs node or nodejs on the PATH"):
        check(MAZE, path)


# Pasted code


def with_line_numbers(line_format):
    """Return the right solution with each line's number and text put into `line_format`."""
    numbered = enumerate(RIGHT_PYTHON.splitlines(), start=1)
    return "".join(line_format.format(number, line) + "\n" for number, line in numbered)


ONLY_LINE_NUMBERS = "".join(f"{number}\n" for number in range(1, 19))
PASTED = {
    "number and space": with_line_numbers("{} {}"),
    "right-aligned numbers": with_line_numbers("{:3}  {}"),
    "left-aligned numbers": with_line_numbers("{:<3}{}"),
    "number and tab": with_line_numbers("{}\t{}"),
    "number and dot": with_line_numbers("{}. {}"),
    "number and no gap": with_line_numbers("{}{}"),
    "padded number and bar": with_line_numbers("{:02} | {}"),
    "all numbers first": ONLY_LINE_NUMBERS + RIGHT_PYTHON,
    "non-breaking spaces": RIGHT_PYTHON.replace(" ", "\xa0"),
    "code fence and entities": "```python\n" + RIGHT_PYTHON.replace("<", "&lt;") + "```\n",
    "curly quotes": RIGHT_PYTHON.replace('"0"', "\u201c0\u201d"),
}


@pytest.mark.parametrize("damage", PASTED)
def test_one_of_the_repairs_is_the_original_code(damage):
    repaired = [code.strip() for code in repairs(PASTED[damage])]
    assert RIGHT_PYTHON.strip() in repaired


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.py", PROJECTS / "pasted/numbered.py.txt"),
        ("a.c", solution_file("boj-2665/right.c").read_text().replace(" ", "\xa0")),
    ],
    ids=["python", "c"],
)
def test_pasted_code_is_repaired_in_the_copy_with_a_warning(name, code, save):
    path = save(name, code)
    original = path.read_bytes()

    report = check_briefly(MAZE, path)

    assert report.verdict == "OK"
    assert path.read_bytes() == original
    assert "non-breaking" in str(report)
    assert "a judge would give a compile error" in str(report)
