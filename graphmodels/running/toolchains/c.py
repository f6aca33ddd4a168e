"""Build C and C++, with the headers and sources that a program needs from its project."""

from __future__ import annotations

import os
import re
import sys
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from graphmodels.inputs.fields import Field, Number
from graphmodels.inputs.grid_field import Cells
from graphmodels.inputs.layout import Layout
from graphmodels.inputs.row_fields import Rows
from graphmodels.running.building import (
    BINARY_NAME,
    Allowance,
    BuildJob,
    CompileError,
    Language,
    make_executable,
)
from graphmodels.running.code_page import reaches_tools_whole
from graphmodels.running.compiling import compiles_again, run_compiler
from graphmodels.running.guests import GUESTS
from graphmodels.running.missing_dependencies import CannotRun
from graphmodels.running.project import Project
from graphmodels.running.run import Program
from graphmodels.running.scratch import BUILT, TEMPLATE
from graphmodels.running.source import masked
from graphmodels.running.toolchains import c_compilers

#: The `Program.language` of LeetCode's C++. The sanitizer about doubles its time and its memory.
SANITIZED_CPP = "C++ with AddressSanitizer"
SANITIZED_ALLOWANCE = Allowance(time_factor=2, memory_factor=2, extra_megabytes=64)

#: -g1 puts line numbers in a sanitizer's reports.
_SANITIZER_OPTIONS = ["-fsanitize=address", "-g1"]
if sys.platform == "linux":
    # An older sanitizer crashes at random on a position-independent program, where the kernel
    # spreads addresses widely.
    _SANITIZER_OPTIONS.append("-no-pie")
#: The options for finding the line of a crash. Without optimisation, no lines are merged. But a
#: function that lacks its return statement crashes only with optimisation, so that is checked too.
_FOR_CRASHES = [
    *_SANITIZER_OPTIONS,
    "-O0",
    "-fsanitize=return",
    "-include",
    str(GUESTS / "sanitizer.h"),
]
_SANITIZED_NAME = "sanitized.exe"

#: This holds a <bits/stdc++.h>, for a compiler that has none.
_SPARE_HEADERS = GUESTS / "include"
#: A static program needs these. On Windows, the C library is part of the system.
_STATIC_LIBRARIES = ("libstdc++.a",) if sys.platform == "win32" else ("libc.a", "libstdc++.a")

#: Contest code calls these for speed with the ending _unlocked, which Windows lacks.
_UNLOCKED_FUNCTIONS = ("fgets", "fputs", "fread", "fwrite", "getc", "getchar", "putc", "putchar")

_C_STANDARDS = ("gnu11",)
#: Tried in turn, since judges offer them all. In C++14 a global `size` clashes with nothing.
_CPP_STANDARDS = ("gnu++20", "gnu++17", "gnu++14", "gnu++2b", "gnu++11")

_MAIN = r"\bmain\s*\("
_READS_INPUT = r"\bcin\s*(>>|\.(get|read|rdbuf))|getline|scanf|getchar|fread|fgets|istreambuf"
#: An include that may name a header of the project. In angle brackets, that is a name with a folder
#: or with the extension .hpp.
_INCLUDE = re.compile(
    r'(?m)^[ \t]*#[ \t]*include[ \t]*(?:"(?P<quoted>[^"]+)"|<(?P<angled>[^>]+/[^>]+|[^>]+\.hpp)>)'
)
#: The type long, but neither long long nor long double.
_PLAIN_LONG = re.compile(r"(?<!long )\blong\b(?!\s+(long|double)\b)")
_INT_MAX = 2**31 - 1


class _ProjectIncludes(NamedTuple):
    """The folders in which a program's headers are found, and the sources to compile with it."""

    folders: list[Path]
    sources: list[Path]


@dataclass(frozen=True, kw_only=True)
class _CCompiler:
    """Compiles one job's files, as often as needed and with different options."""

    job: BuildJob
    command: Sequence[str]
    standards: Sequence[str]
    files: Sequence[str]

    def build(self, name: str, options: Sequence[str]) -> str:
        """Build the binary `name` by the first standard that works, and return its path."""
        run_compiler(self.job, *self.commands(name, options), cwd=self.job.project.root)
        return make_executable(self.job.output_folder / name)

    def commands(self, name: str, options: Sequence[str]) -> tuple[tuple[str, ...], ...]:
        """Return the command that builds the binary `name`, for each standard."""
        binary = self.job.output_folder / name
        return tuple(
            (*self.command, f"-std={standard}", *options, "-o", str(binary), *self.files, "-lm")
            for standard in self.standards
        )


