"""The formats that are written a few lines at a time, at any size."""

from __future__ import annotations

import csv
from pathlib import Path
from typing import TextIO

import numpy as np
import scipy.io

from graphmodels.arrays import Array
from graphmodels.formats.node_attributes import node_columns
from graphmodels.formats.subgraph import Subgraph
from graphmodels.modeling.axes import Axis
from graphmodels.modeling.graph import StateGraph
from graphmodels.text import inert

#: How many ids one line of a legend lists.
_IDS_PER_LINE = 12


def write_edges_csv(cut: Subgraph, path: Path) -> None:
    move_names = [inert(name) for name in cut.graph._move_names]
    with _open_text(path) as file:
        writer = csv.writer(file)
        writer.writerow(["source", "target", cut.weight_name, "move"])
        for rows in cut.edge_rows():
            writer.writerows(
                (source, target, weight, move_names[move]) for source, target, weight, move in rows
            )


def write_nodes_csv(cut: Subgraph, path: Path) -> None:
    # These columns may begin with the user's own text, which a spreadsheet must not run.
    text_columns = cut.graph._axis_names or ["state", "label"]
    with _open_text(path) as file:
        writer = csv.writer(file)
        for batch_number, columns in enumerate(node_columns(cut)):
            if batch_number == 0:
                writer.writerow(columns.keys())
            for name in text_columns:
                columns[name] = [
                    inert(value) if isinstance(value, str) else value for value in columns[name]
                ]
            writer.writerows(zip(*columns.values(), strict=True))


def write_dimacs(cut: Subgraph, path: Path) -> None:
    """Write comments, then the problem line, then an "arc" for each edge. Nodes count from 1."""
    with _open_text(path) as file:
        file.writelines(f"c {line}\n" for line in _legend(cut.graph))
        file.write(f"p sp {cut.graph.n_states} {len(cut.edges)}\n")
        for rows in cut.edge_rows():
            file.writelines(
                f"a {source + 1} {target + 1} {weight}\n" for source, target, weight, _ in rows
            )


def write_matrix_market(cut: Subgraph, path: Path) -> None:
    weight_type = np.int64 if cut.graph._costs.whole else np.float64
    matrix = cut.edges.matrix.astype(weight_type)
    comment = "\n".join(_legend(cut.graph))
    with path.open("wb") as file:
        # If mmwrite is left to guess the symmetry, it drops or mirrors one-way edges of cost zero.
        scipy.io.mmwrite(file, matrix, comment=comment, symmetry="general")
    cut.progress(1)


def _legend(graph: StateGraph) -> list[str]:
    """Return comments that say which state each node is, for a format that has no attributes."""
    lines = [f"node = 1 + {graph._numbering.formula}"]
    if graph._numbering.dense:
        lines += [_axis_line(axis) for axis in graph.axes]
    lines += _node_lines("start", graph.starts)
    lines += _node_lines("goal", graph.goals)
    lines += _node_lines("unexpanded", graph._frontier.ids)
    return lines


def _axis_line(axis: Axis) -> str:
    if axis.labels:
        return f"axis {axis.name} {list(axis.values)!a}"
    return f"axis {axis.name} {axis.values[0]}..{axis.values[-1]}"


def _node_lines(role: str, ids: Array) -> list[str]:
    """List the nodes that have a role. They count from 1."""
    lines = []
    for first in range(0, len(ids), _IDS_PER_LINE):
        nodes = ids[first : first + _IDS_PER_LINE] + 1
        lines.append(f"{role} {' '.join(map(str, nodes))}")
    return lines


def _open_text(path: Path) -> TextIO:
    """Open a file for writing, with the same line ends on every system."""
    return path.open("w", encoding="utf-8", newline="")
