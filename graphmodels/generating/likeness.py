"""Breed smaller inputs that are like some failing ones.

A fault often shows only if the best routes have some trait, such as a wall that must be broken
going up. Whatever trait all the failing inputs have may be that one, so new inputs are bred to
have them all.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from graphmodels.arrays import Floats
from graphmodels.generating.case_generator import CaseGenerator
from graphmodels.generating.fields.base import Recipe
from graphmodels.generating.guided import guided, measures_of
from graphmodels.generating.kinds import InputKind
from graphmodels.generating.route_measures import RouteMeasures
from graphmodels.generating.scores import Score, new_aims
from graphmodels.generating.trial import SMALL, Trial
from graphmodels.inputs.case import Case
from graphmodels.problems.problem import Problem

#: Besides the passages that they need, best routes may have these traits. Each is a count.
_TRAITS = (
    RouteMeasures.late,
    RouteMeasures.decoys,
    RouteMeasures.misled,
    RouteMeasures.uneven_ties,
)
#: Of the passages that the failing inputs may need, only so many of the rarest are looked at.
_MAX_PASSAGES = 12
#: This share of the inputs that start a lineage is cut out of a failing one. The others are new.
_CUT_FOUNDERS_SHARE = 0.5
#: The founders of one batch have at least this share of the largest size that it allows.
_LEAST_SIZE_SHARE = 0.7


class Lookalikes:
    """Makes batches of inputs that are like some failing cases."""

    def __init__(self, problem: Problem, generator: CaseGenerator, failing: Sequence[Case]) -> None:
        self._problem = problem
        self._generator = generator
        # To cut a large case down many times would take longer than all shrinking may.
        self._small_failing = [case for case in failing if case._input_size <= SMALL]
        self._traits = shared_traits(problem, failing)

    def batch(self, max_size: int) -> list[Trial]:
        """Return inputs of at most this size. The most alike come first."""
        generator = self._generator
        recipe = Recipe(InputKind.GUIDED, max_size)
        shapes = [
            shape
            for shape in generator.sizes_up_to(max_size) or []
            if generator.layout._size_of(shape) >= _LEAST_SIZE_SHARE * max_size
        ]

        def founder() -> Case:
            if self._small_failing and generator.chance(_CUT_FOUNDERS_SHARE):
                return generator.cut_down(generator.pick(self._small_failing), max_size)
            return generator.case(recipe, generator.pick(shapes) if shapes else None)

        score: Score = self._likeness
        if not self._traits:
            score = generator.pick(new_aims(generator.rng)).score
        bred = guided(self._problem, generator, score, founder)
        return [trial for trial in bred if trial.size <= max_size]

    def _likeness(self, measures: RouteMeasures) -> Floats:
        """Return how many of the shared traits each graph has."""
        has_trait = [trait(measures) > 0 for trait in self._traits]
        counts: Floats = np.sum(has_trait, axis=0, dtype=float)
        return counts


def shared_traits(problem: Problem, cases: Sequence[Case]) -> list[Score]:
    """Return the measures that are above 0 for all of these cases that have a route."""
    measures = measures_of(problem, cases)
    if measures is None:
        return []
    has_route = np.isfinite(measures.cost)
    if not has_route.any():
        return []
    passages, uses = measures.passages()
    # A passage that every case needs is on at least one best edge of each.
    may_be_needed = uses >= has_route.sum()
    rarest_first = uses[may_be_needed].argsort(kind="stable")
    rarest = passages[may_be_needed][rarest_first[:_MAX_PASSAGES]]
    needs = [partial(RouteMeasures.needs, passage=passage) for passage in rarest.tolist()]
    traits: list[Score] = [*_TRAITS, *needs]
    return [trait for trait in traits if (trait(measures)[has_route] > 0).all()]
