"""Turn any command, such as ``-- python3.9 solution.py``, into a `Program`.

Nothing is built. The command runs in the copy of the project, so each path in it is made to lead
there. A few interpreters are recognised by name. They get their language's allowance, and a script
that is only a LeetCode method gets its harness.
"""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from graphmodels.problems.problem import Problem
from graphmodels.running.building import BuildJob, Language
from graphmodels.running.confinement import Confinement
from graphmodels.running.filenames import USUAL_INPUTS, is_data, localised, named_in
from graphmodels.running.missing_dependencies import CannotRun
from graphmodels.running.project import Project
from graphmodels.running.run import Program
from graphmodels.running.source import follow_links
from graphmodels.running.toolchains import javascript, jvm, python
from graphmodels.running.tools import run_tool

#: The language of each interpreter that we know, by its name without a version.
_INTERPRETERS = {
    "python": "Python",
    "py": "Python",  # the launcher of Windows
    "pypy": "PyPy",
    "java": "Java",
    "node": "JavaScript",
}
#: With such a first argument, as in "py -3.11" or "py -V:3.11", the launcher chooses a Python.
_LAUNCHER_CHOICE = re.compile(r"-([23][\d.]*(-\w+)?|V:.+)")
_CLASS_PATH_OPTIONS = {"-cp", "-classpath", "--class-path", "-jar"}
#: Prints where a Python lives, and whether it can be a supervisor. It imports nothing from the
#: current folder, since it is not confined.
_PYTHON_PROBE = """import sys
del sys.path[0]
print(sys.executable)
try:
    import ctypes
    print(sys.version_info >= (3, 9))
except ImportError:
    print(False)
"""


class _ProbedPython(NamedTuple):
    """What a Python says about itself."""

    executable: str
    can_supervise: bool


def home_of(words: Sequence[str], current: Path) -> Path:
    """Return the folder of the first file in a command that is not data, or else `current`."""
    for word in words[1:]:
        path = _existing_path(word)
        if path and path.is_file() and not is_data(path):
            return path.parent
    return current


def command(
    words: Sequence[str], problem: Problem, project: Project, confinement: Confinement
) -> Program:
    """Return the program that runs the command `words` in the copy of the project."""
    words = _without_launcher_choice(words)
    program = _plain_program(words, project, confinement)
    script = _script_of(words, project)
    mentioned: tuple[str, ...] = USUAL_INPUTS
    if script and program.language:
        mentioned = named_in(project.read(script))
    program = replace(program, data_files=program.data_files + mentioned)

    def job_for(language: Language, path: Path) -> BuildJob:
        return BuildJob(
            language=language,
            problem=problem,
            project=project,
            confinement=program.confinement,
            path=path,
            code=localised(project.read(path), project.root),
            encoding="utf-8",
            input_file=None,
        )

    if program.language in ("Python", "PyPy"):
        job = job_for(python.PYTHON, script) if script else None
        return _python_program(program, job)
    if program.language == "JavaScript" and script:
        return _node_program(program, job_for(javascript.JAVASCRIPT, script))
    return program


def _without_launcher_choice(words: Sequence[str]) -> Sequence[str]:
    """Return a command such as "py -3.11 a.py" with the chosen Python as its first word."""
    launcher = shutil.which(words[0]) if words[1:] else None
    is_launcher = launcher is not None and Path(launcher).stem.lower() == "py"
    if not (is_launcher and _LAUNCHER_CHOICE.fullmatch(words[1])):
        return words
    return [_probe_python(str(launcher), words[1]).executable, *words[2:]]


def _plain_program(words: Sequence[str], project: Project, confinement: Confinement) -> Program:
    """Return the command as a program, with its paths leading into the copy."""
    name = words[0] if words else ""
    found = shutil.which(name)
    if found is None:
        raise CannotRun(f"no such program as {name!r} is on the PATH")
    path = Path(found)

    name_without_version = path.stem.lower().rstrip("0123456789.")
    language = _INTERPRETERS.get(name_without_version, "")
    is_given_as_a_path = Path(name).name != name
    is_users_program = is_given_as_a_path and not language
    if not is_users_program:
        confinement = confinement.with_tools([str(path.absolute())])

    executable = _executable(path, project, is_users_program=is_users_program)
    arguments = _arguments(words, project)
    if language == "Java":
        arguments = [*jvm.scratch_options(project), *_with_class_path(arguments, project)]
    data_files = [word for word in words[1:] if is_data(Path(word))]
    return Program(
        argv=(executable, *arguments),
        language=language,
        interpreter=executable if language else None,
        data_files=tuple(data_files),
        folder=project.current,
        confinement=confinement,
    )


