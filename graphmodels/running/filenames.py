"""What a file's name says about the file, and which names a program mentions."""

from __future__ import annotations

import os
import re
from pathlib import Path, PurePath

#: Where a command is expected to look for its input, since we cannot read its code.
USUAL_INPUTS = ("input.txt", "input.text", "test.txt")

_DATA_NAME = re.compile(
    r"""
    [^.].* \. (txt|text|in|inp|input|dat|data|aoc|real|test|sample|example|\d+)  # by its suffix
    | (input(?!s$) | example(?!s$) | sample(?!s$)) [\w-]*  # input16, but not the folder inputs
    """,
    re.IGNORECASE | re.VERBOSE,
)
#: A name without a suffix, such as day16 or maze.
_POSSIBLE_DATA_NAME = re.compile(
    r"in|[^.]*(\d|data|puzzle|real|maze|grid|map)[^.]*",
    re.IGNORECASE,
)
_OUTPUT_WORD = re.compile(
    r"""
    (?<![a-z]) (out|log|ans) (?![a-z])  # only as whole words
    | output | debug | result | answer | expected
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SAMPLE_WORD = re.compile(
    r"""
    example | sample | demo | small
    | (?<!con) (?<!la) (?<!shor) test  # but not in contest, latest or shortest
    | (?<![a-z]) (ex|eg) (?![a-z])  # only as whole words
    """,
    re.IGNORECASE | re.VERBOSE,
)
#: Only a file's name and the two folders above it can mark it as a sample.
_SAMPLE_DEPTH = 3

_STRING_LITERAL = re.compile(r"""(?P<quote>["'`])(?P<text>[^"'`\n]{1,200})(?P=quote)""")
#: The start of an absolute path. The group `personal` takes part if the path is plainly on
#: somebody's own machine. It then holds what must be cut off before the first slash, if anything.
_ABSOLUTE_START = re.compile(
    r"""
    (?P<personal> ~ | [A-Za-z]: | (?=/(?:Users|home|mnt|Volumes)/) )?
    [/\\]
    """,
    re.VERBOSE,
)
#: How each language says that a file is missing.
_NOT_FOUND_MESSAGES = (
    r"No such file or directory: '(.+)'",  # Python
    r"ENOENT: .*, open '(.+)'",  # JavaScript
    r"FileNotFoundException: (.+) \(",  # Java
    r"NoSuchFileException: (.+)",  # Java
    r"open (\S+): (?:no such file|The system cannot find)",  # Go
)


def is_data(path: PurePath) -> bool:
    """Return whether a file is named like a puzzle's input, or like a sample of one."""
    return bool(_DATA_NAME.fullmatch(_file_name(path))) and not is_output(path)


def may_be_data(path: PurePath) -> bool:
    """Return whether a file that a program reads may be data. day16 may, but a Makefile may not."""
    return is_data(path) or bool(_POSSIBLE_DATA_NAME.fullmatch(_file_name(path)))


def is_output(path: PurePath) -> bool:
    """Return whether a file is named like an answer or a log."""
    return bool(_OUTPUT_WORD.search(_file_name(path)))


def is_sample(path: PurePath, home: PurePath) -> bool:
    """Return whether a file is named like a sample, or lies in a folder that is.

    `home` is the program's folder. That one and those above it say nothing about the file.
    """
    names = list(path.parts)
    for name_in_home in home.parts:
        if not names or names[0] != name_in_home:
            break
        del names[0]
    return bool(_SAMPLE_WORD.search("/".join(names[-_SAMPLE_DEPTH:])))


def named_in(code: str) -> tuple[str, ...]:
    """Return the strings in the code that look like names of data files, each once and in order."""
    names = []
    for literal in _STRING_LITERAL.finditer(code):
        name = literal["text"].replace("\\\\", "\\")  # a backslash is doubled in code
        if is_data(PurePath(name)):
            names.append(name.lstrip("/"))
    return tuple(dict.fromkeys(names))


def missing_file(stderr: str) -> str | None:
    """Return the file that a crashed program says it could not open, if there is one."""
    for pattern in _NOT_FOUND_MESSAGES:
        match = re.search(pattern, stderr)
        if match:
            return match[1].replace("\\\\", "\\")  # Python doubles each backslash.
    return None


def localised(code: str, root: Path) -> str:
    """Return the code with its absolute paths made relative, so that they lead into our copy.

    That is done to the paths inside the project at `root`, and to those of inputs elsewhere.
    """

    def rewrite(literal: re.Match[str]) -> str:
        quote = literal["quote"]
        return quote + _localised_path(literal["text"], root) + quote

    return _STRING_LITERAL.sub(rewrite, code)


def _localised_path(text: str, root: Path) -> str:
    """Return a relative path in place of the string `text`, or else the string as it is."""
    start = _ABSOLUTE_START.match(text)
    if not start:
        return text
    path = Path(text)
    is_whole_disk = root == root.parent
    if path.is_relative_to(root) and not is_whole_disk:
        # Forward slashes need no escapes in any language, and Windows takes them too.
        ending = "/" if text.endswith(("/", os.sep)) else ""
        return "/".join([".", *path.relative_to(root).parts]) + ending

    if os.path.exists(path):
        belongs_in_copy = is_data(path) and not is_sample(path, home=root)
    elif start["personal"] is not None:
        belongs_in_copy = True
    else:
        # "/day16/input.txt" may be a Java resource, or the end of a longer path. It is taken for
        # an absolute path only if its first folder exists.
        first_folder = Path(*path.parts[:2])
        belongs_in_copy = is_data(path) and os.path.isdir(first_folder)
    if not belongs_in_copy:
        return text
    return "." + text.removeprefix(start["personal"] or "")


def _file_name(path: PurePath) -> str:
    """Return the last name in a path, even if the path was written for Windows."""
    _, _, name = path.name.rpartition("\\")
    return name
