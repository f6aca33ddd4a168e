"""Where the parts of the page lie: on a large grid, and on a phone."""

import numpy as np
import pytest
from browser import ROUTE, cell_in_the_middle, facts, find, points_of, selected_point
from helpers import solved
from playwright.sync_api import expect
from sights import KEYS, maze

pytestmark = pytest.mark.slow

#: What a phone's browser leaves of its screen, in pixels.
PHONE = {"width": 390, "height": 664}


# Large grids


def test_a_large_grid_opens_with_its_whole_route_as_one_line(page, show):
    show(maze(200))
    route = points_of(page, ROUTE)
    # It runs from corner to corner, so a line with no gaps has a pixel in nearly every row.
    rows = np.unique(route[:, 1])
    assert np.ptp(rows) > 250
    assert len(rows) > 0.95 * np.ptp(rows)


@pytest.mark.parametrize("size", [{}, PHONE])
def test_the_minimap_never_covers_the_selection(page, show, size):
    show(maze(120), **size)
    for corner in ("0,0", "119,119", "60,60"):
        find(page, corner)
        x, y = selected_point(page)
        frame = page.locator("#map").bounding_box()
        topmost = page.evaluate(
            "([x, y]) => document.elementFromPoint(x, y).id", [frame["x"] + x, frame["y"] + y]
        )
        assert topmost == "map"
        expect(page.locator("#minimap")).to_be_visible()


def test_a_click_on_the_minimap_moves_the_view(page, show):
    show(maze(120))
    page.fill("#step", "1")
    minimap = page.locator("#minimap")
    expect(minimap).to_be_visible()
    box = minimap.bounding_box()
    minimap.click(position={"x": box["width"] * 0.25, "y": box["height"] * 0.75})
    assert cell_in_the_middle(page) == pytest.approx([90, 30], abs=2)


def test_a_slow_click_on_a_step_is_not_lost_during_play(page, show):
    show(maze(120), height=1400)  # The list then has no need to scroll.
    box = page.locator("#steps li").nth(1).bounding_box()  # The row of step 0 stays at the top.
    page.click("#play")
    expect(page.locator("#step")).not_to_have_value("0")
    page.mouse.click(box["x"] + 50, box["y"] + 8, delay=350)  # as long as several steps
    assert facts(page)["route"] == "step 0 of the route"
    assert page.inner_text("#play") == "Play"


def test_the_map_keeps_its_size_while_the_legend_changes(page, show):
    show(solved(1194, "2 7/1B.0aAb/##...##"))
    before = page.locator("#map").bounding_box()
    page.click("#best")
    find(page, "1,3")
    assert page.locator("#map").bounding_box() == before


# Phones


@pytest.mark.parametrize("route", [None, [(0, 0), (0, 1), (0, 2)]])
def test_a_phone_shows_the_map_the_step_and_the_layers_at_once(page, show, route):
    show(solved(2206, "2 4/0110/0010"), route=route, **PHONE)
    page.fill("#step", "3")
    for part in ("#map", "#step-text", "#step", "#layers [aria-current=true]"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    is_sliced = page.eval_on_selector("#step-text", "text => text.scrollHeight > text.clientHeight")
    assert not is_sliced
    assert page.evaluate("scrollY") == 0
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_on_a_phone_the_map_stays_in_view_beside_the_moves(page, show):
    show(solved(1194, KEYS), **PHONE)
    page.locator("#refused").scroll_into_view_if_needed()
    expect(page.locator("#map")).to_be_in_viewport(ratio=1)


def test_the_map_does_not_trap_scrolling(page, show):
    show(solved(1194, KEYS), **PHONE)
    expect(page.locator("#map")).to_have_css("touch-action", "pan-y")
    page.hover("#map")
    page.mouse.wheel(0, 200)
    page.wait_for_function("scrollY > 0")

    # Once there is somewhere to pan to, a finger pans.
    page.click("#zoom-in")
    expect(page.locator("#map")).to_have_css("touch-action", "none")
