"""The user's nodes: which values can name one, and the number that each gets."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from graphmodels.arrays import Array, positions_in
from graphmodels.errors import ModelError, warn
from graphmodels.modeling.axes import Names
from graphmodels.places.user_columns import is_blank, typed


def checked_nodes(given: Iterable[Any], where: Callable[[int], str]) -> list[Any]:
    """The nodes as plain Python values. `where` says in errors which one of them is meant."""
    nodes = list(given)
    if set(map(type, nodes)) <= {int, str}:
        return nodes
    for place, node in enumerate(nodes):
        fault = _fault_of(node)
        if fault:
            raise ModelError(f"{where(place)} is {node!s:.80}, {fault}")
    return [node.item() if isinstance(node, np.generic) else node for node in nodes]


def _fault_of(node: Any) -> str | None:
    """Why a value could stand for several nodes, or for none."""
    # None is a usual part of a tuple, but NaN is not even equal to itself.
    parts = [part for part in node if part is not None] if isinstance(node, tuple) else [node]
    if any(map(is_blank, parts)):
        return "which stands for a missing value: drop its edges, or give the node a name"
    try:
        hash(node)
    except TypeError:
        return "which cannot be hashed: name nodes by numbers, text or tuples"
    if isinstance(node, float | np.floating):
        bits = np.finfo(type(node)).nmant + 1
        if 2**bits <= abs(float(node)) < np.inf:
            return (
                f"a float of 2**{bits} or more, where different ids round to the same float: "
                'read the ids as ints or as text, as with dtype="Int64" in pandas'
            )
    return None


def numbered_ends(
    sources: Array, targets: Array, nodes: list[Any] | None
) -> tuple[Names, Array, Array]:
    """All nodes (by default those that the edges name), and the number of each end among them."""
    columns = [_checked_ends(sources, "source"), _checked_ends(targets, "target")]
    # Arrays of different types would be joined as floats, or as text.
    are_ints = all(column.dtype == np.int64 for column in columns)
    ends = np.concatenate(columns, dtype=np.int64 if are_ints else object)
    if nodes is not None:
        names = Names(dict.fromkeys(nodes))
    elif are_ints:
        names = Names(np.unique(ends).tolist())
    else:
        names = Names(dict.fromkeys(ends.tolist()))
        _check_text(names, ends)
    if are_ints and names.ints is not None and len(names):
        numbers = positions_in(names.ints, ends)
    else:
        numbers = np.array([names.numbers.get(end, -1) for end in ends.tolist()], np.int64)
    strays = np.flatnonzero(numbers < 0)
    if strays.size:
        raise ModelError(
            f"edge {strays[0] % len(sources)} names {ends.item(strays[0])!r}, "
            "which is not among the nodes"
        )
    return names, numbers[: len(sources)], numbers[len(sources) :]


def _checked_ends(column: Array, end: str) -> Array:
    """One end of each edge, as int64 or as plain Python values."""
    if column.ndim == 1 and column.dtype.kind in "iu":
        return typed(column)
    nodes = checked_nodes(column, lambda edge: f"the {end} of edge {edge}")
    return np.fromiter(nodes, object, len(nodes))


def _check_text(names: Names, ends: Array) -> None:
    """Look for what a text file leaves behind: empty fields, and numbers that stayed text."""
    texts = [name for name in names.names if isinstance(name, str)]
    for text in texts:
        if not text.strip():
            edge = ends.tolist().index(text) % (len(ends) // 2)
            raise ModelError(
                f"an end of edge {edge} is {text!r}, which stands for a missing value: drop the "
                "edge, or if that is a node's name, list all nodes in nodes="
            )
    if not texts:
        return
    for name in names.names:
        if type(name) is int and str(name) in names.numbers:
            warn(
                f"the number {name} and the text '{name}' are different nodes: "
                "if they should be one, give all ends the same type"
            )
            return
