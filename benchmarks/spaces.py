"""Reachable, explored and network graphs beside plain Python, for docs/performance.md.

    python benchmarks/spaces.py [WORD ...]

With words, only the workloads whose names hold one of them are run. Each contender runs in a
process of its own, and they take turns. It takes a minute and a half, and needs Linux for the peak
memory.
"""

import heapq
import json
import subprocess
import sys
import time
from collections import deque
from functools import partial
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from markdown_table import print_header, print_row, print_title
from timing import BYTES_PER_MEGABYTE, peak_megabytes

from graphmodels import ORTHOGONAL, Model, Move, Network, explore, models, solve
from graphmodels.generating.patterns import SOLID, maze

ROUNDS = 3

#: The two contenders. A workload gives a function for each, which returns (answer, states).
OURS = "ours"
PLAIN = "plain"


def cost_and_states(graph):
    return solve(graph).cost, graph.n_states


def breadth_first(start, successors, is_goal):
    """Return the fewest moves to a goal and how many states were seen, by plain Python."""
    moves = {start: 0}
    queue = deque([start])
    while queue:
        state = queue.popleft()
        if is_goal(state):
            return moves[state], len(moves)
        for _, to, _ in successors(state):
            if to not in moves:
                moves[to] = moves[state] + 1
                queue.append(to)
    raise ValueError("no goal can be reached")


# The 8-puzzle. A board lists the tile on each square, row by row, with 0 for the gap.

SIDE = 3
SQUARES = range(SIDE * SIDE)
HARDEST = (8, 6, 7, 2, 5, 4, 3, 0, 1)
SOLVED = (1, 2, 3, 4, 5, 6, 7, 8, 0)


