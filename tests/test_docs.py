"""Every example in the README, the docs and the docstrings runs, and prints what it shows.

A `pycon` block is a doctest. In a `console` block each line after "$ " is run, and "..." in its
output stands for anything. A block after ``<!-- file: NAME -->`` is saved under that name first.
A command must exit with 0, or with 1 where what it shows is a finding.
"""

import doctest
import os
import re
import shutil
import subprocess
import sysconfig

import pytest
from helpers import FIXTURES, ROOT

from graphmodels.modeling import model

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_and_links(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    shutil.copytree(FIXTURES, "fixtures")
    text, names = page.read_text("utf-8"), {}
    for file, language, body in BLOCK.findall(text):
        if file:
            (tmp_path / file).write_text(body)
            assert not (page.parent / file).exists() or (page.parent / file).read_text() == body
        elif language == "python":
            exec(body, names)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
            names = test.globs
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", body, re.MULTILINE):
                done = subprocess.run(command, shell=True, capture_output=True, text=True)
                wrong = re.match(r"WA|illegal|not legal|line \d|solution |\d+ of \d+ ent", shown)
                assert (done.returncode, "Traceback" in done.stderr) == (bool(wrong), False), done
                assert doctest.OutputChecker().check_output(shown, done.stdout, FLAGS), done.stdout
    for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", BLOCK.sub("", text)):
        assert (page.parent / target).exists()


def test_docstrings():
    failed, attempted = doctest.testmod(model)
    assert attempted and not failed
