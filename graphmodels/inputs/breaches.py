"""Find the ways in which a case breaks the limits and guarantees of its layout.

A firm breach, such as a node that does not exist, makes the case meaningless. Any other, such as
a grid above the size limit, only makes it illegal for the judge: it can still be solved.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import ModelError, users_code
from graphmodels.inputs.adjacency import AdjacencyLists
from graphmodels.inputs.case import Case
from graphmodels.inputs.connectivity import first_reaches_all, on_cycles
from graphmodels.inputs.fields import Field, Number, Numbers
from graphmodels.inputs.grid_field import Cells
from graphmodels.inputs.row_fields import NODE_COLUMNS, Edges, Rows, repeated_positions

if TYPE_CHECKING:
    from graphmodels.inputs.layout import Layout


class Breach(NamedTuple):
    """One thing that is wrong with a case."""

    cause: str
    firm: bool
    #: The number or field that is wrong, or "" for the case as a whole.
    name: str = ""
    #: The index of the wrong entry in the field's array, or () for the field as a whole.
    position: tuple[int, ...] = ()


def breaches_of(layout: Layout, case: Case) -> Iterator[Breach]:
    """Yield every way in which a case is illegal."""
    numbers = case._all_numbers
    found = []
    for name, number in layout._ranges.items():
        allowed = number._values_given(numbers)
        if numbers[name] not in allowed:
            found.append(_number_breach(name, numbers[name], number, allowed))
    for field in layout._arrays:
        found += _field_breaches(field, case._array(field), numbers)
    yield from found

    # The user's rule may assume that the case has a meaning.
    if layout.rule and not any(breach.firm for breach in found):
        with users_code(place=layout.place):
            cause = layout.rule(case)
            # True is refused, since it may as well mean "legal" as "illegal".
            if not isinstance(cause, str) and (isinstance(cause, np.ndarray) or cause):
                raise ModelError(f"rule= must return what is wrong, or None; not {cause!r:.80}")
        if cause:
            yield Breach(cause, firm=True)


def _number_breach(name: str, value: int, number: Number, allowed: range) -> Breach:
    # A negative value has no meaning if the range has none, even where the range is not firm.
    firm = number.firm or value < 0 <= allowed.start
    cause = _outside(name, value, low=allowed.start, high=allowed.stop - 1, firm=firm)
    return Breach(cause, firm, name)


def _outside(what: str, value: int, *, low: int, high: int, firm: bool) -> str:
    """Return the message for a value that is out of range."""
    whose = "" if firm else "the judge's "
    return f"{what} is {value}, outside {whose}{low}..{high}"


def _field_breaches(field: Field, array: Array, numbers: Numbers) -> list[Breach]:
    found = []
    if array.shape != field._shape_in(numbers):
        found.append(Breach(f"{field.name} does not have its size", firm=True, name=field.name))
    if isinstance(field, Cells):
        found += _wrong_corners(field, array)
        found += _wrong_counts(field, array)
        found += _wrong_area(field, array)
        found += _gap_in_border(field, array)
    if isinstance(field, Rows):
        found += _entries_out_of_range(field, array, numbers)
        found += _repeated_entry(field, array)
    if isinstance(field, Edges):
        found += _forbidden_edges(field, array)
        if not any(breach.firm for breach in found):  # so all the nodes exist
            found += _unreached_nodes(field, array, numbers)
    return found


# Grids


def _wrong_corners(grid: Cells, codes: Array) -> Iterator[Breach]:
    if grid.corners is None:
        return
    first_cell = (0,) * codes.ndim
    last_cell = tuple(length - 1 for length in codes.shape)
    for corner, cell in (("top-left", first_cell), ("bottom-right", last_cell)):
        code = codes[cell]
        if code != grid._alphabet.code(grid.corners):
            found = _symbol_with_name(grid, code)
            cause = f"the {corner} corner must be {grid.corners!r}, not {found}"
            yield Breach(cause, firm=True, name=grid.name, position=cell)


def _symbol_with_name(grid: Cells, code: int) -> str:
    return f"{grid._alphabet.symbol(code)!r} ({grid._alphabet.kind(code).name})"


def _wrong_counts(grid: Cells, codes: Array) -> Iterator[Breach]:
    """Yield a breach for each symbol that occurs too often or too seldom."""
    kinds = dict(grid._alphabet.listed_kinds)
    for wide in grid._alphabet.wide:
        if wide.kind._most is not None and wide.holds(codes).any():
            # If any of its symbols occurs too often, then the commonest does.
            present, counts = np.unique(codes[wide.holds(codes)], return_counts=True)
            kinds[int(present[counts.argmax()])] = wide.kind

    for code, kind in kinds.items():
        if not kind._least and kind._most is None:
            continue
        count = int(np.count_nonzero(codes == code))
        if kind._most is not None and count > kind._most:
            first_extra = tuple(np.argwhere(codes == code)[kind._most])
            yield _count_breach(grid, code, count, position=first_extra)
        elif count < kind._least:
            yield _count_breach(grid, code, count, position=())


def _count_breach(grid: Cells, code: int, count: int, position: tuple[int, ...]) -> Breach:
    kind = grid._alphabet.kind(code)
    symbol = _symbol_with_name(grid, code)
    if kind._most == 0:
        cause = f"the judge's grids hold no {symbol}"
        return Breach(cause, firm=False, name=grid.name, position=position)

    if kind._least == kind._most:
        wanted = f"exactly {kind._least}"
    elif kind._most is not None and count > kind._most:
        wanted = f"at most {kind._most}"
    else:
        wanted = f"at least {kind._least}"
    cause = f"there must be {wanted} {symbol}, but the grid has {count}"
    return Breach(cause, firm=True, name=grid.name, position=position)


def _wrong_area(grid: Cells, codes: Array) -> Iterator[Breach]:
    if not grid.area:
        return
    least, most = grid.area
    if not least <= codes.size <= most:
        cause = f"the grid has {codes.size} cells, outside the judge's {least}..{most}"
        yield Breach(cause, firm=False, name=grid.name)


def _gap_in_border(grid: Cells, codes: Array) -> Iterator[Breach]:
    if grid.border is None:
        return
    is_gap = codes != grid._alphabet.code(grid.border)
    is_gap[1:-1, 1:-1] = False
    gaps = np.argwhere(is_gap)
    if len(gaps):
        cause = f"the judge's grids have a border of {grid.border!r}"
        yield Breach(cause, firm=False, name=grid.name, position=tuple(gaps[0]))


# Rows and edges


def _entries_out_of_range(rows: Rows, array: Array, numbers: Numbers) -> Iterator[Breach]:
    """Yield the first firm breach of a column's range, and then the first that is not firm."""
    lows, highs = rows._bounds(numbers)
    is_outside = (array < lows) | (array > highs)
    if not np.count_nonzero(is_outside):  # on few values, `any` is slower
        return
    # This is the rule of _number_breach, for all entries at once.
    is_firm = np.array([column.firm for column in rows._columns]) | ((array < 0) & (lows >= 0))
    for firm in (True, False):
        positions = np.argwhere(is_outside & (is_firm == firm))
        if len(positions):
            row, col = positions[0].tolist()
            column = 0 if len(rows._columns) == 1 else col  # One range may serve all columns.
            what = _entry_name(rows, column)
            cause = _outside(what, array[row, col], low=lows[column], high=highs[column], firm=firm)
            yield Breach(cause, firm, name=rows.name, position=(row, col))


