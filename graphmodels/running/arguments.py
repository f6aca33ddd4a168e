"""Let a function take an input's fields in place of its text."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping

from graphmodels.errors import GraphModelsError
from graphmodels.problems.problem import Problem
from graphmodels.running.calling import accepts, as_printed


def on_text(
    problem: Problem, function: Callable[..., object], fields: bool | None
) -> Callable[..., object]:
    """Return a function of the input's text: `function` itself, or one that passes it the fields.

    `fields` says whether the function takes fields. If it is None, the function gets them only if
    it can take neither the text nor nothing. Each call gets new lists, so it cannot spoil the case.
    """
    if fields is False:
        return function
    if fields is None and (accepts(function, 1) or accepts(function, 0)):
        return function

    layout = problem.layout
    field_names = _field_names(problem)
    parameters = inspect.signature(function).parameters
    by_name = _asks_by_name(parameters, available={*field_names, *layout.numbers})
    in_order = fields and accepts(function, len(field_names))
    if not by_name and not in_order:
        raise GraphModelsError(
            f"{getattr(function, '__name__', 'the function')}{inspect.signature(function)} must "
            f"take the input's text, or fields named among {', '.join(field_names)}; with "
            "fields=True it may take all of those in order, under any names"
        )

    def called(text: str) -> list[str] | None:
        lines = []
        for number, case in enumerate(problem.read(text).cases, start=1):
            values = layout._arguments(case)
            if by_name:
                available = case._all_numbers | values
                keywords = {name: value for name, value in available.items() if name in parameters}
                answer = function(**keywords)
            else:
                answer = function(*values.values())
            if answer is not None:
                lines.append(problem.line.format(answer=as_printed(answer), case=number))
        return lines or None  # a function that returns nothing is judged by what it prints

    return called


def _field_names(problem: Problem) -> list[str]:
    """Return the names of all that an input states, in its order."""
    names = []
    for section in problem.layout._sections:
        if isinstance(section, str):  # a line of numbers
            names += section.split()
        else:
            names.append(section.name)
    return names


def _asks_by_name(parameters: Mapping[str, inspect.Parameter], available: set[str]) -> bool:
    """Return whether a function has required parameters, and all of them have `available` names."""
    required = {name for name, each in parameters.items() if each.default is each.empty}
    return bool(required) and required <= available
