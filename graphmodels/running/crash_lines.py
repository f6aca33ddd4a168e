"""Find the line of the author's own code at which a program crashed, from its error output."""

from __future__ import annotations

import linecache
import os
import re
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from graphmodels.running.run import Program
from graphmodels.running.scratch import COPY, TEMPLATE, original_of, path_in_copy

_PYTHON_FRAME = re.compile(r'^  File "(?P<file>[^"\n]+)", line (?P<line>\d+)', re.MULTILINE)
_PYTHON_TRACEBACK = "Traceback (most recent call last):"
#: These name a file without its folder. The frames of the runtime's own classes are left out.
_JVM_FRAME = re.compile(
    r"^\tat (?!(?:java|javax|jdk|sun|kotlin)\.)\S+\((?P<file>[^():\n]+):(?P<line>\d+)\)",
    re.MULTILINE,
)
_JVM_CAUSE = "\nCaused by: "
_NODE_FRAME = r"^ +at (?:.* \()?(?P<file>.+?)(?:\?.*)?:(?P<line>\d+):\d+\)?(?: \{)?$"
_GO_FRAME = r"^\t(?P<file>.+\.go):(?P<line>\d+)"
_RUST_PANIC = r"panicked at (?:'.*', )?(?P<file>.+\.rs):(?P<line>\d+)"
_SANITIZER_FRAME = r"^ +#\d+ (?P<file>.+?):(?P<line>\d+)(?::\d+)? in "
_SANITIZER_MESSAGE = r"^(?P<file>.+?):(?P<line>\d+):\d+: runtime error: "
#: All these list the innermost frame first.
_OTHER_FRAMES = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (_NODE_FRAME, _GO_FRAME, _RUST_PANIC, _SANITIZER_FRAME, _SANITIZER_MESSAGE)
]
#: After the frames of the crash, a sanitizer lists those that allocated or freed the memory.
_MEMORY_HISTORY = re.compile(r"^(?:0x\w+ is located|Address 0x\w+ is located)", re.MULTILINE)
_FILE_URL = "file://"


class SourceLine(NamedTuple):
    file_name: str
    number: int
    code: str


def crash_line(stderr: str, program: Program | None, scratch: Path) -> SourceLine | None:
    """Return the innermost line of the author's that the error output names, if there is one.

    `program` is None for a function, which ran in this process.
    """
    if program is None:
        return _line_of_function(stderr)
    copy = scratch / TEMPLATE / COPY
    for path, number in _frames(stderr, program, scratch):
        # A program can print any path. So only our copy of its project is ever read.
        file = Path(os.path.realpath(path_in_copy(copy, path)))
        if not (file.is_relative_to(copy) and os.path.isfile(file)):
            continue
        lines = file.read_bytes().splitlines()
        if 1 <= number <= len(lines):  # Kotlin numbers inlined code past the end of the file.
            return SourceLine(path.name, number, lines[number - 1].decode(errors="replace"))
    return None


def _line_of_function(stderr: str) -> SourceLine | None:
    libraries = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    for file, number in _python_frames(stderr):
        code = linecache.getline(file, number)
        if code and not any(Path(file).is_relative_to(folder) for folder in libraries):
            return SourceLine(Path(file).name, number, code)
    return None


def _frames(stderr: str, program: Program, scratch: Path) -> Iterator[tuple[Path, int]]:
    """Yield each frame, innermost first, as the paths that it may mean and a line's number."""
    stderr = stderr.replace("\0", "")  # No path may hold this character.
    _, _, last_cause = stderr.rpartition(_JVM_CAUSE)
    for frame in _JVM_FRAME.finditer(last_cause):
        path = _jvm_source(frame["file"], program, scratch)
        if path:
            yield path, int(frame["line"])

    frames = _python_frames(stderr)
    [crash, *_] = _MEMORY_HISTORY.split(stderr)
    for pattern in _OTHER_FRAMES:
        frames += [(frame["file"], int(frame["line"])) for frame in pattern.finditer(crash)]
    for file, number in frames:
        if file.startswith(_FILE_URL):
            from urllib.request import url2pathname  # It is slow to load, and seldom needed.

            file = url2pathname(file.removeprefix(_FILE_URL))
        # A compiler names files from the project's root, which is at or above the program's folder.
        for folder in [*reversed(program.folder.parents), program.folder]:
            yield folder / file, number


def _python_frames(stderr: str) -> list[tuple[str, int]]:
    """Return the frames of the last traceback, innermost first."""
    _, _, last_traceback = stderr.rpartition(_PYTHON_TRACEBACK)
    frames = _PYTHON_FRAME.findall(last_traceback)
    return [(file, int(line)) for file, line in reversed(frames)]


def _jvm_source(name: str, program: Program, scratch: Path) -> Path | None:
    """Return the source that a frame means by this name, if we compiled it and it is unique."""
    if program.compiled_as is None:
        return None
    compiled_name, source = program.compiled_as
    if name == compiled_name:
        return source
    copy = scratch / TEMPLATE / COPY
    namesakes = [path for path in copy.rglob("*") if path.name == name]
    if len(namesakes) != 1:
        return None
    return original_of(str(namesakes[0]), scratch)
