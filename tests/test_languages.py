"""Each language, cold and warm; LeetCode's forms; and programs that cannot run here."""

import shutil
from dataclasses import replace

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
BRIEF = {"seed": 1, "cases": 30, "jobs": 1, "max_cells": 200}
RIGHT = solution_file("boj-2665/right.py").read_text()
MAZE = get_problem(2665)
LEETCODE = [id for id in problem_ids() if id.startswith("leetcode")]


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(name, code):
        tool(language_of(name).tools[0])
        (tmp_path / name).write_text(code if isinstance(code, str) else code.read_text())
        return tmp_path / name

    return save


def warm_and_fresh(path):
    """The verdicts and outputs of three runs in one process, and of one in its own."""
    trial = Trial.of(MAZE.solve("2\n10\n01\n"))  # its answer is 1
    with session(MAZE, path, Settings(time_limit=2)) as (judge, _):
        runs = [judge(trial) for _ in range(3)] + [replace(judge, warmth=Warmth.FRESH)(trial)]
    return [(run.verdict, run.got.split()) for run in runs]


def java(body, members=""):
    return (
        f"import java.io.*; import java.util.*; public class Main {{ {members}"
        f"public static void main(String[] a) throws Exception {{ {body} }} }}"
    )


#: It prints how many times it has been run in this process. Only a warm host keeps a property.
COUNTED = 'System.setProperty("n", "" + (Integer.getInteger("n", 0) + 1)); System.out.println(System.getProperty("n"));'  # noqa: E501


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Main.java", java(f"new Scanner(System.in).close(); {COUNTED} System.exit(0);")),
        ("a.js", "console.log(Math.runs = (Math.runs ?? 0) + 1); process.exit();"),
        ("a.mjs", "import 'fs'; console.log(Math.runs = (Math.runs ?? 0) + 1);"),
    ],
    ids=["java", "node", "module"],
)
def test_one_process_runs_many_inputs_though_the_program_exits(name, code, saved):
    assert [got for _, [got] in warm_and_fresh(saved(name, code))] == ["1", "2", "3", "1"]


HABITS = {
    "static state.java": (java("System.out.println(++runs);", "static int runs;"), "OK"),
    "prints after exit.java": (
        java("try { System.out.println(1); System.exit(0); } finally { System.out.println(2); }"),
        "OK",
    ),
    "exits while main waits.java": (
        java("new Thread(() -> { System.out.print(1); System.exit(0); }).start(); for (;;);"),
        "OK",
    ),
    "closes the descriptor.java": (
        java("try (OutputStream o = new FileOutputStream(FileDescriptor.out)) { o.write('1'); }"),
        "OK",
    ),
    "exits with a status.java": (java("System.out.println(1); System.exit(3);"), "RE"),
    "readline.js": (
        "let n = 0; require('readline').createInterface({input: process.stdin})"
        ".on('line', () => n++).on('close', () => { console.log(n - 2); process.exit(); });",
        "OK",
    ),
    "a global.js": (
        "runs = (globalThis.runs ?? 0) + 1; if (require.main === module) console.log(runs)",
        "OK",
    ),
    "prints at exit.js": ("process.on('exit', () => console.log(1))", "OK"),
    "fails later.js": ("console.log(1); setTimeout(() => null.x)", "RE"),
    "sets a status.js": ("console.log(1); process.exitCode = 2", "RE"),
}


@pytest.mark.parametrize("name", HABITS)
def test_a_warm_run_is_as_a_fresh_one(name, saved):
    code, verdict = HABITS[name]
    assert warm_and_fresh(saved(name, code)) == [(verdict, ["1"])] * 4


def test_what_leaks_through_a_warm_process_raises_no_alarm(saved):
    code = solution_file("boj-2665/right.js").read_text()
    path = saved("a.js", f"if (Math.ran) throw 1; Math.ran = true;\n{code}")
    check(MAZE, path, **BRIEF | {"cases": 8}).assert_ok()


