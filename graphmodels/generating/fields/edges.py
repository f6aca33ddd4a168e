"""Making and simplifying the edges of a network.

An array of edges has a row for each: its source, its target, and then its weights, if it has any.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from graphmodels.arrays import Array
from graphmodels.generating.fields.base import Recipe, Sizes, clamped
from graphmodels.generating.fields.edge_forms import PURPOSES, NetworkBuilder, NetworkForm
from graphmodels.generating.fields.edge_weights import FittedWeights
from graphmodels.generating.fields.rows import SCALES, RowsGenerator
from graphmodels.generating.fields.shrinking import (
    Reduction,
    Renumberings,
    chunks,
    keeping,
    removing,
)
from graphmodels.generating.fields.signed_weights import SignedWeights
from graphmodels.generating.kinds import InputKind
from graphmodels.inputs.fields import Numbers
from graphmodels.inputs.row_fields import Edges

# The columns of an array of edges.
_SOURCE = 0
_TARGET = 1
_ENDS = slice(0, 2)
_WEIGHTS = slice(2, None)

#: An extreme input spends a third of its size on nodes, and the rest on edges.
_EXTREME_SIZE_PER_NODE = 3
#: A medium network has up to this many times as many nodes as a medium array has rows.
_MEDIUM_FACTOR = 3
_EDGES_PER_NODE = (0.5, 1, 1.5, 2, 2, 3, 4)
#: What share of a directed network's edges are reversed. Mostly, none are.
_DIRECTED_SHARES_REVERSED = (0, 0, 0.2)
#: How likely a small network is to be a braid with fitted weights, which has the most rival routes.
_FITTED_BRAID_CHANCE = 0.3
#: How likely any other is to get weights that are fitted to its form.
_FITTED_CHANCE = 0.3
#: How likely a renumbering is to leave the first and the last node as they are.
_KEEPS_BOTH_ENDS_CHANCE = 2 / 3
#: To simplify a network, only this many of its first edges are contracted.
_MAX_CONTRACTED_EDGES = 60


class _WeightStyle(Enum):
    #: As the entries of any rows: all alike, near one end of their range, at both, or anywhere.
    VARIED = auto()
    LOWEST = auto()
    HIGHEST = auto()
    UNIFORM = auto()
    #: For a ladder or a hub, those that waste a search's time. For other forms, routes compete.
    FITTED = auto()
    # The next three are only for weights of either sign. See SignedWeights.
    NO_NEGATIVE_CYCLE = auto()
    LOWEST_OUTSIDE_CYCLES = auto()
    PLANTED_CYCLE = auto()


class _NetworkStyle(NamedTuple):
    form: NetworkForm
    weights: _WeightStyle = _WeightStyle.VARIED
    #: Whether the last edge comes first, so that one pass over a path gets only one edge further.
    backwards: bool = False


#: The extreme inputs take these in turn. The last two come only if there is time for more.
_EXTREME_STYLES = (
    _NetworkStyle(NetworkForm.PATH, _WeightStyle.HIGHEST),
    _NetworkStyle(NetworkForm.HUB, _WeightStyle.FITTED),
    _NetworkStyle(NetworkForm.LADDER, _WeightStyle.FITTED),
    _NetworkStyle(NetworkForm.RANDOM, _WeightStyle.UNIFORM),
    _NetworkStyle(NetworkForm.LAYERS, _WeightStyle.LOWEST),
    _NetworkStyle(NetworkForm.DIAMONDS, _WeightStyle.FITTED),
    _NetworkStyle(NetworkForm.SPLIT),
    _NetworkStyle(NetworkForm.STAR, _WeightStyle.UNIFORM),
    _NetworkStyle(NetworkForm.PARALLEL, _WeightStyle.UNIFORM),
)
#: They take these instead if weights have either sign. Totals go as low and as high as can be.
_SIGNED_EXTREME_STYLES = (
    _NetworkStyle(NetworkForm.PATH, _WeightStyle.LOWEST, backwards=True),
    _NetworkStyle(NetworkForm.RING, _WeightStyle.LOWEST),
    _NetworkStyle(NetworkForm.PATH, _WeightStyle.HIGHEST, backwards=True),
    _NetworkStyle(NetworkForm.RANDOM, _WeightStyle.NO_NEGATIVE_CYCLE),
    _NetworkStyle(NetworkForm.DIAMONDS, _WeightStyle.LOWEST_OUTSIDE_CYCLES, backwards=True),
    _NetworkStyle(NetworkForm.RING, _WeightStyle.HIGHEST),
    _NetworkStyle(NetworkForm.TRAP, _WeightStyle.PLANTED_CYCLE),
)
#: These forms are about cycles, which matter only if weights have either sign.
_CYCLE_FORMS = (NetworkForm.RING, NetworkForm.TRAP)
_USUAL_FORMS = tuple(form for form in NetworkForm if form not in _CYCLE_FORMS)
#: A form that is listed more often is likelier. Only traps have a cycle beside the route.
_SIGNED_FORMS = (*NetworkForm, *[NetworkForm.TRAP] * 4, NetworkForm.PATH)
#: These forms need two edges for each node.
_TWO_EDGE_FORMS = (NetworkForm.HUB, NetworkForm.LADDER, NetworkForm.LAYERS, NetworkForm.DIAMONDS)
#: These forms may leave a node out of reach, so a connected network is a tree in their place.
_LOOSE_FORMS = (NetworkForm.RANDOM, NetworkForm.SPLIT, NetworkForm.TRAP)


class EdgesGenerator(RowsGenerator):
    """The generator for Edges. It lists and lowers them as it would any rows."""

    field: Edges

    @cached_property
    def _signed_columns(self) -> list[int]:
        """The columns of one-way edges whose weights may have either sign."""
        signed = []
        for index, column in enumerate(self.field._columns):
            allowed = self.layout._range_of(column, {})
            if self.field.directed and allowed.start < 0 < allowed.stop - 1:
                signed.append(index)
        return signed

    # Making new arrays

    def choose_sizes(self, recipe: Recipe) -> Sizes:
        field = self.field
        n_nodes = self._wanted_nodes(recipe)
        if field.connected:
            n_nodes = min(n_nodes, self.allowed_values(field.count).stop)
        n_nodes = clamped(n_nodes, self.allowed_values(field.nodes))
        allowed_edges = self.allowed_values(field.count, {field.nodes: n_nodes})
        n_edges = self._wanted_edges(recipe, n_nodes)
        if field.connected:
            n_edges = max(n_edges, n_nodes - 1)
        return {field.nodes: n_nodes, field.count: clamped(n_edges, allowed_edges)}

    def sizes_up_to(self, max_size: int) -> Iterator[Sizes]:
        field = self.field
        for sizes in super().sizes_up_to(max_size):
            if not field.connected or sizes[field.count] >= sizes[field.nodes] - 1:
                yield sizes

    def _wanted_nodes(self, recipe: Recipe) -> int:
        if recipe.kind == InputKind.EXTREME:
            return self._extreme_nodes(recipe)
        scale = SCALES[recipe.kind]
        if recipe.kind == InputKind.MEDIUM:
            scale *= _MEDIUM_FACTOR
        fewest = 1 if recipe.kind == InputKind.DEGENERATE else 2
        return fewest + self.below(min(scale, recipe.max_size // 2))

    def _extreme_nodes(self, recipe: Recipe) -> int:
        n_nodes = recipe.max_size // _EXTREME_SIZE_PER_NODE
        if self.extreme_form(recipe.number) in _TWO_EDGE_FORMS:
            most_edges = self.allowed_values(self.field.count).stop - 1
            return min(n_nodes, most_edges // 2)
        return n_nodes

    def _wanted_edges(self, recipe: Recipe, n_nodes: int) -> int:
        room = recipe.max_size - n_nodes
        if recipe.kind != InputKind.EXTREME:
            n_edges = int(n_nodes * self.pick(_EDGES_PER_NODE))
            return min(room, n_edges - self.below(2))
        if self.extreme_form(recipe.number) == NetworkForm.PATH:
            return n_nodes - 1
        return room

    def extreme_form(self, number: int) -> NetworkForm:
        return self._allowed_style(self._extreme_style(number)).form

    def extreme_purpose(self, number: int) -> str:
        return PURPOSES[self.extreme_form(number)]

    def _allowed_style(self, style: _NetworkStyle) -> _NetworkStyle:
        if self.field.connected and style.form in _LOOSE_FORMS:
            return style._replace(form=NetworkForm.TREE)
        return style

    def _extreme_style(self, number: int) -> _NetworkStyle:
        styles = _SIGNED_EXTREME_STYLES if self._signed_columns else _EXTREME_STYLES
        return styles[number % len(styles)]

    def make(self, recipe: Recipe, numbers: Numbers) -> Array:
        field = self.field
        n_nodes = numbers[field.nodes]
        is_extreme = recipe.kind == InputKind.EXTREME
        style = self._allowed_style(self._choose_style(recipe))
        builder = NetworkBuilder(self.rng, n_nodes=n_nodes, n_edges=numbers[field.count])
        ends = self._completed(builder.build(style.form), n_nodes)
        if field.acyclic:
            ends = np.sort(ends)
        weights = self._weights(style, ends, numbers, hub=builder.hub, extreme=is_extreme)

        # An extreme input keeps the numbering, directions and order that its form gave it.
        is_scrambled = not is_extreme
        if is_scrambled:
            ends = self._scrambled(ends, n_nodes)
        edges = np.column_stack([ends + field.first, weights]).astype(np.int64)
        if is_scrambled and self.coin_flip():
            edges = self.rng.permutation(edges)
        elif style.backwards:
            edges = edges[::-1]
        edges = self._without_forbidden(edges)
        for column in self._signed_columns:
            edges[:, column] = self._signed_weights(style.weights, edges, column, numbers)
        return edges

    def _completed(self, ends: Array, n_nodes: int) -> Array:
        """Return the ends of the edges, with any that the field demands beyond their form."""
        return ends

    def _choose_style(self, recipe: Recipe) -> _NetworkStyle:
        if recipe.kind == InputKind.EXTREME:
            return self._extreme_style(recipe.number)
        if recipe.kind == InputKind.RANDOM:
            return _NetworkStyle(NetworkForm.RANDOM)
        if self._signed_columns:
            return _NetworkStyle(self.pick(_SIGNED_FORMS), backwards=self.coin_flip())
        if self.chance(_FITTED_BRAID_CHANCE):
            return _NetworkStyle(NetworkForm.BRAID, _WeightStyle.FITTED)
        form = self.pick(_USUAL_FORMS)
        if self.chance(_FITTED_CHANCE):
            return _NetworkStyle(form, _WeightStyle.FITTED)
        return _NetworkStyle(form)

    def _signed_weights(
        self, style: _WeightStyle, edges: Array, column: int, numbers: Numbers
    ) -> Array:
        """Return new weights for a column. They depend on the cycles, so the ends must be final."""
        allowed = self.field._columns[column]._values_given(numbers)
        if not allowed.start < 0 < allowed.stop - 1:  # in this input, other numbers narrow it
            return edges[:, column]
        ends = edges[:, _ENDS] - self.field.first
        signed = SignedWeights(self.rng, ends, low=allowed.start, high=allowed.stop - 1)
        if style == _WeightStyle.NO_NEGATIVE_CYCLE:
            return signed.without_negative_cycle(signed.full_reach)
        if style == _WeightStyle.LOWEST_OUTSIDE_CYCLES:
            return signed.lowest_outside_cycles(signed.full_reach)
        if style == _WeightStyle.PLANTED_CYCLE:
            return signed.with_planted_cycle(signed.full_reach)
        if style == _WeightStyle.VARIED and self.chance(0.85):
            return signed.varied()
        return edges[:, column]

    def _weights(
        self, style: _NetworkStyle, ends: Array, numbers: Numbers, *, hub: int, extreme: bool
    ) -> Array:
        """Return a row of weights for each edge."""
        column_lows, column_highs = self.field._bounds(numbers)
        lows = column_lows[_WEIGHTS]
        highs = column_highs[_WEIGHTS]
        shape = (len(ends), len(lows))
        if style.weights == _WeightStyle.LOWEST:
            return np.broadcast_to(lows, shape)
        if style.weights == _WeightStyle.HIGHEST:
            return np.broadcast_to(highs, shape)
        if style.weights == _WeightStyle.VARIED:
            return self.random_entries(lows, highs, shape)
        if style.weights != _WeightStyle.FITTED:  # uniform, or signed ones that are set later
            return self.rng.integers(lows, highs, size=shape, endpoint=True)

        # Where an edge has several numbers, such as a time and a price, some stay independent.
        weights = self.random_entries(lows, highs, shape)
        for column, (low, high) in enumerate(zip(lows, highs, strict=True)):
            is_fitted = extreme or len(lows) == 1 or self.coin_flip()
            if is_fitted:
                fitted = FittedWeights(self.rng, ends, low=int(low), high=int(high))
                weights[:, column] = fitted.for_form(style.form, hub=hub, extreme=extreme)
        return weights

    def _scrambled(self, ends: Array, n_nodes: int) -> Array:
        """Return the ends with some edges reversed, and at times with the nodes renumbered."""
        field = self.field
        is_rooted = field.connected and field.directed  # then all must stay in reach of node 0
        if self.coin_flip() and not (is_rooted and field.ascending):
            renumbering = np.arange(n_nodes)
            # Most forms lead from the first node to the last, as most problems do.
            keeps_both_ends = is_rooted or self.chance(_KEEPS_BOTH_ENDS_CHANCE)
            self.rng.shuffle(renumbering[1:-1] if keeps_both_ends else renumbering)
            ends = renumbering[ends]
        if is_rooted or field.acyclic:
            return ends
        draws = self.rng.random((len(ends), 1))
        share_reversed = 0.5
        if field.directed:
            share_reversed = self.pick(_DIRECTED_SHARES_REVERSED)
        return np.where(draws < share_reversed, ends[:, ::-1], ends)

    def _without_forbidden(self, edges: Array) -> Array:
        """Return the edges without loops and repeats, unless the field allows those."""
        if self.field.ascending:
            edges = np.column_stack([np.sort(edges[:, _ENDS]), edges[:, _WEIGHTS]])
        if not self.field.loops:
            edges = edges[edges[:, _SOURCE] != edges[:, _TARGET]]
        if not self.field.parallel:
            edges = np.delete(edges, self.field._repeated(edges), axis=0)
        return edges

    # Mutating

    def mutated(self, array: Array, numbers: Numbers, focus: Sequence[Any]) -> Array:
        """Change entries as in any rows. At times, first add a copy of an edge."""
        if len(array) and self.chance(1 / 4):
            position = self.below(len(array) + 1)
            copied_edge = array[self.below(len(array))]
            array = np.insert(array, position, copied_edge, axis=0)
        return self._without_forbidden(super().mutated(array, numbers, focus))

    def reshaped(self, array: Array, *, grow: bool) -> Array:
        """Return the edges in a random order."""
        return self.rng.permutation(array)

    # Simplifying

    def cuts(self, array: Array, numbers: Numbers) -> Iterator[Reduction]:
        """Remove the unused nodes; then nodes and edges in turn; then contract single edges."""
        n_nodes = numbers[self.field.nodes]
        is_used = np.isin(np.arange(n_nodes), array[:, _ENDS] - self.field.first)
        if is_used.any() and not is_used.all():
            yield self._renumbered(array, keeping(is_used))

        node_cuts = (self._renumbered(array, removing(n_nodes, chunk)) for chunk in chunks(n_nodes))
        edge_cuts = self._cuts_along([self.field.count], array, numbers)
        for node_cut, edge_cut in zip_longest(node_cuts, edge_cuts):
            if node_cut is not None:
                yield node_cut
            if edge_cut is not None:
                yield edge_cut

        if self.field.count == self.field.nodes:
            return  # Then each node goes with the edge at its own index, and with no other.
        for row in range(min(len(array), _MAX_CONTRACTED_EDGES)):
            yield from self._contractions(array, row, n_nodes)

    def _contractions(self, edges: Array, row: int, n_nodes: int) -> Iterator[Reduction]:
        """Yield networks in which the edge in `row` is gone, and its two ends are one node.

        In the first, its weight is lost. In the next two, the weight is added to the edges before
        it or to those after it, so that routes through it keep their cost.
        """
        edge = edges[row]
        kept_node, merged_node = sorted(edge[_ENDS] - self.field.first)
        if kept_node == merged_node:
            return
        renumbering = removing(n_nodes, slice(merged_node, merged_node + 1))
        renumbering[merged_node] = kept_node

        others = np.delete(edges, row, axis=0)
        yield self._renumbered(others, renumbering)

        comes_before = others[:, _TARGET] == edge[_SOURCE]
        comes_after = others[:, _SOURCE] == edge[_TARGET]
        for takes_weight in (comes_before, comes_after):
            heavier = others.copy()
            heavier[takes_weight, _WEIGHTS] += edge[_WEIGHTS]
            yield self._renumbered(heavier, renumbering)

    def _renumbered(self, edges: Array, renumbering: Array) -> Reduction:
        """Return the edges that are left after this renumbering of the nodes."""
        renumberings = {self.field.nodes: renumbering}
        return Reduction(self.after_cut(edges, renumberings), renumberings)

    def _with_followers(self, renumberings: Renumberings) -> Renumberings:
        return renumberings  # edges go with their nodes, whatever formula counts them

    def after_cut(self, array: Array, renumberings: Renumberings) -> Array:
        return self._without_forbidden(super().after_cut(array, renumberings))
