"""The result of detection."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from graphmodels.checking.judge import Judge
from graphmodels.problems.answer_finding import Slot
from graphmodels.running.run import Program


@dataclass(frozen=True)
class Plan:
    """How to run a solution, and how to read its answers. It holds every guess that was made.

    Attributes
    ----------
    program
        A function, or a Program with the folder that it runs in, its arguments, the files that
        get the input, and the file that holds its answer.
    part
        The only part of a puzzle that it answers, if it does not answer all.
    slots
        Where its answers stand in its output, if it prints other numbers too.
    notes
        What the user is told about these guesses.
    """

    program: Program | Callable[..., object]
    part: int | None = None
    slots: tuple[Slot, ...] = ()
    notes: tuple[str, ...] = ()

    def with_note(self, note: str) -> Plan:
        return replace(self, notes=(*self.notes, note))

    def applied_to(self, judge: Judge) -> Judge:
        """Return a judge that follows this plan."""
        return replace(judge, program=self.program, part=self.part, slots=self.slots)
