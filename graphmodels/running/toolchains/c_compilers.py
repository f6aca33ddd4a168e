"""Choose the compiler for C or C++: the user's own, else Homebrew's GCC, else the usual one."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from graphmodels.running.missing_dependencies import CannotRun

IS_MACOS = sys.platform == "darwin"
#: Homebrew's folders of programs, on Apple's own processors and on Intel's.
_HOMEBREW_FOLDERS = ("/opt/homebrew/bin", "/usr/local/bin")


def chosen_by_user(variable: str) -> list[str]:
    """Return the command in the environment variable CC or CXX, or an empty list if it is unset.

    As in a Makefile, the value may have several words, such as "clang++ -stdlib=libc++".
    """
    value = os.environ.get(variable, "").strip()
    if not value:
        return []
    is_one_path = shutil.which(value) is not None  # It may hold spaces, as "Program Files" does.
    try:
        name, *options = [value] if is_one_path else _words_of(value)
    except ValueError as error:
        raise CannotRun(f"{variable} is set to {value}, which is no command: {error}") from None
    found = shutil.which(name)
    if found is None:
        raise CannotRun(
            f"{variable} names the compiler {name}, which is not there. Correct or unset {variable}"
        )
    return [str(Path(found).absolute()), *options]


def homebrew_gcc(name: str) -> str | None:
    """Return the path of the newest `name`, gcc or g++, that Homebrew has installed on macOS.

    Judges use GCC. On macOS the plain names lead to Apple's Clang, and GCC is called g++-15.
    """
    if not IS_MACOS:
        return None
    paths_by_version: dict[int, Path] = {}
    for folder in (*os.get_exec_path(), *_HOMEBREW_FOLDERS):
        for path in Path(folder).glob(f"{name}-*"):
            version = re.fullmatch(r"\d+", path.name.removeprefix(f"{name}-"))
            if version and shutil.which(path):
                paths_by_version.setdefault(int(version[0]), path.absolute())
    if not paths_by_version:
        return None
    return str(paths_by_version[max(paths_by_version)])


def _words_of(command: str) -> list[str]:
    if sys.platform == "win32":
        command = command.replace("\\", "\\\\")  # There a backslash is part of a path.
    return shlex.split(command)
