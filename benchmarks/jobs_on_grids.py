"""The jobs of jobs.py on mazes and maps.

Plain Python keeps a bounded grid as one flat list with a border of walls. A cell is then a number,
and a step is an addition that needs no test of the bounds.
"""

import itertools
import math
from collections import defaultdict, deque
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np
from jobs_base import Job, MissingDataError, NoRouteError, Outcome, best_cost
from workloads import MOVINGAI, fill_end_corners

import graphmodels as gm
from graphmodels.generating.patterns import SOLID, maze
from graphmodels.movingai import read_map

ENDLESS = range(-(10**18), 10**18)
UNSEEN = -1


class FlatGrid:
    """A grid as plain Python uses it."""

    def __init__(self, free, border=1):
        self.border = border
        self.width = free.shape[1] + 2 * border
        self.free = self.flatten(free)
        self.steps = (-self.width, 1, self.width, -1)

    def flatten(self, grid):
        return np.pad(grid, self.border).ravel().tolist()

    def cell(self, row, col):
        return (row + self.border) * self.width + col + self.border

    def distances_from(self, start):
        """Return the fewest steps to each cell, by a breadth-first search."""
        free = self.free
        steps = self.steps
        distances = [UNSEEN] * len(free)
        distances[start] = 0
        queue = deque([start])
        while queue:
            cell = queue.popleft()
            for step in steps:
                to = cell + step
                if free[to] and distances[to] == UNSEEN:
                    distances[to] = distances[cell] + 1
                    queue.append(to)
        return distances


def random_maze(side, rng):
    """Return which cells are free. Those with an even row and an even column always are."""
    return maze((side, side), rng).roles != SOLID


def published_map(name):
    """Return which cells of a Moving AI map are free."""
    path = MOVINGAI / f"{name}.map"
    if not path.is_file():
        raise MissingDataError(f"the Moving AI map {path.name} is not in {MOVINGAI}")
    return read_map(path) != 0


def at(cell):
    row, col = cell
    return {"row": row, "col": col}


class EndlessFloors(Job):
    """Climb a tower with no top, which has the same maze on every floor.

    Stairs can be taken both ways. They lead up from the last corner of an even floor, and from the
    first corner of an odd one. Each side has only its grid ready.
    """

    name = "floors"
    title = "a 61×61 maze of endless floors, 800 up"
    target = 1

    def __init__(self, side=61, goal_floor=800):
        self.free = random_maze(side, np.random.default_rng(1))
        self.goal_floor = goal_floor
        self.first_corner = (0, 0)
        self.last_corner = (side - 1, side - 1)

    def ours(self):
        def moves(state):
            for direction in gm.ORTHOGONAL:
                to = state.step(direction)
                yield gm.Move(direction, to, when=to.on(self.free))
            is_even = state.floor % 2 == 0
            at_first = state.on({self.first_corner})
            at_last = state.on({self.last_corner})
            above = state.replace(floor=state.floor + 1)
            below = state.replace(floor=state.floor - 1)
            yield gm.Move("climb", above, when=np.where(is_even, at_last, at_first))
            yield gm.Move("descend", below, when=np.where(is_even, at_first, at_last))

        rows, cols = self.free.shape
        axes = {"floor": range(ENDLESS.stop), "row": rows, "col": cols}
        start = {"floor": 0, **at(self.first_corner)}
        goal = {"floor": self.goal_floor, **at(self.last_corner)}
        return best_cost(gm.Model(axes, moves, start, goal).compile(until_goal=True))

    def prepare_plain(self):
        self.grid = FlatGrid(self.free)

    def plain(self):
        steps = self.grid.steps
        first = self.grid.cell(*self.first_corner)
        last = self.grid.cell(*self.last_corner)
        # Where the stairs at a cell lead, from an even floor and from an odd one.
        stairs = {last: (1, -1), first: (-1, 1)}
        unseen = defaultdict(self.grid.free.copy)
        unseen[0][first] = False
        queue = deque([(0, first, 0)])
        while queue:
            floor, cell, distance = queue.popleft()
            if cell == last and floor == self.goal_floor:
                return Outcome(distance)
            unseen_here = unseen[floor]
            for step in steps:
                to = cell + step
                if unseen_here[to]:
                    unseen_here[to] = False
                    queue.append((floor, to, distance + 1))
            if cell in stairs:
                to_floor = floor + stairs[cell][floor % 2]
                if to_floor >= 0 and unseen[to_floor][cell]:
                    unseen[to_floor][cell] = False
                    queue.append((to_floor, cell, distance + 1))
        raise NoRouteError


