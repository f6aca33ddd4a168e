"""The installed command on Windows, as a student uses it. `.ci/wine` runs these under Wine.

Every test works in a folder whose name has a space and Korean letters, and goes through cmd.exe.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from helpers import example, solution_file, tool

from graphmodels import GraphModelsError, check, get_problem
from graphmodels.checking.session import session
from graphmodels.checking.settings import Settings
from graphmodels.generating.trial import Trial
from graphmodels.running.run import Warmth
from graphmodels.shell import shell_line

PROBLEM = get_problem(2665)
ONE_ROOM = Trial.of(PROBLEM.solve("1\n1\n"))  # its answer is 0
RIGHT = solution_file("boj-2665/right.py").read_text("utf-8")
TOOLS = {".py": "python", ".java": "javac", ".js": "node", ".cpp": "g++"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The current folder. After the test, no scratch folder may be left."""
    path = tmp_path / "내 풀이 [Gold IV]"
    path.mkdir()
    monkeypatch.chdir(path)
    temporary = tmp_path / "임시 폴더"
    temporary.mkdir()
    monkeypatch.setenv("TEMP", str(temporary))
    monkeypatch.setenv("TMP", str(temporary))
    yield path
    assert list(temporary.glob("graphmodels-*")) == []


def cmd(line, status=0):
    """Run a line in cmd.exe, and return its output, which has the system's code page."""
    done = subprocess.run(line, shell=True, capture_output=True, encoding="locale")
    assert done.returncode == status, done
    assert "Traceback" not in done.stderr, done
    return done.stdout


def save(name, code):
    path = Path(name)
    tool(TOOLS[path.suffix])
    path.write_text(code, "utf-8")
    return path


def outcomes(path, warmth, *, count=2, time_limit=20, memory_limit=200):
    """Run a solution several times on ONE_ROOM."""
    settings = Settings(time_limit=time_limit, memory_limit=memory_limit, current=Path.cwd())
    with session(PROBLEM, path, settings) as (judge, _):
        return [judge.with_warmth(warmth)(ONE_ROOM) for _ in range(count)]


def verdicts(path, warmth, **options):
    return [outcome.verdict for outcome in outcomes(path, warmth, **options)]


def all_have_ended(pids):
    running = [psutil.Process(pid) for pid in pids if psutil.pid_exists(pid)]
    _, alive = psutil.wait_procs(running, timeout=10)
    return not alive


# Commands


def test_solve_and_export():
    shutil.copy(example("boj-2665", "example"), "예제 입력.txt")
    assert cmd('graphmodels solve 2665 "예제 입력.txt" --draw').startswith("2\n")
    for name in ("그래프 1.html", "그래프 1.png", "그래프 1.npz"):
        cmd(f'graphmodels export 2665 "예제 입력.txt" -o "{name}"')
    assert "boj-2665: answer 2" in Path("그래프 1.html").read_text("utf-8")
    assert Path("그래프 1.png").read_bytes().startswith(b"\x89PNG")
    assert "64" in cmd('graphmodels inspect "그래프 1.npz"')


def test_a_wrong_solution_is_found_and_the_printed_commands_run():
    shutil.copy(solution_file("boj-2665/never_up.py"), "미로 & 벽.py")
    report = cmd('graphmodels check 2665 "미로 & 벽.py" --seed 1', status=1)
    assert report.startswith("WA")

    export, *_, replay = re.findall(r"^  (graphmodels .*)", report, re.MULTILINE)
    cmd(export)
    assert len(list(Path("counterexamples").glob("*.html"))) == 1
    assert cmd(replay, status=1).startswith("WA")


