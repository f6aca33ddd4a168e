"""The folder that a program runs in. Before every case, it is made equal to its template again.

A file counts as unchanged if its mode, size and time of change are as we left them, so no content
is compared. On Linux and Windows even that look is skipped, unless the system has reported a
change.
"""

from __future__ import annotations

import contextlib
import ctypes
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Protocol

#: A copy is dated an hour before its original. Any write dates it to the present, so the write
#: shows even where the clock of the file system is coarse.
_BACKDATING_NS = 3600 * 10**9

# From inotify(7).
_IN_MODIFY = 0x2
_IN_ATTRIB = 0x4
_IN_CLOSE_WRITE = 0x8
_IN_MOVE = 0x40 | 0x80  # out of a folder, or into it
_IN_CREATE = 0x100
_IN_DELETE = 0x200
_ANY_CHANGE = _IN_MODIFY | _IN_ATTRIB | _IN_CLOSE_WRITE | _IN_MOVE | _IN_CREATE | _IN_DELETE
_READ_BYTES = 1 << 16


class Watcher(Protocol):
    """Tells whether anything has changed in some folders."""

    def add(self, folder: Path) -> None:
        """Watch what lies directly in this folder."""

    def saw_a_change(self) -> bool:
        """Return whether anything may have changed since the last call."""

    def close(self) -> None: ...


class Workspace:
    """A private copy of the folder `template`, at `root`.

    Each case's input is written to the files `inputs`. If there is an `output` file, it holds the
    program's answer. These are paths from the root, and what the template has there is left out.
    A program that `may_print_instead` answers on stdout whenever it does not make that file.

    `new_watcher` makes a watcher for the root, on a system where `ChangeWatcher` cannot ask.
    """

    def __init__(
        self,
        template: str,
        root: str,
        inputs: Sequence[str],
        output: str | None,
        may_print_instead: bool = False,
        *,
        new_watcher: Callable[[Path], Watcher] | None = None,
    ) -> None:
        self.template = Path(template)
        self.root = Path(root)
        self.inputs = [self.root / name for name in inputs]
        self.output = self.root / output if output else None
        self.may_print_instead = may_print_instead
        #: For each folder of the copy, the names that it should hold, with the status of each one's
        #: original. A folder comes before those inside it, so it is restored before them.
        self.expected: dict[Path, dict[str, os.stat_result]] = {}
        self._record_expected(self.root)
        self.watcher = new_watcher(self.root) if new_watcher else ChangeWatcher()
        try:
            self._restore()
        except OSError:
            self.watcher.close()
            raise
        self.watcher.saw_a_change()  # discards the changes that we have just made

    def prepare(self, data: bytes) -> None:
        """Undo all that the last case did, and write the next one's input."""
        changed = self.watcher.saw_a_change()
        if changed:
            self._restore()
        for path in self.inputs:
            path.write_bytes(data)
        if changed or self.inputs:
            self.watcher.saw_a_change()  # discards the changes that we have just made

    def answer(self, stdout: bytes, max_bytes: int) -> bytes:
        """Return the answer of the last case: what is in its `output` file, or what it printed."""
        if self.output is None:
            return stdout[:max_bytes]
        with contextlib.suppress(OSError):
            if self.output.is_file():
                with self.output.open("rb") as file:
                    return file.read(max_bytes)
        if self.may_print_instead:
            return stdout[:max_bytes]
        return b""

    def written_files(self) -> list[str]:
        """Return the files that the last case made or changed in the template's folders."""
        files = []
        for folder in self.expected:
            with contextlib.suppress(OSError):
                files += [path for path in self._new_or_changed(folder) if path.is_file()]
        return [str(path) for path in sorted(files) if path not in self.inputs]

    def _record_expected(self, folder: Path) -> None:
        """Note what a folder of the copy should hold, and likewise for all folders below it."""
        self.expected[folder] = {}
        for original in self._original_of(folder).iterdir():
            path = folder / original.name
            if path in self.inputs or path == self.output:
                continue
            status = original.lstat()
            self.expected[folder][original.name] = status
            if stat.S_ISDIR(status.st_mode):
                self._record_expected(path)

    def _restore(self) -> None:
        """Remove all that is new or changed, and copy all that is then missing."""
        for folder, expected in self.expected.items():
            folder.chmod(stat.S_IRWXU)
            self.watcher.add(folder)
            for path in self._new_or_changed(folder):
                force_remove(path)
            missing = expected.keys() - os.listdir(folder)  # noqa: PTH208 (only names are needed)
            for name in missing:
                self._copy_from_template(folder / name, expected[name])

    def _new_or_changed(self, folder: Path) -> Iterator[Path]:
        """Yield what a folder holds that has no original, or differs from its original."""
        expected = self.expected[folder]
        for entry in list(os.scandir(folder)):
            original = expected.get(entry.name)
            if original is None or not self._is_unchanged(entry, original):
                yield folder / entry.name

    def _is_unchanged(self, entry: os.DirEntry[str], original: os.stat_result) -> bool:
        if stat.S_ISDIR(original.st_mode):
            return _is_real_folder(entry.stat(follow_symlinks=False))
        if stat.S_ISLNK(original.st_mode):
            path = Path(entry)
            return entry.is_symlink() and path.readlink() == self._original_of(path).readlink()
        copy = os.lstat(entry)  # On Windows, what the entry itself says may be out of date.
        return (
            copy.st_mode == original.st_mode
            and copy.st_size == original.st_size
            and copy.st_mtime_ns == original.st_mtime_ns - _BACKDATING_NS
        )

    def _copy_from_template(self, path: Path, original: os.stat_result) -> None:
        """Make a file or a link at `path`, or an empty folder."""
        if stat.S_ISDIR(original.st_mode):
            path.mkdir()
        elif stat.S_ISLNK(original.st_mode):
            path.symlink_to(self._original_of(path).readlink())
        else:
            # shutil.copy would look at both files several times, which is slow on Windows.
            with self._original_of(path).open("rb") as source, path.open("wb") as copy:
                shutil.copyfileobj(source, copy)
            path.chmod(stat.S_IMODE(original.st_mode))
            backdated = original.st_mtime_ns - _BACKDATING_NS
            os.utime(path, ns=(backdated, backdated))

    def _original_of(self, path: Path) -> Path:
        return self.template / path.relative_to(self.root)


