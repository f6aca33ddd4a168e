"""The rules of docs/internals.md: which way imports point, and where each rule has its home."""

import ast
import re
from collections import Counter

import pytest
from helpers import ROOT

PACKAGE = ROOT / "graphmodels"
SOURCES = sorted(PACKAGE.rglob("*.py"))

#: A room may import only from those on earlier lines.
LAYERS = [
    "errors arrays limits pool portable",
    "text decoding writing sheets",
    "shell",
    "modeling",
    "places",
    "solving models inputs",
    "compare",
    "problems movingai",
    "views generating running",
    "checking formats packages",
    "cli",
    "__main__",
]
RANK = {room: rank for rank, line in enumerate(LAYERS) for room in line.split()}


def name_of(path):
    """Return a source file's path inside the package, as in "modeling/costs.py"."""
    return path.relative_to(PACKAGE).as_posix()


def nodes_of(path):
    return list(ast.walk(ast.parse(path.read_text("utf-8"))))


def our_imports_in(path):
    """Return our modules that a file imports, but not the view that Jupyter's hook calls up to."""
    nodes = nodes_of(path)
    hooks = [node for node in nodes if getattr(node, "name", "") == "_repr_html_"]
    exempt = [line for hook in hooks for line in hook.body if "views.notebook" in ast.unparse(line)]

    modules = set()
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node not in exempt:
            assert node.level == 0, f"{path} has a relative import"
            modules.add(node.module)
        elif isinstance(node, ast.Import):
            modules.update(alias.name for alias in node.names)
    return {module for module in modules if module.startswith("graphmodels")}


def files_that_match(pattern):
    return {name_of(path) for path in SOURCES if re.search(pattern, path.read_text("utf-8"))}


def test_imports_point_one_way():
    for path in SOURCES:
        room = name_of(path).split("/")[0].removesuffix(".py")
        if room == "__init__" or path.parent.name == "builtin":
            continue
        modules = our_imports_in(path)
        if room == "cli":
            modules.discard("graphmodels")  # it loads the public API lazily, to start quickly
        for module in modules:
            other_room = module.split(".")[1]
            assert other_room == room or RANK[other_room] < RANK[room], f"{path} imports {module}"


def test_builtin_problems_use_only_the_public_api():
    for path in (PACKAGE / "problems" / "builtin").glob("*.py"):
        assert our_imports_in(path) <= {"graphmodels", "graphmodels.models"}, path


def test_only_modeling_and_the_npz_format_know_how_states_are_numbered():
    users = files_that_match(r"\.strides|unravel_index|\bProductNumbering\b")
    outsiders = {name for name in users if not name.startswith(("modeling/", "formats/npz"))}
    assert outsiders == set()


@pytest.mark.parametrize(
    ("pattern", "home"),
    [
        (r"csgraph\.(dijkstra|breadth_first_order|shortest_path)\(", "modeling/shortest_paths.py"),
        (r"nx\.\w*dijkstra\w*\(", "solving/with_networkx.py"),
        (r"the graph is partial, and", "modeling/frontier.py"),
    ],
)
def test_a_rule_has_one_home(pattern, home):
    assert files_that_match(pattern) == {home}


def test_no_two_classes_share_a_name():
    counts = Counter()
    for path in SOURCES:
        counts.update(node.name for node in nodes_of(path) if isinstance(node, ast.ClassDef))
    assert [name for name, count in counts.items() if count > 1] == []


def test_the_internals_page_names_only_files_that_exist():
    page = (ROOT / "docs" / "internals.md").read_text("utf-8")
    paths = re.findall(r"`(\w+/[\w/.]*)`", page)
    ours = [path for path in paths if path.split("/")[0] in RANK]
    assert len(ours) > 20
    assert [path for path in ours if not (PACKAGE / path).exists()] == []
