"""The scratch copy of the project that a program lives in.

Files are known by the paths that they have for the user. The copy repeats those paths in full under
a folder of its own, so that a program that reads the year or the day from its path still can.
"""

from __future__ import annotations

import os
import secrets
import shutil
import string
import subprocess
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from graphmodels.errors import MachineError
from graphmodels.running.run import MACHINE_TROUBLE, mirrored

COPY = "project"  # the folder's name
MAX_FILES = 2000
MAX_BYTES = 20 << 20
MAX_FILE_BYTES = 1 << 20
_MAX_ENTRIES = 10 * MAX_FILES  # that are even looked at
_TOOLS_OWN = ("pyvenv.cfg", "CACHEDIR.TAG")  # each marks a folder that a tool keeps


def root_of(home: Path) -> Path:
    """The git root, else the current folder if that holds `home`, else `home` itself."""
    current = Path.cwd().resolve()
    repository = next((p for p in (home, *home.parents) if (p / ".git").exists()), None)
    return repository or (current if home.is_relative_to(current) else home)


def new_folder(parent: Path) -> Path:
    """A private folder with no digit in its name, which a program could take for a year."""
    folder = parent / "".join(["graphmodels-", *map(secrets.choice, [string.ascii_lowercase] * 10)])
    folder.mkdir(0o700)
    return folder


class Project:
    """The files under `root`, nearest to the program's folder `home` first, copied below `top`."""

    def __init__(self, top: Path, root: Path, home: Path) -> None:
        self.top, self.root, self.home = top, root, home
        self.files: list[Path] = []
        self.complete = True  # whether no file was left out for the limits
        self.copy_of(home).mkdir(parents=True)

    def copy_of(self, path: Path) -> Path:
        return mirrored(self.top, path)

    def has(self, path: Path) -> bool:
        return os.path.exists(self.copy_of(path))

    @property
    def folders(self) -> list[Path]:
        """From `home` up to `root`."""
        return [p for p in (self.home, *self.home.parents) if p.is_relative_to(self.root)]

    def fill(self, withheld: Callable[[Path, int], bool]) -> None:
        """Copy all that is not ignored, huge, or `withheld` for its name and size."""
        room = MAX_BYTES
        for path, size in self._walk():
            if size > MAX_FILE_BYTES or withheld(path, size):
                continue
            if len(self.files) == MAX_FILES or (room := room - size) < 0:
                self.complete = False
                break
            self.fetch(path)
        for folder in self.folders:
            if (folder / ".git").exists():  # programs find their root by it
                self.copy_of(folder / ".git").mkdir()
            if (packages := folder / "node_modules").is_dir():  # installed, so used where it is
                with suppress(OSError):
                    self.copy_of(packages).symlink_to(packages)

    def fetch(self, path: Path) -> bool:
        """Copy one file, though it be ignored or huge. Say whether there is such a file."""
        original, copy = Path(os.path.normpath(str(path).replace("\\", "/"))), self.copy_of(path)
        if not self.has(path):
            try:
                if not (original := path if path.exists() else original).is_file():
                    return False
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(original, copy)
                copy.chmod(original.stat().st_mode & 0o777 | 0o600)
            except OSError as error:
                if MACHINE_TROUBLE.search(str(error)):
                    raise MachineError(f"cannot copy the project to {self.top}: {error}") from None
                return False  # one that we may not read
            self.files.append(path)
        return True

    def read(self, path: Path) -> str:
        """The copy's text. Whatever its encoding, `write` gives the same bytes back."""
        return self.copy_of(path).read_bytes().decode(errors="surrogateescape")

    def write(self, path: Path, content: str | bytes) -> None:
        data = content.encode(errors="surrogateescape") if isinstance(content, str) else content
        self.copy_of(path).write_bytes(data)

    def _walk(self) -> Iterator[tuple[Path, int]]:
        """Each file and its size, by the number of folders between it and `home`."""
        ignored, queue, seen, entries = self._ignored(), deque([self.home]), {self.home}, 0
        while queue and entries < _MAX_ENTRIES:
            folder = queue.popleft()
            if folder != self.root and folder in self.folders:
                queue.append(folder.parent)
                seen.add(folder.parent)
            with suppress(OSError):
                for path in sorted(set(folder.iterdir()) - ignored):
                    entries += 1
                    with suppress(OSError):
                        if path.is_file():
                            yield path, path.stat().st_size
                        elif self._is_users(path) and path.resolve() not in seen:
                            seen.add(path.resolve())
                            queue.append(path)
                            self.copy_of(path).mkdir(parents=True, exist_ok=True)
        self.complete = not queue

    def _is_users(self, path: Path) -> bool:
        if path.name.startswith((".", "graphmodels-", "__pycache__", "node_modules")):
            return False
        return path.is_dir() and not any((path / mark).exists() for mark in _TOOLS_OWN)

    def _ignored(self) -> set[Path]:
        if not (self.root / ".git").exists() or not (git := shutil.which("git")):
            return set()
        ask = [git, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]
        listed = subprocess.run(ask, cwd=self.root, capture_output=True).stdout.split(b"\0")
        paths = {self.root / os.fsdecode(name) for name in listed if name}
        # Rules that ignore the program's own folder are not meant for this project.
        return set() if paths & set(self.folders) else paths