def squares_beside(square):
    row, col = divmod(square, SIDE)
    return [other for other in SQUARES if abs(other // SIDE - row) + abs(other % SIDE - col) == 1]


SQUARES_BESIDE = [squares_beside(square) for square in SQUARES]


def slides(board):
    gap = board.index(0)
    for square in SQUARES_BESIDE[gap]:
        after = list(board)
        after[gap] = board[square]
        after[square] = 0
        yield "slide", tuple(after), 1


def plain_puzzle():
    return breadth_first(HARDEST, slides, is_goal=SOLVED.__eq__)


def reachable_puzzle():
    """The model has an axis for the square of each tile. Its row and col are those of the gap."""
    tile_axes = {tile: f"t{tile}" for tile in SOLVED if tile != 0}

    def moves(state):
        old_gap = state.row * SIDE + state.col
        for direction in ORTHOGONAL:
            to = state.step(direction)
            new_gap = to.row * SIDE + to.col
            new_squares = {}
            for axis in tile_axes.values():
                square = getattr(state, axis)
                new_squares[axis] = np.where(square == new_gap, old_gap, square)
            yield Move(direction, to.replace(**new_squares))

    def state_of(board):
        squares = {axis: board.index(tile) for tile, axis in tile_axes.items()}
        row, col = divmod(board.index(0), SIDE)
        return squares | {"row": row, "col": col}

    axes = dict.fromkeys(tile_axes.values(), len(SQUARES)) | {"row": SIDE, "col": SIDE}
    model = Model(axes, moves, start=state_of(HARDEST), goal=state_of(SOLVED))
    return {OURS: lambda: cost_and_states(model.compile(reachable=True)), PLAIN: plain_puzzle}


def explored_puzzle():
    return {OURS: lambda: cost_and_states(explore(HARDEST, slides, SOLVED)), PLAIN: plain_puzzle}


# Collecting keys


def maze_with_keys(side, seed):
    """Return a maze with the keys a to z in random rooms, but none at the start."""
    rng = np.random.default_rng(seed)
    grid = np.where(maze((side, side), rng).roles == SOLID, "#", ".")
    # The rooms of a maze are the cells with an even row and an even column.
    rooms = np.argwhere(grid[::2, ::2] == ".") * 2
    for letter, room in zip(ascii_lowercase, rng.permutation(rooms[1:]), strict=False):
        grid[tuple(room)] = letter
    return grid


def collecting_keys(side, seed):
    grid = maze_with_keys(side, seed)

    # Plain Python keeps the keys that it holds as the bits of one number.
    key_bits = {letter: 1 << number for number, letter in enumerate(ascii_lowercase)}
    all_keys = sum(key_bits.values())
    bits_at = {
        cell: key_bits.get(symbol, 0) for cell, symbol in np.ndenumerate(grid) if symbol != "#"
    }

    def steps(state):
        row, col, held = state
        for to in (row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1):
            if to in bits_at:
                yield "step", (*to, held | bits_at[to]), 1

    def ours():
        return cost_and_states(models.keys_and_doors(grid, start=(0, 0)).compile(reachable=True))

    def plain():
        return breadth_first((0, 0, 0), steps, is_goal=lambda state: state[2] == all_keys)

    return {OURS: ours, PLAIN: plain}


# Paving roads, as in boj-1162: a route may take some roads for free.

FREE_ROADS = 20
RANDOM_ROADS_PER_NODE = 4
MAX_WEIGHT = 10**6


def paving(n_nodes):
    """The roads are a ring, so that they connect all nodes, and random ones.

    The answer is the sum of the distances of all states, so both contenders must find them all.
    """
    rng = np.random.default_rng(1)
    ring = np.arange(n_nodes)
    n_random = RANDOM_ROADS_PER_NODE * n_nodes
    tails = np.append(ring, rng.integers(n_nodes, size=n_random))
    heads = np.append(np.roll(ring, 1), rng.integers(n_nodes, size=n_random))
    weights = rng.integers(1, MAX_WEIGHT, size=len(tails))
    edges = list(zip(tails.tolist(), heads.tolist(), weights.tolist(), strict=True))
    n_states = (FREE_ROADS + 1) * n_nodes

    def ours():
        roads = Network.from_edges(tails, heads, directed=False, weight=weights)
        distances = solve(models.free_edges(roads, limit=FREE_ROADS, start=0)).distances
        return int(distances[np.isfinite(distances)].sum()), n_states

    def plain():
        layers = paved_distances(edges, n_nodes)
        return sum(cost for layer in layers for cost in layer if cost < np.inf), n_states

    return {OURS: ours, PLAIN: plain}


def paved_distances(edges, n_nodes):
    """Return the distances from node 0, by free roads used and by node. This is Dijkstra's."""
    roads = [[] for _ in range(n_nodes)]
    for tail, head, weight in edges:
        roads[tail].append((head, weight))
        roads[head].append((tail, weight))

    best = [[np.inf] * n_nodes for _ in range(FREE_ROADS + 1)]
    best[0][0] = 0
    # No cost beats those of this extra layer, so the loop needs no test of the free roads left.
    best.append([-1] * n_nodes)

    heap = [(0, 0, 0)]
    while heap:
        cost, used, node = heapq.heappop(heap)
        if cost != best[used][node]:
            continue
        for to, weight in roads[node]:
            if cost + weight < best[used][to]:
                best[used][to] = cost + weight
                heapq.heappush(heap, (cost + weight, used, to))
            if cost < best[used + 1][to]:
                best[used + 1][to] = cost
                heapq.heappush(heap, (cost, used + 1, to))
    return best[:-1]


# A grid with no walls


def open_ground(side):
    def moves(state):
        return [Move(direction, state.step(direction)) for direction in ORTHOGONAL]

    axes = {"row": side, "col": side}
    model = Model(axes, moves, start={"row": 0, "col": 0}, goal={"row": side - 1})
    return {OURS: lambda: cost_and_states(model.compile(reachable=True))}


# Measuring

#: Each of these prepares its input, which is not timed, and returns the contenders' functions.
WORKLOADS = {
    "8-puzzle, reachable": reachable_puzzle,
    "8-puzzle, explore": explored_puzzle,
    "26 keys in an 81×81 maze": partial(collecting_keys, side=81, seed=6),
    "21 layers, 10,000 nodes, 50,000 roads": partial(paving, n_nodes=10_000),
    "open ground, reachable": partial(open_ground, side=1000),
}


class TimedSearch(NamedTuple):
    """One run of one contender."""

    seconds: float
    #: How much the peak memory of its process grew.
    megabytes: float
    answer: int
    states: int


def run_here(workload, contender):
    """Time a contender in this process, and print the result as JSON."""
    search = WORKLOADS[workload]()[contender]
    solve(models.entry_costs([[1, 2]]))  # This does the imports, which are not timed.
    idle_megabytes = peak_megabytes()
    began = time.perf_counter()
    answer, states = search()
    seconds = time.perf_counter() - began
    print(json.dumps(TimedSearch(seconds, peak_megabytes() - idle_megabytes, answer, states)))


def run_in_new_process(workload, contender):
    output = subprocess.check_output([sys.executable, __file__, "--one", workload, contender])
    return TimedSearch(*json.loads(output))


def fastest_runs(workload):
    """Let the contenders of a workload take turns, and return the fastest run of each."""
    runs = {contender: [] for contender in WORKLOADS[workload]()}
    for _ in range(ROUNDS):
        for contender, its_runs in runs.items():
            its_runs.append(run_in_new_process(workload, contender))
    return {
        contender: min(its_runs, key=lambda run: run.seconds)
        for contender, its_runs in runs.items()
    }


def print_workload(workload):
    fastest = fastest_runs(workload)
    ours = fastest[OURS]
    plain_columns = ["", ""]
    if PLAIN in fastest:
        plain = fastest[PLAIN]
        assert plain.answer == ours.answer, workload
        plain_columns = [f"{plain.seconds:.2f}", f"{plain.seconds / ours.seconds:.1f}"]
    bytes_per_state = ours.megabytes * BYTES_PER_MEGABYTE / ours.states
    print_row(
        workload,
        f"{ours.states:,}",
        f"{ours.seconds:.2f}",
        f"{bytes_per_state:.0f}",
        *plain_columns,
    )


def main(words):
    print_title("Reachable, explored and network graphs")
    print_header("work", "states", "seconds", "bytes a state", "plain Python", "its time ÷ ours")
    for workload in WORKLOADS:
        is_chosen = not words or any(word in workload for word in words)
        if is_chosen:
            print_workload(workload)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        run_here(*sys.argv[2:])
    else:
        main(sys.argv[1:])
