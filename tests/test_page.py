"""The page, in a real browser."""

import re
from collections import defaultdict
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from browser import (
    BLUE_MARBLE,
    ROUTE,
    SELECTION,
    WALL,
    cell_in_the_middle,
    click_map,
    contrast_ratio,
    facts,
    find,
    hover_map,
    luminance,
    map_pixels,
    middle_of,
    middle_of_map,
    points_of,
    press,
    selected_point,
    tab_to,
    texts,
    wait_until_drawn,
)
from helpers import HOSTILE, hostile_graph, random_model, solved
from playwright.sync_api import expect
from sights import KEYS, MARBLES, WALLED, board_problem, doubling, maze, roads

from graphmodels import Model, Move, TooLargeError, explore, export_graph, models, solve
from graphmodels.problems import looks
from graphmodels.views import chart, payload

pytestmark = pytest.mark.slow

#: The width of a cell, in pixels, while the map follows the selected state.
FOLLOWING_CELL_WIDTH = 26

#: An input of boj-2206. Its route has four moves, and the third breaks a wall.
ONE_WALL_TO_BREAK = "2 4/0011/1010"

#: The text that would end the page's script and make a bold "x", if it were read as markup.
MARKUP = HOSTILE[1]


# Opening a page


def test_a_first_look_explains_the_answer_the_symbols_and_the_lines(page, show):
    show(solved(2206, ONE_WALL_TO_BREAK))
    assert page.inner_text("h1") == "boj-2206: answer 5"
    remarks = page.inner_text("#remarks")
    assert "cost 4 in 4 moves" in remarks
    assert "Print the fewest cells on a route, both ends included" in remarks
    legend = set(texts(page, "#legend li"))
    assert {"wall", "route", "route in other layers", "goal state", "later: wall broken"} < legend
    costs_so_far = texts(page, "#steps button > :nth-child(3)")
    assert costs_so_far == ["0", "1", "2", "3", "4"]


def test_the_dark_theme_changes_both_the_page_and_the_map(page, show):
    show(solved(2206, ONE_WALL_TO_BREAK))
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert len(points_of(page, ROUTE)) > 100
    page.click("#dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 24, 29)")
    assert len(points_of(page, ROUTE)) == 0


def test_with_no_route_it_shows_how_far_the_start_gets(page, show):
    show(solved(2206, WALLED))
    assert "reaches 15 of 30 states, up to distance 6, but no goal" in page.inner_text("#remarks")
    expect(page.locator("#timeline")).to_have_css("display", "none")
    page.click("#steps button:has-text('farthest')")
    assert facts(page)["from the start"] == "6"
    page.click("#steps button:has-text('goal')")
    assert facts(page)["from the start"] == "unreachable"


def test_the_routes_layers_come_first_and_the_empty_are_folded(page, show):
    show(solved(1194, "2 6/cb0aA1/###d##"))
    assert texts(page, "#route-layers button") == ["keys=-", "keys=a"]
    assert texts(page, "#layers summary") == [
        "7 other layers reached",
        "7 other layers with no reachable state",
    ]
    assert page.locator("#layers button:visible").count() == 2


# Selecting states


def test_an_event_belongs_to_its_step_and_a_collected_key_goes(page, show):
    show(solved(1194, KEYS))
    events = {}
    grids = []
    for step in range(10):
        step_facts = facts(page)
        if "event" in step_facts:
            events[step] = step_facts["event"]
        collects_key = step in (1, 3)
        assert ("collected" in page.inner_text("#step-text")) == collects_key
        grids.append(page.text_content("#look"))
        press(page, "ArrowRight")
    assert events == {
        1: "key collected: a",
        2: "door opened: A",
        3: "key collected: b",
        8: "door opened: B",
    }
    assert grids[:4] == ["1B.0aAb", "1B.0.Ab", "1B.0.Ab", "1B.0.A."]

    press(page, "[ [")  # Two events back from the last step.
    assert page.inner_text("#step-text").startswith("Step 3 of 9")


