"""Run a function in this process, as if it were a program with streams of its own."""

from __future__ import annotations

import contextlib
import inspect
import io
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from typing import Any

from graphmodels.errors import GraphModelsError
from graphmodels.running.alarm import alarm
from graphmodels.running.redirection import redirected
from graphmodels.running.run import GRACE, Request, Run

#: A call that has used less than this share of the elapsed time is taken to be asleep.
_MIN_CPU_SHARE = 0.02
#: Once its time limit has elapsed, a call is looked at this often in each further such period.
_CHECKS_PER_LIMIT = 10


class FunctionRunner:
    """Runs a function. It takes the input's text or reads stdin, and it returns or prints."""

    def __init__(self, function: Callable[..., object]) -> None:
        self.function = function
        self.takes_text = accepts(function, 1)
        name = getattr(function, "__name__", "the function")
        if not (self.takes_text or accepts(function, 0)):
            raise GraphModelsError(
                f"{name}{inspect.signature(function)} must take the input's text, or nothing and "
                "read stdin; wrap it, as in lambda text: solve(*parse(text))"
            )
        if isinstance(function, type) or inspect.iscoroutinefunction(function):
            raise GraphModelsError(f"{name} must be a plain function that gives the answer")

    def run(self, request: Request, wanted: Callable[[], bool]) -> Run:
        """Call the function once. A call cannot be cancelled, and its memory is not measured."""
        printed = _UnclosableBuffer()
        stdin = io.TextIOWrapper(io.BytesIO(request.data), encoding="utf-8", errors="replace")
        stdout = io.TextIOWrapper(printed, encoding="utf-8", errors="replace")
        answer = None
        stderr = ""
        stopped = ""

        began = time.thread_time()
        try:
            with redirected(stdin, stdout), _time_limit(GRACE * request.seconds):
                arguments = [request.data.decode()] if self.takes_text else []
                answer = self.function(*arguments)
        except _CallTimeout:
            stopped = "TLE"
        except SystemExit as stop:
            if stop.code:
                stderr = f"SystemExit: {stop.code}"
        except Exception as error:
            stderr = _traceback_without_caller(error)
        seconds = time.thread_time() - began

        stdout.flush()
        output = printed.getvalue()
        if answer is not None:
            output = as_printed(answer).encode(errors="replace")
        return Run(
            stdout=output,
            stderr=stderr.encode(errors="replace"),
            status=1 if stderr else 0,
            seconds=seconds,
            megabytes=0,
            stopped=stopped,
            returned=answer is not None and not isinstance(answer, str),
        )

    def close(self) -> None:
        """Do nothing, since nothing outlives a call."""


def accepts(function: Callable[..., object], count: int) -> bool:
    """Return whether the function can be called with `count` positional arguments."""
    arguments = [None] * count
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    return True


def as_printed(answer: Any, separator: str = "\n") -> str:
    """Return a function's result as a program would print it.

    A sequence or an array gets a line for each item. Items within an item share that line.
    """
    if isinstance(answer, tuple | list) or getattr(answer, "ndim", None):
        return separator.join(as_printed(item, separator=" ") for item in answer)
    return str(answer)


class _UnclosableBuffer(io.BytesIO):
    def close(self) -> None:
        """Stay open. A function may close its stdout, and what it printed is still needed."""


class _CallTimeout(BaseException):
    """A call is out of time. This is no Exception, so the function's own handlers let it pass."""


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Raise _CallTimeout in the block after so many seconds of CPU time, or as many of sleep.

    That needs signals, so there is no limit except in the main thread.
    """
    if threading.current_thread() != threading.main_thread():
        yield
        return
    cpu_start = time.thread_time()
    wall_start = time.monotonic()

    def raise_if_over(*_: object) -> None:
        cpu_seconds = time.thread_time() - cpu_start
        is_asleep = cpu_seconds < _MIN_CPU_SHARE * (time.monotonic() - wall_start)
        if cpu_seconds > seconds or is_asleep:
            raise _CallTimeout

    with alarm(raise_if_over, first=seconds, interval=seconds / _CHECKS_PER_LIMIT):
        yield


def _traceback_without_caller(error: Exception) -> str:
    """Format an error without its first frame, which is ours."""
    assert error.__traceback__
    frames = error.__traceback__.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))
