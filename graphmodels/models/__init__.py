"""Ready models. Each function is also an example of how to write one."""

from graphmodels.models.grids import (
    break_walls,
    entry_costs,
    keys_and_doors,
    limited_jumps,
    mirrors,
    octile,
    straight_runs,
    turn_costs,
)

__all__ = [
    "break_walls",
    "entry_costs",
    "keys_and_doors",
    "limited_jumps",
    "mirrors",
    "octile",
    "straight_runs",
    "turn_costs",
]