@pytest.mark.parametrize("name", ["Threaded.java", "right.go", "right.kt"])
def test_a_right_solution_passes(name, saved):
    check(MAZE, saved(name, solution_file(f"boj-2665/{name}")), **BRIEF).assert_ok()


@pytest.mark.parametrize(
    ("name", "id"),
    [
        *(
            (name, id)
            for name in ("solution.cpp", "Solution.java", "solution.js")
            for id in LEETCODE
        ),
        ("solution.go", "leetcode-787"),
        ("Solution.kt", "leetcode-787"),
    ],
)
def test_leetcode_code_is_called_as_on_the_site(name, id, saved):
    check(id, saved(name, PROJECTS / "leetcode" / name), **BRIEF).assert_ok()


def test_wrong_leetcode_code_is_caught(saved):
    code = (PROJECTS / "leetcode/solution.js").read_text().replace("before[from]", "best[from]")
    assert check(787, saved("a.js", code), **BRIEF | {"cases": 200}).verdict == "WA"


@pytest.mark.parametrize(
    ("name", "code", "way_out"),
    [
        ("a.py", PROJECTS / "cannot-run/needs_package.py", "imports mazetools_deluxe"),
        ("a.py", PROJECTS / "cannot-run/python2.py.txt", "-- python2"),
        ("a.py", PROJECTS / "cannot-run/python2_names.py", "-- python2"),
        ("a.py", "from collection import deque", "a slip for collections"),
        ("a.js", "require('left-behind')", "npm install"),
        ("a.cpp", "#include <elsewhere/lib.hpp>\nint main() {}", "needs elsewhere/lib.hpp"),
        ("Main.java", "import org.elsewhere.Lib;" + java(""), "needs org.elsewhere"),
        ("Day.java", "class Day {}", "no main function"),
        ("a.rs", "use elsewhere::Lib;\nfn main() {}", "the crate elsewhere"),
        ("a.go", 'package main\nimport _ "example.org/x"\nfunc main() {}', "go mod download"),
    ],
)
def test_could_not_run_is_not_wrong(name, code, way_out, saved, tmp_path):
    result = run("check", 2665, saved(name, code), "--cases", 30, "-j", 1)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "could not run" in result.stderr
    assert way_out in result.stderr
    assert not (tmp_path / "counterexamples").exists()


def test_a_missing_interpreter_is_named(saved, monkeypatch):
    path = saved("a.js", "")
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with pytest.raises(GraphModelsError, match="JavaScript needs node or nodejs on the PATH"):
        check(MAZE, path)


def numbered(form):
    return "".join(form.format(i, line) + "\n" for i, line in enumerate(RIGHT.splitlines(), 1))


@pytest.mark.parametrize(
    "pasted",
    [
        *map(numbered, ["{} {}", "{:3}  {}", "{:<3}{}", "{}\t{}", "{}. {}", "{}{}", "{:02} | {}"]),
        "".join(f"{i}\n" for i in range(1, 19)) + RIGHT,
        RIGHT.replace(" ", "\xa0"),
        "```python\n" + RIGHT.replace("<", "&lt;") + "```\n",
        RIGHT.replace('"0"', "\u201c0\u201d"),
    ],
    ids=range(11),
)
def test_one_of_the_repairs_is_the_code_as_it_was(pasted):
    assert RIGHT.strip() in [code.strip() for code in repairs(pasted)]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.py", PROJECTS / "pasted/numbered.py.txt"),
        ("a.c", solution_file("boj-2665/right.c").read_text().replace(" ", "\xa0")),
    ],
    ids=["python", "c"],
)
def test_pasted_code_is_repaired_in_the_copy_with_a_warning(name, code, saved):
    before = (path := saved(name, code)).read_bytes()
    report = check(MAZE, path, **BRIEF)
    assert (report.verdict, path.read_bytes()) == ("OK", before)
    assert "non-breaking" in str(report)
    assert "a judge would give a compile error" in str(report)
