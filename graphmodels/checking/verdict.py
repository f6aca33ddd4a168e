"""The verdicts that a judge gives."""

from __future__ import annotations

from enum import StrEnum


class Verdict(StrEnum):
    """What became of a run or a check. Each one equals its abbreviation, and prints like it."""

    OK = "OK"
    WA = "WA"
    RE = "RE"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    CE = "CE"
    #: Given only among many solutions, where the others go on.
    ERROR = "ERROR"

    def __repr__(self) -> str:
        return repr(self.value)

    @property
    def meaning(self) -> str:
        """The words that the abbreviation stands for in a report."""
        return _MEANINGS[self]


#: These say that a run needed too much time or memory, and nothing about its answer.
LIMIT_VERDICTS = (Verdict.TLE, Verdict.MLE)

_MEANINGS = {
    Verdict.OK: "no failure found",
    Verdict.WA: "wrong answer",
    Verdict.RE: "runtime error",
    Verdict.TLE: "time limit exceeded",
    Verdict.MLE: "memory limit exceeded",
    Verdict.OLE: "output limit exceeded",
    Verdict.CE: "compile error",
    Verdict.ERROR: "could not be judged",
}
