"""The pool of local worker processes.

A new Python process imports from the current folder first. A solution there that is called
queue.py would then run in place of the standard module, with no confinement. So every process
that the pool needs is started with PYTHONSAFEPATH set, which leaves that folder out.
"""

from __future__ import annotations

import multiprocessing.resource_tracker
import os
import signal
import sys
import threading
import time
import warnings
from concurrent.futures import Executor
from contextlib import suppress

import loky
import loky.backend.resource_tracker

_SAFE_PATH = "PYTHONSAFEPATH"
#: How long an idle worker is kept, so that the next check can use it again.
_IDLE_SECONDS = 20
#: How often a worker looks whether its parent is still alive.
_PARENT_POLL_SECONDS = 0.1


def cores() -> int:
    """Return how many cores this process may use."""
    return int(loky.cpu_count())


def local_pool(jobs: int) -> Executor:
    """Return a pool of `jobs` processes, which are kept for a while between checks.

    The pool is loky's, since that accepts a problem's lambdas and needs no ``if __name__`` guard
    in the caller.
    """
    # loky replaces a worker that has grown on the largest inputs. We want that, with no warning.
    warnings.filterwarnings("ignore", "A worker (was restarted|stopped)", module="loky")

    users_safe_path = os.environ.get(_SAFE_PATH)
    _set_safe_path("1")
    try:
        _start_resource_trackers()
    finally:
        _set_safe_path(users_safe_path)

    pool: Executor = loky.get_reusable_executor(
        max_workers=jobs,
        timeout=_IDLE_SECONDS,
        initializer=_initialize_worker,
        initargs=(users_safe_path, os.getpid()),
        env={"OPENBLAS_NUM_THREADS": "1", _SAFE_PATH: "1"},
    )
    return pool


def _start_resource_trackers() -> None:
    """Start the tracker processes of multiprocessing and loky now, in the present environment.

    Each library would start its own later, and has no way to give it an environment.
    """
    if os.name == "posix":
        multiprocessing.resource_tracker.ensure_running()
    loky.backend.resource_tracker.ensure_running()


def _set_safe_path(value: str | None) -> None:
    """Set the variable, or remove it if `value` is None."""
    if value is None:
        os.environ.pop(_SAFE_PATH, None)
    else:
        os.environ[_SAFE_PATH] = value


def _initialize_worker(users_safe_path: str | None, parent: int) -> None:
    """Make a new worker leave Ctrl-C to its parent, and never outlive it."""
    # Solutions inherit the worker's environment, and must still find the modules beside them.
    _set_safe_path(users_safe_path)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, args=(parent,), daemon=True).start()


def _exit_with_parent(parent: int) -> None:
    """End this process when its parent ends."""
    if sys.platform == "win32":
        import psutil

        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
    else:
        while os.getppid() == parent:  # An orphan gets another parent.
            time.sleep(_PARENT_POLL_SECONDS)
    os._exit(1)
