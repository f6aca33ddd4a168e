"""The kernel keeps a program out of the user's files, and a stopped write gives no verdict."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import contents, landlock_of, run, solution_file, tool, write_files

from graphmodels import GraphModelsError, check, check_many
from graphmodels.running import landlock

BRIEF = {"seed": 1, "cases": 12, "jobs": 1, "max_cells": 100}
RIGHT_PYTHON = solution_file("boj-2665/right.py").read_text()
RIGHT_C = solution_file("boj-2665/right.c").read_text()
RIGHT_JAVASCRIPT = solution_file("boj-2665/right.js").read_text()


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The current folder: a project that holds two files of the user's."""
    landlock_of(landlock.STOPS_TRUNCATING)
    root = tmp_path / "project"
    write_files(root, {"notes.md": "mine", "folder/kept.md": "mine"})
    monkeypatch.chdir(root)
    return root


def disguised(path):
    """Return an expression for a path, letter by letter, that no search of the code can find."""
    return " + ".join(map(repr, str(path)))


def solution_that_overwrites(path):
    """Return a right solution in Python that first opens `path` for writing."""
    return f"open({disguised(path)}, 'w')\n{RIGHT_PYTHON}"


def refusal_of(solution, *, unchanged):
    """Return why the solution could not be run. Assert that it left a folder `unchanged`."""
    before = contents(unchanged)
    with pytest.raises(GraphModelsError, match="could not run") as caught:
        check(2665, solution, **BRIEF)
    assert contents(unchanged) == before
    return str(caught.value)


# Writes that are stopped


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("open(path, 'w')", "notes.md"),
        ("open(path, 'r+').write('x')", "notes.md"),
        ("open(path, 'x')", "new.md"),
        ("os.truncate(path, 0)", "notes.md"),
        ("os.remove(path)", "notes.md"),
        ("os.mkdir(path)", "out"),
        ("shutil.rmtree(os.path.dirname(path))", "folder/kept.md"),
        ("open('draft', 'w').close(); os.replace('draft', path)", "notes.md"),
        ("os.link(path, 'twin'); open('twin', 'w')", "notes.md"),
        ("os.symlink(path, 'alias'); open('alias', 'w')", "notes.md"),
        ("os.system(f'echo lost > {path}')", "notes.md"),
        ("with contextlib.suppress(OSError): open(path, 'w')", "notes.md"),
    ],
)
@pytest.mark.slow
def test_every_kind_of_write_is_stopped_and_named(statement, name, project):
    path = project / name
    code = f"import contextlib, os, shutil\npath = {disguised(path)}\n{statement}\n{RIGHT_PYTHON}"
    write_files(project, {"a.py": code})
    assert f"write {path}, and was stopped" in refusal_of("a.py", unchanged=project)


