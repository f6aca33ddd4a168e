"""Give one run one verdict."""

from __future__ import annotations

import re
import signal
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from graphmodels.crosscheck.answers import parts_in, sole_answer
from graphmodels.crosscheck.inputs.trial import Trial
from graphmodels.crosscheck.running.run import (
    MACHINE_TROUBLE,
    MAX_OUTPUT,
    Cancelled,
    Limits,
    Program,
    Run,
    Runner,
    Warmth,
)
from graphmodels.crosscheck.running.runners import runner_for
from graphmodels.errors import MachineError
from graphmodels.problems.problem import Problem

_OUT_OF_MEMORY = re.compile(
    r"MemoryError|std::bad_alloc|heap out of memory|memory allocation of \d+ bytes failed"
)
_KEPT = 4000  # characters of output that a report holds

_local = threading.local()  # each worker thread keeps its latest runner warm


@dataclass(frozen=True, eq=False)
class Outcome:
    """What a program made of one input."""

    trial: Trial
    verdict: str
    got: str
    stderr: str
    status: int
    seconds: float
    megabytes: float
    warmth: Warmth

    @property
    def failed(self) -> bool:
        return self.verdict != "OK"

    @property
    def ending(self) -> str:
        """How a crash ended: the exception's name, the signal, or the exit status."""
        if names := re.findall(r"\b\w+(?:Error|Exception)\b", self.stderr):
            return str(names[-1])
        if -self.status in signal.valid_signals():
            return signal.strsignal(-self.status) or f"signal {-self.status}"
        return f"exit status {self.status}"

    def fails_like(self, other: Outcome) -> bool:
        return self.verdict == other.verdict and (
            self.verdict != "RE" or self.ending == other.ending
        )


@dataclass(frozen=True, eq=False)
class Judge:
    """A program, a problem and limits.

    Runs go on only while the folder `ticket` exists, so removing it cancels work in any process.
    `part` is the only part that the program answers.
    """

    problem: Problem
    program: Program | Callable[..., object]
    limits: Limits
    folder: Path
    ticket: Path
    part: int | None = None
    warmth: Warmth = Warmth.REUSED

    def __call__(self, trial: Trial) -> Outcome:
        if not self.ticket.exists():
            raise Cancelled
        data = trial.text.encode()
        run = self._runner().run(data, self.limits.seconds, self.warmth, self.ticket.exists)
        got, stderr = (text.decode(errors="replace") for text in (run.stdout, run.stderr))
        if run.status and (trouble := MACHINE_TROUBLE.search(stderr)):
            cause = trouble[1] or trouble[2]
            raise MachineError(f"cannot run the solution in {self.folder.parent}: {cause}")
        if stderr:  # name the user's file, and not our copy of it
            stderr = re.sub(rf"{re.escape(str(self.folder))}.\w+.a.b.c.", "", stderr)
        verdict = self._verdict(run, got, stderr, trial.expected)
        if len(got) > _KEPT + len(trial.expected):
            got = f"{got[: _KEPT // 2 + len(trial.expected)]}\n...\n{got[-_KEPT // 2 :]}"
        measured = run.status, run.seconds, run.megabytes, self.warmth
        return Outcome(trial, verdict, got.replace("\r\n", "\n"), stderr[-_KEPT:], *measured)

    def within(self, seconds: float) -> Judge:
        """The same judge, with a time limit of at most `seconds`."""
        return replace(self, limits=self.limits._replace(seconds=min(seconds, self.limits.seconds)))

    def _verdict(self, run: Run, got: str, stderr: str, expected: str) -> str:
        if run.stopped == "OLE" or len(run.stdout) > MAX_OUTPUT:
            return "OLE"
        heavy = run.megabytes > self.limits.megabytes
        if run.stopped == "MLE" or heavy or (run.status and _OUT_OF_MEMORY.search(stderr)):
            return "MLE"
        if run.stopped == "TLE" or run.seconds > self.limits.seconds:
            return "TLE"
        if run.status:
            return "RE"
        if run.stdout.split() == expected.encode().split():
            return "OK"
        wanted, answers = self.compared(expected, got)
        return "OK" if len(self.problem.parts) > 1 and wanted == answers else "WA"

    def compared(self, expected: str, got: str) -> tuple[list[str], list[str]]:
        """What counts in each output: every word, or in a puzzle with parts, each part's answer."""
        count, no_route = len(self.problem.parts), self.problem.no_route
        if count == 1:
            return expected.split(), got.split()
        lines = expected.splitlines()
        chosen = lines if self.part is None else lines[self.part - 1 :: count]
        wanted = [sole_answer(line, no_route) for line in chosen]
        if not all(wanted) or len(lines) > count:
            return " ".join(chosen).split(), got.split()
        parts = parts_in(got, count, no_route)
        if self.part is not None and len(parts) > 1:
            return wanted, [parts.get(self.part, "")]
        return wanted, [parts[number] for number in sorted(parts)]

    def _runner(self) -> Runner:
        key = self.folder, self.limits.megabytes, getattr(self.program, "input_names", None)
        if getattr(_local, "key", None) != key:
            release_runner()
            _local.runner = runner_for(self.program, self.folder, self.limits.megabytes)
            _local.key = key
        runner: Runner = _local.runner
        return runner


def release_runner() -> None:
    if getattr(_local, "key", None):
        _local.key = None
        _local.runner.close()
