"""Making and simplifying the edges of a network."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from graphmodels.arrays import Array
from graphmodels.generating.fields.base import Recipe, Reduction, Sizes, clamped, less, stretches
from graphmodels.generating.fields.rows import SCALES, RowSupply
from graphmodels.inputs.fields import Numbers
from graphmodels.inputs.row_fields import Edges

FORMS = ("path", "star", "tree", "random", "dense", "parallel", "split", "ladder", "diamonds")
#: The form and the weights of each largest input.
_EXTREMES = [
    ("path", "high"),
    ("ladder", ""),
    ("star", "any"),
    ("random", "any"),
    ("diamonds", "low"),
    ("parallel", "any"),
    ("split", ""),
]


class EdgeSupply(RowSupply):
    field: Edges

    def sizes(self, order: Recipe) -> Sizes:
        field = self.field
        if order.kind == "extreme":
            nodes = clamped(order.most // 3, self.span(field.nodes))
            is_path = self.extreme_form(order.number) == "path"
            count = nodes - 1 if is_path else order.most - nodes
        else:
            scale = min(SCALES[order.kind] * (3 if order.kind == "medium" else 1), order.most // 2)
            nodes = clamped(
                1 + self.below(scale) + (order.kind != "degenerate"), self.span(field.nodes)
            )
            count = min(
                order.most - nodes,
                int(nodes * self.pick([0.5, 1, 1.5, 2, 2, 3, 4])) - self.below(2),
            )
        return {
            field.nodes: nodes,
            field.count: clamped(count, self.span(field.count, {field.nodes: nodes})),
        }

    def make(self, order: Recipe, numbers: Numbers) -> Array:
        field, nodes, count = self.field, numbers[self.field.nodes], numbers[self.field.count]
        form, weights = self.pick(FORMS) if order.kind != "random" else "random", ""
        if order.kind == "extreme":
            form, weights = _EXTREMES[order.number % len(_EXTREMES)]
        ends = self._ends(form, nodes, count)
        low, high = (bound[2:] for bound in field.bounds(numbers))
        shape = len(ends), len(low)
        values = self.entries(low, high, shape)
        if form == "ladder":  # more edges are cheaper, so a queue settles each node again and again
            is_rung = abs(ends[:, 1:] - ends[:, :1]) == 1
            values = np.where(is_rung, low, np.minimum(high, low + 9 + values % 2))
        elif weights:
            anywhere = self.rng.integers(low, high, shape, endpoint=True)
            values = np.broadcast_to({"low": low, "high": high, "any": anywhere}[weights], shape)
        if order.kind != "extreme":
            if self.below(3) == 0:
                ends = self.rng.permutation(nodes)[ends]
            turned = self.rng.random((len(ends), 1)) < (
                self.pick([0, 0, 0.2]) if field.directed else 0.5
            )
            ends = np.where(turned, ends[:, ::-1], ends)
        edges = np.column_stack([ends + field.first, values]).astype(np.int64)
        if order.kind != "extreme" and self.below(2):
            edges = self.rng.permutation(edges)
        return self._allowed(edges)

    def _ends(self, form: str, nodes: int, count: int) -> Array:
        """A frame that leads from the first node to all others, then more edges up to `count`."""
        later, rng = np.arange(1, nodes), self.rng
        tails, heads = rng.integers(nodes, size=(2, count))
        frame = later - 1
        if form == "star":
            hub = self.below(min(nodes, 2))
            frame, tails = np.where(later == hub, 0, hub), np.full(count, hub)
        elif form in ("tree", "random", "dense"):
            frame = (rng.random(nodes - 1) * later).astype(int)
            if form == "dense":
                tails, heads = rng.integers(min(nodes, math.isqrt(count) + 1), size=(2, count))
            if form == "random" and self.below(2):
                later = frame = later[:0]
        elif form == "split":  # no edge leads from the first half to the second
            later = frame = later[:0]
            heads = np.where(tails < nodes // 2, heads % max(1, nodes // 2), heads)
        elif form == "parallel":
            tails = tails % max(1, min(nodes - 1, count // 3))
            heads = np.minimum(nodes - 1, tails + 1)
        elif form in ("ladder", "diamonds"):
            tails = np.arange(count) % nodes
            span = (
                4 - np.arange(count) // nodes % 3 if form == "ladder" else rng.integers(1, 3, count)
            )
            heads = np.minimum(nodes - 1, tails + span)
        frame = np.column_stack([frame, later])[:count]
        others = np.column_stack([tails, heads])[: count - len(frame)]
        return np.concatenate([others, frame] if form == "ladder" else [frame, others])

    def _allowed(self, edges: Array) -> Array:
        if not self.field.loops:
            edges = edges[edges[:, 0] != edges[:, 1]]
        return edges if self.field.parallel else np.delete(edges, self.field.repeated(edges), 0)

    def extreme_form(self, number: int) -> str:
        return _EXTREMES[number % len(_EXTREMES)][0]

    def mutated(self, array: Array, numbers: Numbers, focus: Sequence[Any]) -> Array:
        if len(array) and self.below(4) == 0:  # one more edge, like one that there is
            array = np.insert(array, self.below(len(array) + 1), self.pick(array), 0)
        return self._allowed(super().mutated(array, numbers, focus))

    def reshaped(self, array: Array, grow: bool) -> Array:
        return self.rng.permutation(array)

    def cuts(self, array: Array, numbers: Numbers) -> Iterator[Reduction]:
        """Nodes go, or edges; or the two ends of an edge become one node."""
        field, nodes = self.field, numbers[self.field.nodes]

        def cut(renumbering: Array, edges: Array = array) -> Reduction:
            named = {field.nodes: renumbering}
            return Reduction(self._allowed(self.following(edges, named)), named)

        used = np.isin(np.arange(nodes), array[:, :2] - field.first)
        if used.any() and not used.all():
            yield cut(np.where(used, used.cumsum() - 1, -1))
        by_node = (cut(less(nodes, part)) for level in stretches(nodes) for part in level)
        for pair in zip_longest(by_node, super().cuts(array, numbers)):
            yield from filter(None, pair)
        for row, ends in enumerate(array[:60, :2] - field.first):
            if ends[0] != ends[1]:
                renumbering = less(nodes, slice(ends.max(), ends.max() + 1))
                renumbering[ends.max()] = ends.min()
                rest = np.delete(array, row, 0)
                yield cut(renumbering, rest)
                for near in (rest[:, 1] == array[row, 0], rest[:, 0] == array[row, 1]):
                    heavier = rest.copy()  # its weight goes to the edges before it, or after
                    heavier[near, 2:] += array[row, 2:]
                    yield cut(renumbering, heavier)
