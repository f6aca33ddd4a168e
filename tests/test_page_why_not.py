"""How the page says why a route does not go another way."""

import networkx as nx
import numpy as np
import pytest
from browser import (
    EVENT,
    ROUTE,
    SELECTION,
    THEIRS,
    WAY,
    cell_finder,
    facts,
    find,
    hover_map,
    is_drawn_near,
    points_of,
    press,
    selected,
    texts,
)
from helpers import HOSTILE, solved
from playwright.sync_api import expect
from sights import DETOUR, maze

from graphmodels import RIGHT, Model, Move, models
from graphmodels.views import ways

pytestmark = pytest.mark.slow


def refusals(page):
    return [text.split("\n") for text in texts(page, "#refused li")]


def legend(page):
    return texts(page, "#legend li")


# Moves that do not exist


def test_a_locked_door_is_listed_marked_and_explained_under_the_pointer(page, show):
    show(solved(1194, DETOUR))
    middle_of_cell = cell_finder(page, rows=2, cols=5)
    find(page, "keys=- row=0 col=1")
    assert sorted(refusals(page)) == [
        ["down to row=1 col=1", "locked door"],
        ["left to row=0 col=0", "wall"],
        ["up", "off the grid (row would be -1)"],
    ]
    assert "refused move" in legend(page)
    hover_map(page, middle_of_cell(1, 1))
    assert page.inner_text("#hint").endswith("down is refused: locked door")

    find(page, "keys=a row=0 col=1")
    assert "locked door" not in page.inner_text("#refused")


def test_a_banned_turn_names_its_street(page, show):
    town = nx.Graph()
    for ends, name in {"ab": "Elm", "bc": "Oak", "bd": "Elm", "dc": "Ash"}.items():
        town.add_edge(*ends, name=name)
    show(models.turns(town, None, banned=[("a", "b", "c")], start="a", goal="c"))
    press(page, ".")
    assert selected(page) == "node=b arrived from a"
    assert facts(page)["arrived"] == "along Elm"
    assert refusals(page) == [["drive along Oak to c", "banned turn"]]
    assert page.locator("#layers").is_hidden()


def test_a_moves_words_stay_text(page, show):
    def moves(state):
        for text in HOSTILE:
            yield Move("on", state.step(RIGHT), when=state.col > 0, refusal=text)

    show(Model({"row": 1, "col": 3}, moves, {"col": 0}, {"col": 2}))
    assert page.locator("#refused li > :last-child").all_text_contents() == HOSTILE
    assert page.locator("body b:text-is('x')").count() == 0


# A state off the route


def test_the_way_through_a_state_is_drawn_from_the_start_to_the_goal(page, show):
    show(models.entry_costs([[1, 1, 1, 1], [2, 9, 9, 1], [2, 2, 2, 1]]))
    middle_of_cell = cell_finder(page, rows=3, cols=4)
    find(page, "2,1")
    assert texts(page, "#out .standing") == ["loses nothing", "loses 4", "loses 11"]
    assert is_drawn_near(page, WAY, middle_of_cell(1, 0))
    assert not is_drawn_near(page, WAY, middle_of_cell(2, 2))
    assert is_drawn_near(page, SELECTION, middle_of_cell(2, 2.7))
    assert is_drawn_near(page, ROUTE, middle_of_cell(0, 2))


def test_a_way_leaves_a_cut_to_come_from_the_start_and_reach_the_goal(page, show):
    cost = np.full((3, 7), 9)
    cost[0] = cost[:, -1] = 1
    cost[2] = cost[:, 0] = 2
    show(models.entry_costs(cost), around={"row": 2, "col": 3}, radius=0)
    page.click("#zoom-out")
    page.click("#zoom-out")
    middle_of_cell = cell_finder(page, rows=3, cols=7)
    assert is_drawn_near(page, WAY, middle_of_cell(1, 0))
    assert is_drawn_near(page, SELECTION, middle_of_cell(2, 5.5))


def test_events_are_those_of_the_selected_states_own_way(page, show):
    show(solved(2206, "3 5/00100/00110/00100"))
    middle_of_cell = cell_finder(page, rows=3, cols=5)
    upper_wall = middle_of_cell(0, 2)
    lower_wall = middle_of_cell(2, 2)

    find(page, "broken=1 row=0 col=3")
    assert is_drawn_near(page, EVENT, upper_wall)
    assert not is_drawn_near(page, EVENT, lower_wall)

    find(page, "broken=1 row=2 col=2")
    assert facts(page)["event"] == "wall broken"
    assert is_drawn_near(page, EVENT, lower_wall)
    assert not is_drawn_near(page, EVENT, upper_wall)

    find(page, "broken=0 row=2 col=0")
    assert len(points_of(page, EVENT)) == 0
    assert "later: wall broken" in legend(page)


