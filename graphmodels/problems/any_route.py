"""Judge an output that lists a route, where any best route is right.

The route is read from the output and followed in the graph. If it is legal and best, the problem
prints its own output for that route. The two must agree, which checks the rest, such as the cost.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from graphmodels.compare.their_route import judged_route
from graphmodels.errors import GraphModelsError
from graphmodels.inputs.case import Case
from graphmodels.limits import MAX_EDGES
from graphmodels.problems.answers import Words
from graphmodels.solving.solution import Solution, solve

if TYPE_CHECKING:
    from graphmodels.problems.problem import Problem

#: From a case and the words of an output, the route: cells, nodes or states. None if it has none.
RouteReader = Callable[[Case, list[str]], Sequence[Any] | None]

#: What a RouteReader raises on an output that it cannot read.
_READING_ERRORS = (ValueError, LookupError)
_MAX_SHOWN_OUTPUT_LENGTH = 200


@dataclass(frozen=True)
class AnyRoute(Words):
    """A comparison that accepts the right output for any legal route of the best cost."""

    problem: Problem
    reader: RouteReader

    def fault(
        self, cases: Sequence[Case], expected: str, got: str, part: int | None = None
    ) -> str | None:
        if self._words_agree(cases, expected, got):
            return None

        unread_lines = (line for line in got.splitlines() if line.strip())
        for case_number, case in enumerate(cases, start=1):
            solution = self._solution_with_ties(case)
            ours = self._output_for(case, case_number, solution)
            # Each case takes as many lines as ours has, but the last takes all that are left.
            line_count = None if case_number == len(cases) else ours.count("\n") + 1
            theirs = "\n".join(islice(unread_lines, line_count))
            if self._words_agree([case], ours, theirs):
                continue
            fault = self._route_fault(case, case_number, solution, theirs)
            # A fault may be "", which gives no reason and so names no case.
            if fault and len(cases) > 1:
                return f"case {case_number}: {fault}"
            if fault is not None:
                return fault
        return None

    def own_fault(self, cases: Sequence[Case]) -> str | None:
        for case_number, case in enumerate(cases, start=1):
            solution = solve(self.problem.graph(case))
            ours = self._output_for(case, case_number, solution)
            if not solution.found or not self._lists_a_route(case, ours):
                continue
            fault = self._route_fault(case, case_number, solution, ours)
            if fault is not None:
                shown = ours[:_MAX_SHOWN_OUTPUT_LENGTH]
                return (
                    f"route= does not accept the problem's own output, {shown!r}: {fault}. It "
                    f"must give what the graph's states are made of, as in {solution.states[0]!r}"
                )
        return None

    def printed(self, case: Case, number: int, solution: Solution, got: str) -> str:
        """Return what the output `got` should be, given that `solution` holds its route.

        A subclass whose outputs hold nothing but the route may return `got` itself.
        """
        return self._output_for(case, number, solution)

    def _solution_with_ties(self, case: Case) -> Solution:
        """A best route may pass through dominated states, so the graph must expand those too."""
        solution = solve(self.problem.graph(case))
        if not solution.found or solution.graph._frontier.dominance is None:
            return solution
        graph = self.problem._graph(case, 1, max_edges=MAX_EDGES, probes=0, keeps_dominated=True)
        return solve(graph)

    def _output_for(self, case: Case, case_number: int, solution: Solution) -> str:
        return self.problem._result(case, solution, case_number=case_number).line

    def _words_agree(self, cases: Sequence[Case], expected: str, got: str) -> bool:
        return super().fault(cases, expected, got) is None

    def _lists_a_route(self, case: Case, output: str) -> bool:
        try:
            return self.reader(case, output.split()) is not None
        except _READING_ERRORS:
            return True  # The reader took it for a route, and failed on it.

    def _route_fault(
        self, case: Case, case_number: int, solution: Solution, got: str
    ) -> str | None:
        """Judge the output of one case by the route that it lists. Answer as `fault` does."""
        try:
            route = self.reader(case, got.split())
            if route is None:
                return ""
            verdict, path = judged_route(solution, route)
        except _READING_ERRORS as error:
            return f"no route can be read from the output: {error}"
        except GraphModelsError:
            # The route leaves a partial graph. That settles it only if no best route does.
            if not solution._knows_all_best_routes or not solution.graph.partial:
                raise
            return f"its route is not a best one, which would cost {solution.cost}"

        excess = verdict.excess or 0
        if not verdict.legal or excess > self.slack(verdict.best or 0):
            return f"its route is {verdict}"

        right_output = self.printed(case, case_number, replace(solution, path=path), got)
        if self._words_agree([case], right_output, got):
            return None
        shown = " ".join(right_output.split())[:_MAX_SHOWN_OUTPUT_LENGTH]
        return f"its route is a best one, but its output would be: {shown}"
