"""Single random choices, for the classes that generate inputs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

_T = TypeVar("_T")


class RandomChoices:
    """A base for classes that draw from `rng`. Each method takes exactly one number from it."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng

    def below(self, stop: int) -> int:
        """Return a random index below `stop`. This is several times faster than `rng.integers`."""
        return int(self.rng.random() * stop)

    def pick(self, choices: Sequence[_T]) -> _T:
        """Return one of the choices. One that is listed twice is twice as likely."""
        return choices[self.below(len(choices))]

    def chance(self, probability: float) -> bool:
        """Return True with this probability."""
        return self.rng.random() < probability

    def coin_flip(self) -> bool:
        """Return True half of the time."""
        return self.below(2) == 1
