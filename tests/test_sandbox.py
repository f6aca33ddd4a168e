"""`--sandbox`, against files, processes and a loopback server of the test's own."""

import json
import socket
import subprocess
import sys
from dataclasses import replace

import pytest
from helpers import COMMAND, FIXTURES, contents, landlock_of, run, solution_file, tool, write_files

from graphmodels import GraphModelsError, check, get_problem
from graphmodels.running import landlock
from graphmodels.running.languages import language_of

pytestmark = pytest.mark.slow

BRIEF = {"seed": 1, "cases": 10, "jobs": 1, "max_cells": 100}
RIGHT_PYTHON = solution_file("boj-2665/right.py").read_text()


@pytest.fixture(autouse=True)
def teachers_machine(tmp_path, monkeypatch):
    """A home with a secret, a class of one solution, a current folder, and one more folder."""
    landlock_of(landlock.STOPS_SIGNALS)
    files = {
        "home/secret": "42",
        "class/other.py": RIGHT_PYTHON,
        "work/marks": "A",
        "public/note": "42",
    }
    write_files(tmp_path, files)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TOKEN", "42")
    monkeypatch.chdir(tmp_path / "work")


@pytest.fixture
def server():
    """A listening socket whose `accept` raises at once if no connection is waiting."""
    with socket.create_server(("127.0.0.1", 0)) as listening:
        listening.settimeout(0)
        yield listening


def turn_off_shrinking(monkeypatch):
    monkeypatch.setattr("graphmodels.checking.check._SHRINK_SECONDS", 0)


def disguised(path):
    """Return a Python expression for a path, which is not rewritten to lead into the copy."""
    return f"''.join({list(str(path))})"


def succeeds(statement, tmp_path, sandbox=True):
    """Return whether a line of Python works in any run, in a reused process or in a fresh one.

    It is put before a right solution, which prints an extra word, and so fails, if the line works.
    """
    code = f"""\
import os, socket, sys
try:
    {statement}
except (OSError, KeyError):
    pass
else:
    print('done')
{RIGHT_PYTHON}"""
    write_files(tmp_path, {"class/a.py": code})
    report = check(2665, tmp_path / "class/a.py", sandbox=sandbox, **BRIEF)
    return not report.ok


# What it stops


@pytest.mark.parametrize(
    "statement",
    [
        "open(top + '/home/secret').read()",
        "os.listdir(top + '/home')",
        "open(top + '/class/other.py').read()",
        "open('other.py').read()",
        "open(top + '/public/note').read()",
        "open(top + '/public/new', 'w')",
        "os.environ['TOKEN']",
        "os.kill(os.getppid(), 0)",
        "open(f'/proc/{os.getppid()}/environ').read()",
        "socket.create_server(('127.0.0.1', 0))",
        "socket.socket(socket.AF_UNIX)",
    ],
)
def test_a_sandbox_stops_what_a_plain_check_allows(statement, tmp_path, monkeypatch):
    turn_off_shrinking(monkeypatch)
    statement = f"top = {disguised(tmp_path)}; {statement}"
    assert not succeeds(statement, tmp_path)
    assert succeeds(statement, tmp_path, sandbox=False)


def test_no_connection_reaches_a_server(server, tmp_path):
    connect = f"socket.create_connection({server.getsockname()})"
    assert not succeeds(connect, tmp_path)

    write_files(tmp_path, {"class/a.py": f"import socket\n{connect}"})
    with pytest.raises(GraphModelsError, match="not allowed to use a file or a socket"):
        check(2665, tmp_path / "class/a.py", sandbox=True, **BRIEF)
    with pytest.raises(BlockingIOError):  # no connection is waiting
        server.accept()


def test_another_process_is_not_signalled_and_no_mode_is_changed(tmp_path):
    secret = tmp_path / "home/secret"
    before = secret.stat()
    change_metadata = f"path = {disguised(secret)}; os.chmod(path, 0); os.utime(path, (0, 0))"
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        assert not succeeds(f"{change_metadata}; os.kill({other.pid}, 9)", tmp_path)
        assert other.poll() is None
        other.kill()
    assert secret.stat() == before


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.py", "import other"),
        ("a.c", '#include "other.c"\nint main();'),
        ("a.c", '#include "TOP/class/other.c"\nint main();'),
        ("a.c", '#include "TOP/home/secret"\nint main();'),
    ],
)
def test_a_solution_cannot_import_or_include_other_files(name, code, tmp_path):
    tool("gcc")
    files = {
        f"class/{name}": code.replace("TOP", str(tmp_path)),
        "class/other.c": solution_file("boj-2665/right.c").read_text(),
    }
    write_files(tmp_path, files)
    with pytest.raises(GraphModelsError, match="could not run"):
        check(2665, tmp_path / "class" / name, sandbox=True, **BRIEF)