def _entry_name(rows: Rows, column: int) -> str:
    """Return what a message calls an entry in this column."""
    if not isinstance(rows, Edges):
        return f"an entry of {rows.name}"
    if column < NODE_COLUMNS:
        return "a node"
    return rows.attributes[column - NODE_COLUMNS]


def _repeated_entry(rows: Rows, array: Array) -> Iterator[Breach]:
    if not rows.distinct:
        return
    repeats = repeated_positions(array.ravel())
    if len(repeats):
        row, col = divmod(repeats[0], array.shape[1])
        cause = f"{array[row, col]} comes twice"
        yield Breach(cause, firm=True, name=rows.name, position=(row, col))


def _forbidden_edges(edges: Edges, array: Array) -> Iterator[Breach]:
    """Yield the first edge of each sort that the judge never gives."""
    sources, targets = array[:, :NODE_COLUMNS].T
    forbidden = {}
    if not edges.loops:
        loops = (sources == targets).nonzero()[0]
        forbidden["the judge's edges never join a node to itself"] = loops
    if not edges.parallel:
        forbidden["the judge gives no edge twice"] = edges._repeated(array)
    if edges.ascending:
        forbidden["the judge gives the lower node first"] = np.flatnonzero(sources > targets)
    if edges.acyclic:
        cyclic = on_cycles(array[:, :NODE_COLUMNS])
        forbidden["this edge is on a cycle, and the judge gives none"] = np.flatnonzero(cyclic)
    if isinstance(edges, AdjacencyLists):
        cause = f"the judge gives a node at most {edges.max_degree} neighbours"
        forbidden[cause] = edges._past_max_degree(array)

    for cause, rows in forbidden.items():
        if len(rows):
            yield Breach(cause, firm=False, name=edges.name, position=(rows[0], 0))


def _unreached_nodes(edges: Edges, array: Array, numbers: Numbers) -> Iterator[Breach]:
    if not edges.connected:
        return
    ends = array[:, :NODE_COLUMNS] - edges.first
    if not first_reaches_all(ends, numbers[edges.nodes], directed=edges.directed):
        cause = f"in the judge's networks, node {edges.first} reaches every other"
        yield Breach(cause, firm=False, name=edges.name)
