"""Work out what a failure can teach: its hints, the most useful first, and a passing twin.

A hint states only what runs have shown. Where it goes on to a cause, it says "look for".
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from graphmodels.checking.confirm import certified
from graphmodels.checking.counterexample import Counterexample
from graphmodels.checking.crashes import hints_on_crash, notes_on_crash
from graphmodels.checking.evidence import Evidence
from graphmodels.checking.exceeded_limits import hints_on_limits, measured, seems_endless
from graphmodels.checking.first_difference import FirstDifference, first_difference
from graphmodels.checking.input_summary import is_at_limit
from graphmodels.checking.input_traits import hints_on_failing_inputs
from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.large_numbers import hint_on_large_numbers
from graphmodels.checking.report import Report
from graphmodels.checking.right_answers import only_wrong_result
from graphmodels.checking.route_facts import hints_on_shared_place, hints_on_start
from graphmodels.checking.twins import TwinSearch, find_twin, hints_on_arrangement
from graphmodels.checking.verdict import LIMIT_VERDICTS, Verdict
from graphmodels.checking.wrong_answers import (
    hint_on_difference,
    hint_on_form,
    hint_on_pattern,
    may_have_lost_a_route,
)
from graphmodels.generating.trial import SMALL

#: A failure is put down to its size if it is larger than this, and so many smaller inputs pass.
_SUSPECT_SIZE = SMALL // 4
_MIN_SMALLER_PASSES = 20


def diagnosed(report: Report, judge: Judge, evidence: Evidence, *, quick_judge: Judge) -> Report:
    """Return the report with the failure's verdict, its counterexample, and hints and notes on it.

    More inputs are run under `quick_judge`, which does not wait long for one.
    """
    failure = evidence.failure
    difference = first_difference(judge, failure)
    example = counterexample_of(judge, failure)

    search = TwinSearch(twin=None, runs=[])
    arrangement_hints: Sequence[str] = []
    if _is_worth_varying(judge, failure):
        search = find_twin(judge, failure, quick_judge=quick_judge)
        arrangement_hints = list(hints_on_arrangement(judge, failure, quick_judge=quick_judge))
    evidence = replace(evidence, related=[*evidence.related, *search.runs])

    input_hints = _hints_on_input(
        judge, evidence, example, arrangement_hints=arrangement_hints, twin_hint=search.hint
    )
    notes: list[str] = []
    if failure.verdict == Verdict.WA:
        hints = _hints_on_wrong_answer(judge, evidence, difference, input_hints=input_hints)
    elif failure.verdict == Verdict.RE:
        hints = [*hints_on_crash(judge, failure), *input_hints, *_hints_on_size(evidence)]
        notes += notes_on_crash(judge, failure)
    else:
        limit_hints = hints_on_limits(judge, failure, others_passed=evidence.is_ever_right)
        hints = [*limit_hints, *input_hints]
    if failure.verdict in LIMIT_VERDICTS:
        notes += measured(judge, [failure])

    example = replace(example, twin=search.twin)
    report = replace(report, verdict=failure.verdict, counterexample=example)
    return with_remarks(report, hints=hints, notes=notes)


def counterexample_of(judge: Judge, failure: Outcome) -> Counterexample:
    """Return a failure as a counterexample that says where its output first goes wrong."""
    example = certified(judge.problem, failure)
    difference = first_difference(judge, failure)
    if difference is None:
        return replace(example, part=judge.part)

    # The position counts the words that the judge compares. It may have left some out.
    compared = judge.compared(failure.trial.expected, failure.got)
    counts_all_words = compared == (failure.trial.expected.split(), failure.got.split())
    return replace(
        example,
        case=difference.case,
        part=difference.part,
        _right_words=difference.position if counts_all_words else None,
    )


def with_remarks(report: Report, *, hints: Sequence[str] = (), notes: Sequence[str] = ()) -> Report:
    """Return the report with more hints after its own, and with more notes after its own."""
    own_notes = report.observations[len(report.hints) :]
    all_hints = (*report.hints, *hints)
    return replace(report, hints=all_hints, observations=(*all_hints, *own_notes, *notes))


def _is_worth_varying(judge: Judge, failure: Outcome) -> bool:
    """Return whether a small change to the input could teach.

    Unless a run seems endless, a change may only bring it below a limit by saving a little work.
    """
    if failure.verdict in LIMIT_VERDICTS:
        return seems_endless(judge, failure)
    return failure.trial.size <= SMALL


def _hints_on_input(
    judge: Judge,
    evidence: Evidence,
    example: Counterexample,
    *,
    arrangement_hints: Sequence[str],
    twin_hint: str | None,
) -> list[str]:
    """Return the hints on what is special about the failing input, the most telling first."""
    part = example.part or 1
    trait_hints = list(hints_on_failing_inputs(judge.problem, evidence, part=part))
    route_hints = _hints_on_routes(judge, evidence, example, has_trait=bool(trait_hints))
    hints = [*trait_hints, *route_hints, *arrangement_hints]
    has_better_hint = bool(trait_hints or arrangement_hints)
    if twin_hint and not has_better_hint:
        hints.append(twin_hint)
    return hints


def _hints_on_wrong_answer(
    judge: Judge, evidence: Evidence, difference: FirstDifference | None, *, input_hints: list[str]
) -> list[str]:
    """Order the hints: one that names a cause, what is wrong, and then where that happens."""
    form = hint_on_form(judge, evidence)
    large_numbers = hint_on_large_numbers(evidence, difference)
    if form or large_numbers:
        hints = [form, large_numbers]
    else:
        this_output = hint_on_difference(judge, evidence, difference)
        hints = [this_output, hint_on_pattern(judge, evidence)]
    hints += input_hints
    if not large_numbers:
        hints += _hints_on_size(evidence)
    return [hint for hint in hints if hint]


def _hints_on_routes(
    judge: Judge, evidence: Evidence, example: Counterexample, *, has_trait: bool
) -> Iterator[str]:
    """Yield facts about the best routes of the failing input, where they may bear on the failure.

    `has_trait` is whether another hint says already what sets the failing inputs apart.
    """
    failure = evidence.failure
    # If every answer is wrong, nothing about this one input matters.
    input_may_matter = evidence.is_ever_right or failure.verdict in LIMIT_VERDICTS
    if not (failure.trial.small and input_may_matter):
        return
    result = only_wrong_result(judge.problem, example)
    if result is None:
        return
    if not has_trait:
        yield from hints_on_start(result)
    if may_have_lost_a_route(judge, failure):
        yield from hints_on_shared_place(result)


def _hints_on_size(evidence: Evidence) -> Iterator[str]:
    """Yield a hint if all the failing inputs are large, and many smaller ones pass."""
    size = min(run.trial.size for run in evidence.failing)
    smaller = [run for run in evidence.passing_in_sample if run.trial.size < size]
    if size <= _SUSPECT_SIZE or len(smaller) < _MIN_SMALLER_PASSES:
        return
    yield (
        f"It is right on {len(smaller)} smaller inputs. Look for an array that is too short, an "
        "overflow, or an infinity that is too small."
    )
    cases = evidence.failure.trial.cases
    if not cases:
        return
    first_case = cases[0]
    for name in first_case.layout._sizes:
        if is_at_limit(first_case, name):
            yield f"Here {name} is {first_case._all_numbers[name]:,}, the most that is allowed."
