"""The declaration of a path problem."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace

from graphmodels.arrays import Array
from graphmodels.errors import GraphModelsError, ModelError, declared_at
from graphmodels.limits import MAX_EDGES
from graphmodels.modeling.audit import Rules, audit
from graphmodels.modeling.axes import Axes, AxisSpec
from graphmodels.modeling.dense import compile_table
from graphmodels.modeling.expansion import compile_on_network
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.growth import Progress
from graphmodels.modeling.move import Successors
from graphmodels.modeling.numbering import Product, Selector
from graphmodels.modeling.reachable import Reach
from graphmodels.modeling.single_state import PROBES, is_ours, sample
from graphmodels.modeling.state import FEW
from graphmodels.modeling.unused_moves import warn_of_unused_moves
from graphmodels.portable import Portable


@dataclass(frozen=True, eq=False)
class Model(Portable):
    """Named finite axes, the moves between their states, and where routes start and end.

    Parameters
    ----------
    axes
        For each name, a size, a range, labels, or a Network. Put `row` and `col` last.
    moves
        A function that takes a State and yields each Move. It is called on many states at once,
        and on a large model several times, so it must treat each state by itself.
    start, goal
        Values by axis name (an axis left out may hold any), a predicate on a State, or a list.
    reachable, until_goal
        How it is compiled by default: see `compile`.

    Examples
    --------
    >>> from graphmodels import Model, Move, solve
    >>> def moves(state):
    ...     yield Move("add", state.replace(n=state.n + 1))
    ...     yield Move("double", state.replace(n=state.n * 2))
    >>> solve(Model({"n": 100}, moves, start={"n": 1}, goal={"n": 10})).moves
    ('add', 'double', 'add', 'double')
    """

    axes: Mapping[str, AxisSpec]
    moves: Successors
    start: Selector
    goal: Selector = ()
    _: KW_ONLY
    reachable: bool = False
    until_goal: bool = False
    #: Further states to grow from, by their numbers, where a ready model knows them all.
    seeds: Mapping[str, Array] | None = field(default=None, repr=False)
    place: str = field(default_factory=declared_at, repr=False)

    def compile(
        self,
        *,
        max_edges: int = MAX_EDGES,
        reachable: bool | None = None,
        until_goal: bool | None = None,
        max_states: int | None = None,
        progress: Progress | None = None,
    ) -> StateGraph:
        """Build the state graph.

        Parameters
        ----------
        max_edges
            The most states × moves to accept; in a reachable graph, the most edges.
        reachable
            Build only the states that the starts reach. The axes may then be of any size.
        until_goal
            Build only as many of those as prove the best route. The graph may be `partial`.
        max_states
            Where a reachable graph's growth is given up; by default at a quarter of `max_edges`.
        progress
            Called now and then with the number of states that have been reached.

        Returns
        -------
        StateGraph

        Raises
        ------
        ModelError
            If the model is declared wrongly. It names your file and line.
        TooLargeError
            If the graph is past `max_edges`.

        Examples
        --------
        >>> models.entry_costs([[1, 2]]).compile()
        <StateGraph row[1] × col[2]: 2 states, 2 edges>
        """
        model = replace(
            self,
            reachable=self.reachable if reachable is None else reachable,
            until_goal=self.until_goal and reachable is not False
            if until_goal is None
            else until_goal,
        )
        graph = compiled(model, max_edges, PROBES, max_states, progress)
        # A ready model's moves, like a Problem's, are written for any input and not for this one.
        if not is_ours(self.moves):
            warn_of_unused_moves(graph)
        return graph


def compiled(
    model: Model,
    max_edges: int,
    probes: int = PROBES,
    max_states: int | None = None,
    progress: Progress | None = None,
) -> StateGraph:
    """The model's graph, after trying `probes` of its states alone."""
    try:
        if model.reachable or model.until_goal:
            graph = _reachable(model, max_edges, probes, max_states, progress)
            return _audited(graph, model, probes)
        space = Product.declare(model.axes)
        graph = _dense(model, space, max_edges, probes, compact=True)
        try:
            return _audited(graph, model, probes)
        except ModelError:
            if space.size < FEW or space.axes.network_axis:
                raise
        # Code can depend on the compact shapes unnoticed, by way of plain arrays.
        del graph
        return _audited(_dense(model, space, max_edges, probes, compact=False), model, probes)
    except ModelError as error:
        error.place = error.place or model.place
        raise


def _audited(graph: StateGraph, model: Model, probes: int) -> StateGraph:
    if probes and not is_ours(model.moves):
        audit(graph, sample(graph.n_states, probes))
    return graph


def _reachable(
    model: Model, max_edges: int, probes: int, max_states: int | None, progress: Progress | None
) -> StateGraph:
    limits = max_edges, max_edges // 4 if max_states is None else max_states
    reach = Reach(Axes.declare(model.axes), model.moves, model.goal, probes, limits, progress)
    starts = reach.starts(model.start)
    if not len(starts):
        raise ModelError("start: it selects no state")
    if model.seeds and not model.until_goal:
        reach.add(model.seeds)
    return reach.graph(starts, model.until_goal, Rules(reach.numbering, model.moves))


def _dense(model: Model, space: Product, max_edges: int, probes: int, compact: bool) -> StateGraph:
    nodes = space.axes.network_axis
    if nodes is not None:
        edges = compile_on_network(space, nodes.name, model.moves, max_edges)
    else:
        edges = compile_table(space, model.moves, max_edges, compact=compact)
    starts = space.select(model.start, "start", probes)
    goals = space.select(model.goal, "goal", probes)
    return StateGraph(space, *edges, starts, goals, Rules(space, model.moves))


def graph_of(given: object) -> StateGraph:
    """The graph that an argument stands for: itself, a model's, or a solution's."""
    graph = getattr(getattr(given, "solution", given), "graph", given)
    if isinstance(graph, Model):
        return graph.compile()
    if not isinstance(graph, StateGraph):
        raise GraphModelsError(f"expected a StateGraph or a Model, not {type(given).__name__}")
    return graph
