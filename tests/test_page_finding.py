"""How the page turns a place into a state, and how it remembers the states that were selected."""

import re

import networkx as nx
import numpy as np
import pytest
from browser import (
    cell_finder,
    click_map,
    facts,
    find,
    hover_map,
    press,
    selected,
    tab_to,
    texts,
    wait_until_drawn,
)
from helpers import solved
from playwright.sync_api import expect
from sights import DETOUR, KEYS, MARBLES, doubling, maze

from graphmodels import explore, models, solve

pytestmark = pytest.mark.slow

#: For problem 1194. The route takes the key and goes left. The cells on the right are off it.
SIDE_ROOM = "2 5/1A0a./####."


def turning():
    """On a lattice of 3 by 3 with no U-turns, a node has a state for each way into it."""
    lattice = nx.grid_2d_graph(3, 3)
    return solve(models.turns(lattice, None, u_turn=None, start=(0, 0), goal=(2, 2)))


def message(page):
    return page.inner_text("#not-found")


# One rule


def test_a_click_a_hover_a_key_and_find_all_mean_the_same_state(page, show):
    show(solved(1194, SIDE_ROOM))
    middle_of_cell = cell_finder(page, rows=2, cols=5)
    # No state there is reached in the first layer, since the key lies on the way.
    meant = "keys=a row=0 col=4"

    hover_map(page, middle_of_cell(0, 4))
    assert page.inner_text("#hint").startswith(meant)
    click_map(page, middle_of_cell(0, 4))
    assert selected(page) == meant

    find(page, "step 0")
    find(page, "0,4")
    assert selected(page) == meant

    find(page, "step 0")
    page.focus("#map")
    press(page, "ArrowRight ArrowRight")
    assert selected(page) == meant


def test_the_routes_state_comes_first_and_then_the_most_alike(page, show):
    show(solved(2206, "3 4/0000/1110/0000"))
    route_states = {}
    for step in range(6):
        page.fill("#step", str(step))
        route_states[selected(page).split(" ", 1)[1]] = selected(page)
    for broken in (0, 1):
        for cell in ("row=0 col=0", "row=2 col=0", "row=0 col=3"):
            find(page, f"broken={broken} row=2 col=1")
            find(page, cell)
            assert selected(page) == route_states.get(cell, f"broken={broken} {cell}")


def test_find_lands_on_the_routes_own_state_at_each_of_its_nodes(page, show):
    solution = turning()
    show(solution)
    for step, node in reversed(list(enumerate(solution.nodes))):
        for query in (f"node={node}", str(node), f"{node[0]},{node[1]}"):
            find(page, "step 0")
            find(page, query)
            assert facts(page)["route"] == f"step {step} of the route"


def test_no_click_selects_an_unreachable_state(page, show):
    show(solved(13460, MARBLES))
    middle_of_cell = cell_finder(page, rows=5, cols=6)
    for row, col in np.ndindex(5, 6):
        click_map(page, middle_of_cell(row, col))
        assert facts(page)["from the start"] != "unreachable"
    assert "row and col give the cell of the red marble" in page.inner_text("#remarks")


def test_an_unreachable_state_is_selected_when_it_is_asked_for(page, show):
    show(solved(1194, DETOUR))
    opening = selected(page)
    find(page, "1,3")
    assert selected(page) == opening
    assert message(page).startswith("Every state with row=1 col=3 is unreachable.")
    page.click("#not-found button")
    assert selected(page) == "keys=- row=1 col=3"

    find(page, "keys=a row=1 col=2")
    assert selected(page) == "keys=a row=1 col=2"


def test_the_arrow_keys_pass_over_cells_that_are_not_reached(page, show):
    show(solved(1194, "2 3/0#1/..."))
    tab_to(page, "#map")
    press(page, "ArrowRight")
    assert selected(page) == "keys=- row=0 col=2"


# What Find takes


@pytest.mark.parametrize("graph", [lambda: solved(1194, KEYS), turning, doubling])
def test_find_takes_what_the_page_itself_prints(page, show, graph):
    show(graph())
    press(page, ". .")
    state = selected(page)
    printed = [
        state,
        page.inner_text("#hint"),
        page.inner_text("#step-text"),
        facts(page)["state"],
        facts(page)["state"].replace("id ", "id="),
        facts(page)["route"],
    ]
    page.click("#out .node")
    printed.append(page.get_attribute("#in [data-kind=route] .node", "title"))
    for text in printed:
        find(page, "step 0")
        find(page, text)
        assert selected(page) == state, text


