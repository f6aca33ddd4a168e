"""Axes of any values mean in a model what those values mean in plain Python."""

import itertools
import math
import random
from collections import namedtuple
from enum import Enum, Flag, IntEnum, StrEnum
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from graphmodels import (
    ORTHOGONAL,
    RIGHT,
    UP,
    Model,
    ModelError,
    Move,
    Network,
    costs_between,
    explore,
    solve,
    verify,
)

Mode = Enum("Mode", "WALK BIKE BUS")
Level = IntEnum("Level", {"LOW": 10, "MID": 20, "HIGH": 40})
Colour = StrEnum("Colour", "RED GREEN")
Point = namedtuple("Point", "x y")
PAIRS = [(0, 1), (1, 0), (1, 1), (2, 1)]
TENTHS = [0.0, 0.1, 0.2, 0.3]


def steps(values, new_value, **options):
    """Return where one rule leads from each value of an axis, which a dense graph must verify."""

    def moves(state):
        yield Move("stay", state)
        yield Move("go", state.replace(x=new_value(state.x)), **options)

    graph = Model({"x": values}, moves, start={}, goal={}).compile()
    verify(solve(graph))
    edges = graph.edge_columns(parallel=True)
    goes = edges["move"] == "go"
    pairs = zip(edges["source"][goes], edges["target"][goes], strict=True)
    return {graph.state(source)["x"]: graph.state(target)["x"] for source, target in pairs}


def selected(values, predicate):
    graph = Model({"x": values}, lambda state: [], start={}, goal=lambda s: predicate(s.x))
    graph = graph.compile()
    return [graph.state(goal)["x"] for goal in graph.goals]


# Random models, held to the same rules on single Python values


def choose(test, if_true, if_false):
    if isinstance(test, np.ndarray):
        return np.where(test, if_true, if_false)
    return if_true if test else if_false


def negated(flag):
    return ~flag if isinstance(flag, np.ndarray) else not flag


NUMBER_RULES = [
    lambda x, flag: x + 10,
    lambda x, flag: x - 10,
    lambda x, flag: x * 0.5,
    lambda x, flag: x * 2,
    lambda x, flag: x + 10 * flag,
    lambda x, flag: choose(flag, 20, x),
    lambda x, flag: x**14 % 7 * 10,
    lambda x, flag: 40,
]
NUMBER_TESTS = [lambda x: x > 15, lambda x: x == 20, lambda x: x % 20 != 0]

#: Some axes, rules that give a new value, and conditions on a value.
FAMILIES = [
    (
        [range(10, 50, 10), range(60, -20, -10), [40, 5, 20, 10, 2**70], np.array([20, 10]), Level],
        NUMBER_RULES,
        NUMBER_TESTS,
    ),
    ([[2.5, 5, 40, 20.0, 10], [10.0, 20.0, -0.5]], NUMBER_RULES[:6], NUMBER_TESTS),
    (
        [[False, True], (True, False)],
        [
            lambda x, flag: negated(x),
            lambda x, flag: x & flag,
            lambda x, flag: x ^ flag,
            lambda x, flag: x + 1,
            lambda x, flag: 1 - x,
            lambda x, flag: -x * (flag - x),
            lambda x, flag: True,
        ],
        [lambda x: x, negated, lambda x: x == 0],
    ),
    (
        [Mode, [Mode.BUS, Mode.WALK], [Mode.WALK, None, Mode.BIKE]],
        [
            lambda x, flag: Mode.BIKE,
            lambda x, flag: choose(flag, Mode.WALK, x),
            lambda x, flag: choose(x == Mode.WALK, Mode.BUS, Mode.WALK),
        ],
        [lambda x: x == Mode.WALK, lambda x: Mode.BUS != x],  # noqa: SIM300
    ),
    (
        [PAIRS, [Point(*pair) for pair in reversed(PAIRS)]],
        [
            lambda x, flag: (x[0] + 1, x[1]),
            lambda x, flag: (x[1], 1 * flag),
            lambda x, flag: x[::-1],
            lambda x, flag: choose(x == (1, 1), x, x[::-1]),
            lambda x, flag: (1, 0),
        ],
        [lambda x: x == (0, 1), lambda x: x[0] > 0, lambda x: x != (x[1], x[0])],
    ),
]


