"""Which inputs to run next, so that the time goes where faults are found."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Iterator

from graphmodels.checking.settings import Settings
from graphmodels.generating.fields.base import EXTREMES
from graphmodels.generating.schedule import FLOOR, Batch, mixed

#: The most of the cores' time that goes to the few largest inputs, and that to any other large one.
ESSENTIAL_SHARE, LARGE_SHARE = 0.5, 0.2
#: Past the deadline, the few largest are started until their runs have taken this share of it.
OVERTIME = 0.25


class Budget:
    """Hands out the batches of `mixed`.

    A number of cases is spent on them in order, so that a seed fixes the result. Time is spent on
    the small ones in order, and large ones are put off while they have had more than their share.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings, self.began = settings, time.time()
        self.deadline = self.began + (math.inf if settings.time is None else settings.time)
        self.timed = settings.cases is None
        self.running: list[Batch] = []  # the large ones
        self.large_wanted = True
        self.spent = self.overtime = 0.0

    def batches(self) -> Iterator[Batch | None]:
        """None says to wait for a result."""
        essential: deque[Batch] = deque()
        others: deque[Batch] = deque()
        met = 0
        for batch in mixed():
            if batch.large:
                (essential if batch.essential else others).append(batch)
                met += batch.essential
            elif time.time() < self.deadline_of(batch):
                yield batch
            elif met == EXTREMES:
                break
            waiting, share = (essential, ESSENTIAL_SHARE) if essential else (others, LARGE_SHARE)
            if waiting and self._has_room(share):
                yield self._started(waiting.popleft())
        allowed = max(1, OVERTIME * (self.deadline - self.began))
        while essential and self.large_wanted and self.overtime < allowed:
            busy = len(self.running) >= self.settings.jobs
            yield None if busy else self._started(essential.popleft())

    def deadline_of(self, batch: Batch) -> float:
        """When to stop running a batch's inputs."""
        required = batch.essential or (self.settings.finishes_floor and batch in FLOOR)
        return math.inf if required else self.deadline

    def finished(self, batch: Batch, seconds: float, slowest: float) -> None:
        """A batch took so many seconds in all, and its slowest run so many."""
        if batch.large:
            self.running.remove(batch)
            self.spent += seconds
            self.overtime += slowest if time.time() > self.deadline else 0

    def _has_room(self, share: float) -> bool:
        if not self.large_wanted or (now := time.time()) > self.deadline:
            return False
        jobs = self.settings.jobs
        within = len(self.running) < jobs / 2 and self.spent <= share * jobs * (now - self.began)
        return within or not self.timed

    def _started(self, batch: Batch) -> Batch:
        self.running.append(batch)
        return batch
