"""Graphviz's DOT, where data and drawing instructions share one set of attribute names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from graphmodels.formats.node_attributes import node_columns, position_names
from graphmodels.formats.subgraph import Subgraph
from graphmodels.modeling.digraph import node_records

#: The attributes of a node that Graphviz's programs obey or overwrite.
_GRAPHVIZ_ATTRIBUTE = re.compile(
    "area|bgcolor|class|color|colorscheme|comment|dist|distortion|fillcolor|fixedsize|fontcolor|"
    "fontname|fontsize|gradientangle|group|height|href|image|imagepos|imagescale|labelloc|layer|"
    "margin|nojustify|ordering|orientation|pencolor|penwidth|peripheries|pin|pos|prev|rects|"
    "regular|root|samplepoints|shape|shapefile|showboxes|sides|skew|sortv|style|target|tooltip|"
    "URL|vertices|width|xlabel|xlp"
)
_OPENING = """\
digraph states {
outputorder=edgesfirst;
node [shape=box, style="rounded,filled", fillcolor=white, fontsize=7,
      margin=0.03, width=0, height=0];
edge [arrowsize=0.4, color=gray50];
"""
_CLOSING = "}\n"


def write_dot(cut: Subgraph, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(_OPENING)
        file.writelines(_node_lines(cut))
        file.writelines(_edge_lines(cut))
        file.write(_CLOSING)


def _node_lines(cut: Subgraph) -> Iterator[str]:
    """Yield a line for each state. `neato -n` draws it at its `pos`."""
    axis_names = cut.graph._axis_names
    new_names = _renamed_axes(axis_names)
    x_name, y_name = position_names(cut.graph)
    for columns in node_columns(cut):
        for state_id, node in node_records(columns):
            label = node.pop("label")
            if axis_names:
                # A line for each axis keeps the box narrow.
                label = "\n".join(f"{name}={node.get(name)}" for name in axis_names)
            data = ", ".join(
                f'"{new_names.get(name, name)}"={_quoted_value(value)}'
                for name, value in node.items()
            )
            position = f"{node[x_name]:.0f},{node[y_name]:.0f}"
            colour = ", color=red" if node["on_best_route"] else ""
            yield f'{state_id} [label={_quoted(label)}, {data}, pos="{position}"{colour}];\n'


def _edge_lines(cut: Subgraph) -> Iterator[str]:
    """Yield a line for each edge. Graphviz's `dijkstra` reads its cost from `len`."""
    move_names = [_quoted(name) for name in cut.graph._move_names]
    weight_name = cut.weight_name
    for rows in cut.edge_rows():
        for source, target, cost, move in rows:
            yield (
                f"{source} -> {target} "
                f'[{weight_name}="{cost}", len="{cost}", move={move_names[move]}];\n'
            )


def _renamed_axes(axis_names: Sequence[str]) -> dict[str, str]:
    """Return a new name for each axis that Graphviz would take for an instruction."""
    clashing = [name for name in axis_names if _GRAPHVIZ_ATTRIBUTE.fullmatch(name)]
    prefix = "axis_"
    while any(prefix + name in axis_names for name in clashing):
        prefix += "axis_"
    return {name: prefix + name for name in clashing}


def _quoted_value(value: object) -> str:
    if isinstance(value, str):
        return _quoted(value)
    return f'"{value}"'.lower()  # DOT spells True as "true".


def _quoted(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    escaped = escaped.replace("&", "&amp;")  # Graphviz reads HTML entities in any label.
    return f'"{escaped}"'
