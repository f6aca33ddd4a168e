"""Tell a program's own failure from one that we caused by the way in which we run it.

A program may fail because we stopped one of its writes, or because its parallel runs share a file.
It often says nothing of that, as when `fopen` fails in C. So the run is repeated under the tracer,
which records every use of a file.
"""

from __future__ import annotations

import os

from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.verdict import Verdict
from graphmodels.generating.trial import Trial
from graphmodels.running.missing_dependencies import CannotRun
from graphmodels.running.run import Program, Run, Warmth
from graphmodels.running.trace import Trace, refuse_if_denied, stopped_write

#: Tracing makes a program up to this many times slower, if it uses its files much.
_TRACING_SLOWDOWN = 5
#: A run that did not end is traced for only this many seconds.
_SECONDS_AFTER_TIMEOUT = 1


def refuse_if_hindered(judge: Judge, failure: Outcome, *, repeats: bool = True) -> None:
    """Raise CannotRun if a write was stopped, or if runs may have disturbed each other.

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
        # An empty file, such as a tool's lock file, is blamed only if the failure comes and goes.
        holds_data = os.path.isfile(path) and path.stat().st_size > 0
        may_be_cause = holds_data or not repeats
        if may_be_cause and not judge.confinement.protects(path):
            raise CannotRun(
                f"it reads {path}, which is outside our copy and was written during the check, so "
                "its runs may disturb each other. Have it use a relative path, or the folder "
                "$TMPDIR"
            )


def trace_of(judge: Judge, outcome: Outcome) -> Trace:
    """Repeat a run under the tracer, with enough time to get as far as it did before."""
    seconds: float
    if outcome.verdict == Verdict.TLE:
        seconds = _SECONDS_AFTER_TIMEOUT
    else:
        seconds = judge.limits.seconds + _TRACING_SLOWDOWN * outcome.seconds
    _, trace = traced_run(judge, outcome.trial, seconds)
    return trace


def traced_run(judge: Judge, trial: Trial, seconds: float) -> tuple[Run, Trace]:
    """Run once under the tracer. Raise CannotRun if the program tries to change a user's file."""
    tracing_judge = judge.with_warmth(Warmth.TRACED).with_time_limit(seconds)
    run = tracing_judge.run(trial)
    trace = Trace.of(run.log, judge.folder)
    for path in trace.stopped_writes():
        if judge.confinement.protects(path):
            raise stopped_write(path, judge.confinement)
    return run, trace