class Keys(Job):
    """Collect all keys in a maze in the fewest steps. Each side has only its grids ready.

    Both search cell by cell. Neither first reduces the maze to the distances between its keys.
    """

    name = "keys"
    title = "24 keys in a 61×61 maze"
    target = 1

    def __init__(self, side=61, n_keys=24, seed=8):
        rng = np.random.default_rng(seed)
        self.free = random_maze(side, rng)
        rooms = np.argwhere(self.free[::2, ::2]) * 2
        self.key_bits = np.zeros(self.free.shape, dtype=int)
        for number, room in enumerate(rng.permutation(rooms[1:])[:n_keys]):
            self.key_bits[tuple(room)] = 1 << number
        self.all_keys = (1 << n_keys) - 1

    def ours(self):
        def moves(state):
            for direction in gm.ORTHOGONAL:
                to = state.step(direction)
                keys = state.keys | to.on(self.key_bits)
                yield gm.Move(direction, to.replace(keys=keys), when=to.on(self.free))

        rows, cols = self.free.shape
        axes = {"keys": self.all_keys + 1, "row": rows, "col": cols}
        model = gm.Model(axes, moves, {"keys": 0, "row": 0, "col": 0}, {"keys": self.all_keys})
        return best_cost(model.compile(until_goal=True))

    def prepare_plain(self):
        self.grid = FlatGrid(self.free)
        self.flat_key_bits = self.grid.flatten(self.key_bits)

    def plain(self):
        free = self.grid.free
        steps = self.grid.steps
        key_bits = self.flat_key_bits
        start = (self.grid.cell(0, 0), 0)
        distances = {start: 0}
        queue = deque([start])
        while queue:
            state = queue.popleft()
            cell, keys = state
            distance = distances[state]
            if keys == self.all_keys:
                return Outcome(distance)
            for step in steps:
                to = cell + step
                if free[to]:
                    after = (to, keys | key_bits[to])
                    if after not in distances:
                        distances[after] = distance + 1
                        queue.append(after)
        raise NoRouteError


#: Two large primes that are often used to hash a position.
ROW_PRIME = 73_856_093
COL_PRIME = 19_349_663
HARDEST_ROCK = 9


def rock_hardness(row, col):
    """Return what it costs to dig into a cell. This works on numbers and on arrays."""
    return 1 + ((row * ROW_PRIME) ^ (col * COL_PRIME)) % HARDEST_ROCK


class EndlessCave(Job):
    """Dig through rock with no bounds. Neither side has a heuristic, or anything ready."""

    name = "cave"
    title = "an endless weighted cave"
    target = 0.5

    def __init__(self, goal=(200, -250)):
        self.goal = goal

    def ours(self):
        def dig(state):
            for direction in gm.ORTHOGONAL:
                to = state.step(direction)
                yield gm.Move(direction, to, cost=rock_hardness(to.row, to.col))

        model = gm.Model({"row": ENDLESS, "col": ENDLESS}, dig, at((0, 0)), at(self.goal))
        return best_cost(model.compile(until_goal=True))

    def plain(self):
        # A cell costs the same from every side, so the first way into it is the best.
        seen = {(0, 0)}
        heap = [(0, (0, 0))]
        while heap:
            cost, cell = heappop(heap)
            if cell == self.goal:
                return Outcome(cost)
            row, col = cell
            for to in (row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1):
                if to not in seen:
                    seen.add(to)
                    heappush(heap, (cost + rock_hardness(*to), to))
        raise NoRouteError


