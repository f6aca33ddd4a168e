"""Prepare text for a terminal or a spreadsheet, so that neither takes it for a command."""

from __future__ import annotations

import unicodedata

#: The Unicode category of spaces. Python counts only the plain one as printable.
_SPACES = "Zs"
#: A spreadsheet runs a field that begins with one of these.
_FORMULA_STARTS = ("=", "+", "-", "@")
#: The significant digits of a printed cost. Float64 holds more, so rounding errors do not show.
_COST_DIGITS = 12


def cost_text(cost: float) -> str:
    return f"{cost:.{_COST_DIGITS}g}"


def printed_text(written: bytes) -> str:
    """Return what another program wrote, with the line ends that it would have had on Linux."""
    return written.decode(errors="replace").replace("\r\n", "\n")


def printable(text: str) -> str:
    """Return the text with its control characters escaped, so that it cannot control a terminal."""
    pieces = []
    for char in text:
        if char.isprintable() or char in "\n\t" or unicodedata.category(char) == _SPACES:
            pieces.append(char)
        else:
            pieces.append(ascii(char).strip("'"))
    return "".join(pieces)


def inert(text: str) -> str:
    """Return a CSV field that spreadsheets show as text, and do not run as a formula."""
    if not text.lstrip().startswith(_FORMULA_STARTS):
        return text
    only_digits_and_minus = not text.strip("-0123456789")  # A negative number stays a number.
    if only_digits_and_minus:
        return text
    return f"'{text}"


def plural(count: int, noun: str) -> str:
    """Return a count with its noun, as in "1 row" and "1,000 rows"."""
    ending = "" if count == 1 else "s"
    return f"{count:,} {noun}{ending}"
