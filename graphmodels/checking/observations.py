"""Patterns in a sample of runs. Each is stated only where every failure in the sample shows it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from graphmodels.arrays import Mask
from graphmodels.checking.judge import Judge, Outcome
from graphmodels.generating.scores import Terrain
from graphmodels.generating.trial import SMALL
from graphmodels.modeling.union import DisjointUnion
from graphmodels.running.run import GRACE, Program
from graphmodels.running.versions import version_of

ENOUGH = 4  # failures, before anything is called a pattern
CHANCE = 0.01  # how likely a trait may be to show in all failures by luck
_STOPPED = 0.95 * GRACE  # times the limit, past which a run was cut short


def observe(judge: Judge, failure: Outcome, sample: Sequence[Outcome]) -> Iterator[str]:
    runs = list({outcome.trial.text: outcome for outcome in [*sample, failure]}.values())
    failing = [outcome for outcome in runs if outcome.failed]
    if failure.reason:
        yield failure.reason
    if failure.verdict == "RE":
        yield f"the crash is: {failure.ending}"
        if isinstance(judge.program, Program) and judge.program.interpreter:
            version = version_of(judge.program.interpreter)
            yield f"it ran with {version}; code that needs a newer version crashes too"
    if failure.verdict in ("TLE", "MLE"):
        yield from measured(judge, [failure])
    endless = failure.seconds > _STOPPED * judge.limits.seconds
    if failure.verdict == "TLE" and failure.trial.small and endless:
        yield "the input is small, so this is an endless loop or a search that revisits states"
    smaller = sum(run.trial.cells < failure.trial.cells for run in runs)
    if len(failing) == 1 and smaller >= 50 and failure.trial.cells > SMALL // 4:
        yield (
            f"right on {smaller} smaller inputs: look for an overflow, an array that is too "
            "short, or an infinity that is too small"
        )
    if all(outcome.verdict == "WA" for outcome in failing):
        yield from _of_answers(judge, failing, runs)
    if ENOUGH <= len(failing) < len(runs):
        yield from _of_inputs(judge, [run for run in runs if run.trial.small])


def measured(judge: Judge, runs: Sequence[Outcome]) -> list[str]:
    """What the worst of these runs took beside the limits, and whether that is borderline."""
    limits = judge.limits
    seconds, megabytes = max(run.seconds for run in runs), max(run.megabytes for run in runs)
    took = f"it took {seconds:.2f} s" + (f" and {megabytes:.0f} MB" if megabytes else "")
    if seconds > _STOPPED * limits.seconds:
        took = f"it was stopped after {seconds:.2f} s"
    elif seconds < limits.seconds and any(run.verdict == "TLE" for run in runs):
        took = f"it was stopped while it waited, after {seconds:.2f} s of CPU"
    told = f"{took}; the limits were {limits.seconds:g} s and {limits.megabytes} MB"
    return [*borderline(judge, seconds, megabytes), told]


def borderline(judge: Judge, seconds: float, megabytes: float) -> Iterator[str]:
    limits, caveat = judge.limits, "so another run or machine may decide otherwise"
    if 1 / GRACE < seconds / limits.seconds < _STOPPED:
        yield f"borderline: {seconds:.2f} s against a limit of {limits.seconds:g} s, {caveat}"
    if 0.9 < megabytes / limits.megabytes < 1.1:
        yield f"borderline: {megabytes:.0f} MB against a limit of {limits.megabytes} MB, {caveat}"


def _of_answers(judge: Judge, failing: list[Outcome], runs: list[Outcome]) -> Iterator[str]:
    pairs = [judge.compared(run.trial.expected, run.got) for run in failing]
    seen = f"in all {len(pairs)} failing runs" if len(pairs) > 1 else "here"
    if not any(run.got.strip() for run in failing):
        yield f"prints nothing ({seen})"
    elif len(runs) >= 20 and len({run.got for run in runs}) == 1:
        yield f"prints the same for all {len(runs)} inputs tried: does it read its input?"
    elif all(len(got) > len(want) and got[-len(want) :] == want for want, got in pairs):
        yield f"right on its last line, but prints debug output before it ({seen})"
    elif all(len(got) > len(want) and got[: len(want)] == want for want, got in pairs):
        yield f"right on its first line, but prints debug output after it ({seen})"
    elif (
        len(pairs) >= ENOUGH
        and not judge.problem.route
        and all(len(want) == len(got) for want, got in pairs)
    ):
        wrong = [
            (a, b)
            for want, got in pairs
            for a, b in zip(want, got, strict=True)
            if not judge.problem.comparison.agree(a, b)
        ]
        for pattern in _of_numbers(wrong, judge.problem.no_route):
            yield f"{pattern} ({seen})"


def _of_numbers(wrong: list[tuple[str, str]], no_route: str | None) -> Iterator[str]:
    numeric = all(re.fullmatch(r"-?[0-9]{1,30}", word) for pair in wrong for word in pair)
    errors = {int(got) - int(want) for want, got in wrong} if numeric else set()
    if all(got == no_route for _, got in wrong):
        yield f"prints {no_route} although there is a route"
    elif all(want == no_route for want, _ in wrong):
        yield "wrong only where there is no route"
    elif len(errors) == 1:
        yield f"always {abs(min(errors))} too {'low' if min(errors) < 0 else 'high'}"
    elif numeric:
        # No route is dearer than any route.
        high = {
            got == no_route or (want != no_route and int(got) > int(want)) for want, got in wrong
        }
        if len(high) == 1:
            yield "never too low" if high.pop() else "never too high"


def _of_inputs(judge: Judge, runs: list[Outcome]) -> Iterator[str]:
    runs = [run for run in runs if len(run.trial.cases) == 1]
    unrouted = [run for run in runs if judge.problem.no_route in run.trial.expected.split()]
    if not any(run.failed for run in unrouted):  # compare like with like
        runs = [run for run in runs if run not in unrouted]
    failed = np.array([run.failed for run in runs], bool)
    if min(failed.sum(), (~failed).sum()) < ENOUGH:
        return
    traits = [
        (trait[~failed].mean(), text, trait.sum())
        for text, trait in _traits(judge, runs).items()
        if trait[failed].all()
    ]
    for share, text, count in sorted(traits)[:2]:
        luck = math.comb(count, failed.sum()) / math.comb(len(runs), failed.sum())  # Fisher's test
        if share < 0.6 and luck < CHANCE:
            yield (
                f"fails only where {text} (all {failed.sum()} failing runs, "
                f"but {share:.0%} of {(~failed).sum()} passing ones)"
            )


def _traits(judge: Judge, runs: list[Outcome]) -> dict[str, Mask]:
    cases = [run.trial.cases[0] for run in runs]
    graphs = [judge.problem.graph(case, judge.part or 1) for case in cases]
    terrain = Terrain(DisjointUnion(graphs))
    routed = np.isfinite(terrain.cost)
    traits = {
        "every best route enters a place that was reached sooner in another state": routed
        & (terrain.late() > 0),
    }
    if cases[0].codes.size and cases[0].codes.ndim == 2:
        traits["the grid is a single row or column"] = np.array([1 in c.codes.shape for c in cases])
        traits["the grid is not square"] = np.array([case.rows != case.cols for case in cases])
    answers = np.array([run.trial.expected.strip() for run in runs])
    first = answers[[run.failed for run in runs]][0]
    traits[f"the answer is {' '.join(first.split())}"] = answers == first
    names = graphs[0]._move_names
    if all(graph._move_names == names for graph in graphs):
        for move, name in enumerate(names):
            verb = "moves" if name in ("up", "right", "down", "left") else "makes the move"
            if names.count(name) == 1:
                traits[f"every best route {verb} {name}"] = routed & (terrain.uses(move) > 0)
    return traits
