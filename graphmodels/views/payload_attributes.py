"""What a page says of a network's edges and nodes. `web/roads.js` reads it."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from graphmodels.arrays import Array
from graphmodels.places.attribute_texts import TextColumn, text_column
from graphmodels.places.coordinates import COORDINATE_NAMES
from graphmodels.places.edge_geometry import GEOMETRY
from graphmodels.places.network import Network
from graphmodels.views.chart import Chart
from graphmodels.views.listing import shortened

#: The most characters that the attributes of the edges take, and those of the nodes.
MAX_CHARACTERS = 12_000_000
#: A longer value is shortened to so many characters.
_LONGEST_TEXT = 200
#: In JSON, a text also takes two quotes and a comma.
_PUNCTUATION_PER_TEXT = 3


class Facts(NamedTuple):
    """The attributes that a page holds, each as a column, and the names of those that it lacks."""

    columns: list[dict[str, Any]]
    left_out: list[str]


def attributes_of(chart: Chart, network: Network) -> tuple[dict[str, Any], list[str]]:
    """Return the entries for the page's chart, and sentences on what they leave out."""
    # A name has an entry of its own, and the map itself shows where things are.
    shown_elsewhere = {"name", GEOMETRY}
    of_links = _facts(network._edge_attributes.raw, chart.edges, skipped=shown_elsewhere)
    if network._coordinates is not None:
        shown_elsewhere |= COORDINATE_NAMES
    of_nodes = _facts(network._node_attributes.raw, chart.spots, skipped=shown_elsewhere)
    entries = {
        "streets": chart.street_names._asdict(),
        "titles": chart.titles._asdict(),
        "linkFacts": of_links.columns,
        "nodeFacts": of_nodes.columns,
    }
    return entries, _caveats(of_links, "edges") + _caveats(of_nodes, "nodes")


def _facts(attributes: Mapping[Any, Array], rows: Array, *, skipped: Collection[str]) -> Facts:
    """Return the attributes of some rows. If they take too much room, leave out the largest."""
    columns = {}
    for name, values in attributes.items():
        if name not in skipped:
            texts, indices = text_column(values[rows])
            texts = [shortened(text, most=_LONGEST_TEXT) for text in texts]
            columns[str(name)] = TextColumn(texts, indices)

    sizes = {name: _characters_in(column) for name, column in columns.items()}
    left_out = []
    while sum(sizes.values()) > MAX_CHARACTERS:
        largest = max(sizes, key=sizes.__getitem__)
        left_out.append(largest)
        del sizes[largest]
    return Facts([{"name": name, **columns[name]._asdict()} for name in sizes], left_out)


def _characters_in(column: TextColumn[str]) -> int:
    """Estimate the length of a column in JSON."""
    in_texts = sum(map(len, column.texts)) + _PUNCTUATION_PER_TEXT * len(column.texts)
    per_index = len(f"{len(column.texts)},")
    return in_texts + per_index * len(column.of)


def _caveats(facts: Facts, owners: str) -> list[str]:
    if not facts.left_out:
        return []
    names = ", ".join(facts.left_out)
    return [f"To stay small, the page leaves out these attributes of the {owners}: {names}."]
