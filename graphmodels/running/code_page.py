"""Paths that some tools for Windows cannot open.

Java and older versions of GCC get their arguments in the system's code page. Each letter that it
lacks, such as a Korean one on an English Windows, reaches them as a question mark.
"""

from __future__ import annotations

import sys


def as_tools_see_it(word: str) -> str:
    """Return an argument as it reaches such a tool."""
    if sys.platform == "win32":
        return word.encode("mbcs", errors="replace").decode("mbcs")
    return word


def reaches_tools_whole(word: str) -> bool:
    return as_tools_see_it(word) == word
