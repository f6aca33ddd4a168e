"""Inputs at the ends of the limits: the most degenerate, and the largest."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from graphmodels.generating import patterns
from graphmodels.generating.maker import Maker, fits
from graphmodels.generating.patterns import Shape
from graphmodels.inputs.layout import Case

Recipe = Callable[[Maker, int], Case]


def degenerate(maker: Maker) -> Case:
    """A smallest or thinnest grid, or one of a single colour."""
    rows, cols = maker.shape(1, 8)
    shapes = [maker.shape(1, 1), maker.shape(1, 2), maker.clamped(1, cols), maker.clamped(rows, 1)]
    shape = [*shapes, (rows, cols)][maker.below(5)]
    shape = shape if fits(maker.layout, shape) else (rows, cols)
    if maker.below(2):
        return maker.noise(shape)
    return maker.solid(shape, maker.fillers[maker.below(len(maker.fillers))])


def middling(maker: Maker, max_cells: int) -> Case:
    """A grid between the small and the largest, often of one colour."""
    most = max(1, min(50, math.isqrt(max_cells) - 2))
    shape = maker.shape(min(9, most), most)
    if maker.below(3) == 0:
        return maker.solid(shape, maker.fillers[maker.below(len(maker.fillers))])
    return maker.structured(shape) if maker.below(2) else maker.noise(shape)


def largest(maker: Maker, max_cells: int) -> Shape:
    """The largest legal shape of at most `max_cells`, as near to a square as it can be."""
    most = min(max_cells, maker.layout.area[1] if maker.layout.area else max_cells)
    rows = maker.clamped(math.isqrt(most), 1)[0]
    return maker.clamped(rows, most // rows)


def _lines(maker: Maker, max_cells: int) -> Iterator[Shape]:
    """The widest and the tallest shape, each as thin as it can be."""
    if not maker.layout.square:
        rows, cols = maker.shape(1, 1)
        yield maker.clamped(rows, max_cells // rows)
        yield maker.clamped(max_cells // cols, cols)


def _line(which: int) -> Recipe:
    def recipe(maker: Maker, max_cells: int) -> Case:
        shapes = [s for s in _lines(maker, max_cells) if fits(maker.layout, s)]
        if not shapes:
            return _open(maker, max_cells) if which else _random(maker, max_cells)
        return _painted(maker, shapes[which % len(shapes)], maker.palette[0], 0)

    return recipe


def _painted(maker: Maker, shape: Shape, code: int, dust: float) -> Case:
    """One colour, with the counted symbols at the far ends of a diagonal or (retried) a side."""
    rows, cols = maker.inner(shape)
    roles = np.zeros((rows, cols), np.uint8)
    far = [(rows - 1, cols - 1), (rows - 1, cols - 1), (0, cols - 1), (rows - 1, 0)]
    return maker.paint(patterns.Pattern(roles, ((0, 0), far[maker.below(4)])), [code], dust)


def _open(maker: Maker, max_cells: int) -> Case:
    return _painted(maker, largest(maker, max_cells), maker.palette[2], 0)


def _solid(maker: Maker, max_cells: int) -> Case:
    shape = largest(maker, max_cells)
    if maker.below(2):
        return _painted(maker, shape, maker.palette[1], 0)
    return maker.solid(
        shape, maker.palette[1], [(shape[0] // 2, shape[1] // 2 - i) for i in (0, 1)]
    )


def _random(maker: Maker, max_cells: int) -> Case:
    return _painted(maker, largest(maker, max_cells), maker.palette[0], 0.5)


def _snake(maker: Maker, max_cells: int) -> Case:
    shape = maker.inner(largest(maker, max_cells))
    return maker.paint(patterns.snake(shape, maker.rng), maker.palette)


def _staircase(maker: Maker, max_cells: int) -> Case:
    shape = maker.inner(largest(maker, max_cells))
    return maker.paint(patterns.staircase(shape, maker.rng), maker.palette)


#: What every search runs, however short its budget. On the built-in problems the staircase and the
#: solid grid give the longest routes and the highest answers.
RECIPES: dict[str, Recipe] = {
    "widest": _line(0),
    "tallest": _line(1),
    "solid": _solid,
    "staircase": _staircase,
    "random": _random,
    "snake": _snake,
    "open": _open,
}


def extreme(maker: Maker, index: int, max_cells: int) -> Case:
    """The recipes in turn. Two in three have their budgets at the most, the third at the least."""
    case = list(RECIPES.values())[index % len(RECIPES)](maker, max_cells)
    budgets = {
        name: number.values(case.rows, case.cols)[0 if index % 3 == 2 else -1]
        for name in case.numbers
        if not (number := maker.layout.numbers[name]).firm
    }
    return replace(case, numbers={**case.numbers, **budgets})
