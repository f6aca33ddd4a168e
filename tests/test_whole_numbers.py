"""Whole numbers in a model are exact or refused."""

import math
import operator
import random
from functools import partial

import numpy as np
import pytest

from graphmodels import RIGHT, Model, ModelError, Move, Network, solve, verify
from graphmodels.modeling.graph import named_edges

P = 10**9 + 7
FIRST = 123456789
XS = range(FIRST, FIRST + 6)
BYTES = np.array([200, 255, 0, 1, 128, 77], np.uint8)
HUGE = np.array([2**64 - 1, 2**63, 5, 2**63 + 9, 0, 2**62], np.uint64)
LARGE = np.array([3 * 10**9 + k for k in range(6)]) * 7

pytestmark = pytest.mark.filterwarnings("ignore:the move .* exists in no state")
both_ways = pytest.mark.parametrize("reachable", [False, True])


def costs_of(cost, reachable=False, xs=XS):
    """The cost that each x gets."""
    model = Model({"x": xs}, lambda s: [Move("stay", s, cost=cost(s))], {})
    graph = model.compile(reachable=reachable)
    verify(solve(graph))
    return [graph.moves_from({"x": x})[0].cost for x in xs]


def in_place(s):
    total = s.x
    total **= 2
    total *= s.x
    total <<= 3
    return total


def on_a_plain_array(s):
    total = np.zeros(np.shape(s.x), np.int64)
    total += s.x
    total *= s.x
    total *= s.x
    return total


def three(s):
    return np.stack([s.x, s.x, s.x], axis=-1)


def at(table, x):
    return int(table[x - FIRST])


def beside_infinity(x):
    return x**3 + 1 if x % 2 else 2**90


