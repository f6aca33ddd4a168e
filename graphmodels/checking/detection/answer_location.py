"""Decide which of the numbers that a puzzle's solver prints are its answers, and to which parts.

A solver may also print the answers to a sample, the year, or debugging counts. Think of its runs on
the probes as a table, with a row for each run and a *column* for each slot in the output at which a
number stands. The answer to a part is the column that best matches that part's right answers.

A wrong answer must not be ignored as one of those other numbers. So a part that is never right gets
a column only if there is no other choice; otherwise the output is judged as it is, or refused.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from graphmodels.checking.detection.plan import Plan
from graphmodels.checking.detection.printed_numbers import has_right_answer, possible_answers
from graphmodels.checking.detection.records import MAX_SAMPLE_BYTES
from graphmodels.checking.judge import Outcome, no_route_text
from graphmodels.checking.verdict import Verdict
from graphmodels.errors import GraphModelsError
from graphmodels.problems.answer_finding import Slot, answers_in, labels_in, parts_in, sole_answer
from graphmodels.problems.answers import Parts
from graphmodels.problems.problem import Problem
from graphmodels.running.filenames import is_data
from graphmodels.running.missing_dependencies import CannotRun

#: One number for each run, or None where a run printed none.
_Column = list[str | None]

#: Columns are compared only if at least this many runs ended normally.
_MIN_RUNS = 3
#: The words before a number that mark it as the answer to a sample.
_SAMPLE_WORDS = re.compile(r"example|sample|test", re.IGNORECASE)
#: A string in source code that may hold a sample: in triple quotes, in backticks, or of many lines.
_TEXT_BLOCK = re.compile(r'''"""([^"]+)"""|\'\'\'([^']+)\'\'\'|`([^`]+)`|"([^"\n]*\n[^"]+)"''')


def plan_answers(
    problem: Problem, plan: Plan, runs: Sequence[Outcome], files: Mapping[Path, str]
) -> Plan:
    """Return the plan, with where the program's answers stand and which part they are for.

    `files` are the texts of the project's files that may hold samples. Raise CannotRun if we cannot
    tell a wrong answer from a number that is not an answer.
    """
    chosen_part = plan.part
    slots = _locate_answers(problem, runs, chosen_part, files)
    if slots:
        answers_all_parts = len(slots) == len(problem._parts)
        plan = replace(
            plan,
            slots=tuple(slots[part] for part in sorted(slots)),
            part=None if answers_all_parts else min(slots),
        )
        plan = plan.with_note(
            "it prints other numbers too, such as a sample's answers; those are ignored"
        )
    elif len(problem._parts) > 1 and not chosen_part:
        plan = replace(plan, part=_only_part(problem, runs))

    if plan.part != chosen_part:
        plan = plan.with_note(
            f"it prints one answer, judged as part {plan.part}; --part overrides this"
        )
    return plan


def has_plain_output(problem: Problem) -> bool:
    """Return whether the whole output is the answer to one part, so there is nothing to locate."""
    return len(problem._parts) == 1 and not isinstance(problem._comparison, Parts)


def may_print_other_numbers(problem: Problem, runs: Sequence[Outcome]) -> bool:
    """Return whether other numbers may be why a run failed, and there are enough runs to tell."""
    if not isinstance(problem._comparison, Parts):
        return False
    normal_runs = [run for run in runs if run.ended_normally]
    return len(normal_runs) >= _MIN_RUNS and any(run.failed for run in normal_runs)


def may_assume_real_size(problem: Problem, runs: Sequence[Outcome]) -> bool:
    """Return whether the program may have failed on every probe only because the probes are small.

    That is possible where all real inputs have one shape. A program that is too slow for a small
    input is not worth a run on a large one.
    """
    if not problem.layout.typical or not runs or runs[-1].verdict == Verdict.TLE:
        return False
    return not any(has_right_answer(problem, run) for run in runs)


def refuse_if_real_size_is_assumed(problem: Problem, largest_run: Outcome) -> None:
    """Raise CannotRun if a program that failed on every probe is right on the largest input.

    A program that has the real size in its code is not wrong, but we cannot judge it.
    """
    if has_right_answer(problem, largest_run):
        size = problem.layout._size_in_words(largest_run.trial.size)
        raise CannotRun(
            f"it answers an input of {size}, but no small one, so it seems to assume the real "
            "size. Have it take the size from the input"
        )


def _locate_answers(
    problem: Problem, runs: Sequence[Outcome], chosen_part: int | None, files: Mapping[Path, str]
) -> dict[int, Slot]:
    """Return the slot of each part's answer, or nothing if the output is to be read as it is."""
    if not may_print_other_numbers(problem, runs):
        return {}
    runs = [run for run in runs if run.ended_normally]
    parts = [chosen_part] if chosen_part else _all_parts(problem)
    columns = _candidate_columns(problem, runs, files)

    most_printed = max(len(answers_in(run.got, no_route_text(problem))) for run in runs)
    prints_only_answers = len(columns) == most_printed and most_printed <= len(parts)
    if prints_only_answers:
        return {}

    labelled_parts = labels_in(runs[0].got)
    slots = {}
    for part in parts:
        wanted = _right_answers(problem, runs, part)
        if part in labelled_parts:
            # Trust the label, or a debugging number that happens to be right would win.
            stated = _stated_answers(problem, runs, part)
            if _varies(stated) and stated in columns.values():
                wanted = stated
        slot = _best_match(columns, wanted, n_parts=len(parts))
        if slot is not None:
            slots[part] = slot
            # The same answer may be printed twice, so every equal column is used up.
            used = columns[slot]
            columns = {other: column for other, column in columns.items() if column != used}

    return _assign_unmatched_parts(parts, slots, list(columns), has_labels=bool(labelled_parts))


