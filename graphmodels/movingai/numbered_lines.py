"""The lines of a .map or .scen file, with the numbers that errors give."""

from __future__ import annotations

import os
from typing import NamedTuple

from graphmodels.decoding import read_text


class NumberedLine(NamedTuple):
    #: Counted from 1, with blank lines included.
    number: int
    #: Without the spaces around it.
    text: str


def read_numbered_lines(path: str | os.PathLike[str]) -> list[NumberedLine]:
    """Return the lines of a file that are not blank."""
    lines = []
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        text = line.strip()
        if text:
            lines.append(NumberedLine(number, text))
    return lines
