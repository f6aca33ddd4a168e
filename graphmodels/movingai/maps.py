"""Find and read .map files.

A map has four lines of header, and then a character for each cell::

    type octile
    height 2
    width 3
    map
    ...
    .@.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import GraphModelsError, InputError, blaming
from graphmodels.movingai.numbered_lines import NumberedLine, read_numbered_lines

#: The kinds of terrain, as `models.octile` takes them.
BLOCKED = 0
GROUND = 1
WATER = 2

_TERRAIN = {
    ".": GROUND,
    "G": GROUND,
    "S": GROUND,  # swamp
    "W": WATER,
    "@": BLOCKED,
    "O": BLOCKED,
    "T": BLOCKED,  # trees
}
_CHARACTERS = "".join(_TERRAIN)
_UNKNOWN_CHARACTER = re.compile(f"[^{re.escape(_CHARACTERS)}]")
_TERRAIN_OF_BYTE = bytes.maketrans(_CHARACTERS.encode(), bytes(_TERRAIN.values()))

_HEADER_LINES = 4
_SIDE = re.compile(r"\d{1,9}")
#: How many folders above that of the scenarios are searched for their map.
_FOLDERS_ABOVE = 3


def read_map(path: str | os.PathLike[str]) -> Array:
    """Read a .map file.

    Parameters
    ----------
    path
        The file.

    Returns
    -------
    numpy.ndarray
        Terrain for `models.octile`: 0 is blocked, 1 ground and 2 water.

    Raises
    ------
    GraphModelsError
        If a file is wrong. It gives the line.

    Examples
    --------
    >>> read_map("fixtures/movingai/room.map").tolist()
    [[1, 1, 1], [1, 0, 1]]
    """
    with blaming(path):
        lines = read_numbered_lines(path)
        height, width = _read_header(lines[:_HEADER_LINES])
        rows = lines[_HEADER_LINES:]
        if len(rows) != height or not rows:
            cause = f"the header says {height} rows, but there are {len(rows)}"
            raise InputError(cause, line=lines[-1].number)
        for row in rows:
            _check_row(row, width)
    characters = "".join(row.text for row in rows)
    cells = characters.encode().translate(_TERRAIN_OF_BYTE)
    return np.frombuffer(cells, dtype=np.uint8).reshape(height, width)


def _read_header(lines: list[NumberedLine]) -> tuple[int, int]:
    """Return the height and the width. The lines may come in any order."""
    header = {}
    for line in lines:
        name = line.text.split(maxsplit=1)[0]
        header[name] = line.text.removeprefix(name).lstrip()

    map_type = header.get("type", "")
    if map_type != "octile":
        raise InputError(f"expected `type octile`, not {map_type[:30]!r}", line=1)
    height = header.get("height", "")
    width = header.get("width", "")
    is_complete = "map" in header and _SIDE.fullmatch(height) and _SIDE.fullmatch(width)
    if not is_complete:
        raise InputError("expected the lines `height H`, `width W` and `map`", line=2)
    return int(height), int(width)


def _check_row(row: NumberedLine, width: int) -> None:
    unknown = _UNKNOWN_CHARACTER.search(row.text)
    if unknown:
        cause = f"unknown terrain {unknown.group()!r}"
        raise InputError(cause, line=row.number, column=unknown.start() + 1)
    cell_count = len(row.text)
    if cell_count != width:
        cause = f"this row has {cell_count} cells, but the header says {width}"
        raise InputError(cause, line=row.number, column=min(width, cell_count) + 1)


def find_map(scenario_file: Path, name: str) -> Path:
    """Return the map that a scenario names.

    The name is a path on the machine that wrote the file, whose folders may be laid out otherwise.
    """
    named = PureWindowsPath(name)  # It takes both kinds of slash.
    for path in _likely_paths(scenario_file, named):
        if path.is_file() and path != scenario_file:
            return path
    raise GraphModelsError(
        f"{scenario_file}: cannot find its map {named.name!r}; name it with --map"
    )


def _likely_paths(scenario_file: Path, named: PureWindowsPath) -> Iterator[Path]:
    """Yield the paths that a map may have, with the most likely first."""
    folder = scenario_file.resolve().parent
    file_name = named.name
    named_path = named.as_posix()
    yield folder / file_name
    yield folder / named_path
    yield folder.parent / file_name
    yield scenario_file.with_suffix("")  # arena.map beside arena.map.scen

    # As the sets are published: scenarios/dao/ beside maps/dao/, or dao-scen/ beside dao-map/.
    relative_paths = [
        named_path,
        f"maps/{folder.name}/{file_name}",
        f"maps/{named_path}",
        f"maps/{file_name}",
        f"{folder.name.replace('scen', 'map')}/{file_name}",
    ]
    roots = [folder, *folder.parents[:_FOLDERS_ABOVE]]
    for relative_path in relative_paths:
        for root in roots:
            yield root / relative_path
    yield Path(named_path)  # from the working directory