EXACT = [
    (lambda s: s.x**3, lambda x: x**3),
    (lambda s: np.power(s.x, 3), lambda x: x**3),
    (lambda s: 3 ** (s.x % 100), lambda x: 3 ** (x % 100)),
    (lambda s: 1 << (s.x % 100), lambda x: 1 << (x % 100)),
    (lambda s: np.square(np.square(s.x)), lambda x: x**4),
    (lambda s: np.lcm(s.x * s.x, s.x + 1), lambda x: math.lcm(x * x, x + 1)),
    (lambda s: abs(s.x * 0 - 2**63), lambda x: 2**63),
    (lambda s: -(s.x * 0 - 2**63), lambda x: 2**63),
    (lambda s: (s.x * 0 - 2**63) // -1, lambda x: 2**63),
    (lambda s: sum(divmod(s.x**3, 1000)), lambda x: sum(divmod(x**3, 1000))),
    (lambda s: np.where(s.x > 0, s.x, 0) * 2**40, lambda x: x * 2**40),
    (lambda s: np.where(s.x % 2, 2**63, -1), lambda x: 2**63 if x % 2 else -1),
    (lambda s: np.select([s.x % 2 == 1], [2**64], s.x), lambda x: 2**64 if x % 2 else x),
    (lambda s: np.clip(s.x, 0, 2**70) ** 3, lambda x: x**3),
    (lambda s: np.minimum(s.x**3, 2**80), lambda x: min(x**3, 2**80)),
    (lambda s: s.x + 2**63, lambda x: x + 2**63),
    (lambda s: s.x * np.uint64(2**63 + 1), lambda x: x * (2**63 + 1)),
    (lambda s: s.x + HUGE[s.x - FIRST], lambda x: x + at(HUGE, x)),
    (lambda s: (s.x > 0) + BYTES[s.x - FIRST], lambda x: 1 + at(BYTES, x)),
    (lambda s: s.on(HUGE, axes=["x"]) + 1, lambda x: at(HUGE, x) + 1),
    (lambda s: s.on([2**63 + 1, -1] * 3, axes=["x"]), lambda x: 2**63 + 1 if x % 2 else -1),
    (lambda s: s.on(LARGE, axes=["x"]) ** 2, lambda x: at(LARGE, x) ** 2),
    (lambda s: (s.x % 100).astype(np.int8) * np.int8(100), lambda x: x % 100 * 100),
    (lambda s: three(s).prod(axis=-1), lambda x: x**3),
    (lambda s: np.prod(three(s), axis=-1), lambda x: x**3),
    (lambda s: np.cumprod(three(s), axis=-1)[..., 2], lambda x: x**3),
    (lambda s: (three(s) << 36).sum(axis=-1), lambda x: 3 * x << 36),
    (lambda s: (three(s) << 36).cumsum(axis=-1)[..., 2], lambda x: 3 * x << 36),
    (lambda s: three(s) @ np.full(3, 2**40), lambda x: 3 * x << 40),
    (lambda s: three(s).dot([2**40] * 3), lambda x: 3 * x << 40),
    (lambda s: np.einsum("...i,...i,...i", *[three(s)] * 3), lambda x: 3 * x**3),
    (lambda s: np.polyval([1, 0, 0, 0], s.x), lambda x: x**3),
    (lambda s: np.sort(three(s), axis=-1)[..., 0] ** 3, lambda x: x**3),
    (lambda s: s.replace(x=s.x**3).x, lambda x: x**3),
    (lambda s: s.replace(x=HUGE[s.x - FIRST]).x, partial(at, HUGE)),
    (lambda s: s.x - FIRST + 10**18 - 3 < 1e18, lambda x: x - FIRST < 3),
    (lambda s: ((s.x > 0) + (s.x % 2 == 0)) & 1, lambda x: x % 2),
    (lambda s: np.fmod(-(s.x**3), 1000), lambda x: -(x**3 % 1000)),
    (lambda s: np.minimum(np.where(s.x % 2, s.x**3, np.inf) + 1, 2**90), beside_infinity),
    (in_place, lambda x: x**3 << 3),
]


@both_ways
@pytest.mark.parametrize(("given", "meant"), EXACT)
def test_each_operation_gives_pythons_own_result(given, meant, reachable):
    assert costs_of(lambda s: given(s) % P, reachable) == [meant(x) % P for x in XS]


@both_ways
def test_a_cube_modulo_a_prime(reachable):
    assert costs_of(lambda s: s.x**3 % P, reachable)[0] == 350575129


def into_a_small_array(s):
    small = np.zeros_like(s.x, np.uint8)
    small[s.x > 0] = 300
    return small


@both_ways
@pytest.mark.parametrize(
    ("cost", "cause"),
    [
        (lambda s: s.x.astype(np.int8) % P, "no exact value"),
        (lambda s: np.multiply(s.x, s.x, dtype=np.int32) % P, "no exact value"),
        (lambda s: (s.x * 1e30).astype(int) % P, "no exact value"),
        (lambda s: 2**s.x % P, "no exact value"),
        (lambda s: s.x**3, "too large to be exact"),
        (lambda s: np.multiply(s.x**2, s.x, out=s.x.copy()) % P, "does not fit the int64"),
        (lambda s: np.clip(s.x, 0, 300, np.zeros_like(s.x, np.uint8)), "does not fit the uint8"),
        (into_a_small_array, "does not fit the uint8"),
    ],
)
def test_what_cannot_be_exact_is_refused(cost, cause, reachable):
    with pytest.raises(ModelError, match=rf"test_whole_numbers.py, line \d+: .*{cause}"):
        costs_of(cost, reachable)


def test_a_plain_array_is_exact_once_a_state_is_added_to_it():
    assert costs_of(lambda s: on_a_plain_array(s) % P) == [x**3 % P for x in XS]


@both_ways
def test_a_number_that_is_discarded_need_not_be_exact(reachable):
    def moves(s):
        yield Move("power", s.replace(n=2**s.n), when=s.n < 11)
        yield Move("shift", s, when=(s.n < 9) & (1 << s.n > 100), cost=1 << s.n)
        yield Move("home", s.replace(n=0), cost=np.where(s.n < 5, 10**s.n, 7))
        yield Move("one", s.replace(n=1), cost=np.where(s.n < 99, s.n.astype(np.int8), 0))

    graph = Model({"n": 3000}, moves, {}).compile(reachable=reachable)
    verify(solve(graph))
    for n, expected in [
        (3, {(8, 1), (0, 1000), (1, 3)}),
        (8, {(256, 1), (8, 256), (0, 7), (1, 8)}),
        (2999, {(0, 7), (1, 0)}),
    ]:
        assert {(edge.target["n"], edge.cost) for edge in graph.moves_from({"n": n})} == expected


@pytest.mark.parametrize(
    "times_five",
    [lambda x: x + x + x + x + x, lambda x: np.where(x > 0, x, 0) * 5, lambda x: (x << 2) + x],
)
def test_a_number_past_64_bits_is_off_the_axis(times_five):
    start = (2**64 + 4) // 5  # five times this would wrap around to 4
    model = Model({"x": 2**62}, lambda s: [Move("m", s.replace(x=times_five(s.x)))], {"x": start})
    assert model.compile(reachable=True).n_states == 1


def test_a_key_past_bit_63_is_not_lost():
    def model(size):
        def moves(s):
            yield Move("take", s.replace(keys=s.keys | 1 << s.k))

        return Model({"keys": size, "k": 70}, moves, {"keys": 0, "k": 64})

    assert model(2**62).compile(reachable=True).n_edges == 0
    with pytest.raises(ModelError, match=r"reaches 2\*\*62"):
        model(2**70).compile(reachable=True)


def test_a_wide_axis_is_refused_only_for_a_move_that_exists():
    def moves(s):
        yield Move("square", s.replace(x=s.x * s.x), when=s.x < 2**20)

    assert Model({"x": 10**30}, moves, {"x": 2**16}).compile(reachable=True).n_states == 2


@both_ways
@pytest.mark.parametrize(
    "far",
    [
        lambda s: s.step(RIGHT, 2**64),
        lambda s: s.step(RIGHT, 2**63 - 1).step(RIGHT, 2**63 - 1).step(RIGHT, 2),
        lambda s: s.step(RIGHT, np.uint64(2**64 - 1)),
        lambda s: s.replace(col=np.uint64(2**64 - 1)).step(RIGHT),
        lambda s: s.replace(row=2**62, col=0),
        lambda s: s.replace(heading=2**62).step(s.replace(heading=2**62).heading),
    ],
)
def test_steps_far_off_the_grid_do_not_come_back(far, reachable):
    axes = {"heading": [RIGHT], "row": 1, "col": 4}
    model = Model(
        axes, lambda s: [Move("far", far(s)), Move("on", s, when=far(s).on([[0] * 4]) > 0)], {}
    )
    assert model.compile(reachable=reachable).n_edges == 0


def test_a_dense_axis_past_64_bits_is_refused():
    with pytest.raises(ModelError, match="passes 64 bits"):
        Model({"x": range(2**63 - 2, 2**63 + 2)}, lambda s: [], {}).compile()


def test_road_attributes_predicates_and_ties():
    roads = Network.from_edges([1, 1], [2, 3], size=[FIRST, FIRST + 1])

    def moves(s):
        for road in roads.leaving(s):
            yield Move("m", road.to, cost=road["size"] ** 3 % P)

    assert solve(Model({"node": roads}, moves, {"node": 1}, {"node": 2})).cost == 350575129
    model = Model(
        {"x": XS},
        lambda s: [Move("on", s.replace(x=s.x + 1))],
        lambda s: s.x**3 % P == 350575129,
        lambda s: s.x**3 == (FIRST + 1) ** 3,
    )
    assert solve(model, tie_break=lambda s, to: s.x**3 % P).tie_cost == 350575129


class Tables:
    def __init__(self):
        self.large = LARGE

    def square(self, s):
        return self.large[s.x - FIRST] ** 2


PLAIN = [
    lambda s: LARGE[s.x - FIRST] * LARGE[s.x - FIRST],
    lambda s: (BYTES[s.x - FIRST] + BYTES[s.x - FIRST]).astype(int),
    lambda s: np.max([s.x, s.x + 1], axis=0) ** 3,
    lambda s: np.array(s.x) ** 3,
    lambda s: np.array(s.x, np.int16) * np.int64(1),
    lambda s: np.prod([s.x, s.x, s.x], axis=0),
    lambda s: 1 << np.array([1, 2, 3, 4, 5, 70])[s.x - FIRST],
    Tables().square,
]


@pytest.mark.filterwarnings("ignore:overflow")
@both_ways
@pytest.mark.parametrize("wraps", PLAIN)
def test_the_audit_finds_a_plain_array_that_wrapped(wraps, reachable):
    with pytest.raises(ModelError, match="wrapped around in a plain numpy array"):
        costs_of(lambda s: wraps(s) % P, reachable)


@pytest.mark.filterwarnings("ignore:overflow")
def test_the_audit_looks_at_many_states_and_at_predicates_and_ties():
    table = np.ones(3000, np.int64)
    table[1234] = 2**32

    def square(s, *_):
        return table[s.x] * table[s.x] % P

    line = partial(Model, {"x": 3000}, start={"x": 0})
    step = lambda s: [Move("on", s.replace(x=s.x + 1))]  # noqa: E731
    for refused in (
        line(lambda s: [Move("stay", s, cost=square(s))]).compile,
        line(step, goal=lambda s: square(s) > 1).compile,
        lambda: solve(line(step, goal={"x": 2999}), tie_break=square),
    ):
        with pytest.raises(ModelError, match=r"x=1234 .*wrapped around"):
            refused()


@pytest.mark.filterwarnings("ignore:overflow")
def test_a_plain_array_may_wrap_where_it_is_discarded():
    def rise(s):
        here = BYTES[s.x - FIRST]
        there = BYTES[(s.x - FIRST + 1) % 6]
        return np.where(there > here, there - here, 0)

    assert costs_of(rise) == [55, 0, 1, 127, 0, 123]


CONSTANTS = [0, 1, -1, 3, 255, P, 2**31, -(2**32), 2**62, 2**63 - 1, -(2**63), 2**63, 10**25]
#: Each operation for arrays, and for Python's ints.
OPERATIONS = [
    *((op, op) for op in (operator.add, operator.sub, operator.mul)),
    *((op, op) for op in (operator.and_, operator.or_, operator.xor)),
    *[(op, op) for op in (lambda a, b: a // (b | 1), lambda a, b: a % (b | 1))],
    *[(op, op) for op in (lambda a, b: a << b % 70, lambda a, b: a >> b % 70)],
    *[(op, op) for op in (lambda a, b: a ** (b % 3), lambda a, b: abs(a) + ~b, lambda a, b: -a)],
    (np.maximum, max),
    (np.minimum, min),
    (np.gcd, math.gcd),
    (np.lcm, math.lcm),
    (lambda a, b: np.where(a % 3 == 0, a, b), lambda a, b: a if a % 3 == 0 else b),
    (lambda a, b: (a > b) + (a % 2 == 0) + a, lambda a, b: (a > b) + (a % 2 == 0) + a),
    (lambda a, b: np.stack([a, a * 0 + b]).sum(axis=0), operator.add),
    (lambda a, b: np.stack([a, a * 0 + b]).prod(axis=0), operator.mul),
]


def expression(rng, depth):
    """A random function of a State, and the same function of two ints."""
    if depth == 0:
        return rng.choice(
            [
                (lambda s: s.x, lambda x, y: x),
                (lambda s: s.y, lambda x, y: y),
                (lambda s: s.on(HUGE, axes=["y"]), lambda x, y: int(HUGE[y])),
                (lambda s: s.y + BYTES[s.y], lambda x, y: y + int(BYTES[y])),
            ]
        )
    left, exact_left = expression(rng, depth - 1)
    right, exact_right = expression(rng, rng.randrange(depth))
    if rng.random() < 0.4:
        constant = rng.choice(CONSTANTS)
        right = exact_right = lambda *_: constant
    given, meant = rng.choice(OPERATIONS)
    return (
        lambda s: given(left(s), right(s)),
        lambda x, y: meant(exact_left(x, y), exact_right(x, y)),
    )


@pytest.mark.parametrize("seed", range(40))
def test_random_expressions_equal_pythons_ints(seed):
    rng = random.Random(seed)
    first = rng.choice([-2, FIRST, 2**31 - 2, 2**62 - 5, 1 - 2**62])
    xs = range(first, first + 4)
    expressions = [expression(rng, 3) for _ in range(3)]

    def moves(s):
        for k, (given, _) in enumerate(expressions):
            value = given(s)
            yield Move(str(k), s.replace(y=value), cost=value % P)
            yield Move(f"{k} stay", s, when=value % 3 > 0, cost=value % P)

    expected = set()
    for x in xs:
        for y in range(6):
            for k, (_, meant) in enumerate(expressions):
                value = meant(x, y)
                if value in range(6):
                    expected.add((x, y, str(k), value, value % P))
                if value % 3:
                    expected.add((x, y, f"{k} stay", y, value % P))
    for reachable in (False, True):
        graph = Model({"x": xs, "y": 6}, moves, {}).compile(reachable=reachable)
        edges = named_edges(graph, graph._moves.leaving(np.arange(graph.n_states)))
        assert {(*e.source.values(), e.move, e.target["y"], e.cost) for e in edges} == expected
