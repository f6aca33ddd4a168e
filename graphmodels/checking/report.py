"""The result of checking one solution."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from graphmodels.checking.counterexample import Counterexample
from graphmodels.checking.report_text import details_of
from graphmodels.checking.right_answers import RightDistances, right_distances
from graphmodels.checking.verdict import Verdict
from graphmodels.problems.problem import Problem
from graphmodels.text import plural


@dataclass(frozen=True, repr=False)
class Report:
    """What a check found. ``str(report)`` tells it as the command does.

    Attributes
    ----------
    problem
        The problem that the solution was checked against.
    verdict
        OK, WA, RE, TLE, MLE, OLE or CE, or ERROR for a solution in a class that could not be run.
        It equals that string.
    cases
        The inputs run, up to and including the first failure; `coverage` counts them by kind.
    counterexample
        The simplest failing input that was found, or None.
    seed
        The seed of the inputs, or None if none were generated.
    seconds
        How long the whole check took.
    flaky
        Whether the same input gave different verdicts.
    observations
        The `hints`, and then anything else that is worth knowing.
    message
        The compiler's output, for CE.
    conclusive
        False if `time`, `cases` or `max_cells` allowed too little for a pass to mean something.
    hints
        What the runs show about the failure, as sentences. The most useful one is first.
    """

    problem: Problem
    verdict: Verdict
    cases: int = 0
    counterexample: Counterexample | None = None
    seed: int | None = None
    seconds: float = 0
    flaky: bool = False
    coverage: Mapping[str, int] = field(default_factory=dict)
    observations: tuple[str, ...] = ()
    message: str = ""
    conclusive: bool = True
    hints: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        # A user may give the verdict as a plain string.
        object.__setattr__(self, "verdict", Verdict(self.verdict))

    @property
    def ok(self) -> bool:
        """Whether no failure was found."""
        return self.verdict == Verdict.OK

    def assert_ok(self) -> None:
        """Fail a test, unless the solution passed.

        Raises
        ------
        AssertionError
            With the whole report.

        Examples
        --------
        >>> report = check(2665, get_problem(2665).answer, cases=5)
        >>> report.assert_ok()
        """
        __tracebackhide__ = True  # pytest then points at the caller's line
        if not self.ok:
            raise AssertionError(str(self))

    def to_json(self) -> dict[str, Any]:
        """Give what ``check --json`` prints.

        Returns
        -------
        dict

        Examples
        --------
        >>> report = check(2665, get_problem(2665).answer, cases=5)
        >>> report.to_json()["verdict"]
        'OK'
        """
        counterexample = None
        if self.counterexample:
            counterexample = self.counterexample._to_json()
        return {
            "problem": self.problem.id,
            "verdict": self.verdict.value,
            "cases": self.cases,
            "counterexample": counterexample,
            "seed": self.seed,
            "seconds": round(self.seconds, 3),
            "flaky": self.flaky,
            "coverage": {str(kind): cases for kind, cases in self.coverage.items()},
            "observations": list(self.observations),
            "message": self.message,
            "conclusive": self.conclusive,
            "hints": list(self.hints),
            "distances": self._distances.entries if self._distances else None,
        }

    @cached_property
    def _distances(self) -> RightDistances | None:
        """The right distances on the input of a wrong answer, if they are few enough to read."""
        if self.counterexample is None or self.verdict != Verdict.WA:
            return None
        return right_distances(self.problem, self.counterexample)

    def _headline(self) -> str:
        """Return the first line of the report."""
        headline = f"{self.verdict}: {self.verdict.meaning}"
        if self.flaky:
            headline += " (flaky)"
        if self.cases:
            preposition = "in" if self.ok else "after"
            headline += f" {preposition} {plural(self.cases, 'case')}"
        if self.seed is not None:
            headline += f" (seed {self.seed})"
        if self.cases and not self.conclusive:
            question = "whether it is right" if self.ok else "whether it is also wrong"
            headline += f", but too little was run to tell {question}"
        return headline

    def __str__(self) -> str:
        return f"{self._headline()}\n\n{details_of(self)}"

    def __repr__(self) -> str:
        return f"<Report {self._headline()}>"
