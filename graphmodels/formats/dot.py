"""Graphviz's DOT, where data and drawing instructions share one set of attribute names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from graphmodels.formats.subgraph import Subgraph
from graphmodels.modeling.digraph import node_records

#: The attributes of a node that Graphviz's programs obey or overwrite.
_GRAPHVIZ = re.compile(
    "area|bgcolor|class|color|colorscheme|comment|dist|distortion|fillcolor|fixedsize|fontcolor|"
    "fontname|fontsize|gradientangle|group|height|href|image|imagepos|imagescale|labelloc|layer|"
    "margin|nojustify|ordering|orientation|pencolor|penwidth|peripheries|pin|pos|prev|rects|"
    "regular|root|samplepoints|shape|shapefile|showboxes|sides|skew|sortv|style|target|tooltip|"
    "URL|vertices|width|xlabel|xlp"
)
_HEAD = """\
digraph states {
outputorder=edgesfirst;
node [shape=box, style="rounded,filled", fillcolor=white, fontsize=7,
      margin=0.03, width=0, height=0];
edge [arrowsize=0.4, color=gray50];
"""


def write_dot(cut: Subgraph, path: Path) -> None:
    """`neato -n` draws it at our positions, and `dijkstra` reads each cost from `len`."""
    axes, (x, y) = cut.graph._axis_names, cut.position_names
    moves, renamed = list(map(_quoted, cut.graph._move_names)), _harmless(axes)
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(_HEAD)
        for id, node in chain.from_iterable(map(node_records, cut.node_columns())):
            whole = node.pop("label")
            label = _quoted("\n".join(f"{name}={node.get(name)}" for name in axes) or whole)
            fields = ", ".join(f'"{renamed.get(n, n)}"={_value(v)}' for n, v in node.items())
            colour = ", color=red" if node["on_best_route"] else ""
            file.write(
                f'{id} [label={label}, {fields}, pos="{node[x]:.0f},{node[y]:.0f}"{colour}];\n'
            )
        for rows in cut.edge_rows():
            file.writelines(
                f'{u} -> {v} [{cut.weight_name}="{cost}", len="{cost}", move={moves[move]}];\n'
                for u, v, cost, move in rows
            )
        file.write("}\n")


def _harmless(axes: Sequence[str]) -> dict[str, str]:
    """New names for the axes that Graphviz would take for instructions."""
    theirs, prefix = list(filter(_GRAPHVIZ.fullmatch, axes)), "axis_"
    while any(prefix + name in axes for name in theirs):
        prefix += "axis_"
    return {name: prefix + name for name in theirs}


def _value(value: object) -> str:
    if isinstance(value, str):
        return _quoted(value)
    return f'"{value}"'.lower()


def _quoted(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return '"' + escaped.replace("&", "&amp;") + '"'
