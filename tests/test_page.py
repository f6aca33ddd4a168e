"""The page, in a real browser."""

import io
import re
from itertools import pairwise
from urllib.request import urlopen

import matplotlib.image
import networkx as nx
import numpy as np
import pytest
from helpers import HOSTILE, hostile_graph, random_model, solved, tool
from playwright.sync_api import expect, sync_playwright
from sights import KEYS, MARBLES, WALLED, board_problem, doubling, maze, roads

from graphmodels import Model, Move, TooLargeError, explore, export_graph, models, solve
from graphmodels.problems import looks
from graphmodels.views import chart, payload

pytestmark = pytest.mark.slow

BLUE, ROUTE, SELECTION = (0x7D, 0xB3, 0xFF), (0xD9, 0x2F, 0x1A), (0x6D, 0x28, 0xD9)


@pytest.fixture(scope="module")
def tab():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=tool("chromium"), args=quiet)
        page, trouble = browser.new_page(), []
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda r: re.match("file:|data:", r.url) or trouble.append(r.url))
        yield page, trouble
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    """Open a graph's page. An error in its script, or a request to a network, fails the test."""
    page, trouble = tab

    def show(graph, width=1280, **cut):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.html"
        export_graph(graph, path, **cut)
        page.set_viewport_size({"width": width, "height": 760})
        page.goto(path.as_uri())
        page.wait_for_selector("#state span")
        return page

    yield show
    found, trouble[:] = trouble[:], []
    assert found == []


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def find(page, text):
    page.fill("#wanted", text)
    press(page, "Enter")


def facts(page):
    return dict(
        zip(*(page.locator(f"#facts {t}").all_inner_texts() for t in ("dt", "dd")), strict=True)
    )


def pixels(page):
    """The map, once it has been drawn."""
    url = page.evaluate(
        "new Promise(requestAnimationFrame).then(() => document.getElementById('map').toDataURL())"
    )
    with urlopen(url) as file:
        return (matplotlib.image.imread(io.BytesIO(file.read()))[..., :3] * 255).round()


def where(page, colour):
    """The x and y of each pixel of the map that has a colour."""
    return np.argwhere((pixels(page) == colour).all(axis=-1))[:, ::-1]


def click(page, point):
    page.click("#map", position=dict(zip("xy", map(float, point), strict=True)))


def test_the_marbles_move(show):
    page = show(solved(13460, MARBLES))
    assert page.text_content("#look").split()[1:3] == ["#R..B#", "#.##.#"]
    press(page, "ArrowRight")
    assert page.inner_text("#step-text").startswith("Step 1 of 2: tilt down")
    assert page.text_content("#look").split()[1:4] == ["#....#", "#.##B#", "#R.O##"]
    page.mouse.move(0, 0)
    page.hover("#map", position=dict(zip("xy", where(page, BLUE).mean(axis=0), strict=True)))
    assert page.inner_text("#hint").endswith("row=2 col=4 · blue marble · unreachable")


def test_the_routes_layers_come_first_and_the_empty_are_folded(show):
    page = show(solved(1194, "2 6/cb0aA1/###d##"))
    assert page.locator("#route-layers button").all_inner_texts() == ["keys=-", "keys=a"]
    assert page.locator("#layers summary").all_inner_texts() == [
        "7 other layers reached",
        "7 other layers with no reachable state",
    ]
    assert page.locator("#layers button:visible").count() == 2


def test_an_event_belongs_to_its_step_and_a_collected_key_goes(show):
    page, events, grids = show(solved(1194, KEYS)), {}, []
    for step in range(10):
        events[step] = facts(page).get("event")
        assert ("collected" in page.inner_text("#step-text")) == (step in (1, 3))
        grids.append(page.text_content("#look"))
        press(page, "ArrowRight")
    assert {step: event for step, event in events.items() if event} == {
        1: "key collected: a",
        2: "door opened: A",
        3: "key collected: b",
        8: "door opened: B",
    }
    assert grids[:4] == ["1B.0aAb", "1B.0.Ab", "1B.0.Ab", "1B.0.A."]
    press(page, "[ [")
    assert page.inner_text("#step-text").startswith("Step 3 of 9")