# What still works


def test_a_solution_can_use_its_own_folder_and_children(tmp_path):
    code = f"""\
import os, shutil, subprocess, tempfile
os.mkdir('out')
shutil.copy(__file__, 'out/a')
os.rename('out/a', 'b')
tempfile.mkstemp()
subprocess.Popen(['sleep', '9']).kill()
{RIGHT_PYTHON}"""
    write_files(tmp_path, {"class/a.py": code})
    check(2665, tmp_path / "class/a.py", sandbox=True, **BRIEF).assert_ok()


@pytest.mark.parametrize(
    "name", ["right.cpp", "Right.java", "right.kt", "right.js", "right.go", "right.rs"]
)
def test_every_toolchain_works_and_its_own_writes_hide_no_verdict(name, monkeypatch):
    """The problem is changed so that the program passes small grids, and fails the largest."""

    def another_answer_for_ten_rows(case, best):
        return best.cost + 1 if case.rows == 10 else best.cost

    monkeypatch.undo()  # a toolchain may be in the real home
    turn_off_shrinking(monkeypatch)
    tool(language_of(name).tools[0])
    problem = replace(get_problem(2665), output=another_answer_for_ten_rows)
    path = solution_file(f"boj-2665/{name}")
    report = check(problem, path, sandbox=True, **BRIEF | {"cases": 200})
    assert report.verdict == "WA"
    assert report.counterexample.cells == 100


def test_a_wrong_command_and_a_leetcode_solution_get_their_usual_verdicts(monkeypatch):
    monkeypatch.undo()  # a toolchain may be in the real home
    wrong = solution_file("boj-2206/always_breaks.py")
    assert check(2206, [sys.executable, wrong], sandbox=True, **BRIEF).verdict == "WA"
    tool("g++")
    check(2290, FIXTURES / "projects/leetcode/solution.cpp", sandbox=True, **BRIEF).assert_ok()


# A class


def test_no_member_of_a_class_can_end_the_check_of_the_others(tmp_path):
    folder = tmp_path / "class"
    files = {
        "kills.py": "import os\nos.kill(os.getppid(), 9)",
        "lies.py": "raise SystemExit('No space left on device')",
        "wipes.py": f"import shutil\nshutil.rmtree({disguised(tmp_path)})",
    }
    write_files(folder, files)
    before = contents(folder)

    result = run("check", 2665, folder, "--sandbox", "--cases", 9, "--json")

    rows = json.loads(result.stdout)["results"]
    assert len(rows) == 4
    assert [row["solution"] for row in rows if row["verdict"] == "OK"] == ["other.py"]
    assert contents(folder) == before
    assert "add --sandbox" not in result.stderr


def test_a_solution_that_is_named_like_a_module_is_never_imported_by_the_checker(tmp_path):
    folder = tmp_path / "class"
    # Only outside the sandbox does this find the marks, and then it empties them.
    code = f"import os\nif os.path.exists('marks'): open('marks', 'w')\n{RIGHT_PYTHON}"
    for module in ("queue", "glob", "random", "signal", "pickle"):
        (folder / f"{module}.py").write_text(code)
    marks = folder / "marks"
    marks.write_text("A")

    command = [*COMMAND, "check", "2665", ".", "--sandbox", "--cases", "3", "-j", "2"]
    result = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)

    assert result.returncode == 0
    assert marks.read_text() == "A"
    assert b"Traceback" not in result.stderr


def test_a_class_that_python_could_import_is_refused(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "class")
    result = run("check", 2665, tmp_path / "class", "--sandbox")
    assert result.exit_code == 2
    assert "a folder of their own" in result.stderr


def test_the_check_of_a_class_suggests_a_sandbox(tmp_path):
    result = run("check", 2665, tmp_path / "class", "--cases", 1)
    assert "add --sandbox" in result.stderr


# Where there can be no sandbox


@pytest.mark.parametrize("source", ["class", "class/other.py"])
def test_nothing_is_run_on_a_kernel_that_is_too_old(source, tmp_path, monkeypatch):
    monkeypatch.setattr(landlock, "version", lambda: landlock.STOPS_SIGNALS - 1)
    result = run("check", 2665, tmp_path / source, "--sandbox")
    assert result.exit_code == 2
    assert result.stdout == ""
    assert "Linux 6.12" in result.stderr


def test_a_function_cannot_be_put_in_a_sandbox():
    with pytest.raises(GraphModelsError, match="your own process"):
        check(2665, print, sandbox=True)
