"""Before a user's problem judges anyone, it is put to the test itself."""

from __future__ import annotations

from functools import lru_cache

from graphmodels.errors import InputError, ModelError, VerificationError
from graphmodels.generating.schedule import Batch, trials
from graphmodels.generating.trial import Trial
from graphmodels.modeling.single_state import is_ours
from graphmodels.problems.problem import Problem, Result, output_of
from graphmodels.solving.certificate import verify


@lru_cache(maxsize=8)
def vouch_for(problem: Problem) -> None:
    """Raise ModelError unless a few inputs read back as written, and their solutions verify."""
    if all(is_ours(model) for model, _ in problem.parts):
        return
    batches = [Batch(kind, 0, 2) for kind in ("degenerate", "structured", "random")]
    for trial in (trial for batch in batches for trial in trials(problem, 0, batch)):
        try:
            results = problem.solve(trial.text)
            for result in results:
                verify(result.solution)
            require_consistent(problem, trial, results)
        except (InputError, VerificationError) as error:
            cause = f"{error}\nThis shows on the input:\n{trial.text.rstrip()}"
            raise ModelError(cause, problem.place) from None


def require_consistent(problem: Problem, trial: Trial, results: list[Result]) -> None:
    """Raise VerificationError unless the problem accepts the `results` of solving a trial again."""
    comparison = problem.comparison
    fault = comparison.own_fault(trial.cases)
    if fault:
        raise VerificationError(fault)
    again = output_of(results)
    if comparison.fault(trial.cases, trial.expected, again) is not None:
        raise VerificationError(
            f"the model gives two answers, {trial.expected[:80]!r} and {again[:80]!r}. If the "
            "output holds a route, and any best one is right, declare route="
        )