def test_every_way_to_select_a_state_moves_the_timeline_too(show):
    page = show(solved(2206, "2 4/0011/1010"))

    def seen():
        return page.inner_text("#state"), page.inner_text("#step-text"), page.input_value("#step")

    page.click("#route-layers button:text('broken=1')")
    assert seen() == (
        "broken=1 row=1 col=2",
        "Step 3 of 4: right, cost 1 · total 3 of 4 · wall broken · now broken=1",
        "3",
    )
    here = where(page, SELECTION).mean(axis=0)
    page.click("#out [data-kind=route] button")
    assert seen() == ("broken=1 row=1 col=3", "Step 4 of 4: right, cost 1 · total 4 of 4", "4")
    cell = where(page, SELECTION).mean(axis=0)[0] - here[0]
    click(page, here - np.array([2 * cell, cell]))
    assert seen()[:2] == ("broken=1 row=0 col=0", "The selected state is off the route.")
    assert facts(page)["route"] == "no route passes here"
    assert page.locator("#steps [aria-current=true]").count() == 0
    page.locator("#step").fill("1")
    assert seen()[0] == "broken=0 row=0 col=1"
    assert page.inner_text("#layers [aria-current=true]") == "broken=0"


@pytest.mark.parametrize("seed", [2, 5])
def test_each_states_numbers_and_moves_are_the_graphs(show, seed):
    """With loops, parallel moves, free cycles and fractions."""
    solution = solve(random_model(seed))
    graph, distances, page = solution.graph, solution.distances.ravel(), show(solution)
    read = """id => {
        const all = (selector) => [...document.querySelectorAll(selector)];
        wanted.value = id;
        finder.requestSubmit();
        all("#neighbours .more").forEach((button) => button.click());
        const moves = (side) => all(`#${side} .node`).map((node) => node.ariaLabel);
        return [all("#facts dd").map((fact) => fact.textContent), moves("in"), moves("out")];
    }"""

    def cost(value, otherwise):
        return f"{value:.10g}" if np.isfinite(value) else otherwise

    def spelled(edge, other):
        source, target = graph.id(edge.source), graph.id(edge.target)
        tight = np.isclose(distances[source] + edge.cost, distances[target])
        role = "tight" if tight and np.isfinite(distances[target]) else "not tight"
        role = "on the route" if (source, target) in pairwise(solution.path) else role
        far = f"{graph._numbering.label(other)}; distance: {cost(distances[other], 'unreachable')}"
        return f"{edge.move}, cost {edge.cost:.10g}, {role}: {far}"

    for id in range(graph.n_states):
        told, into, out = page.evaluate(read, id)
        onward = cost(solution.to_goal.ravel()[id], "none can be reached")
        assert told[:2] == [cost(distances[id], "unreachable"), onward]
        assert sorted(into) == sorted(spelled(e, graph.id(e.source)) for e in graph.moves_into(id))
        assert sorted(out) == sorted(spelled(e, graph.id(e.target)) for e in graph.moves_from(id))


def test_a_cut_says_so_opens_inside_and_counts_the_moves_that_it_lost(show):
    field = models.entry_costs(np.ones((9, 9), int))
    page = show(field, around={"row": 2, "col": 6}, radius=1)
    assert page.inner_text("#state") == "row=2 col=6"
    assert "Cut to 5 of 81 states: those within 1 move of row=2 col=6." in page.inner_text("header")
    assert "not in the cut" in page.inner_text("#legend")
    page.click("#out .node")
    assert "3 moves in cut away" in page.inner_text("#in")
    assert "3 moves out cut away" in page.inner_text("#out")

    page = show(field, only="best")
    assert page.inner_text("#in") == "2 moves in cut away"

    page = show(solved(2206, WALLED), only="best")
    assert "Cut to 0 of 30 states" in page.inner_text("header")
    assert "not in the cut" in facts(page)["state"]


def test_the_keyboard_alone_picks_cells_and_follows_moves(show):
    page = show(solved(2206, "3 3/000/010/000"))

    def tab_to(selector):
        for _ in range(30):
            if page.locator(f"{selector}:focus").count():
                return
            press(page, "Tab")
        pytest.fail(f"Tab never comes to {selector}")

    tab_to("#map")
    press(page, "ArrowDown ArrowDown ArrowRight")
    assert page.inner_text("#state") == "broken=0 row=2 col=1"
    tab_to("#out .node")
    press(page, "Enter")
    assert page.inner_text("#state") == "broken=0 row=2 col=2"
    expect(page.locator("#state")).to_be_focused()
    tab_to("#steps button")
    press(page, "Home ArrowDown")
    expect(page.locator("#steps [aria-current=true]")).to_be_focused()
    assert page.input_value("#step") == "1"
    press(page, "/")
    page.keyboard.type("row=1,col=1,broken=1\n")
    assert page.inner_text("#state") == "broken=1 row=1 col=1"