def test_every_way_to_select_a_state_moves_the_timeline_too(page, show):
    show(solved(2206, ONE_WALL_TO_BREAK))

    page.click("#route-layers button:text('broken=1')")
    assert page.inner_text("#state") == "broken=1 row=1 col=2"
    assert page.inner_text("#step-text") == (
        "Step 3 of 4: right, cost 1 · total 3 of 4 · wall broken · now broken=1"
    )
    assert page.input_value("#step") == "3"
    wall_x, wall_y = selected_point(page)

    page.click("#out [data-kind=route] button")
    assert page.inner_text("#state") == "broken=1 row=1 col=3"
    assert page.inner_text("#step-text") == "Step 4 of 4: right, cost 1 · total 4 of 4"
    assert page.input_value("#step") == "4"
    goal_x, _ = selected_point(page)

    cell_width = goal_x - wall_x
    click_map(page, (wall_x - 2 * cell_width, wall_y))
    assert page.inner_text("#state") == "broken=1 row=1 col=0"
    assert page.inner_text("#step-text") == "The selected state is off the route."
    assert facts(page)["route"] == "no way from a start to a goal passes here"
    assert page.locator("#steps [aria-current=true]").count() == 0

    page.fill("#step", "1")
    assert page.inner_text("#state") == "broken=0 row=0 col=1"
    assert page.inner_text("#layers [aria-current=true]") == "broken=0"


def test_the_keyboard_alone_picks_cells_and_follows_moves(page, show):
    show(solved(2206, "3 3/000/010/000"))

    tab_to(page, "#map")
    press(page, "ArrowDown ArrowDown ArrowRight")
    assert page.inner_text("#state") == "broken=0 row=2 col=1"

    tab_to(page, "#out .node")
    press(page, "Enter")
    assert page.inner_text("#state") == "broken=0 row=2 col=2"
    expect(page.locator("#state")).to_be_focused()

    tab_to(page, "#steps button")
    press(page, "Home ArrowDown")
    expect(page.locator("#steps [aria-current=true]")).to_be_focused()
    assert page.input_value("#step") == "1"

    press(page, "/")
    page.keyboard.type("row=1,col=1,broken=1\n")
    assert page.inner_text("#state") == "broken=1 row=1 col=1"


def test_coming_back_finds_everything_as_it_was_left(page, show):
    def appearance():
        return {
            "text": page.inner_text("main"),
            "step": page.input_value("#step"),
            "switches": texts(page, "[aria-pressed=true]"),
            "map": map_pixels(page).tobytes(),
        }

    show(solved(1194, KEYS))
    press(page, ". . . .")
    page.click("#best")
    before = appearance()
    assert before["step"] == "4"
    assert before["switches"] == ["Best routes"]

    page.wait_for_url(re.compile("best=1"))
    page.goto("data:text/html,elsewhere")
    page.go_back()
    wait_until_drawn(page)
    assert appearance() == before


# The selected state and its neighbours

#: Selects the state with an id, and returns its facts and the descriptions of all its moves.
#: It runs in the browser, since a call from Python for each of these steps would be slow.
INSPECT_STATE = """id => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    document.getElementById("query").value = `id ${id}`;
    document.getElementById("finder").requestSubmit();
    for (const button of all("#neighbours .more")) button.click();
    return {
        facts: all("#facts dd").map((fact) => fact.textContent),
        in: all("#in .node").map((node) => node.ariaLabel),
        out: all("#out .node").map((node) => node.ariaLabel),
    };
}"""


def cost_text(cost, *, if_infinite):
    return f"{cost:.10g}" if np.isfinite(cost) else if_infinite


def standing_of(extra_cost, *, if_none, if_some):
    return if_none if np.isclose(extra_cost, 0) else if_some.format(f"{extra_cost:.10g}")


def moves_by_state(solution):
    """Return what a screen reader should say of each move, by side and by state.

    It is worked out from the solution's distances alone.
    """
    graph = solution.graph
    distances = solution.distances.ravel()
    to_goal = solution.to_goal.ravel()
    route_moves = dict(zip(pairwise(solution.path), solution.moves, strict=True))
    edges = graph.edge_columns(parallel=True)
    described = defaultdict(list)
    for source, target, move, cost in zip(*edges.values(), strict=True):
        way_in = way_on = ""
        if np.isfinite(distances[source]):
            extra_cost = distances[source] + cost - distances[target]
            way_in = standing_of(extra_cost, if_none=", a cheapest way in", if_some=", {} more")
        if np.isfinite(to_goal[target]):
            loss = cost + to_goal[target] - to_goal[source]
            way_on = standing_of(loss, if_none=", loses nothing", if_some=", loses {}")
        elif np.isfinite(to_goal[source]):
            way_on = ", no goal after it"
        if route_moves.get((source, target)) == move:
            way_in = way_on = ", on the route"

        sides = [("in", target, source, way_in), ("out", source, target, way_on)]
        for side, state, neighbour, standing in sides:
            label = graph._numbering.label(neighbour)
            distance = "unreachable"
            if np.isfinite(distances[neighbour]):
                distance = f"distance {distances[neighbour]:.10g}"
            text = f"{move}, cost {cost:.10g}{standing}: {label}; {distance}"
            described[side, state].append(text)
    return described