def _candidate_columns(
    problem: Problem, runs: Sequence[Outcome], files: Mapping[Path, str]
) -> dict[Slot, _Column]:
    """Return the column of each slot, except for the constants that are clearly not answers."""
    rows = [possible_answers(problem, run) for run in runs]
    slots = dict.fromkeys(slot for row in rows for slot in row)
    known_constants = _known_constants(problem, files)

    columns = {}
    for slot in slots:
        column = [row.get(slot) for row in rows]
        is_constant = len(set(column)) == 1
        is_explained = column[0] in known_constants or _SAMPLE_WORDS.search(slot.letters)
        if not (is_constant and is_explained):
            columns[slot] = column
    return columns


def _known_constants(problem: Problem, files: Mapping[Path, str]) -> set[str]:
    """Return the puzzle's year and day, and the answers to the samples in the project."""
    constants = set(re.findall(r"\d+", problem.id))
    for text in _possible_samples(files):
        with suppress(GraphModelsError, UnicodeError):  # The text may not be an input at all.
            constants.update(problem.answer(text).split())
    return constants


def _possible_samples(files: Mapping[Path, str]) -> Iterator[str]:
    """Yield each small data file, and each small block of text in the other files."""
    for path, text in files.items():
        if is_data(path):
            blocks = [text]
        else:
            blocks = ["".join(groups) for groups in _TEXT_BLOCK.findall(text)]
        for block in blocks:
            if len(block) <= MAX_SAMPLE_BYTES:
                yield block.strip("\\")  # In code, a backslash may follow the opening quotes.


def _right_answers(problem: Problem, runs: Sequence[Outcome], part: int) -> _Column:
    lines = [run.trial.expected.splitlines()[part - 1] for run in runs]
    return [sole_answer(line, no_route_text(problem)) for line in lines]


def _stated_answers(problem: Problem, runs: Sequence[Outcome], part: int) -> _Column:
    return [_answers_by_part(problem, run).get(part) for run in runs]


def _answers_by_part(problem: Problem, run: Outcome) -> dict[int, str]:
    """Return a run's answers as its output gives them: by their labels, or else by their order."""
    return parts_in(run.got, len(problem._parts), no_route_text(problem))


def _all_parts(problem: Problem) -> list[int]:
    return list(range(1, len(problem._parts) + 1))


def _varies(column: _Column) -> bool:
    """Return whether every run printed a number here, and not always the same one."""
    return None not in column and len(set(column)) > 1


def _best_match(columns: Mapping[Slot, _Column], wanted: _Column, n_parts: int) -> Slot | None:
    """Return the slot whose column most often equals `wanted`, or None if none does so enough."""
    hits = {}
    for slot, column in columns.items():
        if _varies(column):
            hits[slot] = sum(1 for got, want in zip(column, wanted, strict=True) if got == want)

    # Among many columns, a single hit may be luck.
    many_candidates = len(columns) > 2 * n_parts
    required = 2 if many_candidates else 1
    if max(hits.values(), default=0) < required:
        return None
    return max(hits, key=lambda slot: hits[slot])


def _assign_unmatched_parts(
    parts: Sequence[int], slots: dict[int, Slot], unused: Sequence[Slot], *, has_labels: bool
) -> dict[int, Slot]:
    """Return `slots` with the parts that were never right, or nothing if those cannot be placed."""
    unmatched = [part for part in parts if part not in slots]
    answers_one_part = len(slots) == 1 and not unused
    if not unmatched or answers_one_part:
        return slots

    one_slot_for_each = len(unused) == len(unmatched)
    prints_one_wrong_answer = len(unused) == 1 and not slots
    if one_slot_for_each or prints_one_wrong_answer:
        # The parts take the slots in their order, so a single wrong answer is for the first part.
        return slots | dict(zip(unmatched, unused, strict=False))

    if slots and not has_labels:
        part = min(slots)
        raise CannotRun(
            f"of the numbers that it prints, only part {part} is ever right. If it answers no "
            f"other, say so with --part {part}; or label the answers, as in 'Part 2: 45'"
        )
    return {}


def _only_part(problem: Problem, runs: Sequence[Outcome]) -> int | None:
    """Return the part that a program with one answer is for, or None if it is not such a program.

    That is the part which its label names, or else the one that it most often gets right.
    """
    times_right: Counter[int] = Counter()
    has_answered = False
    for run in runs:
        answers = _answers_by_part(problem, run)
        if len(answers) > 1 or run.verdict in (Verdict.OK, Verdict.TLE):
            return None
        if not answers:
            continue
        [(stated_part, answer)] = answers.items()
        # An answer with no label is also stated as part 1, so only a later part is surely a label.
        if stated_part > 1:
            return stated_part
        has_answered = True
        for part, line in enumerate(run.trial.expected.splitlines(), start=1):
            if sole_answer(line, no_route_text(problem)) == answer:
                times_right[part] += 1

    if not has_answered:
        return None
    return max(_all_parts(problem), key=lambda part: times_right[part])
