"""Choose which inputs to run next, so that the time goes where faults are found.

A budget of cases is spent on the schedule's batches in their order, so that a seed fixes the
result. A budget of time is spent on the small batches in their order, while large ones wait
whenever they have had more than their share. Otherwise a slow program would spend all the time on
a few large inputs.

The *essential* large batches are the few largest inputs. They go before the other large ones, and
may go on for a while after the deadline.
"""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Iterator

from graphmodels.checking.settings import Settings
from graphmodels.generating.fields.base import EXTREMES
from graphmodels.generating.schedule import REQUIRED_BATCHES, Batch, mixed

#: An essential large batch starts only while large ones have had at most this share of the time.
_ESSENTIAL_SHARE = 0.5
#: The same for any other large batch.
_OTHER_LARGE_SHARE = 0.2
#: The essential ones may go on for this share of the budget beyond it, and for at least a second.
_OVERTIME_SHARE = 0.25
_MIN_OVERTIME_SECONDS = 1


class Budget:
    """Hands out the schedule's batches, and must be told when each has finished."""

    def __init__(self, settings: Settings, *, wants_large: bool = True) -> None:
        #: Whether the clock decides what is run, and not a number of cases.
        self.timed = settings.cases is None
        #: Once this is false, no large batch is started.
        self.wants_large = wants_large
        #: The large batches that have been handed out and have not finished.
        self.large_running: list[Batch] = []

        self._settings = settings
        self._began = time.time()
        self._deadline = math.inf if settings.time is None else self._began + settings.time
        self._essential_waiting: deque[Batch] = deque()
        self._others_waiting: deque[Batch] = deque()
        self._seconds_on_large = 0.0
        self._seconds_of_overtime = 0.0

    def batches(self) -> Iterator[Batch | None]:
        """Yield the batches to run. None means that the caller must first wait for a result."""
        yield from self._scheduled_batches()
        yield from self._overtime_batches()

    def deadline_of(self, batch: Batch) -> float:
        """Return the time after which no input of this batch is started."""
        required = batch.essential or (
            self._settings.finishes_required and batch in REQUIRED_BATCHES
        )
        return math.inf if required else self._deadline

    def finished(self, batch: Batch, *, seconds: float, slowest: float) -> None:
        """Record how many seconds a batch took in all, and how many its slowest run took."""
        if not batch.large:
            return
        self.large_running.remove(batch)
        self._seconds_on_large += seconds
        if time.time() > self._deadline:
            # Only the solution's own time counts here, and not our time to make the input.
            self._seconds_of_overtime += slowest

    def _scheduled_batches(self) -> Iterator[Batch]:
        """Follow the schedule. Small batches are yielded at once, and large ones join a queue.

        Once the time is up, the schedule is still read until every essential batch is in its queue.
        """
        essentials_seen = 0
        for batch in mixed():
            if batch.large and batch.essential:
                self._essential_waiting.append(batch)
                essentials_seen += 1
            elif batch.large:
                self._others_waiting.append(batch)
            elif time.time() < self.deadline_of(batch):
                yield batch
            elif essentials_seen == EXTREMES:
                break

            large_batch = self._start_large_if_due()
            if large_batch is not None:
                yield large_batch

    def _start_large_if_due(self) -> Batch | None:
        """Start the next waiting large batch, unless large ones have had their share."""
        if self._essential_waiting:
            waiting = self._essential_waiting
            share = _ESSENTIAL_SHARE
        else:
            waiting = self._others_waiting
            share = _OTHER_LARGE_SHARE
        if waiting and self._has_room_for_large(share):
            return self._start_next(waiting)
        return None

    def _overtime_batches(self) -> Iterator[Batch | None]:
        """Yield the essential batches that are still waiting, until the overtime is used up."""
        budget_seconds = self._deadline - self._began
        allowed = max(_MIN_OVERTIME_SECONDS, _OVERTIME_SHARE * budget_seconds)
        while self._essential_waiting and self.wants_large and self._seconds_of_overtime < allowed:
            all_workers_busy = len(self.large_running) >= self._settings.jobs
            if all_workers_busy:
                yield None
            else:
                yield self._start_next(self._essential_waiting)

    def _has_room_for_large(self, share: float) -> bool:
        """Return whether a large batch may start, if large ones get this share of the time."""
        if not self.wants_large:
            return False
        now = time.time()
        if now > self._deadline:
            return False
        if not self.timed:
            return True
        jobs = self._settings.jobs
        uses_under_half_the_workers = len(self.large_running) < jobs / 2
        seconds_allowed = share * jobs * (now - self._began)
        is_within_share = self._seconds_on_large <= seconds_allowed
        return uses_under_half_the_workers and is_within_share

    def _start_next(self, waiting: deque[Batch]) -> Batch:
        batch = waiting.popleft()
        self.large_running.append(batch)
        return batch
