"""Find the traits that every failing input has, and that few passing inputs have.

A *trait* is a fact about an input or its best routes, such as "every best route moves up". An input
of several cases has the traits of each.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from graphmodels.arrays import Array, Mask
from graphmodels.checking.evidence import Evidence
from graphmodels.checking.judge import Outcome
from graphmodels.generating.route_measures import RouteMeasures
from graphmodels.inputs.case import Case
from graphmodels.inputs.row_fields import NODE_COLUMNS, Edges
from graphmodels.limits import MAX_EDGES
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.union import DisjointUnion, suit_dijkstra
from graphmodels.problems.problem import Problem
from graphmodels.solving.solver import solve

#: Traits are compared only if at least so many runs of the sample pass.
_MIN_PASSES = 20
#: It takes so many failures in the sample to say where a solution fails.
_MIN_FAILURES = 4
#: A trait says little if at least this share of the passing inputs has it too.
_COMMON_TRAIT_SHARE = 0.5
#: A trait is named only if the chance that all failures have it by luck is below this.
_SIGNIFICANCE = 0.01
#: If too few inputs fail for that, a trait is still named if less than this share of the
#: passing inputs has it.
_RARE_TRAIT_SHARE = 0.1
#: The traits of an input with more states take too long to work out.
_MAX_STATES = 100_000

_DIRECTIONS = ("up", "right", "down", "left")
_FLAT_GRID_DIMENSIONS = 2

_ENTERS_LATE = "every best route enters a place that was reached sooner in another state"
_ENTERS_IN_A_TIE = "every best route enters a place that is reached no later in another state"
#: What the author should look at, for some of the traits.
_ADVICE = dict.fromkeys(
    [_ENTERS_LATE, _ENTERS_IN_A_TIE], " Check how it decides what was visited already."
)


class _SharedTrait(NamedTuple):
    """A trait of every failing input. The rarer it is among passing ones, the sooner it sorts."""

    #: How many passing inputs have it.
    passes: int
    description: str


def hints_on_failing_inputs(problem: Problem, evidence: Evidence, *, part: int) -> Iterator[str]:
    """Yield hints on what best tells the failing inputs from the others."""
    passing = _comparable_passes(problem, evidence)
    if len(passing) < _MIN_PASSES:
        return
    failures = len(evidence.failing_in_sample)
    has_many_failures = failures >= _MIN_FAILURES
    if has_many_failures:
        yield from _hints_on_one_answer(evidence)

    trait = _rarest_shared_trait(problem, evidence.failing, passing, part)
    if trait is None:
        return
    passes, description = trait
    share = passes / len(passing)
    advice = _ADVICE.get(description, "")
    # Fisher's exact test: the chance that failures which fall at random all have the trait.
    luck = math.comb(failures + passes, failures) / math.comb(failures + len(passing), failures)
    # A larger input has more traits by its size alone.
    is_modest = evidence.failure.trial.size <= np.median([run.trial.size for run in passing])
    if has_many_failures and share < _COMMON_TRAIT_SHARE and luck < _SIGNIFICANCE:
        yield (
            f"It seems to fail only where {description} (all {len(evidence.failing)} failing "
            f"inputs, and {passes} of {len(passing)} passing ones).{advice}"
        )
    elif share < _RARE_TRAIT_SHARE and is_modest:
        how_many = f"only {passes}" if passes else "none"
        yield (
            f"On this input, {description}. That is so on {how_many} of {len(passing)} "
            f"inputs that it got right.{advice}"
        )


def _rarest_shared_trait(
    problem: Problem, failing: list[Outcome], passing: list[Outcome], part: int
) -> _SharedTrait | None:
    """Return the trait of all the failing inputs that the fewest passing ones have."""
    if any(run.trial.states > _MAX_STATES for run in failing):
        return None  # Such an input might refute any trait.
    shared = [
        _SharedTrait(int(has_trait[len(failing) :].sum()), description)
        for description, has_trait in _traits(problem, [*failing, *passing], part).items()
        if has_trait[: len(failing)].all()
    ]
    return min(shared, default=None)


def _hints_on_one_answer(evidence: Evidence) -> Iterator[str]:
    """Yield a hint if the failing inputs are exactly those that have one right answer.

    It is not enough that they all have it. Small inputs have few answers, so they often do.
    """
    answer = evidence.failure.trial.expected
    all_failing_have_it = all(run.trial.expected == answer for run in evidence.failing)
    some_passing_have_it = any(run.trial.expected == answer for run in evidence.passing)
    if all_failing_have_it and not some_passing_have_it:
        yield (
            f"In a sample, it fails on all {len(evidence.failing)} inputs whose answer is "
            f"{' '.join(answer.split())}, and is right on {len(evidence.passing)} others."
        )


def _comparable_passes(problem: Problem, evidence: Evidence) -> list[Outcome]:
    """Return the passing runs of the sample on small inputs.

    If every failing input has a route, those with none are left out. Otherwise any trait of routes
    would seem to be rare among the passing inputs.
    """

    def has_route(run: Outcome) -> bool:
        return problem.no_route not in run.trial.expected.split()

    passing = [run for run in evidence.passing_in_sample if run.trial.small]
    if all(map(has_route, evidence.failing)):
        return [run for run in passing if has_route(run)]
    return passing


def _traits(problem: Problem, runs: list[Outcome], part: int) -> dict[str, Mask]:
    """Return each trait's description, with a mask of the runs whose input has it."""
    cases = [case for run in runs for case in run.trial.cases]
    graphs = [problem._graph(case, part, max_edges=MAX_EDGES, probes=0) for case in cases]
    case_counts = [len(run.trial.cases) for run in runs]
    first_cases = np.cumsum([0, *case_counts[:-1]])
    traits = _route_traits(graphs) | _shape_traits(cases) | _edge_traits(cases)
    return {name: np.logical_or.reduceat(mask, first_cases) for name, mask in traits.items()}


