"""The ways through a page's states, and their events."""

import dataclasses

import numpy as np
import pytest
from helpers import lines, solved

from graphmodels import Mark, get_problem
from graphmodels.formats.subgraph import Subgraph
from graphmodels.views.payload import payload
from graphmodels.views.scene import Scene

#: For problem 1194, with several ways to each key.
OPEN_ROOM = "3 5/0..a./.b.../..BA1"


def events_by_id(result, **cut):
    """Return the events of each way of a page, by the id of the first state that has it."""
    data = payload(Scene.of(result, Subgraph(result.solution, **cut)))
    return {data["states"]["id"][first]: marks for first, marks in data["wayMarks"]}


@pytest.mark.parametrize("radius", [0, 1, 2])
def test_a_cut_gives_a_way_the_same_events_as_the_whole_graph(radius):
    result = solved(1194, OPEN_ROOM)
    whole = events_by_id(result)
    for centre in np.flatnonzero(np.isfinite(result.solution.distances))[::3].tolist():
        in_cut = events_by_id(result, around=centre, radius=radius)
        assert in_cut
        assert in_cut.items() <= whole.items()


def test_marks_that_come_from_the_distances_are_given_to_no_other_way():
    def marks(case, solution):
        return [Mark(0, 0, "!", f"{solution.on_best_route.sum()} states are best")]

    problem = dataclasses.replace(get_problem(1194), marks=marks)
    [result] = problem.solve(lines(OPEN_ROOM))
    assert len(result.marks) == 1
    assert events_by_id(result) == {}
