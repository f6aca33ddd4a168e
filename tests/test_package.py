"""The package as a whole: its imports, its API, and how it installs."""

import ast
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections import Counter

import pytest
from helpers import ROOT, example, tool

import graphmodels

#: A part may import only from those on earlier lines.
LAYERS = [
    "errors arrays limits pool portable",
    "text decoding writing sheets",
    "modeling",
    "places",
    "solving models inputs",
    "compare",
    "problems movingai",
    "views generating running",
    "checking formats",
    "cli",
    "__main__",
]
RANK = {part: rank for rank, line in enumerate(LAYERS) for part in line.split()}
SOURCES = sorted((ROOT / "graphmodels").rglob("*.py"))


def imports_of(path):
    """What a file imports of ours. Jupyter's hook may reach up to the view that it shows."""
    tree, modules, hooks = ast.parse(path.read_text("utf-8")), set(), []
    for node in ast.walk(tree):
        if getattr(node, "name", "") == "_repr_html_":
            hooks += [n for n in node.body if "views.notebook" in ast.unparse(n)]
        elif isinstance(node, ast.ImportFrom) and node not in hooks:
            assert not node.level, path
            modules.add(node.module)
        elif isinstance(node, ast.Import):
            modules.update(alias.name for alias in node.names)
    return {module for module in modules if module.startswith("graphmodels")}


def test_imports_point_one_way():
    for path in SOURCES:
        part, *rest = path.relative_to(ROOT / "graphmodels").with_suffix("").parts
        if rest[:1] == ["builtin"]:
            assert imports_of(path) <= {"graphmodels", "graphmodels.models"}, path
        elif part != "__init__":
            for module in imports_of(path) - ({"graphmodels"} if part == "cli" else set()):
                other = module.split(".")[1]
                assert other == part or RANK[other] < RANK[part], f"{path} imports {module}"


def test_only_modeling_knows_how_edges_are_stored_and_states_are_numbered():
    for path in SOURCES:
        if path.parent.name != "modeling" and path.name != "npz.py":  # that one stores them
            insides = re.search(r"\.strides|unravel_index|\bProductNumbering\b", path.read_text())
            assert not insides, path


def test_no_two_classes_share_a_name():
    counts = Counter()
    for path in SOURCES:
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        counts.update(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in counts.items() if count > 1] == []


def test_every_public_name_loads_and_is_in_the_reference():
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    for name in graphmodels.__all__:
        assert getattr(graphmodels, name) is not None
    for name in [*graphmodels.__all__, *graphmodels.models.__all__]:
        assert re.search(rf"`{name}\b", reference), name


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_installs_and_works_outside_the_checkout(origin, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT / "graphmodels", source / "graphmodels")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip", "-q"]
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    if origin == "wheel":
        subprocess.run([*pip, "wheel", *offline, "-w", tmp_path, source], check=True)
        [what] = tmp_path.glob("*.whl")
    else:
        git = [
            tool("git"),
            "-C",
            source,
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.org",
        ]
        for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test"]):
            subprocess.run([*git, *words], check=True)
        what = f"git+{source.as_uri()}"
    subprocess.run([*pip, "install", *offline, "--target", site, what], check=True)
    shutil.rmtree(source)

    # -S leaves out the editable install, so only the new copy can be found.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    words = ["export", "2665", example("boj-2665", "example"), "-o", "page.html"]
    subprocess.run(
        [sys.executable, "-S", site / "bin" / "graphmodels", *words],
        cwd=tmp_path,
        env={"PYTHONPATH": path},
        check=True,
    )
    assert "boj-2665: answer 2" in (tmp_path / "page.html").read_text("utf-8")
    assert (site / "graphmodels" / "py.typed").exists()
