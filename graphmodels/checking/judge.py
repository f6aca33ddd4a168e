"""Give one run one verdict: run the program, classify how it ended, and compare its output."""

from __future__ import annotations

import os
import re
import signal
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from graphmodels.checking.excerpts import Cut, without_middle
from graphmodels.checking.verdict import Verdict
from graphmodels.generating.trial import Trial
from graphmodels.problems.answer_finding import Slot, answers_in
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
    Runner,
    Warmth,
)
from graphmodels.running.runners import runner_for
from graphmodels.running.scratch import with_users_paths
from graphmodels.running.tracebacks import without_our_frames
from graphmodels.text import printed_text

#: What Python or Java, C++, Node and Rust say when an allocation fails.
_OUT_OF_MEMORY = re.compile(
    r"MemoryError|std::bad_alloc|heap out of memory|memory allocation of \d+ bytes failed"
)
_SANITIZER_ERROR = re.compile(r"AddressSanitizer: [\w-]+")
_EXCEPTION_NAME = re.compile(r"\b\w+(?:Error|Exception)\b")
#: The ".0" at the end of a whole number that is written as a float.
_ZERO_FRACTION = re.compile(r"(?<=\d)\.0(?!\S)")
#: A report holds this many characters of stderr, and of stdout beyond the right answer's length.
_KEPT_CHARACTERS = 4000
#: A program may print this many bytes, and so many more for each byte of the right answer. It may
#: well write 0.000000000000 for 0.
_SPARE_OUTPUT = 1 << 20
_OUTPUT_PER_BYTE = 16


@dataclass(frozen=True, eq=False)
class Outcome:
    """One run of a program on one input, with its verdict.

    `got` is the output, shortened if it is very long, and `stderr` is the end of the error output.
    `status` is the exit status, or minus the number of the signal that ended the run. `reason` says
    why an answer is wrong, where that is not plain to see. `cut` says how `got` was shortened.
    """

    trial: Trial
    verdict: Verdict
    got: str
    stderr: str
    status: int
    seconds: float
    megabytes: float
    warmth: Warmth
    reason: str = ""
    cut: Cut | None = None

    @property
    def failed(self) -> bool:
        return self.verdict != Verdict.OK

    @property
    def ended_normally(self) -> bool:
        """Whether the program neither crashed nor exceeded a limit. Its answer may be wrong."""
        return self.verdict in (Verdict.OK, Verdict.WA)

    @property
    def ending(self) -> str:
        """How a crash ended: the exception's name, the signal, or the exit status."""
        memory_error = _SANITIZER_ERROR.search(self.stderr)
        if memory_error:
            return memory_error[0]
        exceptions: list[str] = _EXCEPTION_NAME.findall(self.stderr)
        if exceptions:
            return exceptions[-1]
        signal_number = -self.status
        if signal_number in signal.valid_signals():
            return signal.strsignal(signal_number) or f"signal {signal_number}"
        return f"exit status {self.status}"

    def fails_like(self, other: Outcome) -> bool:
        """Return whether both have the same verdict and, if they crashed, the same ending."""
        if self.verdict != other.verdict:
            return False
        return self.verdict != Verdict.RE or self.ending == other.ending


