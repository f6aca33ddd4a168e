"""Every file in a folder, so that none is passed over in silence."""

from __future__ import annotations

import os
import re
from pathlib import Path

_LITTER = ("__pycache__", "__MACOSX")


def files_in(folder: Path) -> tuple[list[Path], list[str]]:
    """The files in a folder and below it, in natural order, and a note on each thing left out."""
    files, notes, seen = [], [], {folder.resolve()}

    def unreadable(error: OSError) -> None:
        notes.append(f"skipped {error.filename}: {error.strerror}")

    for top, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
        for name in sorted([*folders, *names]):
            path = Path(top, name)
            if name.startswith(".") or name in _LITTER:
                notes.append(f"skipped {path}: it is hidden, or a system's own")
            elif name not in folders:
                files.append(path)
            elif path.resolve() not in seen:
                seen.add(path.resolve())
                continue
            else:
                notes.append(f"skipped {path}: it is a link to a folder that is read anyway")
            if name in folders:
                folders.remove(name)
    return sorted(files, key=_natural), notes


def _natural(path: Path) -> list[str]:
    return [piece.zfill(12) for piece in re.split(r"(\d+)", str(path))]
