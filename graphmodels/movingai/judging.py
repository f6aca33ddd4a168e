"""Solve a scenario file, and hold its lengths to the model's within the precision they have."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.errors import GraphModelsError
from graphmodels.modeling.graph import StateGraph
from graphmodels.models import octile
from graphmodels.movingai.scenarios import Scenario, find_map, read_map, read_scenarios
from graphmodels.pool import cores, local_pool
from graphmodels.solving.queries import costs_between

_TASK = 500  # queries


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
        if len(lengths) != len(scenarios):
            raise GraphModelsError(
                f"there are {len(scenarios)} scenarios, but {len(lengths)} lengths"
            )
        scenarios = [s._replace(length=str(n)) for s, n in zip(scenarios, lengths, strict=True)]
    rounding, scenarios = _rounding([s.length for s in scenarios]), scenarios[::every]
    judged: list[Judged] = []
    for name in dict.fromkeys(scenario.map for scenario in scenarios):
        terrain = read_map(map or find_map(Path(path), name))
        faults = {s: _fault(s, terrain) for s in scenarios if s.map == name}
        judged += [Judged(s, None, False, fault) for s, fault in faults.items() if fault]
        sound = [scenario for scenario, fault in faults.items() if not fault]
        for scenario, length in _solved(terrain, sound, jobs or cores()):
            judged.append(
                Judged(scenario, length, _agrees(scenario, length, rounding(length) + tolerance))
            )
            progress(len(judged) / len(scenarios))
    return sorted(judged, key=lambda row: row.scenario.line)


def _rounding(lengths: Sequence[str]) -> Callable[[float], float]:
    """How far a true length may be from its printed form.

    Files print a number of decimals or of significant digits, and may drop trailing zeros. So the
    longest numbers tell both, and the coarser applies. A file's √2 is inexact too: 1.414213562 in
    some, and in some of six digits a float32, which is short by 1.7 parts in 10⁸.
    """
    numbers = [number.as_tuple() for number in map(Decimal, lengths) if number.is_finite()]
    decimals = max((-int(number.exponent) for number in numbers), default=0)
    digits = max([6, *(len(number.digits) for number in numbers)])
    drift = 2e-8 if digits == 6 else 1e-9

    def rounding(length: float) -> float:
        if not 0 < length < math.inf:
            return 0
        last = max(-decimals if decimals > 0 else -6, math.floor(math.log10(length)) + 1 - digits)
        return 0.5 * 10.0**last + drift * length

    return rounding


def _agrees(scenario: Scenario, length: float, allowed: float) -> bool:
    stated = float(scenario.length)
    if stated < 0 or (stated == 0 and scenario.start != scenario.goal):
        stated = math.inf
    return stated == length or abs(stated - length) <= allowed


def _fault(scenario: Scenario, terrain: Array) -> str | None:
    height, width = terrain.shape
    if scenario.size and scenario.size != terrain.shape:
        return f"it is for a {scenario.size[1]}×{scenario.size[0]} map, not {width}×{height}"
    for role, (row, col) in (("start", scenario.start), ("goal", scenario.goal)):
        if not (0 <= row < height and 0 <= col < width):
            return f"its {role} x={col} y={row} is off the map"
        if not terrain[row, col]:
            return f"its {role} x={col} y={row} is blocked"
    return None


def _solved(
    terrain: Array, scenarios: list[Scenario], jobs: int
) -> Iterator[tuple[Scenario, float]]:
    # Interleaving the bits of row and column puts nearby goals in one task, where they share hubs.
    ordered = sorted(
        scenarios, key=lambda s: 2 * int(f"{s.goal[0]:b}", 4) + int(f"{s.goal[1]:b}", 4)
    )
    tasks = [ordered[first : first + _TASK] for first in range(0, len(ordered), _TASK)]
    spread = local_pool(jobs).map if jobs > 1 and len(tasks) > 1 else map
    for task, lengths in zip(tasks, spread(_lengths, [terrain] * len(tasks), tasks), strict=True):
        yield from zip(task, lengths.tolist(), strict=True)


def _lengths(terrain: Array, scenarios: list[Scenario]) -> Floats:
    ends = np.array([(s.start, s.goal) for s in scenarios]) @ [terrain.shape[1], 1]
    return costs_between(_compiled(terrain.tobytes(), terrain.shape[1]), *ends.T.tolist())


@lru_cache(maxsize=1)  # each worker compiles a map once, which is quicker than being sent it
def _compiled(terrain: bytes, width: int) -> StateGraph:
    grid = np.frombuffer(terrain, np.uint8).reshape(-1, width)
    return octile(grid, start=np.argwhere(grid)[0]).compile()