@pytest.mark.parametrize("seed", [2, 5])
def test_each_states_numbers_and_moves_are_the_graphs(page, show, seed):
    # Between them, these graphs have loops, parallel moves, free cycles and fractional costs.
    solution = solve(random_model(seed))
    graph = solution.graph
    show(solution)
    moves = moves_by_state(solution)
    for id in range(graph.n_states):
        shown = page.evaluate(INSPECT_STATE, id)

        from_start = cost_text(solution.distances.ravel()[id], if_infinite="unreachable")
        to_goal = cost_text(solution.to_goal.ravel()[id], if_infinite="none can be reached")
        assert shown["facts"][:2] == [from_start, to_goal]

        assert sorted(shown["in"]) == sorted(moves["in", id])
        assert sorted(shown["out"]) == sorted(moves["out", id])


#: Returns the start, the middle and the end of an SVG path, each as x and y in the window.
POINTS_OF_PATH = """path => [0, 0.5, 1].map((share) => {
    const point = path.getPointAtLength(share * path.getTotalLength());
    const { x, y } = point.matrixTransform(path.getScreenCTM());
    return [x, y];
})"""


def test_arrows_point_from_a_source_to_the_state_and_on_to_a_target(page, show):
    show(board_problem(look=None).solve("2")[0])  # It counts upwards, one at a time.
    press(page, ".")
    assert texts(page, "#in .label") == ["0"]
    assert texts(page, "#out .label") == ["2"]

    # An arrowhead is one path, which goes from a corner to the tip and on to the other corner.
    head_in, head_out = page.locator("#arrows .head").all()

    (_, corner_y), (_, tip_y), _ = head_in.evaluate(POINTS_OF_PATH)
    state_top = page.locator("#state").bounding_box()["y"]
    assert corner_y < tip_y
    assert tip_y == pytest.approx(state_top, abs=3)

    (corner_x, _), (tip_x, _), _ = head_out.evaluate(POINTS_OF_PATH)
    target_left = page.locator("#out .node").bounding_box()["x"]
    assert corner_x < tip_x
    assert tip_x == pytest.approx(target_left, abs=3)


# The map of a grid


def test_rows_go_down_the_map_and_columns_go_right(page, show):
    show(solved(2206, "3 3/001/000/000"))  # The only wall is at row=0 col=2.
    wall = middle_of(page, WALL)
    first_x, first_y = selected_point(page)
    page.fill("#step", "4")
    assert page.inner_text("#state").endswith("row=2 col=2")
    last_x, last_y = selected_point(page)
    assert first_x < last_x
    assert first_y < last_y

    # The cells are painted apart from the markers, so check that the two agree.
    assert wall == pytest.approx([last_x, first_y], abs=5)


@pytest.mark.parametrize(("side", "width"), [(50, 360), (250, 1280)])
def test_a_large_grid_fits_the_window_and_zooms_in_on_the_selected_step(page, show, side, width):
    show(maze(side), width=width)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    page.fill("#step", str(side))  # About half way along the route.

    outline = points_of(page, SELECTION)
    assert np.ptp(outline, axis=0).min() >= FOLLOWING_CELL_WIDTH

    # The outline has a light border, which shows against a wall. WCAG's strictest ratio is 7.
    left, top = outline.min(axis=0) - 2
    right, bottom = outline.max(axis=0) + 2
    with_border = map_pixels(page)[top : bottom + 1, left : right + 1]
    assert contrast_ratio(light=luminance(with_border).max(), dark=luminance(WALL)) > 7


