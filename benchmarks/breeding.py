"""Whether breeding from inputs that reach new behaviour in a solution finds rare faults sooner.

    python benchmarks/breeding.py [--seeds 10]

The faults are the ways to make a boj-2151 Dijkstra append to its heap, when it passes straight
through a mirror's place with one heading. `check`'s own inputs are set against the same with every
other one bred: mutated from an input whose counts of executed lines were new.
"""

import argparse
import statistics
import sys
from collections import Counter
from heapq import heappop, heappush
from itertools import islice, product

import numpy as np

from graphmodels import get_problem
from graphmodels.generating.maker import Maker
from graphmodels.generating.schedule import mixed, trials
from graphmodels.generating.trial import is_legal

PROBLEM = get_problem(2151)
UNIFORM, CAP = 30_000, 4000
ORDERS = ((-1, 0), (0, 1), (1, 0), (0, -1)), ((0, 1), (1, 0), (0, -1), (-1, 0))


def fewest(grid, fault=(0, None)):
    order, faulty_heading = fault
    n, done = len(grid), set()
    start, goal = [(r, c) for r in range(n) for c in range(n) if grid[r][c] == "#"]
    heap = [(0, *start, d) for d in range(4)]
    while heap:
        mirrors, r, c, d = heappop(heap)
        if (r, c) == goal:
            return mirrors
        if (r, c, d) in done:
            continue
        done.add((r, c, d))
        y, x = r + ORDERS[order][d][0], c + ORDERS[order][d][1]
        if 0 <= y < n and 0 <= x < n and grid[y][x] != "*":
            for turn in (0, 1, 3) if grid[y][x] == "!" else (0,):
                entry = mirrors + bool(turn), y, x, (d + turn) % 4
                if grid[y][x] == "!" and (turn, d) == (0, faulty_heading):
                    heap.append(entry)
                else:
                    heappush(heap, entry)
    return None


def uniform_grids(count):
    maker = Maker(PROBLEM.layout, np.random.default_rng(0))
    [supply] = maker.supplies
    while count:
        codes = maker.rng.choice(supply.painter.fillers, supply.between(1, 8))
        grid = maker.fitted({"grid": supply.painter.furnish(codes)}, {}).lines()
        if (right := fewest(grid)) is not None:
            count -= 1
            yield grid, right


def scheduled(seed):
    batches = (batch for batch in mixed() if not batch.large)
    cases = (trial.cases[0] for batch in batches for trial in trials(PROBLEM, seed, batch))
    return list(islice(cases, CAP))


def behaviour(grid, fault):
    """Each step from line to line, with its count to the nearest power of two."""
    steps, last = Counter(), [0]

    def trace(frame, event, argument):
        steps[last[0], frame.f_lineno] += 1
        last[0] = frame.f_lineno
        return trace

    sys.settrace(trace)
    fewest(grid, fault)
    sys.settrace(None)
    return {(step, count.bit_length()) for step, count in steps.items()}


def runs_to_failure(fault, cases, maker=None):
    """With a `maker`, every other input is bred."""
    seen, parents, cases = set(), [], iter(cases)
    for run in range(1, CAP):
        case = None
        while maker and parents and run % 2 == 0 and not case:
            child = maker.mutated(maker.pick(parents))
            case = is_legal([child]) and fewest(child.lines()) is not None and child
        grid = (case := case or next(cases)).lines()
        if fewest(grid, fault) != fewest(grid):
            return run
        if maker and (new := behaviour(grid, fault) - seen):
            seen |= new
            parents.append(case)
    return CAP


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    inputs = {seed: scheduled(seed) for seed in range(parser.parse_args().seeds)}
    grids = list(uniform_grids(UNIFORM))
    print("| order of headings, heading | uniform grids that show it | runs | runs with breeding |")
    print("|---" * 4 + "|")
    ratios = []
    for fault in product(range(2), range(4)):
        share = sum(fewest(grid, fault) != right for grid, right in grids) / UNIFORM
        makers = {seed: Maker(PROBLEM.layout, np.random.default_rng(seed)) for seed in inputs}
        plain = statistics.mean(runs_to_failure(fault, inputs[seed]) for seed in inputs)
        bred = statistics.mean(runs_to_failure(fault, inputs[s], makers[s]) for s in inputs)
        ratios.append(bred / plain)
        print(f"| {fault} | {share:.3%} | {plain:.0f} | {bred:.0f} |", flush=True)
    print(f"\nBreeding takes {statistics.geometric_mean(ratios):.2f} times as many runs.")


if __name__ == "__main__":
    main()
