"""Rulesets for Landlock, the feature of Linux through which a process gives up access to files.

A ruleset names the rights that it governs. Those are then denied everywhere, except at and below
the paths for which a rule allows them. See landlock(7).
"""

from __future__ import annotations

import os
import stat
import struct
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

# The first version of Landlock with each ability.
_ALLOWS_MOVING = 2
STOPS_TRUNCATING = 3  # Linux 6.2
STOPS_SIGNALS = 6  # Linux 6.12

# The numbers of two system calls, and a flag for each.
_CREATE_RULESET = 444
_ADD_RULE = 445
_ASK_VERSION = 1
_PATH_BENEATH = 1

# The rights.
_EXECUTE = 1 << 0
_WRITE_FILE = 1 << 1
_READ_FILE = 1 << 2
_READ_FOLDER = 1 << 3
_REMOVE_AND_MAKE = sum(1 << bit for bit in range(4, 13))  # one bit for each type of file
_MOVE = 1 << 13
_TRUNCATE = 1 << 14
_READING_RIGHTS = _EXECUTE | _READ_FILE | _READ_FOLDER
#: A rule for anything but a folder may have only these.
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE


def version() -> int:
    """Return the version of this kernel's Landlock, or 0 if there is none or it is switched off."""
    if sys.platform != "linux":
        return 0
    try:
        return _system_call(_CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


@contextmanager
def ruleset(writable: Iterable[Path], readable: Iterable[Path] | None) -> Iterator[int]:
    """Yield the file descriptor of a new ruleset, and close it afterwards.

    What is `writable` can also be read. If `readable` is None, everything can be read.
    """
    governed_rights = _writing_rights()
    if readable is not None:
        governed_rights |= _READING_RIGHTS
    attributes = struct.pack("Q", governed_rights)
    descriptor = _system_call(_CREATE_RULESET, attributes, len(attributes), 0)
    try:
        for path in writable:
            _add_rule(descriptor, path, governed_rights)
        for path in readable or ():
            _add_rule(descriptor, path, _READING_RIGHTS)
        yield descriptor
    finally:
        os.close(descriptor)


def all_but(root: Path, excluded: Iterable[Path]) -> Iterator[Path]:
    """Yield paths that together cover all of `root` except what is `excluded`.

    Rules can only allow. So a folder that holds something excluded is replaced by its other
    entries, and nothing new can be made directly in it.

    `root` and the excluded paths must have their links resolved.
    """
    excluded = set(excluded)
    above_excluded = {parent for path in excluded for parent in path.parents}
    pending = [root]
    while pending:
        path = pending.pop()
        if path in excluded:
            continue
        if path not in above_excluded:
            yield path
            continue
        with suppress(OSError):
            pending += [entry for entry in path.iterdir() if not _may_have_another_name(entry)]


def _may_have_another_name(path: Path) -> bool:
    """Return whether the path is a link of either kind, or cannot be looked at.

    A rule holds for a file under all its names, and another one may be in an excluded folder.
    """
    try:
        status = path.lstat()
    except OSError:
        return True
    is_hard_link = stat.S_ISREG(status.st_mode) and status.st_nlink > 1
    return is_hard_link or stat.S_ISLNK(status.st_mode)


def _writing_rights() -> int:
    """Return all the rights to change files that this kernel knows."""
    rights = _WRITE_FILE | _REMOVE_AND_MAKE
    if version() >= _ALLOWS_MOVING:
        rights |= _MOVE
    if version() >= STOPS_TRUNCATING:
        rights |= _TRUNCATE
    return rights


def _add_rule(ruleset_descriptor: int, path: Path, rights: int) -> None:
    """Allow the rights at and below a path.

    A path that has gone, or for which the kernel takes no rule, just stays denied.
    """
    with suppress(OSError):
        file = os.open(path, os.O_PATH | os.O_NOFOLLOW)
        try:
            if not stat.S_ISDIR(os.fstat(file).st_mode):
                rights &= _FILE_RIGHTS
            rule = struct.pack("=Qi", rights, file)
            _system_call(_ADD_RULE, ruleset_descriptor, _PATH_BENEATH, rule, 0)
        finally:
            os.close(file)


def _system_call(number: int, *arguments: int | bytes | None) -> int:
    from graphmodels.running.guests import launcher  # it cannot be imported on Windows

    return launcher.call_libc("syscall", number, *arguments)
