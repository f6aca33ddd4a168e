"""Where does someone's distance table first go wrong?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Floats, Mask
from graphmodels.compare.axis_order import AxisOrder
from graphmodels.compare.table_layout import as_array, axes_of_table, without_keys
from graphmodels.compare.tolerance import are_close
from graphmodels.modeling.axes import describe
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.model import graph_of
from graphmodels.modeling.shortest_paths import hops_from
from graphmodels.solving.solution import Solution
from graphmodels.solving.solver import solve
from graphmodels.text import cost_text

#: How many steps of a proof are printed, counted from its end.
_MAX_PRINTED_STEPS = 24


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
        proof = None
        if self.proof is not None:
            proof = {"states": self.proof.states, "moves": self.proof.moves}
        return {"ok": self.ok, **vars(self), "proof": proof}

    def __str__(self) -> str:
        if self.index is None or self.proof is None:
            return f"all {self.entries:,} entries are right"
        lines = [
            f"{self.wrong:,} of {self.entries:,} entries are wrong. Nearest the start:",
            _entry_text(self.index, self.state, got=self.got, expected=self.expected),
            *_proof_lines(self.proof),
        ]
        if self.hint:
            lines.append(self.hint)
        return "\n".join(lines)


def _entry_text(
    index: tuple[int, ...], state: Any, *, got: float | None, expected: float | None
) -> str:
    subscripts = "".join(f"[{position}]" for position in index)
    entry = f"dist{subscripts} ({describe(state)})"
    return f"{entry} is {_distance_text(got)}, but should be {_distance_text(expected)}"


def _distance_text(distance: float | None) -> str:
    return "unvisited" if distance is None else cost_text(distance)


def _proof_lines(proof: Solution) -> list[str]:
    if not proof.found:
        return ["No route leads there."]
    steps = list(zip(["start", *proof.moves], proof.states, strict=True))
    lines = ["A best route there:"]
    if proof._is_unbounded:
        lines = ["A route there, which goes round a negative cycle:"]
    skipped = len(steps) - _MAX_PRINTED_STEPS
    if skipped > 0:
        lines.append(f"  ({skipped:,} earlier steps)")
    lines += [f"  {move:>12}  {describe(state)}" for move, state in steps[-_MAX_PRINTED_STEPS:]]
    return lines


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
    if stops_at_goal and graph._costs.negative:
        graph._costs.require_dijkstra("a search that stops at the goal")
    table = without_keys(table, graph)
    order = AxisOrder(graph, axes_of_table(table, graph, axes))
    solution = solve(graph)
    states_of_entries = order.ids()
    stated = as_array(table, order)

    ids, distances = _nearest_states(states_of_entries, solution)
    expected = distances + start_value
    entries = _TableEntries(
        ids, distances, expected=expected, got=_unvisited_as_inf(stated, expected, unvisited)
    )
    is_wrong = ~are_close(entries.got, entries.expected, graph._costs)
    is_unfinished = _left_unfinished(entries, is_wrong, solution)
    if stops_at_goal:
        is_wrong &= ~is_unfinished
    if not is_wrong.any():
        return TableComparison(entries=stated.size)

    index = _first_wrong(entries, is_wrong, graph)
    hint = None
    if is_unfinished[is_wrong].all() and not graph._costs.negative:
        hint = "All of these lie past the goal: if the search ends there, use --stops-at-goal."
    elif ids[index] in graph.starts:
        hint = "Check --start-value and --unvisited."
    else:
        hint = _hint_on_best_routes(entries, is_wrong, solution, order, first_wrong=index)
    return TableComparison(
        entries=stated.size,
        wrong=int(is_wrong.sum()),
        index=index,
        state=order.state_at(index),
        expected=_distance_or_none(entries.expected[index]),
        got=_distance_or_none(entries.got[index]),
        hint=hint,
        proof=_best_route_to(graph, ids[index]),
    )


@dataclass(frozen=True)
class _TableEntries:
    """Arrays in the shape of their table. In all of them, inf stands for unvisited."""

    #: The state that each entry is about, or -1 if the graph lacks it.
    ids: Array
    #: That state's distance from the starts.
    distances: Floats
    #: What the table should hold, and what it does.
    expected: Floats
    got: Floats


def _nearest_states(states_of_entries: Array, solution: Solution) -> tuple[Array, Floats]:
    """Return the nearest of the states that each entry stands for, and its distance."""
    distances = _with_unreached(solution._from_start)
    nearest = distances[states_of_entries].argmin(axis=-1, keepdims=True)
    ids = np.take_along_axis(states_of_entries, nearest, axis=-1)[..., 0]
    return ids, distances[ids]


def _with_unreached(distances: Floats) -> Floats:
    """Append inf, which the id -1 then selects for a state that the graph lacks."""
    return np.append(distances, np.inf)


def _unvisited_as_inf(stated: Floats, expected: Floats, unvisited: float | None) -> Floats:
    # The mark may also be a true distance, as where 0 is both the mark and the start's value.
    is_marked = (stated == unvisited) & (expected != unvisited)
    return np.where(is_marked | np.isnan(stated), np.inf, stated)


def _left_unfinished(entries: _TableEntries, is_wrong: Mask, solution: Solution) -> Mask:
    """Say which entries a right search could have left too high, by ending at the first goal."""
    best = np.inf if solution.cost is None else solution.cost
    is_unfinished: Mask = (entries.distances >= best) & (entries.got > entries.expected)

    # The search must have reached one of the nearest goals. If none is right, none is excused.
    is_nearest_goal = np.isin(entries.ids, solution.graph.goals) & (entries.distances == best)
    if is_wrong[is_nearest_goal].all():
        is_unfinished &= ~is_nearest_goal
    return is_unfinished


def _first_wrong(entries: _TableEntries, is_wrong: Mask, graph: StateGraph) -> tuple[int, ...]:
    """Return the index of the wrong entry nearest the start, which likely caused the others.

    Free moves put many states at one distance. Of those, the one with the fewest moves comes first.
    """
    hops = _with_unreached(hops_from(graph._moves.matrix, graph.starts))
    # lexsort sorts by its last key first.
    keys = (entries.got[is_wrong], hops[entries.ids[is_wrong]], entries.expected[is_wrong])
    first = np.lexsort(keys)[0]
    return tuple(np.argwhere(is_wrong)[first].tolist())


def _hint_on_best_routes(
    entries: _TableEntries,
    is_wrong: Mask,
    solution: Solution,
    order: AxisOrder,
    *,
    first_wrong: tuple[int, ...],
) -> str | None:
    """If the first wrong entry lies on no best route, name the first one that does.

    A sound search may skip states that cannot help, so the first one may be harmless.
    """
    is_on_best = np.append(solution._on_best, False)[entries.ids]  # The id -1 selects False.
    if is_on_best[first_wrong] or not (is_wrong & is_on_best).any():
        return None
    index = _first_wrong(entries, is_wrong & is_on_best, solution.graph)
    got = _distance_or_none(entries.got[index])
    expected = _distance_or_none(entries.expected[index])
    entry = _entry_text(index, order.state_at(index), got=got, expected=expected)
    return f"That state lies on no best route to the goal. The first wrong one that does:\n{entry}"


def _distance_or_none(distance: float) -> float | None:
    return float(distance) if distance < np.inf else None


def _best_route_to(graph: StateGraph, state_id: int) -> Solution:
    goals = [state_id] if state_id >= 0 else []
    return solve(replace(graph, goals=np.array(goals, np.int32)))
