"""Give each running call of a function its own stdin and stdout, even if calls run side by side.

`sys.stdin` and `sys.stdout` are shared by all threads, so contextlib's redirection would mix up
checks that run at the same time. While any call runs, both are replaced by proxies, which choose a
stream by the thread that uses them.
"""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Iterator
from typing import Any, NamedTuple, TextIO


class _RedirectedCall(NamedTuple):
    stdin: TextIO
    stdout: TextIO
    #: The threads that existed as the call began. It may have started any other one.
    earlier_threads: set[threading.Thread]


#: The running calls, by the thread that makes each.
_calls: dict[threading.Thread, _RedirectedCall] = {}
#: The proxies for stdin and stdout.
_proxies: list[_StreamProxy] = []
_lock = threading.Lock()


@contextlib.contextmanager
def redirected(stdin: TextIO, stdout: TextIO) -> Iterator[None]:
    """Redirect the streams of this thread within the block, and of the threads that it starts."""
    thread = threading.current_thread()
    with _lock:
        if not _calls:
            _proxies[:] = [_StreamProxy("stdin"), _StreamProxy("stdout")]
            sys.stdin, sys.stdout = _proxies
        _calls[thread] = _RedirectedCall(stdin, stdout, earlier_threads=set(threading.enumerate()))
    try:
        yield
    finally:
        with _lock:
            del _calls[thread]
            if _calls:  # the function may have replaced the proxies, which the others still need
                sys.stdin, sys.stdout = _proxies
            else:
                sys.stdin, sys.stdout = [proxy._original for proxy in _proxies]


class _StreamProxy:
    """Stands in for the stream `sys.<name>`, and gives each thread the stream of its own call.

    Its own attributes start with an underscore, so that they hide none of the stream's.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._original = getattr(sys, name)

    def _stream(self) -> Any:
        thread = threading.current_thread()
        own_call = _calls.get(thread)
        if own_call is not None:
            return getattr(own_call, self._name)
        for call in list(_calls.values()):  # a copy, since other threads add and remove calls
            if thread not in call.earlier_threads:
                return getattr(call, self._name)
        return self._original

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream(), name)

    # Python looks special methods up on the class, so __getattr__ does not cover these.

    def __iter__(self) -> Any:
        return iter(self._stream())

    def __next__(self) -> Any:
        return next(self._stream())

    def __enter__(self) -> Any:
        return self._stream()

    def __exit__(self, *_: object) -> None:
        """Leave the stream open, since only its owner may close it."""
