"""Every case starts as the first one did: in its files, and in a process that is reused."""

import os
import subprocess
import sys
import venv
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest
from helpers import run, solution_file, tool, write_files

from graphmodels import GraphModelsError, check, get_problem
from graphmodels.checking.session import session
from graphmodels.checking.settings import Settings
from graphmodels.generating.trial import Trial
from graphmodels.running.guests.workspace import Workspace
from graphmodels.running.run import Warmth

pytestmark = pytest.mark.slow

BRIEF = {"seed": 1, "cases": 30, "jobs": 1, "max_cells": 100}
MAZE = get_problem(2665)
RIGHT_PYTHON = solution_file("boj-2665/right.py").read_text()
#: Two inputs. The answer to both is 0.
SIDE_ONE = "1\n1\n"
SIDE_TWO = "2\n11\n11\n"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """The current folder, which is empty."""
    root = tmp_path / "project"
    root.mkdir()
    monkeypatch.chdir(root)
    return root


# Files


@pytest.mark.parametrize(
    "fails_if_repeated",
    [
        "os.mkdir('out')",
        "open('out.log', 'a').write('x'); assert open('out.log').read() == 'x'",
        "assert open('work/a.md').read() == 'old'; open('work/a.md', 'w').write('new')",
        "os.remove('work/a.md')",
        "os.rename('work', 'moved')",
        "shutil.rmtree('work'); os.symlink('/', 'work')",
        "assert os.stat('work/a.md').st_mode & 0o400; os.chmod('work/a.md', 0)",
        "assert os.stat('work').st_mode & 0o400; os.chmod('work', 0)",
        "os.mkdir('../above')",
        "os.mkdir(tempfile.gettempdir() + '/mine')",
        "os.remove(__file__)",
    ],
)
def test_nothing_that_a_case_does_to_its_files_outlives_it(fails_if_repeated, project):
    code = f"import os, shutil, tempfile\n{fails_if_repeated}\n{RIGHT_PYTHON}"
    write_files(project, {"a.py": code, "work/a.md": "old"})
    check(MAZE, "a.py", **BRIEF).assert_ok()


def test_two_workers_that_write_the_same_file_do_not_disturb_each_other(project):
    code = f"""\
import sys, time
open('work/grid.tmp', 'w').write(sys.stdin.read())
time.sleep(0.002)
sys.stdin = open('work/grid.tmp')
{RIGHT_PYTHON}"""
    write_files(project, {"a.py": code, "work/grid.tmp": ""})
    check(MAZE, "a.py", **BRIEF | {"jobs": 2, "cases": 300}).assert_ok()


def test_a_file_outside_the_copy_that_all_runs_share_gives_no_verdict(project, tmp_path):
    log = tmp_path / "logs" / "a.log"
    log.parent.mkdir()
    write_files(project, {"a.py": f"open('{log}', 'a').write('0')\nprint(open('{log}').read())"})
    with pytest.raises(GraphModelsError, match=f"reads {log}, which is outside our copy"):
        check(MAZE, "a.py", **BRIEF)


def test_a_cache_outside_the_copy_that_an_earlier_case_wrote_gives_no_verdict(project, tmp_path):
    cache = tmp_path / "cache" / "answer"
    cache.parent.mkdir()
    code = f"""\
import os
if not os.path.exists('{cache}'):
    open('{cache}', 'w').write('0')
print(open('{cache}').read())
"""
    write_files(project, {"a.py": code})
    with pytest.raises(GraphModelsError, match=f"reads {cache}"):
        check(MAZE, "a.py", **BRIEF)


@pytest.mark.parametrize(
    ("path", "mode"),
    [
        ("out/old.md", "r+"),
        ("out/new.md", "w"),
        (".cache/deep/new", "a"),
        ("OUTSIDE/grid.txt", "w"),
    ],
)
def test_a_folder_that_was_left_out_of_the_copy_can_be_written(path, mode, project, tmp_path):
    outside = tmp_path / "scratch"
    outside.mkdir()
    path = path.replace("OUTSIDE", str(outside))
    files = {
        "a.py": f"open('{path}', '{mode}').write('x')\n{RIGHT_PYTHON}",
        ".gitignore": "out/",
        "out/old.md": "",
        ".cache/deep/old": "",
    }
    write_files(project, files)
    subprocess.run([tool("git"), "init", "-q"], check=True)
    check(MAZE, "a.py", **BRIEF).assert_ok()


