"""The cheapest few routes, by csgraph's Yen."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csgraph

from graphmodels.arrays import frozen
from graphmodels.errors import GraphModelsError, TooLargeError
from graphmodels.modeling.edges import as_matrix
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.model import Model
from graphmodels.solving.route import Route
from graphmodels.solving.solution import Solution, cost_of, solve
from graphmodels.solving.with_scipy import path_to

#: Yen searches the graph once for each state of each route: k × a route's states × edges.
#: This many takes about a minute, during which Ctrl-C must wait.
MAX_WORK = 5_000_000_000


def k_best(graph: StateGraph | Model, k: int, *, max_work: int = MAX_WORK) -> list[Route]:
    """Find the cheapest routes that repeat no state. Parallel moves count as one.

    Parameters
    ----------
    graph
        A graph, or a model.
    k
        How many routes.
    max_work
        The most to accept of k × the states of the best route × the edges.

    Returns
    -------
    list of Route
        Cheapest first. Fewer than `k`, if there are no more.

    Raises
    ------
    TooLargeError
        If the work is past `max_work`.

    Examples
    --------
    >>> [route.cost for route in k_best(models.entry_costs([[1, 9], [2, 3]]), 5)]
    [5, 12]
    """
    if not isinstance(k, int | np.integer) or k < 0:
        raise GraphModelsError(f"k is a number of routes, 0 or more; not {k!r}")
    solution = solve(graph)
    graph = solution.graph
    routes: list[Route] = []
    asked = 0
    # Yen sets aside room for all that it is asked for, so a huge k is approached in steps.
    while solution.found and len(routes) == asked < k:
        asked = min(int(k), max(256, 8 * asked))
        routes = _yen(solution, asked, max_work)
    if len(routes) < k or (routes and (routes[-1].cost or 0) > graph.at_most(solution.horizon)):
        graph.require_whole(f"the {k} best routes")
    return routes


def _yen(solution: Solution, k: int, max_work: int) -> list[Route]:
    """On the states of any route, between a node before all starts and one after all goals."""
    graph = solution.graph
    useful = np.isfinite(solution.measured + solution.onward)
    ids, numbers = np.flatnonzero(useful), useful.cumsum() - 1
    edges = graph.edges.leaving(ids)
    edges = edges.where(useful[edges.targets] & (edges.sources != edges.targets))
    if (work := k * max(len(solution.path), 8) * (len(edges.sources) + k)) > max_work:
        raise TooLargeError(
            f"{k} routes of about {len(solution.path):,} states among {len(edges.sources):,} edges "
            f"are {work:,} steps of work, past max_work={max_work:,}"
        )
    starts, goals = (numbers[ends[useful[ends]]] for ends in (graph.starts, graph.goals))
    first, last = len(ids), len(ids) + 1
    sources = np.concatenate([numbers[edges.sources], goals, np.full(len(starts), first)])
    targets = np.concatenate([numbers[edges.targets], np.full(len(goals), last), starts])
    weights = np.append(edges.weights, np.zeros(len(goals) + len(starts)))
    order = sources.argsort(kind="stable")
    indptr = sources[order].searchsorted(np.arange(last + 2)).astype(np.int32)
    matrix = as_matrix(weights[order], targets[order].astype(np.int32), indptr)
    _, trees = csgraph.yen(matrix, first, last, k, return_predecessors=True)
    paths = (ids[path_to(last, parents)[1:-1]].astype(np.int32) for parents in trees)
    routes = [Route(graph, cost_of(graph, path), frozen(path)) for path in paths]
    return sorted(routes, key=lambda route: route.cost or 0)
