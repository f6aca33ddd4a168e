"""Breed inputs towards a high score."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from graphmodels.generating.maker import CaseGenerator
from graphmodels.generating.scores import scores
from graphmodels.generating.trial import Trial, is_legal, keeps_promise, solutions
from graphmodels.inputs.layout import Case
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.union import DisjointUnion
from graphmodels.problems.problem import Problem, Result
from graphmodels.solving.solution import Solution
from graphmodels.solving.together import solve_together

LINES = 3  # of descent, kept apart so that the results stay varied
FOUNDERS = 21
GENERATIONS = 4
BROOD = 4
_COSTLY = 100_000  # states, past which a few inputs are bred, for the length of their routes
_MAX_EDGES = 1_000_000  # larger graphs are too slow to breed


class _Scored(NamedTuple):
    score: float
    results: list[Result]


def guided(
    problem: Problem, maker: CaseGenerator, score: str, founder: Callable[[], Case]
) -> list[Trial]:
    """The best input of each line, then the others, which are answered already."""
    found = list(filter(None, _scored(problem, [founder() for _ in range(LINES)], score)))
    costly = any(scored.results[0].solution.graph.n_states > _COSTLY for scored in found)
    if not costly:
        found += filter(None, _scored(problem, [founder() for _ in range(FOUNDERS - LINES)], score))
    lines = sorted(found, key=lambda scored: -scored.score)[:LINES]
    born: list[_Scored] = []
    for _ in range(1 if costly else GENERATIONS):
        parents = [line.results[0] for line in lines]
        children = (maker.mutated(p.case, p.cells) for p in parents for _ in range(BROOD))
        for i, child in enumerate(_scored(problem, children, score)):
            if child:
                born.append(child)
                lines[i // BROOD] = max(child, lines[i // BROOD], key=lambda s: s.score)
    trials = (Trial.of(scored.results) for scored in [*lines, *reversed(born), *found])
    return list({trial.text: trial for trial in trials}.values())


def _scored(problem: Problem, cases: Iterable[Case], score: str) -> list[_Scored | None]:
    """Each case's score, summed over its parts; None for a case that is not legal."""
    values: dict[StateGraph, float] = {}

    def solver(graphs: list[StateGraph]) -> list[Solution]:
        if max(graph.n_states for graph in graphs) > _COSTLY:
            solved = solutions(graphs)
            values.update((solution.graph, len(solution.path)) for solution in solved)
            return solved
        union = DisjointUnion(graphs)
        values.update(
            zip(graphs, scores(union, score, problem.no_route is None).tolist(), strict=True)
        )
        return solve_together(union)

    inputs = [[case] if is_legal([case]) else [] for case in cases]
    return [
        _Scored(sum(values[graph] for graph in {r.solution.graph for r in results}), results)
        if keeps_promise(problem, results)
        else None
        for results in problem.solve_all(inputs, solver, _MAX_EDGES, skip_large=True)
    ]
