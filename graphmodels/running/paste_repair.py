"""Recognise what copying from a web page does to code, and undo it where there is one way to.

Damage is looked for only outside comments and strings, since any character is legal inside them.
"""

from __future__ import annotations

import html
import re
import textwrap
from collections.abc import Callable, Iterator
from typing import NamedTuple

from graphmodels.running.source import masked


class _PasteDamage(NamedTuple):
    """One kind of damage. A match of `pattern` is repaired by `replacement`, as in `re.sub`."""

    description: str
    pattern: str
    replacement: str | Callable[[re.Match[str]], str] | None


_KINDS_OF_DAMAGE = (
    _PasteDamage(
        description="non-breaking or wide spaces",
        pattern="[\xa0\u2002\u2003\u2007\u2009\u202f\u3000]",
        replacement=" ",
    ),
    _PasteDamage(
        description="invisible zero-width characters",
        pattern="[\u200b-\u200d\u2060\ufeff]",
        replacement="",
    ),
    _PasteDamage(description="curly quotes", pattern="[\u201c\u201d]", replacement='"'),
    _PasteDamage(description="curly quotes", pattern="[\u2018\u2019]", replacement="'"),
    _PasteDamage(
        description="HTML entities such as &lt;",
        pattern="&(lt|gt|amp|quot|#39);",
        replacement=lambda entity: html.unescape(entity[0]),
    ),
    _PasteDamage(description="HTML entities such as &nbsp;", pattern="&nbsp;", replacement=" "),
    _PasteDamage(description="Markdown code fences", pattern=r"(?m)^```[\w+]* *$", replacement=""),
    # Blogs make a dash of "-" and of "--" alike, so we cannot tell which it was.
    _PasteDamage(
        description="dashes in place of minus signs: retype them",
        pattern="[\u2013\u2014\u2212]",
        replacement=None,
    ),
)
#: The first three lines begin with 1, 2 and 3.
_LINE_NUMBERS = re.compile(r"\A\s*0*1(?!\d).*\n\s*0*2(?!\d).*\n\s*0*3(?!\d)")
#: What may follow a line's number: ".", ":" or "|", and then a tab.
_AFTER_LINE_NUMBER = r"(?:[.:|]| +\|)?\t?"
#: The end of a line that opens a block in Python.
_BLOCK_OPENING = re.compile(r":[ \t]*\n")
#: An indented line, perhaps behind a line number.
_INDENTED_LINE = re.compile(r"(?m)^[\d.]*[^\S\n]+\S")


def describe_damage(code: str, *, is_python: bool) -> list[str]:
    """Return a message for each thing that pasting seems to have done to code, from the top."""
    first_lines = {}
    # Two kinds of damage may share a description. Going backwards leaves it with its first line.
    for position, description in sorted(_find_damage(code, is_python=is_python), reverse=True):
        first_lines[description] = code.count("\n", 0, position) + 1
    return [
        f"line {line}: the code looks pasted, and has {description}"
        for description, line in reversed(first_lines.items())
    ]


def repairs(code: str) -> Iterator[str]:
    """Yield the code as it may have been before it was pasted, or nothing if it looks undamaged.

    Where there are several candidates, the compiler tells which one it was.
    """
    repaired = code
    for kind in _KINDS_OF_DAMAGE:
        if kind.replacement is not None and re.search(kind.pattern, masked(repaired)):
            # What has damaged the code has damaged its strings too, so they are repaired with it.
            repaired = re.sub(kind.pattern, kind.replacement, repaired)
    if _LINE_NUMBERS.match(repaired):
        yield from _without_line_numbers(repaired)
    elif repaired != code:
        yield repaired


def _find_damage(code: str, *, is_python: bool) -> Iterator[tuple[int, str]]:
    """Yield the position at which each kind of damage first shows, and its description."""
    masked_code = masked(code)
    for kind in _KINDS_OF_DAMAGE:
        match = re.search(kind.pattern, masked_code)
        if match:
            yield match.start(), kind.description
    if _LINE_NUMBERS.match(masked_code):
        yield 0, "line numbers"
    if is_python:
        block = _BLOCK_OPENING.search(masked_code)
        if block and not _INDENTED_LINE.search(code):
            yield block.end(), "lost its indentation: copy it again from the original"


def _without_line_numbers(code: str) -> Iterator[str]:
    """Yield the code without its line numbers, in each way that they may have been laid out.

    A number may push its line to the right, by more once it has two digits. Then it must be cut
    off. Or the numbers stand in a column of fixed width, and must be overwritten with spaces.
    Either way also works if all the numbers come first, on lines of their own.
    """
    cut_lines = []
    overwritten_lines = []
    next_number = 1
    for line in code.split("\n"):
        number = re.match(rf" *0*{next_number}{_AFTER_LINE_NUMBER}", line)
        width = 0
        if number:
            width = number.end()
            next_number += 1
        cut_lines.append(line[width:])
        overwritten_lines.append(" " * width + line[width:])

    cut = textwrap.dedent("\n".join(cut_lines))
    overwritten = textwrap.dedent("\n".join(overwritten_lines))
    yield cut
    if overwritten != cut:
        yield overwritten
