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

import re
import secrets
import shutil
import stat
import string
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from graphmodels.running.guests.workspace import force_remove

TEMPLATE = "template"
COPY = "project"
BUILT = "built"
TEMPORARY = "tmp"
BUILD = "build"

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
    """Return where a copy below the folder `top` has the user's file `path`."""
    return top / path.relative_to(path.anchor)


def original_of(path: str, scratch: Path) -> Path | None:
    """Return the user's path that a path in a copy of the project stands for, or else None."""
    pattern = rf"{_template_or_worker_folder(scratch)}{COPY}(?P<original>[/\\].+)"
    match = re.fullmatch(pattern, path, re.DOTALL)
    if match is None:
        return None
    return Path(match["original"])


def with_users_paths(text: str, scratch: Path) -> str:
    """Return a message that names the user's files, and not our copies of them."""
    return re.sub(rf"{_template_or_worker_folder(scratch)}({COPY}|{BUILT}.)?", "", text)


def _template_or_worker_folder(scratch: Path) -> str:
    """Return a pattern for any folder directly in `scratch`. A dot stands for either slash."""
    return rf"{re.escape(str(scratch))}.[\w-]+."
