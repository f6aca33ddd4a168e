"""What "simpler" means for an input, and the ways to make one simpler."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from graphmodels.arrays import Array
from graphmodels.generating.maker import fits, fitted, open_cells
from graphmodels.generating.trial import Input, cells_of
from graphmodels.inputs.layout import Case

NOTHING = slice(0, 0)


def complexity(cases: Input) -> tuple[int, ...]:
    """The order of simplicity: fewer cells, then plainer cells, then lower numbers."""
    return (
        cells_of(cases),
        sum(int(np.count_nonzero(case.codes)) for case in cases),
        sum(int(case.codes.sum()) for case in cases),
        sum(abs(number) for case in cases for number in case.numbers.values()),
    )


def smaller(cases: Input) -> Iterator[Input]:
    """Inputs with fewer cells, the boldest cuts first. They may not be legal."""
    for i, case in enumerate(cases):
        if len(cases) > 1:
            yield cases[:i] + cases[i + 1 :]
        for rows, cols in _cuts(case):
            for shorter in without(case, rows, cols):
                yield (*cases[:i], shorter, *cases[i + 1 :])


def plainer(cases: Input) -> Iterator[Input]:
    """Inputs of the same size with plainer cells or lower numbers. They may not be legal."""
    for i, case in enumerate(cases):
        for simple in _plainer(case):
            yield (*cases[:i], simple, *cases[i + 1 :])


def _stretches(length: int) -> Iterator[list[slice]]:
    """Ways to cut a length into halves, quarters and so on, down to ones."""
    width = length
    while width > 1:
        width = (width + 1) // 2
        yield [slice(first, first + width) for first in range(0, length - width + 1, width)][::-1]


def _cuts(case: Case) -> Iterator[tuple[slice, slice]]:
    if case.layout.square:
        for level in _stretches(case.rows):
            paired = [(part, part) for part in level]
            yield from paired
            if len(level) <= 12:
                yield from ((a, b) for a in level for b in level if a != b)
        return
    cuts = [(part, NOTHING) for level in _stretches(case.rows) for part in level]
    cuts += [(NOTHING, part) for level in _stretches(case.cols) for part in level]
    yield from sorted(
        cuts,
        key=lambda cut: -_width(cut[0]) * case.cols - _width(cut[1]) * case.rows,
    )


def _width(part: slice) -> int:
    return int(part.stop - part.start)


def without(case: Case, rows: slice, cols: slice) -> Iterator[Case]:
    """The case less some rows and columns. A symbol that must occur moves to the nearest cell."""
    layout = case.layout
    kept = np.delete(np.arange(case.rows), rows), np.delete(np.arange(case.cols), cols)
    codes = case.codes[np.ix_(*kept)]
    if not fits(layout, (len(kept[0]), len(kept[1]))):
        return
    needed = [code for code, kind in enumerate(layout.kinds) if kind.least]
    for code in needed:
        cut = [
            (r, c)
            for r, c in np.argwhere(case.codes == code)
            if r not in kept[0] or c not in kept[1]
        ]
        for row, col in cut[: max(0, layout.kinds[code].least - int((codes == code).sum()))]:
            away = np.add.outer(abs(kept[0] - row), abs(kept[1] - col))
            taken = np.isin(codes, needed) | ~open_cells(layout, codes.shape)
            codes.flat[np.where(taken, away.max() + 1, away).argmin()] = code
    yield fitted(layout, codes, case.numbers)
    # Numbers that are positions must follow their cells, where those lay beyond the cut.
    moved = {}
    for name, value in case.numbers.items():
        number = layout.numbers[name]
        lost = len(number.values(case.rows, case.cols)) - len(number.values(*codes.shape))
        first = rows.start if _width(rows) else cols.start
        moved[name] = value - lost * (number.firm and value - number.low > first)
    if moved != case.numbers:
        yield fitted(layout, codes, moved)


def _plainer(case: Case) -> Iterator[Case]:
    layout = case.layout
    for name, value in case.numbers.items():
        low = layout.numbers[name].low
        for lower in dict.fromkeys([low, (low + value) // 2, value - 1]):
            yield fitted(layout, case.codes, {**case.numbers, name: lower})
    for rank in range(
        max(len(cell.symbols) for cell in layout.cells[1:] or layout.cells) - 1, -1, -1
    ):
        yield fitted(layout, _without_rank(case, rank), case.numbers)
    loose = np.flatnonzero(
        np.array([not kind.least for kind in layout.kinds])[case.codes] & (case.codes > 0)
    )
    for level in [[slice(None)], *_stretches(len(loose))]:
        for part in level:
            codes = case.codes.copy()
            codes.flat[loose[part]] = 0
            yield fitted(layout, codes, case.numbers)
    for spot in loose:
        for code in {1, case.codes.flat[spot] - 1} - {0}:
            codes = case.codes.copy()
            codes.flat[spot] = code
            yield fitted(layout, codes, case.numbers)


def _without_rank(case: Case, rank: int) -> Array:
    """Erase one letter from every kind that has several (key b, door B); later ones move up."""
    table: list[int] = []
    for cell in case.layout.cells:
        codes = list(range(len(table), len(table) + len(cell.symbols)))
        table += [*codes[:rank], 0, *codes[rank:-1]] if rank < len(codes) > 1 else codes
    return np.array(table)[case.codes]
