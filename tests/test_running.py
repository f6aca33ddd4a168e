"""The runners, against programs that misbehave, and sources as people write and paste them."""

import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import psutil
import pytest
from helpers import COMMAND, solution_file, tool

from graphmodels import check, get_problem
from graphmodels.checking.session import session
from graphmodels.checking.settings import Settings
from graphmodels.generating.trial import Trial
from graphmodels.running import supervision
from graphmodels.running.run import Warmth

pytestmark = pytest.mark.slow

PROBLEM = get_problem(2665)
ONE_ROOM = Trial.of(PROBLEM.solve("1\n1\n"))  # its answer is 0
RIGHT = solution_file("boj-2665/right.py").read_text()

#: Time limits in seconds: one that no program here should reach, and one for those that hang.
LONG_LIMIT = 5
SHORT_LIMIT = 0.3
#: The exit status of a check that was interrupted.
INTERRUPTED = 130

#: For each behaviour, a program that shows it, and its verdict on ONE_ROOM.
PROGRAMS = {
    "ignores its input": ("print(0)", "OK"),
    "spins": ("while True: pass", "TLE"),
    "sleeps": ("import time; time.sleep(99)", "TLE"),
    "closes its output and sleeps": (
        "import os, time; os.close(1); os.close(2); time.sleep(99)",
        "TLE",
    ),
    "floods stdout": ("while True: print('x' * 9999)", "OLE"),
    "floods stderr": ("import sys; sys.stderr.write('x' * 9**7); print(0)", "OK"),
    "exhausts memory": (
        "import time\nx = []\nwhile True: x.append(b'x' * 2**22); time.sleep(.001)",
        "MLE",
    ),
    "asks for too much": ("bytearray(2**60)", "MLE"),
    "prints bytes that are not UTF-8": ("import os; os.write(1, b'\\xff\\x81\\x00')", "WA"),
    "is right, then crashes": ("print(0); 1 / 0", "RE"),
    "exits with a status": ("print(0); exit(3)", "RE"),
    "is killed by a signal": ("import os; os.abort()", "RE"),
    "uses file descriptors": ("open(0).read(); out = open(1, 'w'); out.write('0')", "OK"),
    "reads a file": ("print(int(open('../data/input.text').read()[0]) - 1)", "OK"),
    "reads a path of its author's": (
        "print(int(open('C:/Users/me/input.txt').read()[0]) - 1)",
        "OK",
    ),
    "builds a file's name": ("print(int(open(f'day{1}' + '.t' + 'xt').read()[0]) - 1)", "OK"),
    "answers from a thread": ("import threading as t; t.Timer(.01, print, [0]).start()", "OK"),
    "answers at exit": ("import atexit; atexit.register(print, 0)", "OK"),
}


def verdicts_of_two_runs(path, code, start_mode=Warmth.FRESH, time_limit=LONG_LIMIT):
    """Save the code at `path`, and run it twice on ONE_ROOM."""
    path.write_text(code)
    settings = Settings(time_limit=time_limit, memory_limit=100)
    with session(PROBLEM, path, settings) as (judge, _):
        judge = replace(judge, warmth=start_mode)
        return [judge(ONE_ROOM).verdict for _ in range(2)]


def time_limit_for(verdict):
    return SHORT_LIMIT if verdict == "TLE" else LONG_LIMIT


# Verdicts


@pytest.mark.parametrize("start_mode", [Warmth.FRESH, Warmth.REUSED], ids=["fresh", "reused"])
@pytest.mark.parametrize("behaviour", PROGRAMS)
def test_each_behaviour_gets_its_verdict_on_every_run(behaviour, start_mode, tmp_path):
    code, verdict = PROGRAMS[behaviour]
    path = tmp_path / "solution.py"
    verdicts = verdicts_of_two_runs(path, code, start_mode, time_limit=time_limit_for(verdict))
    assert verdicts == [verdict, verdict]