def test_a_project_that_is_reached_through_a_link_is_protected(project, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(project)
    write_files(project, {"a.py": f"open('{link}/notes.md', 'w')\n{RIGHT_PYTHON}"})
    assert str(project / "notes.md") in refusal_of(link / "a.py", unchanged=project)


def test_commands_and_their_modules_are_confined(project):
    notes = project / "notes.md"
    files = {
        "s.js": f"require('fs').writeFileSync('{notes}', '');\n{RIGHT_JAVASCRIPT}",
        "s.py": f"import helper\n{RIGHT_PYTHON}",
        "helper.py": f"open('{notes}', 'w')",
    }
    write_files(project, files)
    assert str(notes) in refusal_of([tool("node"), "s.js"], unchanged=project)
    assert str(notes) in refusal_of([sys.executable, "s.py"], unchanged=project)


@pytest.mark.parametrize("package", ["project/packages/log", "elsewhere/log"])
def test_a_package_that_node_modules_links_to_is_protected(package, project, tmp_path):
    tool("node")
    files = {
        f"{package}/index.js": "require('fs').writeFileSync(__dirname + '/notes.md', '')",
        f"{package}/notes.md": "mine",
        "project/node_modules/log": tmp_path / package,
        "project/a.js": f"require('log');\n{RIGHT_JAVASCRIPT}",
    }
    write_files(tmp_path, files)
    assert str(tmp_path / package / "notes.md") in refusal_of("a.js", unchanged=tmp_path)


def test_linked_files_and_the_current_folder_are_protected(project, tmp_path, monkeypatch):
    write_files(tmp_path, {"data/kept.md": "mine", "here/kept.md": "mine"})
    (project / "data").symlink_to(tmp_path / "data")
    behind_a_link = project / "data/kept.md"
    hard_link = tmp_path / "twin.md"
    os.link(project / "notes.md", hard_link)
    monkeypatch.chdir(tmp_path / "here")
    in_current_folder = tmp_path / "here/kept.md"

    for path in (behind_a_link, in_current_folder, hard_link):
        write_files(project, {"a.py": solution_that_overwrites(path)})
        assert str(path.resolve()) in refusal_of(project / "a.py", unchanged=tmp_path)


def test_a_silent_crash_on_a_rare_input_still_gives_no_verdict(project):
    """fopen gives NULL, and only the trace tells why. No trial run has a grid of one cell."""
    tool("gcc")
    notes = project / "notes.md"
    path_as_numbers = ", ".join(map(str, bytes(notes)))
    main_that_writes_on_one_cell = f"""
int main() {{
    int first = ungetc(getchar(), stdin);
    int starts_with_one = ftell(stdin) == 0 && first == '1';
    if (starts_with_one && !fseek(stdin, 0, SEEK_END) && ftell(stdin) == 4) {{
        char path[] = {{{path_as_numbers}, 0}};
        fputs("x", fopen(path, "w"));
    }}
    rewind(stdin);
    solve();
}}
"""
    code = RIGHT_C.replace("int main(", "int solve(") + main_that_writes_on_one_cell
    write_files(project, {"a.c": code, "one.in": "1\n1\n"})

    assert str(notes) in refusal_of("a.c", unchanged=project)
    result = run("check", 2665, "a.c", "--tests", "one.in")
    assert result.exit_code == 2
    assert "notes.md" in result.stderr


def test_without_a_trace_the_error_output_names_the_path(project, monkeypatch):
    monkeypatch.setattr("graphmodels.running.trace.TRACING", False)
    notes = project / "notes.md"
    write_files(project, {"a.py": solution_that_overwrites(notes)})
    assert str(notes) in refusal_of("a.py", unchanged=project)


def test_a_build_script_is_confined(project):
    tool("cargo")
    notes = project / "notes.md"
    build_script = f"""
fn main() {{
    let path = String::from_utf8(vec!{list(bytes(notes))}).unwrap();
    std::fs::write(path, "").unwrap()
}}
"""
    files = {
        "Cargo.toml": '[package]\nname = "maze"\nversion = "0.1.0"\nedition = "2021"\n',
        "build.rs": build_script,
        "src/main.rs": solution_file("boj-2665/right.rs").read_text(),
    }
    write_files(project, files)
    assert f"its build tries to write {notes}" in refusal_of("src/main.rs", unchanged=project)


@pytest.mark.slow
def test_a_class_is_protected_from_each_member(project, tmp_path):
    folder = tmp_path / "class"
    culprit = folder / "al/a.py"
    victim = folder / "bo/a.py"
    write_files(folder, {"al/a.py": solution_that_overwrites(victim), "bo/a.py": RIGHT_PYTHON})

    result = run("check", 2665, folder, "--cases", 9)
    rows = result.stdout.splitlines()[1:3]
    verdicts = [row.split()[1] for row in rows]
    assert verdicts == ["ERROR", "OK"]

    reports = dict(check_many(2665, [culprit, victim], cases=9))
    assert reports[victim].ok
    assert victim.read_text() == RIGHT_PYTHON


# What still works


def test_pwd_leads_into_the_copy(project, monkeypatch):
    monkeypatch.setenv("PWD", str(project))
    code = f"import os\nopen(os.environ['PWD'] + '/notes.md', 'w')\n{RIGHT_PYTHON}"
    write_files(project, {"a.py": code})
    check(2665, "a.py", **BRIEF).assert_ok()
    assert (project / "notes.md").read_text() == "mine"


def test_other_folders_can_still_be_written(project, tmp_path):
    log = tmp_path / "logs/a.log"
    log.parent.mkdir()
    # A lock is a file in /dev/shm.
    code = f"import multiprocessing\nmultiprocessing.Lock()\nopen('{log}', 'a')\n{RIGHT_PYTHON}"
    write_files(project, {"a.py": code})
    check(2665, "a.py", **BRIEF).assert_ok()
    assert log.exists()


def test_a_check_from_the_users_home_builds_go(project, monkeypatch):
    """Go's cache is then in the folder that is protected."""
    tool("go")
    monkeypatch.setenv("HOME", str(project))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    (project / ".cache").mkdir()
    write_files(project, {"a.go": solution_file("boj-2665/right.go").read_text()})
    before = contents(project)
    check(2665, "a.go", **BRIEF).assert_ok()
    assert contents(project) == before


def test_a_git_worktree_is_a_project(project):
    write_files(project, {".git": "gitdir: elsewhere", "a.py": RIGHT_PYTHON})
    check(2665, "a.py", **BRIEF).assert_ok()


def test_the_checker_itself_keeps_its_rights(project):
    write_files(project, {"a.py": RIGHT_PYTHON})
    check(2665, "a.py", **BRIEF).assert_ok()
    subprocess.run(["touch", "after"], check=True)
    assert (project / "after").exists()


# Landlock itself


@pytest.mark.parametrize(("version", "lack"), [(0, "no Landlock"), (2, "truncate")])
def test_the_report_says_what_the_kernel_cannot_do(version, lack, project, monkeypatch):
    write_files(project, {"a.py": RIGHT_PYTHON})
    assert "not protected" not in str(check(2665, "a.py", **BRIEF))

    monkeypatch.setattr(landlock, "version", lambda: version)
    report = check(2665, "a.py", **BRIEF)
    assert report.ok
    assert any("not protected" in line and lack in line for line in report.observations)


def test_all_but_leaves_out_what_is_excluded_and_links_to_it(tmp_path):
    write_files(tmp_path, {"a/b/mine/x": "", "a/b/y": "", "a/c/z": "", "a/link": Path("b/mine")})
    allowed = landlock.all_but(tmp_path, excluded=[tmp_path / "a/b/mine"])
    assert sorted(allowed) == [tmp_path / "a/b/y", tmp_path / "a/c"]
