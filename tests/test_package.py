"""The package as a whole: its public names, and how it installs."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest
from helpers import ROOT, example, tool

import graphmodels

PIP = [sys.executable, "-m", "pip", "-q"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def test_every_public_name_loads_and_is_in_the_reference():
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    for name in graphmodels.__all__:
        assert getattr(graphmodels, name) is not None
    for name in [*graphmodels.__all__, *graphmodels.models.__all__]:
        assert re.search(rf"`{name}\b", reference), name


def as_wheel(source):
    """Build a wheel beside the source, and return its path."""
    subprocess.run([*PIP, "wheel", *OFFLINE, "-w", source.parent, source], check=True)
    [wheel] = source.parent.glob("*.whl")
    return wheel


def as_git_url(source):
    """Commit the source to a new repository, and return a URL that pip can install."""
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    git = [tool("git"), "-C", source, *author]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test"]):
        subprocess.run([*git, *words], check=True)
    return f"git+{source.as_uri()}"


@pytest.mark.slow
@pytest.mark.parametrize("publish", [as_wheel, as_git_url])
def test_it_installs_and_works_outside_the_checkout(publish, tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT / "graphmodels", source / "graphmodels")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    site = tmp_path / "site"
    subprocess.run([*PIP, "install", *OFFLINE, "--target", site, publish(source)], check=True)
    shutil.rmtree(source)

    # -S leaves out the editable install, so only the new copy can be found.
    search_path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    words = ["export", "2665", example("boj-2665", "example"), "-o", "page.html"]
    subprocess.run(
        [sys.executable, "-S", site / "bin" / "graphmodels", *words],
        cwd=tmp_path,
        env={"PYTHONPATH": search_path},
        check=True,
    )
    assert "boj-2665: answer 2" in (tmp_path / "page.html").read_text("utf-8")
    assert (site / "graphmodels" / "py.typed").exists()
