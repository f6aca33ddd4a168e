"""Two ways to run a program: through the POSIX supervisor, or portably."""

from __future__ import annotations

import contextlib
import marshal
import os
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from graphmodels.errors import MachineError
from graphmodels.running.building import GUESTS
from graphmodels.running.calling import Called
from graphmodels.running.run import (
    GRACE,
    MAX_OUTPUT,
    Cancelled,
    Program,
    Run,
    Runner,
    Warmth,
)
from graphmodels.running.stage import Stage

REUSE_BYTES = 2000  # larger inputs get a fresh process, so that their time and memory are true
_POLL = 0.05
# A fixed hash seed makes the order of sets, and so a verdict, repeatable.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": "1", "PYTHONUTF8": "1"}


_latest = threading.local()


def runner_for(program: Program | Callable[..., object], folder: Path, megabytes: int) -> Runner:
    """Each thread keeps its latest runner warm. `folder` holds the copy of the project."""
    key = folder, megabytes, program
    if getattr(_latest, "key", None) != key:
        release_runner()
        if isinstance(program, Program):
            kind = Supervised if hasattr(os, "fork") else Spawned
            if not hasattr(_latest, "stage") or _latest.stage.scratch != folder:
                _latest.stage = Stage(folder)
            _latest.stage.set_for(program)
            _latest.runner = kind(_latest.stage, megabytes)
        else:
            _latest.runner = Called(program)
        _latest.key = key
    runner: Runner = _latest.runner
    return runner


def release_runner() -> None:
    if getattr(_latest, "key", None):
        _latest.key = None
        _latest.runner.close()


class Supervised:
    """The checker's end of the pipes to supervisors, which are started again after a hang-up.

    The reused process has a supervisor of its own, so that it outlasts fresh runs in between.
    """

    def __init__(self, stage: Stage, megabytes: int) -> None:
        program, self.stage = stage.program, stage
        self.python = program.python or sys.executable
        self.reusable = sys.platform == "linux" and bool(program.python or program.host)
        self.settings = stage.input.with_name("settings")
        settings: dict[str, Any] = {
            "argv": stage.argv,
            "host": stage.placed(program.host),
            "script": stage.argv[1] if program.python else None,
            "imports": program.imports,
            "path": stage.placed(program.path),
            "environment": stage.environment,
            "top": str(stage.top),
            "input": str(stage.input),
            "megabytes": megabytes,
            "output": MAX_OUTPUT,
            "grace": GRACE,
        }
        self.settings.write_bytes(marshal.dumps(settings, 4))
        self.processes: dict[bool, subprocess.Popen[bytes]] = {}

    def run(self, data: bytes, seconds: float, warmth: Warmth, wanted: Callable[[], bool]) -> Run:
        warmest = Warmth.REUSED if self.reusable else Warmth.FORKED
        warmth = Warmth.FRESH if len(data) > REUSE_BYTES else min(warmth, warmest)
        if (reused := warmth == Warmth.REUSED) not in self.processes:
            self.processes[reused] = subprocess.Popen(
                [self.python, GUESTS / "supervisor.py", self.settings],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=self.stage.folder,
                env={**os.environ, **_ENVIRONMENT},
                start_new_session=True,  # Ctrl-C must not reach it: it has the tidying to do
            )
        requests, replies = self.processes[reused].stdin, self.processes[reused].stdout
        assert requests and replies
        try:
            requests.write(marshal.dumps((data, float(seconds), int(warmth)), 4))
            requests.flush()
            while not select.select([replies], [], [], _POLL)[0]:
                if not wanted():
                    raise Cancelled
            return Run(*marshal.load(replies))
        except (EOFError, BrokenPipeError):
            self.close()
            raise MachineError("the process that runs the solution was killed") from None
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        while self.processes:
            _, process = self.processes.popitem()
            with contextlib.suppress(BrokenPipeError), process:  # closes the pipes, and waits
                pass


class Spawned:
    """A new process for every run, where there is no fork. It limits wall time, not memory."""

    def __init__(self, stage: Stage, megabytes: int) -> None:
        self.folder, self.source, self.argv = stage.folder, stage.input, stage.argv
        self.environment = {**os.environ, **_ENVIRONMENT, **stage.environment}

    def run(self, data: bytes, seconds: float, warmth: Warmth, wanted: Callable[[], bool]) -> Run:
        self.source.write_bytes(data)
        began = time.monotonic()
        with self.source.open("rb") as stdin:
            process = subprocess.Popen(
                self.argv,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=self.folder,
                env=self.environment,
                start_new_session=True,
            )
        stdout, stderr, stopped = bytearray(), bytearray(), ""
        readers = [
            threading.Thread(target=_drain, args=pair, daemon=True)
            for pair in [(process.stdout, stdout), (process.stderr, stderr)]
        ]
        try:
            for reader in readers:
                reader.start()
            while not stopped and process.poll() is None:
                if not wanted():
                    raise Cancelled
                time.sleep(0.002)
                late = time.monotonic() - began > GRACE * seconds
                stopped = "OLE" if len(stdout) > MAX_OUTPUT else "TLE" if late else ""
        finally:
            elapsed = time.monotonic() - began
            _kill_tree(process)
        for reader in readers:
            reader.join(1)
        return Run(bytes(stdout), bytes(stderr), process.returncode, elapsed, 0, stopped)

    def close(self) -> None:
        """Nothing outlives a run."""


def _drain(pipe: IO[bytes], into: bytearray) -> None:
    with pipe:
        while chunk := os.read(pipe.fileno(), 1 << 16):
            into += chunk
            del into[: -MAX_OUTPUT - 1]


def _kill_tree(process: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    elif process.poll() is None:
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    process.kill()
    process.wait()
