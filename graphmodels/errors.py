"""The errors that graphmodels raises on purpose, and the tools that word and locate them.

The command prints these errors without a traceback. So an error in a model or a problem must
itself name the line of the user's code that caused it.
"""

from __future__ import annotations

import difflib
import sys
import sysconfig
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

#: Limits on the search for a near match, since choices can be very many and a name very long.
_MAX_CHOICES_COMPARED = 1000
_MAX_CHARACTERS_COMPARED = 100
#: How many choices a message lists.
_MAX_CHOICES_LISTED = 20
#: The `stacklevel` at which a warning points at the caller of the function that issues it.
_CALLERS_LEVEL = 2

#: What a user's function raises on a text that is not of the form that it expects.
_READING_ERRORS = (ValueError, LookupError, AssertionError, StopIteration)


class GraphModelsError(Exception):
    """The base of every error here."""


class InputError(GraphModelsError, ValueError):
    """An input is wrong or ambiguous. `line` and `column` count from 1 and may be None."""

    def __init__(self, cause: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(cause, line, column)
        self.cause = cause
        self.line = line
        self.column = column

    def __str__(self) -> str:
        if self.line is None:
            return self.cause
        return f"line {self.line}, column {self.column or 1}: {self.cause}"


class ModelError(GraphModelsError, ValueError):
    """A model or problem is declared wrongly. `place` is the author's file and line."""

    def __init__(self, cause: str, place: str | None = None) -> None:
        super().__init__(cause, place)
        self.cause = cause
        self.place = place

    def __str__(self) -> str:
        if not self.place:
            return self.cause
        return f"{self.place}: {self.cause}"


class TooLargeError(GraphModelsError):
    """The work is past a stated size limit, and was not started."""


class VerificationError(GraphModelsError):
    """A solution failed its certificate, or the two backends disagree."""


class MachineError(GraphModelsError):
    """Trouble of ours or of the machine, such as a full disk. It says nothing about a solution."""


class UnreadableError(Exception):
    """A user's function could not read a text. `place` is its line that failed."""

    def __init__(self, error: Exception) -> None:
        super().__init__(str(error) or type(error).__name__)
        self.place = _last_users_line(error)


# Wording an error


def unknown(kind: str, name: object, choices: Iterable[object]) -> str:
    """Return a message that says that `name` is none of `choices`, and suggests the nearest."""
    names = [str(choice) for choice in islice(choices, _MAX_CHOICES_COMPARED)]
    nearest = difflib.get_close_matches(str(name)[:_MAX_CHARACTERS_COMPARED], names, n=1)
    hint = f"did you mean {nearest[0]!r}? " if nearest else ""
    listed = ", ".join(names[:_MAX_CHOICES_LISTED]) or "none"
    if len(names) > _MAX_CHOICES_LISTED:
        listed += ", ..."
    return f"unknown {kind} {name!r} ({hint}choices: {listed})"


def missing_extra(purpose: str, extra: str) -> GraphModelsError:
    """Return the error for an optional dependency that is not installed."""
    return GraphModelsError(
        f'{purpose} needs the {extra} extra: run pip install ".[{extra}]" in your clone'
    )


@contextmanager
def blaming(file: object) -> Iterator[None]:
    """Put the name of `file` in front of the message of any InputError in the block."""
    try:
        yield
    except InputError as error:
        raise GraphModelsError(f"{file or 'standard input'}: {error}") from error


class users_code:
    """Report whatever goes wrong in the block as a ModelError at the user's own line.

    `explain` may add advice to the message of an error that is not ours. `place` is named if the
    user's function is not in the traceback, as when it takes too few arguments.

    Each small input passes through several such blocks, and a class is quicker than a generator.
    """

    def __init__(self, explain: Callable[[str], str] = str, *, place: str | None = None) -> None:
        self._explain = explain
        self._place = place

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error is None or isinstance(error, MemoryError):
            return
        if isinstance(error, ModelError):
            error.place = error.place or self._place_of(error)
        elif isinstance(error, GraphModelsError):
            is_bad_usage = type(error) is GraphModelsError
            if is_bad_usage:
                raise ModelError(str(error), self._place_of(error)) from error
        elif isinstance(error, SyntaxError):
            # The faulty line never ran, so it is not in the traceback.
            location = f"{error.filename}, line {error.lineno}"
            raise ModelError(f"{type(error).__name__}: {error.msg}", location) from error
        elif isinstance(error, Exception | SystemExit):
            raise ModelError(self._explain(_cause_of(error)), self._place_of(error)) from error

    def _place_of(self, error: BaseException) -> str | None:
        return _last_users_line(error) or self._place


def reading(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a user's function that reads a text. Raise UnreadableError if the text may be at fault.

    Any other error is a mistake in the function, and is reported at its line.
    """
    with users_code():
        try:
            return function(*arguments)
        except GraphModelsError:
            raise
        except _READING_ERRORS as error:
            unreadable = UnreadableError(error)
    raise unreadable


def _cause_of(error: BaseException) -> str:
    """Describe an error. Two of numpy's messages are replaced by what they mean in a model."""
    cause = f"{type(error).__name__}: {error}"
    if "truth value of an array" in cause:
        return (
            "`if`, `and`, `or` or `not` was used on an array. A state holds many states at "
            "once: use Move(..., when=mask), np.where, and &, |, ~ with brackets. For max and min, "
            "use np.maximum and np.minimum"
        )
    if "read-only" in cause:
        return "a state's own array was written to: use np.where(mask, new, old), or .copy()"
    return cause


# Finding the user's line


def warn(message: str) -> None:
    """Issue a warning at the user's own line, or at the caller's if the stack has none."""
    stacklevel = _CALLERS_LEVEL
    callers = traceback.walk_stack(sys._getframe(1))
    for level, (frame, _) in enumerate(callers, start=_CALLERS_LEVEL):
        if _is_users_function(frame.f_code.co_filename, frame.f_code.co_name):
            stacklevel = level
            break
    warnings.warn(message, stacklevel=stacklevel)


def declared_at() -> str:
    """Return the file and line that construct a dataclass. Use it as a `default_factory`."""
    frame = sys._getframe(2)  # Frame 1 is the dataclass's __init__.
    is_ready_model = frame.f_globals.get("__package__") == "graphmodels.models"
    if is_ready_model and frame.f_back:
        frame = frame.f_back  # The line that asked for the ready model.
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}"


def defined_at(function: object) -> str | None:
    """Return the file and first line of a function, or None if it has no Python code."""
    code = getattr(function, "__code__", None)
    if code is None:
        return None
    return f"{code.co_filename}, line {code.co_firstlineno}"


def is_users_file(filename: str) -> bool:
    """Return whether a file is outside Python, the installed libraries and this package."""
    is_cython = filename.endswith(".pyx")
    return not is_cython and not filename.startswith(_library_folders())


@cache  # sysconfig takes longer than the compile of a small model
def _library_folders() -> tuple[str, ...]:
    return (
        str(Path(__file__).parent),
        sysconfig.get_path("purelib"),
        sysconfig.get_path("stdlib"),
        "<frozen",
    )


def _is_users_function(filename: str, function: str) -> bool:
    is_dataclass_init = filename == "<string>" and function == "__init__"
    return not is_dataclass_init and is_users_file(filename)


def _last_users_line(error: BaseException) -> str | None:
    """Return the innermost line of the traceback that the user wrote, if there is one."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if _is_users_function(frame.filename, frame.name):
            return f"{frame.filename}, line {frame.lineno}"
    return None