def _build(job: BuildJob, standards: Sequence[str]) -> Program:
    command = [*job.tool_command, "-O2", "-w", "-DONLINE_JUDGE", "-DBOJ"]
    command += ["-idirafter", str(_SPARE_HEADERS)]
    code_provides_for_windows = "_WIN32" in job.code
    if sys.platform == "win32" and not code_provides_for_windows:
        command += [f"-D{name}_unlocked={name}" for name in _UNLOCKED_FUNCTIONS]
    if job.leetcode_method:
        job.project.write(job.path, job.code + _harness(job))
        command += ["-include", str(GUESTS / "leetcode.hpp")]

    # Paths are relative to the root, so that __FILE__ leads into the copy that a run is in.
    root = job.project.root
    includes = _find_includes(job)
    for folder in includes.folders:
        command += ["-idirafter", os.path.relpath(folder, root)]
    files = [_name_for_compiler(path, job.project) for path in (job.path, *includes.sources)]

    compiler = _CCompiler(job=job, command=command, standards=standards, files=files)
    if job.leetcode_method:
        return _build_with_sanitizer(job, compiler)
    binary = compiler.build(BINARY_NAME, _static_options(job))
    sanitizer_build = (job.project.copy_of(root), compiler.commands(_SANITIZED_NAME, _FOR_CRASHES))
    return Program(argv=(binary,), language=job.language.name, sanitizer_build=sanitizer_build)


def _name_for_compiler(source: Path, project: Project) -> str:
    """Return a source's path from the root, or else that of a copy which the compiler can open."""
    relative = Path(os.path.relpath(source, project.root))
    name = f".{os.sep}{relative}"
    if reaches_tools_whole(name):
        return name
    folder = next(parent for parent in relative.parents if reaches_tools_whole(str(parent)))
    stand_in = folder / f"source-{zlib.crc32(os.fsencode(relative)):x}{source.suffix}"
    # With this line, the compiler's messages still name the user's file.
    code = project.read(source).removeprefix("\ufeff")
    project.write(project.root / stand_in, f'#line 1 "{relative.as_posix()}"\n{code}')
    return f".{os.sep}{stand_in}"


def with_sanitizer(program: Program, scratch: Path) -> Program | None:
    """Build a program again so that a crash names its line. Return None if that cannot be done."""
    if program.sanitizer_build is None:
        return None
    folder, commands = program.sanitizer_build
    for command in commands:
        if compiles_again(program, command, folder=folder, scratch=scratch):
            binary = make_executable(scratch / TEMPLATE / BUILT / _SANITIZED_NAME)
            return replace(program, argv=(binary, *program.argv[1:]), revision=program.revision + 1)
    return None


def _build_with_sanitizer(job: BuildJob, compiler: _CCompiler) -> Program:
    """Build with AddressSanitizer, as LeetCode does, and also without it, which starts sooner."""
    with ThreadPoolExecutor() as pool:
        plain_build = pool.submit(compiler.build, "unchecked.exe", _static_options(job))
        sanitized_build = pool.submit(compiler.build, BINARY_NAME, _SANITIZER_OPTIONS)

    # The code's own errors come first. If only the other build fails, the sanitizer is at fault.
    plain = plain_build.result()
    try:
        sanitized = sanitized_build.result()
    except CompileError as error:
        raise CannotRun(
            f"LeetCode builds C++ with AddressSanitizer, and {job.tool} cannot. Install its "
            f"library (libasan), or a compiler that has it.\n{error}"
        ) from None
    return Program(argv=(sanitized,), language=SANITIZED_CPP, unchecked=(plain,))


def _static_options(job: BuildJob) -> list[str]:
    """Return the option to link statically, as BOJ does, where that is possible.

    A small C++ program then starts in half the time. On Windows, it also cannot meet the libraries
    of another compiler on the PATH.
    """
    for library in _STATIC_LIBRARIES:
        # The compiler prints the whole path of a library that it has, and else only the name.
        location = run_compiler(job, [*job.tool_command, f"-print-file-name={library}"]).strip()
        if not Path(location).is_absolute():
            return []
    if "<thread>" in job.code:  # With an older glibc, std::thread fails in a static program.
        return []
    return ["-static"]


def _find_includes(job: BuildJob) -> _ProjectIncludes:
    """Follow the program's includes through its project.

    A header such as grid.hpp is taken to be implemented by the source with its name, grid.cpp.
    The includes of both are followed in turn.
    """
    library_sources = [path for path in job.library_sources() if path.suffix == job.path.suffix]
    folders = []
    headers = set()
    files = [job.path]
    for file in files:  # The list grows as more files are found.
        for header, folder in _headers_of(file, job.project):
            headers.add(header)
            if folder and folder not in folders:
                folders.append(folder)
            source = _implementation_of(header, library_sources)
            files += [path for path in (header, source) if path and path not in files]

    # A source that is itself included must not be compiled a second time.
    sources = [path for path in files[1:] if path not in headers]
    return _ProjectIncludes(folders=folders, sources=sources)