def test_a_script_finds_the_projects_virtual_environment(project):
    venv.create(".venv", symlinks=True)
    files = {
        "a.py": RIGHT_PYTHON,
        "run.sh": "exec .venv/bin/python a.py",
        "lost.sh": "exec .lost/bin/python a.py",
    }
    write_files(project, files)
    check(MAZE, ["sh", "run.sh"], **BRIEF | {"cases": 3}).assert_ok()
    with pytest.raises(GraphModelsError, match=r"could not run.*\.lost/bin/python"):
        check(MAZE, ["sh", "lost.sh"], **BRIEF)


@pytest.mark.parametrize("is_watched", [True, False])
def test_a_watched_workspace_is_scanned_only_after_a_write(is_watched, tmp_path, monkeypatch):
    if is_watched and sys.platform != "linux":
        pytest.skip("it needs inotify")
    write_files(tmp_path, {"template/a/b": "old"})
    root = tmp_path / "root"
    root.mkdir()
    workspace = Workspace(tmp_path / "template", root, inputs=["a/in"], output=None)
    if not is_watched:
        workspace.watcher.close()
    workspace.prepare(b"1")

    scandir = Mock(wraps=os.scandir)
    monkeypatch.setattr(os, "scandir", scandir)
    workspace.prepare(b"2")
    if is_watched:
        scandir.assert_not_called()
    else:
        scandir.assert_called()

    (root / "a/b").write_text("new")
    assert workspace.written_files() == [str(root / "a/b")]
    workspace.prepare(b"3")
    workspace.watcher.close()
    assert (root / "a/b").read_text() == "old"
    assert (root / "a/in").read_text() == "3"


def test_a_solution_that_is_a_link_finds_the_modules_beside_its_target(project, tmp_path):
    write_files(tmp_path, {"real/a.py": "import mine", "real/mine.py": RIGHT_PYTHON})
    (project / "a.py").symlink_to(tmp_path / "real/a.py")
    check(MAZE, "a.py", **BRIEF).assert_ok()
    check(MAZE, [sys.executable, "a.py"], **BRIEF).assert_ok()


def test_a_folder_and_a_link_to_it_are_one_in_the_copy(project):
    code = f"""\
open('real/k.md', 'w').write('x')
assert open('alias/k.md').read() == 'x'
{RIGHT_PYTHON}"""
    write_files(project, {"a.py": code, "real/old.md": "", "alias": Path("real")})
    check(MAZE, "a.py", **BRIEF).assert_ok()
    assert not (project / "real/k.md").exists()


# A reused process. Each program here is right on a grid of side 1. On a grid of side 2, it is right
# only if an earlier case has left something behind, or if the reused process skips its exit.


def assert_later_case_gets(verdict, solution):
    """Assert that SIDE_TWO gets this verdict, both after runs of SIDE_ONE and in a new process."""
    first = Trial.of(MAZE.solve(SIDE_ONE))
    later = Trial.of(MAZE.solve(SIDE_TWO))
    with session(MAZE, solution, Settings()) as (judge, _):
        for _ in range(3):
            assert judge(first).verdict == "OK"
        assert judge(later).verdict == verdict
        fresh_judge = replace(judge, warmth=Warmth.FRESH)
        assert fresh_judge(later).verdict == verdict


@pytest.mark.parametrize("import_of_package", ["import xml", "if True: import xml"])
def test_a_submodule_that_an_earlier_case_imported_is_gone(import_of_package, project):
    code = f"""\
{import_of_package}
if input() == '1':
    import xml.dom
xml.dom
print(0)
"""
    write_files(project, {"a.py": code})
    assert_later_case_gets("RE", "a.py")


