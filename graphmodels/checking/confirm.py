"""Make sure of a failure before it is reported: that it repeats, and that we are the right one."""

from __future__ import annotations

import time
from dataclasses import replace

from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.report import Counterexample
from graphmodels.errors import ModelError, VerificationError
from graphmodels.generating.problem_checks import require_consistent
from graphmodels.problems.problem import Problem
from graphmodels.running.run import Program, Warmth
from graphmodels.solving.certificate import cross_verify

_BOTH_BACKENDS = 200_000  # states up to which networkx, too, checks the expected answer


def rerun(judge: Judge, failure: Outcome, warmth: Warmth = Warmth.FRESH) -> list[Outcome]:
    """Up to five more runs, fewer if they are slow."""
    runs: list[Outcome] = []
    deadline = time.monotonic() + 1
    while not runs or (len(runs) < 5 and time.monotonic() < deadline):
        runs.append(replace(judge, warmth=warmth)(failure.trial))
    return runs


def warmth_is_suspect(judge: Judge, failure: Outcome) -> bool:
    """Whether a failure that fresh runs do not show may come from how we started the program."""
    program = judge.program
    if not isinstance(program, Program) or judge.warmth == Warmth.FRESH:
        return False
    if judge.warmth == Warmth.REUSED:
        return bool(program.python or program.host)
    return bool(program.python) and all(r.failed for r in rerun(judge, failure, judge.warmth))


def certified(problem: Problem, failure: Outcome, smallest: bool = False) -> Counterexample:
    """The failure as a counterexample, once its expected answer has been proved from its text."""
    trial = failure.trial
    results = problem.solve(trial.text)
    try:
        for result in results:
            cross_verify(result.solution, _BOTH_BACKENDS)
        require_consistent(problem, trial, results)
    except VerificationError as error:  # the solution is not to blame
        cause = f"no verdict can be given: {error}\nThis shows on the input:\n{trial.text[:500]}"
        raise ModelError(cause, problem.place) from None
    return Counterexample(
        trial.text, trial.expected, failure.got, failure.stderr, trial.cells, smallest
    )
