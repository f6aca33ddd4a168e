"""Interrupt the main thread from time to time, to stop a function that runs too long."""

from __future__ import annotations

import _thread
import contextlib
import signal
import sys
import threading
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def alarm(handler: Callable[..., None], *, first: float, interval: float) -> Iterator[None]:
    """Interrupt the block with the handler after `first` seconds, and then at each `interval`."""
    if sys.platform == "win32":
        with _alarm_by_thread(handler, first=first, interval=interval):
            yield
        return
    previous_handler = signal.signal(signal.SIGALRM, handler)
    previous_timer = signal.setitimer(signal.ITIMER_REAL, first, interval)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *previous_timer)
        signal.signal(signal.SIGALRM, previous_handler)


@contextlib.contextmanager
def _alarm_by_thread(
    handler: Callable[..., None], *, first: float, interval: float
) -> Iterator[None]:
    """Windows has no timer that sends a signal, so a thread does. It cannot end a sleep."""
    finished = threading.Event()

    def send_signals() -> None:
        pause = first
        while not finished.wait(pause):
            _thread.interrupt_main(signal.SIGTERM)
            pause = interval

    previous_handler = signal.signal(signal.SIGTERM, handler)
    sender = threading.Thread(target=send_signals, daemon=True)
    sender.start()
    try:
        yield
    finally:
        finished.set()
        try:
            sender.join()
        finally:
            signal.signal(signal.SIGTERM, previous_handler)
