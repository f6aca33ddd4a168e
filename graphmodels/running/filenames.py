"""What a file's name says of it, and which names a program mentions."""

from __future__ import annotations

import os
import re
from pathlib import Path, PurePath

#: Where a command is expected to look, since we cannot read its code.
USUAL_INPUTS = ("input.txt", "input.text", "test.txt")

_DATA = re.compile(
    r"[^.].*\.(txt|text|in|inp|input|dat|data|aoc|real|test|sample|example|\d+)"
    r"|(input(?!s$)|example(?!s$)|sample(?!s$))[\w-]*",
    re.IGNORECASE,
)
_BARE_DATA = re.compile(r"in|[^.]*(\d|data|puzzle|real|maze|grid|map)[^.]*", re.IGNORECASE)
_OUTPUT = re.compile(r"(?<![a-z])(out|log|ans)(?![a-z])|output|debug|result|answer|expected", re.I)
_SAMPLE = re.compile(
    r"example|sample|demo|small|(?<!con)(?<!la)(?<!shor)test|(?<![a-z])(ex|eg)(?![a-z])", re.I
)
_LITERAL = re.compile(r"""(["'`])([^"'`\n]{1,200})\1""")
_ABSOLUTE = re.compile(r"(?P<home>~|[A-Za-z]:|(?=/(?:Users|home|mnt|Volumes)/))?[/\\]")
_NOT_FOUND = (
    r"No such file or directory: '(.+)'",
    r"ENOENT: .*, open '(.+)'",
    r"FileNotFoundException: (.+) \(",
    r"NoSuchFileException: (.+)",
    r"open (\S+): no such file",
)


def is_data(path: PurePath) -> bool:
    """Whether it is named like a puzzle's input, or a sample of one."""
    return bool(_DATA.fullmatch(_last(path))) and not is_output(path)


def may_be_data(path: PurePath) -> bool:
    """Whether a file that a program reads may be data, as day16 may, but no Makefile."""
    return is_data(path) or bool(_BARE_DATA.fullmatch(_last(path)))


def is_output(path: PurePath) -> bool:
    return bool(_OUTPUT.search(_last(path)))


def is_sample(path: PurePath, home: PurePath) -> bool:
    """Whether it is named like a sample. The folders that hold the program, `home`, say nothing."""
    own = [part for i, part in enumerate(path.parts) if path.parts[: i + 1] != home.parts[: i + 1]]
    return bool(_SAMPLE.search("/".join(own[-3:])))


def _last(path: PurePath) -> str:
    return path.name.rpartition("\\")[2]


def named_in(code: str) -> tuple[str, ...]:
    """The strings in the code that look like the name of a data file."""
    names = (match[2].replace("\\\\", "\\") for match in _LITERAL.finditer(code))
    return tuple(dict.fromkeys(name.lstrip("/") for name in names if is_data(PurePath(name))))


def missing_file(stderr: str) -> str | None:
    """The file that a crashed program says it could not open, if any."""
    return next((match[1] for p in _NOT_FOUND if (match := re.search(p, stderr))), None)


def localised(code: str, root: Path) -> str:
    """The code with its absolute paths made relative, so that they lead into our copy.

    That is done to those inside the project at `root`, and to those of inputs elsewhere.
    """

    def local(match: re.Match[str]) -> str:
        quote, name = match.groups()
        if not (start := _ABSOLUTE.match(name)):
            return match[0]
        path, rest = Path(name), name.removeprefix(start["home"] or "")
        if path.is_relative_to(root) and root != root.parent:
            return f"{quote}.{name.removeprefix(str(root))}{quote}"
        if os.path.exists(path):
            foreign = is_data(path) and not is_sample(path, root)
        else:  # "/day16/input.txt" may be a Java resource, or the tail of a longer path
            top = Path(*path.parts[:2])
            foreign = start["home"] is not None or (is_data(path) and os.path.isdir(top))
        return f"{quote}.{rest}{quote}" if foreign else match[0]

    return _LITERAL.sub(local, code)
