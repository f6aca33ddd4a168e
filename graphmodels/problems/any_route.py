"""Outputs that hold a route, where any best one is right."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from graphmodels.compare.their_route import judged_route
from graphmodels.inputs.case import Case
from graphmodels.problems.answers import Words
from graphmodels.solving.solution import Solution, solve

if TYPE_CHECKING:
    from graphmodels.problems.problem import Problem

#: From a case and the words of an output, the route: cells, nodes or states. None if it has none.
RouteReader = Callable[[Case, list[str]], Sequence[Any] | None]


@dataclass(frozen=True)
class AnyRoute(Words):
    """The route must be legal and best, and the output what we would print for that route."""

    problem: Problem
    reader: RouteReader

    def fault(
        self, cases: Sequence[Case], expected: str, got: str, part: int | None = None
    ) -> str | None:
        if super().fault(cases, expected, got) is None:
            return None
        lines = (line for line in got.splitlines() if line.strip())
        for number, case in enumerate(cases, 1):
            solution = solve(self.problem.graph(case))
            ours = self.problem._result(case, solution, 1, number).line
            own = "\n".join(islice(lines, None if number == len(cases) else ours.count("\n") + 1))
            if (
                super().fault([case], ours, own) is not None
                and (fault := self._fault(case, number, solution, own)) is not None
            ):
                return f"case {number}: {fault}" if fault and len(cases) > 1 else fault
        return None

    def own_fault(self, cases: Sequence[Case]) -> str | None:
        for number, case in enumerate(cases, 1):
            solution = solve(self.problem.graph(case))
            ours = self.problem._result(case, solution, 1, number).line
            if not solution.found or not self._lists_a_route(case, ours):
                continue
            fault = self._fault(case, number, solution, ours)
            if fault is not None:
                return (
                    f"route= does not accept the problem's own output, {ours[:200]!r}: {fault}. It "
                    f"must give what the graph's states are made of, as in {solution.states[0]!r}"
                )
        return None

    def _lists_a_route(self, case: Case, output: str) -> bool:
        try:
            return self.reader(case, output.split()) is not None
        except (ValueError, LookupError):
            return True  # it tried to read one

    def _fault(self, case: Case, number: int, solution: Solution, got: str) -> str | None:
        try:
            if (route := self.reader(case, got.split())) is None:
                return ""
            verdict, path = judged_route(solution, route)
        except (ValueError, LookupError) as error:
            return f"no route can be read from the output: {error}"
        if not verdict.legal or (verdict.excess or 0) > self.slack(verdict.best or 0):
            return f"its route is {verdict}"
        printed = self.printed(case, number, replace(solution, path=path), got)
        if super().fault([case], printed, got) is None:
            return None
        return (
            f"its route is a best one, but its output would be: {' '.join(printed.split())[:200]}"
        )

    def printed(self, case: Case, number: int, solution: Solution, got: str) -> str:
        return self.problem._result(case, solution, 1, number).line
