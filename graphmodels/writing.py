"""Writing files: never half of one, and never over one that the command has read."""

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

_read: ContextVar[set[Any] | None] = ContextVar("read", default=None)


@contextmanager
def sparing_inputs() -> Iterator[None]:
    """In this block, whatever is opened for reading cannot be replaced. Nor can standard input."""
    _listen()
    token = _read.set({0})
    try:
        yield
    finally:
        _read.reset(token)


@cache
def _listen() -> None:
    """Python announces every open(), so this also hears the files that a user's problem reads."""

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (read := _read.get()):
            path, _, flags = arguments
            if not isinstance(path, int) and not flags & (os.O_WRONLY | os.O_RDWR):
                read.add(os.fspath(path))

    sys.addaudithook(hear)


def require_writable(path: Path) -> None:
    if not path.parent.is_dir():
        raise GraphModelsError(f"cannot write {path}: there is no folder {path.parent}")
    if path.is_dir():
        raise GraphModelsError(f"cannot write {path}: it is a folder")
    if path.exists():
        target = path.stat()
        for source in list(_read.get() or ()):
            with suppress(OSError):
                if os.path.samestat(target, os.stat(source)):  # noqa: PTH116 (it may be a number)
                    raise GraphModelsError(
                        f"cannot write {path}: this command reads it; choose another name"
                    )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path` only if the block succeeds."""
    require_writable(path)
    draft = path.with_name(f".{path.stem[:40]}.{os.urandom(4).hex()}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(text.encode(errors="backslashreplace"))  # a file's name may be no text
