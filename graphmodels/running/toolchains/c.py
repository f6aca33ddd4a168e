"""C and C++."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from graphmodels.inputs.fields import Number
from graphmodels.inputs.layout import Layout
from graphmodels.running.building import Allowance, Build, CompileError, Language
from graphmodels.running.guests import GUESTS
from graphmodels.running.missing_dependencies import CannotRun
from graphmodels.running.run import Program

_INCLUDE = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*(?:"([^"]+)"|<([^>]+/[^>]+|[^>]+\.hpp)>)')
_MAIN = r"\bmain\s*\("
_READS = r"\bcin\s*(>>|\.(get|read|rdbuf))|getline|scanf|getchar|fread|fgets|istreambuf"
#: Line numbers, for its reports. An older sanitizer crashes at random on a position-independent
#: program, where the kernel spreads addresses widely.
_SANITIZER_OPTIONS = [
    "-fsanitize=address",
    "-g1",
    *(["-no-pie"] if sys.platform == "linux" else []),
]
#: LeetCode's C++. The sanitizer about doubles a program's time and its memory.
SANITIZED = "C++ with AddressSanitizer"
SANITIZED_ALLOWANCE = Allowance(times=2, memory_times=2, megabytes=64)


def _build(job: Build, standards: list[str]) -> Program:
    """Paths are relative to the root, so that __FILE__ leads into the copy that a run is in."""
    root = job.project.root
    command = [job.tool, "-O2", "-w", "-DONLINE_JUDGE", "-DBOJ"]
    if job.method:
        job.project.write(job.path, _called(job))
        command += ["-include", str(GUESTS / "leetcode.hpp")]
    folders, units = _included(job)
    for folder in folders:
        command += ["-idirafter", os.path.relpath(folder, root)]
    files = [f".{os.sep}{os.path.relpath(path, root)}" for path in (job.path, *units)]

    def built(name: str, options: list[str]) -> tuple[str]:
        binary = job.folder / name
        rest = [*options, "-o", str(binary), *files, "-lm"]
        job.compile(*([*command, f"-std={each}", *rest] for each in standards), cwd=root)
        return (job.executable(binary),)

    if not job.method:
        return Program(built("solution.exe", _static(job)), job.language.name)
    with ThreadPoolExecutor() as compilers:
        unchecked = compilers.submit(built, "unchecked.exe", _static(job))
        checked = compilers.submit(built, "solution.exe", _SANITIZER_OPTIONS)
    plain = unchecked.result()  # the code's own errors come first
    try:
        return Program(checked.result(), SANITIZED, unchecked=plain)
    except CompileError as error:
        raise CannotRun(
            f"LeetCode builds C++ with AddressSanitizer, and {job.tool} cannot. Install its "
            f"library (libasan), or a compiler that has it.\n{error}"
        ) from None


def _static(job: Build) -> list[str]:
    """BOJ links statically. A small C++ program then starts in half the time."""
    ask = [[job.tool, f"-print-file-name={name}"] for name in ("libc.a", "libstdc++.a")]
    found = all(Path(job.compile(each).strip()).is_absolute() for each in ask)
    return ["-static"] if found and "<thread>" not in job.code else []


def _included(job: Build) -> tuple[list[Path], list[Path]]:
    """The folders in which its headers are found, and the sources that are named like them."""
    project, files, folders, included = job.project, [job.path], [], set()
    others = [path for path in job.others() if path.suffix == job.path.suffix]
    for file in files:
        for quoted, angled in _INCLUDE.findall(project.read(file)):
            header = Path(os.path.normpath(file.parent / (quoted or angled)))
            if not project.fetch(header):
                tail = Path(quoted or angled).parts
                found = [p for p in project.files if p.parts[-len(tail) :] == tail]
                if not found:
                    continue
                header = found[0]
                folders.append(header.parents[len(tail) - 1])
            included.add(header)
            units = [path for path in others if path.stem == header.stem]
            units.sort(key=lambda path: path.parent != header.parent)
            files += [path for path in (header, *units[:1]) if path not in files]
    return list(dict.fromkeys(folders)), [p for p in files[1:] if p not in included]


def _called(job: Build) -> str:
    """LeetCode's class, and a main that calls it."""
    types = list(_types(job.problem.layout))
    declared = [f"auto a{i} = parsed<{name}>();" for i, name in enumerate(types)]
    return job.code + job.harness(
        "leetcode.cpp",
        declarations=" ".join(declared),
        arguments=", ".join(f"a{i}" for i in range(len(types))),
    )


def _types(layout: Layout) -> Iterator[str]:
    """The type of each field, as LeetCode declares it."""

    def whole(*numbers: Number) -> str:
        wide = any(isinstance(number.high, int) and number.high >> 31 for number in numbers)
        return "long long" if wide else "int"

    def spelled(value: object, entry: str) -> str:
        if isinstance(value, list):
            return f"vector<{spelled(value[0], entry)}>"
        return "string" if isinstance(value, str) else entry

    for part in layout.parts:
        if isinstance(part, str):
            yield from (whole(layout.numbers[name]) for name in part.split())
        else:
            value = part.argument(np.zeros((1, 1), np.int8), layout.style)
            yield spelled(value, whole(*getattr(part, "columns", ())))


C = Language(
    "C", (".c",), ("gcc", "clang", "cc"), partial(_build, standards=["gnu11"]), _MAIN, _READS
)
CPP = Language(
    "C++",
    (".cpp", ".cc", ".cxx"),
    ("g++", "clang++", "c++"),
    # Tried in turn, since judges offer them all. In C++14 a global `size` clashes with nothing.
    partial(_build, standards=["gnu++20", "gnu++17", "gnu++14", "gnu++2b", "gnu++11"]),
    _MAIN,
    _READS,
    harnessed=True,
)
