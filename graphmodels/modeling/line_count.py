"""Count the lines of a user's Python that a call runs, and stop it if there are too many.

Code that works on whole arrays runs the same lines whatever states it is given. Code that runs
more has a loop that depends on them, and on a state that no start reaches, that loop may never end.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")

#: These packages run other lines for arrays of other shapes, and their loops end.
_UNCOUNTED_PACKAGES = frozenset({"graphmodels", "numpy", *sys.stdlib_module_names})


class TooManyLines(BaseException):
    """It is no Exception, so that an ``except Exception`` in the user's loop lets it pass."""


class LineCounter:
    def __init__(self, most_lines: float = math.inf) -> None:
        self.lines = 0
        self._most_lines = most_lines

    def call(self, function: Callable[..., T], *args: Any) -> T:
        """Call a function. Raise TooManyLines if it goes past the limit."""
        other_tracer = sys.gettrace()  # that of a debugger, or of a coverage tool
        sys.settrace(self._on_call)
        try:
            return function(*args)
        finally:
            sys.settrace(other_tracer)

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        package, _, _ = str(frame.f_globals.get("__name__")).partition(".")
        return None if package in _UNCOUNTED_PACKAGES else self._on_line

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        self.lines += 1
        if self.lines > self._most_lines:
            raise TooManyLines
        return self._on_line
