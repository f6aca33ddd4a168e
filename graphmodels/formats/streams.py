"""The formats that are written a few lines at a time, at any size."""

from __future__ import annotations

import csv
from pathlib import Path
from typing import TextIO

import numpy as np
import scipy.io

from graphmodels.formats.subgraph import Subgraph
from graphmodels.text import inert


def write_edges_csv(cut: Subgraph, path: Path) -> None:
    names = [inert(name) for name in cut.graph._move_names]
    with _opened(path) as file:
        writer = csv.writer(file)
        writer.writerow(["source", "target", cut.weight_name, "move"])
        for rows in cut.edge_rows():
            writer.writerows((u, v, weight, names[move]) for u, v, weight, move in rows)


def write_nodes_csv(cut: Subgraph, path: Path) -> None:
    with _opened(path) as file:
        writer = csv.writer(file)
        for batch, columns in enumerate(cut.node_columns()):
            if not batch:
                writer.writerow(columns)
            for name in cut.graph._axis_names or ["state", "label"]:
                columns[name] = [inert(v) if isinstance(v, str) else v for v in columns[name]]
            writer.writerows(zip(*columns.values(), strict=True))


def write_dimacs(cut: Subgraph, path: Path) -> None:
    with _opened(path) as file:
        file.writelines(f"c {line}\n" for line in _legend(cut))
        file.write(f"p sp {cut.graph.n_states} {len(cut.edges)}\n")
        for rows in cut.edge_rows():
            file.writelines(f"a {u + 1} {v + 1} {weight}\n" for u, v, weight, _ in rows)


def write_matrix_market(cut: Subgraph, path: Path) -> None:
    matrix = cut.edges.matrix.astype(np.int64 if cut.graph._costs.whole else np.float64)
    with path.open("wb") as file:
        # Left to guess the symmetry, mmwrite drops or mirrors one-way edges of cost zero.
        scipy.io.mmwrite(file, matrix, comment="\n".join(_legend(cut)), symmetry="general")
    cut.progress(1)


def _legend(cut: Subgraph) -> list[str]:
    """How the numbers of a format without attributes, which count from 1, map to states."""
    graph = cut.graph
    lines = [f"node = 1 + {graph._numbering.formula}"]
    for axis in graph.axes if graph._numbering.dense else ():
        values = ascii(list(axis.values)) if axis.labels else f"{axis.values[0]}..{axis.values[-1]}"
        lines.append(f"axis {axis.name} {values}")
    for role, ids in (
        ("start", graph.starts),
        ("goal", graph.goals),
        ("unexpanded", graph._frontier.ids),
    ):
        for first in range(0, len(ids), 12):
            lines.append(f"{role} {' '.join(map(str, ids[first : first + 12] + 1))}")
    return lines


def _opened(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", newline="")