AGENTS = ("a", "b", "c")


class AgentStep(NamedTuple):
    """One step of one agent, in many states at once."""

    step: int
    cell: np.ndarray
    to: np.ndarray
    is_free: np.ndarray
    cost: np.ndarray


class ThreeAgents(Job):
    """Three agents move at once. No two may share a cell, or pass through each other.

    The best routes of the first two cross, so one must give way. In each time step an agent pays 1,
    unless it rests at its goal. The heuristic is the usual one: the sum of the distances that the
    agents would have alone. Both sides have the flat grid and those distances ready.
    """

    name = "agents"
    title = "three agents on the Moving AI map arena, against A*"
    target = 1

    def __init__(self, starts=((20, 3), (19, 4), (3, 24)), goals=((28, 45), (29, 44), (45, 24))):
        self.grid = FlatGrid(published_map("arena"))
        self.starts = tuple(self.grid.cell(*start) for start in starts)
        self.goals = tuple(self.grid.cell(*goal) for goal in goals)
        self.steps_left = [self.grid.distances_from(goal) for goal in self.goals]
        self.steps_or_wait = (0, *self.grid.steps)

    def prepare_ours(self):
        self.free = np.array(self.grid.free)
        self.tables = dict(zip(AGENTS, np.array(self.steps_left), strict=True))

    def ours(self):
        goal = dict(zip(AGENTS, self.goals, strict=True))

        def options(state, agent):
            cell = getattr(state, agent)
            for step in self.steps_or_wait:
                to = cell + step
                is_free = state.replace(**{agent: to}).on(self.free, axes=[agent])
                cost = (cell != goal[agent]) | (step != 0)
                yield AgentStep(step, cell, to, is_free, cost)

        def can_pair(own_options, other_options):
            """Say for each step of two agents whether both cells are free, and they do not meet."""
            allowed = {}
            for one, other in itertools.product(own_options, other_options):
                swap = (one.to == other.cell) & (other.to == one.cell)
                both_are_free = one.is_free & other.is_free
                allowed[one.step, other.step] = both_are_free & (one.to != other.to) & ~swap
            return allowed

        def moves(state):
            choices = [list(options(state, agent)) for agent in AGENTS]
            ab, ac, bc = (can_pair(*pair) for pair in itertools.combinations(choices, 2))
            for a, b, c in itertools.product(*choices):
                name = f"{a.step} {b.step} {c.step}"
                to = state.replace(a=a.to, b=b.to, c=c.to)
                allowed = ab[a.step, b.step] & ac[a.step, c.step] & bc[b.step, c.step]
                yield gm.Move(name, to, when=allowed, cost=a.cost + b.cost + c.cost)

        def steps_left(state):
            return sum(state.on(self.tables[agent], axes=[agent]) for agent in AGENTS)

        axes = dict.fromkeys(AGENTS, len(self.free))
        model = gm.Model(axes, moves, dict(zip(AGENTS, self.starts, strict=True)), goal)
        return best_cost(model.compile(heuristic=steps_left))

    def options(self, cell, goal):
        """List the next cells of one agent, each with its cost."""
        cells = [cell + step for step in self.steps_or_wait if self.grid.free[cell + step]]
        return [(to, int(cell != goal or to != goal)) for to in cells]

    def joint_moves(self, state):
        a, b, c = state
        a_options, b_options, c_options = map(self.options, state, self.goals)
        for (to_a, a_cost), (to_b, b_cost) in itertools.product(a_options, b_options):
            if to_a == to_b or (to_a == b and to_b == a):
                continue
            for to_c, c_cost in c_options:
                if to_c in (to_a, to_b) or (to_c == a and to_a == c) or (to_c == b and to_b == c):
                    continue
                yield (to_a, to_b, to_c), a_cost + b_cost + c_cost

    def plain(self):
        a_left, b_left, c_left = self.steps_left
        best = {self.starts: 0}
        # Of states with equal estimates, the one that has come furthest is taken first.
        heap = [(0, 0, self.starts)]
        while heap:
            _, minus_cost, state = heappop(heap)
            cost = -minus_cost
            if state == self.goals:
                return Outcome(cost)
            if cost > best[state]:
                continue
            for to, move_cost in self.joint_moves(state):
                new_cost = cost + move_cost
                if new_cost < best.get(to, math.inf):
                    best[to] = new_cost
                    a, b, c = to
                    heappush(heap, (new_cost + a_left[a] + b_left[b] + c_left[c], -new_cost, to))
        raise NoRouteError