@pytest.mark.parametrize("word", ["a b", "a&b|c", "(1)^", "%OS%", "$x", "폴더 1\\", "", "-a.b"])
def test_cmd_reads_a_printed_word_back(word):
    Path("echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    assert json.loads(cmd(shell_line(["python", "echo.py", word, "end"]))) == [word, "end"]


def test_a_class_folder():
    Path("1 반").mkdir()
    shutil.copy(solution_file("boj-2665/right.py"), "1 반/김 철수.py")
    shutil.copy(solution_file("boj-2665/goal_on_neighbours.py"), "1 반/이 영희.py")
    table = cmd('graphmodels check 2665 "1 반" --seed 1 --cases 150 -o 결과.csv', status=1)
    assert re.search(r"김 철수\.py +OK", table)
    assert re.search(r"이 영희\.py +WA", table)
    assert "김 철수.py,OK" in Path("결과.csv").read_text("utf-8")


def test_a_time_out():
    save("loop.py", "while True: pass")
    report = cmd("graphmodels check 2665 loop.py --time-limit 0.5 --cases 5 -j 1", status=1)
    assert report.startswith("TLE")


def test_the_launcher_counts_as_python():
    # Like the launcher, the python.exe of a virtual environment only starts another Python.
    shutil.copy(sys.executable, "py.exe")
    shutil.copy(Path(sys.prefix) / "pyvenv.cfg", ".")
    save("a.py", RIGHT)
    with session(PROBLEM, ["py", "a.py"], Settings(current=Path.cwd())) as (judge, _):
        assert judge.limits.seconds == 3 * PROBLEM.time_limit + 2
        assert judge(ONE_ROOM).verdict == "OK"


def test_cpp_compiles_under_a_name_that_the_code_page_lacks():
    path = save("ไทย.cpp", '#include <cstdio>\nint main() { puts("0"); }')
    assert verdicts(path, Warmth.FRESH, count=1) == ["OK"]
    save("ไทย.cpp", "\nint main() { return missing; }")
    assert "ไทย.cpp:2" in check(2665, path, jobs=1).message


@pytest.mark.parametrize("name", ["a.cpp", "Main.java"])
def test_a_temporary_folder_that_the_code_page_lacks_is_no_compile_error(name, tmp_path):
    (tmp_path / "ไทย").mkdir()
    code = "int main() {}" if name == "a.cpp" else PRINTS_ITS_PID[name]
    settings = Settings(scratch=tmp_path / "ไทย", current=Path.cwd())
    with pytest.raises(GraphModelsError, match="Set the variable TEMP"):
        session(PROBLEM, save(name, code), settings).__enter__()


# Warm hosts

PRINTS_ITS_PID = {
    "a.py": "import os; print(os.getpid(), open(0).read().split())",
    "a.js": 'console.log(process.pid, require("fs").readFileSync(0, "utf8").split(/\\s/))',
    "Main.java": """public class Main { public static void main(String[] args) {
        int size = new java.util.Scanner(System.in).nextInt();
        System.out.println(ProcessHandle.current().pid() + " " + size); } }""",
}


@pytest.mark.parametrize("name", PRINTS_ITS_PID)
def test_one_process_runs_many_inputs(name):
    runs = outcomes(save(name, PRINTS_ITS_PID[name]), Warmth.REUSED, count=3)
    assert [run.status for run in runs] == [0, 0, 0]
    [output] = {run.got for run in runs}
    assert all_have_ended([int(output.split()[0])])


@pytest.mark.parametrize("warmth", [Warmth.FRESH, Warmth.REUSED])
def test_nodes_template_reads_dev_stdin(warmth):
    code = "console.log(require('fs').readFileSync('/dev/stdin').toString().split('\\n')[1] - 1)"
    assert verdicts(save("a.js", code), warmth) == ["OK", "OK"]


@pytest.mark.parametrize("as_command", [False, True])
def test_a_script_that_reads_stdin_only_on_linux_reads_it(as_command):
    code = """const onJudge = process.platform === "linux" && require("os").platform() === "linux";
        const text = onJudge ? require("fs").readFileSync("/dev/stdin", "utf8") : "1 7";
        console.log(text.split(/\\s/)[1] - "process.platform".length + 15);"""
    path = save("a.js", code)
    solution = ["node", str(path)] if as_command else path
    assert verdicts(solution, Warmth.FRESH, count=1) == ["OK"]


def test_a_file_that_a_host_leaves_open_is_gone_in_the_next_case():
    code = """public class Main { public static void main(String[] args) throws Exception {
        System.out.println(new java.io.File("seen").exists() ? 1 : 0);
        new java.io.FileOutputStream("seen").write(1); } }"""
    assert verdicts(save("Main.java", code), Warmth.REUSED, count=3) == ["OK"] * 3


def test_a_module_of_the_project_is_loaded_anew_for_each_case():
    save("counter.py", "runs = []")
    code = "from counter import runs; print(len(runs)); runs.append(1)"
    assert verdicts(save("a.py", code), Warmth.REUSED, count=3) == ["OK"] * 3


@pytest.mark.parametrize("warmth", [Warmth.FRESH, Warmth.REUSED])
def test_a_solution_has_the_packages_of_our_virtual_environment(warmth):
    [run] = outcomes(save("a.py", "import click; print(0, click.__file__)"), warmth, count=1)
    assert sys.prefix in run.got


def test_an_absolute_path_in_the_project_leads_into_the_copy(folder):
    stored = folder / "input.txt"
    stored.write_text("mine")
    code = f"import sys; sys.stdin = open({str(stored)!r})\n{RIGHT}"
    check(2665, save("a.py", code), cases=20, jobs=1).assert_ok()
    assert stored.read_text() == "mine"


# Code that was written for Linux

WORKS_ON_A_JUDGE = {
    "stack.py": "import threading as t; t.stack_size(1 << 28); t.Timer(0, print, [0]).start()",
    "signals.py": "import signal; signal.signal(signal.SIGINT, signal.SIG_DFL); print(0)",
    "stdin.py": "print(int(open('/dev/stdin').read().split()[1]) - 1)",
    "fast.cpp": "#include <cstdio>\nint main() { putchar_unlocked(getchar_unlocked() - 1); }",
}


@pytest.mark.parametrize("warmth", [Warmth.FRESH, Warmth.REUSED])
@pytest.mark.parametrize("name", WORKS_ON_A_JUDGE)
def test_an_idiom_of_linux_works(name, warmth):
    assert verdicts(save(name, WORKS_ON_A_JUDGE[name]), warmth, count=1) == ["OK"]


@pytest.mark.parametrize("has_stored_input", [False, True])
def test_a_puzzles_solver_may_compute_the_name_of_its_input(has_stored_input):
    if has_stored_input:
        Path("day17.txt").write_text("11111\n" * 5)
    redirection = "import sys; sys.stdin = open(__file__.removesuffix('py') + 'txt')"
    solver = solution_file("aoc-2023-17/right.py").read_text("utf-8")
    path = save("day17.py", f"{redirection}\n{solver}")
    report = check("aoc-2023-17", path, cases=10, max_cells=50, jobs=1)
    report.assert_ok()
    assert "it reads day17.txt, so" in str(report)


# Limits


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("import time; time.sleep(99)", "TLE"),
        ("import time; x = b'x' * (300 << 20); time.sleep(99)", "MLE"),
        ("while True: print('x' * 9999)", "OLE"),
        ("print(0); exit(3)", "RE"),
    ],
)
def test_each_limit_holds(code, verdict):
    assert verdicts(save("a.py", code), Warmth.REUSED, time_limit=1, count=1) == [verdict]


