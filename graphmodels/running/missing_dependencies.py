"""Tell a program that could not run here from one that is wrong.

A missing package or an old compiler looks like any other compile error or crash. This module knows
the messages by which each toolchain reports such things, and what the user can do about them.
"""

from __future__ import annotations

import difflib
import re
import sys
from typing import NamedTuple

from graphmodels.errors import GraphModelsError

#: How alike, from 0 to 1, a missing module's name and a standard one must be to suggest a typo.
_TYPO_SIMILARITY = 0.85


class CannotRun(GraphModelsError):
    """The program lacks something here, which says nothing about whether it is right.

    `module` is the name of a Python module, if that is what it lacks.
    """

    def __init__(self, cause: str, module: str = "") -> None:
        super().__init__(cause, module)
        self.cause = cause
        self.module = module

    def __str__(self) -> str:
        return f"could not run the solution: {self.cause}"


def refuse_if_lacking(errors: str) -> None:
    """Raise CannotRun if the `errors` of a compiler or a crash say that something is missing."""
    for lack in _KNOWN_LACKS:
        match = re.search("|".join(lack.patterns), errors)
        if match:
            cause = lack.cause.format(name=_first_filled_group(match))
            module = match.groupdict().get("module", "")
            raise CannotRun(cause + _typo_hint(module), module=module)


def needs_newer(language: str) -> str:
    """Return the cause to give for code that is newer than the installed toolchain."""
    return (
        f"it needs a newer {language} than the one here; put one on the PATH, "
        "or give its command after --"
    )


def _first_filled_group(match: re.Match[str]) -> str:
    """Return the group of the alternative that matched, or an empty string if that has none."""
    for group in match.groups():
        if group:
            return group
    return ""


def _typo_hint(module: str) -> str:
    """Return a line that suggests the standard module with nearly this name, or an empty string."""
    similar = difflib.get_close_matches(
        module, sys.stdlib_module_names, n=1, cutoff=_TYPO_SIMILARITY
    )
    if similar and similar[0] != module:
        return f"\nOr is it a slip for {similar[0]}?"
    return ""


class _KnownLack(NamedTuple):
    """The messages that all mean one thing is missing, and the cause that we give for them.

    In `cause`, ``{name}`` stands for the group of the pattern that matched.
    """

    patterns: list[str]
    cause: str


_MISSING_LIBRARY = (
    "it needs {name}, which is neither installed nor in its project; "
    "build it yourself and give its command after --"
)

