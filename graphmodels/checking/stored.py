"""Stored ``.in``/``.out`` pairs: run a solution on them, and hold their answers to the model."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from graphmodels.checking.confirm import certified
from graphmodels.checking.false_failures import refuse_if_hindered
from graphmodels.checking.folders import files_in
from graphmodels.checking.observations import borderline, observe
from graphmodels.checking.report import Report
from graphmodels.checking.search import Progress
from graphmodels.checking.session import Candidate, session
from graphmodels.checking.settings import Settings
from graphmodels.decoding import read_text
from graphmodels.errors import GraphModelsError, blaming
from graphmodels.generating.trial import Trial
from graphmodels.problems.problem import Problem, output_of
from graphmodels.running.building import CompileError
from graphmodels.running.run import Warmth
from graphmodels.text import plural

ANSWER_SUFFIXES = (".out", ".ans")


class Stored(NamedTuple):
    """A stored input with the model's answer, and how the stored `answers` differ from that."""

    path: Path
    trial: Trial
    answers: int
    contradictions: list[str]


def load(problem: Problem, path: Path) -> tuple[list[Stored], list[str]]:
    """One input file, or every ``.in`` in a folder and below it; and notes on what is amiss."""
    files, notes = files_in(path) if path.is_dir() else (list(path.parent.iterdir()), [])
    answers: dict[Path, list[Path]] = {}
    for file in files:
        if file.suffix.lower() in ANSWER_SUFFIXES and file != path:
            answers.setdefault(file.with_suffix(""), []).append(file)
    inputs = [file for file in files if file.suffix.lower() == ".in"] if path.is_dir() else [path]
    if not inputs:
        raise GraphModelsError("\n".join([f"there are no .in files in {path}", *notes]))
    pairs = {file: answers.get(file.with_suffix(""), []) for file in inputs}
    if path.is_dir():
        used = {*inputs, *(answer for own in pairs.values() for answer in own)}
        notes += [
            f"skipped {f}: it is no .in file, nor one's answer" for f in files if f not in used
        ]
        notes += [f"{file} has no .out or .ans" for file, own in pairs.items() if not own]
    return [_load(problem, file, own, notes) for file, own in pairs.items()], notes


def holds_tests(folder: Path, sources: int) -> bool:
    """Whether a folder with so many source files is one of tests, and not one of solutions.

    A problem package keeps scripts beside its .ans files, and a class may keep a sample beside its
    solutions. Anything between the two is refused.
    """
    files, _ = files_in(folder)
    inputs = {file.with_suffix("") for file in files if file.suffix.lower() == ".in"}
    answers = [
        file.suffix.lower()
        for file in files
        if file.suffix.lower() in ANSWER_SUFFIXES and file.with_suffix("") in inputs
    ]
    is_a_package = ".ans" in answers
    mostly_sources = sources > len(answers)
    if is_a_package and not mostly_sources:
        return True
    if mostly_sources and not is_a_package:
        return False
    raise GraphModelsError(
        f"{folder} holds {plural(len(answers), 'test')} and {plural(sources, 'source file')}, so "
        f"nothing was run. To check the tests' answers, put --tests before the folder. To judge "
        "the source files, add --solutions"
    )


def _load(problem: Problem, path: Path, answers: list[Path], notes: list[str]) -> Stored:
    with blaming(path):
        cases, remarks, excesses = problem.read(path.read_bytes())
    notes += [f"{path}: {remark}" for remark in (*remarks, *excesses)]
    results = problem.solve(cases)
    right, wrong = output_of(results), []
    for answer in answers:
        with blaming(answer):
            stated = read_text(answer)
        if (fault := problem.comparison.fault(cases, right, stated)) is not None:
            said, known = (" ".join(text.split())[:80] or "nothing" for text in (stated, right))
            why = f" ({fault})" if fault else ""
            wrong.append(f"{answer} says {said}, but the model's answer is {known}{why}")
    return Stored(path, Trial.of(results), len(answers), wrong)


def contradictions(stored: Iterable[Stored]) -> list[str]:
    return [line for each in stored for line in each.contradictions]


def check_stored(
    problem: Problem,
    solution: Candidate,
    stored: list[Stored],
    settings: Settings,
    progress: Progress,
) -> Report:
    """Judge by the model's answers, each input in clean form and in a fresh process."""
    began = time.monotonic()
    try:
        with session(problem, solution, settings) as (judge, notes):
            judge, outcomes = replace(judge, warmth=Warmth.FRESH), []
            for each in stored:
                progress(f"running {each.path.name}")
                outcomes.append(judge(each.trial))
                if outcomes[-1].failed:
                    refuse_if_hindered(judge, outcomes[-1])
    except CompileError as error:
        return Report(problem, "CE", message=str(error))
    failures = [(s.path, run) for s, run in zip(stored, outcomes, strict=True) if run.failed]
    report = Report(problem, "OK", len(stored), coverage={"stored": len(stored)})
    if not failures:
        notes += borderline(
            judge, max(r.seconds for r in outcomes), max(r.megabytes for r in outcomes)
        )
    else:
        _, least = min(failures, key=lambda failure: failure[1].trial.cells)
        listed = [f"{path}: {run.verdict}" for path, run in failures]
        notes = [*listed, *observe(judge, least, outcomes), *notes]
        report = replace(report, verdict=least.verdict, counterexample=certified(problem, least))
    observations = (*notes, *contradictions(stored))
    return replace(report, seconds=time.monotonic() - began, observations=observations)
