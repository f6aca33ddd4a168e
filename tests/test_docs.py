"""Every example in the README, the docs and the docstrings runs, and prints what it shows.

A `pycon` block is a doctest. In a `console` block each line after "$ " is run, and "..." in its
output stands for anything. A block after ``<!-- file: NAME -->`` is saved under that name first.
A command must exit with 0, or with 1 where what it shows is a finding.
"""

import doctest
import importlib
import inspect
import os
import pkgutil
import re
import shutil
import subprocess
import sys
import sysconfig

import networkx as nx
import pytest
from helpers import FIXTURES, ROOT, example, tool

import graphmodels
from graphmodels import models, movingai

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
DOCTEST_FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

#: A block of code. The groups are the name of its file, if it has one, its language and its text.
BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
#: In a console block, a command and the lines up to the next command.
COMMAND_AND_OUTPUT = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
#: How the output of a command begins if it found something wrong.
FINDING = re.compile(r"WA|RE:|illegal|legal.*more than|not legal|line \d|solution |\d+ of \d+ ent")
#: A link within our pages. The groups are its path and its anchor, and either may be empty.
LOCAL_LINK = re.compile(r"\]\(([^)#:]*)(?:#([^)]*))?\)")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder for the examples, which holds a copy of fixtures/."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(FIXTURES, "fixtures")
    return tmp_path


def assert_same_as_shipped_file(path, text):
    """Some of the files that a page shows are also in the repository, beside the page."""
    if path.exists():
        assert path.read_text() == text


def run_doctest(block, variables, page):
    """Run a pycon block, and add the variables that it sets to `variables`."""
    test = doctest.DocTestParser().get_doctest(block, variables, page.name, filename=None, lineno=0)
    result = doctest.DocTestRunner(optionflags=DOCTEST_FLAGS).run(test, clear_globs=False)
    assert not result.failed
    variables.update(test.globs)


def run_commands(block):
    for command, shown in COMMAND_AND_OUTPUT.findall(block):
        done = subprocess.run(command, shell=True, capture_output=True, text=True)
        expected_status = 1 if FINDING.match(shown) else 0
        assert done.returncode == expected_status, done
        assert "Traceback" not in done.stderr, done
        assert doctest.OutputChecker().check_output(shown, done.stdout, DOCTEST_FLAGS), done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
@pytest.mark.slow
def test_the_examples_of_a_page_print_what_it_shows(page, folder, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    variables = {}  # The Python blocks of a page share these.
    for filename, language, block in BLOCK.findall(page.read_text("utf-8")):
        if filename:
            (folder / filename).write_text(block, "utf-8")
            assert_same_as_shipped_file(page.parent / filename, block)
        elif language == "python":
            exec(block, variables)
        elif language == "pycon":
            run_doctest(block, variables, page)
        elif language == "console":
            run_commands(block)


def prose_of(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors_of(page):
    """Return the anchor that GitHub gives to each heading."""
    headings = HEADING.findall(prose_of(page))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_to_files_and_headings(page):
    for path, anchor in LOCAL_LINK.findall(prose_of(page)):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def test_the_readme_leads_to_every_page():
    linked = {ROOT / path for path, _ in LOCAL_LINK.findall(prose_of(ROOT / "README.md"))}
    assert set(PAGES[1:]) <= linked


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "installer"), [("README.md", "uv"), ("README.md", "pipx"), ("docs/korean.md", "uv")]
)
def test_the_line_that_installs_the_command_works(page, installer, tmp_path, monkeypatch):
    tool(installer)
    [line] = re.findall(
        rf"^{installer} .*install .*", (ROOT / page).read_text("utf-8"), re.MULTILINE
    )
    for name in ("UV_TOOL_DIR", "UV_TOOL_BIN_DIR", "PIPX_HOME", "PIPX_BIN_DIR", "PIPX_MAN_DIR"):
        is_for_commands = name.endswith("BIN_DIR")
        monkeypatch.setenv(name, str(tmp_path / ("bin" if is_for_commands else name)))
    monkeypatch.setenv("UV_PYTHON", sys.executable)
    subprocess.run(line, shell=True, cwd=ROOT, check=True)

    command = [tmp_path / "bin" / "graphmodels", "solve", "2665", example("boj-2665", "example")]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "2\n"


def public_functions():
    """Return every public function, and every method that the reference lists, each once."""
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    functions = []
    for module in (graphmodels, models, movingai):
        for name in module.__all__:
            value = getattr(module, name)
            if inspect.isfunction(value):
                functions.append(value)
            elif inspect.isclass(value):
                listed = methods_listed(reference, class_name=name)
                functions += [getattr(value, method) for method in listed if hasattr(value, method)]
    return list(dict.fromkeys(functions))


def methods_listed(reference, class_name):
    """Return the names that are written as ".name(" in a class's row of the reference."""
    row = re.search(rf"^\| `{class_name}\b.*", reference, re.MULTILINE)
    if not row:
        return []
    return re.findall(r"\.(\w+)\(", row[0])


def our_classes_returned_by(function):
    """Yield the name and the class of each class of ours in the return annotation."""
    annotation = inspect.signature(function).return_annotation
    for name in re.findall(r"\b[A-Z]\w+", annotation):
        value = function.__globals__.get(name)
        if inspect.isclass(value) and value.__module__.startswith("graphmodels"):
            yield name, value


@pytest.mark.parametrize("function", public_functions(), ids=lambda function: function.__qualname__)
def test_a_public_function_says_what_it_takes_and_gives(function):
    docstring = inspect.getdoc(function)
    signature = inspect.signature(function)

    _, _, from_parameters = docstring.partition("Parameters\n---")
    described, _, _ = from_parameters.partition("Examples\n---")
    for name in signature.parameters.keys() - {"self"}:
        # A line may name several parameters, as in "start, goal", or have a star, as in "*words".
        assert re.search(rf"^(\w+, |\*)*{name}(, \w+)*$", described, re.MULTILINE), name

    returns_something = signature.return_annotation != "None"
    assert ("Returns\n---" in docstring) == returns_something
    assert "Examples\n--------\n>>> " in docstring

    # A user must be able to import the class of what they are given.
    for name, returned_class in our_classes_returned_by(function):
        assert getattr(graphmodels, name) is returned_class


@pytest.mark.usefixtures("folder")
def test_the_examples_in_docstrings_print_what_they_show():
    # The examples use these names without importing them.
    variables = {name: getattr(graphmodels, name) for name in graphmodels.__all__}
    variables["nx"] = nx

    results = []
    for found in pkgutil.walk_packages(graphmodels.__path__, prefix="graphmodels."):
        if found.name.startswith("graphmodels.running.windows."):
            continue  # These need Windows, and have no examples.
        module = importlib.import_module(found.name)
        results.append(doctest.testmod(module, extraglobs=variables))
    assert sum(result.attempted for result in results) > 50
    assert not any(result.failed for result in results)
