"""Decide which attempt gave the program its input.

A name only suggests that a file is the input. It is the input if the program's answers *follow*
what we put there: they are right, or at least they change from one probe to the next.

If no attempt shows that, then either the program is wrong on every input, or we have failed to give
it the input. The first gets a verdict. The second must not, so detection refuses.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from graphmodels.checking.detection.candidates import INPUT_ARGUMENT
from graphmodels.checking.detection.plan import Plan
from graphmodels.checking.detection.printed_numbers import has_right_answer, possible_answers
from graphmodels.checking.detection.records import Attempt, ProbeContext, ProbeLog
from graphmodels.checking.judge import Outcome
from graphmodels.checking.verdict import Verdict
from graphmodels.running.filenames import is_sample, missing_file
from graphmodels.running.missing_dependencies import CannotRun

_FAILED_ASSERTION = re.compile(r"Assertion(Failed)?Error|[Aa]ssertion .*failed|Check failed")
_USE_INPUT_OPTION = "name the file that should hold the puzzle's input with --input"
#: How much a note or a refusal shows.
_MAX_FILES_IN_NOTE = 3
_MAX_FILES_IN_REFUSAL = 8
_MAX_STDERR_IN_REFUSAL = 600

#: The endings of the notes on a file that a judge would not give, or would not read.
ONLY_STDIN = "most judges give only stdin"
ONLY_STDOUT = "most judges read only stdout"


def plan_input(context: ProbeContext, log: ProbeLog) -> Plan:
    """Return the plan of the best attempt. Raise CannotRun if a verdict on it would be unsafe."""
    best = best_attempt(context, log.attempts)
    if not follows_input(context, best):
        _refuse_if_file_is_missing(context, best)
        if context.is_puzzle:
            _refuse_if_assertion_fails(context, best, log)
            _refuse_if_input_is_unclear(context, best, log)
    return Plan(best.program, notes=_notes(context, best, log.modules))


def best_attempt(context: ProbeContext, attempts: Sequence[Attempt]) -> Attempt:
    """Return the attempt that most likely gave the program its input; the earliest, on a tie."""
    for attempt in attempts:
        if is_conclusive(context, attempt):
            return attempt

    # The output may change only in its timings. An attempt with a file is then the safer guess.
    following = [attempt for attempt in attempts if follows_input(context, attempt)]
    for attempt in following:
        if attempt.program.inputs:
            return attempt
    if following:
        return following[0]

    return max(attempts, key=lambda attempt: _signs_of_progress(context, attempt))


def is_conclusive(context: ProbeContext, attempt: Attempt) -> bool:
    """Return whether this attempt surely gave the program its input, so no other is needed."""
    return follows_input(context, attempt) and _is_more_than_timing(context, attempt.runs)


def has_enough_runs(context: ProbeContext, runs: Sequence[Outcome]) -> bool:
    """Return whether these runs of an attempt make the remaining probes needless."""
    return _count_different_answers(context, runs) > 1 and _is_more_than_timing(context, runs)


def follows_input(context: ProbeContext, attempt: Attempt) -> bool:
    """Return whether the program's answers are all right, or at least change with the input."""
    if not any(run.failed for run in attempt.runs):
        return True
    answers_change = _count_different_answers(context, attempt.runs) > 1
    return answers_change and not _answers_twice(context, attempt)


def _count_different_answers(context: ProbeContext, runs: Sequence[Outcome]) -> int:
    """Count the different answers of the runs that ended normally and printed a number."""
    answers = set()
    for run in runs:
        numbers = tuple(possible_answers(context.problem, run).values())
        if run.ended_normally and numbers:
            answers.add(numbers)
    return len(answers)


def _is_more_than_timing(context: ProbeContext, runs: Sequence[Outcome]) -> bool:
    """Return whether it means something that the output changes.

    The output of a puzzle's solver may change only in its timings, so it must also be right once.
    """
    if not context.is_puzzle:
        return True
    return any(has_right_answer(context.problem, run) for run in runs)


def _answers_twice(context: ProbeContext, attempt: Attempt) -> bool:
    """Return whether the program seems to answer twice, because its sample got the input too."""
    if context.named_input:
        return False
    inputs = attempt.program.inputs
    may_replace_sample = len(inputs) > 1 or any(is_sample(path, context.home) for path in inputs)
    numbers = possible_answers(context.problem, attempt.runs[0])
    return may_replace_sample and len(numbers) > len(context.problem._parts)


def _signs_of_progress(context: ProbeContext, attempt: Attempt) -> tuple[bool, bool, bool]:
    """Return a sort key for attempts that do not follow the input. The greatest got furthest."""
    first_run = attempt.runs[0]
    found_its_files = not missing_file(first_run.stderr)
    did_not_crash = first_run.verdict != Verdict.RE
    got_puzzle_file = context.is_puzzle and bool(attempt.program.inputs)
    return found_its_files, did_not_crash, got_puzzle_file


