"""Breed inputs towards a high score."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from graphmodels.crosscheck.inputs.maker import Maker
from graphmodels.crosscheck.inputs.patterns import Shape
from graphmodels.crosscheck.inputs.scores import scores
from graphmodels.crosscheck.inputs.trial import Trial, keeps_promise
from graphmodels.errors import TooLargeError
from graphmodels.modeling.graph import StateGraph
from graphmodels.problems.layout import Case
from graphmodels.problems.problem import Problem, Result
from graphmodels.problems.rules import is_legal
from graphmodels.solving.solution import grid_cells
from graphmodels.solving.union import Union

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
        parents = [line.results[0] for line in lines for _ in range(BROOD)]
        children = (
            maker.mutate(p.case, grid_cells(p.solution) if p.on_grid else ()) for p in parents
        )
        for i, child in enumerate(_scored(problem, children, score)):
            if child:
                born.append(child)
                lines[i // BROOD] = max(child, lines[i // BROOD], key=lambda s: s.score)
    trials = (Trial.of(scored.results) for scored in [*lines, *reversed(born)])
    return list({trial.text: trial for trial in trials}.values())


def _scored(problem: Problem, cases: Iterable[Case], score: str) -> list[_Scored | None]:
    """Each case's score, summed over its parts; None for a case that is not legal."""
    graphs = [(case, _graphs(problem, case)) for case in cases]
    if not any(own for _, own in graphs):
        return [None] * len(graphs)
    union = Union([graph for _, own in graphs for graph in own])
    solutions, values = iter(union.solutions()), iter(scores(union, score).tolist())
    found: list[_Scored | None] = []
    for case, own in graphs:
        results = problem.results([case], solutions) if own else []
        total = sum(next(values) for _ in own)
        found.append(_Scored(total, results) if own and keeps_promise(problem, results) else None)
    return found


def _graphs(problem: Problem, case: Case) -> list[StateGraph]:
    with suppress(TooLargeError):
        return list(problem.graphs([case], _MAX_EDGES)) if is_legal(case) else []
    return []
