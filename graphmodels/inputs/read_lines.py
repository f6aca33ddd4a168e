"""Read an input that has one row a line.

Text may be skipped only before the first number and after the last row, and only when it cannot
be a row. Everything skipped or inferred is noted.
"""

from __future__ import annotations

import re
from collections import deque
from itertools import pairwise, takewhile

from graphmodels.errors import InputError
from graphmodels.inputs.layout import SIZES, Case
from graphmodels.inputs.pasted import FENCE, INPUT_LABEL, INTEGER, Paste, Span
from graphmodels.text import plural

Lines = deque[Span]
_OUTPUT_TITLE = re.compile(r"출력|답|output|answer|expected", re.IGNORECASE)


def read_lines(paste: Paste) -> list[Case]:
    lines = _content(paste)
    while lines and paste.is_prose(lines[0]):
        paste.skip(lines.popleft(), "the title")
    if not lines:
        raise paste.error("the input holds no grid", len(paste.text.rstrip()))
    if paste.layout.terminator is not None:
        return _several(paste, lines)
    if not paste.layout.header:
        return [_complete(paste, lines, {})]
    noted = len(paste.notes)
    try:
        rest = lines.copy()
        return [_complete(paste, rest, _numbers(paste, rest, paste.layout.header))]
    except InputError as with_header:
        del paste.notes[noted:], paste.excesses[:]
        return [_without_header(paste, lines, with_header)]


def _content(paste: Paste) -> Lines:
    """The lines that hold something, without indentation."""
    lines: Lines = deque()
    offset = 0
    for line in paste.text.split("\n"):
        label = INPUT_LABEL.match(line)
        if label:
            paste.skip(Span(offset, label[0].strip()), "the title")
        body = line[label.end() if label else 0 :].lstrip()
        span = Span(offset + len(line) - len(body), body.rstrip())
        if FENCE.fullmatch(span.text) and span.text[0] not in paste.layout.symbols:
            paste.skip(span, "the code fence")
        elif paste.has_words(span):
            lines.append(span)
        offset += len(line) + 1
    return lines


def _without_header(paste: Paste, lines: Lines, with_header: InputError) -> Case:
    """Read the first line as a row, if it can be nothing else. Otherwise raise the first error."""
    layout = paste.layout
    try:
        _numbers(paste, lines.copy(), layout.header)
        could_be_header = True
    except InputError:
        could_be_header = False
    forms = {re.sub(r"\w", "x", line.text) for line in list(lines)[:2]}
    inferable = set(layout.header.split()) <= set(SIZES) and not layout.footer
    cells = paste.cells(lines[0])
    rowlike = 2 * sum(cell in layout.symbols for cell in cells) > len(cells)
    if not inferable or not rowlike or (could_be_header and (len(forms) > 1 or len(lines) < 2)):
        raise with_header
    try:
        case = _complete(paste, lines, {})
    except InputError:
        if could_be_header:
            raise with_header from None
        raise
    paste.note(f"there is no size line: inferred {case.rows}×{case.cols} from the grid")
    return case


def _several(paste: Paste, lines: Lines) -> list[Case]:
    cases: list[Case] = []
    terminator = paste.layout.terminator
    while lines and lines[0].text != terminator and not _is_remark(paste, lines[0]):
        cases.append(_case(paste, lines, _numbers(paste, lines, paste.layout.header)))
    if not cases:
        raise paste.error("the input holds no grid", lines[0].offset)
    if lines and lines[0].text == terminator:
        lines.popleft()
    else:
        paste.note(f"there is no closing {terminator!r} line: read to the end")
    _skip_answers(paste, lines, cases[-1])
    return cases


def _complete(paste: Paste, lines: Lines, numbers: dict[str, Span]) -> Case:
    case = _case(paste, lines, numbers)
    _skip_answers(paste, lines, case)
    return case


def _numbers(paste: Paste, lines: Lines, template: str) -> dict[str, Span]:
    """The numbers of a header or footer: line by line as declared, or all on one line."""
    groups = [line.split() for line in template.splitlines()]
    if lines and groups and len(paste.words(lines[0])) == len(template.split()):
        groups = [template.split()]
    numbers: dict[str, Span] = {}
    for names in groups:
        wanted = f"a line with {plural(len(names), 'number')} ({' '.join(names)})"
        if not lines:
            raise paste.error(f"the input ends, but needs {wanted}", len(paste.text.rstrip()))
        line = lines.popleft()
        words = paste.words(line)
        bad = [word for word in words if not INTEGER.fullmatch(word.text)] + words[len(names) :]
        if bad or len(words) < len(names):
            raise paste.error(f"expected {wanted}, not {line.quoted()}", (bad or words)[0].offset)
        numbers |= zip(names, words, strict=True)
    for name, word in numbers.items():
        if name in SIZES and int(word.text) < 1:
            raise paste.error(f"{name} must be at least 1, not {word.text}", word.offset)
    return numbers


