"""The verdicts that a judge gives."""

from __future__ import annotations

from enum import StrEnum


class Verdict(StrEnum):
    """Each one equals its abbreviation, and prints as that string does."""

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
        return _MEANINGS[self]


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
