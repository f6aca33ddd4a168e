"""What several test files share."""

import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from graphmodels import ORTHOGONAL, Model, Move, get_problem
from graphmodels.cli import cli
from graphmodels.running import landlock

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"
SHARED = ROOT.parent / "shared"
COMMAND = [sys.executable, "-m", "graphmodels"]

#: Text that would be markup, a port, an escape or a formula if it were not kept as text.
HOSTILE = ['say "hi"', "</script><b>x", "a:b", "=1+1", "back\\", "$x_$ &amp; [red]"]

#: The moves of a random model draw their costs from one of these lists.
_COST_CHOICES = [[1], [0, 1], [0, 0, 2, 7], [1, 1, 2], [1, 1, 50], [0.0, 0.5, 2**0.5]]


# What a test needs of the machine


def shared(name):
    """Return a folder of public data, or skip the test if it is absent."""
    folder = SHARED / name
    if not folder.is_dir():
        pytest.skip(f"the public data in ../shared/{name} is absent")
    return folder


def tool(name):
    """Return the path of a program, or skip the test if it is not installed."""
    path = shutil.which(name)
    if not path:
        _skip_or_fail_in_ci(f"{name} is not installed")
    return path


def landlock_of(version):
    """Skip the test unless the kernel has this version of Landlock."""
    if landlock.version() < version:
        _skip_or_fail_in_ci(f"it needs Landlock {version}")


def _skip_or_fail_in_ci(reason):
    # CI has all that the tests need, so a skip there would hide a broken setup.
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


# Commands and files


def run(*words, stdin=None):
    """Run the command in this process. An exception that escapes it fails the test."""
    arguments = [str(word) for word in words]
    return CliRunner().invoke(cli, arguments, input=stdin, catch_exceptions=False)


def write_files(root, files):
    """Make files from their texts, and symbolic links from Paths."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            path.symlink_to(content)
        else:
            path.write_text(content)


def contents(folder):
    """Return the bytes of every file below a folder, by path."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


# Inputs and solutions of the built-in problems


def lines(text):
    """Return the text with each slash as a line break, and one more at its end."""
    return text.replace("/", "\n") + "\n"


def solved(id, text):
    """Return the one result of a problem's input, which is written as for `lines`."""
    [result] = get_problem(id).solve(lines(text))
    return result


def example(id, name):
    """Return the path of one of a problem's stored inputs."""
    return FIXTURES / id / f"{name}.in"


def solution_file(name):
    """Return the path of a stored solution, given a name such as "boj-2206/right.py"."""
    problem_id, filename = name.split("/")
    return FIXTURES / problem_id / "solutions" / filename


# Graphs


def edges_of(graph):
    """Return the cost of each edge, by the ids of its source and its target."""
    matrix = graph.to_scipy().tocoo()
    pairs = zip(matrix.row.tolist(), matrix.col.tolist(), strict=True)
    return dict(zip(pairs, matrix.data.tolist(), strict=True))


def hostile_graph():
    """Return a small graph whose labels and moves are named by the HOSTILE texts."""

    def moves(state):
        for name, direction in zip(HOSTILE, ORTHOGONAL, strict=False):
            yield Move(name, state.step(direction), cost=0.5)
        yield Move(HOSTILE[4], state.replace(mode=state.mode + 1), cost=0)

    axes = {"mode": HOSTILE, "row": 2, "col": 2}
    start = {"mode": 0, "row": 0, "col": 0}
    goal = {"mode": 5, "row": 1, "col": 1}
    return Model(axes, moves, start, goal).compile()


def random_model(seed, size=12):
    """Return a model of about `size` states on the axes a and b, with arbitrary moves.

    It may have loops, parallel moves, free cycles and several starts and goals.
    """
    rng = np.random.default_rng(seed)
    cost_choices = _COST_CHOICES[seed % len(_COST_CHOICES)]
    a_size = 3
    b_size = size // a_size
    shape = (a_size, b_size)

    # Each move has a target and a cost for every state. Where a target is -1, there is no move.
    tables = []
    for _ in range(rng.integers(2, 6)):
        next_a = rng.integers(-1, a_size, shape)
        next_b = rng.integers(-1, b_size, shape)
        costs = rng.choice(cost_choices, shape)
        tables.append((next_a, next_b, costs))

    def moves(state):
        here = (state.a, state.b)
        for number, (next_a, next_b, costs) in enumerate(tables):
            to = state.replace(a=next_a[here], b=next_b[here])
            yield Move(f"m{number}", to, cost=costs[here])

    def one_or_two_states():
        count = rng.integers(1, 3)
        return [{"a": rng.integers(a_size), "b": rng.integers(b_size)} for _ in range(count)]

    starts = one_or_two_states()
    goals = one_or_two_states()
    return Model({"a": a_size, "b": b_size}, moves, starts, goals)
