"""Let a function take an input's fields in place of its text."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from graphmodels.errors import GraphModelsError
from graphmodels.problems.problem import Problem
from graphmodels.running.calling import accepts, spoken


def on_text(
    problem: Problem, function: Callable[..., object], fields: bool | None
) -> Callable[..., object]:
    """A function of the text. Each call gets new lists, so it cannot spoil the case."""
    layout = problem.layout
    if fields is False or (fields is None and (accepts(function, 1) or accepts(function, 0))):
        return function
    stated = [
        n for part in layout.parts for n in (part.split() if isinstance(part, str) else [part.name])
    ]
    parameters = inspect.signature(function).parameters
    needed = {name for name, each in parameters.items() if each.default is each.empty}
    by_name = needed and needed <= {*stated, *layout.numbers}
    if not by_name and not (fields and accepts(function, len(stated))):
        raise GraphModelsError(
            f"{getattr(function, '__name__', 'the function')}{inspect.signature(function)} must "
            f"take the input's text, or fields named among {', '.join(stated)}; with fields=True "
            "it may take all of those in order, under any names"
        )

    def called(text: str) -> Any:
        lines = []
        for number, case in enumerate(problem.read(text).cases, 1):
            values = layout.arguments(case)
            named = {n: v for n, v in (case.all_numbers | values).items() if n in parameters}
            answer = function(**named) if by_name else function(*values.values())
            if answer is not None:
                lines.append(problem.line.format(answer=spoken(answer), case=number))
        return lines or None

    return called
