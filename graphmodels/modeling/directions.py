"""Named offsets on a grid. Rows grow downwards, and columns to the right."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Direction:
    """A name, and how far one step moves in rows and columns."""

    name: str
    rows: int
    cols: int

    def __str__(self) -> str:
        return self.name


UP = Direction("up", rows=-1, cols=0)
RIGHT = Direction("right", rows=0, cols=1)
DOWN = Direction("down", rows=1, cols=0)
LEFT = Direction("left", rows=0, cols=-1)

#: Clockwise, so on an axis of these a right turn is ``(heading + 1) % 4``.
ORTHOGONAL = (UP, RIGHT, DOWN, LEFT)

DIAGONAL = (
    Direction("up-right", rows=-1, cols=1),
    Direction("down-right", rows=1, cols=1),
    Direction("down-left", rows=1, cols=-1),
    Direction("up-left", rows=-1, cols=-1),
)

KNIGHT = (
    Direction("jump up-up-left", rows=-2, cols=-1),
    Direction("jump up-up-right", rows=-2, cols=1),
    Direction("jump right-right-up", rows=-1, cols=2),
    Direction("jump right-right-down", rows=1, cols=2),
    Direction("jump down-down-right", rows=2, cols=1),
    Direction("jump down-down-left", rows=2, cols=-1),
    Direction("jump left-left-down", rows=1, cols=-2),
    Direction("jump left-left-up", rows=-1, cols=-2),
)