#: The first entry that matches wins, so a special case stands before the general one.
_KNOWN_LACKS = (
    # Python
    _KnownLack(
        patterns=[
            r"Missing parentheses in call to '(?:print|exec)'",
            r"multiple exception types must be paren",
            r"name '(?:raw_input|xrange|unichr|basestring)' is not defined",
            r"'sys' has no attribute 'maxint'",
            r"No module named '(?:Queue|StringIO|cStringIO|Tkinter)'",
            r"'dict' object has no attribute '(?:iter(?:items|keys|values)|has_key)'",
        ],
        cause="it is Python 2; run it with that interpreter, as in: -- python2 solution.py",
    ),
    _KnownLack(
        patterns=[r"No module named '(resource|fcntl)'"],
        cause="it imports {name}, which Python lacks on Windows; remove that part to check it here",
    ),
    _KnownLack(
        patterns=[r"(?:ModuleNotFound|Import)Error: No module named '?(?P<module>[\w.]+)"],
        cause=(
            "it imports {name}, which is neither installed nor in its project. Install it, or "
            "name a Python that has it, as in: -- .venv/bin/python solution.py"
        ),
    ),
    _KnownLack(
        patterns=[
            r"cannot import name '(\w+)' from '(?:itertools|typing|math|functools|heapq|enum)'"
        ],
        cause=(
            "it imports {name}, which this Python lacks; name another, "
            "as in: -- python3.14 solution.py"
        ),
    ),
    # JavaScript. The name of a package, unlike that of a file, does not start with "." or "/".
    _KnownLack(
        patterns=[r"Cannot find (?:module|package) '(@[^/']+/[^/']+|[^./'][^/']*)"],
        cause="it needs the package {name}; in its folder or one above, run: npm install {name}",
    ),
    _KnownLack(
        patterns=[r"Cannot find module '([^']+)'"],
        cause="it needs the module {name}, which is not in its project",
    ),
    # C and C++, in the words of GCC and of Clang
    _KnownLack(
        patterns=[r"fatal error: '?([\w./+-]+?)'?(?:: No such file| file not found)"],
        cause=_MISSING_LIBRARY,
    ),
    # Java, and then Kotlin. Both quote the line after the error, which must be an import.
    _KnownLack(
        patterns=[r"error: package (?!java\.|System )([a-z][\w.]*) does not exist\n\s*import"],
        cause=_MISSING_LIBRARY,
    ),
    _KnownLack(
        patterns=[r"unresolved reference:? '?(\w+)'?\.?\n\s*import"],
        cause=_MISSING_LIBRARY,
    ),
    # Rust
    _KnownLack(
        patterns=[r"file not found for module `(\w+)`"],
        cause=_MISSING_LIBRARY,
    ),
    _KnownLack(
        patterns=[r"too many leading `super` keywords", r"unresolved import `(?:crate|super)::"],
        cause=(
            "it is a module that needs the rest of its crate. Check the file with the crate's "
            "main function, or a copy of the code that you would submit"
        ),
    ),
    _KnownLack(
        patterns=[r"no matching package named `([\w-]+)`", r"failed to download `([\w-]+)"],
        cause="it needs the crate {name}; run cargo fetch in its project",
    ),
    _KnownLack(
        patterns=[
            r"can't find crate for `(\w+)`",
            r"unresolved import `(?!std|crate|self|super)(\w+)",
        ],
        cause="it needs the crate {name}; list that in its Cargo.toml, and run cargo fetch",
    ),
    # Go
    _KnownLack(
        patterns=[
            r"(?:no required module provides|cannot find|providing) package \"?([\w./-]+)",
            r"([\w./@-]+): (?:missing go.sum entry|module lookup disabled)",
        ],
        cause=(
            "it needs the package {name}. In its folder, run go mod download; or if it has no "
            "go.mod, run: go mod init solution && go get {name}"
        ),
    ),
    _KnownLack(
        patterns=[r"package ([\w./-]+) is not in (?:GOROOT|std)"],
        cause="it imports {name}, which neither this Go nor its module has",
    ),
    # Code that is newer than the toolchain
    _KnownLack(
        patterns=[
            r"(?:requires|invalid) (?i:go) ?(?:>=|\d|version)",
            r"undefined: (?:min|max|clear)\b",
            r"cannot range over .*\((?:(?:variable|value) of type u?int\d*"
            r"|untyped int constant.*)\)",
        ],
        cause=needs_newer("Go"),
    ),
    _KnownLack(
        patterns=[
            r"(?:is|are) (?:a preview feature|not supported in -source)",
            r"UnsupportedClassVersionError",
            r"Main method (?:not found|is not static) in class",
        ],
        cause=needs_newer("Java"),
    ),
    # Any program: the messages of the dynamic linker, of a shell, and of "#!/usr/bin/env"
    _KnownLack(
        patterns=[r"error while loading shared libraries: ([^:]+)"],
        cause="it needs {name}, which is not installed",
    ),
    _KnownLack(
        patterns=[r"(?m)^(?:\S+: )+(?:line \d+: )?(?:exec: )?(\S+): (?:command )?not found$"],
        cause="it runs {name}, which is neither on the PATH nor in our copy of its project",
    ),
    _KnownLack(
        patterns=[r"env: \W?([\w.-]+)\W?: No such file"],
        cause="it needs the interpreter {name}, which is not on the PATH",
    ),
)
