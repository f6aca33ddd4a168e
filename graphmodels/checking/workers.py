"""Spread tasks over processes, and take their results in order so that a seed fixes the outcome."""

from __future__ import annotations

import importlib
import pickle
import tempfile
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from graphmodels.checking.judge import Judge
from graphmodels.pool import local_pool

T = TypeVar("T")


def _call(judge: bytes, task: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    return task(pickle.loads(judge), *arguments)


class Workers:
    """`jobs` processes, or this one alone."""

    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self.pool = local_pool(jobs) if jobs > 1 else None
        if self.pool:  # have them start and import scipy now, while the solution compiles
            self.pool.map(importlib.import_module, ["graphmodels.checking.check"] * jobs)

    def ordered(
        self,
        judge: Judge,
        task: Callable[..., T],
        arguments: Iterable[tuple[Any, ...] | None],
        lane: Callable[..., object] = lambda *_: None,
    ) -> Iterator[T]:
        """``task(judge, *each)`` for each of `arguments`. Leaving the loop cancels the rest.

        Results keep their order within a ``lane(*each)``. A None among the arguments says that the
        next depends on a result that is still to come.
        """
        if self.pool is None:
            yield from (task(judge, *each) for each in arguments if each is not None)
            return
        lanes: dict[object, deque[Future[T]]] = defaultdict(deque)

        def results(most_busy: int) -> Iterator[T]:
            """Those that are ready, until no more than so many tasks are under way."""
            while True:
                busy = [f for futures in lanes.values() for f in futures if not f.done()]
                for futures in lanes.values():
                    while futures and futures[0].done():
                        yield futures.popleft().result()
                if len(busy) <= most_busy:
                    return
                wait(busy, return_when=FIRST_COMPLETED)

        with tempfile.TemporaryDirectory(dir=judge.folder) as ticket:
            packed = pickle.dumps(replace(judge, ticket=Path(ticket)))
            for each in arguments:
                if each is None:
                    wait([f[0] for f in lanes.values() if f], return_when=FIRST_COMPLETED)
                else:
                    lanes[lane(*each)].append(self.pool.submit(_call, packed, task, each))
                yield from results(self.jobs)
            yield from results(0)
