"""Shapes to paint grids with. They know no problem: their cells are only roles."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from graphmodels.arrays import Array
from graphmodels.modeling.directions import ORTHOGONAL

Shape = tuple[int, int]
Position = tuple[int, int]
PASSAGE, SOLID, BEND = range(3)
_STEPS = [(direction.rows, direction.cols) for direction in ORTHOGONAL]


class Pattern(NamedTuple):
    """A role for each cell, and the two ends of the pattern's passage."""

    roles: Array
    ends: tuple[Position, Position]


def snake(shape: Shape, rng: Generator) -> Pattern:
    """One corridor that runs the full width, back and forth."""
    roles = np.full(shape, SOLID)
    roles[::2] = PASSAGE
    last = shape[1] - 1
    for turn, row in enumerate(range(0, shape[0], 2)):
        end = 0 if turn % 2 else last
        roles[row : row + 2, end] = PASSAGE
    return Pattern(_with_bends(roles), ((0, 0), (row, end)))


def staircase(shape: Shape, rng: Generator) -> Pattern:
    """A snake along the diagonals, which is longer than a straight one and bends at every step."""
    rows, cols = shape
    band = np.add.outer(np.arange(rows), np.arange(cols))
    roles = np.where(band % 3 == 2, SOLID, BEND)
    for turn, total in enumerate(range(2, rows + cols - 1, 3)):
        row = min(total, rows - 1) if turn % 2 else max(0, total - cols + 1)
        roles[row, total - row] = BEND
    return Pattern(roles, ((0, 0), (rows - 1, cols - 1)))


def maze(shape: Shape, rng: Generator) -> Pattern:
    """A maze of long corridors, carved depth first."""
    roles = np.full(shape, SOLID)
    roles[0, 0] = PASSAGE
    trail, deepest = [(0, 0)], (1, (0, 0))
    dice = iter(rng.random(2 * roles.size + 2))
    while trail:
        row, col = trail[-1]
        ways = [
            (down, across)
            for down, across in _STEPS
            if _inside(shape, row + 2 * down, col + 2 * across)
            and roles[row + 2 * down, col + 2 * across] == SOLID
        ]
        if not ways:
            trail.pop()
            continue
        down, across = ways[int(next(dice) * len(ways))]
        trail.append((row + 2 * down, col + 2 * across))
        roles[row + down, col + across] = roles[trail[-1]] = PASSAGE
        deepest = max(deepest, (len(trail), trail[-1]))
    return Pattern(_with_bends(roles), ((0, 0), deepest[1]))


def wander(shape: Shape, rng: Generator) -> Pattern:
    """A walk of straight runs and right angles, which may cross itself."""
    roles = np.full(shape, SOLID)
    first = row, col = int(rng.integers(shape[0])), int(rng.integers(shape[1]))
    heading = int(rng.integers(4))
    for length in rng.integers(1, max(shape) // 2 + 2, size=2 + sum(shape)).tolist():
        roles[row, col] = BEND
        heading = (heading + (1 if rng.random() < 0.5 else 3)) % 4
        down, across = _STEPS[heading]
        for _ in range(length):
            if _inside(shape, row + down, col + across):
                row, col = row + down, col + across
                roles[row, col] = BEND if roles[row, col] == BEND else PASSAGE
    return Pattern(roles, (first, (row, col)))


def barriers(shape: Shape, rng: Generator) -> Pattern:
    """Open ground, crossed by walls that may have a gap."""
    roles = np.full(shape, PASSAGE)
    for _ in range(rng.integers(1, max(shape) // 2 + 2)):
        lines = roles if rng.random() < 0.7 else roles.T
        line = lines[rng.integers(len(lines))]
        line[:] = SOLID
        if rng.random() < 0.7:
            line[rng.choice([0, -1, int(rng.integers(len(line)))])] = BEND
    return Pattern(roles, ((0, 0), (shape[0] - 1, shape[1] - 1)))


def transposed(
    draw: Callable[[Shape, Generator], Pattern], shape: Shape, rng: Generator
) -> Pattern:
    roles, ((a, b), (c, d)) = draw((shape[1], shape[0]), rng)
    return Pattern(roles.T, ((b, a), (d, c)))


def _inside(shape: Shape, row: int, col: int) -> bool:
    return 0 <= row < shape[0] and 0 <= col < shape[1]


def _with_bends(roles: Array) -> Array:
    """Give the BEND role to passages that have both a vertical and a horizontal neighbour."""
    free = np.zeros(np.add(roles.shape, 2), bool)
    free[1:-1, 1:-1] = roles == PASSAGE
    vertical, horizontal = free[:-2, 1:-1] | free[2:, 1:-1], free[1:-1, :-2] | free[1:-1, 2:]
    return np.where((roles == PASSAGE) & vertical & horizontal, BEND, roles)
