"""The scratch copy of the project that a program lives in. See docs/projects.md.

Files are known by the paths that they have for the user. The copy repeats those paths in full under
a folder of its own, so that a program that reads the year or the day from its path still can.
"""

from __future__ import annotations

import os
import shutil
import stat
import subprocess
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from graphmodels.errors import MachineError
from graphmodels.running.confinement import users_home
from graphmodels.running.run import MACHINE_TROUBLE
from graphmodels.running.scratch import COPY, TEMPLATE, path_in_copy

# How much of a project is copied before its program asks for anything.
MAX_FILES = 2000
MAX_BYTES = 20 << 20
MAX_FILE_BYTES = 1 << 20
#: How many files and folders are looked at, whether or not they are then copied.
_MAX_ENTRIES = 10 * MAX_FILES

#: Each of these files marks the root of a project.
_MANIFESTS = ("Cargo.toml", "go.mod", "go.work", "package.json")
#: A folder is not copied if its name starts like this. "graphmodels-" is a scratch folder.
_SKIPPED_PREFIXES = (".", "graphmodels-", "__pycache__", "node_modules")
#: Each of these files marks a folder that a tool keeps: a virtual environment, or a cache.
_TOOL_FOLDER_MARKERS = ("pyvenv.cfg", "CACHEDIR.TAG")

_PERMISSION_BITS = 0o777
_OWNER_READS_AND_WRITES = stat.S_IRUSR | stat.S_IWUSR


def root_of(home: Path, current: Path) -> Path:
    """Return the root of the project of a program in the folder `home`.

    That is the git root. Without git, it is the outermost folder around the program that is the
    `current` one or has a manifest. If there is none, it is `home`.
    """
    innermost_first = [home, *home.parents]
    for folder in innermost_first:
        if (folder / ".git").exists():
            return folder

    users_folder = users_home()
    for folder in reversed(innermost_first):
        has_manifest = any(os.path.exists(folder / name) for name in _MANIFESTS)
        # A package.json in the user's home folder is left from a stray `npm install`.
        holds_users_folder = users_folder.is_relative_to(folder)
        if folder == current or (has_manifest and not holds_users_folder):
            return folder
    return home