def _refuse_if_file_is_missing(context: ProbeContext, best: Attempt) -> None:
    name = missing_file(best.runs[0].stderr)
    if not name:
        return
    advice = "Restore that file"
    if not context.named_input:
        advice += f", or {_USE_INPUT_OPTION}"
    elif not context.input_option:
        advice += f", or have it read {context.named_input}, which is this problem's input file"
    raise CannotRun(f"it opens {name}, which is not there. {advice}")


def _refuse_if_assertion_fails(context: ProbeContext, best: Attempt, log: ProbeLog) -> None:
    """Raise CannotRun if every run stopped at an assertion, which may be about another input."""
    if not all(_FAILED_ASSERTION.search(run.stderr) for run in best.runs):
        return
    for file in log.data_files:
        if is_sample(file.path, context.home) and not file.exists:
            raise CannotRun(
                f"it looks for the sample {_shown(context, file.path)}, which is not there, and "
                "then stops at an assertion. Restore that file"
            )
    stderr = best.runs[0].stderr[-_MAX_STDERR_IN_REFUSAL:]
    raise CannotRun(
        "it stops at an assertion, whatever the input. Remove any that holds the answer to your "
        f"own input. One about a sample shows that it is wrong there.\n{stderr}"
    )


def _refuse_if_input_is_unclear(context: ProbeContext, best: Attempt, log: ProbeLog) -> None:
    """Raise CannotRun if a puzzle's solver may have read something other than our input."""
    data_paths = [file.path for file in log.data_files]
    non_samples = [path for path in data_paths if not is_sample(path, context.home)]
    # The name that we gave it as an argument is not one of its own.
    names = {path.name for path in non_samples} - {INPUT_ARGUMENT}
    got_file = bool(best.program.inputs)
    prints_answers = _count_different_answers(context, best.runs) > 0

    ambiguous_file = len(names) > 1 and not context.named_input
    # A constant answer is the program's fault only if our input replaced a real file of its own.
    # Without a trace, we cannot know that it did.
    surely_got_input = context.can_trace and got_file and bool(non_samples)
    ignores_input = prints_answers and not surely_got_input
    reads_outside_project = bool(log.outside) and not got_file
    if not (ambiguous_file or ignores_input or reads_outside_project):
        return

    reads = _sentence_on_files(context, [*data_paths, *log.outside])
    advice = _advice_on_input(context, log)
    raise CannotRun(f"its answers do not follow the input that we give. {reads}. {advice}")


def _sentence_on_files(context: ProbeContext, paths: Sequence[Path]) -> str:
    """Say which data files a program looks for. Without a trace, they are only guesses."""
    names = ", ".join(_shown(context, path) for path in paths[:_MAX_FILES_IN_REFUSAL])
    if context.can_trace:
        return f"It looks for {names}" if paths else "It opens no data file"
    return f"It may look for {names}" if paths else "Its code names no data file"


def _advice_on_input(context: ProbeContext, log: ProbeLog) -> str:
    if log.outside:
        return (
            "An absolute path leads to your own file, which we never replace: have it use a "
            "relative path, or read stdin"
        )
    if context.named_input:
        source = "--input" if context.input_option else "the problem"
        return (
            f"The input was in {context.named_input}, as {source} says: have it read that, or stdin"
        )
    return f"Have it read stdin or a file in its project, or {_USE_INPUT_OPTION}"


def _notes(context: ProbeContext, best: Attempt, modules: Sequence[str]) -> tuple[str, ...]:
    """Return a note on each guess. What the user chose with an option needs none."""
    program = best.program
    notes = [f"its folder for the module {name} was put on the path" for name in modules]
    if program.inputs and not context.named_input:
        names = [_shown(context, path) for path in program.inputs[:_MAX_FILES_IN_NOTE]]
        note = f"it reads {' and '.join(names)}, so the input was put there in our copy"
        if not context.is_puzzle:
            note += f"; {ONLY_STDIN}"
        notes.append(note)
    if program.output and not context.output_option:
        notes.append(_note_on_output(context, best, program.output))
    return tuple(notes)


def _note_on_output(context: ProbeContext, best: Attempt, output: Path) -> str:
    if not context.named_output:
        return (
            f"it writes {_shown(context, output)}, so its answer was read from there; {ONLY_STDOUT}"
        )
    if best.program.may_print_instead and not best.is_silent:
        return f"it answers on stdout, but the judge reads only {context.named_output}"
    return f"its answer was read from {context.named_output}, as on the judge"


def _shown(context: ProbeContext, path: Path) -> str:
    """Return a path for a message: from the project's root, if it is inside the project."""
    if path.is_relative_to(context.root):
        return str(path.relative_to(context.root))
    return str(path)
