"""Describe a failure, and the patterns that a sample of other runs shows.

A pattern is stated only if every failure in the sample shows it.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from graphmodels.arrays import Mask
from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.verdict import LIMIT_VERDICTS, Verdict
from graphmodels.generating.scores import Terrain
from graphmodels.generating.trial import SMALL
from graphmodels.modeling.union import DisjointUnion
from graphmodels.running.run import GRACE, Program
from graphmodels.running.versions import version_of

#: A run that took more than so many times its limit was stopped by us, and did not end.
_STOPPED_RATIO = 0.95 * GRACE
#: Memory is borderline between these shares of its limit.
_BORDERLINE_MEMORY_FROM = 0.9
_BORDERLINE_MEMORY_TO = 1.1

#: Nothing is called a pattern on fewer runs than this.
_MIN_RUNS_FOR_A_PATTERN = 4
#: After so many runs with the same output, we ask whether the program reads its input.
_MIN_RUNS_WITH_ONE_OUTPUT = 20
#: An overflow is suspected if the one failure is larger than this size, and so many smaller pass.
_OVERFLOW_SIZE = SMALL // 4
_OVERFLOW_MIN_PASSES = 50

#: The most traits of the failing inputs that a report names.
_MAX_TRAITS = 2
#: A trait says little if at least this share of the passing inputs has it too.
_COMMON_TRAIT_SHARE = 0.6
#: A trait is named only if the chance that all failures have it by luck is below this.
_SIGNIFICANCE = 0.01

_INTEGER = re.compile(r"-?[0-9]{1,30}")
_DIRECTIONS = ("up", "right", "down", "left")
_FLAT_GRID_DIMENSIONS = 2


def observe(judge: Judge, failure: Outcome, sample: Sequence[Outcome]) -> Iterator[str]:
    """Yield notes on a failure, and on what it has in common with those in the sample."""
    run_of_each_input = {run.trial.text: run for run in [*sample, failure]}
    runs = list(run_of_each_input.values())
    failing = [run for run in runs if run.failed]

    yield from _notes_on_the_run(judge, failure)
    if len(failing) == 1:
        yield from _notes_on_a_single_failure(failure, runs)
    if all(run.verdict == Verdict.WA for run in failing):
        yield from _notes_on_wrong_answers(judge, failing, runs)
    if _MIN_RUNS_FOR_A_PATTERN <= len(failing) < len(runs):
        yield from _notes_on_failing_inputs(judge, runs)


def measured(judge: Judge, runs: Sequence[Outcome]) -> list[str]:
    """Return notes on the most time and memory that these runs took, beside the limits."""
    limits = judge.limits
    seconds = max(run.seconds for run in runs)
    megabytes = max(run.megabytes for run in runs)
    timed_out = any(run.verdict == Verdict.TLE for run in runs)

    if seconds > _STOPPED_RATIO * limits.seconds:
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
    was_stopped = failure.seconds > _STOPPED_RATIO * judge.limits.seconds
    if failure.verdict == Verdict.TLE and failure.trial.small and was_stopped:
        yield "the input is small, so this is an endless loop or a search that revisits states"


def _notes_on_a_single_failure(failure: Outcome, runs: list[Outcome]) -> Iterator[str]:
    """Yield a hint if the only failing input differs from many passing ones by its size."""
    size = failure.trial.cells
    smaller = [run for run in runs if run.trial.cells < size]
    if len(smaller) >= _OVERFLOW_MIN_PASSES and size > _OVERFLOW_SIZE:
        yield (
            f"right on {len(smaller)} smaller inputs: look for an overflow, an array that is too "
            "short, or an infinity that is too small"
        )


class _ComparedWords(NamedTuple):
    """The words of the right output and of the solution's, as the judge compared them."""

    expected: list[str]
    got: list[str]

    @property
    def same_length(self) -> bool:
        return len(self.got) == len(self.expected)

    @property
    def right_after_extra_words(self) -> bool:
        length = len(self.expected)
        return len(self.got) > length and self.got[-length:] == self.expected

    @property
    def right_before_extra_words(self) -> bool:
        length = len(self.expected)
        return len(self.got) > length and self.got[:length] == self.expected


class _WrongWord(NamedTuple):
    expected: str
    got: str


def _notes_on_wrong_answers(
    judge: Judge, failing: list[Outcome], runs: list[Outcome]
) -> Iterator[str]:
    """Yield what all the wrong outputs have in common, if anything."""
    outputs = [_ComparedWords(*judge.compared(run.trial.expected, run.got)) for run in failing]
    evidence = f"in all {len(failing)} failing runs" if len(failing) > 1 else "here"
    distinct_outputs = {run.got for run in runs}

    if not any(run.got.strip() for run in failing):
        yield f"prints nothing ({evidence})"
    elif len(runs) >= _MIN_RUNS_WITH_ONE_OUTPUT and len(distinct_outputs) == 1:
        yield f"prints the same for all {len(runs)} inputs tried: does it read its input?"
    elif all(output.right_after_extra_words for output in outputs):
        yield f"right on its last line, but prints debug output before it ({evidence})"
    elif all(output.right_before_extra_words for output in outputs):
        yield f"right on its first line, but prints debug output after it ({evidence})"
    elif len(failing) >= _MIN_RUNS_FOR_A_PATTERN and _compare_word_by_word(judge, outputs):
        pattern = _pattern_in(_wrong_words(judge, outputs), no_route=judge.problem.no_route)
        if pattern:
            yield f"{pattern} ({evidence})"


