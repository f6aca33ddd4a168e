"""Turn the bytes of a file into text, in whichever encoding it was saved."""

from __future__ import annotations

import os
from pathlib import Path

from graphmodels.errors import InputError

#: The encodings that people save in, and what a note calls each.
_ENCODINGS = {
    "ascii": "UTF-8",
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16-LE",
    "utf-16-be": "UTF-16-BE",
    "utf-32": "UTF-32",
    "cp949": "CP949",
    "cp1252": "CP1252",
}
_BYTE_ORDER_MARK = "\ufeff"
_DOS_END_OF_FILE = b"\x1a"
_NOT_TEXT = "this is not a text file in UTF-8, UTF-16, CP949 or CP1252; save it as UTF-8"


def read_text(path: str | os.PathLike[str]) -> str:
    """Return the text of a file, decoded as by `decode`."""
    text, _ = decode(Path(path).read_bytes())
    return text


def decode(data: bytes | str) -> tuple[str, str]:
    r"""Return the text, and the name of the encoding that it had.

    The text has no byte order mark, and its lines end with ``\n`` alone.
    """
    if isinstance(data, str):
        text = data
        encoding = "UTF-8"
    else:
        text, encoding = _decode_bytes(data)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip(_BYTE_ORDER_MARK), encoding


def _decode_bytes(data: bytes) -> tuple[str, str]:
    """Return the text and the name of its encoding, or raise if the bytes are not text."""
    encoding = _detect_encoding(data)
    if encoding is None:
        raise InputError(_NOT_TEXT)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        raise InputError(_NOT_TEXT) from None
    if "\0" in text:
        raise InputError(_NOT_TEXT)
    return text, _ENCODINGS[encoding]


def _detect_encoding(data: bytes) -> str | None:
    """Return the key in `_ENCODINGS` that fits best, or None if the bytes look binary."""
    import chardet  # Imported late, since text that is given as a string does not need it.

    detected = chardet.detect(
        data.removesuffix(_DOS_END_OF_FILE),  # With this mark, a short file is taken for binary.
        include_encodings=_ENCODINGS,
        max_bytes=len(data) + 1,  # By default, chardet looks only at the start.
        compat_names=False,
    )
    return detected["encoding"]