#: For each heading, clockwise from east, the shortest move along it as (rows, columns).
HEADINGS = [
    *[(0, 1), (1, 2), (1, 1), (2, 1)],
    *[(1, 0), (2, -1), (1, -1), (1, -2)],
    *[(0, -1), (-1, -2), (-1, -1), (-2, -1)],
    *[(-1, 0), (-2, 1), (-1, 1), (-1, 2)],
]
TURN_FACTOR = 1.2
REVERSE_FACTOR = 3
#: No primitive goes further than this along a row or a column.
LONGEST_PRIMITIVE = 3
CELLS_PER_OBSTACLE = 200
OBSTACLE_SIDES = (3, 13)
#: A square of this side is kept clear at the robot's start and at its goal.
PARKING_SIDE = 16


class Primitive(NamedTuple):
    """A motion that a robot can make from one heading."""

    name: str
    heading: int
    new_heading: int
    #: The cells that it passes, as offsets. It ends on the last one.
    cells: list[tuple[int, int]]
    cost: float


def motion_primitives():
    """Yield four primitives for each heading: forward, reverse, and an arc to each side."""
    for heading, forward in enumerate(np.array(HEADINGS)):
        yield primitive("forward", heading, heading, forward, cost_factor=1)
        yield primitive("reverse", heading, heading, -forward, cost_factor=REVERSE_FACTOR)
        for name, turn in ("left", -1), ("right", 1):
            new_heading = (heading + turn) % len(HEADINGS)
            arc = forward + HEADINGS[new_heading]
            yield primitive(name, heading, new_heading, arc, cost_factor=TURN_FACTOR)


def primitive(name, heading, new_heading, offset, cost_factor):
    n_cells = np.abs(offset).max()
    line = np.linspace(0, offset, n_cells + 1)[1:].round().astype(int)
    cells = [(rows, cols) for rows, cols in line.tolist()]
    cost = cost_factor * math.hypot(*offset)
    return Primitive(f"{name} from {heading}", heading, new_heading, cells, cost)


