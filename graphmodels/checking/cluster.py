"""Judging on a Dask cluster."""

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


@contextmanager
def dask_executor(address: str, note: Callable[[str], None]) -> Iterator[Executor]:
    """An Executor on an existing cluster. `note` hears what is awaited."""
    try:
        import distributed
    except ImportError:
        raise missing_extra("a Dask cluster", "dask") from None
    dask: Any = distributed
    # Dask logs tracebacks where we say why, and gives its client's logger a level of its own.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = dask.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MachineError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    try:
        if not client.nthreads():
            note(f"the cluster at {address} has no workers: waiting for one to join")
        yield client.get_executor(pure=False)
    finally:
        with suppress(TimeoutError):  # it would try for half a minute to reach a lost scheduler
            client.close(timeout=2)


@contextmanager
def stopping_with_task(scratch: Path | None) -> Iterator[Path | None]:
    """The folder to judge under. In a Dask task it goes, and so ends the check, on cancellation.

    Dask itself lets a cancelled task run on.
    """
    dask: Any = sys.modules.get("distributed")
    task = None
    if dask:
        with suppress(ValueError):  # this is no worker
            worker = dask.get_worker()
            task = worker.state.tasks[worker.get_current_task()]
    if task is None:
        yield scratch
        return
    finished = threading.Event()

    def watch(folder: str) -> None:
        while not finished.wait(0.1):
            if task.state == "cancelled" or worker.status.name.startswith("clos"):
                shutil.rmtree(folder, ignore_errors=True)

    with tempfile.TemporaryDirectory(prefix="graphmodels-", ignore_cleanup_errors=True) as folder:
        threading.Thread(target=watch, args=[folder], daemon=True).start()
        try:
            yield Path(folder)
        finally:
            finished.set()
