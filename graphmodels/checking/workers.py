"""Spread tasks over processes, and take their results in order, so that a seed fixes the outcome.

Tasks are cancelled through a *ticket*: a folder that a Judge looks for before and during each run.
Removing it stops the work in every process, which cancelling a Future cannot do.
"""

from __future__ import annotations

import gc
import importlib
import pickle
import tempfile
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Generic, TypeVar

from graphmodels.checking.judge import Judge
from graphmodels.errors import ModelError
from graphmodels.pool import local_pool
from graphmodels.problems.problem import Problem

TaskT = TypeVar("TaskT")
ResultT = TypeVar("ResultT")


def require_portable(problem: Problem) -> None:
    """Raise ModelError unless the problem can be sent to another process."""
    try:
        pickle.dumps(problem)
    except (TypeError, pickle.PicklingError) as error:
        cause = (
            f"the problem cannot be sent to other processes, because of a value that its functions "
            f"use: {error}. Make that value inside the function"
        )
        raise ModelError(cause, problem.place) from None


class Workers:
    """A pool of `jobs` processes. For one job there is no pool, and tasks run in this process."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._pool = None
        if jobs > 1:
            self._pool = local_pool(jobs)
            # Have the processes start and import scipy now, while the solution compiles.
            self._pool.map(importlib.import_module, ["graphmodels.checking.check"] * jobs)

    def wait_until_ready(self, judge: Judge) -> None:
        """Wait for the processes to start, and to prepare for the program.

        On Windows that takes seconds, which must not be taken from the time for the search.
        """
        for _ in self.ordered(judge, _prepare_runner, range(self._jobs)):
            pass

    def ordered(
        self,
        judge: Judge,
        function: Callable[[Judge, TaskT], ResultT],
        tasks: Iterable[TaskT | None],
        lane_of: Callable[[TaskT], Hashable] = lambda task: None,
    ) -> Iterator[ResultT]:
        """Yield ``function(judge, task)`` for each task. Leaving the loop cancels the rest.

        Results keep the order of their tasks within a lane, and by default there is one lane. A
        None among the tasks says that the next one depends on a result that is still to come.
        """
        if self._pool is None:
            for task in tasks:
                if task is not None:
                    yield function(judge, task)
            return

        lanes: _Lanes[ResultT] = _Lanes()
        with tempfile.TemporaryDirectory(dir=judge.folder) as ticket:
            pickled_judge = pickle.dumps(replace(judge, ticket=Path(ticket)))  # once for all tasks
            for task in tasks:
                if task is None:
                    lanes.wait_for_a_result()
                else:
                    future = self._pool.submit(_run_task, pickled_judge, function, task)
                    lanes.add(lane_of(task), future)
                yield from lanes.results(max_unfinished=self._jobs)
            yield from lanes.results(max_unfinished=0)


def _prepare_runner(judge: Judge, _task: int) -> None:
    judge.runner()


def _run_task(
    pickled_judge: bytes, function: Callable[[Judge, TaskT], ResultT], task: TaskT
) -> ResultT:
    _spare_imports_from_collection()
    return function(pickle.loads(pickled_judge), task)


@cache  # so a process does it once
def _spare_imports_from_collection() -> None:
    """Keep the garbage collector from walking through scipy and all else that is loaded by now.

    That takes about 25 ms, and loky does it every second unless psutil is installed.
    """
    gc.freeze()


class _Lanes(Generic[ResultT]):
    """Queues of futures. A result is taken only after all that are before it in its queue."""

    def __init__(self) -> None:
        self._queues: dict[Hashable, deque[Future[ResultT]]] = defaultdict(deque)

    def add(self, lane: Hashable, future: Future[ResultT]) -> None:
        self._queues[lane].append(future)

    def wait_for_a_result(self) -> None:
        fronts = [queue[0] for queue in self._queues.values() if queue]
        wait(fronts, return_when=FIRST_COMPLETED)

    def results(self, *, max_unfinished: int) -> Iterator[ResultT]:
        """Yield the results that are ready, and wait for more while too many are unfinished."""
        while True:
            # These are listed first, so that one which finishes in the meantime is not missed.
            unfinished = self._unfinished()
            for queue in self._queues.values():
                while queue and queue[0].done():
                    yield queue.popleft().result()
            if len(unfinished) <= max_unfinished:
                return
            wait(unfinished, return_when=FIRST_COMPLETED)

    def _unfinished(self) -> list[Future[ResultT]]:
        futures = chain.from_iterable(self._queues.values())
        return [future for future in futures if not future.done()]
