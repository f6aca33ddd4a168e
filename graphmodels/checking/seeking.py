"""Which files a program looks for, and which it writes."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

from graphmodels.checking.false_failures import traced_run
from graphmodels.checking.judge import Judge
from graphmodels.checking.rehearsal import patience, probes
from graphmodels.running.filenames import is_data, is_output, may_be_data, missing_file
from graphmodels.running.run import Program
from graphmodels.running.scratch import original_of
from graphmodels.running.trace import Trace, Use

_SYSTEMS = re.compile(r"/(usr|lib|lib64|etc|sys|proc|opt)/|.*(\.so\.|/site-packages/|/lib/|/bin/)")


class Sought(NamedTuple):
    """All by the user's paths."""

    files: list[Path]  # that it looks for in the copy
    data: list[Path]  # those of them that may be data
    outside: list[Path]  # data that it looks for outside the copy
    to_write: list[Path]  # that it tries to write in the copy
    written: list[Path]  # that it leaves there


def files_sought(judge: Judge) -> Sought:
    """What one run looks for, as the system saw it; or else as its error and its code name it."""
    program = judge.program
    assert isinstance(program, Program)
    run, trace = traced_run(judge, probes(judge.problem)[0], patience(judge))
    missed = missing_file(judge.stderr_of(run))
    names = filter(None, [missed, *program.named])
    files = [Path(os.path.normpath(program.folder / name)) for name in names]
    lamented = files[:1] if missed else []  # a file that it dies for is data, whatever its name
    outside: list[Path] = []
    if trace.uses:
        files, outside = _sorted_out(trace)
    data = [path for path in files if may_be_data(path) or path in (*lamented, *program.inputs)]
    to_write = [original_of(name, judge.folder) for name in trace.paths(Use.WRITTEN)]
    written = [original_of(name, judge.folder) for name in run.written]
    return Sought(
        files,
        data=[path for path in data if not is_output(path)],
        outside=outside,
        to_write=list(filter(None, to_write)),
        written=list(filter(None, written)),
    )


def _sorted_out(trace: Trace) -> tuple[list[Path], list[Path]]:
    """Files that it wrote itself do not count, nor those that it only asks about, unless data."""
    written = {*trace.paths(Use.WRITTEN), *trace.paths(Use.STOPPED)}
    inside = []
    outside = []
    for use, name in trace.uses:
        if name in written or name.endswith(".pyc") or os.path.isdir(name):
            continue
        original = original_of(name, trace.scratch)
        if original and (use == Use.READ or is_data(original)):
            inside.append(original)
        elif not original and is_data(Path(name)) and not _SYSTEMS.match(name):
            outside.append(Path(name))
    return list(dict.fromkeys(inside)), outside
