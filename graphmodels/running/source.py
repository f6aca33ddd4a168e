"""A solution's source file: where it is, how it is decoded, and which of its text is code."""

from __future__ import annotations

import io
import re
import tokenize
from dataclasses import dataclass
from pathlib import Path

from graphmodels.decoding import decode
from graphmodels.errors import GraphModelsError

#: Python's declaration of an encoding other than UTF-8, in one of the first two lines (PEP 263).
_ENCODING_DECLARATION = re.compile(
    rb"(.*\n)?[ \t]*#.*?coding[:=][ \t]*(?!utf-?8)[-\w.]+", re.IGNORECASE
)
#: One pattern serves all the languages, so it is only approximate for each.
_COMMENT_OR_STRING = re.compile(
    r'"""[\s\S]*?"""'  # a string of several lines
    r"|/\*[\s\S]*?\*/"  # a block comment
    r'|"(\\.|[^"\\\n])*"'  # a string in double quotes
    r"|'(\\.|[^'\\\n])*'"  # a string or a character in single quotes
    r"|(//|# (?!include)).*"  # a line comment, but not C's "# include"
)


@dataclass(frozen=True)
class Source:
    """A source file's absolute path and its bytes. It is `alone` if its project is out of reach."""

    path: Path
    content: bytes
    alone: bool = False

    @classmethod
    def read(cls, path: Path) -> Source:
        """Read the file at `path`, following a link to it."""
        if not path.is_file():
            raise GraphModelsError(f"there is no file {path}; to run a command, put it after --")
        return cls(path=follow_links(path), content=path.read_bytes())

    def decode(self, language: str) -> tuple[str, str]:
        """Return the code, and the encoding in which our copy of it must be written.

        The code has no byte order mark, and its lines end in \\n.
        """
        encoding = "utf-8"
        content: str | bytes
        if language == "Python" and _ENCODING_DECLARATION.match(self.content):
            encoding, _ = tokenize.detect_encoding(io.BytesIO(self.content).readline)
            content = self.content.decode(encoding)
        elif language in ("C", "C++") and b"\0" not in self.content:
            # The compiler gets the bytes as they are. Zero bytes mean UTF-16, which none can read.
            content = self.content.decode(errors="surrogateescape")
        else:
            content = self.content  # Its encoding will be detected.
        code, _ = decode(content)
        return code, encoding


def follow_links(path: Path) -> Path:
    """Return where a program really is, since its modules are there.

    A link that gives the program another extension is kept, since that tells its language.
    """
    target = path.resolve()
    if target.suffix == path.suffix:
        return target
    return path.parent.resolve() / path.name


def masked(code: str) -> str:
    """Return the code with its comments and strings turned into spaces.

    Every other character keeps its position, and so does every line break.
    """
    return _COMMENT_OR_STRING.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), code)