class Robot(Job):
    """Drive a robot across a yard with rectangular obstacles, and park it facing the way it began.

    We compile every state. Plain Python is A* with the straight-line distance. Each side has its
    grid and its list of primitives ready.
    """

    name = "robot"
    title = "a robot with 16 headings and 64 primitives, 256×256, against A*"
    target = 1.5
    target_megabytes = 200

    def __init__(self, side=256, seed=6):
        rng = np.random.default_rng(seed)
        self.free = np.ones((side, side), dtype=bool)
        for _ in range(side * side // CELLS_PER_OBSTACLE):
            row, col = rng.integers(side, size=2)
            height, width = rng.integers(*OBSTACLE_SIDES, size=2)
            self.free[row : row + height, col : col + width] = False
        self.free[:PARKING_SIDE, :PARKING_SIDE] = True
        self.free[-PARKING_SIDE:, -PARKING_SIDE:] = True
        margin = PARKING_SIDE // 2
        self.start = (margin, margin)
        self.goal = (side - margin, side - margin)
        self.primitives = list(motion_primitives())

    def ours(self):
        def moves(state):
            for motion in self.primitives:
                allowed = (state.heading == motion.heading) & state.on(self.free)
                for rows, cols in motion.cells:
                    to = state.replace(row=state.row + rows, col=state.col + cols)
                    allowed = allowed & to.on(self.free)
                to = to.replace(heading=motion.new_heading)
                yield gm.Move(motion.name, to, when=allowed, cost=motion.cost)

        rows, cols = self.free.shape
        axes = {"heading": len(HEADINGS), "row": rows, "col": cols}
        start = {"heading": 0, **at(self.start)}
        goal = {"heading": 0, **at(self.goal)}
        return best_cost(gm.Model(axes, moves, start, goal).compile())

    def prepare_plain(self):
        self.grid = FlatGrid(self.free, border=LONGEST_PRIMITIVE)
        self.motions_from = [[] for _ in HEADINGS]
        for motion in self.primitives:
            offsets = [rows * self.grid.width + cols for rows, cols in motion.cells]
            self.motions_from[motion.heading].append((offsets, motion.new_heading, motion.cost))

    def plain(self):
        free = self.grid.free
        width = self.grid.width
        start = self.grid.cell(*self.start)
        goal = self.grid.cell(*self.goal)
        goal_position = divmod(goal, width)
        best = [[math.inf] * len(free) for _ in HEADINGS]
        best[0][start] = 0
        heap = [(0, 0, 0, start)]
        while heap:
            _, cost, heading, cell = heappop(heap)
            if cell == goal and heading == 0:
                return Outcome(cost)
            if cost > best[heading][cell]:
                continue
            for offsets, new_heading, move_cost in self.motions_from[heading]:
                for offset in offsets:
                    to = cell + offset
                    if not free[to]:
                        break
                new_cost = cost + move_cost
                if free[to] and new_cost < best[new_heading][to]:
                    best[new_heading][to] = new_cost
                    estimate = new_cost + math.dist(divmod(to, width), goal_position)
                    heappush(heap, (estimate, new_cost, new_heading, to))
        raise NoRouteError


class RobotInLargeYard(Robot):
    """The same robot on four times the area, which must compile within the default limits."""

    name = "robot-512"
    title = "the same robot, 512×512"
    target_megabytes = None

    def __init__(self, side=512, seed=2):
        super().__init__(side, seed)


class BreakingWalls(Job):
    """Cross a grid in the fewest steps, breaking at most so many walls.

    Plain Python is a breadth-first search that enters a cell again only with fewer walls broken.
    Each side has only its grid ready.
    """

    name = "walls"
    title = "breaking 20 walls on 300×300"

    def __init__(self, side=300, budget=20, wall_share=0.4):
        self.wall = np.random.default_rng(1).random((side, side)) < wall_share
        self.budget = budget
        self.goal = (side - 1, side - 1)

    def ours(self):
        def moves(state):
            for direction in gm.ORTHOGONAL:
                to = state.step(direction)
                yield gm.Move(direction, to.replace(broken=state.broken + to.on(self.wall)))

        rows, cols = self.wall.shape
        model = gm.Model(
            axes={"broken": self.budget + 1, "row": rows, "col": cols},
            moves=moves,
            start={"broken": 0, "row": 0, "col": 0},
            goal=at(self.goal),
            prefer={"broken": "less"},
            until_goal=True,
        )
        return best_cost(model.compile())

    def prepare_plain(self):
        self.grid = FlatGrid(~self.wall)
        self.flat_wall = self.grid.flatten(self.wall.astype(int))
        # The border gets 0, which no route can beat.
        self.too_many = self.grid.flatten(np.full(self.wall.shape, self.budget + 1))

    def plain(self):
        wall = self.flat_wall
        steps = self.grid.steps
        start = self.grid.cell(0, 0)
        goal = self.grid.cell(*self.goal)
        fewest_broken = self.too_many.copy()
        fewest_broken[start] = 0
        queue = deque([(start, 0, 0)])
        while queue:
            cell, broken, distance = queue.popleft()
            if cell == goal:
                return Outcome(distance)
            for step in steps:
                to = cell + step
                now_broken = broken + wall[to]
                if now_broken < fewest_broken[to]:
                    fewest_broken[to] = now_broken
                    queue.append((to, now_broken, distance + 1))
        raise NoRouteError


DIAGONAL_COST = math.sqrt(2)


class LargeMap(Job):
    """Find one route across a map with scattered obstacles, in eight directions.

    No move cuts a corner. We compile the ready model of the whole map. Plain Python is A* with the
    octile distance. Each side has only its grid ready.
    """

    name = "map"
    title = "one route on a 1000×1000 map, against A*"

    def __init__(self, side=1000, obstacle_share=0.2):
        self.free = np.random.default_rng(1).random((side, side)) > obstacle_share
        fill_end_corners(self.free, symbol=True)
        self.goal = (side - 1, side - 1)

    def ours(self):
        return best_cost(gm.models.octile(self.free, start=(0, 0), goal=self.goal).compile())

    def prepare_plain(self):
        self.grid = FlatGrid(self.free)
        # A move is a step, the steps to the two cells beside it, and a cost.
        steps = self.grid.steps
        self.moves = [(step, 0, 0, 1) for step in steps]
        for one, other in itertools.pairwise([*steps, steps[0]]):
            self.moves.append((one + other, one, other, DIAGONAL_COST))

    def plain(self):
        free = self.grid.free
        width = self.grid.width
        start = self.grid.cell(0, 0)
        goal = self.grid.cell(*self.goal)
        goal_row, goal_col = divmod(goal, width)
        best = [math.inf] * len(free)
        best[start] = 0
        # Of cells with equal estimates, the one that has come furthest is taken first.
        heap = [(0, 0, start)]
        while heap:
            _, minus_cost, cell = heappop(heap)
            cost = -minus_cost
            if cell == goal:
                return Outcome(cost)
            if cost > best[cell]:
                continue
            for step, one_side, other_side, move_cost in self.moves:
                to = cell + step
                new_cost = cost + move_cost
                is_better = new_cost < best[to]
                if is_better and free[to] and free[cell + one_side] and free[cell + other_side]:
                    best[to] = new_cost
                    row, col = divmod(to, width)
                    left = octile_distance(abs(goal_row - row), abs(goal_col - col))
                    heappush(heap, (new_cost + left, -new_cost, to))
        raise NoRouteError


def octile_distance(rows, cols):
    if rows < cols:
        return cols - rows + rows * DIAGONAL_COST
    return rows - cols + cols * DIAGONAL_COST


CORRIDOR_WIDTH = 3


class Corridor(Job):
    """Walk along a corridor with no end, which is three cells wide and has pillars.

    The search is never more than a few states wide. Neither side has anything ready.
    """

    name = "corridor"
    title = "an endless corridor 3 cells wide, 150,000 along"

    def __init__(self, length=150_000):
        self.goal = (0, length)

    def ours(self):
        def moves(state):
            for direction in gm.ORTHOGONAL:
                to = state.step(direction)
                yield gm.Move(direction, to, when=~is_pillar(to.row, to.col))

        axes = {"row": CORRIDOR_WIDTH, "col": range(ENDLESS.stop)}
        model = gm.Model(axes, moves, at((0, 0)), at(self.goal))
        return best_cost(model.compile(until_goal=True))

    def plain(self):
        distances = {(0, 0): 0}
        queue = deque(distances)
        while queue:
            cell = queue.popleft()
            if cell == self.goal:
                return Outcome(distances[cell])
            row, col = cell
            for to in (row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1):
                to_row, to_col = to
                is_inside = 0 <= to_row < CORRIDOR_WIDTH and to_col >= 0
                if is_inside and to not in distances and not is_pillar(to_row, to_col):
                    distances[to] = distances[cell] + 1
                    queue.append(to)
        raise NoRouteError


def is_pillar(row, col):
    """Every other column has one pillar. This works on numbers and on arrays."""
    return (col % 2 == 1) & (row == col * COL_PRIME % ROW_PRIME % CORRIDOR_WIDTH)


JOBS = [
    EndlessFloors,
    Keys,
    EndlessCave,
    ThreeAgents,
    Robot,
    RobotInLargeYard,
    BreakingWalls,
    LargeMap,
    Corridor,
]
