"""Spread tasks over processes, and take their results in order so that a seed fixes the outcome."""

from __future__ import annotations

import pickle
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from graphmodels.checking.judge import Judge
from graphmodels.pool import cores, local_pool

T = TypeVar("T")


def _call(judge: bytes, task: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    return task(pickle.loads(judge), *arguments)


class Workers:
    """`jobs` processes, or this one alone."""

    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self.pool = local_pool(jobs) if jobs > 1 else None
        if self.pool:
            self.pool.submit(cores)  # start them now, while the solution compiles

    def ordered(
        self, judge: Judge, task: Callable[..., T], arguments: Iterable[tuple[Any, ...]]
    ) -> Iterator[T]:
        """``task(judge, *each)`` for each of `arguments`. Leaving the loop cancels the rest."""
        if self.pool is None:
            yield from (task(judge, *each) for each in arguments)
            return
        futures: deque[Future[T]] = deque()
        with tempfile.TemporaryDirectory(dir=judge.folder) as ticket:
            packed = pickle.dumps(replace(judge, ticket=Path(ticket)))
            for each in arguments:
                futures.append(self.pool.submit(_call, packed, task, each))
                while True:
                    while futures and futures[0].done():
                        yield futures.popleft().result()
                    busy = [future for future in futures if not future.done()]
                    if len(busy) <= self.jobs:
                        break
                    wait(busy, return_when=FIRST_COMPLETED)
            while futures:
                yield futures.popleft().result()
