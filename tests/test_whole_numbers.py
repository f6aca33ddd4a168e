"""Whole numbers in a model are exact or refused.

In the tables of cases, `s` is a State, and `x` is the same number as one of Python's own ints.
"""

import itertools
import math
import operator
import random

import numpy as np
import pytest

from graphmodels import RIGHT, Model, ModelError, Move, Network, solve, verify
from graphmodels.modeling.graph import named_edges

#: A result is taken modulo this prime, which makes it a legal cost and shows any wrapping.
PRIME = 10**9 + 7
#: The first value of the axis `x`. Its square fits in 64 bits, and its cube does not.
FIRST = 123456789
FIRST_CUBED_MOD_PRIME = 350575129
XS = range(FIRST, FIRST + 6)

# Tables with one entry for each x.
BYTES = np.array([200, 255, 0, 1, 128, 77], dtype=np.uint8)
PAST_INT64 = np.array([2**64 - 1, 2**63, 5, 2**63 + 9, 0, 2**62], dtype=np.uint64)
#: These fit in 64 bits, and their squares do not.
LARGE = np.array([3 * 10**9 + k for k in range(6)]) * 7

pytestmark = pytest.mark.filterwarnings("ignore:the move .* exists in no state")
dense_and_reachable = pytest.mark.parametrize("reachable", [False, True])


def costs_of(cost, *, reachable=False):
    """Compile and verify a model whose only move costs ``cost(state)``. Return each x's cost."""

    def moves(state):
        yield Move("stay", state, cost=cost(state))

    graph = Model({"x": XS}, moves, start={}).compile(reachable=reachable)
    verify(solve(graph))
    return [graph.moves_from({"x": x})[0].cost for x in XS]


def entry(table, x):
    """Return a table's entry for x, as one of Python's own ints."""
    return int(table[x - FIRST])


# Results that are exact


def three_copies(state):
    return np.stack([state.x, state.x, state.x], axis=-1)


def cube_and_shift_in_place(state):
    total = state.x
    total **= 2
    total *= state.x
    total <<= 3
    return total


