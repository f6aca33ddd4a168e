"""Give one run one verdict."""

from __future__ import annotations

import re
import signal
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from graphmodels.generating.trial import Trial
from graphmodels.problems.answers import Slot, answers_in
from graphmodels.problems.problem import Problem
from graphmodels.running.confinement import Confinement, machine_trouble
from graphmodels.running.missing_dependencies import refuse_if_lacking
from graphmodels.running.run import (
    MACHINE_TROUBLE,
    Cancelled,
    Limits,
    Program,
    Request,
    Run,
    Warmth,
)
from graphmodels.running.runners import runner_for
from graphmodels.running.scratch import with_users_paths
from graphmodels.running.tracebacks import without_our_frames

_OUT_OF_MEMORY = re.compile(
    r"MemoryError|std::bad_alloc|heap out of memory|memory allocation of \d+ bytes failed"
)
_KEPT = 4000  # characters of output that a report holds
#: A program may print this many bytes, and so many more for each byte of the right answer. It may
#: well write 0.000000000000 for 0.
_SPARE_OUTPUT = 1 << 20
_OUTPUT_PER_BYTE = 16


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
        if memory_error := re.search(r"AddressSanitizer: [\w-]+", self.stderr):
            return memory_error[0]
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
        run = self.run(trial)
        got = run.stdout.decode(errors="replace")
        stderr = self.stderr_of(run)
        if run.status > 0:
            refuse_if_lacking(stderr[-_KEPT:])
        if run.returned and ".0" not in trial.expected:  # 3.0 == 3, if it is not in print
            got = re.sub(r"(?<=\d)\.0(?!\S)", "", got)

        verdict = self._mishap(trial, run, stderr)
        reason = None
        if not verdict:
            comparison = self.problem.comparison
            reason = comparison.fault(trial.cases, trial.expected, self.answers(got), self.part)
            verdict = "OK" if reason is None else "WA"
        return Outcome(
            trial,
            verdict,
            got=_shortened(got, trial.expected).replace("\r\n", "\n"),
            stderr=stderr[-_KEPT:],
            status=run.status,
            seconds=run.seconds,
            megabytes=run.megabytes,
            warmth=self.warmth,
            reason=reason or "",
        )

    def run(self, trial: Trial) -> Run:
        """One run, with no verdict."""
        if not self.ticket.exists():
            raise Cancelled
        runner = runner_for(self.program, self.folder, self.limits.megabytes)
        request = Request(
            trial.text.encode(), self.limits.seconds, _most_output(trial), self.warmth
        )
        return runner.run(request, self.ticket.exists)

    def stderr_of(self, run: Run) -> str:
        """As its author would see it. Raises an error if it tells of trouble of the machine's."""
        if not run.stderr:
            return ""
        stderr = run.stderr.decode(errors="replace")
        trouble = MACHINE_TROUBLE.search(stderr) if run.status else None
        if trouble:
            message = f"cannot run the solution in {self.folder.parent}: {trouble[1] or trouble[2]}"
            raise machine_trouble(message, self.confinement)
        return with_users_paths(without_our_frames(stderr), self.folder)

    @property
    def confinement(self) -> Confinement:
        """A function has none."""
        return self.program.confinement if isinstance(self.program, Program) else Confinement()

    def within(self, seconds: float) -> Judge:
        """The same judge, with a time limit of at most `seconds`."""
        return replace(self, limits=self.limits._replace(seconds=min(seconds, self.limits.seconds)))

    def _mishap(self, trial: Trial, run: Run, stderr: str) -> str:
        if run.stopped == "OLE" or len(run.stdout) > _most_output(trial):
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


def _most_output(trial: Trial) -> int:
    return _SPARE_OUTPUT + _OUTPUT_PER_BYTE * len(trial.expected)


def _shortened(got: str, expected: str) -> str:
    if len(got) <= _KEPT + len(expected):
        return got
    half = _KEPT // 2
    return f"{got[: half + len(expected)]}\n...\n{got[-half:]}"
