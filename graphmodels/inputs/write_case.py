"""Write one case exactly as the judge gives it: as text, or as the arguments of a function."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from graphmodels.arrays import Array
from graphmodels.inputs.case import Case
from graphmodels.inputs.grid_field import WITH_FLOORS, Cells, spell_rows

if TYPE_CHECKING:
    from graphmodels.inputs.layout import Layout


def write_case(layout: Layout, case: Case) -> str:
    """Return the text of a case, with its final line end."""
    if layout._is_json:
        return _json_line(arguments_of(layout, case))
    lines = []
    for section in layout._sections:
        if isinstance(section, str):
            numbers = [str(case._number(name)) for name in section.split()]
            lines.append(" ".join(numbers))
        elif isinstance(section, Cells):
            lines += _grid_lines(section, case._array(section), layout.style)
        else:
            lines += _number_lines(case._array(section))
    lines.append("")  # This gives the last line its line end.
    return "\n".join(lines)


def arguments_of(layout: Layout, case: Case) -> dict[str, Any]:
    """Return what the text of a case states, in its order, as new plain values."""
    arguments: dict[str, Any] = {}
    for section in layout._sections:
        if isinstance(section, str):
            for name in section.split():
                arguments[name] = int(case._number(name))
        else:
            arguments[section.name] = section._argument(case._array(section), layout.style)
    return arguments


def _json_line(arguments: dict[str, Any]) -> str:
    """Return a line such as ``grid = [[0,1],[0,0]], k = 1``."""
    assignments = []
    for name, value in arguments.items():
        compact = json.dumps(value, separators=(",", ":"))
        assignments.append(f"{name} = {compact}")
    return ", ".join(assignments) + "\n"


def _grid_lines(grid: Cells, codes: Array, style: str) -> list[str]:
    """Return a line for each row. In three dimensions, a blank line follows each floor."""
    gap = " " if style == "spaced" else ""
    if codes.ndim != WITH_FLOORS:
        return spell_rows(grid, codes, gap)
    lines = []
    for floor in codes:
        lines += spell_rows(grid, floor, gap)
        lines.append("")
    return lines


def _number_lines(array: Array) -> list[str]:
    """Return all the rows in one string, or no string if there are no rows.

    One template formats the whole array, so no Python code runs for each row.
    """
    count, width = array.shape
    if count == 0:
        return []
    row_template = " ".join(["%d"] * width)
    template = "\n".join([row_template] * count)
    return [template % tuple(array.ravel().tolist())]
