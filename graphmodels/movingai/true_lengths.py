"""Solve the scenarios of one map with `models.octile`, in several processes if there are many."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.modeling.graph import StateGraph
from graphmodels.models import octile
from graphmodels.movingai.scenarios import Scenario
from graphmodels.pool import local_pool
from graphmodels.solving.queries import costs_between

_SCENARIOS_IN_BATCH = 500


def true_lengths(
    terrain: Array, scenarios: list[Scenario], jobs: int
) -> Iterator[tuple[Scenario, float]]:
    """Yield each scenario with its length, which is inf if there is no route. The order changes."""
    batches = _batches(scenarios)
    solve_batch = partial(_solve_batch, terrain)
    if jobs > 1 and len(batches) > 1:
        results = local_pool(jobs).map(solve_batch, batches)
    else:
        results = map(solve_batch, batches)
    for batch, lengths in zip(batches, results, strict=True):
        yield from zip(batch, lengths.tolist(), strict=True)


def _batches(scenarios: list[Scenario]) -> list[list[Scenario]]:
    """Put scenarios with nearby goals in one batch, where `costs_between` shares their work."""
    ordered = sorted(scenarios, key=lambda scenario: _z_order(*scenario.goal))
    firsts = range(0, len(ordered), _SCENARIOS_IN_BATCH)
    return [ordered[first : first + _SCENARIOS_IN_BATCH] for first in firsts]


def _z_order(row: int, col: int) -> int:
    """Interleave the bits of a row and a column. Nearby cells mostly get nearby numbers."""
    return (_spread_bits(row) << 1) | _spread_bits(col)


def _spread_bits(number: int) -> int:
    """Put a 0 between each two bits, by reading the binary digits as digits of base 4."""
    return int(f"{number:b}", base=4)


def _solve_batch(terrain: Array, scenarios: list[Scenario]) -> Floats:
    width: int = terrain.shape[1]

    def state_id(row: int, col: int) -> int:
        return row * width + col

    starts = [state_id(*scenario.start) for scenario in scenarios]
    goals = [state_id(*scenario.goal) for scenario in scenarios]
    return costs_between(_compiled(terrain.tobytes(), width), starts, goals)


@lru_cache(maxsize=1)
def _compiled(cells: bytes, width: int) -> StateGraph:
    """Compile a map once in each worker, which is quicker than being sent its graph.

    The cells come as bytes, since an array cannot be the key of a cache.
    """
    terrain = np.frombuffer(cells, dtype=np.uint8).reshape(-1, width)
    # The model's own start is not used, but one in a wall would get a warning.
    first_free_cell = np.argwhere(terrain)[0]
    return octile(terrain, start=first_free_cell).compile()
