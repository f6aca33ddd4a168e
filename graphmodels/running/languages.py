"""The list of languages, and the steps from a source file to a `Program` that they all share."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from graphmodels.errors import GraphModelsError, InputError
from graphmodels.problems.problem import Problem
from graphmodels.running.building import Allowance, BuildJob, CompileError, Language
from graphmodels.running.confinement import Confinement
from graphmodels.running.filenames import localised, named_in
from graphmodels.running.missing_dependencies import CannotRun, refuse_if_lacking
from graphmodels.running.paste_repair import describe_damage, repairs
from graphmodels.running.project import Project
from graphmodels.running.run import Limits, Program
from graphmodels.running.scratch import with_users_paths
from graphmodels.running.source import Source
from graphmodels.running.toolchains.c import CPP, SANITIZED_ALLOWANCE, SANITIZED_CPP, C
from graphmodels.running.toolchains.go import GO
from graphmodels.running.toolchains.java import JAVA
from graphmodels.running.toolchains.javascript import JAVASCRIPT
from graphmodels.running.toolchains.kotlin import KOTLIN
from graphmodels.running.toolchains.python import PYPY_ALLOWANCE, PYTHON
from graphmodels.running.toolchains.rust import RUST
from graphmodels.running.versions import version_of

LANGUAGES = (PYTHON, C, CPP, JAVA, KOTLIN, JAVASCRIPT, GO, RUST)

#: The allowance for each value of `Program.language`. The last two are ways to run a language.
_ALLOWANCES = {
    **{language.name: language.allowance for language in LANGUAGES},
    "PyPy": PYPY_ALLOWANCE,
    SANITIZED_CPP: SANITIZED_ALLOWANCE,
}
_REPAIR_WARNING = "that was repaired in our copy, but a judge would give a compile error"


def limits_for(problem: Problem, language: str) -> Limits:
    """Return the problem's limits of time and memory, with the language's allowance added."""
    allowance = _ALLOWANCES.get(language, Allowance())
    return Limits(
        seconds=problem.time_limit * allowance.time_factor + allowance.extra_seconds,
        megabytes=problem.memory_limit * allowance.memory_factor + allowance.extra_megabytes,
    )


def language_of(name: str) -> Language | None:
    """Return the language that a file's extension stands for, ignoring a .txt added by Notepad."""
    suffix = Path(name.lower().removesuffix(".txt")).suffix
    for language in LANGUAGES:
        if suffix in language.suffixes:
            return language
    return None


def build(
    source: Source,
    problem: Problem,
    project: Project,
    input_file: Path | None,
    confinement: Confinement,
) -> tuple[Program, list[str]]:
    """Build a source file in the copy of its project, and return the program and any notes.

    `input_file` is the file that the user says is the puzzle's input. Code that does not compile
    may have been damaged by pasting. If a repair makes it compile, the notes say so.
    """
    language = _require_language(source.path.name)
    try:
        code, encoding = source.decode(language.name)
    except (InputError, SyntaxError, UnicodeError) as error:
        raise CompileError(f"{source.path.name}: {error}") from None
    job = BuildJob(
        language=language,
        problem=problem,
        project=project,
        confinement=confinement,
        path=_with_plain_suffix(source.path),
        code=code,
        encoding=encoding,
        input_file=input_file,
    )
    tools = [*job.tool_command, *language.tools, *language.other_tools]
    job = replace(job, confinement=confinement.with_tools(tools))
    _adapt_project(job)
    try:
        return _build_program(job), language.caveats(code)
    except CompileError as error:
        compiler_errors = str(error)

    damage = describe_damage(code, is_python=language is PYTHON)
    program = _build_repaired(job)
    if program is None:
        _raise_explained(job, compiler_errors, damage)
    return program, [*damage, _REPAIR_WARNING, *language.caveats(code)]


def _require_language(name: str) -> Language:
    language = language_of(name)
    if language is None:
        known = " ".join(suffix for each in LANGUAGES for suffix in each.suffixes)
        raise GraphModelsError(
            f"cannot tell the language of {name} (known: {known}); "
            "to run any other program, put its command after --"
        )
    return language


def _with_plain_suffix(path: Path) -> Path:
    """Return the path with the extension that a compiler expects: a.CPP.txt becomes a.cpp."""
    path = path.with_name(re.sub(r"(?i)\.txt$", "", path.name))
    return path.with_suffix(path.suffix.lower())


def _adapt_project(job: BuildJob) -> None:
    """Adapt each of the project's files in the job's language, in the copy."""
    project = job.project
    # The list is made first, since adapting a file may fetch more files.
    paths = [path for path in project.files if path.suffix in job.language.suffixes]
    for path in paths:
        code = project.read(path)
        adapted = _adapt(job, path, code)
        if adapted != code:
            project.write(path, adapted)


def _adapt(job: BuildJob, path: Path, code: str) -> str:
    """Return the code with its paths leading into the copy, and with its language's changes."""
    code = localised(code, job.project.root)
    if job.language.adapt is None:
        return code
    return job.language.adapt(job, path, code)


def _build_program(job: BuildJob) -> Program:
    """Write the job's code to the copy, and have its language build it."""
    job = replace(job, code=_adapt(job, job.path, job.code))
    job.project.write(job.path, job.code.encode(job.encoding, errors="surrogateescape"))
    if not job.leetcode_method and not job.language.has_main(job.code):
        raise _no_main_error(job)
    return replace(
        job.language.build(job),
        data_files=named_in(job.code),
        folder=job.project.home,
        confinement=job.confinement,
    )


def _no_main_error(job: BuildJob) -> CannotRun:
    method = job.problem.method
    if method and method in job.code:
        return CannotRun(
            f"we cannot call LeetCode's function in {job.language.name}: add a main function "
            "that reads the input and prints the answer"
        )
    return CannotRun(
        f"{job.path.name} has no main function: "
        "check the file that has one, or give a command after --"
    )


def _build_repaired(job: BuildJob) -> Program | None:
    """Return the program from the first repair of the code that compiles, if any does."""
    for repaired in repairs(job.code):
        try:
            return _build_program(replace(job, code=repaired))
        except CompileError:
            continue
    return None


def _raise_explained(job: BuildJob, compiler_errors: str, damage: list[str]) -> NoReturn:
    """Raise the error for code that does not compile, with no path of our scratch folder in it.

    That is CannotRun if the compiler says that something is missing here, and else CompileError.
    """
    project = job.project
    for folder in (project.copy_of(project.home), job.output_folder):
        compiler_errors = compiler_errors.replace(f"{folder}{os.sep}", "")
    version = version_of(job.tool)  # This raises CannotRun if the compiler does not work at all.
    if not damage:  # Damaged code can look as if it needed something that is missing.
        refuse_if_lacking(compiler_errors)

    compiler_errors = with_users_paths(compiler_errors, project.scratch)
    caveat = f"That is by {version}. Code that needs a newer version fails here too."
    raise CompileError("\n".join([*damage, compiler_errors, caveat]))
