"""Find out which of the numbers that a puzzle's solver prints are its answers."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from graphmodels.checking.feeding import SAMPLE_BYTES
from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.rehearsal import rehearsed
from graphmodels.errors import GraphModelsError
from graphmodels.generating.schedule import Batch, trials
from graphmodels.problems.answers import Parts, answers_in, parts_in, sole_answer
from graphmodels.problems.problem import Problem
from graphmodels.running.filenames import is_data
from graphmodels.running.lacks import CannotRun
from graphmodels.running.project import Project

_TEXT_BLOCK = re.compile(r'''"""([^"]+)"""|\'\'\'([^']+)\'\'\'|`([^`]+)`|"([^"\n]*\n[^"]+)"''')
_LARGEST_SECONDS = 10
_NEAREST = 30  # files that are searched for samples


def with_answers(judge: Judge, project: Project | None) -> tuple[Judge, list[str]]:
    """The judge that passes over a sample's answers and knows if only one part is answered."""
    problem = judge.problem
    if len(problem.parts) == 1 and not isinstance(problem.comparison, Parts):
        return judge, []
    runs, notes = list(rehearsed(judge)), []
    if problem.layout.typical and runs and not any(_has_an_answer(judge, run) for run in runs):
        _refuse_if_sized(judge, runs[-1])
    answered = [run for run in runs if run.verdict in ("OK", "WA")]
    if isinstance(problem.comparison, Parts) and (asides := _asides(judge, answered, project)):
        judge = replace(judge, asides=frozenset(asides))
        numbers = ", ".join(text for _, text in asides[:8])
        notes.append(f"it prints {numbers} whatever the input, as for a sample; that is ignored")
    if len(problem.parts) > 1 and judge.part is None and (part := _only_part(judge, runs)):
        judge = replace(judge, part=part)
        notes.append(f"it prints one answer, judged as part {part}; --part overrides this")
    return judge, notes


def _has_an_answer(judge: Judge, run: Outcome) -> bool:
    printed = {token[0] for token in answers_in(run.got, judge.problem.no_route or "-1")}
    return run.verdict in ("OK", "WA") and not printed.isdisjoint(run.trial.expected.split())


def _refuse_if_sized(judge: Judge, small: Outcome) -> None:
    """A program that has the real size in its code is not wrong, but cannot be judged by us."""
    for trial in trials(judge.problem, 0, Batch("extreme", 0, 1)) if small.verdict != "TLE" else ():
        if _has_an_answer(judge, judge.within(_LARGEST_SECONDS)(trial)):
            size = judge.problem.layout.measure(trial.cells)
            raise CannotRun(
                f"it answers an input of {size}, but no small one, so it seems to assume the real "
                "size. Have it take the size from the input"
            )


def _asides(judge: Judge, runs: list[Outcome], project: Project | None) -> list[tuple[int, str]]:
    """The numbers that are the same in every run, unless one may be a part that is always wrong."""
    problem = judge.problem
    found = [answers_in(run.got, problem.no_route or "-1") for run in runs]
    if len(runs) < 3 or len(set(map(len, found))) > 1:
        return []
    columns = [{token[0] for token in column} for column in zip(*found, strict=True)]
    fixed = [(place, min(texts)) for place, texts in enumerate(columns) if len(texts) == 1]
    spare = len(columns) - (1 if judge.part else len(problem.parts))
    if len(fixed) == len(columns):
        return []
    if len(fixed) <= spare:
        return fixed
    known = _sample_answers(problem, project) if project else set()
    samples = [(place, text) for place, text in fixed if text in known or _said(found[0][place])]
    return samples or fixed[: max(0, spare)]


def _said(token: re.Match[str]) -> bool:
    """Whether its line calls it a sample's."""
    line = token.string[: token.start()].rpartition("\n")[2]
    return bool(re.search(r"(?i)example|sample|\btest", line))


def _sample_answers(problem: Problem, project: Project) -> set[str]:
    """The answers to the samples near the program, in files of their own or in its code."""
    answers = set()
    for path in project.files[:_NEAREST] + project.files[-_NEAREST:]:
        text = project.read(path)
        blocks = [text] if is_data(path) else ["".join(m) for m in _TEXT_BLOCK.findall(text)]
        for block in (block for block in blocks if len(block) <= SAMPLE_BYTES):
            with suppress(GraphModelsError, UnicodeError):
                answers |= set(problem.answer(block.strip("\\")).split())
    return answers


def _only_part(judge: Judge, runs: list[Outcome]) -> int | None:
    """If the program prints one answer: the part that it is labelled as, or most often gets."""
    votes: Counter[int] = Counter()
    problem, no_route = judge.problem, judge.problem.no_route or "-1"
    for run in runs:
        answers = parts_in(judge.answers(run.got), len(problem.parts), no_route)
        if len(answers) > 1 or run.verdict in ("OK", "TLE"):
            return None
        for label, answer in answers.items():
            if label > 1:
                return label
            lines = enumerate(run.trial.expected.splitlines()[: len(problem.parts)], 1)
            votes.update({n: sole_answer(line, no_route) == answer for n, line in lines})
    return max(votes, key=votes.__getitem__, default=None)
