"""A route as a short table. Where it follows named streets, each street is one row."""

from __future__ import annotations

from itertools import groupby

import numpy as np

from graphmodels.places.attribute_texts import STREET_ATTRIBUTES, joined, name_column, text_of
from graphmodels.places.nodes import Nodes
from graphmodels.views.listing import STEP_GAP, STEP_HEADINGS, ListedStep, abridged, listed_steps
from graphmodels.views.scene import Scene

_STREET_HEADINGS = ListedStep(move="along", state="to", total="total")
_NO_NAME = "(no name)"


def route_table(scene: Scene, *, most: int) -> list[ListedStep]:
    """Return the headings and up to `most` rows of a route, which must have been found."""
    steps = listed_steps(scene)
    streets = _streets_followed(scene)
    if not any(streets):
        return [STEP_HEADINGS, *abridged(steps, most=most, gap=STEP_GAP)]
    rows = _by_street(scene, steps, streets)
    if not scene.graph._costs.whole:
        # Lengths that were measured on a map have many more decimals than anyone wants to read.
        rows = [row._replace(total=text_of(float(row.total))) for row in rows]
    return [_STREET_HEADINGS, *abridged(rows, most=most, gap=STEP_GAP)]


def _streets_followed(scene: Scene) -> list[str | None]:
    """Return the street of each move: "" if its edge has no name, and None if it follows none."""
    place = scene.place
    if not isinstance(place, Nodes):
        return []
    edges = place.edges_followed(scene.solution._steps)
    steps = np.flatnonzero(edges >= 0)
    names = name_column(place.network._edge_attributes.raw, STREET_ATTRIBUTES, edges[steps])
    streets: list[str | None] = [None] * len(edges)
    for row, step in enumerate(steps.tolist()):
        streets[step] = joined(names.at(row))
    return streets


def _by_street(
    scene: Scene, steps: list[ListedStep], streets: list[str | None]
) -> list[ListedStep]:
    """Merge the steps that make the same move along the same street."""
    start, *later_steps = steps
    has_several_moves = len(set(scene.solution.moves)) > 1
    rows = [start]
    pairs = zip(later_steps, streets, strict=True)
    for (move, street), run in groupby(pairs, key=lambda pair: (pair[0].move, pair[1])):
        run_steps = [step for step, _ in run]
        if street is None:
            rows += run_steps
            continue
        name = street or _NO_NAME
        rows.append(run_steps[-1]._replace(move=f"{move}: {name}" if has_several_moves else name))
    return rows
