"""The declaration of a path problem."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from graphmodels.errors import GraphModelsError, ModelError, declared_at
from graphmodels.limits import MAX_EDGES
from graphmodels.modeling.audit import audit, landings
from graphmodels.modeling.axes import Axes, AxisSpec
from graphmodels.modeling.dense import compile_table
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.lone import PROBES, is_ours, sample
from graphmodels.modeling.numbering import Product, Selector
from graphmodels.modeling.state import Successors
from graphmodels.portable import Portable


@dataclass(frozen=True, eq=False)
class Model(Portable):
    """Named finite axes, the moves between their states, and where routes start and end.

    Parameters
    ----------
    axes
        For each name, a size, a range, or a sequence of labels. Put `row` and `col` last.
    moves
        A function that takes a State and yields each Move. It is called on many states at once,
        and on a large model several times, so it must treat each state by itself.
    start, goal
        Values by axis name (an axis left out may hold any), a predicate on a State, or a list.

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
    place: str = field(default_factory=declared_at, repr=False, kw_only=True)

    def compile(self, *, max_edges: int = MAX_EDGES) -> StateGraph:
        """Build the state graph.

        Parameters
        ----------
        max_edges
            The most states × moves to accept.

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
        return compiled(self, max_edges)


def compiled(model: Model, max_edges: int, probes: int = PROBES) -> StateGraph:
    """The model's graph, after trying `probes` of its states alone."""
    try:
        space = Product(Axes.declare(model.axes))
        graph = StateGraph(
            space,
            *compile_table(space, model.moves, max_edges),
            space.select(model.start, "start", probes),
            space.select(model.goal, "goal", probes),
            partial(landings, space, model.moves),
        )
        if probes and not is_ours(model.moves):
            audit(graph, sample(graph.n_states, probes))
        return graph
    except ModelError as error:
        error.place = error.place or model.place
        raise


def graph_of(given: object) -> StateGraph:
    """The graph that an argument stands for: itself, a model's, or a solution's."""
    graph = getattr(getattr(given, "solution", given), "graph", given)
    if isinstance(graph, Model):
        return graph.compile()
    if not isinstance(graph, StateGraph):
        raise GraphModelsError(f"expected a StateGraph or a Model, not {type(given).__name__}")
    return graph