def random_rules(seed):
    """Return axes, and a function that yields each move's name, values, condition and cost."""
    rng = random.Random(seed)
    families = {name: rng.choice(FAMILIES) for name in "ab"}
    axes = {name: rng.choice(family[0]) for name, family in families.items()}
    drawn = []
    for _ in range(5):
        changed, tested = rng.choices("ab", k=2)
        rule = rng.choice(families[changed][1])
        drawn.append((changed, rule, tested, rng.choice(families[tested][2]), rng.randrange(3)))

    def rules(values):
        for number, (changed, rule, tested, test, blocked) in enumerate(drawn):
            flag = test(values[tested])
            changes = {changed: rule(values[changed], flag)}
            yield f"move {number}", changes, values["n"] != blocked, 1 + number * flag
        yield "count", {"n": values["n"] + 1}, True, 1

    return axes | {"n": range(3)}, rules


def moves_of(graph):
    edges = graph.edge_columns(parallel=True)
    states = [graph.state(state_id) for state_id in range(graph.n_states)]
    if graph.axes:
        states = [tuple(state.values()) for state in states]
    rows = zip(edges["source"], edges["move"], edges["target"], edges["weight"], strict=True)
    return {(states[source], move, states[target], cost) for source, move, target, cost in rows}


def compare_with_plain_python(seed):
    axes, rules = random_rules(seed)
    values = {name: list(axis) for name, axis in axes.items()}
    values |= {name: axis.tolist() for name, axis in axes.items() if isinstance(axis, np.ndarray)}

    def moves(state):
        for name, changes, when, cost in rules({name: getattr(state, name) for name in axes}):
            yield Move(name, state.replace(**changes), when=when, cost=cost)

    def successors(state):
        held = dict(zip(axes, state, strict=True))
        for name, changes, when, cost in rules(held):
            if when and all(value in values[axis] for axis, value in changes.items()):
                yield name, tuple((held | changes).values()), cost

    every_state = list(itertools.product(*values.values()))
    start = random.Random(seed).choice(every_state)
    goal = every_state[-1]
    model = Model(axes, moves, *(dict(zip(axes, end, strict=True)) for end in (start, goal)))
    explored = explore(start, successors, goal=lambda state: state == goal)

    assert moves_of(model.compile(reachable=True)) == moves_of(explored)
    assert moves_of(model.compile()) == {
        (state, *move) for state in every_state for move in successors(state)
    }
    solution = solve(model.compile(until_goal=True))
    verify(solution)
    assert solution.cost == solve(explored).cost


@pytest.mark.filterwarnings("ignore:.*exists in no state")
@pytest.mark.parametrize(
    "seeds", [range(20), pytest.param(range(20, 200), marks=pytest.mark.slow)], ids=["few", "many"]
)
def test_random_models_give_the_graphs_of_plain_python(seeds):
    for seed in seeds:
        compare_with_plain_python(seed)


# Declaring


@pytest.mark.parametrize(
    ("spec", "values"),
    [
        (range(30, 0, -10), [30, 20, 10]),
        ([3, 4, 5], [3, 4, 5]),
        ((False, True), [False, True]),
        ((0, 1), [0, 1]),
        ((0.0, 1.0), [0.0, 1.0]),
        (np.array([7, 3], np.uint8), [7, 3]),
        (np.array([0.1, 0.2], np.float32), [0.1, 0.2]),
        (np.array(["b", "a"]), ["b", "a"]),
        (pd.Series([5, 2], index=[1, 0]), [5, 2]),
        (Mode, list(Mode)),
        (Level, list(Level)),
        (Colour, list(Colour)),
        (list(Colour), ["red", "green"]),
        ([1, "one", (1,), 2.5, None], [1, "one", (1,), 2.5, None]),
    ],
)
def test_values_come_back_in_their_order_and_with_their_types(spec, values):
    graph = Model({"x": spec}, lambda state: [], start={}).compile()
    held = [graph.state(start)["x"] for start in graph.starts]
    assert held == values == list(graph.axes[0].values) == graph.state_columns()["x"].tolist()
    assert list(map(type, held)) == list(map(type, values))
    assert [graph.id(x=value) for value in values] == list(range(len(values)))


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ([1, True], "1 equals True"),
        ([2, 1, 1.0], "1 equals 1.0"),
        ([1, "1"], "both write as 1"),
        ([0.3, 0.1 + 0.2], "only by rounding"),
        ([1.0, math.nan], "NaN"),
        ([(0, math.nan)], "NaN"),
        ([1, pd.NA], "NaN"),
        ({1, 5}, "sorted"),
        ([[0, 1], [1, 0]], "a tuple for a list"),
        (np.ones((1, 2)), "its rows"),
        (iter([1, 5]), r"list\(...\)"),
        (Flag("Keys", "A B"), "combinations"),
        (range(0, 5, -1), "no values"),
        ([], "no values"),
    ],
)
def test_values_that_cannot_make_an_axis_are_refused(spec, cause):
    with pytest.raises(ModelError, match=f"axis 'x'.*{cause}"):
        Model({"x": spec}, lambda state: [], start={}).compile()


