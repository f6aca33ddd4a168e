"""Find out whether a program writes its answer to a file, as those for USACO do."""

from __future__ import annotations

from pathlib import Path

from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.seeking import files_sought
from graphmodels.running.missing_dependencies import CannotRun
from graphmodels.running.run import Program

_MOST_NAMED = 4  # files, in a message


def answer_file(judge: Judge, runs: list[Outcome]) -> Path | None:
    """The file that holds the program's answer, or None if that is on stdout.

    Only a program that also reads its input from a file is taken to answer in one. What a file
    holds plays no part, or a right number in a log could hide a wrong one on stdout.
    """
    program = judge.program
    assert isinstance(program, Program)
    if program.output or not program.inputs or runs[0].verdict not in ("OK", "WA"):
        return None
    is_silent = not any(run.got.strip() for run in runs)
    twins = [path.with_suffix(".out") for path in program.inputs if path.suffix == ".in"]
    if judge.problem.input_file and not is_silent:
        twins = []  # a puzzle's solver prints its answers, and may draw a picture beside its input
    if not (is_silent or twins):
        return None

    written = files_sought(judge).written
    for path in twins:
        if path in written:
            return path
    if not (is_silent and written):
        return None
    named = [path for path in written if path.suffix == ".out" or path.stem in ("out", "output")]
    if len(named) == 1:
        return named[0]
    names = " and ".join(path.name for path in written[:_MOST_NAMED])
    raise CannotRun(
        f"it prints nothing, but writes {names}. If its answer is in a file, name that file with "
        "--output-file"
    )
