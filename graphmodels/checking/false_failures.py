"""Tell a program's own failure from one that the way in which we run it has caused."""

from __future__ import annotations

import os
from dataclasses import replace

from graphmodels.checking.judge import Judge, Outcome
from graphmodels.generating.trial import Trial
from graphmodels.running.missing_dependencies import CannotRun
from graphmodels.running.run import Program, Run, Warmth
from graphmodels.running.trace import Trace, refuse_if_denied, stopped_write

_TRACING_SLOWDOWN = 5  # at most, for a program that uses its files much
_SECONDS_OF_A_HANG = 1  # for which a run that did not end is traced


def traced_run(judge: Judge, trial: Trial, seconds: float) -> tuple[Run, Trace]:
    """Raises CannotRun if the program tries to change a file of the user's."""
    limits = judge.limits._replace(seconds=seconds)
    run = replace(judge, warmth=Warmth.TRACED, limits=limits).run(trial)
    trace = Trace.of(run.log, judge.folder)
    for path in trace.stopped_writes():
        if judge.confinement.protects(path):
            raise stopped_write(path, judge.confinement)
    return run, trace


def trace_of(judge: Judge, outcome: Outcome) -> Trace:
    """Repeat a run under the tracer, with time enough to get as far as it did."""
    if outcome.verdict == "TLE":
        seconds: float = _SECONDS_OF_A_HANG
    else:
        seconds = judge.limits.seconds + _TRACING_SLOWDOWN * outcome.seconds
    return traced_run(judge, outcome.trial, seconds)[1]


def refuse_if_hindered(judge: Judge, failure: Outcome, repeats: bool = True) -> None:
    """Raise CannotRun if a write was stopped, or if runs may have disturbed each other.

    A C program whose fopen fails says nothing of it, so the failing input is run again, traced.
    `repeats` is whether the input fails every time.
    """
    if not isinstance(judge.program, Program):
        return
    trace = trace_of(judge, failure)
    stopped = trace.stopped_writes()
    if stopped:
        raise stopped_write(stopped[0], judge.confinement)
    refuse_if_denied(failure.stderr)
    for path in trace.shared_files():
        holds_data = os.path.isfile(path) and path.stat().st_size > 0  # unlike a tool's lock file
        if (holds_data or not repeats) and not judge.confinement.protects(path):
            raise CannotRun(
                f"it reads {path}, which is outside our copy and was written during the check, so "
                "its runs may disturb each other. Have it use a relative path, or the folder "
                "$TMPDIR"
            )