@pytest.fixture
def as_on_macos(monkeypatch):
    """Start Python's host as a command, and measure processes with psutil."""
    monkeypatch.setattr(supervision, "IS_LINUX", False)


@pytest.mark.usefixtures("as_on_macos")
@pytest.mark.parametrize("behaviour", PROGRAMS)
def test_without_fork_and_proc_the_verdicts_are_the_same(behaviour, tmp_path):
    code, verdict = PROGRAMS[behaviour]
    path = tmp_path / "solution.py"
    verdicts = verdicts_of_two_runs(path, code, Warmth.REUSED, time_limit=time_limit_for(verdict))
    assert verdicts == [verdict, verdict]


@pytest.mark.usefixtures("as_on_macos")
def test_without_fork_one_python_runs_many_inputs(tmp_path):
    path = tmp_path / "solution.py"
    path.write_text("import os\nprint(os.getpid(), input())")
    with session(PROBLEM, path, Settings()) as (judge, _):
        outputs = {judge(ONE_ROOM).got for _ in range(3)}
        [output] = outputs
        host = psutil.Process(int(output.split()[0]))
        assert host.cmdline()[1].endswith("host.py")


@pytest.mark.usefixtures("as_on_macos")
def test_where_python_cannot_raise_the_stack_a_shell_does(tmp_path):
    code = "import resource as r\nprint(r.getrlimit(r.RLIMIT_STACK)[0] - (63 << 20))"
    assert verdicts_of_two_runs(tmp_path / "solution.py", code) == ["OK", "OK"]


def test_a_large_local_array_gets_the_stack_that_judges_give(tmp_path):
    tool("gcc")
    code = 'int puts();\nint main() { volatile char a[60 << 20]; a[0] = 0; puts("0"); }'
    assert verdicts_of_two_runs(tmp_path / "big.c", code)[0] == "OK"


def test_cpp_that_compiles_only_under_an_older_standard_runs(tmp_path):
    tool("g++")
    # From C++17 on, `size` clashes with std::size.
    code = "#include <iostream>\nusing namespace std;\nint size;\nint main() { cout << size; }"
    assert verdicts_of_two_runs(tmp_path / "old.cpp", code)[0] == "OK"


def test_state_that_leaks_between_reused_runs_is_not_reported_as_a_failure(tmp_path):
    path = tmp_path / "leaky.py"
    path.write_text(f"import math\nassert math.pi\nmath.pi = 0\n{RIGHT}")
    check(2665, path, cases=20, time=1, jobs=1, seed=0).assert_ok()


# Cleaning up


def spawner(pids, then):
    """Return a program that starts a child and a daemon, and `then` runs one more line.

    For each of the two, it adds a line to the file `pids`, with that one's pid and its own.
    """
    return f"""
import os, time
for is_daemon in (False, True):
    pid = os.fork()
    if pid == 0:
        if is_daemon:
            os.setsid()
        time.sleep(99)
    with open({str(pids)!r}, "a") as file:
        print(pid, os.getpid(), file=file)
{then}
"""


def survivors(pids):
    """Return the processes in the file `pids` that are still running after five seconds."""
    for _ in range(100):
        listed = set(map(int, pids.read_text().split()))
        alive = [
            process
            for process in psutil.process_iter(["status"])
            if process.pid in listed and process.info["status"] != "zombie"
        ]
        if not alive:
            break
        time.sleep(0.05)
    return alive


@pytest.fixture
def pids(tmp_path):
    """An empty file for `spawner`. It is outside the project, or its path would lead to a copy."""
    path = tmp_path / "pids"
    path.touch()
    return path


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    return folder


@pytest.mark.parametrize(("then", "verdict"), [("print(0)", "OK"), ("while True: pass", "TLE")])
def test_no_process_is_left_behind(then, verdict, pids, project):
    code = spawner(pids, then)
    path = project / "solution.py"
    assert verdicts_of_two_runs(path, code, Warmth.REUSED, time_limit=SHORT_LIMIT)[0] == verdict
    assert survivors(pids) == []