def test_find_takes_an_explored_state_without_its_quotes_or_brackets(page, show):
    following = {"hit": "hot dog", "hot dog": (2, 7), (2, 7): 7, 7: "hit"}
    show(explore("hit", lambda state: [("on", following[state], 1)], goal=7))
    for query, state in [
        ("hot dog", "'hot dog'"),
        ("2,7", "(2, 7)"),
        ("7", "7"),
        ("id 0", "'hit'"),
    ]:
        find(page, query)
        assert selected(page) == state


def test_find_takes_what_people_type(page, show):
    show(solved(1194, SIDE_ROOM))
    meant = {
        "goal": "keys=a row=0 col=0",
        "start": "keys=- row=0 col=2",
        "row 1 col 4": "keys=a row=1 col=4",
        "keys=A row=0 col=2": "keys=a row=0 col=2",
        "keys=- · distance 0": "keys=- row=0 col=2",
        "keys=a · distance 2": "keys=a row=0 col=2",
    }
    for query, state in meant.items():
        find(page, query)
        assert selected(page) == state, query
    press(page, "Escape .")
    assert selected(page) == "keys=a row=0 col=1"


def test_find_takes_streets_in_any_order_and_without_accents(page, show):
    town = nx.Graph()
    for ends, name in {"ab": "Yrjönkatu", "bc": "Bulevardi", "cd": "Bulevardinkuja"}.items():
        town.add_edge(*ends, name=name)
    show(models.follow_edges(town, None, start="a", goal="d"))
    for query in ("Bulevardi / Yrjönkatu", "yrjo/bulevardi"):
        find(page, "start")
        find(page, query)
        assert selected(page) == "node=b"
    find(page, "Bule")  # Two streets begin so.
    assert message(page).startswith("Not here")


def test_a_number_that_names_no_node_is_not_taken_for_an_id(page, show):
    show(models.follow_edges(nx.path_graph([10, 20, 30]), None, start=10, goal=30))
    find(page, "2")
    assert selected(page) == "node=10"
    assert "for an id, type “id 2”" in message(page)


@pytest.mark.parametrize(
    ("query", "beginning"),
    [
        ("row=0 col=99", "Not here: the graph has no state with row=0 col=99."),
        ("5,5", "Not here"),
        ("id 9999", "Not here"),
        ("step 99", "Not here"),
        ("colour=red", "Not understood"),
        ("what now", "Not understood"),
        ("row=", "Not understood"),
        ("", "Not understood"),
    ],
)
def test_find_tells_not_here_from_not_understood_within_the_window(page, show, query, beginning):
    show(solved(1194, KEYS))
    find(page, query)
    assert message(page).startswith(beginning)
    expect(page.locator("#not-found")).to_be_in_viewport(ratio=1)


def test_a_board_keeps_its_leading_zero(page, show):
    result = solved(1525, "0 1 3/4 2 5/7 8 6")
    show(result, around=result.solution.states[0])
    assert "board=013425786" in selected(page)
    assert "board=013425786" in page.inner_text("#remarks")
    for query in ("board=13425786", "0 1 3 4 2 5 7 8 6"):
        find(page, "step 1")
        find(page, query)
        assert facts(page)["from the start"] == "0"


# Back and Forward


def test_back_and_forward_walk_through_the_selections(page, show):
    show(solved(1194, SIDE_ROOM))
    visited = [selected(page)]
    for query in ("1,4", "0,1"):
        find(page, query)
        visited.append(selected(page))
    # A run of steps is one entry, even if it is left at once.
    page.focus("#back")
    press(page, ", , ,")
    visited.append(selected(page))
    page.click("#out .node")
    visited.append(selected(page))

    for state in reversed(visited[:-1]):
        page.go_back()
        expect(page.locator("#state")).to_have_text(state)
    for state in visited[1:]:
        page.go_forward()
        expect(page.locator("#state")).to_have_text(state)


def test_back_restores_the_layers_but_not_the_theme(page, show):
    show(maze(50))
    page.click("#route-layers button >> nth=-1")
    page.click("#dark")
    assert page.get_attribute("#merged", "aria-pressed") == "false"
    page.go_back()
    expect(page.locator("#merged")).to_have_attribute("aria-pressed", "true")
    assert "Dark" in texts(page, "[aria-pressed=true]")


@pytest.mark.parametrize("id", ["9999", "", "x"])
def test_a_link_to_a_state_that_the_page_lacks_says_so(page, show, id):
    show(solved(1194, KEYS))
    address = re.sub("#.*", "", page.url)
    page.goto("data:text/html,elsewhere")
    page.goto(f"{address}#state={id}")
    wait_until_drawn(page)
    assert "which is not here" in page.inner_text("#notice")
    press(page, ".")
    assert page.inner_text("#notice") == ""
