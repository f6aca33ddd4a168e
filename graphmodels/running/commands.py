"""Any command as a Program."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from graphmodels.running.filenames import USUAL_INPUTS, is_data, localised, named_in
from graphmodels.running.lacks import CannotRun
from graphmodels.running.project import Project
from graphmodels.running.run import Program, here
from graphmodels.running.toolchains.python import imports_in

_INTERPRETERS = {"python": "Python", "pypy": "PyPy", "java": "Java", "node": "JavaScript"}
_CLASS_PATH = {"-cp", "-classpath", "--class-path", "-jar"}


def home_of(words: Sequence[str]) -> Path:
    """The folder of the first file that the command names, or else the current one."""
    named = [_existing(word) for word in words[1:]]
    files = [path for path in named if path and path.is_file() and not is_data(path)]
    return files[0].parent if files else Path.cwd().resolve()


def command(words: Sequence[str], project: Project) -> Program:
    """It runs in the copy of the project, and the paths in it lead there."""
    if (found := shutil.which(words[0]) if words else None) is None:
        raise CannotRun(f"no such program as {words[0] if words else ''!r} is on the PATH")
    path = _existing(found) or Path(found)
    executable = here(path) if path in project.files else str(Path(found).absolute())
    language = _INTERPRETERS.get(Path(found).stem.rstrip("0123456789."), "")
    arguments = [w if flag == "-m" else _anchored(w, project) for flag, w in pairwise(words)]
    if language == "Java" and not _CLASS_PATH & set(arguments):
        arguments = ["-cp", str(Path.cwd()), *arguments]
    named = (*(word for word in words[1:] if is_data(Path(word))), *USUAL_INPUTS)
    program = Program((executable, *arguments), language, named=named, folder=Path.cwd().resolve())
    if language not in ("Python", "PyPy"):
        return program
    # Ask the interpreter where it lives: a pyenv shim would cost 0.3 s on every run.
    ask = "import sys; print(sys.executable); print(sys.version_info >= (3, 9))"
    reply = subprocess.run([found, "-c", ask], capture_output=True, text=True)
    if reply.returncode:
        raise CannotRun(f"{words[0]!r} does not start: {reply.stderr.strip()}")
    real, recent = reply.stdout.splitlines()[-2:]
    program = replace(program, argv=(real, *arguments))
    if (script := _existing(words[1]) if arguments else None) not in project.files or not script:
        return program
    project.write(script, code := localised(project.read(script), project.root))
    python = real if language == "Python" and recent == "True" else None
    return replace(program, python=python, imports=imports_in(code), named=named + named_in(code))


def _existing(word: str) -> Path | None:
    if not word or not os.path.exists(word):
        return None
    path = Path(word).absolute()
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _anchored(word: str, project: Project) -> str:
    """A path leads into the copy, unless it is outside the project or a folder that is ignored."""
    if (path := _existing(word)) is None:
        return word
    if is_data(path):
        return here(path)
    ours = path.is_relative_to(project.root) and project.fetch(path)
    return here(path) if ours else str(path)
