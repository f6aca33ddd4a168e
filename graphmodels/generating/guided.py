"""Breed inputs towards a high score."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from graphmodels.generating.maker import Maker
from graphmodels.generating.patterns import Shape
from graphmodels.generating.scores import scores
from graphmodels.generating.trial import Trial, keeps_promise
from graphmodels.inputs.layout import Case
from graphmodels.inputs.rules import is_legal
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.union import Union
from graphmodels.problems.problem import Problem, Result
from graphmodels.solving.solution import Solution
from graphmodels.solving.together import solve_together

LINES = 3  # of descent, kept apart so that the results stay varied
FOUNDERS = 21
GENERATIONS = 4
BROOD = 4
_MAX_EDGES = 1_000_000  # larger graphs are too slow to breed


class _Scored(NamedTuple):
    score: float
    results: list[Result]


def guided(problem: Problem, maker: Maker, score: str, shape: Callable[[], Shape]) -> list[Trial]:
    """The best input of each line, then the other children, which are answered already."""
    founders = (
        maker.structured(shape()) if maker.below(2) else maker.noise(shape())
        for _ in range(FOUNDERS)
    )
    lines = sorted(filter(None, _scored(problem, founders, score)), key=lambda s: -s.score)[:LINES]
    born: list[_Scored] = []
    for _ in range(GENERATIONS):
        parents = [line.results[0] for line in lines]
        children = (maker.mutate(p.case, p.cells) for p in parents for _ in range(BROOD))
        for i, child in enumerate(_scored(problem, children, score)):
            if child:
                born.append(child)
                lines[i // BROOD] = max(child, lines[i // BROOD], key=lambda s: s.score)
    trials = (Trial.of(scored.results) for scored in [*lines, *reversed(born)])
    return list({trial.text: trial for trial in trials}.values())


def _scored(problem: Problem, cases: Iterable[Case], score: str) -> list[_Scored | None]:
    """Each case's score, summed over its parts; None for a case that is not legal."""
    values: dict[StateGraph, float] = {}

    def solver(graphs: list[StateGraph]) -> list[Solution]:
        union = Union(graphs)
        values.update(zip(graphs, scores(union, score).tolist(), strict=True))
        return solve_together(union)

    inputs = [[case] if is_legal(case) else [] for case in cases]
    return [
        _Scored(sum(values[graph] for graph in {r.solution.graph for r in results}), results)
        if keeps_promise(problem, results)
        else None
        for results in problem.solve_all(inputs, solver, _MAX_EDGES, skip_large=True)
    ]
