"""Prepare Python to be run by the interpreter that runs graphmodels."""

from __future__ import annotations

import ast
import re
import sys
import warnings
from dataclasses import replace
from pathlib import Path

from graphmodels.running.building import Allowance, BuildJob, CompileError, Language
from graphmodels.running.guests import GUESTS, leetcode
from graphmodels.running.project import Project
from graphmodels.running.run import Program

#: Importing one of these prints a poem, and importing the other opens a web browser.
_JOKE_MODULES = {"this", "antigravity"}
#: The packages that are safe to load once, ahead of all runs.
_PRELOADABLE = (sys.stdlib_module_names - _JOKE_MODULES) | {"numpy", "scipy", "networkx"}
#: The leading dots of a relative import.
_RELATIVE_IMPORT = re.compile(r"(?m)^\s*from (\.+)[\w.]* import")
#: Python can read its input in too many ways to list. So any code without LeetCode's class counts.
_HAS_NO_SOLUTION_CLASS = r"\A(?![\s\S]*(?m:^class Solution\b))"


def _build(job: BuildJob) -> Program:
    _check_syntax(job)
    program = Program(
        argv=(sys.executable, str(job.copy)),
        language="Python",
        python=sys.executable,
        interpreter=sys.executable,
        imports=preloadable_imports(job),
    )
    if job.leetcode_method:
        return replace(program, argv=(sys.executable, *harness_arguments(job)))
    if _RELATIVE_IMPORT.search(job.code):
        return _run_as_module(program, job)
    return program


def harness_arguments(job: BuildJob) -> list[str]:
    """Return the arguments with which any Python calls LeetCode's method."""
    harness = job.save("leetcode.py", (GUESTS / "leetcode.py").read_text("utf-8"))
    return [harness, str(job.copy), str(job.leetcode_method)]


def preloadable_imports(job: BuildJob) -> tuple[str, ...]:
    """Return the modules that every run imports, of those that are safe to load ahead of it.

    Only imports at the top level count. If a module that is imported under a condition were
    loaded, a run could use it without importing it.
    """
    names = []
    if job.leetcode_method:
        names += [*leetcode.MODULES, *leetcode.PLAIN_MODULES]
    for statement in _top_level_statements(job.code):
        if isinstance(statement, ast.Import):
            names += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and statement.level == 0:  # It is not relative.
            names.append(statement.module or "")
    return tuple(name for name in names if name.split(".")[0] in _PRELOADABLE)


def with_module(program: Program, module: str, project: Project) -> Program | None:
    """Return the program with the folder that holds `module` on its path, as an editor would.

    The folders from the program's own up to the root are searched first, and then those directly
    in them, such as src. Return None if none has the module, or that one is on the path already.
    """
    folders = list(project.folders)
    for parent in project.folders:
        folders += sorted(parent.glob("[!.]*/"))  # Hidden folders are left out.

    for folder in folders:
        if _fetch_module(module, folder, project):
            copy = str(project.copy_of(folder))
            if copy in program.path:
                return None
            return replace(program, path=(*program.path, copy))
    return None


def _check_syntax(job: BuildJob) -> None:
    """Raise CompileError if Python cannot compile the file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(job.copy.read_bytes(), job.path.name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        location = job.path.name
        if isinstance(error, SyntaxError):
            location += f", line {error.lineno}"
        raise CompileError(f"{location}: {type(error).__name__}: {error.args[0]}") from None


def _run_as_module(program: Program, job: BuildJob) -> Program:
    """Return the program as ``python -m`` would run it, so that its relative imports work."""
    most_dots = max(len(dots) for dots in _RELATIVE_IMPORT.findall(job.code))
    above_package = job.path.parents[most_dots]
    # Both of these folders hold the file, so the one that sorts first is the outer one.
    top = min(job.project.root, above_package)

    module = ".".join(job.path.relative_to(top).with_suffix("").parts)
    starter = f"import runpy\nrunpy.run_module({module!r}, run_name='__main__', alter_sys=True)"
    return replace(
        program,
        argv=(sys.executable, job.save("launch.py", starter)),
        imports=(*program.imports, "runpy", "pkgutil"),
        path=(str(job.project.copy_of(top)),),
    )


def _top_level_statements(code: str) -> list[ast.stmt]:
    """Return the statements of a script, or none if it is for another version of Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code).body
    except (SyntaxError, ValueError):
        return []


def _fetch_module(module: str, folder: Path, project: Project) -> bool:
    """Copy all the files of a module or a package in `folder`. Return whether there are any."""
    relative_path = module.replace(".", "/")
    files = [folder / f"{relative_path}.py", *(folder / relative_path).glob("**/*.py")]
    fetched = [file for file in files if project.fetch(file)]
    return bool(fetched)


PYTHON = Language(
    name="Python",
    suffixes=(".py",),
    tools=(sys.executable,),
    build=_build,
    main_pattern="",
    input_pattern=_HAS_NO_SOLUTION_CLASS,
    has_harness=True,
    allowance=Allowance(time_factor=3, extra_seconds=2, memory_factor=2, extra_megabytes=32),
)
PYPY_ALLOWANCE = Allowance(time_factor=3, extra_seconds=2, memory_factor=2, extra_megabytes=128)