#: Each case is a function of a State, and the same function of one int.
EXACT_CASES = [
    # Operators and ufuncs
    (lambda s: s.x**3, lambda x: x**3),
    (lambda s: np.power(s.x, 3), lambda x: x**3),
    (lambda s: 3 ** (s.x % 100), lambda x: 3 ** (x % 100)),
    (lambda s: 1 << (s.x % 100), lambda x: 1 << (x % 100)),
    (lambda s: np.square(np.square(s.x)), lambda x: x**4),
    (lambda s: np.lcm(s.x * s.x, s.x + 1), lambda x: math.lcm(x * x, x + 1)),
    (lambda s: sum(divmod(s.x**3, 1000)), lambda x: sum(divmod(x**3, 1000))),
    (lambda s: np.fmod(-(s.x**3), 1000), lambda x: -(x**3 % 1000)),
    (lambda s: ((s.x > 0) + (s.x % 2 == 0)) & 1, lambda x: x % 2),
    (cube_and_shift_in_place, lambda x: x**3 << 3),
    # The one int64 whose opposite does not fit
    (lambda s: abs(s.x * 0 - 2**63), lambda x: 2**63),
    (lambda s: -(s.x * 0 - 2**63), lambda x: 2**63),
    (lambda s: (s.x * 0 - 2**63) // -1, lambda x: 2**63),
    # Choosing between values
    (lambda s: np.where(s.x > 0, s.x, 0) * 2**40, lambda x: x * 2**40),
    (lambda s: np.where(s.x % 2, 2**63, -1), lambda x: 2**63 if x % 2 else -1),
    (lambda s: np.select([s.x % 2 == 1], [2**64], s.x), lambda x: 2**64 if x % 2 else x),
    (lambda s: np.clip(s.x, 0, 2**70) ** 3, lambda x: x**3),
    (lambda s: np.minimum(s.x**3, 2**80), lambda x: min(x**3, 2**80)),
    # Operands that are not int64
    (lambda s: s.x + 2**63, lambda x: x + 2**63),
    (lambda s: s.x * np.uint64(2**63 + 1), lambda x: x * (2**63 + 1)),
    (lambda s: s.x + PAST_INT64[s.x - FIRST], lambda x: x + entry(PAST_INT64, x)),
    (lambda s: (s.x > 0) + BYTES[s.x - FIRST], lambda x: 1 + entry(BYTES, x)),
    (lambda s: (s.x % 100).astype(np.int8) * np.int8(100), lambda x: x % 100 * 100),
    # Floats beside whole numbers
    (lambda s: s.x - FIRST + 10**18 - 3 < 1e18, lambda x: x - FIRST < 3),
    (
        lambda s: np.minimum(np.where(s.x % 2, s.x**3, np.inf) + 1, 2**90),
        lambda x: x**3 + 1 if x % 2 else 2**90,
    ),
    # The methods of State
    (lambda s: s.on(PAST_INT64, axes=["x"]) + 1, lambda x: entry(PAST_INT64, x) + 1),
    (lambda s: s.on([2**63 + 1, -1] * 3, axes=["x"]), lambda x: 2**63 + 1 if x % 2 else -1),
    (lambda s: s.on(LARGE, axes=["x"]) ** 2, lambda x: entry(LARGE, x) ** 2),
    (lambda s: s.replace(x=s.x**3).x, lambda x: x**3),
    (lambda s: s.replace(x=PAST_INT64[s.x - FIRST]).x, lambda x: entry(PAST_INT64, x)),
    # Functions that combine several entries
    (lambda s: three_copies(s).prod(axis=-1), lambda x: x**3),
    (lambda s: np.prod(three_copies(s), axis=-1), lambda x: x**3),
    (lambda s: np.cumprod(three_copies(s), axis=-1)[..., 2], lambda x: x**3),
    (lambda s: (three_copies(s) << 36).sum(axis=-1), lambda x: 3 * x << 36),
    (lambda s: (three_copies(s) << 36).cumsum(axis=-1)[..., 2], lambda x: 3 * x << 36),
    (lambda s: three_copies(s) @ np.full(3, 2**40), lambda x: 3 * x << 40),
    (lambda s: three_copies(s).dot([2**40] * 3), lambda x: 3 * x << 40),
    (lambda s: np.einsum("...i,...i,...i", *[three_copies(s)] * 3), lambda x: 3 * x**3),
    (lambda s: np.polyval([1, 0, 0, 0], s.x), lambda x: x**3),
    (lambda s: np.sort(three_copies(s), axis=-1)[..., 0] ** 3, lambda x: x**3),
]


@dense_and_reachable
@pytest.mark.parametrize(("on_state", "on_int"), EXACT_CASES)
def test_each_operation_gives_pythons_own_result(on_state, on_int, reachable):
    costs = costs_of(lambda s: on_state(s) % PRIME, reachable=reachable)
    assert costs == [on_int(x) % PRIME for x in XS]


@dense_and_reachable
def test_a_cube_modulo_a_prime_has_its_known_value(reachable):
    costs = costs_of(lambda s: s.x**3 % PRIME, reachable=reachable)
    assert costs[0] == FIRST_CUBED_MOD_PRIME


def test_a_plain_array_is_exact_once_a_state_is_added_to_it():
    def cost(state):
        total = np.zeros(np.shape(state.x), dtype=np.int64)
        total += state.x
        total *= state.x
        total *= state.x
        return total % PRIME

    assert costs_of(cost) == [x**3 % PRIME for x in XS]


def test_road_attributes_predicates_and_tie_breaks_are_exact_too():
    roads = Network.from_edges([1, 1], [2, 3], size=[FIRST, FIRST + 1])

    def moves(state):
        for road in roads.leaving(state):
            yield Move("m", road.to, cost=road["size"] ** 3 % PRIME)

    on_roads = Model({"node": roads}, moves, start={"node": 1}, goal={"node": 2})
    assert solve(on_roads).cost == FIRST_CUBED_MOD_PRIME

    with_predicates = Model(
        {"x": XS},
        lambda s: [Move("on", s.replace(x=s.x + 1))],
        start=lambda s: s.x**3 % PRIME == FIRST_CUBED_MOD_PRIME,
        goal=lambda s: s.x**3 == (FIRST + 1) ** 3,
    )
    solution = solve(with_predicates, tie_break=lambda s, to: s.x**3 % PRIME)
    assert solution.tie_cost == FIRST_CUBED_MOD_PRIME


# Results that are refused


def write_300_into_bytes(state):
    small = np.zeros_like(state.x, dtype=np.uint8)
    small[state.x > 0] = 300
    return small


@dense_and_reachable
@pytest.mark.parametrize(
    ("cost", "cause"),
    [
        (lambda s: s.x.astype(np.int8) % PRIME, "no exact value"),
        (lambda s: np.multiply(s.x, s.x, dtype=np.int32) % PRIME, "no exact value"),
        (lambda s: (s.x * 1e30).astype(int) % PRIME, "no exact value"),
        (lambda s: 2**s.x % PRIME, "no exact value"),
        (lambda s: s.x**3, "too large to be exact"),
        (lambda s: np.multiply(s.x**2, s.x, out=s.x.copy()) % PRIME, "does not fit the int64"),
        # The fourth argument is `out`, given by position.
        (lambda s: np.clip(s.x, 0, 300, np.zeros_like(s.x, np.uint8)), "does not fit the uint8"),
        (write_300_into_bytes, "does not fit the uint8"),
    ],
)
def test_what_cannot_be_exact_is_refused(cost, cause, reachable):
    with pytest.raises(ModelError, match=rf"test_whole_numbers.py, line \d+: .*{cause}"):
        costs_of(cost, reachable=reachable)


@dense_and_reachable
def test_a_number_that_is_discarded_need_not_be_exact(reachable):
    def moves(state):
        n = state.n
        yield Move("power", state.replace(n=2**n), when=n < 11)
        yield Move("shift", state, when=(n < 9) & (1 << n > 100), cost=1 << n)
        yield Move("home", state.replace(n=0), cost=np.where(n < 5, 10**n, 7))
        yield Move("one", state.replace(n=1), cost=np.where(n < 99, n.astype(np.int8), 0))

    graph = Model({"n": 3000}, moves, start={}).compile(reachable=reachable)
    verify(solve(graph))

    def targets_and_costs(n):
        return {(edge.target["n"], edge.cost) for edge in graph.moves_from({"n": n})}

    assert targets_and_costs(3) == {(8, 1), (0, 1000), (1, 3)}
    assert targets_and_costs(8) == {(256, 1), (8, 256), (0, 7), (1, 8)}
    assert targets_and_costs(2999) == {(0, 7), (1, 0)}


# Moves that lead past 64 bits


@pytest.mark.parametrize(
    "times_five",
    [
        lambda x: x + x + x + x + x,
        lambda x: np.where(x > 0, x, 0) * 5,
        lambda x: (x << 2) + x,
    ],
)
def test_a_number_past_64_bits_is_off_the_axis(times_five):
    def moves(state):
        yield Move("m", state.replace(x=times_five(state.x)))

    start = (2**64 + 4) // 5  # five times this would wrap around to 4
    model = Model({"x": 2**62}, moves, start={"x": start})
    assert model.compile(reachable=True).n_states == 1


def test_a_key_past_bit_63_is_not_lost():
    def moves(state):
        yield Move("take", state.replace(keys=state.keys | (1 << state.bit)))

    def compile_with(key_sets):
        model = Model({"keys": key_sets, "bit": 70}, moves, start={"keys": 0, "bit": 64})
        return model.compile(reachable=True)

    assert compile_with(key_sets=2**62).n_edges == 0
    with pytest.raises(ModelError, match=r"reaches 2\*\*62"):
        compile_with(key_sets=2**70)


def test_a_wide_axis_is_refused_only_for_a_move_that_exists():
    def moves(state):
        yield Move("square", state.replace(x=state.x * state.x), when=state.x < 2**20)

    model = Model({"x": 10**30}, moves, start={"x": 2**16})
    assert model.compile(reachable=True).n_states == 2


@dense_and_reachable
@pytest.mark.parametrize(
    "go_far",
    [
        lambda s: s.step(RIGHT, times=2**64),
        lambda s: s.step(RIGHT, times=2**63 - 1).step(RIGHT, times=2**63 - 1).step(RIGHT, times=2),
        lambda s: s.step(RIGHT, times=np.uint64(2**64 - 1)),
        lambda s: s.replace(col=np.uint64(2**64 - 1)).step(RIGHT),
        lambda s: s.replace(row=2**62, col=0),
        lambda s: s.replace(heading=2**62).step(s.replace(heading=2**62).heading),
    ],
)
def test_steps_far_off_the_grid_do_not_come_back(go_far, reachable):
    def moves(state):
        yield Move("far", go_far(state))
        yield Move("on", state, when=go_far(state).on([[0, 0, 0, 0]]) > 0)

    model = Model({"heading": [RIGHT], "row": 1, "col": 4}, moves, start={})
    assert model.compile(reachable=reachable).n_edges == 0


def test_a_dense_axis_past_64_bits_is_refused():
    with pytest.raises(ModelError, match="passes 64 bits"):
        Model({"x": range(2**63 - 2, 2**63 + 2)}, lambda s: [], start={}).compile()


# Plain arrays, which can wrap around but are audited


class HoldsATable:
    def __init__(self):
        self.large = LARGE

    def square(self, state):
        return self.large[state.x - FIRST] ** 2


@pytest.mark.filterwarnings("ignore:overflow")
@dense_and_reachable
@pytest.mark.parametrize(
    "wraps",
    [
        lambda s: LARGE[s.x - FIRST] * LARGE[s.x - FIRST],
        lambda s: (BYTES[s.x - FIRST] + BYTES[s.x - FIRST]).astype(int),
        lambda s: np.max([s.x, s.x + 1], axis=0) ** 3,
        lambda s: np.array(s.x) ** 3,
        lambda s: np.array(s.x, np.int16) * np.int64(1),
        lambda s: np.prod([s.x, s.x, s.x], axis=0),
        lambda s: 1 << np.array([1, 2, 3, 4, 5, 70])[s.x - FIRST],
        HoldsATable().square,
    ],
)
def test_the_audit_finds_a_plain_array_that_wrapped(wraps, reachable):
    with pytest.raises(ModelError, match="wrapped around in a plain numpy array"):
        costs_of(lambda s: wraps(s) % PRIME, reachable=reachable)


@pytest.mark.filterwarnings("ignore:overflow")
def test_the_audit_looks_at_many_states_and_at_predicates_and_tie_breaks():
    table = np.ones(3000, dtype=np.int64)
    table[1234] = 2**32  # the only entry whose square wraps around

    def square(state, to=None):
        return table[state.x] * table[state.x] % PRIME

    def stay_for_the_square(state):
        yield Move("stay", state, cost=square(state))

    def step_on(state):
        yield Move("on", state.replace(x=state.x + 1))

    axes = {"x": 3000}
    start = {"x": 0}
    message = r"x=1234 .*wrapped around"
    with pytest.raises(ModelError, match=message):
        Model(axes, stay_for_the_square, start).compile()
    with pytest.raises(ModelError, match=message):
        Model(axes, step_on, start, goal=lambda s: square(s) > 1).compile()
    with pytest.raises(ModelError, match=message):
        solve(Model(axes, step_on, start, goal={"x": 2999}), tie_break=square)


@pytest.mark.filterwarnings("ignore:overflow")
def test_a_plain_array_may_wrap_where_it_is_discarded():
    def rise(state):
        here = BYTES[state.x - FIRST]
        there = BYTES[(state.x - FIRST + 1) % len(BYTES)]
        return np.where(there > here, there - here, 0)

    assert costs_of(rise) == [55, 0, 1, 127, 0, 123]


# Random expressions, over the axes x and y


def written_alike(operation):
    """Return the pair for an operation that is written the same for arrays and for ints."""
    return operation, operation


YS = range(6)
CONSTANTS = [0, 1, -1, 3, 255, PRIME, 2**31, -(2**32), 2**62, 2**63 - 1, -(2**63), 2**63, 10**25]
#: The chance that an operation's right operand is one of the constants.
CONSTANT_CHANCE = 0.4
#: Each leaf as a function of a State, and of the ints x and y.
LEAVES = [
    (lambda s: s.x, lambda x, y: x),
    (lambda s: s.y, lambda x, y: y),
    (lambda s: s.on(PAST_INT64, axes=["y"]), lambda x, y: int(PAST_INT64[y])),
    (lambda s: s.y + BYTES[s.y], lambda x, y: y + int(BYTES[y])),
]
#: Each operation for arrays, and for ints.
OPERATIONS = [
    written_alike(operator.add),
    written_alike(operator.sub),
    written_alike(operator.mul),
    written_alike(operator.and_),
    written_alike(operator.or_),
    written_alike(operator.xor),
    written_alike(lambda a, b: a // (b | 1)),
    written_alike(lambda a, b: a % (b | 1)),
    written_alike(lambda a, b: a << (b % 70)),
    written_alike(lambda a, b: a >> (b % 70)),
    written_alike(lambda a, b: a ** (b % 3)),
    written_alike(lambda a, b: abs(a) + ~b),
    written_alike(lambda a, b: -a),
    (np.maximum, max),
    (np.minimum, min),
    (np.gcd, math.gcd),
    (np.lcm, math.lcm),
    (lambda a, b: np.where(a % 3 == 0, a, b), lambda a, b: a if a % 3 == 0 else b),
    written_alike(lambda a, b: (a > b) + (a % 2 == 0) + a),
    # `a * 0 + b` gives a constant b the shape of a.
    (lambda a, b: np.stack([a, a * 0 + b]).sum(axis=0), operator.add),
    (lambda a, b: np.stack([a, a * 0 + b]).prod(axis=0), operator.mul),
]


def random_expression(rng, depth):
    """Return a random function of a State, and the same function of the ints x and y."""
    if depth == 0:
        return rng.choice(LEAVES)
    left_on_state, left_on_ints = random_expression(rng, depth - 1)
    right_on_state, right_on_ints = random_expression(rng, rng.randrange(depth))
    if rng.random() < CONSTANT_CHANCE:
        constant = rng.choice(CONSTANTS)
        right_on_state, right_on_ints = written_alike(lambda *_: constant)
    combine_arrays, combine_ints = rng.choice(OPERATIONS)

    def on_state(state):
        return combine_arrays(left_on_state(state), right_on_state(state))

    def on_ints(x, y):
        return combine_ints(left_on_ints(x, y), right_on_ints(x, y))

    return on_state, on_ints


def expected_edges(expressions, xs):
    """Return the edges of the model below as (x, y, move, new y, cost), from Python's own ints."""
    edges = set()
    for x, y in itertools.product(xs, YS):
        for number, (_, on_ints) in enumerate(expressions):
            value = on_ints(x, y)
            if value in YS:
                edges.add((x, y, str(number), value, value % PRIME))
            if value % 3 > 0:
                edges.add((x, y, f"{number} stay", y, value % PRIME))
    return edges


@pytest.mark.parametrize("seed", range(40))
def test_random_expressions_equal_pythons_ints(seed):
    rng = random.Random(seed)
    first = rng.choice([-2, FIRST, 2**31 - 2, 2**62 - 5, 1 - 2**62])
    xs = range(first, first + 4)
    expressions = [random_expression(rng, depth=3) for _ in range(3)]

    def moves(state):
        for number, (on_state, _) in enumerate(expressions):
            value = on_state(state)
            yield Move(str(number), state.replace(y=value), cost=value % PRIME)
            yield Move(f"{number} stay", state, when=value % 3 > 0, cost=value % PRIME)

    expected = expected_edges(expressions, xs)
    for reachable in (False, True):
        graph = Model({"x": xs, "y": YS}, moves, start={}).compile(reachable=reachable)
        edges = named_edges(graph, graph._moves.leaving(np.arange(graph.n_states)))
        found = {(*edge.source.values(), edge.move, edge.target["y"], edge.cost) for edge in edges}
        assert found == expected