def _executable(found: Path, project: Project, *, is_users_program: bool) -> str:
    """Return the path of the program's copy if it has one, and else that of the program itself."""
    path = follow_links(found)
    is_copied = path in project.files
    if not is_copied and is_users_program and project.sealed:
        is_copied = project.add(path)  # A sandbox cannot read it where it is.
    if is_copied:
        return str(project.copy_of(path))
    return str(found.absolute())


def _arguments(words: Sequence[str], project: Project) -> list[str]:
    """Return the words after the first, with each path among them leading into the copy."""
    arguments = []
    for previous, word in pairwise(words):
        names_a_module = previous == "-m"
        if names_a_module:
            arguments.append(word)
        else:
            arguments.append(_redirect_into_copy(word, project))
    return arguments


def _redirect_into_copy(word: str, project: Project) -> str:
    """Return the path in the copy that a word stands for, or the word itself if it is no path.

    A file outside the project, or a folder that the copy leaves out, is used where it is.
    """
    path = _existing_path(word)
    if path is None:
        return word
    if is_data(path):
        return str(project.copy_of(path))
    if project.sealed and not path.is_file():
        raise CannotRun(f"a sandbox gets only single files, and {word} is a folder")

    belongs_in_copy = project.sealed or path.is_relative_to(project.root)
    if belongs_in_copy and project.add(path):
        return str(project.copy_of(path))
    return str(path)


def _existing_path(word: str) -> Path | None:
    """Return the absolute path that a word names, or None if there is no such file or folder."""
    if not word or not os.path.exists(word):
        return None
    path = Path(word).absolute()
    if path.is_dir():
        return path.resolve()
    if is_data(path):
        return path.parent.resolve() / path.name  # Data keeps its name, even if it is a link.
    return follow_links(path)


def _script_of(words: Sequence[str], project: Project) -> Path | None:
    """Return the command's first argument, if that is a file of the project."""
    if len(words) == 1:
        return None
    path = _existing_path(words[1])
    return path if path in project.files else None


def _with_class_path(arguments: list[str], project: Project) -> list[str]:
    """Return Java's arguments with the user's current folder as the class path, if none is given.

    Java looks for classes in the current folder, and the copy may have left them out.
    """
    has_class_path = not _CLASS_PATH_OPTIONS.isdisjoint(arguments)
    runs_source = any(word.endswith(".java") for word in arguments)
    if has_class_path or runs_source:
        return arguments
    if project.sealed:
        raise CannotRun(
            "a sandbox cannot read the classes in your folder: give the source or a jar"
        )
    return ["-cp", str(project.current), *arguments]


def _node_program(program: Program, job: BuildJob) -> Program:
    """Return the program with what its script needs before it, such as LeetCode's harness."""
    job.project.write(job.path, javascript.adapt(job, job.path, job.project.read(job.path)))
    node, *arguments = program.argv
    before_script = [*javascript.options_for_system(), *javascript.harness_arguments(job)]
    return replace(program, argv=(node, *before_script, *arguments))


def _python_program(program: Program, job: BuildJob | None) -> Program:
    """Return the program as the real interpreter runs it. `job` is its script, if it has one.

    The command may name a pyenv shim, which would cost 0.3 s on every run.
    """
    given_python, *arguments = program.argv
    probed = _probe_python(given_python)
    program = replace(
        program,
        argv=(probed.executable, *arguments),
        interpreter=probed.executable,
        confinement=program.confinement.with_tools([probed.executable]),
    )
    if job is None:
        return program

    job.project.write(job.path, job.code)
    if job.leetcode_method:
        program = replace(program, argv=(probed.executable, *python.harness_arguments(job)))
    can_run_warm = program.language == "Python" and probed.can_supervise
    return replace(
        program,
        python=probed.executable if can_run_warm else None,
        imports=python.preloadable_imports(job),
    )


def _probe_python(*python_command: str) -> _ProbedPython:
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"}  # Its path may hold any letters.
    result = run_tool([*python_command, "-c", _PYTHON_PROBE], env=environment)
    if result.returncode != 0:
        errors = result.stderr.decode(errors="replace").strip()
        raise CannotRun(f"{' '.join(python_command)!r} does not start: {errors}")
    # A shim may print lines of its own first.
    real_executable, can_supervise = result.stdout.decode(errors="replace").splitlines()[-2:]
    return _ProbedPython(executable=real_executable, can_supervise=can_supervise == "True")
