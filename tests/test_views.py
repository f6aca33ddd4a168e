"""The drawing, the picture, and the page in a real browser."""

import sys
from xml.etree import ElementTree

import matplotlib.image
import pytest
from helpers import HOSTILE, hostile_graph, solved, tool
from playwright.sync_api import sync_playwright

from graphmodels import GraphModelsError, Model, Move, export_graph, get_problem, solve
from graphmodels.generating.schedule import Batch, trials
from graphmodels.views.terminal import draw


def test_the_drawing_needs_no_colour():
    result = solved(2206, "2 4/0011/1010")
    plain = draw(result)
    assert plain.splitlines() == [
        "0 0 1 1     S v # #",
        "1 0 1 0     # > X G",
        "wall broken at row 1, col 2",
    ]
    assert "\x1b[" in draw(result, colour=True)


def test_the_picture_shows_the_route(tmp_path):
    export_graph(solved(2206, "2 4/0011/1010"), tmp_path / "p.png")
    pixels = (matplotlib.image.imread(tmp_path / "p.png")[..., :3] * 255).round()
    assert (pixels == (0xE8, 0x41, 0x2C)).all(axis=-1).sum() > 500


def test_the_svg_has_a_panel_for_each_layer_titled_in_plain_text(tmp_path):
    export_graph(hostile_graph(), tmp_path / "p.svg")
    texts = set(ElementTree.parse(tmp_path / "p.svg").getroot().itertext())
    assert {f"mode={text}" for text in HOSTILE} <= texts


def test_a_picture_without_matplotlib_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(GraphModelsError, match=r'pip install "\.\[plot\]"'):
        export_graph(hostile_graph(), tmp_path / "p.png")


def test_jupyter_gets_escaped_html():
    graph = hostile_graph()
    assert "&lt;/script&gt;" in graph._repr_html_()
    assert ElementTree.fromstring(solve(graph)._repr_html_()).find(".//polyline") is not None


@pytest.fixture(scope="module")
def browser():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=tool("chromium"), args=quiet)


@pytest.fixture
def show(browser, tmp_path):
    page, trouble = browser.new_page(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or trouble.append(r.url))

    def show(graph):
        export_graph(graph, tmp_path / "page.html")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield show
    page.close()
    assert trouble == []


def test_stepping_crosses_layers_and_clicking_shows_a_state(show):
    page = show(solved(2206, "2 4/0011/1010"))
    for _ in range(3):
        page.click("#next")
    assert page.inner_text("#step-text") == "step 3 of 4: right, cost 1"
    assert page.input_value("select[name=broken]") == "1"
    assert "wall broken" in page.inner_text("#facts")
    page.keyboard.press("ArrowLeft")
    assert page.inner_text("#state") == "broken=0 row=1 col=1"

    page.select_option("select[name=broken]", "1")
    page.click("#grid", position={"x": 5, "y": 5})
    assert (page.inner_text("#state"), page.inner_text("#facts")) == (
        "broken=1 row=0 col=0",
        "distance 2",
    )
    page.click("#out button")
    assert page.inner_text("#state") == "broken=1 row=0 col=1"


def test_the_page_keeps_text_as_text(show):
    page = show(hostile_graph())
    assert page.locator("option").all_text_contents() == HOSTILE
    assert HOSTILE[1] in page.inner_text("#out")
    assert page.locator("b").count() == 0


def test_the_largest_2151_steps_to_its_goal(show):
    problem = get_problem(2151)
    [trial] = trials(problem, 0, Batch("extreme", 3, 1))
    page = show(problem.solve(trial.text)[0])
    page.locator("#step").fill(page.get_attribute("#step", "max"))
    assert page.inner_text("#facts").startswith(f"distance {trial.expected.strip()}, goal")


def test_a_model_with_one_axis_and_no_route_has_a_page(show):
    page = show(
        Model(
            {"n": 3}, lambda s: [Move("back", s.replace(n=s.n - 1))], {"n": 1}, {"n": 2}
        ).compile()
    )
    assert (page.inner_text("h1"), page.inner_text("#state")) == ("no route", "n=1")
    assert page.is_hidden("#route")
