"""Named finite axes. A state has one value on each axis of its model.

Inside the package that value is always a whole number. If the axis has labels, the number is the
position of a label among them, and users see the label.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Number
from typing import Any, NamedTuple, Protocol

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import ModelError, unknown
from graphmodels.modeling.directions import Direction
from graphmodels.modeling.integers import narrowed


class AxisSource(Protocol):
    """Something that a state can range over, such as the nodes of a network."""

    def _as_axis(self, name: str) -> Axis: ...


#: An axis is declared by its size, by a range, by its labels, or by a network.
AxisSpec = AxisSource | int | np.integer[Any] | range | Sequence[str] | Sequence[Direction]
#: What a named state holds on one axis: the label if the axis has labels, else the number.
Value = Any

#: No axis may have the name of a method of State, or of an attribute that exported nodes carry.
RESERVED = ("replace", "step", "on", "id", "label", "start", "goal", "distance", "on_best_route")
#: The numbers that states hold stay between -LARGEST and LARGEST, well inside int64. An axis may be
#: declared wider than that, but it is an error if a state reaches either limit.
LARGEST = 2**62

#: If an axis has more subsets than this, each label is spelled only when it is asked for.
_MAX_SPELLED_SUBSETS = 4096
#: No more labels than this are looked at to see whether they are directions.
_MAX_DIRECTIONS = 1000
#: A message lists all of an axis's labels if it has at most this many.
_MAX_SHOWN_LABELS = 8
#: Otherwise it lists this many, and the last.
_FIRST_SHOWN_LABELS = 3


@dataclass(frozen=True)
class Axis:
    """One variable of a state: the whole numbers in `numbers`, which `labels` may name.

    Attributes
    ----------
    name
        What the model calls it.
    size
        How many values it has.
    values
        What named states hold on it, in order.
    """

    name: str
    numbers: range
    labels: Sequence[Any] = ()
    #: The network whose nodes its values are, if there is one: see `places.network`.
    network: Any = field(default=None, compare=False, repr=False)

    @cached_property
    def size(self) -> int:
        return self.numbers.stop - self.numbers.start  # len() fails for a range past 64 bits

    @cached_property
    def values(self) -> Sequence[Value]:
        """What named states hold on this axis, in order."""
        if isinstance(self.labels, Names):
            return self.labels
        if isinstance(self.labels, Subsets) and self.size > _MAX_SPELLED_SUBSETS:
            return self.labels
        if self.labels:
            return tuple(map(str, self.labels))
        return self.numbers

    @cached_property
    def _span(self) -> range:
        """The numbers that a state can really hold: all of them, unless the axis passes LARGEST."""
        start = max(self.numbers.start, -LARGEST)
        stop = min(self.numbers.stop, LARGEST)
        return range(start, stop)

    @cached_property
    def _offsets(self) -> Array | None:
        """How far each label moves in rows, and in columns. None unless all are directions."""
        labels = self.labels[:_MAX_DIRECTIONS]
        steps = [(label.rows, label.cols) for label in labels if isinstance(label, Direction)]
        if len(steps) != self.size:
            return None
        return np.array(steps).T

    def _number(self, value: object) -> int:
        """Return the number of a value, which may be given as a label or as that number."""
        if type(self.labels) is Names:
            if value not in self.labels:
                raise ModelError(unknown(self.name, value, self.labels))
            return self.labels.index(value)
        if self.labels and isinstance(value, str | Direction):
            label = str(value)
            if label not in self.values:
                raise ModelError(unknown(f"{self.name} label", label, self.values))
            return self.values.index(label)
        if isinstance(value, (int, np.integer, np.bool_)) and int(value) in self.numbers:
            return int(value)
        if isinstance(value, list | tuple | set | range | np.ndarray):
            raise ModelError(
                f"{self.name} takes one value, not {value}; for several states, give a list such "
                f'as [{{"{self.name}": a}}, {{"{self.name}": b}}], or a predicate'
            )
        raise ModelError(f"{self.name}={value} is not on the axis {self}")

    def _index(self, numbers: Array) -> Array:
        """Return the positions of some numbers on this axis, counted from 0."""
        if self.numbers.start == 0:
            return numbers
        return numbers - self.numbers.start

    def _spell(self, numbers: Array) -> list[Value]:
        """Return what named states hold for these numbers."""
        listed: list[Any] = numbers.tolist()
        if not self.labels:
            return listed
        return [self.values[number] for number in listed]

    def __str__(self) -> str:
        if not self.labels:
            return f"{self.name} ({self.numbers[0]}..{self.numbers[-1]})"
        shown = self.values
        if self.size > _MAX_SHOWN_LABELS:
            shown = [*self.values[:_FIRST_SHOWN_LABELS], "...", self.values[-1]]
        return f"{self.name} ({', '.join(map(str, shown))})"


class SomeAxes(NamedTuple):
    """Some axes of a model, in any order, and the shape of an array over them."""

    axes: tuple[Axis, ...]
    shape: tuple[int, ...]


class Axes(dict[str, Axis]):
    """The axes of a model by name, in order."""

    @classmethod
    def declare(cls, axes: Mapping[str, AxisSpec]) -> Axes:
        """Return the axes that a model's `axes=` declares. Raise if any is declared wrongly."""
        if not isinstance(axes, Mapping) or not axes:
            raise ModelError('axes must map names to sizes, as in {"row": 3, "col": 4}')
        declared = cls()
        for name, spec in axes.items():
            _require_valid_name(name)
            axis = _axis_from(name, spec)
            if not axis.numbers:
                raise ModelError(f"axis {name!r} has no values")
            declared[name] = axis
        return declared

    @cached_property
    def network_axis(self) -> Axis | None:
        """The axis that says which node a state is on: `node`, or else the last over a network."""
        over_networks = [axis for axis in self.values() if axis.network is not None]
        for axis in over_networks:
            if axis.name == "node":
                return axis
        return over_networks[-1] if over_networks else None

    def named(self, names: tuple[str, ...]) -> SomeAxes:
        """Return the axes with these names. `State.on` asks on every call, so they are kept."""
        known = self._known_selections
        if names not in known:
            axes = tuple([self[name] for name in names])
            known[names] = SomeAxes(axes, shape=tuple([axis.size for axis in axes]))
        return known[names]

    @cached_property
    def _known_selections(self) -> dict[tuple[str, ...], SomeAxes]:
        return {}

    def __missing__(self, name: str) -> Axis:
        raise ModelError(unknown("axis", name, self))


