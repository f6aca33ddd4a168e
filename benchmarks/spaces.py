"""Reachable, explored and network graphs beside plain Python, for docs/performance.md.

    python benchmarks/spaces.py [WORD ...]

Each contender runs in a process of its own, and they take turns. It takes a minute and a half, and
needs Linux for the peak memory.
"""

import heapq
import json
import subprocess
import sys
import time
from collections import deque
from functools import partial
from string import ascii_lowercase

import numpy as np
from measure import heading, peak_megabytes, row

from graphmodels import ORTHOGONAL, Model, Move, Network, explore, models, solve
from graphmodels.generating.patterns import maze

HARDEST, SOLVED = (8, 6, 7, 2, 5, 4, 3, 0, 1), (1, 2, 3, 4, 5, 6, 7, 8, 0)


def breadth_first(start, successors, is_goal):
    moves, queue = {start: 0}, deque([start])
    while queue:
        if is_goal(state := queue.popleft()):
            return moves[state], len(moves)
        for _, to, _ in successors(state):
            if to not in moves:
                moves[to] = moves[state] + 1
                queue.append(to)


def facts(graph):
    return solve(graph).cost, graph.n_states


BESIDE = [[j for j in range(9) if abs(i // 3 - j // 3) + abs(i % 3 - j % 3) == 1] for i in range(9)]


def slides(board):
    gap = board.index(0)
    for tile in BESIDE[gap]:
        after = list(board)
        after[gap], after[tile] = after[tile], 0
        yield "slide", tuple(after), 1


def puzzle():
    tiles = [f"t{i}" for i in range(1, 9)]

    def moves(state):
        gap = state.row * 3 + state.col
        for way in ORTHOGONAL:
            to = state.step(way)
            spot = to.row * 3 + to.col
            places = {t: getattr(state, t) for t in tiles}
            yield Move(
                way, to.replace(**{t: np.where(p == spot, gap, p) for t, p in places.items()})
            )

    def named(board):
        row, col = divmod(board.index(0), 3)
        return {t: board.index(i) for i, t in enumerate(tiles, 1)} | {"row": row, "col": col}

    model = Model(
        dict.fromkeys(tiles, 9) | {"row": 3, "col": 3}, moves, named(HARDEST), named(SOLVED)
    )
    return lambda: facts(model.compile(reachable=True)), plain_puzzle


def plain_puzzle():
    return breadth_first(HARDEST, slides, SOLVED.__eq__)


def explored():
    return lambda: facts(explore(HARDEST, slides, SOLVED)), plain_puzzle


def keys(side, seed):
    rng = np.random.default_rng(seed)
    grid = np.where(maze((side, side), rng).roles == 1, "#", ".")
    rooms = np.argwhere(grid[::2, ::2] == ".")[1:] * 2
    for letter, room in zip(ascii_lowercase, rng.permutation(rooms), strict=False):
        grid[tuple(room)] = letter
    cells = {cell: str(symbol) for cell, symbol in np.ndenumerate(grid) if symbol != "#"}
    bits = {cell: 1 << ord(s) - 97 if s != "." else 0 for cell, s in cells.items()}

    def steps(state):
        row, col, held = state
        for to in (row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1):
            if to in bits:
                yield "step", (*to, held | bits[to]), 1

    return (
        lambda: facts(models.keys_and_doors(grid, start=(0, 0)).compile(reachable=True)),
        lambda: breadth_first((0, 0, 0), steps, lambda state: state[2] == 2**26 - 1),
    )


def paving(nodes):
    """boj-1162's model: a ring, so that it is connected, and four times as many random roads."""
    rng, ring = np.random.default_rng(1), np.arange(nodes)
    tails, heads = (
        np.append(e, rng.integers(nodes, size=4 * nodes)) for e in (ring, np.roll(ring, 1))
    )
    weights = rng.integers(1, 10**6, len(tails))
    edges = list(zip(tails.tolist(), heads.tolist(), weights.tolist(), strict=True))

    def ours():
        roads = Network.from_edges(tails, heads, directed=False, weight=weights)
        solution = solve(models.free_edges(roads, 20, start=0))
        return int(solution.distances[np.isfinite(solution.distances)].sum()), 21 * nodes

    def plain():
        roads, heap = [[] for _ in range(nodes)], [(0, 0, 0)]
        for u, v, weight in edges:
            roads[u].append((v, weight))
            roads[v].append((u, weight))
        best = [[np.inf] * nodes for _ in range(22)]
        best[0][0], best[21] = 0, [-1] * nodes
        while heap:
            cost, used, node = heapq.heappop(heap)
            if cost == best[used][node]:
                for to, weight in roads[node]:
                    if cost + weight < best[used][to]:
                        best[used][to] = cost + weight
                        heapq.heappush(heap, (cost + weight, used, to))
                    if cost < best[used + 1][to]:
                        best[used + 1][to] = cost
                        heapq.heappush(heap, (cost, used + 1, to))
        return sum(cost for layer in best[:21] for cost in layer if cost < np.inf), 21 * nodes

    return ours, plain


def plane(side):
    def moves(state):
        return [Move(way, state.step(way)) for way in ORTHOGONAL]

    model = Model({"row": side, "col": side}, moves, {"row": 0, "col": 0}, {"row": side - 1})
    return lambda: facts(model.compile(reachable=True)), None


WORK = {
    "8-puzzle, reachable": puzzle,
    "8-puzzle, explore": explored,
    "26 keys in an 81×81 maze": partial(keys, 81, 6),
    "21 layers, 10,000 nodes, 50,000 roads": partial(paving, 10_000),
    "open ground, reachable": partial(plane, 1000),
}


def one(name, who):
    run = WORK[name]()[int(who)]
    if run:
        solve(models.entry_costs([[1, 2]]))  # imports are not timed
        idle, began = peak_megabytes(), time.perf_counter()
        cost, states = run()
        print(json.dumps([time.perf_counter() - began, peak_megabytes() - idle, cost, states]))


def main(words):
    columns = "states", "seconds", "bytes a state", "plain Python", "its time ÷ ours"
    heading("Reachable, explored and network graphs", "work", *columns)
    for name in (name for name in WORK if any(word in name for word in words or [""])):
        command = [sys.executable, __file__, "--one", name]
        rounds = [
            [json.loads(subprocess.check_output([*command, who]) or "null") for who in "01"]
            for _ in range(3)
        ]
        ours, theirs = (min(runs) if runs[0] else None for runs in zip(*rounds, strict=True))
        assert not theirs or ours[2] == theirs[2], name
        peer = (f"{theirs[0]:.2f}", f"{theirs[0] / ours[0]:.1f}") if theirs else ("", "")
        row(name, f"{ours[3]:,}", f"{ours[0]:.2f}", f"{1e6 * ours[1] / ours[3]:.0f}", *peer)


if __name__ == "__main__":
    one(*sys.argv[2:]) if sys.argv[1:2] == ["--one"] else main(sys.argv[1:])
