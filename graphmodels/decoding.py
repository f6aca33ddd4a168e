"""Bytes as people save them, to text."""

from __future__ import annotations

import os
from pathlib import Path

from charset_normalizer import from_bytes

from graphmodels.errors import InputError

_ENCODINGS = {
    "ascii": "UTF-8",
    "utf_8": "UTF-8",
    "utf_32": "UTF-32",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16-LE",
    "utf_16_be": "UTF-16-BE",
    "cp949": "CP949",
    "cp1252": "CP1252",
}
_TYPESET = "\xa0\u2018\u2019\u201c\u201d"  # what word processors make of spaces and quotes


def decode(data: bytes | str) -> tuple[str, str]:
    """The text, with no byte order mark and only \\n line ends, and the encoding that it had."""
    text, encoding = (data, "UTF-8") if isinstance(data, str) else _decode(data)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff"), encoding


def _decode(data: bytes) -> tuple[str, str]:
    # The library ranks by likeness to prose, which a grid has none of. Ours are nearly all ASCII.
    # CP1252 is asked for apart: it stops at CP949, which a no-break space and a letter fit.
    order = list(_ENCODINGS)
    best = min(
        (
            m
            for names in (order[:-1], order[-1:])
            for m in from_bytes(data, cp_isolation=names, threshold=100, preemptive_behaviour=False)
        ),
        key=lambda match: (_oddities(str(match)), order.index(match.encoding)),
        default=None,
    )
    if best is None or "\0" in str(best):
        raise InputError("this is not a text file in UTF-8, UTF-16, CP949 or CP1252")
    return str(best), _ENCODINGS[best.encoding]


def _oddities(text: str) -> int:
    foreign = len(text) - len(text.encode("ascii", "ignore"))
    return foreign - sum(map(text.count, _TYPESET)) + (len(text) if "\0" in text else 0)


def read_text(path: str | os.PathLike[str]) -> str:
    return decode(Path(path).read_bytes())[0]
