"""What a view says in words about all that it shows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from textwrap import shorten

import numpy as np

from graphmodels.text import plural
from graphmodels.views.scene import Scene


def title(scene: Scene) -> str:
    if scene.result:
        return f"{scene.result.problem.id}: answer {shorten(scene.result.line, 60)}"
    return scene.solution._summary


def remarks(scene: Scene) -> Iterator[str]:
    """What was found, and how the answer follows from it."""
    solution, result = scene.solution, scene.result
    if not solution.found:
        yield dead_end(scene)
    elif result:
        yield f"The best route has {solution._summary}."
        if re.findall(r"-?\d+(?:\.\d+)?", result.line) != [str(solution.cost)]:
            asked = result.problem.statement or "see the problem's output function."
            yield f"The answer is not that cost itself, but what the problem asks for: {asked}"


def caveats(scene: Scene) -> Iterator[str]:
    """What the view leaves out."""
    solution, graph = scene.solution, scene.graph
    if graph.partial:
        horizon = graph._costs.plain(round(graph._frontier.horizon(solution._from_start), 9))
        yield (
            f"The graph is partial: the search stopped with {plural(len(graph._frontier), 'state')} "
            f"unexpanded, and distances are proven up to {horizon}."
        )
    if cut := scene.cut:
        which = {"reachable": ["reachable"], "best": ["on a best route"]}.get(cut.only or "", [])
        if cut.centre is not None:
            which.append(
                f"within {plural(cut.radius, 'move')} of {graph._numbering.label(cut.centre)}"
            )
        count = np.count_nonzero(scene.shown)
        yield f"Cut to {count:,} of {plural(graph.n_states, 'state')}: those {' and '.join(which)}."


def dead_end(scene: Scene) -> str:
    """How far the starts get, where there is no route."""
    graph, measured = scene.graph, scene.solution._from_start
    reached = measured[np.isfinite(measured)]
    reach = "start reaches" if len(graph.starts) == 1 else "starts reach"
    share = f"{len(reached):,} of " if len(reached) < graph.n_states else ""
    farthest = graph._costs.plain(round(reached.max(), 9))
    extent = f"the {reach} {share}{plural(graph.n_states, 'state')}, up to distance {farthest}"
    if graph._numbering.dense and not len(graph.goals):
        return f"No state is a goal, so there is no route: {extent}."
    return f"There is no route: {extent}, but no goal."


def events(scene: Scene) -> str:
    """What a legend calls the marks."""
    texts = list(dict.fromkeys(mark.text for mark in scene.marks))
    return ", ".join(texts[:2] + ["..."] * (len(texts) > 2))


def blank_meaning(scene: Scene) -> str:
    """What it means that a cell or a node that is shown has no distance."""
    return "not reached so far" if scene.graph.partial else "unreachable"
