"""Any command as a Program."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from graphmodels.problems.problem import Problem
from graphmodels.running.building import Build, Language
from graphmodels.running.confinement import Confinement
from graphmodels.running.filenames import USUAL_INPUTS, is_data, localised, named_in
from graphmodels.running.missing_dependencies import CannotRun
from graphmodels.running.project import Project
from graphmodels.running.run import Program
from graphmodels.running.source import followed
from graphmodels.running.toolchains import javascript, jvm, python

_INTERPRETERS = {"python": "Python", "pypy": "PyPy", "java": "Java", "node": "JavaScript"}
_CLASS_PATH = {"-cp", "-classpath", "--class-path", "-jar"}
#: Prints where a Python lives, and whether it can be a supervisor. It imports nothing from the
#: current folder, since it is not confined.
_ASK_PYTHON = """import sys
del sys.path[0]
print(sys.executable)
try:
    import ctypes
    print(sys.version_info >= (3, 9))
except ImportError:
    print(False)
"""


def home_of(words: Sequence[str], current: Path) -> Path:
    """The folder of the first file that the command names, or else the current one."""
    named = [_existing(word) for word in words[1:]]
    files = [path for path in named if path and path.is_file() and not is_data(path)]
    return files[0].parent if files else current


def command(
    words: Sequence[str], problem: Problem, project: Project, confinement: Confinement
) -> Program:
    """It runs in the copy of the project, and the paths in it lead there."""
    found = shutil.which(words[0]) if words else None
    if found is None:
        raise CannotRun(f"no such program as {words[0] if words else ''!r} is on the PATH")
    language = _INTERPRETERS.get(Path(found).stem.rstrip("0123456789."), "")
    is_given_as_a_path = Path(words[0]).name != words[0]
    is_users_program = is_given_as_a_path and not language
    if not is_users_program:
        confinement = confinement.with_tools([str(Path(found).absolute())])
    executable = _executable(Path(found), project, is_users_program)
    arguments = _arguments(words, language, project)
    data_files = [word for word in words[1:] if is_data(Path(word))]
    program = Program(
        (executable, *arguments),
        language,
        interpreter=executable if language else None,
        named=(*data_files, *USUAL_INPUTS),
        folder=project.current,
        confinement=confinement,
    )

    def script_in(its_language: Language) -> Build | None:
        """The command's first argument, if that is a file of the project."""
        script = _existing(words[1]) if len(words) > 1 else None
        if script is None or script not in project.files:
            return None
        return Build(
            its_language,
            problem,
            project,
            path=script,
            code=localised(project.read(script), project.root),
            encoding="utf-8",
            input=None,
            confinement=confinement,
        )

    if language in ("Python", "PyPy"):
        return _in_python(program, script_in(python.PYTHON))
    if language == "JavaScript":
        return _in_node(program, script_in(javascript.JAVASCRIPT))
    return program


def _executable(found: Path, project: Project, is_users_program: bool) -> str:
    """The program's copy if it has one, and else the program itself."""
    path = followed(found)
    is_copied = path in project.files
    if not is_copied and is_users_program and project.sealed:
        is_copied = project.add(path)  # a sandbox cannot read it where it is
    return str(project.copy_of(path) if is_copied else found.absolute())


def _arguments(words: Sequence[str], language: str, project: Project) -> list[str]:
    arguments = []
    for previous, word in pairwise(words):
        names_a_module = previous == "-m"
        arguments.append(word if names_a_module else _anchored(word, project))
    if language == "Java":
        return [*jvm.scratch_options(project), *_with_class_path(arguments, project)]
    return arguments


def _in_node(program: Program, job: Build | None) -> Program:
    if job is None:
        return program
    node, *arguments = program.argv
    return replace(program, argv=(node, *javascript.harness_for(job), *arguments))


def _in_python(program: Program, job: Build | None) -> Program:
    """Run by the interpreter itself, since a pyenv shim would cost 0.3 s on every run."""
    found, *arguments = program.argv
    reply = subprocess.run([found, "-c", _ASK_PYTHON], capture_output=True, text=True)
    if reply.returncode:
        raise CannotRun(f"{found!r} does not start: {reply.stderr.strip()}")
    real, can_supervise = reply.stdout.splitlines()[-2:]
    confinement = program.confinement.with_tools([real])
    program = replace(program, argv=(real, *arguments), interpreter=real, confinement=confinement)
    if job is None:
        return program

    job.project.write(job.path, job.code)
    if job.method:
        program = replace(program, argv=(real, *python.harnessed(job)))
    is_warm = program.language == "Python" and can_supervise == "True"
    return replace(
        program,
        python=real if is_warm else None,
        imports=python.imports_of(job),
        named=program.named + named_in(job.code),
    )


def _with_class_path(arguments: list[str], project: Project) -> list[str]:
    """Java looks for classes in the current folder, and the copy may have left them out."""
    if _CLASS_PATH & set(arguments) or any(word.endswith(".java") for word in arguments):
        return arguments
    if project.sealed:
        raise CannotRun(
            "a sandbox cannot read the classes in your folder: give the source or a jar"
        )
    return ["-cp", str(project.current), *arguments]


def _existing(word: str) -> Path | None:
    if not word or not os.path.exists(word):
        return None
    path = Path(word).absolute()
    if path.is_dir():
        return path.resolve()
    return path.parent.resolve() / path.name if is_data(path) else followed(path)


def _anchored(word: str, project: Project) -> str:
    """A path leads into the copy, unless it is outside the project or a folder that is ignored."""
    path = _existing(word)
    if path is None:
        return word
    if is_data(path):
        return str(project.copy_of(path))
    if project.sealed and not path.is_file():
        raise CannotRun(f"a sandbox gets only single files, and {word} is a folder")
    if (project.sealed or path.is_relative_to(project.root)) and project.add(path):
        return str(project.copy_of(path))
    return str(path)
