"""Give one run one verdict."""

from __future__ import annotations

import re
import signal
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from graphmodels.errors import MachineError
from graphmodels.generating.trial import Trial
from graphmodels.problems.answers import Slot, answers_in
from graphmodels.problems.problem import Problem
from graphmodels.running.lacks import refuse_if_lacking
from graphmodels.running.project import COPY
from graphmodels.running.run import (
    MACHINE_TROUBLE,
    MAX_OUTPUT,
    Cancelled,
    Limits,
    Program,
    Run,
    Warmth,
)
from graphmodels.running.runners import runner_for

_OUT_OF_MEMORY = re.compile(
    r"MemoryError|std::bad_alloc|heap out of memory|memory allocation of \d+ bytes failed"
)
_KEPT = 4000  # characters of output that a report holds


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
    reason: str = ""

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
    `part` is the only part that the program answers. `slots` are where its answers stand, if it
    prints other numbers too.
    """

    problem: Problem
    program: Program | Callable[..., object]
    limits: Limits
    folder: Path
    ticket: Path
    part: int | None = None
    warmth: Warmth = Warmth.REUSED
    slots: tuple[Slot, ...] = ()

    def __call__(self, trial: Trial) -> Outcome:
        if not self.ticket.exists():
            raise Cancelled
        data = trial.text.encode()
        runner = runner_for(self.program, self.folder, self.limits.megabytes)
        run = runner.run(data, self.limits.seconds, self.warmth, self.ticket.exists)
        got, stderr = (text.decode(errors="replace") for text in (run.stdout, run.stderr))
        if run.status and (trouble := MACHINE_TROUBLE.search(stderr)):
            cause = trouble[1] or trouble[2]
            raise MachineError(f"cannot run the solution in {self.folder.parent}: {cause}")
        if stderr:  # name the user's files, and not our copies of them
            stderr = re.sub(rf"{re.escape(str(self.folder))}.([\w-]+.{COPY})?", "", stderr)
        if run.status > 0:
            refuse_if_lacking(stderr[-_KEPT:])
        verdict, reason = self._mishap(run, stderr), None
        if not verdict:
            if run.returned and ".0" not in trial.expected:  # 3.0 == 3, if it is not in print
                got = re.sub(r"(?<=\d)\.0(?!\S)", "", got)
            comparison, answers = self.problem.comparison, self.answers(got)
            reason = comparison.fault(trial.cases, trial.expected, answers, self.part)
            verdict = "OK" if reason is None else "WA"
        if len(got) > _KEPT + len(trial.expected):
            got = f"{got[: _KEPT // 2 + len(trial.expected)]}\n...\n{got[-_KEPT // 2 :]}"
        measured = run.status, run.seconds, run.megabytes, self.warmth, reason or ""
        return Outcome(trial, verdict, got.replace("\r\n", "\n"), stderr[-_KEPT:], *measured)

    def within(self, seconds: float) -> Judge:
        """The same judge, with a time limit of at most `seconds`."""
        return replace(self, limits=self.limits._replace(seconds=min(seconds, self.limits.seconds)))

    def _mishap(self, run: Run, stderr: str) -> str:
        if run.stopped == "OLE" or len(run.stdout) > MAX_OUTPUT:
            return "OLE"
        heavy = run.megabytes > self.limits.megabytes
        if run.stopped == "MLE" or heavy or (run.status and _OUT_OF_MEMORY.search(stderr)):
            return "MLE"
        if run.stopped == "TLE" or run.seconds > self.limits.seconds:
            return "TLE"
        return "RE" if run.status else ""

    def compared(self, expected: str, got: str) -> tuple[list[str], list[str]]:
        return self.problem.comparison.compared(expected, self.answers(got), self.part)

    def answers(self, got: str) -> str:
        """The output, less the numbers that are no answers."""
        if not self.slots:
            return got
        found = answers_in(got, self.problem.no_route or "-1")
        return "\n".join(found.get(slot, "") for slot in self.slots)