def test_events_that_found_no_room_are_not_guessed(page, show, monkeypatch):
    monkeypatch.setattr(ways, "MAX_STEPS_WITH_EVENTS", 0)
    show(solved(2206, "2 3/010/010"))
    find(page, "broken=1 row=0 col=0")
    assert facts(page)["event"].startswith("not known")
    assert len(points_of(page, EVENT)) == 0


def test_every_key_keeps_its_name(page, show):
    show(solved(1194, "1 8/0cdeCDE1"))
    assert texts(page, "#steps .tag.event")[:3] == [f"key collected: {key}" for key in "cde"]


def test_the_legend_lists_only_what_is_drawn(page, show):
    show(models.entry_costs([[1, 1], [9, 1]]))
    assert legend(page)[1:] == ["route", "selected", "start state", "goal state"]
    press(page, ". .")
    assert "route so far" in legend(page)
    assert "still to go" not in legend(page)
    find(page, "1,0")
    assert {"best way to the selected state", "best way on to a goal"} < set(legend(page))


# Their route


def test_a_route_that_loses_is_drawn_beside_ours_and_opens_where_it_does(page, show):
    theirs = [(0, 0), (0, 1), (1, 1), (2, 1), (2, 2)]
    show(models.entry_costs([[1, 1, 1], [9, 5, 1], [9, 1, 1]]), route=theirs)
    middle_of_cell = cell_finder(page, rows=3, cols=3)
    assert "4 more than the best, 4. It first loses at step 2" in page.inner_text("#verdict")
    assert selected(page) == "row=0 col=1"
    assert "down, cost 5, their move, loses 4: row=1 col=1; distance 6" in [
        node.get_attribute("aria-label") for node in page.locator("#out .node").all()
    ]
    assert "first loses here" in texts(page, "#their-steps button")[2]

    assert is_drawn_near(page, THEIRS, middle_of_cell(2, 1))
    assert not is_drawn_near(page, THEIRS, middle_of_cell(1, 2))
    # Both show where they go the same way.
    for colour in (THEIRS, ROUTE):
        assert is_drawn_near(page, colour, middle_of_cell(0, 0.35))

    page.click("#their-steps button >> nth=3")
    assert facts(page)["their route"] == "step 3, at a cost of 7"
    page.click("#verdict button")
    assert selected(page) == "row=0 col=1"


def test_the_arrows_step_along_the_route_that_was_chosen_last(page, show):
    theirs = [(0, 0), (0, 1), (1, 1), (2, 1), (2, 2)]
    show(models.entry_costs([[1, 1, 1], [9, 5, 1], [9, 1, 1]]), route=theirs)
    press(page, "ArrowRight")
    assert page.inner_text("#step-text") == "Their step 2 of 4: down, cost 5 · total 6 of 8"
    page.click("#steps button >> nth=1")
    press(page, "ArrowRight")
    assert selected(page) == "row=0 col=2"
    find(page, "their step 3")
    assert selected(page) == "row=2 col=1"


def test_a_cut_keeps_the_move_that_loses(page, show):
    theirs = [(0, 0), (0, 1), (1, 1), (2, 1), (2, 2)]
    show(models.entry_costs([[1, 1, 1], [9, 5, 1], [9, 1, 1]]), route=theirs, only="best")
    assert page.inner_text("#out li:has(.theirs) .standing") == "loses 4"
    assert "the cut lacks" not in page.inner_text("#out")


def test_their_short_list_is_whole_beside_our_long_one(page, show):
    show(maze(40), route=[(0, 0), (0, 1), (1, 1), (5, 5)])
    expect(page.locator("#their-steps .theirs")).to_be_in_viewport(ratio=1)
    expect(page.locator("#their-steps button").first).to_be_in_viewport(ratio=1)
    assert refusals(page)[0] == [
        "step 3 to row=5 col=5 their move",
        "no move leads to the state that they list",
    ]


