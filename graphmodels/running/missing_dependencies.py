"""Tell a program that could not run here from one that is wrong."""

from __future__ import annotations

import difflib
import re
import sys

from graphmodels.errors import GraphModelsError

_OTHER = "give its command after --"
_PYTHON_2 = "it is Python 2; run it with that interpreter, as in: -- python2 solution.py"
NEWER = f"it needs a newer {{}} than the one here; put one on the PATH, or {_OTHER}"
_LIBRARY = (
    f"it needs {{}}, which is neither installed nor in its project; build it yourself and {_OTHER}"
)

#: What an interpreter or a compiler says, and what that means. {} is the pattern's group.
_LACKS = {
    r"Missing parentheses in call to '(?:print|exec)'|multiple exception types must be paren"
    r"|name '(?:raw_input|xrange|unichr|basestring)' is not defined|'sys' has no attribute 'maxint'"
    r"|No module named '(?:Queue|StringIO|cStringIO|Tkinter)'"
    r"|'dict' object has no attribute '(?:iter(?:items|keys|values)|has_key)'": _PYTHON_2,
    r"(?:ModuleNotFound|Import)Error: No module named '?(?P<module>[\w.]+)": (
        "it imports {}, which is neither installed nor in its project. Install it, or name a "
        "Python that has it, as in: -- .venv/bin/python solution.py"
    ),
    r"cannot import name '(\w+)' from '(?:itertools|typing|math|functools|heapq|enum)'": (
        "it imports {}, which this Python lacks; name another, as in: -- python3.14 solution.py"
    ),
    r"Cannot find (?:module|package) '(@[^/']+/[^/']+|[^./'][^/']*)": (
        "it needs the package {0}; in its folder or one above, run: npm install {0}"
    ),
    r"Cannot find module '([^']+)'": "it needs the module {}, which is not in its project",
    r"fatal error: '?([\w./+-]+?)'?(?:: No such file| file not found)": _LIBRARY,
    r"error: package (?!java\.|System )([a-z][\w.]*) does not exist\n\s*import": _LIBRARY,
    r"unresolved reference:? '?(\w+)'?\.?\n\s*import": _LIBRARY,
    r"file not found for module `(\w+)`": _LIBRARY,
    r"too many leading `super` keywords|unresolved import `(?:crate|super)::": (
        "it is a module that needs the rest of its crate. Check the file with the crate's main "
        "function, or a copy of the code that you would submit"
    ),
    r"no matching package named `([\w-]+)`|failed to download `([\w-]+)": (
        "it needs the crate {}; run cargo fetch in its project"
    ),
    r"can't find crate for `(\w+)`|unresolved import `(?!std|crate|self|super)(\w+)": (
        "it needs the crate {}; list that in its Cargo.toml, and run cargo fetch"
    ),
    r"(?:no required module provides|cannot find|providing) package \"?([\w./-]+)"
    r"|([\w./@-]+): (?:missing go.sum entry|module lookup disabled)": (
        "it needs the package {0}. In its folder, run go mod download; or if it has no go.mod, "
        "run: go mod init solution && go get {0}"
    ),
    r"package ([\w./-]+) is not in (?:GOROOT|std)": (
        "it imports {}, which neither this Go nor its module has"
    ),
    r"(?:requires|invalid) (?i:go) ?(?:>=|\d|version)|undefined: (?:min|max|clear)\b"
    r"|cannot range over .*\((?:(?:variable|value) of type u?int\d*|untyped int constant.*)\)": (
        NEWER.format("Go")
    ),
    r"(?:is|are) (?:a preview feature|not supported in -source)|UnsupportedClassVersionError"
    r"|Main method (?:not found|is not static) in class": NEWER.format("Java"),
    r"error while loading shared libraries: ([^:]+)": "it needs {}, which is not installed",
    r"(?m)^(?:\S+: )+(?:line \d+: )?(?:exec: )?(\S+): (?:command )?not found$": (
        "it runs {}, which is neither on the PATH nor in our copy of its project"
    ),
    r"env: \W?([\w.-]+)\W?: No such file": "it needs the interpreter {}, which is not on the PATH",
}


class CannotRun(GraphModelsError):
    """The program lacks something here, which says nothing of whether it is right."""

    def __init__(self, cause: str, module: str = "") -> None:
        super().__init__(cause, module)
        self.cause, self.module = cause, module  # the Python module, if that is what it lacks

    def __str__(self) -> str:
        return f"could not run the solution: {self.cause}"


def refuse_if_lacking(said: str) -> None:
    """Raise CannotRun if that is what the errors of a compiler or of a crash mean."""
    for pattern, meaning in _LACKS.items():
        if match := re.search(pattern, said):
            cause = meaning.format(next(filter(None, match.groups()), ""))
            module = match.groupdict().get("module", "")
            for near in difflib.get_close_matches(module, sys.stdlib_module_names, 1, 0.85):
                cause += f"\nOr is it a slip for {near}?" if near != module else ""
            raise CannotRun(cause, module)
