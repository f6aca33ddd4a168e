"""The words around a drawing: its title, what was found, and what it leaves out."""

from __future__ import annotations

import re
from textwrap import shorten

import numpy as np

from graphmodels.arrays import Array
from graphmodels.modeling.graph import StateGraph
from graphmodels.problems.looks import Looks
from graphmodels.problems.problem import Result
from graphmodels.problems.subject import Subject
from graphmodels.text import plural
from graphmodels.views.listing import COST_DECIMALS, abridged
from graphmodels.views.scene import Extract, Scene

#: What a legend calls the colour of a state whose distance is -inf.
SPOILED = "-inf: behind a negative cycle"

_NEGATIVE_COSTS = "Some costs are negative, but the start reaches no negative cycle."

_LONGEST_ANSWER = 60
_MOST_EVENTS_NAMED = 2
_MOST_CYCLE_STATES = 10
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
#: Which states a cut keeps, for each value of its `only`.
_KEPT_STATES = {"reachable": "reachable", "best": "on a best route"}


def title(scene: Scene) -> str:
    if scene.result is None:
        return scene.solution._summary
    answer = shorten(scene.result.line, width=_LONGEST_ANSWER)
    return f"{scene.result.problem.id}: answer {answer}"


def remarks(scene: Scene) -> list[str]:
    """Say what was found, and how the answer follows from it."""
    if scene.subject is Subject.DISTANCES:
        return [all_distances(scene), *objective(scene)]
    if not scene.solution.found:
        return [no_route(scene), *objective(scene)]
    if scene.result is None or scene.solution._is_unbounded:
        return objective(scene)  # the title has said the rest
    sentences = [f"The best route has {scene.solution._summary}."]
    if scene.subject is Subject.ALL_BEST_ROUTES:
        sentences.append(all_best_routes(scene))
    elif not _answer_is_cost(scene.result):
        asked = scene.result.problem.statement or "see the problem's output function."
        sentences.append(
            f"The answer is not that cost itself, but what the problem asks for: {asked}"
        )
    return sentences + objective(scene)


def all_distances(scene: Scene) -> str:
    """Say that the answer is about the distances, and how far the starts get."""
    if not len(scene.graph.starts):
        return "The answer comes from the distances, but there is no start."
    return f"The answer comes from the distances: {_extent_of_search(scene)}."


def all_best_routes(scene: Scene) -> str:
    """Say that the answer is about all best routes, and how much they cover."""
    spots = np.unique(scene.place.spots(np.flatnonzero(scene.solution._on_best)))
    covered = plural(len(spots), scene.place.spot_noun)
    return f"The answer comes from all best routes, which together cover {covered}."


def objective(scene: Scene) -> list[str]:
    """Say how a route's cost comes about, if it is no plain sum: name any negative cycle."""
    solution = scene.solution
    if scene.graph._costs.combine == "max":
        return ["A route costs as much as its most expensive move."]
    cycle = solution.cycle
    if cycle is None:
        has_negative_cost = scene.graph._costs.negative and (scene.graph._edges.weights < 0).any()
        return [_NEGATIVE_COSTS] if has_negative_cost else []
    states = abridged(scene.place.labels(cycle.path), most=_MOST_CYCLE_STATES, gap="...")
    sentences = [f"A negative cycle has {cycle._summary}: {' -> '.join(states)}."]
    if solution._is_unbounded:
        sentences.append("So no route is best. The one that is shown goes round that cycle once.")
    else:
        sentences.append("Each state that it leads to has the distance -inf.")
    return sentences


def followed_piece(scene: Scene, ids: Array, looks: Looks | None) -> list[str]:
    """Say which piece is on a state's own cell, if it is the same in all reached states."""
    grid = scene.grid
    if looks is None or grid is None or scene.film is None:
        return []
    if not all(scene.covers_grid(board) for board in looks.boards):
        return []
    is_seen = (scene.solution._from_start[ids] < np.inf) & (looks.which >= 0)
    cells = zip(looks.which[is_seen].tolist(), grid.cell_indices(ids[is_seen]), strict=True)
    names = {scene.symbols[looks.boards[board][row][col]].name for board, (row, col) in cells}
    if len(names) != 1 or "" in names:
        return []
    return [f"The axes {' and '.join(grid.names)} give the cell of the {names.pop()}."]


