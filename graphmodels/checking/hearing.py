"""Find out which of the numbers that a puzzle's solver prints are its answers."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from operator import eq

from graphmodels.checking.feeding import SAMPLE_BYTES
from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.rehearsal import has_an_answer, numbers_of, rehearsed
from graphmodels.errors import GraphModelsError
from graphmodels.generating.schedule import Batch, trials
from graphmodels.problems.answers import Parts, Slot, answers_in, labels_in, parts_in, sole_answer
from graphmodels.problems.problem import Problem
from graphmodels.running.filenames import is_data
from graphmodels.running.missing_dependencies import CannotRun
from graphmodels.running.project import Project

_TEXT_BLOCK = re.compile(r'''"""([^"]+)"""|\'\'\'([^']+)\'\'\'|`([^`]+)`|"([^"\n]*\n[^"]+)"''')
_LARGEST_SECONDS = 10
_NEAREST = 30  # files that are searched for samples


def with_answers(judge: Judge, project: Project | None) -> tuple[Judge, list[str]]:
    """The judge that knows where the answers stand, and if only one part is answered."""
    problem = judge.problem
    notes: list[str] = []
    if len(problem.parts) == 1 and not isinstance(problem.comparison, Parts):
        return judge, []
    runs, given = list(rehearsed(judge)), judge.part
    if problem.layout.typical and runs and not any(has_an_answer(judge, run) for run in runs):
        _refuse_if_sized(judge, runs[-1])
    answered = [run for run in runs if run.verdict in ("OK", "WA")]
    if isinstance(problem.comparison, Parts) and (slots := _slots(judge, answered, project)):
        part = min(slots) if len(slots) < len(problem.parts) else None
        judge = replace(judge, slots=tuple(slots[n] for n in sorted(slots)), part=part)
        notes.append("it prints other numbers too, such as a sample's answers; those are ignored")
    elif len(problem.parts) > 1 and not given:
        judge = replace(judge, part=_only_part(judge, runs))
    if judge.part != given:
        notes.append(f"it prints one answer, judged as part {judge.part}; --part overrides this")
    return judge, notes


def _refuse_if_sized(judge: Judge, small: Outcome) -> None:
    """A program that has the real size in its code is not wrong, but cannot be judged by us."""
    for trial in trials(judge.problem, 0, Batch("extreme", 0, 1)) if small.verdict != "TLE" else ():
        if has_an_answer(judge, judge.within(_LARGEST_SECONDS)(trial)):
            size = judge.problem.layout.measure(trial.cells)
            raise CannotRun(
                f"it answers an input of {size}, but no small one, so it seems to assume the real "
                "size. Have it take the size from the input"
            )


def _slots(judge: Judge, runs: list[Outcome], project: Project | None) -> dict[int, Slot]:
    """Where each part's answer stands among other numbers. Empty, if the output reads as it is.

    A part stands at its label, or else where its right answer most often does. One that is never
    right is known only as the one number that is left: it must not pass for an aside.
    """
    problem, found = judge.problem, [numbers_of(judge, run) for run in runs]
    no_route = problem.no_route or "-1"
    if len(runs) < 3 or not any(run.failed for run in runs):
        return {}
    parts = [judge.part] if judge.part else list(range(1, len(problem.parts) + 1))
    columns = {slot: [each.get(slot) for each in found] for each in found for slot in each}
    asides = _known_numbers(problem, project)
    left = {slot: texts for slot, texts in columns.items() if not _is_aside(slot, texts, asides)}
    printed = max(len(answers_in(run.got, no_route)) for run in runs)
    if len(left) == printed <= len(parts):
        return {}
    slots: dict[int, Slot] = {}
    labelled = labels_in(runs[0].got)
    for part in parts:
        said = [parts_in(run.got, len(problem.parts), no_route).get(part) for run in runs]
        right = [sole_answer(run.trial.expected.splitlines()[part - 1], no_route) for run in runs]
        sought = said if part in labelled and _varies(said) and said in left.values() else right
        hits = {s: sum(map(eq, texts, sought)) for s, texts in left.items() if _varies(texts)}
        if max(hits.values(), default=0) > (len(left) > 2 * len(parts)):  # one of many may be luck
            slots[part] = max(hits, key=hits.__getitem__)
            left = {slot: texts for slot, texts in left.items() if texts != columns[slots[part]]}
    lacking = [part for part in parts if part not in slots]
    if not lacking or (len(slots) == 1 and not left):
        return slots
    if len(left) == len(lacking) or (len(left) == 1 and not slots):
        return slots | dict(zip(lacking, left, strict=False))
    if slots and not labelled:
        raise CannotRun(
            f"of the numbers that it prints, only part {min(slots)} is ever right. If it answers "
            f"no other, say so with --part {min(slots)}; or label the answers, as in 'Part 2: 45'"
        )
    return {}


def _varies(texts: list[str | None]) -> bool:
    return None not in texts and len(set(texts)) > 1


def _is_aside(slot: Slot, texts: list[str | None], known: set[str]) -> bool:
    called = re.search(r"(?i)example|sample|test", slot.words)
    return len(set(texts)) == 1 and bool(called or texts[0] in known)


def _known_numbers(problem: Problem, project: Project | None) -> set[str]:
    """The year and the day, and the answers to the samples in its files or in its code."""
    answers = set(re.findall(r"\d+", problem.id))
    if project is None:
        return answers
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
        answers = parts_in(run.got, len(problem.parts), no_route)
        if len(answers) > 1 or run.verdict in ("OK", "TLE"):
            return None
        for label, answer in answers.items():
            if label > 1:
                return label
            lines = enumerate(run.trial.expected.splitlines()[: len(problem.parts)], 1)
            votes.update({n: sole_answer(line, no_route) == answer for n, line in lines})
    return max(votes, key=votes.__getitem__, default=None)