@pytest.mark.parametrize(("side", "width"), [(50, 360), (250, 1280)])
def test_a_large_grid_pans_by_dragging_and_fits_again(page, show, side, width):
    show(maze(side), width=width)
    page.fill("#step", str(side))  # This zooms in, about half way along the route.
    before = cell_in_the_middle(page)

    # Drag the map from its middle, three cells to the left and two cells up.
    box = page.locator("#map").bounding_box()
    x, y = middle_of_map(page)
    page.mouse.down()
    page.mouse.move(
        box["x"] + x - 3 * FOLLOWING_CELL_WIDTH, box["y"] + y - 2 * FOLLOWING_CELL_WIDTH
    )
    page.mouse.up()
    assert (cell_in_the_middle(page) - before).tolist() == [2, 3]

    press(page, "0")
    assert cell_in_the_middle(page) == pytest.approx([side / 2, side / 2], abs=1)


# The map of a network


def test_a_network_is_a_map_by_its_coordinates(page, show):
    show(roads(coordinates=True))
    points = {}
    for node in "abcd":
        points[node] = selected_point(page)
        press(page, ".")
    assert page.inner_text("#state") == "used=1 node=d"

    # b is one unit east of a, and c is two units north of b. North is up, where y is less.
    east = points["b"] - points["a"]
    north = points["c"] - points["b"]
    unit = np.linalg.norm(east)
    assert east / unit == pytest.approx([1, 0], abs=0.05)
    assert north / unit == pytest.approx([0, -2], abs=0.05)

    click_map(page, points["b"])
    assert page.inner_text("#state") == "used=0 node=b"
    press(page, "ArrowLeft")
    assert page.inner_text("#state") == "used=0 node=a"


def test_a_directed_link_has_its_arrowhead_at_its_target(page, show):
    # Four nodes from west to east. The route ends at node 1, and so does not cover the last link.
    network = nx.path_graph(4, create_using=nx.DiGraph)
    nx.set_node_attributes(network, {node: (node, 0) for node in network}, "pos")
    show(models.free_edges(network, 0, weight=None, start=0, goal=1))
    first_x, y = selected_point(page).round().astype(int)
    press(page, ".")
    second_x, _ = selected_point(page).round().astype(int)
    link_length = second_x - first_x
    source_x = first_x + 2 * link_length
    target_x = first_x + 3 * link_length
    is_drawn = map_pixels(page)[..., 3] > 0

    def thickness_of_link(x):
        return np.count_nonzero(is_drawn[y - 10 : y + 10, x])

    # A node's radius is 17 pixels, and an arrowhead is widest about 9 pixels beyond that.
    assert thickness_of_link(source_x + 26) <= 3
    assert thickness_of_link(target_x - 26) >= 6


def test_a_network_too_large_to_lay_out_shows_the_routes_surroundings(page, show, monkeypatch):
    monkeypatch.setattr(chart, "MAX_LAID_OUT", 30)
    show(models.free_edges(nx.path_graph(99), 0, weight=None, start=0, goal=5))
    assert "Of 99 nodes, it draws the 30 nearest the route." in page.inner_text("#remarks")
    find(page, "node=80")
    assert facts(page)["from the start"] == "80"
    assert page.inner_text("#hint") == "The selected node is not among those drawn."


# The looks of states


def test_the_marbles_move(page, show):
    show(solved(13460, MARBLES))
    assert page.text_content("#look").split()[1:3] == ["#R..B#", "#.##.#"]
    press(page, "ArrowRight")
    assert page.inner_text("#step-text").startswith("Step 1 of 2: tilt down")
    assert page.text_content("#look").split()[1:4] == ["#....#", "#.##B#", "#R.O##"]

    page.mouse.move(0, 0)  # An earlier test may have left the mouse on the map.
    hover_map(page, middle_of(page, BLUE_MARBLE))
    assert page.inner_text("#hint").endswith("row=2 col=4 · blue marble · unreachable")


def test_a_puzzle_shows_its_board_and_those_of_its_neighbours(page, show):
    two_moves_from_goal = solved(1525, "1 2 3/4 0 5/7 8 6")
    one_move_from_goal = solved(1525, "1 2 3/4 5 0/7 8 6")
    show(two_moves_from_goal, around=one_move_from_goal.solution.states[0])
    assert texts(page, "#portrait .token") == list("12345786")
    assert page.inner_text("#portrait .changed") == "5"
    assert page.locator("#out .board").count() == 3
    press(page, "ArrowRight")
    assert page.text_content("#look") == "123\n456\n78 "


def test_a_state_whose_look_found_no_room_says_so(page, show, monkeypatch):
    # A look takes the room of at least 16 cells, so only the route's three states get theirs.
    monkeypatch.setattr(looks, "MAX_DRAWN", 16 * 3)
    problem = board_problem(look=lambda case, n: [str(n)])
    show(problem.solve("2")[0])
    press(page, ". .")
    assert page.inner_text("#portrait") == "2"
    page.click("#out .node")
    assert "no room" in page.inner_text("#portrait")