def _headers_of(file: Path, project: Project) -> Iterator[tuple[Path, Path | None]]:
    """Yield each header of the project that a file includes, with the folder to search for it.

    The folder is None for a header whose name leads to it from the file's own folder.
    """
    for include in _INCLUDE.finditer(project.read(file)):
        name = include["quoted"] or include["angled"]
        beside_file = Path(os.path.normpath(file.parent / name))
        if project.fetch(beside_file):
            yield beside_file, None
            continue

        components = Path(name).parts
        depth = len(components)
        elsewhere = [path for path in project.files if path.parts[-depth:] == components]
        if elsewhere:
            nearest = elsewhere[0]
            yield nearest, nearest.parents[depth - 1]


def _implementation_of(header: Path, sources: list[Path]) -> Path | None:
    """Return the source that is named like a header, preferring one in the header's folder."""
    namesakes = [path for path in sources if path.stem == header.stem]
    for path in namesakes:
        if path.parent == header.parent:
            return path
    return namesakes[0] if namesakes else None


def _harness(job: BuildJob) -> str:
    """Return a main function that parses the problem's fields and calls LeetCode's method."""
    names = []
    declarations = []
    for position, type_name in enumerate(_parameter_types(job.problem.layout)):
        name = f"a{position}"
        names.append(name)
        declarations.append(f"auto {name} = parsed<{type_name}>();")
    return job.harness_code(
        "leetcode.cpp", declarations=" ".join(declarations), arguments=", ".join(names)
    )


def _parameter_types(layout: Layout) -> Iterator[str]:
    """Yield the C++ type of each field, as LeetCode declares it."""
    for section in layout._sections:
        if isinstance(section, str):  # A line of numbers, given by their names.
            for name in section.split():
                yield _integer_type([layout.numbers[name]])
        else:
            example = section._example_argument(layout.style)
            yield _type_of(example, _integer_type(_ranges_in(section)))


def _ranges_in(field: Field) -> Sequence[Number]:
    """Return the ranges of a field's columns, or those of a grid's wide kinds of cell."""
    if isinstance(field, Rows):
        return field._columns
    assert isinstance(field, Cells)
    return [Number(wide.numbers[0], wide.numbers[-1]) for wide in field._alphabet.wide]


def _integer_type(numbers: Sequence[Number]) -> str:
    """Return int, unless an end of one of the ranges does not fit into it."""
    ends = [end for number in numbers for end in (number.low, number.high)]
    if any(isinstance(end, int) and not -_INT_MAX - 1 <= end <= _INT_MAX for end in ends):
        return "long long"
    return "int"


def _type_of(example: object, integer_type: str) -> str:
    """Return the C++ type of a string, an integer, or a list of those at any depth."""
    if isinstance(example, list):
        return f"vector<{_type_of(example[0], integer_type)}>"
    if isinstance(example, str):
        return "string"
    return integer_type


def _preferred_command(variable: str, gcc_name: str, has_harness: bool) -> list[str]:
    chosen = c_compilers.chosen_by_user(variable)
    # LeetCode's code is built with a sanitizer, which Homebrew's GCC lacks on most Macs.
    if chosen or has_harness:
        return chosen
    gcc = c_compilers.homebrew_gcc(gcc_name)
    return [gcc] if gcc else []


def _caveats(code: str) -> list[str]:
    single_spaced = " ".join(masked(code).split())
    if sys.platform == "win32" and _PLAIN_LONG.search(single_spaced):
        return [
            "it uses the type long, which has 32 bits on Windows and 64 on most judges, "
            "so it may overflow only here; long long has 64 bits everywhere"
        ]
    return []


C = Language(
    name="C",
    suffixes=(".c",),
    tools=("gcc", "clang", "cc"),
    preferred_command=partial(_preferred_command, "CC", "gcc"),
    caveats=_caveats,
    build=partial(_build, standards=_C_STANDARDS),
    main_pattern=_MAIN,
    input_pattern=_READS_INPUT,
)
CPP = Language(
    name="C++",
    suffixes=(".cpp", ".cc", ".cxx"),
    tools=("g++", "clang++", "c++"),
    preferred_command=partial(_preferred_command, "CXX", "g++"),
    caveats=_caveats,
    build=partial(_build, standards=_CPP_STANDARDS),
    main_pattern=_MAIN,
    input_pattern=_READS_INPUT,
    has_harness=True,
)
