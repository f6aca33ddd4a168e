"""Many trips and their answers, as arrays. They know states only by their ids."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.errors import GraphModelsError
from graphmodels.modeling.edges import entries_of


@dataclass(frozen=True, eq=False)
class EndTable:
    """Different ends, numbered from 0. The states of end `i` are the `ids` from ``indptr[i]``."""

    indptr: Array
    ids: Array

    @classmethod
    def numbering(cls, ends: Sequence[Array]) -> tuple[EndTable, Array]:
        """Return a table of the different ones among these ends, and the number of each end."""
        number_by_bytes: dict[bytes, int] = {}
        numbers = []
        for ids in ends:
            as_bytes = ids.astype(np.int32).tobytes()
            numbers.append(number_by_bytes.setdefault(as_bytes, len(number_by_bytes)))
        byte_offsets = np.cumsum([0, *map(len, number_by_bytes)])
        all_ids = np.frombuffer(b"".join(number_by_bytes), np.int32)
        return cls(byte_offsets // all_ids.itemsize, all_ids), np.array(numbers, np.int32)

    def states_of(self, end: int) -> Array:
        return self.ids[self.indptr[end] : self.indptr[end + 1]]

    def sizes_of(self, ends: Array) -> Array:
        sizes: Array = self.indptr[ends + 1] - self.indptr[ends]
        return sizes

    def joined(self, ends: Array) -> tuple[Array, Array]:
        """Return the states of these ends, one end after another, and where each end begins."""
        sizes = self.sizes_of(ends)
        if (sizes == 1).all():  # this is the usual case, and much quicker
            return self.ids[self.indptr[ends]], np.arange(len(ends))
        entries, _ = entries_of(self.indptr, ends)
        return self.ids[entries], sizes.cumsum() - sizes


@dataclass(frozen=True, eq=False)
class Trips:
    """Trip `i` leads from the end ``start_of[i]`` of `starts` to ``goal_of[i]`` of `goals`."""

    starts: EndTable
    goals: EndTable
    start_of: Array
    goal_of: Array
    #: The position of each trip's answer in the `Answers`.
    numbers: Array

    @classmethod
    def in_pairs(cls, sources: Sequence[Array], targets: Sequence[Array]) -> Trips:
        """Return a trip from ``sources[i]`` to ``targets[i]``, for each `i`."""
        if len(sources) != len(targets):
            raise GraphModelsError(f"there are {len(sources)} starts, but {len(targets)} goals")
        starts, start_of = EndTable.numbering(sources)
        goals, goal_of = EndTable.numbering(targets)
        return cls(starts, goals, start_of, goal_of, numbers=np.arange(len(sources)))

    @classmethod
    def all_pairs(cls, sources: Sequence[Array], targets: Sequence[Array]) -> Trips:
        """Return a trip from each start to each goal, in the order of a matrix's rows."""
        starts, start_of_row = EndTable.numbering(sources)
        goals, goal_of_column = EndTable.numbering(targets)
        start_of = np.repeat(start_of_row, len(targets))
        goal_of = np.tile(goal_of_column, len(sources))
        return cls(starts, goals, start_of, goal_of, numbers=np.arange(len(start_of)))

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def different_starts(self) -> Array:
        return np.unique(self.start_of)

    @property
    def start_count(self) -> int:
        return len(self.different_starts)

    @property
    def goal_count(self) -> int:
        return len(np.unique(self.goal_of))

    def sources(self) -> tuple[Array, Array]:
        """Return the states of all trips' starts, and where those of each trip begin."""
        return self.starts.joined(self.start_of)

    def targets(self) -> tuple[Array, Array]:
        """Return the same for the goals."""
        return self.goals.joined(self.goal_of)

    def where(self, keep: Array | slice) -> Trips:
        """Return the trips that a mask, some indices or a slice selects."""
        return Trips(
            self.starts, self.goals, self.start_of[keep], self.goal_of[keep], self.numbers[keep]
        )

    def turned_round(self) -> Trips:
        return Trips(self.goals, self.starts, self.goal_of, self.start_of, self.numbers)

    def renumbered(self) -> Trips:
        """Return the same trips, for `Answers` of their own."""
        return replace(self, numbers=np.arange(len(self)))

    def sorted_by_start(self) -> Trips:
        return self.where(self.start_of.argsort(kind="stable"))

    def in_groups(self, start_count: int) -> Iterator[Trips]:
        """Split trips that are sorted by start into groups with so many different starts."""
        firsts = self.start_of.searchsorted(self.different_starts[::start_count])
        for first, stop in pairwise([*firsts.tolist(), len(self)]):
            yield self.where(slice(first, stop))


class Answers:
    """What is known of some trips, by their numbers. Each search adds what it finds."""

    def __init__(self, count: int, *, wants_paths: bool) -> None:
        self.wants_paths = wants_paths
        #: inf where there is no route, and NaN where that is not known yet.
        self.costs: Floats = np.full(count, np.nan)
        #: If paths are wanted, the state ids along the route of each trip that has one.
        self.paths: dict[int, Array] = {}

    def unanswered(self, trips: Trips) -> Trips:
        return trips.where(np.isnan(self.costs[trips.numbers]))

    def add(self, others: Answers, numbers: Array) -> None:
        """Take over the answers of some renumbered trips, whose numbers here are `numbers`."""
        self.costs[numbers] = others.costs
        for number, path in others.paths.items():
            self.paths[numbers[number]] = path
