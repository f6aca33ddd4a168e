"""The languages, and the way from a source file to a Program."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from graphmodels.errors import GraphModelsError, InputError
from graphmodels.problems.problem import Problem
from graphmodels.running.building import Allowance, Build, CompileError, Language
from graphmodels.running.confinement import Confinement
from graphmodels.running.filenames import localised, named_in
from graphmodels.running.missing_dependencies import CannotRun, refuse_if_lacking
from graphmodels.running.paste_repair import damage, repairs
from graphmodels.running.project import Project
from graphmodels.running.run import Limits, Program
from graphmodels.running.source import Source, bare
from graphmodels.running.toolchains.c import CPP, SANITIZED, SANITIZED_ALLOWANCE, C
from graphmodels.running.toolchains.go import GO
from graphmodels.running.toolchains.javascript import JAVASCRIPT
from graphmodels.running.toolchains.jvm import JAVA, KOTLIN
from graphmodels.running.toolchains.python import PYPY_ALLOWANCE, PYTHON
from graphmodels.running.toolchains.rust import RUST
from graphmodels.running.versions import version_of

LANGUAGES = (PYTHON, C, CPP, JAVA, KOTLIN, JAVASCRIPT, GO, RUST)
_ALLOWANCES = {each.name: each.allowance for each in LANGUAGES} | {
    "PyPy": PYPY_ALLOWANCE,
    SANITIZED: SANITIZED_ALLOWANCE,
}


def limits_for(problem: Problem, language: str) -> Limits:
    times, seconds, memory_times, megabytes = _ALLOWANCES.get(language, Allowance())
    return Limits(
        problem.time_limit * times + seconds, problem.memory_limit * memory_times + megabytes
    )


def language_of(name: str) -> Language | None:
    """By a file's extension, or by the one before the .txt that Notepad adds."""
    suffix = Path(name.lower().removesuffix(".txt")).suffix
    return next((language for language in LANGUAGES if suffix in language.suffixes), None)


def build(
    source: Source, problem: Problem, project: Project, input: Path | None, confinement: Confinement
) -> tuple[Program, list[str]]:
    """The program, built in the copy of its project, and notes on any repair."""
    if (language := language_of(source.path.name)) is None:
        known = " ".join(suffix for each in LANGUAGES for suffix in each.suffixes)
        raise GraphModelsError(
            f"cannot tell the language of {source.path.name} (known: {known}); "
            "to run any other program, put its command after --"
        )
    try:
        code, encoding = source.text(language.name)
    except (InputError, SyntaxError, UnicodeError) as error:
        raise CompileError(f"{source.path.name}: {error}") from None
    path = source.path.with_name(re.sub(r"(?i)\.txt$", "", source.path.name))
    path = path.with_suffix(path.suffix.lower())
    confinement = confinement.with_tools([*language.tools, *language.helpers])
    job = Build(language, problem, project, path, code, encoding, input, confinement)
    for other in [other for other in project.files if other.suffix in language.suffixes]:
        if (adapted := _adapted(job, other, text := project.read(other))) != text:
            project.write(other, adapted)
    try:
        return _built(job), []
    except CompileError as error:
        said = str(error)
    harm = damage(code, language is PYTHON)
    for repaired in repairs(code):
        with suppress(CompileError):
            program = _built(replace(job, code=repaired))
            warning = "that was repaired in our copy, but a judge would give a compile error"
            return program, [*harm, warning]
    for ours in (project.copy_of(project.home), job.folder):
        said = said.replace(f"{ours}{os.sep}", "")
    version = version_of(job.tool)
    if not harm:
        refuse_if_lacking(said)
    caveat = f"That is by {version}. Code that needs a newer version fails here too."
    raise CompileError("\n".join([*harm, said.replace(str(project.top), ""), caveat]))


def _adapted(job: Build, path: Path, code: str) -> str:
    return job.language.adapt(job, path, localised(code, job.project.root))


def _built(job: Build) -> Program:
    job = replace(job, code=_adapted(job, job.path, job.code))
    job.project.write(job.path, job.code.encode(job.encoding, "surrogateescape"))
    if not job.method and not re.search(job.language.main, bare(job.code)):
        raise CannotRun(_without_main(job))
    return replace(
        job.language.build(job),
        named=named_in(job.code),
        folder=job.project.home,
        confinement=job.confinement,
    )


def _without_main(job: Build) -> str:
    method = job.problem.method
    if method and method in job.code:
        return (
            f"we cannot call LeetCode's function in {job.language.name}: add a main function "
            "that reads the input and prints the answer"
        )
    way_out = "check the file that has one, or give a command after --"
    return f"{job.path.name} has no main function: {way_out}"
