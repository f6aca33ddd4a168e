"""The scratch folder of one check, and paths between it and the user's files.

template/               what every case starts from
    project/            the copy of the user's project, under its whole path
    built/              what the compiler made, and our harnesses
    tmp/                the program's temporary folder, empty
graphmodels-abc/        for each worker, a copy of the template (see worker_folder.py)
graphmodels-abc.stdin   the input of that worker's present case
build/                  the compiler's temporary files
"""

from __future__ import annotations

import os
import re
import secrets
import shutil
import stat
import string
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from graphmodels.running.guests.workspace import force_remove

TEMPLATE = "template"
COPY = "project"
BUILT = "built"
TEMPORARY = "tmp"
BUILD = "build"

#: The folder of a copy that holds Windows' network shares.
_SHARES = "UNC"
#: A program may print either slash, and Python's messages double a backslash.
_SLASH = r"(?:/|\\\\?)"
#: The folders of a copy that come before the user's own.
_START_OF_COPY = COPY
if sys.platform == "win32":
    _START_OF_COPY += rf"(?:{_SLASH}(?P<drive>{_SHARES}|[A-Za-z])\b)?"

#: The length of the random end of a new folder's name.
_RANDOM_LETTERS = 10
_MAX_REMOVAL_SECONDS = 3
_REMOVAL_PAUSE_SECONDS = 0.03


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yield a new scratch folder inside `parent`, and remove it afterwards."""
    folder = new_private_folder(parent.resolve())
    try:
        for name in (COPY, BUILT, TEMPORARY):
            (folder / TEMPLATE / name).mkdir(parents=True)
        (folder / BUILD).mkdir()
        yield folder
    finally:
        _remove(folder)


def _remove(scratch: Path) -> None:
    """Remove a scratch folder, as far as that can be done.

    Windows removes nothing that is in use. Workers let go once the template has gone, so the rest
    is tried again for a while.
    """
    deadline = time.monotonic() + _MAX_REMOVAL_SECONDS
    while True:
        shutil.rmtree(scratch, ignore_errors=True)
        for folder in (scratch / TEMPLATE, scratch):
            with suppress(OSError):
                force_remove(folder)  # whatever a program has made unwritable is still there
        if not scratch.exists() or time.monotonic() > deadline:
            return
        time.sleep(_REMOVAL_PAUSE_SECONDS)


def new_private_folder(parent: Path) -> Path:
    """Make a folder that only this user can enter.

    Unlike a name from tempfile, its name has no digits, which a program could take for a year.
    """
    letters = "".join(secrets.choice(string.ascii_lowercase) for _ in range(_RANDOM_LETTERS))
    folder = parent / f"graphmodels-{letters}"
    folder.mkdir(mode=stat.S_IRWXU)
    return folder


def path_in_copy(top: Path, path: Path) -> Path:
    """Return where a copy below the folder `top` has the user's file `path`.

    On Windows, the drive C: becomes the folder C, and a network share lies in the folder UNC.
    """
    is_share = path.drive.startswith("\\")
    drive = _SHARES + path.drive if is_share else path.drive.removesuffix(":")
    return top / drive / path.relative_to(path.anchor)


def original_of(path: str, scratch: Path) -> Path | None:
    """Return the user's path that a path in a copy of the project stands for, or else None."""
    start = re.match(f"{_template_or_worker_folder(scratch)}{_START_OF_COPY}(?={_SLASH})", path)
    if start is None:
        return None
    return Path(_drive_of(start) + path[start.end() :])


def with_users_paths(text: str, scratch: Path) -> str:
    """Return a message that names the user's files, and not our copies of them."""
    pattern = f"{_template_or_worker_folder(scratch)}({_START_OF_COPY}|{BUILT}{_SLASH})?"
    return re.sub(pattern, _drive_of, text)


def _drive_of(start: re.Match[str]) -> str:
    """Return what stands in the user's path for a match of `_START_OF_COPY`."""
    drive = start.groupdict().get("drive")
    if not drive:
        return ""
    return "\\" if drive == _SHARES else f"{drive}:"


def _template_or_worker_folder(scratch: Path) -> str:
    """Return a pattern for any folder directly in `scratch`, also as it is spelled in a URL."""
    spellings = []
    for name in (scratch.drive, *scratch.parts[1:]):
        in_url = quote(os.fsencode(name))
        spellings.append(f"(?:{re.escape(name)}|{re.escape(in_url)})")
    any_folder = r"[\w-]+"
    return _SLASH.join([*spellings, any_folder]) + _SLASH
