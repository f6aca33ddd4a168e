"""Proof that a solution is right, without trusting the search that made it."""

from __future__ import annotations

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.errors import GraphModelsError, ModelError, VerificationError, warn
from graphmodels.modeling.audit import audit
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.single_state import sample
from graphmodels.solving.backend import NETWORKX_MAX_STATES
from graphmodels.solving.solution import Solution, solve
from graphmodels.solving.with_scipy import breadth_first_tree


def verify(solution: Solution) -> None:
    """Check a solution without trusting the search that made it.

    The route must be a real path of the claimed cost from a start to a goal. The distances must be
    0 at the starts and satisfy ``d[v] <= d[u] + w`` on every edge, so no route is cheaper than the
    nearest goal's distance. That would let a distance be too low, so each must also be met exactly
    by some path. In a partial graph, no state that was left unexpanded may be nearer than
    the goal. Last, the graph must be what its model says: the moves function is run on the
    route's states (1,000 of a longer one) and on 100 others, one at a time.

    Parameters
    ----------
    solution
        What `solve` returned.

    Raises
    ------
    VerificationError
        If any of that does not hold.

    Examples
    --------
    >>> verify(solve(models.entry_costs([[1, 9], [2, 3]])))
    """
    if not isinstance(solution, Solution):
        raise GraphModelsError(f"verify takes what solve returns, not {type(solution).__name__}")
    graph, distances = solution.graph, solution.measured
    _check_distances(graph, distances)
    nearest = distances[graph.goals].min(initial=np.inf)
    if solution.cost is None:
        if np.isfinite(nearest) or len(solution.path):
            raise VerificationError("the solution claims that there is no route, but there is one")
    else:
        _check_route(solution, solution.cost)
        if not _equal(graph, solution.cost, nearest):
            raise VerificationError(
                f"the route costs {solution.cost}, but a goal is at {nearest:.15g}"
            )
    for state in graph.frontier[graph.at_most(distances[graph.frontier]) < nearest][:1]:
        raise VerificationError(
            f"{graph.label(state)} was never expanded, although it is nearer than any goal"
        )
    _check_model(solution, np.flatnonzero(np.isfinite(distances)))


def _check_model(solution: Solution, reached: Array) -> None:
    graph = solution.graph
    ids = sample(solution.path, 1000) + sample(reached, 80) + sample(graph.n_states, 20)
    try:
        if not audit(graph, dict.fromkeys(ids)):
            warn("the moves function fails on one state alone, so the graph was not held to it")
    except ModelError as error:
        raise VerificationError(f"the graph is not what its model says: {error}") from None


def cross_verify(solution: Solution, max_states: int = NETWORKX_MAX_STATES) -> bool:
    """Check the certificate and, up to `max_states`, the other backend. Say whether that ran."""
    verify(solution)
    if solution.graph.n_states > max_states:
        return False
    other = solve(solution.graph, "networkx" if solution.backend == "scipy" else "scipy")
    costs = [np.inf if found.cost is None else found.cost for found in (solution, other)]
    if not _equal(solution.graph, *costs):
        raise VerificationError(f"the backends disagree: {solution!r} but {other!r}")
    return True


def _equal(graph: StateGraph, one: float, other: float) -> bool:
    return bool(one <= graph.at_most(other) and other <= graph.at_most(one))


def _check_route(solution: Solution, cost: float) -> None:
    graph, path = solution.graph, np.asarray(solution.path)
    if not len(path) or path[0] not in graph.starts:
        raise VerificationError("the route does not begin at a start")
    if path[-1] not in graph.goals:
        raise VerificationError("the route does not end at a goal")
    if path.min() < 0 or path.max() >= graph.n_states:
        raise VerificationError("the route holds an id that is no state")
    costs = graph.steps(path).weights
    if (step := len(costs)) < len(path) - 1:
        source, target = map(graph.label, path[step : step + 2])
        raise VerificationError(f"step {step + 1} is no move: from {source} to {target}")
    if not _equal(graph, cost, costs.sum()):
        raise VerificationError(f"the route costs {costs.sum():.15g}, not the claimed {cost}")


def _check_distances(graph: StateGraph, distances: Floats) -> None:
    label = graph.label
    if not (distances >= 0).all() or distances[graph.starts].any():
        raise VerificationError("distances must be 0 at the starts, and nowhere negative or NaN")
    for sources, targets, weights, *_ in graph.edges.batches():
        offered, claimed = distances[sources] + weights, distances[targets]
        for i in np.flatnonzero(claimed > graph.at_most(offered))[:1]:
            raise VerificationError(
                f"{label(targets[i])} has distance {claimed[i]:.15g}, "
                f"but is reached at {offered[i]:.15g} from {label(sources[i])}"
            )
    # One tight edge into each state is not enough: a free cycle could vouch for itself.
    tight_graph = graph.edges.where(lambda edges: graph.is_tight(edges, distances)).matrix
    unproven = np.isfinite(distances)
    unproven[breadth_first_tree(tight_graph, graph.starts)[0]] = False
    for state in np.flatnonzero(unproven)[:1]:
        raise VerificationError(
            f"{label(state)} has distance {distances[state]:.15g}, but no route is that cheap"
        )
