"""Python, run by the interpreter that runs graphmodels."""

from __future__ import annotations

import ast
import re
import sys
import warnings
from dataclasses import replace

from graphmodels.running.building import GUESTS, Allowance, Build, CompileError, Language
from graphmodels.running.guests import leetcode
from graphmodels.running.project import Project
from graphmodels.running.run import Program, here

_PRELOADED = sys.stdlib_module_names - {"this", "antigravity"} | {"numpy", "scipy", "networkx"}


def _build(job: Build) -> Program:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(job.copy.read_bytes(), job.path.name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        line = f", line {error.lineno}" if isinstance(error, SyntaxError) else ""
        raise CompileError(
            f"{job.path.name}{line}: {type(error).__name__}: {error.args[0]}\n"
            f"That is by Python {sys.version.split()[0]}; to use another, give a command after --"
        ) from None
    arguments, imports, path = [here(job.path)], imports_in(job.code), [here(job.path.parent)]
    if job.method:
        arguments = [job.save("leetcode.py", (GUESTS / "leetcode.py").read_text()), *arguments]
        arguments, imports = [*arguments, job.method], imports + leetcode.MODULES
    elif dots := re.findall(r"(?m)^\s*from (\.+)[\w.]* import", job.code):  # as `python -m` does
        top = min(job.project.root, job.path.parents[max(map(len, dots))])
        module = ".".join(job.path.relative_to(top).with_suffix("").parts)
        launch = f"import runpy\nrunpy.run_module({module!r}, run_name='__main__', alter_sys=True)"
        arguments, path = [job.save("launch.py", launch)], [here(top)]
        imports += ("runpy", "pkgutil")
    else:
        path = []  # Python itself looks beside the script
    argv = sys.executable, *arguments
    return Program(argv, "Python", python=sys.executable, imports=imports, path=tuple(path))


def imports_in(code: str) -> tuple[str, ...]:
    """The modules that the code imports, of those that are safe to load ahead of it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError):
        return ()
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    return tuple(name for name in names if name.partition(".")[0] in _PRELOADED)


def with_module(program: Program, module: str, project: Project) -> Program | None:
    """The program with the folder that holds `module` on its path, as an editor would put it."""
    name = module.replace(".", "/")
    above = project.folders
    for folder in [*above, *(child for p in above for child in sorted(p.glob("[!.]*/")))]:
        files = [folder / f"{name}.py", *(folder / name).glob("**/*.py")]
        if any([project.fetch(file) for file in files]):  # noqa: C419 (each must be fetched)
            fresh = here(folder) not in program.path
            return replace(program, path=(*program.path, here(folder))) if fresh else None
    return None


PYTHON = Language(
    "Python",
    (".py",),
    (sys.executable,),
    _build,
    main="",
    reads=r"\A(?![\s\S]*(?m:^class Solution\b))",  # whatever has no such class
    allowance=Allowance(3, 2, 2, 32),
    harnessed=True,
)
PYPY_ALLOWANCE = Allowance(3, 2, 2, 128)
