"""The commands with which the author of a solution can look closer at a counterexample."""

from __future__ import annotations

from pathlib import Path

from graphmodels.checking.report import Report
from graphmodels.cli.console import say
from graphmodels.shell import lines_to_paste, shell_line

_DISTANCES_FILE = "distances.csv"
#: The graph of a larger input may be too large for a page, so it gets a picture.
_MAX_PAGE_SIZE = 10_000


def say_next_steps(report: Report, problem_name: str, input_file: str) -> None:
    """Print the commands that show the failing input, and that compare distances."""
    example = report.counterexample
    assert example
    if example.cells <= _MAX_PAGE_SIZE:
        say("To see it as a page:")
        view = Path(input_file).with_suffix(".html")
    else:
        say("To see it as a picture:")
        view = Path(input_file).with_suffix(".png")
    words = _graph_arguments(problem_name, input_file, case=example.case, part=example.part)
    say_command(["graphmodels", "export", *words, "-o", as_argument(view)])

    compare = _compare_command(report, problem_name, input_file)
    if compare and report._distances:
        say(f"To check its distances, make it write them all to {_DISTANCES_FILE}, in this form:")
        for line in [*report._distances.example_lines(), "..."]:
            say(f"  {line}")
        say("Then run this, with --start-value 1 if it gives the start the distance 1:")
        say_command(compare)


def say_command(words: list[str]) -> None:
    for line in lines_to_paste(words):
        say(f"  {line}")


def compare_line(report: Report, problem_name: str, input_file: str | None) -> str | None:
    """Return the command that judges a file of distances on the failing input, if there is one."""
    words = _compare_command(report, problem_name, input_file)
    return shell_line(words) if words else None


def _compare_command(report: Report, problem_name: str, input_file: str | None) -> list[str] | None:
    distances = report._distances
    if input_file is None or distances is None or not distances.can_be_compared:
        return None
    words = _graph_arguments(problem_name, input_file, case=distances.case, part=distances.part)
    words += ["--distances", _DISTANCES_FILE]
    if distances.may_stop_at_goal:
        words.append("--stops-at-goal")
    return ["graphmodels", "compare", *words]


def _graph_arguments(
    problem_name: str, input_file: str, *, case: int | None, part: int | None
) -> list[str]:
    """Return the words that name one graph of an input."""
    words = [problem_name, as_argument(input_file)]
    for option, number in {"--case": case, "--part": part}.items():
        if number and number > 1:
            words += [option, str(number)]
    return words


def as_argument(path: Path | str) -> str:
    """Write a path so that it cannot be taken for an option."""
    if str(path).startswith("-"):
        return f"./{path}"
    return str(path)