def test_a_route_that_comes_back_opens_at_the_visit_that_loses(page, show):
    theirs = [(0, 0), (0, 1), (0, 0), (0, 1), (0, 2)]
    show(models.entry_costs([[1, 1, 1]]), route=theirs)
    assert facts(page)["their route"].startswith("step 1")
    assert page.inner_text("#out li:has(.theirs) .standing") == "loses 2"


def test_an_illegal_route_opens_at_the_move_that_is_refused(page, show):
    theirs = [(0, 0), (0, 1), (0, 2), (0, 3), (1, 3)]
    show(solved(2206, "2 4/0110/0000"), route=theirs)
    middle_of_cell = cell_finder(page, rows=2, cols=4)
    assert page.inner_text("#verdict").startswith("Their route is illegal at step 2")
    assert selected(page) == "broken=1 row=0 col=1"
    assert refusals(page)[0][0] == "right to row=0 col=2 their move"
    assert {"theirs, once illegal", "theirs becomes illegal"} < set(legend(page))
    assert is_drawn_near(page, THEIRS, middle_of_cell(0, 3))


@pytest.mark.parametrize(
    ("route", "verdict"),
    [
        ([], "They say that there is no route, wrongly."),
        ([(0, 1), (0, 2)], "Their route is illegal at step 0: it begins at row=0 col=1"),
        ([(0, 0), (0, 1)], "Their route is illegal at step 1: it ends at row=0 col=1"),
        ([(0, 0), (-1, 0), (0, 2)], "Their route is illegal at step 1"),
        ([(0, 0), (0, 1), (0, 2)], "Their route is legal; it costs 2, which is the best."),
    ],
)
def test_any_route_gets_its_verdict(page, show, route, verdict):
    show(models.entry_costs([[1, 1, 1]]), route=route)
    assert page.inner_text("#verdict").startswith(verdict)


def test_a_large_grid_opens_close_to_the_fault(page, show):
    result = maze(120)
    cells = list(result.solution.cells)
    show(result, route=cells[:101] + cells[99:])
    assert facts(page)["route"] == "step 100 of the route"
    outline = points_of(page, SELECTION)
    assert np.ptp(outline, axis=0).min() >= 26


# What kind of graph it is


def waiting_room(**options):
    """Walk right along a row. A slow step costs more, and so does the time that it takes."""

    def moves(state):
        to = state.step(RIGHT)
        yield Move("quick", to.replace(time=state.time + 1), cost=1)
        yield Move("slow", to.replace(time=state.time + 2), cost=2)

    axes = {"time": 10**6, "row": 1, "col": 9}
    return Model(axes, moves, {"time": 0, "col": 0}, {"col": 8}, **options)


def test_a_pruned_graph_says_which_state_beats_one_that_it_left(page, show):
    show(waiting_room(prefer={"time": "less"}))
    assert "pruned" in page.inner_text("#remarks")
    assert "less time never hurts" in page.inner_text("#remarks")
    find(page, "time=2 row=0 col=1")
    assert facts(page)["not expanded"] == "time=1 row=0 col=1 is at least as near, and no worse"
    page.click("#facts button")
    assert selected(page) == "time=1 row=0 col=1"


def test_a_guided_graph_gives_the_estimate_of_a_state_that_it_left(page, show):
    graph = models.entry_costs(np.ones((60, 60), int), goal=(0, 9)).compile(
        heuristic=lambda state: state.row + abs(9 - state.col)
    )
    show(graph)
    assert "guided by a heuristic" in page.inner_text("#remarks")
    id = graph._frontier.ids[0]
    state = graph.state(id)
    find(page, f"id {id}")
    assert f"says that {state['row'] + abs(9 - state['col'])} more" in facts(page)["not expanded"]


def test_negative_costs_are_announced(page, show):
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([(1, 2, 4), (2, 3, -2), (1, 3, 3)])
    show(models.follow_edges(graph, start=1, goal=3, negative=True))
    assert "Some costs are negative" in page.inner_text("#remarks")
    assert texts(page, "#out .standing") == ["on the route", "loses 1"]


def test_a_cut_says_that_its_distances_are_exact_and_what_grey_steps_are(page, show):
    show(models.entry_costs(np.ones((1, 9), int)), around={"row": 0, "col": 1}, radius=1)
    assert "Distances are those of the whole graph." in page.inner_text("#remarks")
    assert "grey steps are not in the cut" in texts(page, "#steps button")[3]
