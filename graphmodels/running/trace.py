"""Read what guests/tracer.py saw a program do with files, and explain a write that was stopped."""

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
from graphmodels.running.guests import guest_command
from graphmodels.running.missing_dependencies import CannotRun
from graphmodels.running.scratch import TEMPLATE, original_of

#: Whether this system can trace a program.
TRACING = sys.platform == "linux"
#: A line in which a program says that it was refused something, in the words of any language.
DENIED = re.compile(
    r"^.*(permission ?denied|AccessDenied|EACCES|cross-device link).*$",
    re.IGNORECASE | re.MULTILINE,
)
#: How much of such a line an error quotes.
_QUOTED_CHARACTERS = 500
#: Runtimes and shells try to write these files unasked, and work as well if they cannot.
_RUNTIME_FILES = re.compile(r"/__pycache__|^/dev/tty$|^/proc/|^/sys/|/hsperfdata_")


class Use(StrEnum):
    """What a program did with a file. The values are the letters of the tracer's log."""

    ASKED = "a"  # it asked whether the file exists, or for its size, or it listed a folder
    READ = "r"
    WRITTEN = "w"  # or made, moved or removed
    STOPPED = "s"  # the kernel refused to let it write the file


@dataclass(frozen=True)
class Trace:
    """Each use of a file by one run, once and in order. It is empty where tracing is impossible."""

    uses: tuple[tuple[Use, str], ...]
    scratch: Path

    @classmethod
    def of(cls, log: bytes, scratch: Path) -> Trace:
        """Parse the tracer's log, in which each entry is a letter, a path and a NUL."""
        *entries, _unfinished = os.fsdecode(log).split("\0")
        known_letters = set(Use)
        uses = []
        for entry in dict.fromkeys(entries):
            letter = entry[:1]
            if letter in known_letters:
                uses.append((Use(letter), entry[1:]))
        return cls(tuple(uses), scratch)

    def paths(self, use: Use) -> list[str]:
        """Return the paths that the program used in this way."""
        return [path for its_use, path in self.uses if its_use == use]

    def stopped_writes(self) -> list[Path]:
        """Return where the program was not allowed to write, outside its copy of the project."""
        return [
            Path(path)
            for path in self.paths(Use.STOPPED)
            if not _RUNTIME_FILES.search(path) and not self._is_in_copy(path)
        ]

    def shared_files(self) -> list[Path]:
        """Return the files outside the scratch folder that it read, and that this check wrote.

        All runs share such a file, so they may disturb each other through it.
        """
        written_by_this_run = set(self.paths(Use.WRITTEN))
        check_began = (self.scratch / TEMPLATE).stat().st_mtime
        unshared_prefixes = (f"{self.scratch}/", "/dev/")
        shared = []
        for path in self.paths(Use.READ):
            if _RUNTIME_FILES.search(path) or path.startswith(unshared_prefixes):
                continue
            if path in written_by_this_run or _changed_since(path, check_began):
                shared.append(Path(path))
        return shared

    def _is_in_copy(self, path: str) -> bool:
        resolved = os.path.realpath(path)  # a link such as node_modules leads out of the copy
        return original_of(resolved, self.scratch) is not None


def traced(command: list[str], log: int) -> list[str]:
    """Return a command that runs `command`, and writes its trace to the file descriptor `log`."""
    if not TRACING:
        return command
    return [*guest_command("tracer.py"), str(log), *command]


def stopped_write(path: Path, confinement: Confinement, who: str = "it") -> CannotRun:
    """Return the error that refuses to judge a program that we did not let write to `path`."""
    folder = path if path.is_dir() else path.parent
    holds_private_files = any(private.is_relative_to(folder) for private in confinement.private)
    if confinement.sandbox:
        reason = "a sandbox allows no write outside the scratch folder"
    elif confinement.protects(path):
        reason = "a check changes no file of yours"
    elif holds_private_files:
        reason = "no new file can be made in a folder that holds your project or the current folder"
    else:
        reason = "the system does not allow that"
    return CannotRun(
        f"{who} tries to write {os.path.realpath(path)}, and was stopped: {reason}. "
        "Have it write beside its own source, by a relative path, or in the folder $TMPDIR"
    )


def refuse_if_denied(errors: str) -> None:
    """Raise CannotRun if a program's `errors` report a refusal. This needs no trace."""
    match = DENIED.search(errors)
    if match:
        line = match[0].strip()[:_QUOTED_CHARACTERS]
        raise CannotRun(f"it was not allowed to use a file or a socket: {line}")


def _changed_since(path: str, moment: float) -> bool:
    """Return whether the path is a plain file that was changed between that moment and now."""
    try:
        status = Path(path).stat()
    except OSError:
        return False
    return stat.S_ISREG(status.st_mode) and moment < status.st_mtime <= time.time()
