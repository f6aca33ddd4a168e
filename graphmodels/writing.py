"""Write files safely: never half of one, and never over one that the command has read.

A file is written under a temporary name and then renamed. To know which files were read, an audit
hook records them. Python calls it at every open(), so it also sees what a user's problem reads.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from graphmodels.errors import GraphModelsError

_STDIN_DESCRIPTOR = 0
#: How much of a file's name its draft keeps, so that the draft's name is not too long.
_DRAFT_STEM_LENGTH = 40
_DRAFT_RANDOM_BYTES = 4

#: The paths and descriptors that have been read. It is None outside `sparing_inputs`.
_files_read: ContextVar[set[str | bytes | int] | None] = ContextVar("files_read", default=None)


def write_text(path: Path, text: str) -> None:
    """Write the text as UTF-8, with its line ends as they are."""
    with replacing(path) as draft:
        # The text may quote a file's name that is not valid Unicode.
        draft.write_bytes(text.encode(errors="backslashreplace"))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` only if the block succeeds."""
    require_writable(path)
    unique = os.urandom(_DRAFT_RANDOM_BYTES).hex()
    draft = path.with_name(f".{path.stem[:_DRAFT_STEM_LENGTH]}.{unique}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def require_writable(path: Path) -> None:
    """Raise if `path` has no folder, is a folder, or is a file that the command has read."""
    if not path.parent.is_dir():
        raise GraphModelsError(f"cannot write {path}: there is no folder {path.parent}")
    if path.is_dir():
        raise GraphModelsError(f"cannot write {path}: it is a folder")
    if path.exists() and _was_read(path):
        raise GraphModelsError(f"cannot write {path}: this command reads it; choose another name")


def _was_read(path: Path) -> bool:
    """Return whether the file has been read, under this name or any other."""
    files_read = _files_read.get() or ()
    for source in list(files_read):  # This is a copy, since any open() adds to the set.
        with suppress(OSError):
            if os.path.samestat(path.stat(), _status_of(source)):
                return True
    return False


def _status_of(source: str | bytes | int) -> os.stat_result:
    """Return the status of a file that is given by its path or by its descriptor."""
    if isinstance(source, int):
        return os.fstat(source)
    return Path(os.fsdecode(source)).stat()


@contextmanager
def sparing_inputs() -> Iterator[None]:
    """Within the block, refuse to replace standard input or any file that is opened for reading."""
    _install_audit_hook()
    token = _files_read.set({_STDIN_DESCRIPTOR})
    try:
        yield
    finally:
        _files_read.reset(token)


@cache
def _install_audit_hook() -> None:
    """Install the hook once only, since a hook cannot be removed."""
    sys.addaudithook(_record_read)


def _record_read(event: str, arguments: tuple[Any, ...]) -> None:
    """Record the path, if the audit event is the opening of a file for reading."""
    if event != "open":
        return
    files_read = _files_read.get()
    if files_read is None:
        return
    path, _mode, flags = arguments
    is_descriptor = isinstance(path, int)
    if is_descriptor:
        return
    is_for_writing = flags & (os.O_WRONLY | os.O_RDWR)
    if not is_for_writing:
        files_read.add(os.fspath(path))