class ChangeWatcher:
    """Asks Linux whether anything changed in some folders. Where it cannot ask, it says yes."""

    def __init__(self) -> None:
        #: The descriptor from which inotify's events are read. It is negative if there is none.
        self.events = -1
        if sys.platform == "linux":
            self.libc = ctypes.CDLL(None)
            self.events = self.libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)

    def add(self, folder: Path) -> None:
        if self.events < 0:
            return
        watch = self.libc.inotify_add_watch(self.events, os.fsencode(folder), _ANY_CHANGE)
        if watch < 0:  # the user has no watches left
            self.close()

    def saw_a_change(self) -> bool:
        if self.events < 0:
            return True
        changed = False
        try:
            while os.read(self.events, _READ_BYTES):
                changed = True
        except BlockingIOError:  # no event is left
            pass
        return changed

    def close(self) -> None:
        if self.events >= 0:
            os.close(self.events)
            self.events = -1


def force_remove(path: Path) -> None:
    """Remove a file or a folder, even if a program has taken away the permission to do so."""
    status = path.lstat()
    if _is_real_folder(status):
        path.chmod(stat.S_IRWXU)
        for child in list(path.iterdir()):
            force_remove(child)
        path.rmdir()
        return
    if sys.platform == "win32" and stat.S_ISREG(status.st_mode):
        path.chmod(stat.S_IWRITE)  # Windows does not remove a read-only file.
    path.unlink()


def _is_real_folder(status: os.stat_result) -> bool:
    """Return whether this is a folder, and not one of Windows' junctions, which link to one."""
    return stat.S_ISDIR(status.st_mode) and not getattr(status, "st_reparse_tag", 0)
