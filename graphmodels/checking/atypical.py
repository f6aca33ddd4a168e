"""Try inputs that are legal, but unlike all real ones.

A layout's `typical` says that real inputs have a narrower shape than the statement allows. The main
search keeps to that shape. If the solution passes, a short second search tries the other inputs. A
failure there becomes a note, and never decides the verdict.
"""

from __future__ import annotations

import time
from dataclasses import replace

import numpy as np

from graphmodels.checking.confirm import certified
from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.search import Progress, no_progress, search
from graphmodels.checking.settings import Settings
from graphmodels.checking.shrink import Shrinker
from graphmodels.checking.workers import Workers
from graphmodels.inputs.case import Case
from graphmodels.inputs.layout import Layout
from graphmodels.problems.problem import Problem
from graphmodels.running.run import Warmth

#: The second search gets this share of the budget, but no fewer than so many cases.
_BUDGET_SHARE = 0.1
_MIN_CASES = 10
#: The size of its largest input.
_MAX_SIZE = 150
#: Its time limit for one run, and its time for shrinking.
_RUN_SECONDS = 0.5
_SHRINK_SECONDS = 0.5


def leaving_time_for_atypical(problem: Problem, settings: Settings) -> Settings:
    """Return the settings of the main search, which leave time for the second if there is one."""
    if problem.layout.typical and settings.time:
        return replace(settings, time=(1 - _BUDGET_SHARE) * settings.time)
    return settings


def notes_on_atypical_inputs(
    workers: Workers, judge: Judge, settings: Settings, progress: Progress
) -> list[str]:
    """Search the atypical inputs, and return one note if the solution fails on any."""
    problem = replace(judge.problem, layout=_only_atypical(judge.problem.layout))
    judge = replace(judge.within(_RUN_SECONDS), problem=problem)

    progress("trying inputs that are unlike real ones")
    failure = search(workers, judge, _share_of(settings), no_progress).failure
    if failure is None:
        return []

    failure = Shrinker(judge, failure, deadline=time.time() + _SHRINK_SECONDS).polish()
    fresh_judge = judge.with_warmth(Warmth.FRESH)
    if not fresh_judge(failure.trial).failed:
        return []
    return [_note_on(problem, failure)]


def _only_atypical(layout: Layout) -> Layout:
    """Return the layout whose legal inputs are the atypical ones of this layout."""

    def rule(case: Case) -> str | None:
        if np.array_equal(layout._nearest_typical(case.codes), case.codes):
            return "it is like a real input"
        if layout.rule:
            return layout.rule(case)
        return None

    return replace(layout, typical=None, rule=rule)


def _share_of(settings: Settings) -> Settings:
    """Return the settings of the second search."""
    share = replace(settings, max_cells=min(settings.max_cells, _MAX_SIZE), finishes_required=False)
    if settings.time:
        share = replace(share, time=_BUDGET_SHARE * settings.time)
    if settings.cases:
        share = replace(share, cases=max(_MIN_CASES, int(_BUDGET_SHARE * settings.cases)))
    return share


def _note_on(problem: Problem, failure: Outcome) -> str:
    example = certified(problem, failure)
    rows = "/".join(example.input.split())
    expected = " ".join(example.expected.split())
    return (
        f"it fails ({failure.verdict.meaning}) on {rows}, where {expected} is right. "
        "That input is legal but unlike all real ones, so it does not count"
    )
