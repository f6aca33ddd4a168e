"""Describe a failure, and the patterns that a sample of other runs shows.

A pattern is stated only if every failure in the sample shows it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from graphmodels.checking.input_traits import notes_on_failing_inputs
from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.verdict import LIMIT_VERDICTS, Verdict
from graphmodels.checking.wrong_answers import notes_on_wrong_answers
from graphmodels.generating.trial import SMALL
from graphmodels.running.run import GRACE, Program
from graphmodels.running.versions import version_of

#: A run that took more than so many times its limit was stopped by us, and did not end.
_STOPPED_RATIO = 0.95 * GRACE
#: Memory is borderline between these shares of its limit.
_BORDERLINE_MEMORY_FROM = 0.9
_BORDERLINE_MEMORY_TO = 1.1

#: An overflow is suspected if the one failure is larger than this size, and so many smaller pass.
_OVERFLOW_SIZE = SMALL // 4
_OVERFLOW_MIN_PASSES = 50


def observe(judge: Judge, failure: Outcome, sample: Sequence[Outcome]) -> Iterator[str]:
    """Yield notes on a failure, and on what it has in common with those in the sample."""
    # An input that was run twice counts once.
    run_of_each_input = {run.trial.text: run for run in [*sample, failure]}
    runs = list(run_of_each_input.values())
    failing = [run for run in runs if run.failed]

    yield from _notes_on_the_run(judge, failure)
    if len(failing) == 1:
        yield from _notes_on_a_single_failure(failure, runs)
    if all(run.verdict == Verdict.WA for run in failing):
        yield from notes_on_wrong_answers(judge, runs)
    yield from notes_on_failing_inputs(judge, runs)


def measured(judge: Judge, runs: Sequence[Outcome]) -> list[str]:
    """Return notes on the most time and memory that these runs took, beside the limits."""
    limits = judge.limits
    seconds = max(run.seconds for run in runs)
    megabytes = max(run.megabytes for run in runs)
    timed_out = any(run.verdict == Verdict.TLE for run in runs)

    if _was_stopped(judge, seconds):
        usage = f"it was stopped after {seconds:.2f} s"
    elif timed_out and seconds < limits.seconds:
        usage = f"it was stopped while it waited, after {seconds:.2f} s of CPU"
    elif megabytes:
        usage = f"it took {seconds:.2f} s and {megabytes:.0f} MB"
    else:
        usage = f"it took {seconds:.2f} s"
    return [
        *borderline(judge, seconds=seconds, megabytes=megabytes),
        f"{usage}; the limits were {limits.seconds:g} s and {limits.megabytes} MB",
    ]


def borderline(judge: Judge, *, seconds: float, megabytes: float) -> Iterator[str]:
    """Yield a warning for each measure that is near its limit, on either side."""
    limits = judge.limits
    caveat = "so another run or machine may decide otherwise"
    if 1 / GRACE < seconds / limits.seconds < _STOPPED_RATIO:
        yield f"borderline: {seconds:.2f} s against a limit of {limits.seconds:g} s, {caveat}"
    if _BORDERLINE_MEMORY_FROM < megabytes / limits.megabytes < _BORDERLINE_MEMORY_TO:
        yield f"borderline: {megabytes:.0f} MB against a limit of {limits.megabytes} MB, {caveat}"


def _was_stopped(judge: Judge, seconds: float) -> bool:
    return seconds > _STOPPED_RATIO * judge.limits.seconds


def _notes_on_the_run(judge: Judge, failure: Outcome) -> Iterator[str]:
    """Yield what the failing run shows by itself."""
    if failure.reason:
        yield failure.reason
    if failure.verdict == Verdict.RE:
        yield f"the crash is: {failure.ending}"
        if isinstance(judge.program, Program) and judge.program.interpreter:
            version = version_of(judge.program.interpreter)
            yield f"it ran with {version}; code that needs a newer version crashes too"
    if failure.verdict in LIMIT_VERDICTS:
        yield from measured(judge, [failure])
    was_stopped = _was_stopped(judge, failure.seconds)
    if failure.verdict == Verdict.TLE and failure.trial.small and was_stopped:
        yield "the input is small, so this is an endless loop or a search that revisits states"


def _notes_on_a_single_failure(failure: Outcome, runs: list[Outcome]) -> Iterator[str]:
    """Yield a hint if the only failing input differs from many passing ones by its size."""
    size = failure.trial.size
    smaller = [run for run in runs if run.trial.size < size]
    if len(smaller) >= _OVERFLOW_MIN_PASSES and size > _OVERFLOW_SIZE:
        yield (
            f"right on {len(smaller)} smaller inputs: look for an overflow, an array that is too "
            "short, or an infinity that is too small"
        )
