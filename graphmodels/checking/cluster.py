"""Judge solutions on a Dask cluster. Dask is optional, so it is imported only when it is used."""

from __future__ import annotations

import logging
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from graphmodels.errors import MachineError, missing_extra

_CONNECT_SECONDS = 10
#: Without a timeout, closing would try for half a minute to reach a lost scheduler.
_CLOSE_SECONDS = 2
#: How often a task looks whether it has been cancelled.
_POLL_SECONDS = 0.1


@contextmanager
def dask_executor(address: str, note: Callable[[str], None]) -> Iterator[Executor]:
    """Give an Executor on an existing cluster. `note` tells the user if it has no workers yet."""
    client = _connect(address)
    try:
        if not client.nthreads():
            note(f"the cluster at {address} has no workers: waiting for one to join")
        yield client.get_executor(pure=False)
    finally:
        with suppress(TimeoutError):
            client.close(timeout=_CLOSE_SECONDS)


def _connect(address: str) -> Any:
    """Return a Dask client of the scheduler at this address."""
    try:
        import distributed
    except ImportError:
        raise missing_extra("a Dask cluster", "dask") from None
    dask: Any = distributed  # Its Client has no type annotations.

    # Dask logs tracebacks for errors that we explain, and its client's logger has its own level.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        return dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MachineError(f"cannot reach a Dask scheduler at {address}: {error}") from None


@contextmanager
def cancellable_scratch(default: Path | None) -> Iterator[Path | None]:
    """Give the folder for a check to work under. Outside a Dask task, that is `default`.

    Dask lets a cancelled task run on, but a check ends when its folder is removed. So a task gets
    a new folder, and a thread removes that when the task is cancelled.
    """
    is_cancelled = _cancellation_test()
    if is_cancelled is None:
        yield default
        return
    finished = threading.Event()

    def remove_when_cancelled(folder: str) -> None:
        while not finished.wait(_POLL_SECONDS):
            if is_cancelled():
                shutil.rmtree(folder, ignore_errors=True)

    with tempfile.TemporaryDirectory(prefix="graphmodels-", ignore_cleanup_errors=True) as folder:
        threading.Thread(target=remove_when_cancelled, args=[folder], daemon=True).start()
        try:
            yield Path(folder)
        finally:
            finished.set()


def _cancellation_test() -> Callable[[], bool] | None:
    """Return a function that tells whether this Dask task should stop, or None outside a task."""
    dask: Any = sys.modules.get("distributed")
    if dask is None:
        return None
    try:
        worker = dask.get_worker()
        task = worker.state.tasks[worker.get_current_task()]
    except ValueError:  # This process is not a Dask worker.
        return None

    def is_cancelled() -> bool:
        worker_is_closing_or_closed = worker.status.name.startswith("clos")
        return bool(task.state == "cancelled" or worker_is_closing_or_closed)

    return is_cancelled
