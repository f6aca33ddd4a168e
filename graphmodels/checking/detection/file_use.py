"""Tell from a traced run which files a program looks for, and which it writes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from graphmodels.checking.detection.records import TracedProbe
from graphmodels.running.filenames import is_data, is_output, may_be_data, missing_file
from graphmodels.running.run import Program
from graphmodels.running.scratch import original_of
from graphmodels.running.trace import Use

#: A file of the system or of a toolchain is not the program's data, whatever its name.
_SYSTEM_FILE = re.compile(
    r"/(usr|lib|lib64|etc|sys|proc|opt)/|.*(\.so\.|/site-packages/|/lib/|/bin/)"
)


class FileUse(NamedTuple):
    """The files that one run used, by the paths that they have for the user."""

    #: The files that it looked for in our copy of the project, whether or not they were there.
    looked_for: tuple[Path, ...]
    #: Those of them that may be data.
    data: tuple[Path, ...]
    #: The data files that it looked for outside the copy.
    outside: tuple[Path, ...]
    #: The files that it tried to write in the copy, and those that it did leave there.
    tried_to_write: tuple[Path, ...]
    written: tuple[Path, ...]


def files_used(probe: TracedProbe) -> FileUse:
    """Return the files that a run used.

    The trace tells, if there is one. Otherwise we have only the file that the program's error
    message names, and the file names in its code.
    """
    program = probe.program
    missing = missing_file(probe.stderr)
    if probe.trace.uses:
        looked_for, outside = _files_in_trace(probe)
    else:
        names = [missing, *program.data_files]
        looked_for = [path_from(program.folder, name) for name in names if name]
        outside = []

    scratch = probe.trace.scratch
    return FileUse(
        looked_for=tuple(looked_for),
        data=_data_among(looked_for, program, missing),
        outside=tuple(outside),
        tried_to_write=_originals(probe.trace.paths(Use.WRITTEN), scratch),
        written=_originals(probe.changed, scratch),
    )


def path_from(folder: Path, name: str | Path) -> Path:
    """Return the path that `name` means to a program that runs in `folder`."""
    return Path(os.path.normpath(folder / name))


def _files_in_trace(probe: TracedProbe) -> tuple[list[Path], list[Path]]:
    """Return the files that the run looked for in our copy, and the data files outside it.

    A file that the run wrote itself does not count. Nor does one that it only asked about and did
    not open, unless that is named like data.
    """
    trace = probe.trace
    written = {*trace.paths(Use.WRITTEN), *trace.paths(Use.STOPPED)}
    inside = []
    outside = []
    for use, name in trace.uses:
        if name in written or name in probe.folders or name.endswith(".pyc"):
            continue
        original = original_of(name, trace.scratch)
        if original is None:
            if is_data(Path(name)) and not _SYSTEM_FILE.match(name):
                outside.append(Path(name))
        elif use == Use.READ or is_data(original):
            inside.append(original)
    return list(dict.fromkeys(inside)), outside


def _data_among(paths: list[Path], program: Program, missing: str | None) -> tuple[Path, ...]:
    """Return the paths that may be data. `missing` is the file that the run failed to open."""
    # A file that gets the input is data, whatever its name. So is one that it crashes without.
    known_data = list(program.inputs)
    if missing:
        known_data.append(path_from(program.folder, missing))
    data = [path for path in paths if may_be_data(path) or path in known_data]
    return tuple(path for path in data if not is_output(path))


def _originals(names: Iterable[str], scratch: Path) -> tuple[Path, ...]:
    """Return the user's path for each of these names that lies in our copy."""
    originals = (original_of(name, scratch) for name in names)
    return tuple(path for path in originals if path is not None)
