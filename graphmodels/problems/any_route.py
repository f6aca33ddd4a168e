"""Judge an output that lists a route, where any best route is right, or any legal one.

The route is read from the output and followed in the graph. If it passes, the problem prints its
own output for that route. The two must agree, which checks the rest, such as the cost. Last, a
problem's judge function may refuse the route for a reason that the graph does not know.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from graphmodels.compare.their_route import JudgedRoute, judged_letters, judged_route
from graphmodels.errors import (
    GraphModelsError,
    InputError,
    ModelError,
    UnreadableError,
    defined_at,
    reading,
)
from graphmodels.inputs.case import Case
from graphmodels.limits import MAX_EDGES
from graphmodels.problems.case_by_case import MAX_SHOWN_OUTPUT_LENGTH, CaseByCase
from graphmodels.problems.own_judge import judged_fault, require_accepted
from graphmodels.solving.solution import Solution
from graphmodels.solving.solver import solve

#: From a case and the words of an output, the route: cells, nodes, states or letters. None if it
#: has none.
RouteReader = Callable[[Case, list[str]], Sequence[Any] | None]

#: The changes to a model by which its graph holds every legal route, or every best one. Even a best
#: one may pass through dominated states.
_FOR_ALL_ROUTES = {"prefer": None, "until_goal": False, "reachable": True}
_FOR_BEST_ROUTES = {"prefer": None, "until_goal": True}


@dataclass(frozen=True)
class AnyRoute(CaseByCase):
    """A comparison that accepts the right output for any route that the problem allows."""

    reader: RouteReader

    def printed(self, case: Case, number: int, solution: Solution, got: str) -> str:
        """Return what the output `got` should be, given that `solution` holds its route.

        A subclass whose outputs hold nothing but the route may return `got` itself.
        """
        return self._output_for(case, number, solution)

    def _solution_of(self, case: Case) -> Solution:
        """Solve a graph that holds all the routes that are accepted."""
        solution = super()._solution_of(case)
        if not solution.found or not solution.graph.partial:
            return solution
        if self.problem.any_legal_route:
            changes = _FOR_ALL_ROUTES
        elif solution.graph._frontier.dominance is not None:
            changes = _FOR_BEST_ROUTES
        else:
            return solution
        return solve(self.problem._graph(case, 1, max_edges=MAX_EDGES, probes=0, changes=changes))

    def _case_fault(self, case: Case, case_number: int, solution: Solution, got: str) -> str | None:
        no_route = self.problem.line.format(answer=self.problem.no_route, case=case_number)
        if self._words_agree(no_route, got):
            return ""
        try:
            listed = reading(self._route_in, case, got)
        except UnreadableError as error:
            return f"no route can be read from the output: {error}"
        if listed is None:
            return ""
        return self._route_fault(case, case_number, solution, got, listed=listed)

    def _check_own_case(self, case: Case, case_number: int, solution: Solution, ours: str) -> None:
        if not solution.found or solution._is_unbounded:
            return
        if self.problem.judge:
            require_accepted(self.problem.judge, case, solution, ours)
        shown = ours[:MAX_SHOWN_OUTPUT_LENGTH]
        cause = f"route= does not accept the problem's own output, {shown!r}"
        try:
            listed = reading(self._route_in, case, ours)
        except UnreadableError as error:
            raise ModelError(f"{cause}: {error}", error.place) from None
        if listed is None:
            return
        fault = self._route_fault(case, case_number, solution, ours, listed=listed)
        if fault is None:
            return
        if self.problem.letters:
            wanted = "the route's letters, one for each move"
        else:
            wanted = f"what the graph's states are made of, as in {solution.states[0]!r}"
        raise ModelError(f"{cause}: {fault}. It must give {wanted}", defined_at(self.reader))

    def _route_in(self, case: Case, output: str) -> list[Any] | None:
        route: Any = self.reader(case, output.split())
        if route is None:
            return None
        if not isinstance(route, Iterable):
            cause = f"route= must return a list, or None if there is no route; not {route!r:.80}"
            raise ModelError(cause, defined_at(self.reader))
        return list(route)  # a generator may fail only now

    def _route_fault(
        self, case: Case, case_number: int, solution: Solution, got: str, *, listed: list[Any]
    ) -> str | None:
        """Judge the output of one case by the route that it lists. Answer as `fault` does."""
        must_be_best = not self.problem.any_legal_route
        try:
            judged = self._followed(solution, listed)
            verdict = judged.verdict
            route = judged.route
        except InputError as error:
            return f"no route can be read from the output: {error}"
        except GraphModelsError:
            # The route leaves a partial graph. That settles it only if no accepted route does.
            if must_be_best and solution.graph.partial and solution._knows_all_best_routes:
                return f"its route is not a best one, which would cost {solution.cost}"
            raise

        slack = 0 if solution._is_unbounded else self.slack(abs(solution.cost or 0))
        is_too_dear = must_be_best and (verdict.excess or 0) > slack
        if not verdict.legal or is_too_dear:
            return f"its route is {verdict}"
        if route is None:
            return ""  # it rightly lists no route, but does not say so as the problem asks
        cost = solution.cost if must_be_best else route.cost
        theirs = replace(solution, cost=cost, path=route.path, _chosen_steps=route._steps)
        return self._remaining_fault(case, case_number, theirs, got)

    def _remaining_fault(
        self, case: Case, case_number: int, theirs: Solution, got: str
    ) -> str | None:
        """Judge an output whose route has passed. That route is the one that `theirs` holds."""
        right_output = self.printed(case, case_number, theirs, got)
        if not self._words_agree(right_output, got):
            shown = " ".join(right_output.split())[:MAX_SHOWN_OUTPUT_LENGTH]
            standing = "legal" if self.problem.any_legal_route else "a best one"
            return f"its route is {standing}, but its output would be: {shown}"
        if self.problem.judge:
            return judged_fault(self.problem.judge, case, theirs, got)
        return None

    def _followed(self, solution: Solution, listed: list[Any]) -> JudgedRoute:
        if self.problem.letters:
            return judged_letters(solution, listed, self.problem.letters)
        return judged_route(solution, listed)
