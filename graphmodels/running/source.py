"""A solution's source text: what pasting did to it, and which files it wants to read."""

from __future__ import annotations

import io
import re
import tokenize
from dataclasses import dataclass
from pathlib import Path

from graphmodels.decoding import decode
from graphmodels.errors import GraphModelsError

DEFAULT_INPUTS = ("input.txt", "input.text", "test.txt")

_DECLARATION = re.compile(rb"(.*\n)?[ \t]*#.*?coding[:=][ \t]*(?!utf-?8)[-\w.]+", re.IGNORECASE)
_LITERAL = re.compile(r"""(["'`])([^"'`\n]{1,200})\1""")
_INPUT_FILE = re.compile(r"(.*\.(txt|text|in|inp|input|dat)|(.*[/\\])?input[\w-]*)", re.IGNORECASE)
_OUTPUT_FILE = re.compile(r"(.*[/\\])?[^/\\]*(out|log|debug|result)[^/\\]*", re.IGNORECASE)
_ABSOLUTE = re.compile(r"[/~]|[A-Za-z]:[/\\]")
_COMMENT_OR_STRING = re.compile(
    r'"""[\s\S]*?"""|/\*[\s\S]*?\*/|"(\\.|[^"\\\n])*"|\'(\\.|[^\'\\\n])*\'|(//|# ).*'
)
_DAMAGE = {
    "[\xa0\u2002\u2003\u2007\u2009\u202f\u3000]": "non-breaking or wide spaces: retype them",
    "[\u200b-\u200d\u2060\ufeff]": "invisible zero-width characters: delete them",
    "[\u2018\u2019\u201c\u201d]": "curly quotes: retype them as straight ones",
    "[\u2013\u2014\u2212]": "dashes in place of minus signs: retype them",
    "&(lt|gt|amp|quot|nbsp);": "HTML entities such as &lt;: copy the rendered page instead",
    "(?m)^```": "Markdown code fences: delete them",
    r"(?m)\A\s*1\b.*\n\s*2\b.*\n\s*3\b": "line numbers that were copied with the code: delete them",
}


@dataclass(frozen=True)
class Source:
    """A source file's name and bytes, which is all that a remote worker needs.

    `home` is the folder that holds it, where its own modules and headers are looked for.
    """

    name: str
    content: bytes
    home: str | None = None

    @classmethod
    def read(cls, path: Path) -> Source:
        if not path.is_file():
            raise GraphModelsError(f"there is no file {path}; to run a command, put it after --")
        return cls(path.name, path.read_bytes(), str(path.resolve().parent))

    def text(self, language: str) -> tuple[str, str]:
        """The code, and the encoding of our copy. Python's may be declared, and C needs none."""
        if language == "Python" and _DECLARATION.match(self.content):
            encoding = tokenize.detect_encoding(io.BytesIO(self.content).readline)[0]
            return decode(self.content.decode(encoding))[0], encoding
        if language in ("C", "C++") and b"\0" not in self.content:  # no compiler reads UTF-16
            return decode(self.content.decode(errors="surrogateescape"))[0], "utf-8"
        return decode(self.content)[0], "utf-8"


def bare(code: str) -> str:
    """The code with its comments and strings blanked out, every character in its place."""
    return _COMMENT_OR_STRING.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), code)


def damage(code: str, python: bool) -> list[str]:
    """What pasting seems to have done to code that does not compile."""
    found = [
        (match.start(), cause)
        for pattern, cause in _DAMAGE.items()
        if (match := re.search(pattern, bare(code)))
    ]
    block = re.search(r":[ \t]*\n", bare(code))
    if python and block and not re.search(r"(?m)^[^\S\n]+\S", code):
        found.append((block.end(), "lost its indentation: copy it again from the original"))
    newline = "\n"
    return [
        f"line {code.count(newline, 0, at) + 1}: the code looks pasted, and has {cause}"
        for at, cause in sorted(found)
    ]


def input_names(code: str) -> list[str]:
    """The strings in the code that look like the name of an input file."""
    names = (match[2] for match in _LITERAL.finditer(code))
    files = [n for n in names if _INPUT_FILE.fullmatch(n) and not _OUTPUT_FILE.fullmatch(n)]
    return list(dict.fromkeys(name.replace("\\\\", "\\") for name in files))


def localised(code: str) -> str:
    """The code with each absolute path to an input changed to input.txt. For our copy only."""

    def local(match: re.Match[str]) -> str:
        joined = code[: match.start()].rstrip().endswith("+")  # as in __dirname + "/input.txt"
        absolute = _ABSOLUTE.match(match[2]) and input_names(match[0]) and not joined
        return f"{match[1]}input.txt{match[1]}" if absolute else match[0]

    return _LITERAL.sub(local, code)


def missing_file(stderr: str) -> str | None:
    """The file that a crashed Python, Node or Java program failed to open, if any."""
    patterns = (
        r"No such file or directory: '(.+)'",
        r"ENOENT: .*, open '(.+)'",
        r"(?:FileNotFound|NoSuchFile)Exception: (\S+)",
    )
    return next((match[1] for p in patterns if (match := re.search(p, stderr))), None)