def _compare_word_by_word(judge: Judge, outputs: list[_ComparedWords]) -> bool:
    """Return whether each printed word has one right word. In a route it does not."""
    return not judge.problem.route and all(output.same_length for output in outputs)


def _wrong_words(judge: Judge, outputs: list[_ComparedWords]) -> list[_WrongWord]:
    wrong = []
    for output in outputs:
        for expected, got in zip(output.expected, output.got, strict=True):
            if not judge.problem._comparison.agree(expected, got):
                wrong.append(_WrongWord(expected, got))
    return wrong


def _pattern_in(wrong: list[_WrongWord], no_route: str | None) -> str | None:
    """Describe how all these words are wrong. `no_route` is the answer if there is no route."""
    if all(word.got == no_route for word in wrong):
        return f"prints {no_route} although there is a route"
    if all(word.expected == no_route for word in wrong):
        return "wrong only where there is no route"
    if all(_INTEGER.fullmatch(word.expected) and _INTEGER.fullmatch(word.got) for word in wrong):
        return _pattern_in_integers(wrong, no_route)
    return None


def _pattern_in_integers(wrong: list[_WrongWord], no_route: str | None) -> str | None:
    errors = {int(word.got) - int(word.expected) for word in wrong}
    if len(errors) == 1:
        [error] = errors
        direction = "low" if error < 0 else "high"
        return f"always {abs(error)} too {direction}"

    too_high = [_is_too_high(word, no_route) for word in wrong]
    if all(too_high):
        return "never too low"
    if not any(too_high):
        return "never too high"
    return None


def _is_too_high(word: _WrongWord, no_route: str | None) -> bool:
    """Compare two integers, where `no_route` counts as higher than the cost of any route."""
    if word.got == no_route:
        return True
    if word.expected == no_route:
        return False
    return int(word.got) > int(word.expected)


class _SharedTrait(NamedTuple):
    """A trait of every failing input. The rarer it is among passing ones, the sooner it sorts."""

    passing_share: float
    description: str
    #: How many inputs have it, failing or passing.
    inputs: int


def _notes_on_failing_inputs(judge: Judge, runs: list[Outcome]) -> Iterator[str]:
    """Yield the traits that all failing inputs have, and that few passing ones do."""
    runs = _comparable_runs(judge, runs)
    failed = np.array([run.failed for run in runs], bool)
    failures = int(failed.sum())
    passes = len(runs) - failures
    if min(failures, passes) < _MIN_RUNS_FOR_A_PATTERN:
        return

    shared = [
        _SharedTrait(has_trait[~failed].mean(), description, inputs=has_trait.sum())
        for description, has_trait in _traits(judge, runs).items()
        if has_trait[failed].all()
    ]
    for trait in sorted(shared)[:_MAX_TRAITS]:
        # Fisher's exact test: the chance that failures which fall at random all have the trait.
        luck = math.comb(trait.inputs, failures) / math.comb(len(runs), failures)
        if trait.passing_share < _COMMON_TRAIT_SHARE and luck < _SIGNIFICANCE:
            yield (
                f"fails only where {trait.description} (all {failures} failing runs, "
                f"but {trait.passing_share:.0%} of {passes} passing ones)"
            )


def _comparable_runs(judge: Judge, runs: list[Outcome]) -> list[Outcome]:
    """Return the runs on small inputs of one case.

    If every failing input has a route, those with none are left out. Otherwise any trait of routes
    would seem to be rare among the passing inputs.
    """
    runs = [run for run in runs if run.trial.small and len(run.trial.cases) == 1]
    without_route = [run for run in runs if judge.problem.no_route in run.trial.expected.split()]
    if any(run.failed for run in without_route):
        return runs
    return [run for run in runs if run not in without_route]


def _traits(judge: Judge, runs: list[Outcome]) -> dict[str, Mask]:
    """Return each trait's description, with a mask of the runs whose input has it."""
    cases = [run.trial.cases[0] for run in runs]
    graphs = [judge.problem.graph(case, part=judge.part or 1) for case in cases]
    terrain = Terrain(DisjointUnion(graphs))
    has_route = np.isfinite(terrain.cost)
    traits: dict[str, Mask] = {}

    enters_late = has_route & (terrain.late() > 0)
    traits["every best route enters a place that was reached sooner in another state"] = enters_late

    is_flat_grid = cases[0].codes.size > 0 and cases[0].codes.ndim == _FLAT_GRID_DIMENSIONS
    if is_flat_grid:
        is_thin = np.array([1 in case.codes.shape for case in cases])
        traits["the grid is a single row or column"] = is_thin
        traits["the grid is not square"] = np.array([case.rows != case.cols for case in cases])

    answers = np.array([run.trial.expected.strip() for run in runs])
    failing_answer = next(run.trial.expected.strip() for run in runs if run.failed)
    traits[f"the answer is {' '.join(failing_answer.split())}"] = answers == failing_answer

    move_names = graphs[0]._move_names
    if all(graph._move_names == move_names for graph in graphs):
        for move, name in enumerate(move_names):
            if move_names.count(name) == 1:
                verb = "moves" if name in _DIRECTIONS else "makes the move"
                traits[f"every best route {verb} {name}"] = has_route & (terrain.uses(move) > 0)
    return traits
