"""The kinds of input that a search draws from."""

from __future__ import annotations

from enum import StrEnum


class InputKind(StrEnum):
    """Each one equals its name in reports and file names."""

    #: The smallest legal inputs, all of them, in order.
    TINY = "tiny"
    #: Small inputs that were bred towards a high score.
    GUIDED = "guided"
    #: Edge cases, such as a single row or no edge.
    DEGENERATE = "degenerate"
    #: Small inputs with a shape, such as a maze.
    STRUCTURED = "structured"
    #: Small inputs whose values are drawn at random.
    RANDOM = "random"
    #: Inputs between the small ones and the problem's limits.
    MEDIUM = "medium"
    #: Inputs at the problem's limits.
    EXTREME = "extreme"

    def __repr__(self) -> str:
        return repr(self.value)
