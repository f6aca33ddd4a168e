"""Test a model's preferences by growing its graph a second time, without them.

`preference_audit` looks at a sample, which can miss a rare exception. This trial misses none that
changes the best cost, provided that it gets as far as the goal within its limits.
"""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.errors import GraphModelsError, ModelError
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.preferences import Preferences
from graphmodels.modeling.reachable import ModelGrower
from graphmodels.modeling.reachable_numbering import ReachableNumbering
from graphmodels.text import cost_text

#: The trial stops at these limits, so that it takes about a tenth of a second at most.
TRIAL_STATES = 1 << 16
TRIAL_WAVES = 200
#: A graph with more states than this gets no trial. Without its preferences, it would hardly come
#: within the limits.
LARGEST_GRAPH_TRIED = TRIAL_STATES // 8


def require_no_hidden_route(
    graph: StateGraph, distances: Floats, preferences: Preferences, trial: ModelGrower
) -> None:
    """Raise ModelError if the `trial` has found a route that the graph's preferences hid.

    The trial's arrivals may be above the true distances, but each is the cost of a real route.
    """
    arrivals = trial.found.arrivals[: trial.found.size]
    rules = graph._costs
    undominated = graph._frontier.undominated(distances, rules)

    # Past the horizon, the graph may lack a place for another reason than its preferences.
    known_costs = _least_costs_of_places(graph, distances, preferences, trial)
    known_costs = np.minimum(known_costs, undominated.horizon(distances))

    goals = _goals_found(trial)
    best = distances[graph.goals].min(initial=np.inf)
    known_costs[goals] = np.maximum(known_costs[goals], min(best, trial.question.limit))

    hidden = np.flatnonzero(rules.exceeds(known_costs, arrivals))
    if hidden.size:
        nearest = hidden[arrivals[hidden].argmin()]
        raise ModelError(
            f"prefer: it is untrue that {preferences.claim}. A route of cost "
            f"{cost_text(arrivals[nearest])} leads to {trial.numbering.label(nearest)}, "
            "but with that preference no route does as well"
        )


def _least_costs_of_places(
    graph: StateGraph, distances: Floats, preferences: Preferences, trial: ModelGrower
) -> Floats:
    """Return for each state of the trial the least distance that its place has in the graph.

    A *place* is a state's values on the axes that are not preferred.
    """
    places = ReachableNumbering(preferences.other_axes(graph._numbering.axes))
    own_places = places.add(graph._numbering.numbers(np.arange(graph.n_states)))
    trial_places = places.add(trial.numbering.numbers(np.arange(trial.found.size)))
    least_costs = np.full(places.size, np.inf)
    np.minimum.at(least_costs, np.broadcast_to(own_places, distances.shape), distances)
    return least_costs.take(np.broadcast_to(trial_places, trial.found.size))


def _goals_found(trial: ModelGrower) -> Array:
    goals = np.zeros(0, np.int32)
    # A goal's predicate is allowed to fail on a state that the graph has no need of.
    with suppress(GraphModelsError):
        goals = trial.goals_from(0)
    return goals[goals < trial.found.size]
