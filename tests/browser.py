"""Using a page in a real browser, and reading what it shows."""

import base64
import io
import re
from itertools import count

import matplotlib.image
import numpy as np
import pytest
from helpers import tool
from playwright.sync_api import sync_playwright

from graphmodels import export_graph

# Colours on the map in the light theme, as red, green and blue.
BLUE_MARBLE = (0x7D, 0xB3, 0xFF)
ROUTE = (0xD9, 0x2F, 0x1A)
SELECTION = (0x6D, 0x28, 0xD9)
THEIRS = (0x12, 0x3A, 0x9C)
WAY = (0xB7, 0x9C, 0xF5)
EVENT = (0xFF, 0xC5, 0x3D)
WALL = (0x2B, 0x2F, 0x36)

#: These keep Chromium itself off the network.
BROWSER_OPTIONS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser_tab():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=tool("chromium"), args=BROWSER_OPTIONS)
        yield browser.new_page()
        browser.close()


@pytest.fixture
def page(browser_tab):
    """The browser's tab. An error in a script, or a request to a network, fails the test."""
    faults = []

    def note_error(error):
        faults.append(error)

    def note_request(request):
        if not request.url.startswith(("file:", "data:")):
            faults.append(request.url)

    browser_tab.on("pageerror", note_error)
    browser_tab.on("request", note_request)
    yield browser_tab
    browser_tab.remove_listener("pageerror", note_error)
    browser_tab.remove_listener("request", note_request)
    assert faults == []


@pytest.fixture
def show(page, tmp_path):
    """A function that exports a graph, and opens its page in the tab."""
    file_numbers = count()

    def show(graph, *, width=1280, height=760, **options):
        path = tmp_path / f"{next(file_numbers)}.html"
        export_graph(graph, path, **options)
        page.set_viewport_size({"width": width, "height": height})
        page.goto(path.as_uri())
        wait_until_drawn(page)

    return show


# Using the page


def wait_until_drawn(page):
    page.wait_for_selector("#state span")


def press(page, keys):
    """Press keys, whose names are separated by spaces."""
    for key in keys.split():
        page.keyboard.press(key)


def tab_to(page, selector):
    """Press Tab until an element has the focus."""
    most_presses = 30
    for _ in range(most_presses):
        if page.locator(f"{selector}:focus").count():
            return
        press(page, "Tab")
    pytest.fail(f"Tab never comes to {selector}")


def find(page, query):
    page.fill("#query", query)
    press(page, "Enter")


def selected(page):
    return page.inner_text("#state")


def click_map(page, point):
    x, y = point
    page.click("#map", position={"x": float(x), "y": float(y)})


def hover_map(page, point):
    x, y = point
    page.hover("#map", position={"x": float(x), "y": float(y)})


# Reading the page


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


def facts(page):
    """Return what the page says of the selected state, by the name of each fact."""
    return dict(zip(texts(page, "#facts dt"), texts(page, "#facts dd"), strict=True))


def map_pixels(page):
    """Return the drawn map, with each pixel as red, green, blue and opacity from 0 to 255."""
    url = page.evaluate(
        "new Promise(requestAnimationFrame).then(() => document.getElementById('map').toDataURL())"
    )
    png = base64.b64decode(url.removeprefix("data:image/png;base64,"))
    return np.round(matplotlib.image.imread(io.BytesIO(png)) * 255)


def points_of(page, colour):
    """Return the x and y of each pixel of the map that has a colour. y grows downwards."""
    has_colour = (map_pixels(page)[..., :3] == colour).all(axis=-1)
    ys, xs = np.nonzero(has_colour)
    return np.column_stack([xs, ys])


def middle_of(page, colour):
    """Return the x and y of the middle of what the map draws in a colour."""
    return points_of(page, colour).mean(axis=0)


def selected_point(page):
    """Return the x and y of the selected state on the map.

    The state must be on the route. The path to any other state has the selection's colour too.
    """
    outline = points_of(page, SELECTION)
    # Markers cover some of the outline, which would shift its mean.
    return (outline.min(axis=0) + outline.max(axis=0)) / 2


def cell_finder(page, *, rows, cols):
    """Return a function that gives the x and y of a cell, on a grid that is shown whole."""
    is_painted = map_pixels(page)[..., 3] > 0
    # The rulers and the markers reach beyond the grid, but fill no long stretch of pixels.
    ys = np.flatnonzero(is_painted.sum(axis=1) >= 0.9 * is_painted.sum(axis=1).max())
    xs = np.flatnonzero(is_painted.sum(axis=0) >= 0.9 * is_painted.sum(axis=0).max())
    cell_size = np.array([np.ptp(xs) / cols, np.ptp(ys) / rows])
    return lambda row, col: [xs[0], ys[0]] + cell_size * [col + 0.5, row + 0.5]


def is_drawn_near(page, colour, point, *, within=12):
    """Say whether the map has a colour within some pixels of a point."""
    gaps = np.linalg.norm(points_of(page, colour) - point, axis=1)
    return bool((gaps <= within).any())


def middle_of_map(page):
    height, width, _ = map_pixels(page).shape
    return np.array([width, height]) / 2


def cell_in_the_middle(page):
    """Move the mouse to the middle of the map, and return the hint's row and column."""
    hover_map(page, middle_of_map(page) + 1)
    numbers = re.findall(r"(?:row|col)=(\d+)", page.inner_text("#hint"))
    return np.array(numbers, dtype=int)


def luminance(colours):
    """Return the relative luminance of sRGB colours, by the formula of WCAG 2."""
    shares = np.asarray(colours)[..., :3] / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def contrast_ratio(*, light, dark):
    """Return the contrast between two luminances, by the formula of WCAG 2."""
    return (light + 0.05) / (dark + 0.05)
