"""Pick the answers out of an output that has labels and timings, as in "Part 2: 94 (3 ms)"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_NUMBER = r"-?\d+(?:\.\d+)?"

# Labels, which say whose answer comes next.
_PART_OF_WORD = {
    **dict.fromkeys(["one", "a", "i"], 1),
    **dict.fromkeys(["two", "b", "ii"], 2),
    **dict.fromkeys(["three", "c", "iii"], 3),
    **dict.fromkeys(["four", "d", "iv"], 4),
}
#: A label numbers its part with one digit.
_MAX_PARTS = 9
_LABEL_GAP = r"[ _#-]{0,3}"
#: Only ASCII letters count here. If case is ignored, Turkish letters would match "i" too.
_PART_WORD = f"(?a:{'|'.join(_PART_OF_WORD)})"
#: As in "Part 2", "p2" or "star two".
_PART_LABEL = rf"(?:part|p|star|task){_LABEL_GAP}(?P<part>[1-9]|{_PART_WORD})\b"
#: As in "Answer 2: 94". In "answer 2" alone the digit is the answer, so some text must follow it.
_ANSWER_LABEL = (
    rf"(?:answer|solution|puzzle){_LABEL_GAP}"
    r"(?P<answer_part>[1-9](?=[ \t]*[^\s\d.])|one|two|a|b)\b"
)
_LABEL = rf"\b(?:{_PART_LABEL}|{_ANSWER_LABEL})"

# Noise, which holds digits that are never an answer.
_CLOCK_TIME = r"\d+:\d\d:[\d.]+"
_DURATION = r"(?<![\d.])[\d.]+(?:e-\d+)? ?(?:[mµμun]?s|secs?|seconds?)\b"
_PUZZLE_DAY = r"\bday ?\d+"
_COLOUR_CODE = r"\x1b\[[\d;]*m"
_NOISE = f"{_CLOCK_TIME}|{_DURATION}|{_PUZZLE_DAY}|{_COLOUR_CODE}"

#: A number is told from others by the words in so many characters before it.
_CONTEXT_LENGTH = 200
#: Stands for the part of the answers that come before any label.
_NO_PART = 0


class Slot(NamedTuple):
    """Where a number stands in an output, in terms that hold for other inputs too."""

    #: The letters before it on its line.
    letters: str
    #: Which of the numbers after such letters it is. The last is -1.
    position: int


def answers_in(output: str, no_route: str) -> dict[Slot, str]:
    """Return all that could be an answer: the numbers that are neither in labels nor timings."""
    answers_after: dict[str, list[str]] = {}
    for token in _tokens(output, no_route):
        if token["answer"]:
            letters = _letters_before(output, token.start())
            answers_after.setdefault(letters, []).append(token["answer"])

    # Positions count from the end, since a program may print any number of steps before its answer.
    slots = {}
    for letters, answers in answers_after.items():
        for position, answer in enumerate(answers, start=-len(answers)):
            slots[Slot(letters, position)] = answer
    return slots


def labels_in(output: str) -> set[int]:
    """Return the parts that the output names."""
    parts = [_part_named(label) for label in re.finditer(_LABEL, output, re.IGNORECASE)]
    return {part for part in parts if part is not None}


def parts_in(output: str, count: int = 2, no_route: str = "-1") -> dict[int, str]:
    """Return the answer of each part: by its label, as in "Part 2: 94", or else by its position."""
    answer_of, unlabelled = _group_by_label(output, no_route)
    leading = unlabelled[_NO_PART]
    if not answer_of:
        return dict(enumerate(leading, start=1))

    # In "102, part 2: 94", the answer before the first label is that of the part before.
    first_labelled = min(answer_of)
    if leading and first_labelled > 1:
        answer_of[first_labelled - 1] = leading[-1]

    # In "Part 1: 102, 94", the further answers are those of the next parts.
    for part in answer_of.keys() & unlabelled.keys():
        later_parts = range(part + 1, count + 1)
        for later_part, answer in zip(later_parts, unlabelled[part], strict=False):
            answer_of.setdefault(later_part, answer)
    return answer_of


def sole_answer(line: str, no_route: str) -> str:
    """Return the answer on a line of the judge's output, such as "94" or "Cost: 94".

    Return "" if the line has no answer, several, or other text than such a label.
    """
    answers = list(parts_in(line, _MAX_PARTS, no_route).values())
    if len(answers) != 1:
        return ""
    [answer] = answers
    label = line.removesuffix(answer)
    if label and not label.rstrip().endswith((":", "=")):
        return ""
    return answer


def _tokens(output: str, no_route: str) -> Iterator[re.Match[str]]:
    """Find the noise, the labels and the answers. The first two are matched to use up digits."""
    # It must not be a piece of a longer word or number, as -1 is of -12 and of -1.5.
    no_route_alone = rf"(?<!\w){re.escape(no_route)}(?![\w.]\w|\w)"
    pattern = f"{_NOISE}|{_LABEL}|(?P<answer>{no_route_alone}|{_NUMBER})"
    return re.finditer(pattern, output, re.IGNORECASE)


def _part_named(token: re.Match[str]) -> int | None:
    """Return the part that a token names, or None if it is no label."""
    name = token["part"] or token["answer_part"]
    if not name:
        return None
    return _PART_OF_WORD.get(name.lower()) or int(name)


def _letters_before(output: str, offset: int) -> str:
    """Return the letters before an offset on its line, without those of any noise."""
    context = output[max(0, offset - _CONTEXT_LENGTH) : offset]
    _, _, on_same_line = context.rpartition("\n")
    return re.sub(rf"{_NOISE}|[\W\d_]", "", on_same_line)


def _group_by_label(output: str, no_route: str) -> tuple[dict[int, str], dict[int, list[str]]]:
    """Return the first answer after each label, and all other answers by the label before them."""
    labelled: dict[int, str] = {}
    unlabelled: dict[int, list[str]] = {_NO_PART: []}
    part = _NO_PART
    for token in _tokens(output, no_route):
        named_part = _part_named(token)
        answer = token["answer"]
        if named_part is not None:
            part = named_part
            labelled.pop(part, None)  # If a part is named twice, its last label counts.
        elif answer and part != _NO_PART and part not in labelled:
            labelled[part] = answer
        elif answer:
            unlabelled.setdefault(part, []).append(answer)
    return labelled, unlabelled