def test_coming_back_finds_everything_as_it_was_left(show):
    page = show(solved(1194, KEYS))
    press(page, ". . . .")
    page.click("#best")

    def seen():
        switches = page.locator("[aria-pressed=true]").all_inner_texts()
        return page.inner_text("main"), page.input_value("#step"), switches, pixels(page).tobytes()

    before = seen()
    page.wait_for_url(re.compile("best=1"))
    page.goto("data:text/html,elsewhere")
    page.go_back()
    page.wait_for_selector("#state span")
    assert seen() == before
    assert before[1:3] == ("4", ["Best routes"])


def luminance(colours):
    linear = np.where(
        colours <= 10, colours / 255 / 12.92, ((colours / 255 + 0.055) / 1.055) ** 2.4
    )
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize(("side", "width"), [(50, 360), (250, 1280)])
def test_a_large_grid_zooms_pans_and_follows_the_route(show, side, width):
    page = show(maze(side), width)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    size = np.array(pixels(page).shape[1::-1])
    page.locator("#step").fill(str(side))
    ring = where(page, SELECTION)
    ring = ring[(np.abs(ring - size / 2) < 30).all(axis=1)]
    assert np.ptp(ring, axis=0).min() >= 26  # in the middle, and large enough for a symbol

    (left, top), (right, bottom) = ring.min(axis=0), ring.max(axis=0)
    light = luminance(pixels(page)[top - 2 : bottom + 3, left - 2 : right + 3]).max()
    assert (light + 0.05) / (luminance(np.array([0x2B, 0x2F, 0x36])) + 0.05) > 7  # against a wall

    def row_and_col_at_the_middle():
        page.hover("#map", position=dict(zip("xy", size / 2 + 1, strict=True)))
        return np.array(re.findall(r"(?:row|col)=(\d+)", page.inner_text("#hint")), int)

    before, box = row_and_col_at_the_middle(), page.locator("#map").bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + size[0] / 2 - 78, box["y"] + size[1] / 2 - 52)
    page.mouse.up()
    assert (row_and_col_at_the_middle() - before).tolist() == [2, 3]
    press(page, "0")
    assert np.abs(row_and_col_at_the_middle() - side / 2).max() <= 1


def test_a_first_look_explains_the_answer_the_symbols_and_the_lines(show):
    page = show(solved(2206, "2 4/0011/1010"))
    assert page.inner_text("h1") == "boj-2206: answer 5"
    remarks = page.inner_text("#remarks")
    assert "cost 4 in 4 moves" in remarks
    assert "Print the fewest cells on a route, both ends included" in remarks
    legend = page.locator("#legend li").all_inner_texts()
    assert {"wall", "route so far", "in other layers", "goal state", "wall broken"} < set(legend)
    assert page.locator("#steps button > :nth-child(3)").all_inner_texts() == list("01234")

    def paper():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    assert (paper(), len(where(page, ROUTE)) > 100) == ("rgb(255, 255, 255)", True)
    page.click("#dark")
    assert (paper(), len(where(page, ROUTE))) == ("rgb(21, 24, 29)", 0)


def test_with_no_route_it_shows_how_far_the_start_gets(show):
    page = show(solved(2206, WALLED))
    assert "reaches 15 of 30 states, up to distance 6, but no goal" in page.inner_text("#remarks")
    assert page.is_hidden("#transport")
    page.click("#steps button:has-text('farthest')")
    assert facts(page)["from the start"] == "6"
    page.click("#steps button:has-text('goal')")
    assert facts(page)["from the start"] == "unreachable"


