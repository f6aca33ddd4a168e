"""The local worker processes."""

from __future__ import annotations

import os
import signal
import threading
import time
import warnings
from concurrent.futures import Executor

import loky


def cores() -> int:
    return int(loky.cpu_count())


def local_pool(jobs: int) -> Executor:
    """Processes that are kept for a few seconds between checks.

    loky's, since they accept a problem's lambdas and need no ``if __name__`` guard in the caller.
    """
    # loky replaces a worker that the largest inputs have made grow, which is as we want it.
    warnings.filterwarnings("ignore", "A worker (was restarted|stopped)", module="loky")
    pool: Executor = loky.get_reusable_executor(
        jobs, timeout=20, initializer=_settle_in, env={"OPENBLAS_NUM_THREADS": "1"}
    )
    return pool


def _settle_in() -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
