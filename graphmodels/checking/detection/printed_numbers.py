"""Find the numbers in the output of one run that could be answers."""

from __future__ import annotations

import re

from graphmodels.checking.judge import Outcome, no_route_text
from graphmodels.problems.answer_finding import Slot, answers_in
from graphmodels.problems.problem import Problem

_NONZERO_FRACTION = re.compile(r"\.0*[1-9]")


def possible_answers(problem: Problem, run: Outcome) -> dict[Slot, str]:
    """Return each number that could be an answer, by where it stands in the output."""
    numbers = answers_in(run.got, no_route_text(problem))
    if "." in run.trial.expected:
        return numbers
    # The right answers are whole numbers, so a fraction is a timing.
    return {slot: text for slot, text in numbers.items() if not _NONZERO_FRACTION.search(text)}


def has_right_answer(problem: Problem, run: Outcome) -> bool:
    """Return whether the run ended normally and printed the right answer to some part, anywhere."""
    if not run.ended_normally:
        return False
    printed = set(possible_answers(problem, run).values())
    return not printed.isdisjoint(run.trial.expected.split())
