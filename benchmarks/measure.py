"""Time one contender on one input, in a process of its own so that its peak memory is its own.

`measure` starts this file as a script, which prints a Measurement as JSON. A *contender* is "ours"
or a name in `peers.PEERS`. The *kind* of an input is the id of a problem, or "movingai".

graphmodels is imported only where it is used, so that it does not count towards a peer's memory.
"""

import json
import os
import re
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
from peers import PEERS, read_map_and_queries
from timing import peak_megabytes

OURS = "ours"

#: The first run pays for imports. So it is repeated, until one of these limits is reached.
MAX_RUNS = 5
ENOUGH_SECONDS = 4


@dataclass
class Measurement:
    """What one contender did with one input."""

    answers: list[float]
    #: The time from the input's text in memory to the answers.
    seconds: float
    #: The peak memory of the whole process.
    megabytes: float

    # Only graphmodels has the rest.
    #: The seconds to "read", "compile" and "solve", and after the answer to name the "route".
    stages: dict[str, float] = field(default_factory=dict)
    states: int = 0
    edges: int = 0
    #: The time to make the canonical CSR matrix, which the answer does not need.
    canonical_seconds: float = 0


def measure(contender, kind, path, backend="scipy"):
    """Return the fastest of a few runs on the input at `path`, made in a new process."""
    command = [sys.executable, __file__, contender, kind, path, backend]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    output = subprocess.check_output(command, env=environment)
    return Measurement(**json.loads(output))


class Stopwatch:
    """Adds up the seconds that are spent in named stages."""

    def __init__(self):
        self.seconds = defaultdict(float)

    @contextmanager
    def stage(self, name):
        began = time.perf_counter()
        yield
        self.seconds[name] += time.perf_counter() - began


def solve_problem(problem_id, text, backend, stopwatch):
    """Return the answers to a built-in problem's input, and the solutions behind them."""
    import graphmodels as gm

    problem = gm.get_problem(problem_id)
    with stopwatch.stage("read"):
        cases = problem.read(text).cases

    def solver(graphs):
        with stopwatch.stage("solve"):
            return [gm.solve(graph, backend) for graph in graphs]

    # This one call compiles and solves, so the solver's time is taken off afterwards.
    with stopwatch.stage("compile"):
        [results] = problem._solve_all([cases], solver)
    stopwatch.seconds["compile"] -= stopwatch.seconds["solve"]

    answers = [last_number(result.line) for result in results]
    solutions = {result.solution for result in results}  # Two parts may share one.
    return answers, solutions


def last_number(line):
    """Return the last number in a line of output, or -1 if it has only words."""
    numbers = re.findall(r"-?\d+", line)
    return numbers[-1] if numbers else -1


def solve_queries(text, stopwatch):
    """Return the costs of the queries on a Moving AI map."""
    import graphmodels as gm

    with stopwatch.stage("read"):
        rows, queries = read_map_and_queries(text)
        is_free = np.array(rows).view("U1").reshape(len(rows), -1) == "."
        width = is_free.shape[1]
        ids = np.array(queries) @ [width, 1]  # The id of a cell is row * width + col.
        starts, goals = ids.T.tolist()
    with stopwatch.stage("compile"):
        graph = gm.models.octile(is_free).compile()
    with stopwatch.stage("solve"):
        return gm.costs_between(graph, starts, goals).tolist()


def run_once(contender, kind, text, backend, *, counts_edges):
    stopwatch = Stopwatch()
    solutions = set()
    began = time.perf_counter()
    if contender != OURS:
        answers = PEERS[contender](kind, text)
    elif kind == "movingai":
        answers = solve_queries(text, stopwatch)
    else:
        answers, solutions = solve_problem(kind, text, backend, stopwatch)
    seconds = time.perf_counter() - began
    run = Measurement([float(answer) for answer in answers], seconds, peak_megabytes())

    # The rest is computed only on demand, so it counts towards neither the time nor the memory.
    with stopwatch.stage("route"):
        for solution in solutions:
            _ = solution.states
            _ = solution.moves
    run.stages = dict(stopwatch.seconds)
    if counts_edges:
        run.states = sum(solution.graph.n_states for solution in solutions)
        began = time.perf_counter()
        run.edges = sum(solution.graph.n_edges for solution in solutions)
        run.canonical_seconds = time.perf_counter() - began
    return run


def main(contender, kind, path, backend="scipy"):
    text = Path(path).read_text()
    first = run_once(contender, kind, text, backend, counts_edges=True)
    runs = [first]
    while len(runs) < MAX_RUNS and sum(run.seconds for run in runs) < ENOUGH_SECONDS:
        runs.append(run_once(contender, kind, text, backend, counts_edges=False))

    # Only the first run's memory is right. Later peaks include the counting of its edges.
    fastest = min(runs, key=lambda run: run.seconds)
    result = replace(first, seconds=fastest.seconds, stages=fastest.stages)
    print(json.dumps(asdict(result)))


if __name__ == "__main__":
    main(*sys.argv[1:])
