"""Whether a case keeps its layout's guarantees and limits."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from graphmodels.errors import users_code
from graphmodels.inputs.layout import Case


class Breach(NamedTuple):
    """What is wrong, and where: at a cell, at a named number, or with the grid as a whole."""

    cause: str
    at: tuple[int, int] | str | None = None


def broken_guarantees(case: Case) -> Iterator[Breach]:
    """What makes a case meaningless, so that it cannot be solved.

    The layout's own rule comes last, and may rely on the rest: stop at the first breach.
    """
    layout = case.layout
    yield from _out_of_range(case, firm=True)
    if layout.corners is not None:
        corners = {"top-left": (0, 0), "bottom-right": (case.rows - 1, case.cols - 1)}
        for name, cell in corners.items():
            if (code := case.codes[cell]) != layout.code(layout.corners):
                found = f"{layout.symbols[code]!r} ({layout.kinds[code].name})"
                yield Breach(f"the {name} corner must be {layout.corners!r}, not {found}", cell)
    for symbol, kind in zip(layout.symbols, layout.kinds, strict=True):
        if not kind.least and not kind.most:
            continue
        cells = case.find(symbol)
        many = kind.most is not None and len(cells) > kind.most
        if many or len(cells) < kind.least:
            bound = "exactly" if kind.least == kind.most else "at most" if many else "at least"
            cause = f"there must be {bound} {kind.most if many else kind.least} {symbol!r}"
            at = cells[kind.most or 0] if many else None
            yield Breach(f"{cause} ({kind.name}), but the grid has {len(cells)}", at)
    if layout.rule:
        with users_code():
            wrong = layout.rule(case)
        if wrong:
            yield Breach(wrong)


def passed_limits(case: Case) -> Iterator[Breach]:
    """What makes a case illegal for the judge, although it can be solved."""
    layout = case.layout
    yield from _out_of_range(case, firm=False)
    if layout.area and not layout.area[0] <= case.codes.size <= layout.area[1]:
        least, most = layout.area
        yield Breach(f"the grid has {case.codes.size} cells, outside the judge's {least}..{most}")
    for symbol, kind in zip(layout.symbols, layout.kinds, strict=True):
        if kind.most == 0 and (cells := case.find(symbol)):
            yield Breach(f"the judge's grids hold no {symbol!r} ({kind.name})", cells[0])
    if layout.border is not None:
        gaps = ~case.mask(layout.border)
        gaps[1:-1, 1:-1] = False
        for row, col in np.argwhere(gaps)[:1].tolist():
            yield Breach(f"the judge's grids have a border of {layout.border!r}", (row, col))


def is_legal(case: Case) -> bool:
    return not any(passed_limits(case)) and not any(broken_guarantees(case))


def _out_of_range(case: Case, firm: bool) -> Iterator[Breach]:
    for name, number in case.layout.numbers.items():
        allowed, value = number.values(case.rows, case.cols), case.number(name)
        hopeless = number.firm or value < min(0, number.low)
        if value not in allowed and hopeless == firm:
            whose = "" if firm else "the judge's "
            span = f"{allowed.start}..{allowed.stop - 1}"
            yield Breach(f"{name} is {value}, outside {whose}{span}", name)
