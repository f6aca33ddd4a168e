"""The work of the `check` command, which has five modes.

=========================================  ================================================
The user names                             The command
=========================================  ================================================
a solution                                 searches for a counterexample
a solution and ``--tests``                 runs it on those tests
a folder of tests, or only ``--tests``     compares the stored answers with the model's
a folder of solutions                      judges them all (see `gradebook`)
a package and ``--solutions``              holds its submissions to their folders' verdicts
=========================================  ================================================

Each mode returns the exit status.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from graphmodels.checking.check import check_with
from graphmodels.checking.folders import FolderContents
from graphmodels.checking.many import submissions_in
from graphmodels.checking.package import is_package, submissions_of
from graphmodels.checking.report import Report
from graphmodels.checking.report_text import details_of
from graphmodels.checking.settings import Settings
from graphmodels.checking.stored import (
    StoredTest,
    check_stored,
    contradictions_in,
    holds_tests,
    load_stored,
)
from graphmodels.checking.verdict import Verdict
from graphmodels.cli.console import colourful, note, progress, say, say_json
from graphmodels.cli.gradebook import grade
from graphmodels.cli.next_steps import as_argument, compare_line, say_command, say_next_steps
from graphmodels.cli.saving import save_counterexample
from graphmodels.errors import GraphModelsError
from graphmodels.limits import DEFAULT_CASES
from graphmodels.problems.problem import Problem
from graphmodels.problems.registry import get_problem
from graphmodels.shell import shell_line
from graphmodels.text import plural


@dataclass(frozen=True)
class CheckRequest:
    """The command's arguments, apart from those that become Settings."""

    problem_name: str
    source: Path | None
    command: list[str]
    #: The source again, if it is a folder.
    folder: Path | None
    tests: Path | None
    #: Whether an option was given that only a folder of solutions takes.
    wants_solutions: bool
    scheduler: str | None
    output: Path | None
    save: Path
    as_json: bool

    @property
    def solution(self) -> Path | list[str]:
        return self.source or self.command


def run_check(request: CheckRequest, options: dict[str, Any]) -> int:
    """Choose the mode that the arguments ask for, and return its exit status."""
    problem = get_problem(request.problem_name)
    has_own_budget = bool(options["cases"] or options["time"])
    if request.folder and not has_own_budget:
        # A number of cases, unlike a time, gives every solution the same inputs.
        options = options | {"cases": DEFAULT_CASES}
    settings = Settings.chosen(**options)

    if request.folder and is_package(request.folder):
        return _check_package(problem, request.folder, request, settings)
    if request.folder:
        return _check_folder(problem, request.folder, request, settings)
    if not request.tests:
        return _search_for_counterexample(problem, request, settings)
    tests = _load_tests(problem, request.tests)
    if not request.solution:
        return _audit(tests, as_json=request.as_json)
    settings = replace(settings, private=(request.tests.resolve(),))
    return _run_on_tests(problem, tests, request, settings)


def _check_folder(problem: Problem, folder: Path, request: CheckRequest, settings: Settings) -> int:
    """Judge the solutions in a folder, or audit it if it is one of tests."""
    submissions = submissions_in(folder)
    sources = len(submissions.files)
    options_mean_solutions = request.wants_solutions or settings.sandbox
    # `holds_tests` refuses a folder that is unclear, so it is asked only if no option decides.
    if sources and (options_mean_solutions or not holds_tests(folder, sources=sources)):
        return _grade(problem, folder, submissions, request, settings)

    tests = _load_tests(problem, folder)
    if request.wants_solutions:
        raise click.UsageError(f"these options need solutions, and {folder} has none")
    return _audit(tests, as_json=request.as_json)


def _check_package(
    problem: Problem, package: Path, request: CheckRequest, settings: Settings
) -> int:
    """Audit a package's tests. Its submissions are others' code, so they run only if asked for."""
    single_files = settings.sandbox or bool(request.scheduler)
    submissions = submissions_of(package, single_files=single_files)
    if not (request.wants_solutions or settings.sandbox):
        tests = _load_tests(problem, package)
        if submissions.files:
            count = plural(len(submissions.files), "submission")
            note(f"to judge the package's {count} too, add --solutions")
        return _audit(tests, as_json=request.as_json)

    if not submissions.files:
        cause = f"{package} has no submission that can be judged"
        raise GraphModelsError("\n".join([cause, *submissions.skipped]))
    tests = _load_tests(problem, package)
    return _grade(problem, package, submissions, request, settings, package_tests=tests)


