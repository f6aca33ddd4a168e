"""Fields that are rows of whole numbers: any such rows, and the edges of a network."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import TooLargeError
from graphmodels.inputs.fields import Field, Index, Number, Numbers
from graphmodels.places.network import Network
from graphmodels.places.network_files import MAX_NODES

#: A row of Edges begins with the edge's source and target. Its attributes follow.
NODE_COLUMNS = 2
#: Enough bits for the number of a node. Two such numbers fit in one int64.
_NODE_BITS = 32


class Rows(Field):
    """Rows of whole numbers, as a field of a Layout. A Case has them as an array, by `name`.

    Parameters
    ----------
    name
        What a Case and a function call it.
    count, width
        How many rows, and how many numbers in each: a number, or the name of one.
    values
        The range of every entry, or a list with one for each column.
    distinct
        Whether no entry comes twice, as in a permutation.
    """

    def __init__(
        self,
        name: str,
        count: str | int,
        width: str | int,
        values: Number | Sequence[Number],
        *,
        distinct: bool = False,
    ) -> None:
        self.name = name
        self.shape = (count, width)
        self.distinct = distinct
        #: The range of each column, or one range for all of them.
        self._columns = list(values) if isinstance(values, Sequence) else [values]

    def _bounds(self, numbers: Numbers) -> tuple[Array, Array]:
        """Return the lowest and the highest value of each of `_columns`."""
        ranges = [column._values_given(numbers) for column in self._columns]
        lows = np.array([allowed.start for allowed in ranges])
        highs = np.array([allowed.stop - 1 for allowed in ranges])
        return lows, highs

    def _argument(self, array: Array, style: str, numbers: Numbers) -> list[Any]:
        count, _ = self.shape
        if count == 1:  # A field that always has one row is a flat list.
            return list(array[0].tolist())
        return list(array.tolist())

    def _lines(self, array: Array, style: str, numbers: Numbers) -> list[str]:
        # One template formats the whole array, so no Python code runs for each row.
        count, width = array.shape
        if count == 0:
            return []
        row_template = " ".join(["%d"] * width)
        template = "\n".join([row_template] * count)
        return [template % tuple(array.ravel().tolist())]

    def _describe(self, style: str) -> str:
        count, width = self.shape
        return f"{self.name}: {count} rows of {width}"


class Edges(Rows):
    """The edges of a network, a row each, as a field of a Layout. ``case.network`` holds them.

    Parameters
    ----------
    nodes, count
        The names of the numbers that count the nodes and the edges.
    directed, loops, parallel
        Whether an edge leads one way only, may join a node to itself, and may come twice.
    connected
        Whether the first node reaches every other.
    acyclic
        Whether one-way edges form no cycle.
    ascending
        Whether each row has the lower of its two nodes first, and so is no loop.
    first
        The number of the first node.
    name
        What a Case and a function call the rows.
    **attributes
        The range of each further number in a row, in order, as in ``weight=Number(1, 10)``.
    """

    def __init__(
        self,
        nodes: str,
        count: str,
        *,
        directed: bool = True,
        loops: bool = True,
        parallel: bool = True,
        connected: bool = False,
        acyclic: bool = False,
        ascending: bool = False,
        first: int = 1,
        name: str = "edges",
        **attributes: Number,
    ) -> None:
        node = Index(of=nodes, first=first)
        columns = [node, node, *attributes.values()]
        super().__init__(name, count, width=len(columns), values=columns)
        self.nodes = nodes
        self.count = count
        self.directed = directed
        self.loops = loops and not acyclic and not ascending
        self.parallel = parallel
        self.connected = connected
        self.acyclic = acyclic
        self.ascending = ascending
        self.first = first
        self.attributes = list(attributes)

    @property
    def _sizes(self) -> tuple[str, ...]:
        return self.nodes, self.count

    def _input_size(self, numbers: Numbers) -> int:
        return numbers[self.nodes] + numbers[self.count]

    @property
    def _way(self) -> str:
        return "one-way" if self.directed else "two-way"

    def _describe(self, style: str) -> str:
        column_names = " ".join(["from", "to", *self.attributes])
        return f"{self.count} {self._way} {self.name} ({column_names})"

    def _repeated(self, array: Array) -> Array:
        """Return the index of each row that joins the same nodes as an earlier row."""
        ends = array[:, :NODE_COLUMNS]
        if not self.directed:
            ends = np.sort(ends)
        pairs = (ends[:, 0] << _NODE_BITS) + ends[:, 1]
        return repeated_positions(pairs)


def network_of(edges: Edges, array: Array, numbers: Numbers) -> Network:
    """Return the network whose edges are the rows of `array`."""
    count = numbers[edges.nodes]
    if count > MAX_NODES:
        raise TooLargeError(f"the network has {count:,} nodes, past the limit of {MAX_NODES:,}")
    sources, targets, *attribute_columns = array.T
    attributes = dict(zip(edges.attributes, attribute_columns, strict=True))
    nodes = range(edges.first, edges.first + count)
    return Network.from_edges(sources, targets, directed=edges.directed, nodes=nodes, **attributes)


def repeated_positions(values: Array) -> Array:
    """Return the position of each value that also occurs earlier."""
    order = values.argsort(kind="stable")  # so equal values keep their order
    ascending = values[order]
    equals_previous = ascending[1:] == ascending[:-1]
    repeats: Array = order[1:][equals_previous]
    repeats.sort()
    return repeats
