"""What pasting does to code, and the repair where there is only one."""

from __future__ import annotations

import html
import re
import textwrap
from collections.abc import Callable, Iterator
from typing import NamedTuple

from graphmodels.running.source import bare


class Damage(NamedTuple):
    """`repair` gives what stands for a match of `pattern`. Without one, there is only `advice`."""

    name: str
    pattern: str
    repair: Callable[[re.Match[str]], str] | None = None
    advice: str = ""


_KINDS = (
    Damage(
        "non-breaking or wide spaces", "[\xa0\u2002\u2003\u2007\u2009\u202f\u3000]", lambda _: " "
    ),
    Damage("invisible zero-width characters", "[\u200b-\u200d\u2060\ufeff]", lambda _: ""),
    Damage("curly quotes", "[\u201c\u201d]", lambda _: '"'),
    Damage("curly quotes", "[\u2018\u2019]", lambda _: "'"),
    Damage("HTML entities such as &lt;", "&(lt|gt|amp|quot|#39);", lambda m: html.unescape(m[0])),
    Damage("HTML entities such as &nbsp;", "&nbsp;", lambda _: " "),
    Damage("Markdown code fences", "(?m)^```[\\w+]* *$", lambda _: ""),
    # Blogs make a dash of "-" and of "--" alike.
    Damage("dashes in place of minus signs", "[\u2013\u2014\u2212]", advice="retype them"),
)
_NUMBERED = re.compile(r"\A\s*0*1(?!\d).*\n\s*0*2(?!\d).*\n\s*0*3(?!\d)")


def damage(code: str, python: bool) -> list[str]:
    """What pasting seems to have done to code that does not compile, in the order of its lines."""
    plain = bare(code)
    found = [
        (match.start(), f"{kind.name}: {kind.advice}" if kind.advice else kind.name)
        for kind in _KINDS
        if (match := re.search(kind.pattern, plain))
    ]
    if _NUMBERED.match(plain):
        found.append((0, "line numbers"))
    block = re.search(r":[ \t]*\n", plain)
    if python and block and not re.search(r"(?m)^[\d.]*[^\S\n]+\S", code):
        found.append((block.end(), "lost its indentation: copy it again from the original"))
    firsts = {cause: code.count("\n", 0, at) + 1 for at, cause in sorted(found, reverse=True)}
    return [
        f"line {line}: the code looks pasted, and has {cause}"
        for cause, line in reversed(firsts.items())
    ]


def repairs(code: str) -> Iterator[str]:
    """The code as it may have been. Where there are several, the compiler tells which it was."""
    mended = code
    for kind in _KINDS:
        if kind.repair and re.search(kind.pattern, bare(mended)):
            mended = re.sub(kind.pattern, kind.repair, mended)  # in its strings, too
    if _NUMBERED.match(mended):
        yield from dict.fromkeys(_unnumbered(mended))
    elif mended != code:
        yield mended


def _unnumbered(code: str) -> Iterator[str]:
    """Numbers stand in a column of their own width, or push each line along, or come all first."""
    numbers, count = [], 0
    for line in (lines := code.split("\n")):
        number = re.match(rf" *0*{count + 1}(?:[.:|]| +\|)?\t?", line)
        numbers.append(number[0] if number else "")
        count += bool(number)
    for gap in ("", " "):
        pairs = zip(numbers, lines, strict=True)
        rest = (gap * len(number) + line.removeprefix(number) for number, line in pairs)
        yield textwrap.dedent("\n".join(rest))
