"""Say how a solution crashed, and at which line of its author's own code."""

from __future__ import annotations

import re
import signal
import sys
from collections.abc import Iterator
from dataclasses import replace

from graphmodels.checking.judge import Judge, Outcome
from graphmodels.errors import GraphModelsError
from graphmodels.running.crash_lines import SourceLine, crash_line
from graphmodels.running.run import Limits, Program, Warmth
from graphmodels.running.toolchains.c import with_sanitizer
from graphmodels.running.versions import version_of

#: A sanitized program is not optimised, and gets so many times the limits.
_SANITIZER_ALLOWANCE = 3
_QUOTED_CHARACTERS = 120
_NODE_STACK_OVERFLOW = "Maximum call stack size exceeded"

#: What a sanitizer calls an error, with what that means.
_SANITIZER_ERRORS = {
    r"AddressSanitizer: \w+-buffer-(overflow|underflow)": "an access outside an array",
    r"AddressSanitizer: heap-use-after-free": "a use of memory that was freed",
    r"AddressSanitizer: stack-overflow": "a stack overflow",
    r"AddressSanitizer: SEGV": "an access to memory that is not its own",
    r"AddressSanitizer: FPE": "a division by zero",
    r"AddressSanitizer: ABRT": "an exception or a failed assertion",
    r"runtime error: execution reached the end": "a function that ends without returning a value",
}
_USUAL_CAUSES = {
    signal.SIGSEGV: "That usually means an index outside an array, or a recursion with no end.",
    signal.SIGFPE: "That usually means a division by zero.",
}


def hints_on_crash(judge: Judge, failure: Outcome) -> Iterator[str]:
    """Yield hints on a run whose verdict is RE."""
    program = judge.program if isinstance(judge.program, Program) else None
    line = crash_line(failure.stderr, program, judge.folder)
    only_has_status = failure.ending.startswith("exit status")
    if line:
        cause = "" if only_has_status else f" ({failure.ending})"
        yield f"It crashes{cause} at {_quoted(line)}"
        return
    if only_has_status:
        yield f"It ends with {failure.ending}. A judge counts any status but 0 as a crash."
        return

    from_sanitizer = _hint_from_sanitizer(judge, program, failure) if program else None
    yield f"It crashes ({failure.ending})."
    if from_sanitizer:
        yield from_sanitizer
    elif -failure.status in _USUAL_CAUSES:
        yield _USUAL_CAUSES[signal.Signals(-failure.status)]


def notes_on_crash(judge: Judge, failure: Outcome) -> Iterator[str]:
    if sys.platform == "win32" and _NODE_STACK_OVERFLOW in failure.stderr:
        yield "on Windows, Node has a stack of a few megabytes, so a judge may allow this recursion"
    if isinstance(judge.program, Program) and judge.program.interpreter:
        version = version_of(judge.program.interpreter)
        yield f"it ran with {version}; code that needs a newer version crashes too"


def _hint_from_sanitizer(judge: Judge, program: Program, failure: Outcome) -> str | None:
    """Run C or C++ once more with a sanitizer, since its crash alone names no line."""
    limits = Limits(
        seconds=_SANITIZER_ALLOWANCE * judge.limits.seconds,
        megabytes=_SANITIZER_ALLOWANCE * judge.limits.megabytes,
    )
    try:
        sanitized = with_sanitizer(program, judge.folder)
        if sanitized is None:
            return None
        sanitized_judge = replace(judge, program=sanitized, limits=limits, warmth=Warmth.FRESH)
        stderr = sanitized_judge.stderr_of(sanitized_judge.run(failure.trial))
    except GraphModelsError:
        return None  # The verdict stands without this hint.

    line = crash_line(stderr, sanitized, judge.folder)
    for pattern, meaning in _SANITIZER_ERRORS.items():
        if line and re.search(pattern, stderr):
            return f"Built with a sanitizer, it stops for {meaning}, at {_quoted(line)}"
    return None


def _quoted(line: SourceLine) -> str:
    code = line.code.strip()
    if len(code) > _QUOTED_CHARACTERS:
        code = f"{code[:_QUOTED_CHARACTERS]}..."
    return f"line {line.number} of {line.file_name}: {code}"