@dataclass(frozen=True, eq=False)
class Judge:
    """A program, a problem and limits. Call it with a Trial to get an Outcome.

    Attributes
    ----------
    folder
        The scratch folder of the check.
    ticket
        Runs go on only while this folder exists, so removing it cancels work in any process.
    part
        The only part of a puzzle that the program answers, if it does not answer all.
    warmth
        How the program is started.
    slots
        Where its answers stand in its output, if it prints other numbers too.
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
        """Judge the program on one input. Raise CannotRun if it lacks a dependency."""
        run = self.run(trial)
        output = _output_of(run, trial.expected)
        stderr = self.stderr_of(run)

        reason = ""
        verdict = self._classify(trial, run, stderr)
        if verdict is None:
            verdict, reason = self._compare(trial, output)

        got, cut = _for_report(output, trial.expected)
        return Outcome(
            trial=trial,
            verdict=verdict,
            got=got,
            stderr=stderr[-_KEPT_CHARACTERS:],
            status=run.status,
            seconds=run.seconds,
            megabytes=run.megabytes,
            warmth=self.warmth,
            reason=reason,
            cut=cut,
        )

    def run(self, trial: Trial) -> Run:
        """Run the program once, and give no verdict."""
        if not self._is_wanted():
            raise Cancelled
        request = Request(
            data=trial.text.encode(),
            seconds=self.limits.seconds,
            max_output=_output_limit(trial),
            warmth=self.warmth,
        )
        return self.runner().run(request, self._is_wanted)

    def runner(self) -> Runner:
        """Return this thread's runner for the program, and make it if there is none yet."""
        return runner_for(self.program, self.folder, self.limits.megabytes)

    def _is_wanted(self) -> bool:
        return os.path.isdir(self.ticket)  # On Windows, this is quicker than Path.exists.

    def _classify(self, trial: Trial, run: Run, stderr: str) -> Verdict | None:
        """Return the first of OLE, MLE, TLE and RE that applies, or None if the run ended normally.

        A program that crashed because this machine lacks a dependency gets no verdict at all.
        """
        exited_with_error = run.status > 0  # A negative status is that of a signal.
        if exited_with_error:
            refuse_if_lacking(stderr[-_KEPT_CHARACTERS:])
        crashed = run.status != 0

        if run.stopped == Verdict.OLE or len(run.stdout) > _output_limit(trial):
            return Verdict.OLE
        if run.stopped == Verdict.MLE or run.megabytes > self.limits.megabytes:
            return Verdict.MLE
        if crashed and _OUT_OF_MEMORY.search(stderr):
            return Verdict.MLE
        if run.stopped == Verdict.TLE or run.seconds > self.limits.seconds:
            return Verdict.TLE
        if crashed:
            return Verdict.RE
        return None

    def _compare(self, trial: Trial, output: str) -> tuple[Verdict, str]:
        """Return OK or WA for an output, and the reason for a WA if there is one to give."""
        answers = self._answers_only(output)
        reason = self.problem._comparison.fault(trial.cases, trial.expected, answers, self.part)
        if reason is None:
            return Verdict.OK, ""
        return Verdict.WA, reason

    def compared(self, expected: str, got: str) -> tuple[list[str], list[str]]:
        """Return the words that count in the right output, and those in the program's."""
        return self.problem._comparison.compared(expected, self._answers_only(got), self.part)

    def _answers_only(self, output: str) -> str:
        """Return the output without the numbers that are not answers."""
        if not self.slots:
            return output
        numbers = answers_in(output, no_route_text(self.problem))
        return "\n".join(numbers.get(slot, "") for slot in self.slots)

    def stderr_of(self, run: Run) -> str:
        """Return the error output as the program's author would see it, with no path of ours.

        Raise an error if it shows that the machine is at fault, as when the disk is full.
        """
        if not run.stderr:
            return ""
        stderr = printed_text(run.stderr)
        crashed = run.status != 0
        trouble = MACHINE_TROUBLE.search(stderr) if crashed else None
        if trouble:
            from_supervisor, from_program = trouble.groups()
            cause = from_supervisor or from_program
            message = f"cannot run the solution in {self.folder.parent}: {cause}"
            raise machine_trouble(message, self.confinement)
        return with_users_paths(without_our_frames(stderr), self.folder)

    @property
    def confinement(self) -> Confinement:
        """What the program may touch. A function runs in our own process, and is not confined."""
        if isinstance(self.program, Program):
            return self.program.confinement
        return Confinement()

    def with_warmth(self, warmth: Warmth) -> Judge:
        return replace(self, warmth=warmth)

    def with_time_limit(self, seconds: float) -> Judge:
        return replace(self, limits=self.limits._replace(seconds=seconds))

    def within(self, seconds: float) -> Judge:
        """Return the same judge, with a time limit of at most `seconds`."""
        return self.with_time_limit(min(seconds, self.limits.seconds))


def no_route_text(problem: Problem) -> str:
    """Return the answer that means "no route", which is looked for in an output like a number."""
    return problem.no_route or "-1"


def _output_of(run: Run, expected: str) -> str:
    """Return the output as text. A function that returns 3.0 has answered 3, since 3.0 == 3."""
    output = printed_text(run.stdout)
    if run.returned and ".0" not in expected:
        return _ZERO_FRACTION.sub("", output)
    return output


def _output_limit(trial: Trial) -> int:
    return _SPARE_OUTPUT + _OUTPUT_PER_BYTE * len(trial.expected)


def _for_report(output: str, expected: str) -> tuple[str, Cut | None]:
    """Return the output without its middle, if it is far too long."""
    room_for_answer = _OUTPUT_PER_BYTE * len(expected)  # The first wrong word must not be cut.
    half = _KEPT_CHARACTERS // 2
    return without_middle(output, head=half + room_for_answer, tail=half)