class Project:
    """A copy of the user's project, in the template of the folder `scratch`. It starts empty.

    `home` is the program's folder, and `current` is the folder that the user is in. A project that
    is `sealed` holds only what is added to it by name, whatever else its program asks for.
    """

    def __init__(self, scratch: Path, home: Path, current: Path, sealed: bool = False) -> None:
        self.scratch = scratch
        self.home = home
        self.current = current
        self.sealed = sealed
        self.root = home if sealed else root_of(home, current)
        #: The folder below which the copy repeats the user's paths.
        self.top = scratch / TEMPLATE / COPY
        #: The files that were copied. Those that `fill` copies come nearest to `home` first.
        self.files: list[Path] = []
        #: This rises whenever something is added to the copy.
        self.revision = 0
        #: Where the project's symbolic links lead.
        self.linked: set[Path] = set()
        #: This turns false if a file is left out because the copy has reached its limits.
        self.complete = True
        self.copy_of(home).mkdir(parents=True)

    @property
    def folders(self) -> list[Path]:
        """The folders from `home` up to `root`."""
        innermost_first = (self.home, *self.home.parents)
        return [folder for folder in innermost_first if folder.is_relative_to(self.root)]

    def copy_of(self, path: Path) -> Path:
        """Return where the copy has, or would have, the user's file `path`."""
        return path_in_copy(self.top, path)

    def has(self, path: Path) -> bool:
        return os.path.exists(self.copy_of(path))

    def read(self, path: Path) -> str:
        """Return the text of a copy. Whatever its encoding, `write` gives the same bytes back."""
        return self.copy_of(path).read_bytes().decode(errors="surrogateescape")

    def write(self, path: Path, content: str | bytes) -> None:
        """Replace the content of a copy."""
        if isinstance(content, str):
            content = content.encode(errors="surrogateescape")
        self.copy_of(path).write_bytes(content)

    def fill(self, withheld: Callable[[Path, int], bool]) -> None:
        """Copy the files nearest to the program, until the copy has reached its limits.

        A file is left out if git ignores it, if it is huge, or if ``withheld(path, size)`` is true.
        """
        total_bytes = 0
        for path, size in self._walk():
            if size > MAX_FILE_BYTES or withheld(path, size):
                continue
            total_bytes += size
            if len(self.files) == MAX_FILES or total_bytes > MAX_BYTES:
                self.complete = False
                break
            self.fetch(path)
        for folder in self.folders:
            self._mark_git_root(folder)
            self._link_node_modules(folder)

    def fetch(self, path: Path) -> bool:
        """Copy a file that the program wants, even if it is ignored or huge.

        Return whether the copy now has it. A sealed project copies nothing.
        """
        if self.sealed:
            return self.has(path)
        return self.add(path)

    def add(self, path: Path) -> bool:
        """Copy one file, even into a sealed project. Return whether the copy now has it."""
        if self.has(path):
            return True
        copy = self.copy_of(path)
        try:
            original = path
            if not path.exists():  # the path may be written for Windows
                original = Path(os.path.normpath(str(path).replace("\\", "/")))
            if not original.is_file():
                return False
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, copy)
            permissions = original.stat().st_mode & _PERMISSION_BITS
            copy.chmod(permissions | _OWNER_READS_AND_WRITES)
        except OSError as error:
            if MACHINE_TROUBLE.search(str(error)):
                raise MachineError(f"cannot copy the project to {self.top}: {error}") from None
            return False  # we may not read the file
        self.files.append(path)
        self.revision += 1
        return True

    def make_room(self, path: Path, running_in: Path) -> bool:
        """Let the program write `path`, if that file or its folder was left out of the copy.

        Return whether anything was added. `running_in` is the folder in which the program runs.
        """
        if self.sealed or self.has(path):
            return False
        if self.add(path):
            return True
        if self.has(path.parent) or not _user_has_folder_of(path, running_in):
            return False
        try:
            self.copy_of(path.parent).mkdir(parents=True)
        except OSError:
            return False
        self.revision += 1
        return True

    def _walk(self) -> Iterator[tuple[Path, int]]:
        """Yield each file with its size, and make the copy's folders on the way.

        The walk is breadth first from `home`, and goes up as well as down. So files come in the
        order of how many folders lie between them and the program.
        """
        ignored = self._ignored_by_git()
        queue = deque([self.home])
        seen = {self.home}
        entry_count = 0
        while queue and entry_count < _MAX_ENTRIES:
            folder = queue.popleft()
            is_on_way_up = folder != self.root and folder in self.folders
            if is_on_way_up:
                queue.append(folder.parent)
                seen.add(folder.parent)

            entries = _sorted_entries(folder)
            self._note_link_targets(entries)
            self._link_virtual_environments(entries)
            entries = [path for path in entries if path not in ignored]
            entry_count += len(entries)
            for path in entries:
                with suppress(OSError):
                    if path.is_file():
                        yield path, path.stat().st_size
                    elif _is_folder_to_copy(path):
                        target = self._make_empty_copy(path)
                        if target not in seen and target not in ignored:
                            seen.add(target)
                            queue.append(target)
        self.complete = not queue  # a folder is left in it only if there were too many entries

    def _ignored_by_git(self) -> set[Path]:
        """Return the files and folders that git ignores, if the project is a repository."""
        if not (self.root / ".git").exists():
            return set()
        git = shutil.which("git")
        if git is None:
            return set()
        # core.fsmonitor names a program for git to run, so the repository's setting is cleared.
        command = [git, "-c", "core.fsmonitor=", "ls-files"]
        command += ["-z", "--others", "--ignored", "--exclude-standard", "--directory"]
        listing = subprocess.run(command, cwd=self.root, capture_output=True).stdout
        ignored = {self.root / os.fsdecode(name) for name in listing.split(b"\0") if name}
        # Rules that ignore the program's own folder are not meant for this project.
        if any(folder in ignored for folder in self.folders):
            return set()
        return ignored

    def _make_empty_copy(self, path: Path) -> Path:
        """Make an empty copy of the folder that `path` is or links to, and return that folder."""
        target = path.resolve()
        self.copy_of(target).mkdir(parents=True, exist_ok=True)
        if target != path:
            with suppress(OSError, ValueError):  # Windows may allow no link, or none to a drive
                self.copy_of(path).symlink_to(os.path.relpath(target, path.parent))
        return target

    def _mark_git_root(self, folder: Path) -> None:
        """If the folder has a `.git`, give its copy an empty one. Programs find the root by it."""
        marker = folder / ".git"  # in a git worktree, this is a file
        if marker.exists() and not self.has(marker):
            self.copy_of(marker).mkdir()

    def _link_node_modules(self, folder: Path) -> None:
        """Link to the folder's `node_modules`. Installed packages are used where they are."""
        node_modules = folder / "node_modules"
        if not node_modules.is_dir():
            return
        with suppress(OSError):
            self.copy_of(node_modules).symlink_to(node_modules)
        packages = [*node_modules.glob("*"), *node_modules.glob("@*/*")]
        self._note_link_targets([node_modules, *packages])

    def _link_virtual_environments(self, paths: list[Path]) -> None:
        """Link to the virtual environments among these, since a script may run .venv/bin/python."""
        for path in paths:
            with suppress(OSError):
                if (path / "pyvenv.cfg").is_file():
                    self.copy_of(path).symlink_to(path)

    def _note_link_targets(self, paths: list[Path]) -> None:
        """Note the files and folders that the links among these lead to, to protect them too."""
        for path in paths:
            with suppress(OSError):
                # A link may also lead to /dev/null, which every program must be able to write.
                if path.is_symlink() and (path.is_file() or path.is_dir()):
                    self.linked.add(path.resolve())


def _sorted_entries(folder: Path) -> list[Path]:
    """Return what a folder holds, or nothing if it cannot be read."""
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def _is_folder_to_copy(path: Path) -> bool:
    """Return whether this is a folder of the user's own, and not hidden or kept by a tool."""
    if path.name.startswith(_SKIPPED_PREFIXES) or not path.is_dir():
        return False
    return not any((path / marker).exists() for marker in _TOOL_FOLDER_MARKERS)


def _user_has_folder_of(path: Path, running_in: Path) -> bool:
    """Return whether the folder of a file that the program writes exists outside the copy.

    `localised` may have made the path relative. It may thus have begun at the root of the file
    system or at the user's home, as well as in the folder where the program runs.
    """
    relative = os.path.relpath(path.parent, running_in)
    starts = (running_in, Path(path.anchor), users_home())
    return any(os.path.isdir(start / relative) for start in starts)