def test_the_time_is_cpu_time():
    code = "import time\nwhile time.process_time() < 1.5: pass\ntime.sleep(1.5)\nprint(0)"
    [run] = outcomes(save("a.py", code), Warmth.FRESH, count=1)
    assert 1 < run.seconds < 2.5


def test_a_function_that_never_ends_is_stopped():
    def spin(text):
        while True:
            pass

    assert check(2665, spin, time_limit=0.1, cases=1).verdict == "TLE"


#: Starts a detached child, notes both their ids in the file that PIDS names, and sleeps.
SPAWNER = """
import os, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(99)"], creationflags=8)
with open(os.environ["PIDS"], "a") as file:
    print(child.pid, os.getpid(), file=file)
time.sleep(99)
"""


@pytest.fixture
def pids(tmp_path, monkeypatch):
    path = tmp_path / "pids"
    path.touch()
    monkeypatch.setenv("PIDS", str(path))
    return path


def test_the_whole_tree_of_processes_is_killed(pids):
    assert verdicts(save("a.py", SPAWNER), Warmth.FRESH, time_limit=1, count=1) == ["TLE"]
    started = list(map(int, pids.read_text().split()))
    assert started
    assert all_have_ended(started)


def test_nothing_outlives_a_check_that_is_killed(pids, tmp_path):
    save("a.py", SPAWNER)
    code = "import os, graphmodels; print(os.getpid(), flush=True); graphmodels.check(2665, 'a.py')"
    # A check that is killed cannot remove its scratch folder.
    elsewhere = os.environ | {"TEMP": str(tmp_path), "TMP": str(tmp_path)}
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, env=elsewhere
    ) as run:
        checker = psutil.Process(int(run.stdout.readline()))
        while not pids.read_text():
            assert run.poll() is None
            time.sleep(0.1)
        workers_and_solutions = [child.pid for child in checker.children(recursive=True)]
        checker.kill()
    assert len(workers_and_solutions) > 2
    assert all_have_ended(workers_and_solutions)


DEEP_RECURSIONS = {
    "a.cpp": """#include <bits/stdc++.h>
        int depth(int n) { volatile char a[1000]; a[0] = 0; return n ? depth(n - 1) + a[0] : 0; }
        int main() { std::cout << depth(100000); }""",
    "a.py": """import functools, sys
sys.setrecursionlimit(10**6)
depth = functools.cache(lambda n: depth(n - 1) if n else 0)
print(depth(30000))""",
}


@pytest.mark.parametrize("name", DEEP_RECURSIONS)
def test_the_stack_is_large(name):
    assert verdicts(save(name, DEEP_RECURSIONS[name]), Warmth.FRESH, count=1) == ["OK"]


# Crashes


def test_a_crash_names_its_line():
    report = check(2665, save("미로.py", "input()\n[][0]"), cases=5, jobs=1)
    assert "It crashes (IndexError) at line 2 of 미로.py: [][0]" in str(report)


def test_a_crash_in_a_module_names_the_users_file(folder):
    Path("lib.mjs").write_text("export const f = () => null.x;")
    report = check(2665, save("a.js", 'import { f } from "./lib.mjs"; f();'), cases=5, jobs=1)
    assert "at line 1 of lib.mjs" in str(report)
    assert f"file:///{folder.drive}/" in report.counterexample.stderr
    assert "graphmodels-" not in report.counterexample.stderr


def test_an_access_violation_is_named():
    code = "int main() { volatile long *volatile nowhere = 0; *nowhere = 1; }"
    report = str(check(2665, save("a.cpp", code), cases=5, jobs=1))
    assert "an index outside an array" in report
    assert "the type long, which has 32 bits on Windows" in report