def _require_valid_name(name: str) -> None:
    """Raise unless ``state.name`` can stand for an axis of this name."""
    is_identifier = isinstance(name, str) and name.isidentifier()
    if not is_identifier or name.startswith("_"):
        raise ModelError(f"axis name {name!r} must be an identifier that starts with a letter")
    if name in RESERVED:
        raise ModelError(f"axis name {name!r} is reserved, as are {', '.join(RESERVED)}")


def _axis_from(name: str, spec: AxisSpec) -> Axis:
    """Return the axis that a size, a range, some labels or a network declares."""
    if isinstance(spec, int | np.integer):
        return Axis(name, numbers=range(spec))
    if isinstance(spec, range) and spec.step == 1:
        return Axis(name, numbers=spec)
    if isinstance(spec, Subsets | Names):
        return Axis(name, numbers=range(len(spec)), labels=spec)
    if hasattr(spec, "_as_axis"):
        return spec._as_axis(name)
    if isinstance(spec, Sequence) and all(isinstance(label, str | Direction) for label in spec):
        axis = Axis(name, numbers=range(len(spec)), labels=tuple(spec))
        if len(set(axis.values)) < len(spec):
            raise ModelError(f"axis {name!r} has the same label twice")
        return axis
    raise ModelError(
        f"axis {name!r} must be a size, a range with step 1, or a sequence of strings "
        f"or directions, or a Network, not {spec!r:.80}"
    )


def describe(state: object) -> str:
    """Return a state as text, such as ``broken=1 row=2 col=0``."""
    if not isinstance(state, dict):
        return repr(state)
    return " ".join(f"{name}={value}" for name, value in state.items())


# Labels that are more than a tuple of strings


@dataclass(frozen=True)
class Subsets(Sequence[str]):
    """Labels for sets of letters, spelled only when asked for: "-", "a", "b", "ab", "c" and so on.

    Bit i of a label's number says whether the set has ``letters[i]``.
    """

    letters: str

    def __len__(self) -> int:
        return 1 << len(self.letters)

    def __getitem__(self, index: Any) -> Any:
        # Indexing a range handles negative indexes, slices and IndexError as a list would.
        number = range(len(self))[index]
        if isinstance(number, range):
            return [self[each] for each in number]
        members = [letter for bit, letter in enumerate(self.letters) if number & (1 << bit)]
        return "".join(members) or "-"

    def index(self, value: Any, start: int = 0, stop: int = 0) -> int:
        """Return the number of the set of those letters that occur in a value."""
        return sum(1 << bit for bit, letter in enumerate(self.letters) if letter in value)

    def __contains__(self, value: object) -> bool:
        return isinstance(value, str) and self[self.index(value)] == value


class Names(Sequence[Any]):
    """Labels that are any hashable values, such as the nodes of a network.

    They keep the order in which they were given. But if all are ints, they are sorted, so that an
    array of them can be found by a binary search.
    """

    def __init__(self, names: Iterable[Hashable]) -> None:
        self.names = list(names)
        #: The names as an ascending array, if all are ints that a state can hold.
        self.ints: Array | None = None
        if all(type(name) is int and abs(name) < LARGEST for name in self.names):
            self.ints = np.sort(np.array(self.names, dtype=np.int64))
            self.names = self.ints.tolist()
        #: The number of each name.
        self.numbers = {name: number for number, name in enumerate(self.names)}

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, index: Any) -> Any:
        return self.names[index]

    def __contains__(self, value: object) -> bool:
        return self.index(value) >= 0

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Names) and self.names == other.names)

    def __hash__(self) -> int:
        return len(self)  # equal Names have equal lengths, and this does not read every name

    def index(self, value: Any, start: int = 0, stop: int = 0) -> int:
        """Return the number of a name, or of its text as files hold it. Any other value gets -1."""
        if isinstance(value, Hashable) and value in self.numbers:
            return self.numbers[value]
        if isinstance(value, str):
            return self._numbers_by_text.get(value, -1)
        return -1

    @cached_property
    def array(self) -> Array:
        """The names as int64 or floats if that changes none of them, and otherwise as objects."""
        if self.ints is not None:
            return self.ints
        objects = np.fromiter(self.names, dtype=object, count=len(self.names))
        numbers = narrowed(objects)
        return numbers if numbers.tolist() == self.names else objects

    @cached_property
    def are_numbers(self) -> bool:
        """Whether every name is an int or a float."""
        return all(isinstance(name, int | float) for name in self.names)

    @cached_property
    def has_numbers(self) -> bool:
        """Whether any name is a number."""
        return any(isinstance(name, Number) for name in self.names)

    @cached_property
    def _numbers_by_text(self) -> dict[str, int]:
        return {str(name): number for name, number in self.numbers.items()}
