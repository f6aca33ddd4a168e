"""List every file in a folder, so that none is passed over in silence."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

#: Python and macOS's archiver make these folders by themselves.
_SYSTEM_FOLDERS = ("__pycache__", "__MACOSX")
#: Numbers in names are padded to this many digits, so that they sort by value.
_PADDED_WIDTH = 12


class FolderContents(NamedTuple):
    files: list[Path]
    #: A note on each thing that was left out.
    skipped: list[str]


def files_in(folder: Path) -> FolderContents:
    """Return the files in a folder and below it, with 2.in before 10.in. Links are followed."""
    files = []
    skipped = []
    visited = {folder.resolve()}

    def note_unreadable(error: OSError) -> None:
        skipped.append(f"skipped {error.filename}: {error.strerror}")

    for parent, subfolders, names in os.walk(folder, onerror=note_unreadable, followlinks=True):
        to_enter = set()
        for name in sorted([*subfolders, *names]):
            path = Path(parent, name)
            if name.startswith(".") or name in _SYSTEM_FOLDERS:
                skipped.append(f"skipped {path}: it is hidden, or a system's own")
            elif name not in subfolders:
                files.append(path)
            elif path.resolve() in visited:
                skipped.append(f"skipped {path}: it is a link to a folder that is read anyway")
            else:
                visited.add(path.resolve())
                to_enter.add(name)
        # os.walk enters only the folders that are left in this list.
        subfolders[:] = [name for name in subfolders if name in to_enter]
    return FolderContents(sorted(files, key=_natural_order), skipped)


def _natural_order(path: Path) -> list[str]:
    return [piece.zfill(_PADDED_WIDTH) for piece in re.split(r"(\d+)", str(path))]
