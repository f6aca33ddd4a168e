"""An input together with its right answer."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from graphmodels.inputs.layout import Case
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.union import DisjointUnion
from graphmodels.problems.problem import Problem, Result, output_of
from graphmodels.solving.solution import Solution, solve
from graphmodels.solving.together import solve_together

#: The cases of one input: just one, unless the layout has several.
Input = tuple[Case, ...]

#: Up to this many cells, an input's time goes to starting the program and not to solving it.
SMALL = 400
TOGETHER = 20_000  # states up to which graphs are solved side by side


@dataclass(frozen=True, eq=False)
class Trial:
    cases: Input
    text: str
    expected: str
    states: int = 0
    moves: float = 0  # of its best routes; inf if one is missing

    @classmethod
    def of(cls, results: Sequence[Result]) -> Trial:
        cases = tuple(result.case for result in results if result.part == 1)
        return cls(
            cases,
            results[0].problem.layout.write(cases),
            output_of(results),
            states=max(r.solution.graph.n_states for r in results),
            moves=sum(len(r.solution.path) - 1 if r.solution.found else math.inf for r in results),
        )

    @property
    def cells(self) -> int:
        return cells_of(self.cases)

    @property
    def rank(self) -> tuple[int, float]:
        """Smaller inputs are simpler, and of one size, those with the shorter route."""
        return self.cells, self.moves

    @property
    def small(self) -> bool:
        """Whether it has few states, too. A puzzle of nine cells may have many."""
        return self.cells <= SMALL and self.states <= 100_000


def cells_of(cases: Input) -> int:
    return sum(case.input_size for case in cases)


def is_legal(cases: Sequence[Case]) -> bool:
    layout = cases[0].layout
    counted = layout.cases is None or len(cases) in layout.cases.values()
    return counted and not any(breach for case in cases for breach in layout.breaches(case))


def answered(problem: Problem, inputs: Iterable[Input], *, strict: bool = False) -> list[Trial]:
    """A Trial for each of these inputs that is legal, in order.

    One whose graph is past the size limit is left out, or if `strict` raises TooLargeError.
    """
    legal = [cases for cases in inputs if is_legal(cases)]
    solved = problem.solve_all(legal, solutions, skip_large=not strict)
    return [Trial.of(results) for results in solved if keeps_promise(problem, results)]


def solutions(graphs: list[StateGraph]) -> list[Solution]:
    if max(graph.n_states for graph in graphs) <= TOGETHER:
        return solve_together(DisjointUnion(graphs))
    return list(map(solve, graphs))


def keeps_promise(problem: Problem, results: Sequence[Result]) -> bool:
    """Whether it was solved, with a route wherever the statement guarantees one."""
    return bool(results) and (not problem.solvable or all(r.solution.found for r in results))
