"""What guests/tracer.py saw a program do with files."""

from __future__ import annotations

import os
import re
import stat
import sys
import time
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from graphmodels.running.confinement import Confinement
from graphmodels.running.guests import guest
from graphmodels.running.missing_dependencies import CannotRun
from graphmodels.running.scratch import TEMPLATE, original_of

TRACING = sys.platform == "linux"
#: A line in which a program says that it was refused something, in the words of any language.
DENIED = re.compile(r"(?im)^.*(permission ?denied|AccessDenied|EACCES|cross-device link).*$")
#: Runtimes and shells try to write these of their own accord, and do as well without.
_OPTIONAL = re.compile(r"/__pycache__|^/dev/tty$|^/proc/|^/sys/|/hsperfdata_")


class Use(StrEnum):
    """The letters of the tracer's log."""

    ASKED = "a"
    READ = "r"
    WRITTEN = "w"
    STOPPED = "s"


@dataclass(frozen=True)
class Trace:
    """Each use of a file, once and in order. It is empty where tracing is not possible."""

    uses: tuple[tuple[Use, str], ...]
    scratch: Path

    @classmethod
    def of(cls, log: bytes, scratch: Path) -> Trace:
        entries = dict.fromkeys(os.fsdecode(log).split("\0")[:-1])
        letters = set(Use)
        uses = [(Use(entry[0]), entry[1:]) for entry in entries if entry[:1] in letters]
        return cls(tuple(uses), scratch)

    def paths(self, use: Use) -> list[str]:
        return [path for its_use, path in self.uses if its_use == use]

    def stopped_writes(self) -> list[Path]:
        """Where it was not allowed to write, outside its own copy of the project."""
        return [
            Path(path)
            for path in self.paths(Use.STOPPED)
            if not _OPTIONAL.search(path) and not self._is_in_copy(path)
        ]

    def shared_files(self) -> list[Path]:
        """The files outside the scratch folder that it read, and that this check has written."""
        written = set(self.paths(Use.WRITTEN))
        began = (self.scratch / TEMPLATE).stat().st_mtime
        not_shared = f"{self.scratch}/", "/dev/"
        read = [path for path in self.paths(Use.READ) if not _OPTIONAL.search(path)]
        outside = [path for path in read if not path.startswith(not_shared)]
        return [Path(path) for path in outside if path in written or _changed_since(path, began)]

    def _is_in_copy(self, path: str) -> bool:
        """Links are followed, since node_modules leads out of the copy."""
        return original_of(os.path.realpath(path), self.scratch) is not None


def _changed_since(path: str, moment: float) -> bool:
    try:
        status = Path(path).stat()
    except OSError:
        return False
    return stat.S_ISREG(status.st_mode) and moment < status.st_mtime <= time.time()


def traced(command: list[str], log: int) -> list[str]:
    """The command that runs `command` and writes its trace to the file descriptor `log`."""
    return [*guest("tracer.py"), str(log), *command] if TRACING else command


def stopped_write(path: Path, confinement: Confinement, who: str = "it") -> CannotRun:
    """The refusal to judge a program that we did not let write to `path`."""
    folder = path if path.is_dir() else path.parent
    if confinement.sandbox:
        why = "a sandbox allows no write outside the scratch folder"
    elif confinement.protects(path):
        why = "a check changes no file of yours"
    elif not any(private.is_relative_to(folder) for private in confinement.private):
        why = "the system does not allow that"
    else:
        why = "no new file can be made in a folder that holds your project or the current folder"
    return CannotRun(
        f"{who} tries to write {os.path.realpath(path)}, and was stopped: {why}. "
        "Have it write beside its own source, by a relative path, or in the folder $TMPDIR"
    )


def refuse_if_denied(said: str) -> None:
    """Raise CannotRun if an error output tells of a refusal. This needs no trace."""
    line = DENIED.search(said)
    if line:
        raise CannotRun(f"it was not allowed to use a file or a socket: {line[0].strip()[:500]}")