def _case(paste: Paste, lines: Lines, numbers: dict[str, Span]) -> Case:
    stated = [numbers.get(name) or numbers.get("size") for name in ("rows", "cols")]
    height, width = (int(word.text) if word else 0 for word in stated)
    if not width and lines:
        width = len(paste.cells(lines[0]))
    expected_by = "the size line says" if stated[1] else "the first row has"
    if height:
        rows = _stated_rows(paste, lines, height, width, next(iter(numbers.values())))
        codes = paste.grid(rows, width, expected_by)
        if len(rows) < height:
            cause = f"the size line says {height} rows, but the grid ends after {len(rows)}"
            last = rows[-1] if rows else max(numbers.values())
            raise paste.error(cause, last.offset + len(last.text))
    else:
        rows = _unstated_rows(paste, lines)
        codes = paste.grid(rows, width, expected_by)
        _mind_gaps(paste, rows, width)
        if paste.layout.square and len(rows) != width:
            cause = f"the grid must be square, but is {len(rows)}×{width}"
            raise paste.error(cause, rows[-1].offset)
    return paste.case(codes, rows, numbers | _numbers(paste, lines, paste.layout.footer))


def _mind_gaps(paste: Paste, rows: list[Span], width: int) -> None:
    """With no stated height, a wider gap than between the other rows may part two grids."""
    gaps = [paste.text.count("\n", a.offset, b.offset) for a, b in pairwise(rows)]
    usual = min(gaps, default=0)
    breaks = [i for i, gap in enumerate(gaps, 1) if gap > usual]
    if breaks and {b - a for a, b in pairwise([0, *breaks, len(rows)])} == {width}:
        cause = "a second grid begins here: give one at a time, or remove the blank line"
        raise paste.error(cause, rows[breaks[0]].offset)
    for i in breaks[:3]:
        line = paste.error("", rows[i].offset).line
        paste.note(f"line {line}: read on past a blank line, taking it all for one grid")


def _stated_rows(paste: Paste, lines: Lines, height: int, width: int, header: Span) -> list[Span]:
    if lines and height != width and len(paste.cells(lines[0])) == height:
        alike = takewhile(lambda line: len(paste.cells(line)) == height, lines)
        if sum(map(paste.is_row, alike)) == width:
            raise paste.error(
                f"the size line says {height} rows of {width}, but the grid has {width} rows of "
                f"{height}: the two look swapped (the order is: {paste.layout.header!r})",
                header.offset,
            )
    rows = [lines.popleft() for _ in range(min(height, len(lines)))]
    while rows and len(rows[-1].text) != width and _ends_grid(paste, rows[-1], width):
        lines.appendleft(rows.pop())  # rows are missing, which says more than "unknown character"
    return rows


def _unstated_rows(paste: Paste, lines: Lines) -> list[Span]:
    if not lines:
        raise paste.error("the input holds no grid", len(paste.text.rstrip()))
    rows = [lines.popleft()]
    width = len(paste.cells(rows[0]))
    footer = len(paste.layout.footer.splitlines())
    while len(lines) > footer and not _ends_grid(paste, lines[0], width):
        if paste.layout.square and len(rows) == width:
            break
        rows.append(lines.popleft())
    return rows


def _is_remark(paste: Paste, line: Span) -> bool:
    return paste.is_labelled_answer(line) or paste.is_prose(line)


def _ends_grid(paste: Paste, line: Span, width: int) -> bool:
    """Whether a line is a remark, or a number that has neither a row's width nor its cells."""
    if INTEGER.fullmatch(line.text) and not paste.is_row(line):
        return line.text == "-1" or len(line.text) != width
    return _is_remark(paste, line)


def _skip_answers(paste: Paste, lines: Lines, case: Case) -> None:
    """After the input there may be its answer, and remarks, but nothing that could be a row."""
    announced = False
    for line in lines:
        small = INTEGER.fullmatch(line.text) and int(line.text) <= max(9, case.codes.size)
        narrow = len(paste.cells(line)) != case.cols
        if paste.is_labelled_answer(line) and not paste.is_prose(line):
            paste.skip(line, "the answer")
        elif paste.is_prose(line):
            paste.skip(line, "the text")
            announced = _OUTPUT_TITLE.search(line.text) is not None
        elif INTEGER.fullmatch(line.text) and (
            announced or _ends_grid(paste, line, case.cols) or (small and narrow)
        ):
            paste.skip(line, "the answer")
        else:
            hint = (
                '; if it is the answer, write "answer:" before it' if line.text.isdecimal() else ""
            )
            cause = f"{line.quoted()} is left over after the grid's {plural(case.rows, 'row')}"
            raise paste.error(cause + hint, line.offset)
