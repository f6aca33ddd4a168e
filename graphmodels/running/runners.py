"""Two ways to run a program: through the POSIX supervisor, or portably."""

from __future__ import annotations

import contextlib
import marshal
import os
import select
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from graphmodels.errors import MachineError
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

_POLL = 0.05
# A fixed hash seed makes the order of sets, and so a verdict, repeatable.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": "1", "PYTHONUTF8": "1"}


_latest = threading.local()


def runner_for(program: Program | Callable[..., object], folder: Path, megabytes: int) -> Runner:
    """Each thread keeps its latest runner warm."""
    key = folder, megabytes, getattr(program, "input_names", None)
    if getattr(_latest, "key", None) != key:
        release_runner()
        if isinstance(program, Program):
            kind = Supervised if hasattr(os, "fork") else Spawned
            _latest.runner = kind(program, Path(tempfile.mkdtemp(dir=folder)), megabytes)
        else:
            _latest.runner = Called(program)
        _latest.key = key
    runner: Runner = _latest.runner
    return runner


def release_runner() -> None:
    if getattr(_latest, "key", None):
        _latest.key = None
        _latest.runner.close()


def _environment(program: Program) -> dict[str, str]:
    inherited = os.environ.get("PYTHONPATH")
    path = os.pathsep.join(filter(None, [*program.path, inherited]))
    return {"PYTHONPATH": path} if program.path else {}


class Supervised:
    """The checker's end of the pipes to a supervisor, which is started again after a hang-up."""

    def __init__(self, program: Program, scratch: Path, megabytes: int) -> None:
        folder, source, argv = program.unpack(scratch)
        self.python = program.python or sys.executable
        self.folder, self.settings = folder, scratch / "settings"
        settings: dict[str, Any] = {
            "argv": argv,
            "script": argv[1] if program.python else None,
            "imports": program.imports,
            "path": program.path,
            "environment": _environment(program),
            "folder": str(folder),
            "input": str(source),
            "megabytes": megabytes,
            "output": MAX_OUTPUT,
            "grace": GRACE,
        }
        self.settings.write_bytes(marshal.dumps(settings, 4))
        self.process: subprocess.Popen[bytes] | None = None

    def run(self, data: bytes, seconds: float, warmth: Warmth, wanted: Callable[[], bool]) -> Run:
        if self.process is None:
            self.process = subprocess.Popen(
                [self.python, Path(__file__).with_name("supervisor.py"), self.settings],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=self.folder,
                env={**os.environ, **_ENVIRONMENT},
                start_new_session=True,  # Ctrl-C must not reach it: it has the tidying to do
            )
        requests, replies = self.process.stdin, self.process.stdout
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
        process, self.process = self.process, None
        if process:
            with contextlib.suppress(BrokenPipeError), process:  # closes the pipes, and waits
                pass


class Spawned:
    """A new process for every run, where there is no fork. It limits wall time, not memory."""

    def __init__(self, program: Program, scratch: Path, megabytes: int) -> None:
        self.folder, self.source, self.argv = program.unpack(scratch)
        self.environment = {**os.environ, **_ENVIRONMENT, **_environment(program)}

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
