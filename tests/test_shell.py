"""Printed commands, as each shell reads them. test_windows.py has the test for cmd.exe."""

import json
import subprocess
import sys

import pytest
from helpers import tool

from graphmodels import shell

WORDS = [
    *("a b", "미로 (1).py", "[Gold IV]", "it's", "it\u2019s", "a&b|c;d", "a,b", "@a", "#a", "{a}"),
    *("-a.b", "-a:b", "--", "1e3", "0x10", "~", "*", "folder\\a.in", "C:\\a b\\c"),
    *("$HOME", "`n", "%OS%", "\u201cquoted\u201d", "$a 'b' \u2018c\u2019"),
]


@pytest.fixture
def echo(tmp_path, monkeypatch):
    """The words of a command that prints its arguments."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    return [sys.executable, "echo.py"]


@pytest.fixture
def as_on_windows(monkeypatch):
    monkeypatch.setattr(shell, "IS_WINDOWS", True)


def test_bash_reads_the_words_back(echo):
    words = [*WORDS, "a\x1b[2Jb"]
    [line] = shell.lines_to_paste([*echo, *words])
    assert json.loads(subprocess.check_output([tool("bash"), "-c", line])) == words


@pytest.mark.slow
@pytest.mark.usefixtures("as_on_windows")
def test_powershell_reads_the_words_back(echo, tmp_path):
    # On Linux, PowerShell itself expands these two, which it leaves alone on Windows.
    words = [word for word in WORDS if word not in ("~", "*")]
    lines = [shell.lines_to_paste([*echo, word, "end"])[-1] for word in words]
    (tmp_path / "all.ps1").write_text("\n".join(lines), "utf-8")
    output = subprocess.check_output([tool("pwsh"), "-NoProfile", "-File", "all.ps1"], text=True)
    assert [json.loads(line) for line in output.splitlines()] == [[word, "end"] for word in words]


@pytest.mark.usefixtures("as_on_windows")
def test_on_windows_one_line_serves_both_shells_where_it_can():
    words = ["graphmodels", "check", "2665", "내 풀이\\a.py", "--tests", "found\\1.in"]
    assert shell.lines_to_paste(words) == [
        'graphmodels check 2665 "내 풀이\\a.py" --tests found\\1.in'
    ]
    assert shell.lines_to_paste(["graphmodels", "$1 100%.py"]) == [
        "In cmd.exe:",
        '  graphmodels "$1 100"%".py"',
        "In PowerShell:",
        "  graphmodels '$1 100%.py'",
    ]