# Cuts, partial graphs and large graphs


def open_field():
    """Return a grid of 9 by 9 cells with no walls."""
    return models.entry_costs(np.ones((9, 9), dtype=int))


def test_a_cut_says_so_opens_inside_and_counts_the_moves_that_it_lost(page, show):
    show(open_field(), around={"row": 2, "col": 6}, radius=1)
    assert page.inner_text("#state") == "row=2 col=6"
    assert "Cut to 5 of 81 states: those within 1 move of row=2 col=6." in page.inner_text("header")
    assert "not in the cut" in page.inner_text("#legend")
    page.click("#out .node")
    assert "the cut lacks 3 moves in" in page.inner_text("#in")
    assert "the cut lacks 3 moves out" in page.inner_text("#out")


def test_a_cut_to_the_best_routes_loses_the_moves_back_to_the_start(page, show):
    show(open_field(), only="best")
    assert page.inner_text("#in") == "the cut lacks 2 moves in"


def test_an_empty_cut_opens_on_a_state_outside_it(page, show):
    show(solved(2206, WALLED), only="best")
    assert "Cut to 0 of 30 states" in page.inner_text("header")
    assert "not in the cut" in facts(page)["state"]


def test_a_partial_graph_claims_nothing_of_its_missing_part(page, show):
    solution = solve(doubling())
    show(solution)
    assert "The graph is partial" in page.inner_text("#remarks")
    assert "to a goal" not in facts(page)
    assert "unexpanded states may add moves in" in page.inner_text("#in")

    unproven = np.flatnonzero(np.isnan(solution.proven_distances))[0]
    find(page, f"id {unproven}")
    assert facts(page)["from the start"] == f"at most {solution._from_start[unproven]:.0f}"
    assert page.inner_text("#out") == "its moves were never asked for"
    # Its one move in may yet be the cheapest, so it is called neither that nor worse.
    assert page.locator("#in [data-kind=unknown]").count() == 1
    assert texts(page, "#in .standing") == []
    assert "best known way to the selected state" in texts(page, "#legend li")


def test_a_graph_past_the_limit_is_refused_before_its_edges_are_made(tmp_path, monkeypatch):
    monkeypatch.setattr(payload, "MAX_SIZE", 50)
    graph = open_field().compile()
    with pytest.raises(TooLargeError, match=r"has 81 states; .* --around STATE"):
        export_graph(graph, tmp_path / "page.html")
    assert "canonical" not in vars(graph._moves)  # That property caches the list of edges.

    [path] = export_graph(graph, tmp_path / "page.html", around=0, radius=1)
    assert path.exists()


# Numbers and text are shown as they are


def test_large_numbers_and_one_axis_are_shown_exactly(page, show):
    def moves(state):
        yield Move("back", state.replace(n=state.n - 1))

    large = 2**60 + 1  # A JavaScript number would round it.
    axes = {"n": range(large, large + 3)}
    start = {"n": large + 1}
    goal = {"n": large + 2}
    show(Model(axes, moves, start, goal))
    assert page.inner_text("h1") == "no route"
    assert page.inner_text("#state") == f"n={large + 1}"


def test_the_names_of_values_and_moves_stay_text(page, show):
    show(hostile_graph())
    layers = page.locator("#route-layers button").all_text_contents()
    assert layers == [f"mode={text}" for text in HOSTILE]
    assert MARKUP in page.inner_text("#out")
    assert page.locator("body b:text-is('x')").count() == 0


def test_the_labels_of_explored_states_stay_text(page, show):
    lone_surrogate = "\ud800"
    labels = [*HOSTILE, lone_surrogate, "__proto__"]

    def successors(state):
        return [(label, label, 1) for label in labels]

    show(explore("<img src=x>", successors, goal=MARKUP))
    assert page.inner_text("#state") == "'<img src=x>'"
    assert page.locator("img").count() == 0


def test_the_title_and_the_symbols_of_a_look_stay_text(page, show):
    problem = board_problem(look=lambda case, n: [HOSTILE], id=MARKUP)
    show(problem.solve("1")[0])
    assert page.title() == f"{MARKUP}: answer 1"
    assert page.locator("#portrait .token").all_text_contents() == HOSTILE
