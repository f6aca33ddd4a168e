"""An input together with its right answer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass

from graphmodels.errors import TooLargeError
from graphmodels.problems.layout import Case
from graphmodels.problems.problem import Problem, Result, output_of
from graphmodels.problems.rules import is_legal
from graphmodels.solving.solution import solve
from graphmodels.solving.union import Union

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
    built = []
    for cases in inputs:
        if all(map(is_legal, cases)):
            with nullcontext() if strict else suppress(TooLargeError):
                built.append((cases, list(problem.graphs(cases))))
    small = [graph for _, graphs in built for graph in graphs if graph.n_states <= _TOGETHER]
    together = iter(Union(small).solutions() if small else [])
    solved = (
        problem.results(
            cases, (next(together) if g.n_states <= _TOGETHER else solve(g) for g in graphs)
        )
        for cases, graphs in built
    )
    return [Trial.of(results) for results in solved if keeps_promise(problem, results)]


def keeps_promise(problem: Problem, results: Sequence[Result]) -> bool:
    """Whether there is a route wherever the statement guarantees one."""
    return not problem.solvable or all(result.solution.found for result in results)
