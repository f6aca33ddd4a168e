"""Read an input that has one row a line.

Text may be skipped only before the first number and after the last row, and only when it cannot
be a row. Everything skipped or inferred is noted.
"""

from __future__ import annotations

import re
from itertools import groupby, islice

from graphmodels.errors import InputError
from graphmodels.inputs.assembly import assemble
from graphmodels.inputs.layout import Case, Layout
from graphmodels.inputs.pasted import INTEGER, Lines, Paste, Span
from graphmodels.text import plural

_OUTPUT_TITLE = re.compile(r"출력|답|output|answer|expected", re.IGNORECASE)


def read_lines(paste: Paste, layout: Layout) -> list[Case]:
    lines = Lines(paste)
    while lines and paste.is_prose(lines.peek()):
        paste.skip(lines.take(1)[0], "the title")
    if not lines:
        raise _empty(paste, layout, len(paste.text.rstrip()))
    if layout.several:
        return _several(paste, layout, lines)
    noted, rest = len(paste.notes), lines.copy()
    try:
        case = _case(paste, layout, rest)
        _skip_answers(paste, rest, case)
    except InputError as with_header:
        del paste.notes[noted:], paste.excesses[:]
        case = _without_header(paste, layout, lines, with_header)
    return [case]


def _empty(paste: Paste, layout: Layout, offset: int) -> InputError:
    return paste.error(f"the input holds no {'grid' if layout.grid else 'numbers'}", offset)


def _without_header(paste: Paste, layout: Layout, lines: Lines, with_header: InputError) -> Case:
    """Read the first line as a row, if it can be nothing else. Otherwise raise the first error."""
    header, grid = layout.parts[:-1], layout.grid
    if not (header and grid and (grid,) == layout.arrays == layout.parts[-1:]):
        raise with_header
    if len(grid.shape) > 2 or not set(layout.written) <= set(grid.sizes):
        raise with_header
    try:
        _numbers(paste, layout, lines.copy(), list(map(str, header)))
        could_be_header = True
    except InputError:
        could_be_header = False
    forms = {re.sub(r"\w", "x", line.text) for line in islice(lines, 2)}
    cells = paste.cells(lines.peek())
    rowlike = 2 * sum(cell in paste.symbols for cell in cells) > len(cells)
    if not rowlike or (could_be_header and (len(forms) > 1 or not lines.has(2))):
        raise with_header
    try:
        case = assemble(paste, layout, {}, {grid.name: grid.read(paste, lines, {}, 0)})
        _skip_answers(paste, lines, case)
    except InputError:
        if could_be_header:
            raise with_header from None
        raise
    paste.note(f"there is no size line: inferred {case.rows}×{case.cols} from the grid")
    return case


def _several(paste: Paste, layout: Layout, lines: Lines) -> list[Case]:
    cases: list[Case] = []
    first, ending = lines.peek(), (layout.terminator or "").split()
    count = int(_numbers(paste, layout, lines, ["cases"])["cases"].text) if layout.cases else None

    def at_terminator() -> bool:
        return bool(lines) and [word.text for word in paste.words(lines.peek())] == ending

    while lines and len(cases) != count and not (at_terminator() or paste.is_remark(lines.peek())):
        cases.append(_case(paste, layout, lines))
    if layout.cases and count != len(cases):
        raise paste.error(f"this says {count} cases, but there are {len(cases)}", first.offset)
    if not cases:
        raise _empty(paste, layout, first.offset)
    if layout.cases:
        if layout.official and len(cases) not in (allowed := layout.cases.values()):
            cause = f"there are {count} cases, outside the judge's {allowed[0]}..{allowed[-1]}"
            paste.excesses.append(paste.error(cause, first.offset))
    elif at_terminator():
        lines.take(1)
    else:
        paste.note(f"there is no closing {layout.terminator!r} line: read to the end")
    _skip_answers(paste, lines, cases[-1])
    return cases


def _case(paste: Paste, layout: Layout, lines: Lines) -> Case:
    stated: dict[str, Span] = {}
    found = {}
    for is_text, group in groupby(layout.parts, lambda part: isinstance(part, str)):
        parts = list(group)
        if is_text:
            stated |= _numbers(paste, layout, lines, list(map(str, parts)))
        for field in (part for part in parts if not isinstance(part, str)):
            after = len(layout.parts) - 1 - layout.parts.index(field)
            found[field.name] = field.read(paste, lines, stated, after)
    return assemble(paste, layout, stated, found)


def _numbers(paste: Paste, layout: Layout, lines: Lines, template: list[str]) -> dict[str, Span]:
    """Some lines of numbers: line by line as declared, or all on one line."""
    groups = [line.split() for line in template]
    if lines and len(paste.words(lines.peek())) == sum(map(len, groups)):
        groups = [" ".join(template).split()]
    numbers: dict[str, Span] = {}
    for names in filter(None, groups):
        wanted = f"a line with {plural(len(names), 'number')} ({' '.join(names)})"
        if not lines:
            raise paste.error(f"the input ends, but needs {wanted}", len(paste.text.rstrip()))
        [line] = lines.take(1)
        words = paste.words(line)
        bad = [word for word in words if not INTEGER.fullmatch(word.text)] + words[len(names) :]
        if bad or len(words) < len(names):
            raise paste.error(f"expected {wanted}, not {line.quoted()}", (bad or words)[0].offset)
        numbers |= zip(names, words, strict=True)
    for name, word in numbers.items():
        may_be_empty = name in layout.implied and not (layout.grid and name in layout.grid.shape)
        if name in layout.sizes and int(word.text) < (least := 0 if may_be_empty else 1):
            raise paste.error(f"{name} must be at least {least}, not {word.text}", word.offset)
    return numbers


def _skip_answers(paste: Paste, lines: Lines, case: Case) -> None:
    """After the input there may be its answer, and remarks, but nothing that could be a row."""
    announced, last = False, case.layout.arrays[-1] if case.layout.arrays else None
    rows, width = case.array(last).shape[-2:] if last else (0, 0)
    for line in lines:
        number = INTEGER.fullmatch(line.text)
        small = number and (not paste.alphabet or int(line.text) <= max(9, case.codes.size))
        narrow = len(paste.cells(line)) != width
        if paste.is_labelled_answer(line) and not paste.is_prose(line):
            paste.skip(line, "the answer")
        elif paste.is_prose(line):
            paste.skip(line, "the text")
            announced = _OUTPUT_TITLE.search(line.text) is not None
        elif (announced and (number or not paste.alphabet)) or (
            number and (paste.ends_rows(line, width) or (small and narrow))
        ):
            paste.skip(line, "the answer")
        else:
            hint = (
                '; if it is the answer, write "answer:" before it' if line.text.isdecimal() else ""
            )
            after = f"the {plural(rows, 'row')} of the {last.name}" if last else "the input"
            raise paste.error(f"{line.quoted()} is left over after {after}{hint}", line.offset)