@pytest.mark.parametrize("source", ["hang.py", "."], ids=["one", "folder"])
@pytest.mark.parametrize(
    "stop_signal", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL], ids=lambda each: each.name
)
def test_nothing_outlives_an_interrupted_check(stop_signal, source, pids, project, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    (project / "hang.py").write_text(spawner(pids, then="time.sleep(99)"))
    checker = subprocess.Popen(
        [*COMMAND, "check", "2665", source, "-j", "2", "--time-limit", "9"],
        cwd=project,
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    )
    # Each run adds two lines. By the third run, the workers have taken over from the trial runs.
    while len(pids.read_text().splitlines()) < 6:
        assert checker.poll() is None
        time.sleep(0.05)

    if stop_signal == signal.SIGINT:
        os.killpg(checker.pid, stop_signal)  # Ctrl-C goes to the whole process group
    else:
        os.kill(checker.pid, stop_signal)
    _, stderr = checker.communicate(timeout=30)

    assert survivors(pids) == []
    if stop_signal != signal.SIGKILL:
        assert checker.returncode == INTERRUPTED
        assert "Traceback" not in stderr.decode()
        assert list(scratch.iterdir()) == []


# Sources and commands


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(RIGHT.replace("\n", "\r\n").encode("utf-8-sig"), id="BOM and CRLF"),
        pytest.param(f"# 미로\n{RIGHT}".encode("cp949"), id="CP949"),
        pytest.param(f"# coding: cp949\n'미로'\n{RIGHT}".encode("cp949"), id="declared CP949"),
    ],
)
def test_a_source_in_any_encoding_runs_and_is_left_alone(content, tmp_path):
    path = tmp_path / "미로 (1).py"
    path.write_bytes(content)
    check(2665, path, cases=5, jobs=1).assert_ok()
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("name", "code", "damage"),
    [
        ("a.py", RIGHT.replace("    ", "\xa0" * 4) + "(", "non-breaking"),
        ("a.py", "\n".join(map(str.strip, RIGHT.splitlines())), "lost its indentation"),
        ("a.py", "1 n = 1\n2 m = 2\n3 print(n", "line numbers"),
        ("a.cpp", "int main() { int n = 1; n\u2013; }", "dashes in place of minus signs"),
        ("a.cpp", "int main() { return x; }", "a.cpp:1"),
        ("a.js", "let let let", "SyntaxError"),
    ],
)
def test_damage_with_no_sure_repair_is_named(name, code, damage, tmp_path):
    path = tmp_path / name
    tool_by_suffix = {".py": "python3", ".cpp": "g++", ".js": "node"}
    tool(tool_by_suffix[path.suffix])
    path.write_text(code)
    report = check(2665, path, jobs=1)
    assert report.verdict == "CE"
    assert damage in report.message


def test_a_command_runs_with_its_relative_paths_and_own_modules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(RIGHT)
    (tmp_path / "main.py").write_text("import mine")
    for solution in ("main.py", [sys.executable, "main.py"], [sys.executable, "-c", RIGHT]):
        check(2665, solution, cases=10, jobs=1).assert_ok()


def test_the_launcher_of_windows_may_choose_a_python(tmp_path, monkeypatch):
    launcher = tmp_path / "bin" / "py"
    launcher.parent.mkdir()
    launcher.write_text(f'#!/bin/sh\n[ "$1" = -3.11 ] && shift && exec "{sys.executable}" "$@"\n')
    launcher.chmod(0o755)
    monkeypatch.setenv("PATH", str(launcher.parent), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.py").write_text(RIGHT)
    with session(PROBLEM, ["py", "-3.11", "a.py"], Settings(current=tmp_path)) as (judge, _):
        assert judge.program.python == sys.executable
        assert judge.limits.seconds == 3 * PROBLEM.time_limit + 2
        assert judge(ONE_ROOM).verdict == "OK"
