"""Users' text, made fit for a terminal, a spreadsheet or a shell, where it stays text."""

from __future__ import annotations

import os
import shlex
import unicodedata
from collections.abc import Iterable


def printable(text: str) -> str:
    """Text with control characters spelled out, so that it cannot steer a terminal."""
    return "".join(
        c if c.isprintable() or c in "\n\t" or unicodedata.category(c) == "Zs" else ascii(c)[1:-1]
        for c in text
    )


def inert(text: str) -> str:
    """A CSV field that spreadsheets show as text, and do not run as a formula."""
    formula = text.lstrip().startswith(("=", "+", "-", "@")) and text.strip("-0123456789")
    return f"'{text}" if formula else text


def shell_line(words: Iterable[str]) -> str:
    """A command that is printable, and that a shell reads back as these words."""

    def quoted(word: str) -> str:
        if printable(word) == word:
            return shlex.quote(word)
        return "$'" + "".join(f"\\x{byte:02x}" for byte in os.fsencode(word)) + "'"

    return " ".join(map(quoted, words))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
