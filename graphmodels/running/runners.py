"""Choose the runner for a program or a function, and keep it between runs.

A runner is slow to start, so each thread keeps its latest one until it is asked for another.
"""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from pathlib import Path

from graphmodels.running.calling import FunctionRunner
from graphmodels.running.run import Program, Runner
from graphmodels.running.worker_folder import WorkerFolder

if sys.platform == "win32":
    from graphmodels.running.windows.runner import WindowsRunner as ProgramRunner
else:
    from graphmodels.running.posix_runner import PosixRunner as ProgramRunner


class _LatestRunner(threading.local):
    """What one thread keeps between runs."""

    runner: Runner
    #: The arguments for which `runner` was made, or None if no runner is open.
    key: tuple[object, ...] | None = None
    #: It outlasts the runner, and serves all programs of the same scratch folder.
    worker_folder: WorkerFolder | None = None


_latest = _LatestRunner()


def runner_for(program: Program | Callable[..., object], scratch: Path, megabytes: int) -> Runner:
    """Return this thread's runner for the program. Close its earlier one, if that was another."""
    key = (scratch, megabytes, program)
    if _latest.key != key:
        release_runner()
        _latest.runner = _new_runner(program, scratch, megabytes)
    # A worker gets an equal copy of the program with each task. The next run has this very copy,
    # which is far quicker to compare.
    _latest.key = key
    return _latest.runner


def release_runner() -> None:
    """Close this thread's runner, if it has one."""
    if _latest.key is not None:
        _latest.key = None
        _latest.runner.close()


def _new_runner(program: Program | Callable[..., object], scratch: Path, megabytes: int) -> Runner:
    if not isinstance(program, Program):
        return FunctionRunner(program)
    if _latest.worker_folder is None or _latest.worker_folder.scratch != scratch:
        _latest.worker_folder = WorkerFolder(scratch)
    return ProgramRunner(program, _latest.worker_folder, megabytes)
