"""Solve a scenario file, and hold its lengths to the model's within the precision they have."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from graphmodels.arrays import Array
from graphmodels.errors import GraphModelsError
from graphmodels.modeling.costs import is_sound
from graphmodels.movingai.maps import BLOCKED, find_map, read_map
from graphmodels.movingai.precision import Precision
from graphmodels.movingai.scenarios import Scenario, read_scenarios
from graphmodels.movingai.true_lengths import true_lengths
from graphmodels.pool import cores


class Judged(NamedTuple):
    """A scenario and the model's length. `fault` says why a row could not be solved."""

    scenario: Scenario
    length: float | None
    agrees: bool
    fault: str | None = None


def judge_scenarios(
    path: str | os.PathLike[str],
    *,
    map: str | os.PathLike[str] | None = None,
    lengths: Sequence[str | float] | None = None,
    every: int = 1,
    tolerance: float = 0,
    jobs: int | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> list[Judged]:
    """Hold the lengths of a .scen file to the model's.

    A negative or infinite length, or 0 between different cells, claims that there is no route.

    Parameters
    ----------
    path
        The file.
    map
        Its map. By default it is looked for nearby.
    lengths
        Another pathfinder's, to judge in place of the published ones.
    every
        Take only every so many scenarios.
    tolerance
        What is allowed on top of rounding.
    jobs
        Processes to use; by default all cores.
    progress
        Called with the share that is done.

    Returns
    -------
    list of Judged

    Raises
    ------
    GraphModelsError
        If a file is wrong. It gives the line.

    Examples
    --------
    >>> judged = judge_scenarios("fixtures/movingai/room.map.scen", lengths=[4, 2.414])
    >>> [row.agrees for row in judged]
    [True, False]
    """
    scenarios = read_scenarios(path)
    if lengths is not None:
        scenarios = _with_lengths(scenarios, lengths)
    # All the lengths show the precision, even those that are not judged.
    precision = Precision.of(scenario.length for scenario in scenarios)
    chosen = scenarios[::every]

    judged: list[Judged] = []
    for map_name, on_map in _by_map(chosen).items():
        terrain = read_map(map or find_map(Path(path), map_name))
        solvable, faulty = _separate_faulty(on_map, terrain)
        judged += faulty
        for scenario, length in true_lengths(terrain, solvable, jobs=jobs or cores()):
            allowed_error = precision.allowed_error(length) + tolerance
            agrees = _agrees(scenario, length, allowed_error)
            judged.append(Judged(scenario, length=length, agrees=agrees))
            progress(len(judged) / len(chosen))
    return sorted(judged, key=lambda row: row.scenario.line)


def _with_lengths(scenarios: list[Scenario], lengths: Sequence[str | float]) -> list[Scenario]:
    if len(lengths) != len(scenarios):
        raise GraphModelsError(f"there are {len(scenarios)} scenarios, but {len(lengths)} lengths")
    pairs = zip(scenarios, lengths, strict=True)
    return [scenario._replace(length=str(length)) for scenario, length in pairs]


def _by_map(scenarios: list[Scenario]) -> dict[str, list[Scenario]]:
    by_map: dict[str, list[Scenario]] = {}
    for scenario in scenarios:
        by_map.setdefault(scenario.map, []).append(scenario)
    return by_map


def _separate_faulty(
    scenarios: list[Scenario], terrain: Array
) -> tuple[list[Scenario], list[Judged]]:
    """Return the scenarios that fit their map, and a row for each of the others."""
    solvable = []
    faulty = []
    for scenario in scenarios:
        fault = _fault_of(scenario, terrain)
        if fault:
            faulty.append(Judged(scenario, length=None, agrees=False, fault=fault))
        else:
            solvable.append(scenario)
    return solvable, faulty


def _fault_of(scenario: Scenario, terrain: Array) -> str | None:
    """Return why a scenario does not fit its map, or None if it does."""
    height, width = terrain.shape
    if scenario.size is not None and scenario.size != terrain.shape:
        stated_height, stated_width = scenario.size
        return f"it is for a {stated_width}×{stated_height} map, not {width}×{height}"
    ends = {"start": scenario.start, "goal": scenario.goal}
    for role, (row, col) in ends.items():
        is_on_map = 0 <= row < height and 0 <= col < width
        if not is_on_map:
            return f"its {role} x={col} y={row} is off the map"
        if terrain[row, col] == BLOCKED:
            return f"its {role} x={col} y={row} is blocked"
    return None


def _agrees(scenario: Scenario, true_length: float, allowed_error: float) -> bool:
    stated = float(scenario.length)
    if math.isnan(stated):
        return False  # It is no length, but it does not claim that there is no route either.
    is_zero_between_cells = stated == 0 and scenario.start != scenario.goal
    claims_no_route = is_zero_between_cells or not is_sound(stated, whole=False)
    if claims_no_route:
        stated = math.inf
    # Equality is tested by itself, since inf - inf is NaN.
    return stated == true_length or abs(stated - true_length) <= allowed_error