# In the moves function


@pytest.mark.parametrize(
    ("values", "rule", "expected"),
    [
        (TENTHS, lambda x: x + 0.1, {0.0: 0.1, 0.1: 0.2, 0.2: 0.3}),
        (TENTHS, lambda x: x - 0.1 - 0.2, {0.3: 0.0}),
        (TENTHS, lambda x: x / 2, {0.0: 0.0, 0.2: 0.1}),
        ([0.5, 1e9], lambda x: np.where(x < 1, 0.75, 0.5), {1e9: 0.5}),
        ([1e-30, 3e-30, 1.0], lambda x: x * 3, {1e-30: 3e-30}),
        ([1, 2, math.inf], lambda x: x + 1, {1: 2, math.inf: math.inf}),
        (range(0, 9, 3), lambda x: x * 0.1 * 10, {0: 0, 3: 3, 6: 6}),
        ([0, 10**15], lambda x: x + 1.0 * (x == 0), {10**15: 10**15}),
        ([None, 0.1, 0.3], lambda x: np.where(x == 0.1, 0.1 + 0.2, None), None),
        ([(0.1, 1), (0.3, 1)], lambda x: (x[0] + 0.2, x[1]), {(0.1, 1): (0.3, 1)}),
        ([Fraction(1, 3), Fraction(2, 3)], lambda x: x * 2, {Fraction(1, 3): Fraction(2, 3)}),
        ([2**62 + 1, 2**64 + 4], lambda x: x * 4, {2**62 + 1: 2**64 + 4}),
        ([2**62, 0, 1], lambda x: x * 4, {0: 0}),
        ([1, 2**999], lambda x: np.where(x == 1, x << 999, 1), {1: 2**999, 2**999: 1}),
    ],
)
def test_a_computed_value_is_found_exactly_or_through_its_rounding(values, rule, expected):
    assert steps(values, rule) == (expected or {None: None, 0.1: 0.3, 0.3: None})


@pytest.mark.parametrize(
    ("values", "rule", "cause"),
    [
        (TENTHS, lambda x: x + np.float32(0.1), "is almost its value 0.1"),
        ([0, 1 / 3, 2 / 3], lambda x: x + 0.333333, "is almost its value"),
        (range(0, 9, 3), lambda x: x + 3.000001, "is almost its value 3"),
        ([1, 2**60, 2**60 + 1], lambda x: x / 1, r"passes 2\*\*53"),
        (range(2**60, 2**60 + 9, 3), lambda x: x + 3.0, r"passes 2\*\*53"),
        ([1, 3], lambda x: x << 2000, "no exact value"),
        (range(1, 9, 2), lambda x: x << 2000, "no exact value"),
        ([False, True], lambda x: ~(1 - x), "`~` of a number"),
        ([False, True, None], lambda x: ~x, "`~` of a boolean"),
        ([0.5, 1e9], lambda x: x + 0.0005, "is almost its value 0.5"),
        (PAIRS, lambda x: [x[1], x[0]], "it holds tuples"),
        ([10, 30], lambda x: "10", "holds numbers"),
        (Mode, lambda x: 1, "x=1 is not on the axis"),
        (Mode, lambda x: "FLY", "x=FLY is not on the axis"),
        (Mode, lambda x: Level.LOW, "is not on the axis"),
        (Mode, lambda x: x.value, "x=1 is not on the axis"),
        (Mode, lambda x: x + 1, "np.add fails"),
        (["a", None], lambda x: np.where(x == "a", "b", "a"), "x='b' is not on the axis"),
    ],
)
def test_a_value_that_is_in_doubt_is_refused_at_its_line(values, rule, cause):
    with pytest.raises(ModelError, match=rf"test_axis_values.py, line \d+.*{cause}"):
        steps(values, rule)