def test_a_network_is_a_map_by_its_coordinates(show):
    page, spots = show(roads(coordinates=True)), []
    for _ in range(4):
        spots.append(where(page, SELECTION).mean(axis=0))
        press(page, ".")
    assert page.inner_text("#state") == "used=1 node=d"
    east, north, _ = np.diff(spots, axis=0) / (spots[1] - spots[0])[0]
    assert np.allclose([east, north], [[1, 0], [0, -2]], atol=0.05)
    click(page, spots[1])
    assert page.inner_text("#state") == "used=0 node=b"
    press(page, "ArrowLeft")
    assert page.inner_text("#state") == "used=0 node=a"


def test_a_network_too_large_to_lay_out_shows_the_routes_surroundings(show, monkeypatch):
    monkeypatch.setattr(chart, "MAX_LAID_OUT", 30)
    page = show(models.free_edges(nx.path_graph(99), 0, weight=None, start=0, goal=5))
    assert "Of 99 nodes, it draws the 30 nearest the route." in page.inner_text("#remarks")
    find(page, "node=80")
    assert facts(page)["from the start"] == "80"
    assert page.inner_text("#hint") == "The selected node is not among those drawn."


def test_a_puzzle_shows_its_board_and_those_of_its_neighbours(show):
    page = show(
        solved(1525, "1 2 3/4 0 5/7 8 6"),
        around=solved(1525, "1 2 3/4 5 0/7 8 6").solution.states[0],
    )
    assert page.locator("#portrait .token").all_inner_texts() == list("12345786")
    assert page.inner_text("#portrait .changed") == "5"
    assert page.locator("#out .board").count() == 3
    press(page, "ArrowRight")
    assert page.text_content("#look") == "123\n456\n78 "


def test_a_state_whose_look_found_no_room_says_so(show, monkeypatch):
    monkeypatch.setattr(looks, "MAX_DRAWN", 16 * 3)
    page = show(board_problem(lambda case, n: [str(n)]).solve("2")[0])
    press(page, ". .")
    assert page.inner_text("#portrait") == "2"
    page.click("#out .node")
    assert "no room" in page.inner_text("#portrait")


def test_a_partial_graph_claims_nothing_of_its_missing_part(show):
    solution = solve(doubling())
    page = show(solution)
    assert "The graph is partial" in page.inner_text("#remarks")
    assert "to a goal" not in facts(page)
    assert "unexpanded states may add moves in" in page.inner_text("#in")
    id = np.flatnonzero(np.isnan(solution.proven_distances))[0]
    find(page, f"id {id}")
    assert facts(page)["from the start"] == f"at most {solution._from_start[id]:.0f}"
    assert page.inner_text("#out") == "its moves were never asked for"
    assert page.locator("#in [data-kind=tight]").count() == 0


def test_large_numbers_and_one_axis_are_shown_exactly(show):
    def moves(state):
        yield Move("back", state.replace(n=state.n - 1))

    far = 2**60 + 1
    page = show(Model({"n": range(far, far + 3)}, moves, {"n": far + 1}, {"n": far + 2}))
    assert (page.inner_text("h1"), page.inner_text("#state")) == ("no route", f"n={far + 1}")


def test_the_page_keeps_text_as_text(show):
    page = show(hostile_graph())
    assert page.locator("#route-layers button").all_text_contents() == [
        f"mode={t}" for t in HOSTILE
    ]
    assert HOSTILE[1] in page.inner_text("#out")
    assert page.locator("body b:text-is('x')").count() == 0

    def successors(text):
        return [(other, other, 1) for other in [*HOSTILE, "\ud800", "__proto__"]]

    page = show(explore("<img src=x>", successors, goal=HOSTILE[1]))
    assert page.inner_text("#state") == "'<img src=x>'"
    assert page.locator("img").count() == 0

    page = show(board_problem(lambda case, n: [HOSTILE], id=HOSTILE[1]).solve("1")[0])
    assert page.title() == f"{HOSTILE[1]}: answer 1"
    assert page.locator("#portrait .token").all_text_contents() == HOSTILE


def test_a_graph_past_the_limit_is_refused_before_its_edges_are_made(tmp_path, monkeypatch):
    monkeypatch.setattr(payload, "MAX_SIZE", 50)
    graph = models.entry_costs(np.ones((9, 9), int)).compile()
    with pytest.raises(TooLargeError, match=r"has 81 states; .* --around STATE"):
        export_graph(graph, tmp_path / "page.html")
    assert "canonical" not in vars(graph._stored)
    assert export_graph(graph, tmp_path / "page.html", around=0, radius=1)[0].exists()
