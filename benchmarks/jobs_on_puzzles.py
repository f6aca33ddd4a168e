"""The jobs of jobs.py whose states are plain Python values, which `explore` takes."""

import math
from heapq import heappop, heappush

import numpy as np
from jobs_base import Job, NoRouteError, Outcome, best_cost

import graphmodels as gm

# The 15-puzzle. A board lists the tile on each square, row by row.

SIDE = 4
SQUARES = range(SIDE * SIDE)
GAP = 0
SOLVED = (*SQUARES[1:], GAP)


def steps_between(square, other):
    return abs(square // SIDE - other // SIDE) + abs(square % SIDE - other % SIDE)


def steps_home(square, tile):
    if tile == GAP:
        return 0
    return steps_between(square, SOLVED.index(tile))


SQUARES_BESIDE = [[to for to in SQUARES if steps_between(square, to) == 1] for square in SQUARES]
#: By square, and then by tile.
STEPS_HOME = [[steps_home(square, tile) for tile in SQUARES] for square in SQUARES]


def slides(board):
    gap = board.index(GAP)
    for square in SQUARES_BESIDE[gap]:
        after = list(board)
        after[gap] = board[square]
        after[square] = GAP
        yield "slide", tuple(after), 1


def manhattan_distance(board):
    return sum(map(list.__getitem__, STEPS_HOME, board))


def shuffled_board(n_slides, rng):
    """Slide tiles at random from the solved board, and never straight back."""
    previous = None
    board = SOLVED
    for _ in range(n_slides):
        choices = [after for _, after, _ in slides(board) if after != previous]
        previous = board
        board = choices[rng.integers(len(choices))]
    return board


class FifteenPuzzle(Job):
    """Solve a 15-puzzle in the fewest moves.

    Both sides call the same successor and heuristic functions, and have nothing else ready.
    """

    name = "15-puzzle"
    title = "a 15-puzzle of 40 moves, by `explore`, against A*"
    target = 2

    def __init__(self, n_slides=60, seed=1):
        self.board = shuffled_board(n_slides, np.random.default_rng(seed))

    def ours(self):
        return best_cost(gm.explore(self.board, slides, SOLVED, heuristic=manhattan_distance))

    def plain(self):
        best = {self.board: 0}
        # Of boards with equal estimates, the one that has come furthest is taken first.
        heap = [(0, 0, self.board)]
        while heap:
            _, minus_cost, board = heappop(heap)
            cost = -minus_cost
            if board == SOLVED:
                return Outcome(cost)
            if cost > best[board]:
                continue
            for _, after, move_cost in slides(board):
                new_cost = cost + move_cost
                if new_cost < best.get(after, math.inf):
                    best[after] = new_cost
                    heappush(heap, (new_cost + manhattan_distance(after), -new_cost, after))
        raise NoRouteError


JOBS = [FifteenPuzzle]