def caveats(scene: Scene) -> list[str]:
    """Say what the view leaves out."""
    sentences = []
    if scene.graph.partial:
        sentences.append(_partial_graph(scene))
    if scene.cut:
        sentences.append(_cut(scene, scene.cut))
    return sentences


def no_route(scene: Scene) -> str:
    """Say that there is no route, and how far the starts get."""
    graph = scene.graph
    if scene.solution.limit < np.inf:
        return f"There is {scene.solution._summary}."
    if not len(graph.starts):
        return "There is no start, and so no route."
    extent = _extent_of_search(scene)
    # Only a dense graph holds the states that are not reached, so only it can rule out all goals.
    if graph._numbering.dense and not len(graph.goals):
        return f"No state is a goal, so there is no route: {extent}."
    return f"There is no route: {extent}, but no goal."


def events(scene: Scene) -> str:
    """Return what a legend calls the marks."""
    texts = list(dict.fromkeys(mark.text for mark in scene.marks))
    if len(texts) > _MOST_EVENTS_NAMED:
        texts = [*texts[:_MOST_EVENTS_NAMED], "..."]
    return ", ".join(texts)


def blank_meaning(scene: Scene) -> str:
    """Say what it means that a spot is shown with no distance."""
    return "not reached so far" if scene.graph.partial else "unreachable"


def _answer_is_cost(result: Result) -> bool:
    return _NUMBER.findall(result.line) == [str(result.solution.cost)]


def _partial_graph(scene: Scene) -> str:
    graph = scene.graph
    frontier = graph._frontier
    kinds = ["partial"]
    if frontier.estimates is not None:
        kinds.append("guided by a heuristic")
    if frontier.dominance is not None:
        kinds.append("pruned of states that others beat")
    unexpanded = plural(len(frontier), "state")
    stopped = f"The graph is {', '.join(kinds)}: the search stopped with {unexpanded} unexpanded"
    if scene.solution.assumes:
        return f"{stopped}. The result assumes that {' and that '.join(scene.solution.assumes)}."
    horizon = frontier.horizon(scene.solution._from_start)
    if horizon == np.inf:
        return f"{stopped}, which these starts do not reach."
    return f"{stopped}, and distances are proven up to {_rounded(graph, horizon)}."


def _cut(scene: Scene, cut: Extract) -> str:
    conditions = []
    if cut.only in _KEPT_STATES:
        conditions.append(_KEPT_STATES[cut.only])
    if cut.centre is not None:
        centre = scene.place.label(cut.centre)
        conditions.append(f"within {plural(cut.radius, 'move')} of {centre}")
    kept = np.count_nonzero(scene.shown)
    all_states = plural(scene.graph.n_states, "state")
    extent = f"Cut to {kept:,} of {all_states}: those {' and '.join(conditions)}."
    return f"{extent} Distances are those of the whole graph."


def _extent_of_search(scene: Scene) -> str:
    graph = scene.graph
    distances = scene.solution._from_start
    reached_distances = distances[distances < np.inf]
    states = plural(graph.n_states, "state")
    if len(reached_distances) < graph.n_states:
        states = f"{len(reached_distances):,} of {states}"
    starts_reach = "the start reaches" if len(graph.starts) == 1 else "the starts reach"
    if reached_distances.max() == -np.inf:
        return f"{starts_reach} {states}"
    farthest = _rounded(graph, reached_distances.max())
    return f"{starts_reach} {states}, up to distance {farthest}"


def _rounded(graph: StateGraph, cost: float) -> int | float:
    return graph._costs.plain(round(cost, COST_DECIMALS))
