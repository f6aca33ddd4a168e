"""Step through the lines of a pasted text."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from graphmodels.inputs.number_lines import NumberRows
from graphmodels.inputs.pasted import Paste
from graphmodels.inputs.remarks import FENCE, INPUT_LABEL
from graphmodels.inputs.spans import Span


class Lines:
    """The lines that are still to be read. It is true while there are any.

    Each comes without its indentation. Lines with no words, code fences and "Input:" labels are
    left out. A line is split off only when it is needed, so `take_numbers` can pass over many
    lines without making a Span for each.
    """

    def __init__(self, paste: Paste) -> None:
        self._paste = paste
        #: The lines that have been split off, but not yet taken.
        self._ahead: deque[Span] = deque()
        #: Where the text that has not been split begins.
        self._offset = 0

    def copy(self) -> Lines:
        """Return the same lines, to be read without taking them from here."""
        copy = Lines(self._paste)
        copy._ahead = self._ahead.copy()
        copy._offset = self._offset
        return copy

    def __bool__(self) -> bool:
        return self.has(1)

    def __iter__(self) -> Iterator[Span]:
        """Yield the lines without taking them."""
        rest = self.copy()
        while rest:
            yield rest._ahead.popleft()

    def has(self, count: int) -> bool:
        """Return whether at least `count` lines are left."""
        self._split_off(count)
        return len(self._ahead) >= count

    def peek(self) -> Span:
        """Return the next line without taking it. There must be one."""
        self._split_off(1)
        return self._ahead[0]

    def take_one(self) -> Span:
        """Take the next line. There must be one."""
        self._split_off(1)
        return self._ahead.popleft()

    def take(self, count: int) -> list[Span]:
        """Take `count` lines, or all of them if there are fewer."""
        self._split_off(count)
        return [self._ahead.popleft() for _ in range(min(count, len(self._ahead)))]

    def put_back(self, line: Span) -> None:
        """Undo the taking of a line."""
        self._ahead.appendleft(line)

    def take_numbers(self, width: int, most: int, spare: int = 0) -> NumberRows | None:
        """Take the next lines all at once, for as long as each holds `width` whole numbers.

        Take no more than `most`, and leave the last `spare` of such lines. Return None if that
        comes to no line.
        """
        start = self._ahead[0].offset if self._ahead else self._offset
        rows = self._paste.number_lines.read(start, width=width, most=most, spare=spare)
        if rows is None:
            return None

        # Move past the rows, some of which may already have been split off.
        end = self._paste.end_of_line(rows.last_offset)
        while self._ahead and self._ahead[0].offset < end:
            self._ahead.popleft()
        self._offset = max(self._offset, end + 1)
        return rows

    def _split_off(self, count: int) -> None:
        """Split lines off the text until `count` of them are ahead, or the text ends."""
        paste = self._paste
        while len(self._ahead) < count and self._offset <= len(paste.text):
            start = self._offset
            end = paste.end_of_line(start)
            self._offset = end + 1

            text = paste.text[start:end]
            label = INPUT_LABEL.match(text)
            if label:
                paste.skip(Span(start, label[0].strip()), "the title")
                text = text[label.end() :]
            text = text.lstrip()
            line = Span(end - len(text), text.rstrip())

            # "~~~" is a row, and no fence, in a grid that has the symbol "~".
            if FENCE.fullmatch(line.text) and line.text[0] not in paste.tokenizer.symbols:
                paste.skip(line, "the code fence")
            elif paste.tokenizer.has_words(line):
                self._ahead.append(line)
