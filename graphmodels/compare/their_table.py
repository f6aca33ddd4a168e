"""Where does someone's distance table first go wrong?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graphmodels.arrays import Floats
from graphmodels.compare.axis_order import AxisOrder
from graphmodels.compare.printed import Entries
from graphmodels.errors import InputError, ModelError
from graphmodels.modeling.axes import describe
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.model import graph_of
from graphmodels.modeling.shortest_paths import hops_from
from graphmodels.solving.solution import Solution, solve

_SHOWN = 24  # steps of the proof


@dataclass(frozen=True)
class TableComparison:
    """How many entries are `wrong`, and the one nearest the start.

    `expected` and `got` are in the table's own terms, with None for unvisited. `proof` is a best
    route to the entry's state.
    """

    entries: int
    wrong: int = 0
    index: tuple[int, ...] | None = None
    state: Any = None
    expected: float | None = None
    got: float | None = None
    hint: str | None = None
    proof: Solution | None = field(default=None, repr=False)

    @property
    def ok(self) -> bool:
        return not self.wrong

    def to_json(self) -> dict[str, Any]:
        proof = self.proof and {"states": self.proof.states, "moves": self.proof.moves}
        return {"ok": self.ok, **vars(self), "proof": proof}

    def __str__(self) -> str:
        if self.index is None or self.proof is None:
            return f"all {self.entries:,} entries are right"
        got, expected = (
            "unvisited" if n is None else f"{n:.12g}" for n in (self.got, self.expected)
        )
        entry = "".join(f"[{i}]" for i in self.index)
        lines = [
            f"{self.wrong:,} of {self.entries:,} entries are wrong. Nearest the start:",
            f"dist{entry} ({describe(self.state)}) is {got}, but should be {expected}",
        ]
        if self.proof.found:
            moves = ["start", *self.proof.moves]
            steps = [
                f"  {m:>12}  {describe(s)}" for m, s in zip(moves, self.proof.states, strict=True)
            ]
            skipped = [f"  ({len(steps) - _SHOWN:,} earlier steps)"] if len(steps) > _SHOWN else []
            lines += ["A best route there:", *skipped, *steps[-_SHOWN:]]
        else:
            lines.append("No route leads there.")
        return "\n".join([*lines, self.hint] if self.hint else lines)


def compare_distances(
    graph: StateGraph,
    table: Any,
    *,
    axes: Sequence[str] | None = None,
    unvisited: float | None = None,
    start_value: float = 0,
    stops_at_goal: bool = False,
) -> TableComparison:
    """Judge a table such as ``dist[row][col][broken]``.

    Parameters
    ----------
    graph
        A graph, or a model.
    table
        Nested lists or an array; or a dict by node, or by explored state.
    axes
        The table's axes in order. It holds the least distance over any that it leaves out.
        ``"heading=right/left/down/up"`` also gives the order of an axis's values.
    unvisited
        What marks a state that was not reached. None, inf and NaN always do.
    start_value
        What the table holds at the start: 1 if it counts cells.
    stops_at_goal
        The search ended at the first goal, so entries from there on may be too high or unvisited.

    Returns
    -------
    TableComparison

    Raises
    ------
    InputError
        If the table's shape is not that of the axes.

    Examples
    --------
    >>> compare_distances(models.entry_costs([[1, 2, 4]]), [[0, 2, 7]]).index
    (0, 2)
    """
    graph = graph_of(graph)
    graph._frontier.require_empty("the distances")
    if isinstance(table, Mapping):
        table = _by_key(graph, table)
    if isinstance(table, Entries) and table:
        axes = axes or list(table[0][0])
    elif not (axes or graph._numbering.dense) and np.array(table, object).shape != graph.shape:
        axes = graph._axis_names
    order, solution = AxisOrder(graph, axes), solve(graph)
    ids, stated = order.ids(), _numbers(table, order)
    distances = np.append(solution._from_start, np.inf)  # the id -1 is a state that was not reached
    ids = np.take_along_axis(ids, distances[ids].argmin(axis=-1, keepdims=True), -1)[..., 0]
    right = distances[ids] + start_value
    marked = (stated == unvisited) & (right != unvisited)  # the marker may be the start's value too
    stated = np.where(marked | np.isnan(stated), np.inf, stated)
    wrong = ~np.isclose(stated, right, rtol=0 if graph._costs.whole else 1e-6, atol=0)

    cost = np.inf if solution.cost is None else solution.cost
    finishes = np.isin(ids, graph.goals) & (distances[ids] == cost)
    unfinished = (distances[ids] >= cost) & (stated > right) & ~(finishes & wrong[finishes].all())
    if stops_at_goal:
        wrong &= ~unfinished
    if not wrong.any():
        return TableComparison(stated.size)
    hops = np.append(hops_from(graph._moves.matrix, graph.starts), np.inf)
    nearest = np.lexsort((stated[wrong], hops[ids[wrong]], right[wrong]))[0]
    index = tuple(np.argwhere(wrong)[nearest].tolist())
    hint = None
    if unfinished[wrong].all():
        hint = "All of these lie past the goal: if the search ends there, use --stops-at-goal."
    elif ids[index] in graph.starts:
        hint = "Check --start-value and --unvisited."
    expected, got = (float(t[index]) if t[index] < np.inf else None for t in (right, stated))
    if order.by_id:
        named = graph.state(index[0])
    else:
        numbers = (order.ours(i, a.numbers[index[i]]) for i, a in enumerate(order.axes))
        named = {
            a.name: a._spell(np.array([n]))[0] for a, n in zip(order.axes, numbers, strict=True)
        }
    proof = solve(replace(graph, goals=np.array([ids[index]] if ids[index] >= 0 else [], np.int32)))
    return TableComparison(stated.size, int(wrong.sum()), index, named, expected, got, hint, proof)


def _by_key(graph: StateGraph, table: Mapping[Any, float]) -> Any:
    """A dict of distances, in a form that tables have."""
    if nodes := graph._numbering.axes.network_axis:
        return Entries(({nodes.name: node}, distance) for node, distance in table.items())
    if graph.axes:
        raise InputError("the table must be nested lists of numbers, or an array")
    states = graph._numbering.states(np.arange(graph.n_states))
    for stray in table.keys() - set(states):
        raise InputError(f"the table has {stray!r:.80}, which no start reaches")
    return [table.get(state) for state in states]


def _numbers(table: ArrayLike | Entries, order: AxisOrder) -> Floats:
    try:
        if isinstance(table, Entries):
            numbers = _laid_out(table, order)
        else:
            numbers = np.ma.filled(np.asanyarray(table, np.float64), np.nan)
    except ModelError as error:
        raise InputError(f"a row of the table is no state: {error.cause}") from None
    except InputError:
        raise
    except (ValueError, TypeError, OverflowError):
        raise InputError("the table must be nested lists of numbers, all of equal length") from None
    if numbers.shape != order.shape:
        axes = ", ".join(order.names)
        raise InputError(
            f"the table has shape {numbers.shape}, but the axes {axes} have {order.shape}; "
            "state the table's own order with --axes (axes= in Python)"
        )
    return numbers


def _laid_out(table: Entries, order: AxisOrder) -> Floats:
    """Rows of states as an array."""
    numbers = np.full(order.shape, np.nan)
    listed = np.zeros(order.shape, bool)
    for values, stated in table:
        index = tuple(order.position(i, values.get(name)) for i, name in enumerate(order.names))
        distance = np.nan if stated is None else float(stated)
        if listed[index] and not np.array_equal(numbers[index], distance, equal_nan=True):
            state = describe({name: values.get(name) for name in order.names})
            raise InputError(f"the table has two different distances for {state}")
        listed[index] = True
        numbers[index] = distance
    return numbers