SETS_A_VARIABLE = """\
import os
if input() == '1':
    os.environ['A'] = '0'
print(os.environ['A'])
"""
ADDS_A_BUILTIN = """\
import builtins
if input() == '1':
    builtins.zero = 0
print(zero)
"""
EXTENDS_A_PROTOTYPE = """\
if (require('fs').readFileSync(0, 'utf8')[0] == '1') Array.prototype.zero = () => 0;
console.log([].zero());
"""


@pytest.mark.parametrize(
    ("name", "code"),
    [
        pytest.param("a.py", SETS_A_VARIABLE, id="a variable"),
        pytest.param("a.py", ADDS_A_BUILTIN, id="a builtin"),
        pytest.param("a.js", EXTENDS_A_PROTOTYPE, id="a prototype"),
    ],
)
def test_what_an_earlier_case_added_to_the_runtime_is_gone(name, code, project):
    tool("node")
    write_files(project, {name: code})
    assert_later_case_gets("RE", name)


@pytest.mark.parametrize(
    ("name", "loading"),
    [
        ("a.mjs", "import fs from 'fs'; import {state} from './state.mjs'; main(fs, state);"),
        ("a.js", "import('./state.mjs').then(({state}) => main(require('fs'), state));"),
    ],
)
def test_state_that_an_earlier_case_left_in_an_es_module_is_gone(name, loading, project):
    tool("node")
    main = """\
function main(fs, state) {
  if (fs.readFileSync(0, 'utf8')[0] == '1') state.answer = 0;
  console.log(state.answer);
}
"""
    write_files(project, {name: f"{loading}\n{main}", "state.mjs": "export const state = {};"})
    assert_later_case_gets("WA", name)


def test_what_a_shutdown_hook_prints_is_judged(project):
    tool("javac")
    code = """\
public class Main {
    public static void main(String[] args) throws Exception {
        if (System.in.read() == '2')
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(7)));
        System.out.println(0);
    }
}
"""
    write_files(project, {"Main.java": code})
    assert_later_case_gets("WA", "Main.java")


# Reuse goes on


def test_an_import_inside_a_function_replaces_the_reused_process_only_once(project):
    code = """\
def main():
    import os, decimal
    print(os.getpid())
main()
"""
    write_files(project, {"a.py": code})
    trial = Trial.of(MAZE.solve(SIDE_ONE))
    with session(MAZE, "a.py", Settings()) as (judge, _):
        pids = {judge(trial).got for _ in range(6)}
    assert len(pids) == 2


# A folder that holds both tests and scripts


def write_data_folder(project, *, tests, answer_suffix, scripts):
    """Fill the folder `data`. Each script is wrong, so it shows if one is run."""
    for number in range(tests):
        files = {f"data/{number}.in": SIDE_ONE, f"data/{number}{answer_suffix}": "0\n"}
        write_files(project, files)
    for number in range(scripts):
        write_files(project, {f"data/gen{number}.py": "print(9)"})


def test_a_problem_packages_scripts_are_not_run(project):
    write_data_folder(project, tests=2, answer_suffix=".ans", scripts=2)
    result = run("check", 2665, "data")
    assert result.exit_code == 0
    assert result.stdout == "2 of 2 stored answers agree with the model\n"
    assert "skipped data/gen0.py" in result.stderr


def test_a_class_may_keep_a_sample(project):
    write_data_folder(project, tests=1, answer_suffix=".out", scripts=2)
    assert "0 of 2 passed" in run("check", 2665, "data").stdout


def test_a_folder_that_could_be_either_is_refused_and_an_option_settles_it(project):
    write_data_folder(project, tests=3, answer_suffix=".out", scripts=1)
    result = run("check", 2665, "data")
    assert result.exit_code == 2
    assert "--solutions" in result.stderr
    assert "3 of 3 stored answers agree" in run("check", 2665, "--tests", "data").stdout
    assert "0 of 1 passed" in run("check", 2665, "data", "--solutions").stdout
