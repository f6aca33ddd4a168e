"""Which files a program looks for."""

from __future__ import annotations

import os
import re
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from graphmodels.checking.judge import Judge
from graphmodels.checking.rehearsal import rehearsed
from graphmodels.running.building import GUESTS
from graphmodels.running.filenames import is_data, is_output, may_be_data, missing_file
from graphmodels.running.lacks import CannotRun
from graphmodels.running.project import COPY
from graphmodels.running.run import Program

TRACING = sys.platform == "linux"
_SYSTEMS = re.compile(r"/(usr|lib|lib64|etc|sys|proc|opt)/|.*(\.so\.|/site-packages/|/lib/|/bin/)")


class Sought(NamedTuple):
    """Files in the copy, by the user's paths; those of them that may be data; and data outside."""

    files: list[Path]
    data: list[Path]
    outside: list[Path]


def files_sought(judge: Judge, program: Program) -> Sought:
    """What one run looks for, as the system saw it; or else as its error and its code name it."""
    (log := judge.folder / "trace").write_bytes(b"")
    tracer = (sys.executable, "-IS", str(GUESTS / "tracer.py"), str(log)) if TRACING else ()
    traced, stderr = replace(program, argv=tracer + program.argv, python=None), ""
    with suppress(CannotRun):  # it gets so far only with its input; the next attempt deals with it
        stderr = next(rehearsed(replace(judge, program=traced))).stderr
    missed = missing_file(stderr)
    names = filter(None, [missed, *program.named])
    files = [Path(os.path.normpath(program.folder / name)) for name in names]
    outside: list[Path] = []
    lamented = files[:1] if missed else []  # a file that it dies for is data, whatever its name
    if entries := os.fsdecode(log.read_bytes()).split("\0")[:-1]:
        files, outside = _sorted_out(entries, judge.folder)
    data = [path for path in files if may_be_data(path) or path in (*lamented, *program.inputs)]
    return Sought(files, [path for path in data if not is_output(path)], outside)


def _sorted_out(entries: list[str], scratch: Path) -> tuple[list[Path], list[Path]]:
    """Files that it wrote itself do not count, nor those that it only asks about, unless data."""
    copy = re.compile(rf"{re.escape(str(scratch))}/[\w-]+/{COPY}(/.+)", re.DOTALL)
    written = {entry[1:] for entry in entries if entry[0] == "w"}
    inside, outside = [], []
    for use, name in dict.fromkeys((entry[0], entry[1:]) for entry in entries):
        if name in written or name.endswith(".pyc") or os.path.isdir(name):
            continue
        if match := copy.fullmatch(name):
            inside += [Path(match[1])] if use == "r" or is_data(Path(name)) else []
        elif is_data(Path(name)) and not _SYSTEMS.match(name):
            outside.append(Path(name))
    return list(dict.fromkeys(inside)), outside