@pytest.mark.parametrize(
    ("values", "predicate", "expected"),
    [
        (np.arange(0, 0.5, 0.1), lambda x: x == 0.3, [0.1 + 0.2]),
        (np.arange(0, 0.5, 0.1), lambda x: np.isin(x, {0, 0.3}), [0, 0.1 + 0.2]),
        (TENTHS, lambda x: x < 0.2 + 1e-9, [0, 0.1, 0.2]),
        (Mode, lambda x: np.isin(x, [Mode.BUS, Mode.WALK]), [Mode.WALK, Mode.BUS]),
        (Mode, lambda x: x.name == "BUS", [Mode.BUS]),
        (Level, lambda x: x > Level.LOW, [Level.MID, Level.HIGH]),
        (Colour, lambda x: x == Colour.RED, [Colour.RED]),
        ([Point(0, 1), Point(1, 0)], lambda x: x.y == 0, [(1, 0)]),
        (PAIRS, lambda x: sum(x) == 2, [(1, 1)]),
        ([((0, 1), 2), ((1, 0), 2)], lambda x: x[0][1] == 1, [((0, 1), 2)]),
        ([frozenset(), frozenset("a")], lambda x: x >= frozenset("a"), [frozenset("a")]),
    ],
)
def test_predicates_speak_of_the_values(values, predicate, expected):
    assert selected(values, predicate) == expected


@pytest.mark.parametrize("form", [list, lambda members: members], ids=["labels", "members"])
def test_numpy_does_not_cut_the_text_of_an_enum(form):
    """By itself, it would store the "S" of "Side.T"."""
    side = Enum("Side", {"S": "S", "T": "T"}, type=str)

    def moves(state):
        ahead = state.replace(n=state.n + 1)
        yield Move("choose", ahead.replace(side=np.where(state.n == 0, side.T, side.S)))
        yield Move("look up", ahead.replace(side=state.on({0: side.T, 1: side.S}, axes=["n"])))

    graph = Model({"side": form(side), "n": 2}, moves, {"side": side.S, "n": 0}).compile()
    assert [str(edge.target["side"]) for edge in graph.moves_from(0)] == ["Side.T"]


def test_an_order_that_rounding_would_decide_is_refused():
    with pytest.raises(ModelError, match="only by rounding"):
        selected(np.arange(0, 0.5, 0.1), lambda x: x <= 0.3)


@pytest.mark.parametrize("speeds", [range(10, 40, 10), [30, 10, 20], [10.0, 20.0, 30.0]])
def test_a_value_off_the_axis_stays_itself_until_it_is_replaced(speeds):
    def moves(state):
        faster = state.replace(speed=state.speed + 10)
        much_faster = state.replace(speed=state.speed + 20)
        capped = faster.replace(speed=np.minimum(faster.speed, 30))
        yield Move("push", capped, when=faster != much_faster, cost=faster.speed)

    graph = Model({"speed": speeds}, moves, start={"speed": 10}).compile()
    [edge] = graph.moves_from({"speed": 30})
    assert (edge.target, edge.cost) == ({"speed": 30}, 40)


def test_a_move_that_always_leaves_its_axis_is_named_with_the_value():
    with pytest.warns(UserWarning, match=r"x would be 15, which is not on its axis"):
        assert steps([10, 20], lambda x: x + 5) == {}


def test_tables_go_by_value_and_arrays_by_the_order_of_the_axis():
    def moves(state):
        pace = state.on({Mode.WALK: 100, Mode.BUS: 200}, axes=["mode"])
        toll = state.on([1, 2, 3], axes=["speed"])
        fee = state.on(pd.Series({(True, 0.3): 10, (False, 0.3): 20}), axes=["lit", "rate"])
        next_mode = state.on({Mode.WALK: Mode.BUS}, axes=["mode"])
        yield Move("go", state.replace(mode=next_mode), cost=pace + toll + fee)

    axes = {"mode": Mode, "speed": [30, 10, 20], "lit": [False, True], "rate": [0.1 + 0.2]}
    model = Model(axes, moves, {"mode": Mode.WALK, "speed": 10, "lit": True}, {"mode": Mode.BUS})
    assert solve(model).cost == solve(model.compile(reachable=True)).cost == 112


@pytest.mark.parametrize("axes", [{}, {"n": 2}, {"n": 3000}])
@pytest.mark.parametrize("lamp", [[False, True], [True, False]])
@pytest.mark.parametrize("reachable", [False, True])
def test_booleans_never_index_an_array_as_a_mask(axes, lamp, reachable):
    def moves(state):
        yield Move("switch", state.replace(lit=~state.lit), cost=np.array([3, 5])[state.lit])

    with pytest.raises(ModelError, match="takes booleans for a mask"):
        Model({"lit": lamp, **axes}, moves, start={}).compile(reachable=reachable)


