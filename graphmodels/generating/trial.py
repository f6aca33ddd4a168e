"""An input together with its right answer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from graphmodels.inputs.layout import Case
from graphmodels.inputs.rules import is_legal
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.union import Union
from graphmodels.problems.problem import Problem, Result, output_of
from graphmodels.solving.solution import Solution, solve
from graphmodels.solving.together import solve_together

#: The cases of one input: just one, unless the layout has a terminator.
Input = tuple[Case, ...]

#: Up to this many cells, an input's time goes to starting the program and not to solving it.
SMALL = 400
_TOGETHER = 20_000  # states up to which graphs are solved side by side


@dataclass(frozen=True, eq=False)
class Trial:
    cases: Input
    text: str
    expected: str

    @classmethod
    def of(cls, results: Sequence[Result]) -> Trial:
        cases = tuple(result.case for result in results if result.part == 1)
        return cls(cases, results[0].problem.layout.write(cases), output_of(results))

    @property
    def cells(self) -> int:
        return cells_of(self.cases)


def cells_of(cases: Input) -> int:
    return sum(case.codes.size for case in cases)


def answered(problem: Problem, inputs: Iterable[Input], *, strict: bool = False) -> list[Trial]:
    """A Trial for each of these inputs that is legal, in order.

    One whose graph is past the size limit is left out, or if `strict` raises TooLargeError.
    """
    legal = [cases for cases in inputs if all(map(is_legal, cases))]
    solved = problem.solve_all(legal, _solutions, skip_large=not strict)
    return [Trial.of(results) for results in solved if keeps_promise(problem, results)]


def _solutions(graphs: list[StateGraph]) -> list[Solution]:
    if max(graph.n_states for graph in graphs) <= _TOGETHER:
        return solve_together(Union(graphs))
    return list(map(solve, graphs))


def keeps_promise(problem: Problem, results: Sequence[Result]) -> bool:
    """Whether it was solved, with a route wherever the statement guarantees one."""
    return bool(results) and (not problem.solvable or all(r.solution.found for r in results))
