"""What Java and Kotlin share: finding their packages and classes, and starting a JVM."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from graphmodels.running.building import Allowance, BuildJob
from graphmodels.running.guests import GUESTS
from graphmodels.running.project import Project
from graphmodels.running.run import Program
from graphmodels.running.scratch import TEMPLATE, TEMPORARY
from graphmodels.running.source import masked

ALLOWANCE = Allowance(time_factor=2, extra_seconds=1, memory_factor=2, extra_megabytes=16)
#: The source of the warm host, which is compiled along with each program.
HOST_SOURCE = str(GUESTS / "Host.java")
#: The class that calls LeetCode's method.
HARNESS_CLASS = "LeetCodeMain"
CLASS_DECLARATION = re.compile(
    r"\b(?P<public>public\s+)?(?:(?:final|abstract)\s+)*"
    r"(?:class|enum|record|object)\s+(?P<name>\w+)"
)
_PACKAGE_DECLARATION = re.compile(r"(?m)^[ \t]*package\s+(?P<name>[\w.`]+)[ \t]*;?")

_BOJ_OPTIONS = ("-Xss512m", "-Dfile.encoding=UTF-8", "-DONLINE_JUDGE=1", "-DBOJ=1")
#: From Java 19 on, these have the system's own encoding, which on Windows is not UTF-8.
_OUTPUT_ENCODINGS = ("-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8")
#: A small young heap keeps the memory that we measure near to what the program really holds.
_HEAP_OPTIONS = ("-Xms64m", "-Xmn32m", "-XX:+UseSerialGC")
#: Only the end of the error output is kept, and the line of a crash is at the head of its trace.
_SHORT_TRACES_OPTION = "-XX:MaxJavaStackTraceDepth=100"
#: Use only the quick JIT compiler, which suits work that is soon over.
_QUICK_JIT_OPTION = "-XX:TieredStopAtLevel=1"
#: The host loads the same classes thousands of times, and the fresh runs verify them.
_NO_VERIFICATION_OPTIONS = (
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-XX:-PrintWarnings",
)
_JAVAC_OPTIONS = (
    "-encoding",
    "UTF-8",
    "-nowarn",
    # Joining strings inline spares each new class loader the bootstrap of invokedynamic.
    "-XDstringConcat=inline",
    f"-J{_QUICK_JIT_OPTION}",
    "-J-Dfile.encoding=UTF-8",
    *(f"-J{option}" for option in _OUTPUT_ENCODINGS),
)


def program(job: BuildJob, *, package: str, main_class: str, jars: Sequence[Path] = ()) -> Program:
    """Return the program that runs a compiled class, with a warm host if that was compiled too."""
    java = (
        job.language.find_tool("java"),
        *_BOJ_OPTIONS,
        *_OUTPUT_ENCODINGS,
        *_HEAP_OPTIONS,
        _SHORT_TRACES_OPTION,
        *scratch_options(job.project),
        "-cp",
        _class_path(job, jars),
    )
    full_name = f"{package}.{main_class}" if package else main_class

    host: tuple[str, ...] = ()
    has_host = (_classes_folder(job) / "graphmodels").exists()
    if has_host:
        host = (*java, _QUICK_JIT_OPTION, *_NO_VERIFICATION_OPTIONS, "graphmodels.Host", full_name)
    return Program(argv=(*java, full_name), language=job.language.name, host=host)


def scratch_options(project: Project) -> list[str]:
    """Return the options that keep a JVM's own files in our copy, since it ignores TMPDIR."""
    return ["-XX:-UsePerfData", f"-Djava.io.tmpdir={project.scratch / TEMPLATE / TEMPORARY}"]


def javac_command(job: BuildJob, files: Sequence[str]) -> list[str]:
    """Return the command that compiles Java files, and make the folder for their classes."""
    classes = _classes_folder(job)
    classes.mkdir(exist_ok=True)
    javac = job.language.find_tool("javac")
    return [javac, *_JAVAC_OPTIONS, "-cp", str(classes), "-d", str(classes), *files]


def save_harness(job: BuildJob) -> str:
    """Write the source of the class that calls LeetCode's method, and return its path."""
    name = f"{HARNESS_CLASS}.java"
    return job.save(name, job.harness_code(name))


def source_roots(job: BuildJob) -> list[Path]:
    """Return the folder in which the program's packages begin, and its own if that is another."""
    folders = job.project.folders  # From the program's own folder up to the project's root.
    package_names = [name for name in _package_of(job.code).split(".") if name]
    levels_up = min(len(package_names), len(folders) - 1)
    if levels_up == 0:
        return [folders[0]]
    return [folders[levels_up], folders[0]]


def with_usable_package(job: BuildJob, code: str) -> tuple[str, str]:
    """Return the code to compile, and its package, which is empty for the default package.

    The harness looks for its Solution in the default package, and some locales cannot open a class
    file whose path is not ASCII. In these two cases the package is removed from the code.
    """
    package = _package_of(code)
    if job.leetcode_method or not package.isascii():
        return _PACKAGE_DECLARATION.sub("", code), ""
    return code, package


def class_with_main(code: str, main_pattern: str) -> str | None:
    """Return the name of the top-level class that holds the main method, if one does."""
    masked_code = masked(code)
    main = re.search(main_pattern, masked_code)
    if main is None or _is_top_level(masked_code, main.start()):
        return None
    for declaration in reversed(top_level_classes(code)):
        if declaration.start() < main.start():
            return declaration["name"]
    return None


def top_level_classes(code: str) -> list[re.Match[str]]:
    """Return a match of `CLASS_DECLARATION` for each class that is inside no other."""
    masked_code = masked(code)
    return [
        declaration
        for declaration in CLASS_DECLARATION.finditer(masked_code)
        if _is_top_level(masked_code, declaration.start())
    ]


def _is_top_level(masked_code: str, position: int) -> bool:
    """Return whether every brace that opens before `position` is also closed before it."""
    return masked_code.count("{", 0, position) == masked_code.count("}", 0, position)


def _package_of(code: str) -> str:
    declaration = _PACKAGE_DECLARATION.search(masked(code))
    if declaration is None:
        return ""
    return declaration["name"].replace("`", "")  # Kotlin may quote a name in backticks.


def _classes_folder(job: BuildJob) -> Path:
    return job.output_folder / "classes"


def _class_path(job: BuildJob, jars: Sequence[Path]) -> str:
    """Return what was compiled, followed by the folders in which the program may have resources."""
    project = job.project
    candidates = [folder / "resources" for folder in project.folders]
    resource_folders = [folder for folder in candidates if folder.is_dir()]
    copies = [project.copy_of(folder) for folder in [*resource_folders, *source_roots(job)]]
    return os.pathsep.join(str(entry) for entry in [_classes_folder(job), *jars, *copies])