def _route_traits(graphs: list[StateGraph]) -> dict[str, Mask]:
    if not suit_dijkstra(graphs):
        return _cycle_traits(graphs)
    measures = RouteMeasures(DisjointUnion(graphs))
    has_route = np.isfinite(measures.cost)
    traits = {
        _ENTERS_LATE: has_route & (measures.late() > 0),
        _ENTERS_IN_A_TIE: has_route & (measures.contested() > 0),
        "the start is already a goal": has_route & (measures.length() == 0),
    }

    # A move is known by its position, so it can be named only if all graphs have the same moves.
    move_names = graphs[0]._move_names
    if any(graph._move_names != move_names for graph in graphs):
        return traits
    for move, name in enumerate(move_names):
        if move_names.count(name) == 1:
            verb = "moves" if name in _DIRECTIONS else "makes the move"
            traits[f"every best route {verb} {name}"] = has_route & (measures.uses(move) > 0)
    return traits


def _cycle_traits(graphs: list[StateGraph]) -> dict[str, Mask]:
    if not graphs[0]._costs.negative:
        return {}
    has_cycle = np.array([solve(graph).cycle is not None for graph in graphs])
    from_everywhere = [replace(graph, starts=_all_states(graph)) for graph in graphs]
    has_any_cycle = np.array([solve(graph).cycle is not None for graph in from_everywhere])
    return {
        "the start reaches a negative cycle": has_cycle,
        "there is no negative cycle": ~has_any_cycle,
        "there is a negative cycle that the start does not reach": ~has_cycle & has_any_cycle,
    }


def _all_states(graph: StateGraph) -> Array:
    return np.arange(graph.n_states, dtype=np.int32)


def _edge_traits(cases: list[Case]) -> dict[str, Mask]:
    fields = [field for field in cases[0].layout._arrays if isinstance(field, Edges)]
    if len(fields) != 1:
        return {}
    [field] = fields
    arrays = [case._array(field) for case in cases]
    has_parallel = [len(field._repeated(edges)) > 0 for edges in arrays]
    has_loop = [(edges[:, 0] == edges[:, 1]).any() for edges in arrays]
    traits = {
        "two edges join the same nodes": np.array(has_parallel),
        "an edge joins a node to itself": np.array(has_loop),
    }
    for column, name in enumerate(field.attributes, start=NODE_COLUMNS):
        traits[f"an edge has {name} 0"] = np.array([0 in edges[:, column] for edges in arrays])
    return traits


def _shape_traits(cases: list[Case]) -> dict[str, Mask]:
    is_flat_grid = cases[0].codes.size > 0 and cases[0].codes.ndim == _FLAT_GRID_DIMENSIONS
    if not is_flat_grid:
        return {}
    return {
        "the grid is a single cell": np.array([case.codes.size == 1 for case in cases]),
        "the grid is a single row or column": np.array([1 in case.codes.shape for case in cases]),
        "the grid is not square": np.array([case.rows != case.cols for case in cases]),
    }
