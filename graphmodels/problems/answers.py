"""How a solution's output is held to the right one."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from graphmodels.inputs.case import Case

_WORD = re.compile(r"\S+", re.ASCII)
_NUMBER = r"-?\d+(?:\.\d+)?"
_ORDINALS = [("one", "a", "i"), ("two", "b", "ii"), ("three", "c", "iii"), ("four", "d", "iv")]
_PARTS = {word: part for part, words in enumerate(_ORDINALS, 1) for word in words}
_LABEL = (
    r"\b(?:(?:part|p|star|task)[ _#-]{0,3}(?P<part>[1-9]|" + "|".join(_PARTS) + r")\b"
    r"|(?:answer|solution|puzzle)[ _#-]{0,3}(?P<other>[1-9](?=[ \t]*[^\s\d.])|one|two|a|b)\b)"
)
_LEAD = 200  # characters before a number that tell it from others
_NOISE = (
    r"\d+:\d\d:[\d.]+|(?<![\d.])[\d.]+(?:e-\d+)? ?(?:[mµμun]?s|secs?|seconds?)\b"
    r"|\bday ?\d+|\x1b\[[\d;]*m"
)


class Slot(NamedTuple):
    """Where a number stands in an output: after which words, and which of those, from the end."""

    words: str
    place: int


@dataclass(frozen=True)
class Words:
    """Every word counts. The output has a line for each of `parts` parts of each case.

    With a `tolerance`, numbers may differ by that much, or by that share of the right one.
    """

    parts: int
    tolerance: float | None

    def fault(
        self, cases: Sequence[Case], expected: str, got: str, part: int | None = None
    ) -> str | None:
        """None if the output is right. Otherwise why not, or "" where that is plain to see."""
        wanted, answers = self.compared(expected, got, part)
        if wanted == answers:
            return None
        pairs = enumerate(zip(wanted, answers, strict=False))
        wrong = next((i for i, pair in pairs if not self.agree(*pair)), None)
        if wrong is None and len(wanted) == len(answers):
            return None
        if wrong is None or len(wanted) <= 3:
            return ""
        return (
            f"word {wrong + 1:,} of the output should be {wanted[wrong]}, not {answers[wrong][:40]}"
        )

    def own_fault(self, cases: Sequence[Case]) -> str | None:
        """Why even the problem's own output would not be understood, if it would not."""
        return None

    def agree(self, wanted: str, got: str) -> bool:
        try:
            right, stated = float(wanted), float(got)
        except ValueError:
            return wanted == got
        if self.tolerance is None:
            return wanted == got
        return right == stated or abs(right - stated) <= self.slack(abs(right)) < math.inf

    def slack(self, right: float) -> float:
        return (self.tolerance or 0) * max(1, right)

    def compared(self, expected: str, got: str, part: int | None) -> tuple[list[str], list[str]]:
        """What counts in each output. `part` is the only one that the solution answers."""
        return _WORD.findall(" ".join(self.lines(expected, part))), _WORD.findall(got)

    def lines(self, expected: str, part: int | None) -> list[str]:
        return expected.splitlines()[part - 1 :: self.parts] if part else expected.splitlines()


@dataclass(frozen=True)
class Parts(Words):
    """Each part's answer is looked for among labels and timings, as puzzle solvers print them."""

    no_route: str

    def compared(self, expected: str, got: str, part: int | None) -> tuple[list[str], list[str]]:
        wanted = [sole_answer(line, self.no_route) for line in self.lines(expected, part)]
        if expected.split() == got.split():
            return wanted, wanted
        if not all(wanted) or expected.count("\n") > self.parts:
            return super().compared(expected, got, part)
        found = parts_in(got, self.parts, self.no_route)
        if part and len(found) > 1:
            return wanted, [found.get(part, "")]
        return wanted, [found[number] for number in sorted(found)]


def _tokens(output: str, no_route: str) -> Iterator[re.Match[str]]:
    answer = rf"(?<!\w){re.escape(no_route)}(?![\w.]\w|\w)|{_NUMBER}"
    return re.finditer(f"{_NOISE}|{_LABEL}|(?P<answer>{answer})", output, re.IGNORECASE)


def answers_in(output: str, no_route: str) -> dict[Slot, str]:
    """All that could be an answer: the numbers that are neither in labels nor timings."""
    alike: dict[str, list[str]] = {}
    for token in _tokens(output, no_route):
        if token["answer"]:
            before = output[max(0, token.start() - _LEAD) : token.start()].rpartition("\n")[2]
            words = re.sub(rf"{_NOISE}|[\W\d_]", "", before)
            alike.setdefault(words, []).append(token[0])
    return {
        Slot(words, place): text
        for words, texts in alike.items()
        for place, text in enumerate(texts, -len(texts))
    }


def labels_in(output: str) -> set[int]:
    """The parts that the output names."""
    return set(filter(None, map(_part_named, re.finditer(_LABEL, output, re.IGNORECASE))))


def _part_named(token: re.Match[str]) -> int | None:
    label = token["part"] or token["other"]
    return (_PARTS.get(label.lower()) or int(label)) if label else None


def parts_in(output: str, count: int = 2, no_route: str = "-1") -> dict[int, str]:
    """The answer for each part: by its label, as in "Part 2: 94", or else by its position."""
    found: dict[int, str] = {}
    spare: dict[int, list[str]] = {0: []}  # the answers with no label, by the part before them
    part = 0
    for token in _tokens(output, no_route):
        if named := _part_named(token):
            part = named
            found.pop(part, None)
        elif token["answer"] and part and part not in found:
            found[part] = token["answer"]
        elif token["answer"]:
            spare.setdefault(part, []).append(token["answer"])
    if not found:
        return dict(enumerate(spare[0], 1))
    if spare[0] and min(found) > 1:
        found[min(found) - 1] = spare[0][-1]
    for part in found.keys() & spare.keys():
        for later, text in zip(range(part + 1, count + 1), spare[part], strict=False):
            found.setdefault(later, text)
    return found


def sole_answer(line: str, no_route: str) -> str:
    """The answer on a line of the judge's output; "" unless it ends in one and holds no other."""
    [answer, *others] = [*parts_in(line, 9, no_route).values()] or [""]
    label = line.removesuffix(answer)
    return answer if not others and (not label or label.rstrip().endswith((":", "="))) else ""
