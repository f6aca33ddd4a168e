"""The jobs of jobs.py on puzzles."""

import math
from collections import deque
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


#: "#" is a wall, "@" the keeper, "$" a box and "." a place for a box.
WAREHOUSE = (
    "##########",
    "#    #   #",
    "# $    $ #",
    "#  #.. # #",
    "# $ ..$  #",
    "#   #  @ #",
    "##########",
)


class Sokoban(Job):
    """Push every box to a place in the fewest steps, with no heuristic.

    Both sides call the same successor function, which never pushes a box into a corner that it
    could not leave. Plain Python is a breadth-first search. Both have the level's cells ready.
    """

    name = "sokoban"
    title = "Sokoban with 4 boxes, by `explore`"

    def __init__(self, level=WAREHOUSE):
        width = len(level[0])
        cells = {symbol: set() for symbol in "#@$. "}
        for cell, symbol in enumerate("".join(level)):
            cells[symbol].add(cell)
        self.walls = cells["#"]
        self.places = frozenset(cells["."])
        self.start = (cells["@"].pop(), frozenset(cells["$"]))
        self.steps = {"up": -width, "right": 1, "down": width, "left": -1}
        corners = {
            cell
            for cell in range(width * len(level))
            if self.walls & {cell - 1, cell + 1} and self.walls & {cell - width, cell + width}
        }
        self.barred_to_boxes = self.walls | (corners - self.places)

    def successors(self, state):
        keeper, boxes = state
        for name, step in self.steps.items():
            to = keeper + step
            if to in boxes:
                beyond = to + step
                if beyond not in boxes and beyond not in self.barred_to_boxes:
                    yield name, (to, boxes - {to} | {beyond}), 1
            elif to not in self.walls:
                yield name, (to, boxes), 1

    def is_solved(self, state):
        _, boxes = state
        return boxes == self.places

    def ours(self):
        return best_cost(gm.explore(self.start, self.successors, self.is_solved, until_goal=True))

    def plain(self):
        distances = {self.start: 0}
        queue = deque(distances)
        while queue:
            state = queue.popleft()
            distance = distances[state]
            if self.is_solved(state):
                return Outcome(distance)
            for _, after, _ in self.successors(state):
                if after not in distances:
                    distances[after] = distance + 1
                    queue.append(after)
        raise NoRouteError


JOBS = [FifteenPuzzle, Sokoban]