def _grade(
    problem: Problem,
    folder: Path,
    submissions: FolderContents,
    request: CheckRequest,
    settings: Settings,
    *,
    package_tests: list[StoredTest] | None = None,
) -> int:
    return grade(
        problem,
        folder,
        submissions,
        settings,
        scheduler=request.scheduler,
        output=request.output,
        save=request.save,
        as_json=request.as_json,
        package_tests=package_tests,
    )


def _load_tests(problem: Problem, path: Path) -> list[StoredTest]:
    tests, notes = load_stored(problem, path)
    for line in notes:
        note(line)
    return tests


def _audit(tests: list[StoredTest], *, as_json: bool) -> int:
    """Say which of the stored answers the model contradicts."""
    answers = sum(len(test.answer_files) for test in tests)
    if not answers:
        raise GraphModelsError("nothing was checked: no .in file has an .out or .ans beside it")

    contradictions = contradictions_in(tests)
    if as_json:
        verdict = Verdict.WA if contradictions else Verdict.OK
        say_json(
            {
                "verdict": verdict.value,
                "cases": answers,
                "conclusive": True,
                "counterexample": None,
                "contradictions": contradictions,
            }
        )
    else:
        for line in contradictions:
            say(line)
        say(f"{answers - len(contradictions)} of {answers} stored answers agree with the model")
    return 1 if contradictions else 0


def _run_on_tests(
    problem: Problem, tests: list[StoredTest], request: CheckRequest, settings: Settings
) -> int:
    with progress("starting") as show:
        report = check_stored(problem, request.solution, settings, show, tests=tests)

    contradictions = contradictions_in(tests)
    report = replace(report, observations=(*report.observations, *contradictions))
    example = report.counterexample
    input_file = str(example._file) if example else None
    if request.as_json:
        compare = compare_line(report, request.problem_name, input_file)
        _say_report_as_json(report, compare=compare, contradictions=contradictions)
    else:
        _say_report(report)
        if input_file:
            say("")
            say_next_steps(report, request.problem_name, input_file)
    return 0 if report.ok and not contradictions else 1


def _search_for_counterexample(problem: Problem, request: CheckRequest, settings: Settings) -> int:
    with progress("starting") as show:
        report = check_with(problem, request.solution, settings, show)

    stem = request.source.stem if request.source else "command"
    saved = save_counterexample(report, request.save, stem)
    if request.as_json:
        replay = None
        if saved:
            replay = shell_line(_replay_command(request, settings, saved))
        compare = compare_line(report, request.problem_name, saved)
        _say_report_as_json(report, saved=saved, replay=replay, compare=compare)
    else:
        _say_report(report)
        if saved:
            say(f"\nSaved as {saved}, with its .out.")
            say_next_steps(report, request.problem_name, saved)
            say("To replay it:")
            say_command(_replay_command(request, settings, saved))
    return 0 if report.ok else 1


def _say_report(report: Report) -> None:
    headline = report._headline()
    if colourful():
        headline = click.style(headline, fg=_colour_of(report), bold=True)
    # `say` would spell out the colour codes. The report has made its own text printable.
    click.echo(f"{headline}\n\n{details_of(report, colour=colourful())}")


def _colour_of(report: Report) -> str:
    if not report.ok:
        return "red"
    return "green" if report.conclusive else "yellow"


def _say_report_as_json(
    report: Report,
    *,
    compare: str | None,
    saved: str | None = None,
    replay: str | None = None,
    contradictions: Sequence[str] = (),
) -> None:
    commands = {"saved": saved, "replay": replay, "compare": compare}
    say_json(report.to_json() | commands | {"contradictions": list(contradictions)})


def _replay_command(request: CheckRequest, settings: Settings, saved: str) -> list[str]:
    """Return the words of the command that runs the solution on a saved input, as it was run."""
    words = ["graphmodels", "check", request.problem_name]
    if request.source:
        words.append(as_argument(request.source))
    words += ["--tests", as_argument(saved), *_options_for_a_run(settings)]
    if request.command:
        words += ["--", *request.command]
    return words


def _options_for_a_run(settings: Settings) -> list[str]:
    """Return the user's options that affect a single run, as words of a command."""
    numbers = {
        "--time-limit": settings.time_limit,
        "--memory-limit": settings.memory_limit,
        "--part": settings.part,
    }
    words = []
    for option, number in numbers.items():
        if number:
            words += [option, f"{number:.10g}"]
    if settings.input:
        words += ["--input", as_argument(settings.input)]
    if settings.output_file:
        words += ["--output-file", as_argument(settings.output_file)]
    if settings.sandbox:
        words.append("--sandbox")
    return words