def test_directions_beside_none_compare_with_an_axis_of_directions():
    def moves(state):
        yield Move("note", state.replace(last=state.heading), when=state.heading != state.last)

    graph = Model({"last": [None, *ORTHOGONAL], "heading": ORTHOGONAL}, moves, {}).compile()
    assert graph.n_edges == 5 * 4 - 4
    assert graph.moves_from({"last": None, "heading": UP})[0].target["last"] is UP
    assert len(graph.with_ends(start={"heading": UP}).starts) == 5


def test_cells_are_values_but_step_needs_consecutive_numbers():
    def hop(state):
        yield Move("hop", state.replace(col=state.col + 5))

    axes = {"row": [0.5], "col": range(0, 15, 5)}
    assert solve(Model(axes, hop, {"col": 5}, {"col": 10})).cells == ((0.5, 5), (0.5, 10))
    with pytest.raises(ModelError, match=r"write state.replace\(col="):
        Model(axes, lambda state: [Move(RIGHT, state.step(RIGHT))], {}).compile()


# Large spaces


def test_a_huge_stepped_range_is_never_listed():
    def moves(state):
        yield Move("triple", state.replace(x=state.x * 3))
        yield Move("add", state.replace(x=state.x + 10**20))

    model = Model({"x": range(0, 10**50, 10**20)}, moves, {"x": 0}, {"x": 10**21}, until_goal=True)
    assert [state["x"] // 10**20 for state in solve(model).states] == [0, 1, 3, 9, 10]


@pytest.mark.parametrize("options", [{}, {"reachable": True}])
def test_a_large_space_gives_the_distances_of_its_plain_twin(options):
    """It is large enough for tiles and for blocks."""
    cost = np.random.default_rng(0).integers(1, 9, (70, 70))

    def model(lamp, speeds, unit):
        def moves(state):
            for direction in ORTHOGONAL:
                to = state.step(direction)
                yield Move(direction, to, cost=to.on(cost) * unit / state.speed + state.lit)
            yield Move("push", state.replace(speed=state.speed + unit, lit=state.lit == 0))

        axes = {"lit": lamp, "speed": speeds, "row": 70, "col": 70}
        return Model(axes, moves, {"lit": 0, "speed": unit, "row": 0, "col": 0})

    ours = solve(model([True, False], [0.75, 0.25, 0.5], 0.25).compile(**options))
    twin = solve(model(2, range(1, 4), 1))
    assert ours.distances_by("lit", "row", "col") == twin.distances_by("lit", "row", "col")


@pytest.mark.parametrize(
    "charges", [range(0, 60, 10), range(50, -10, -10), [20, 50, 0, 40, 10, 30.0]]
)
def test_a_preference_goes_by_value(charges):
    def moves(state):
        ahead = state.replace(n=state.n + 1)
        yield Move("drive", ahead.replace(charge=state.charge - 10))
        yield Move("race", ahead.replace(charge=state.charge - 20))
        yield Move("walk", ahead, cost=5)

    def model(direction):
        axes = {"charge": charges, "n": 8}
        return Model(axes, moves, {"charge": 50, "n": 0}, {"n": 7}, prefer={"charge": direction})

    graph = model("more").compile(heuristic=lambda state: (7 - state.n) * (state.charge < 30))
    verify(solve(graph))
    assert graph.partial
    assert solve(graph).cost == 5 + 2 * 5
    with pytest.raises(ModelError, match="untrue that less charge never hurts"):
        model("less").compile()


@pytest.mark.parametrize("values", [PAIRS, [None, 1]])
def test_a_preference_needs_an_order(values):
    with pytest.raises(ModelError, match="no order"):
        Model({"x": values}, lambda state: [], {}, prefer={"x": "less"}).compile()


def test_a_road_with_no_sign_keeps_the_speed_of_the_last():
    limits = [100, 20, 0, 0]
    roads = Network.from_edges(list("aabc"), list("bccd"), limit=limits, length=[100, 10, 50, 200])

    def moves(state):
        for road in roads.leaving(state):
            speed = np.where(road["limit"] > 0, road["limit"], state.speed)
            yield Move("drive", road.to.replace(speed=speed), cost=road["length"] / speed)

    start = {"speed": 70, "node": "a"}
    model = Model({"speed": [70, 100, 20], "node": roads}, moves, start, {"node": "d"})
    for graph in (model.compile(), model.compile(reachable=True)):
        solution = solve(graph)
        assert solution.nodes == tuple("abcd")
        assert solution.distances_by("speed") == {70: 0, 100: 1, 20: 0.5}
        assert list(costs_between(graph, [start], [{"speed": 20, "node": "d"}])) == [10.5]
