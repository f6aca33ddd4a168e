"""Load what a command's arguments name: an input, a solved graph, or a state."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

import graphmodels
from graphmodels.cli.console import note
from graphmodels.errors import GraphModelsError, ModelError, blaming

if TYPE_CHECKING:
    from graphmodels import Case, Problem, Result, Solution, StateGraph

#: As in "row=1". A value may hold commas and spaces, so it goes on until the next "name=".
_ASSIGNMENT = r"(\w+)\s*=\s*(.*?)[,\s]*(?=\b\w+\s*=|$)"
_MAX_SHOWN_STATE_LENGTH = 80


class SolvedGraph(NamedTuple):
    solution: Solution
    #: None for a stored graph, which has no problem and no input.
    result: Result | None


def read_bytes(file: Path | None) -> bytes:
    """Read a file, or standard input if there is none or it is "-"."""
    if file and str(file) != "-":
        return file.read_bytes()
    if sys.stdin is None:
        raise GraphModelsError("there is no input: name a FILE")
    if sys.stdin.isatty():
        note("reading standard input: paste the input, then press Ctrl-D")
    return sys.stdin.buffer.read()


def read_cases(problem: Problem, file: Path | None) -> tuple[Case, ...]:
    """Read an input, and tell the user what was skipped, inferred or past the judge's limits."""
    with blaming(file):
        reading = problem.read(read_bytes(file))
    for text in reading.notes:
        note(text)
    for excess in reading.excesses:
        note(f"{excess}; solving it anyway")
    return reading.cases


def load_solved(
    *, name: str, file: Path | None, case_number: int, part: int, max_edges: int
) -> SolvedGraph:
    """Solve the graph that `parameters.graph_arguments` name: of an input, or stored in an .npz."""
    if name.lower().endswith(".npz"):
        if file:
            raise click.UsageError("a stored graph takes no input FILE")
        stored = graphmodels.load_graph(name, max_edges=max_edges)
        return SolvedGraph(graphmodels.solve(stored), result=None)

    problem = graphmodels.get_problem(name)
    cases = read_cases(problem, file)
    if case_number > len(cases):
        raise GraphModelsError(f"the input has no case {case_number}: it holds {len(cases)}")
    part_count = len(problem._parts)
    if len(cases) > 1 or part_count > 1:
        note(f"using case {case_number} of {len(cases)}, part {part} of {part_count}")

    case = cases[case_number - 1]
    solution = graphmodels.solve(problem.graph(case, part, max_edges=max_edges))
    result = problem._result(case, solution, case_number=case_number, part=part)
    return SolvedGraph(solution, result)


def parse_state(graph: StateGraph, text: str) -> int:
    """Return the id of a state that is typed as an id, a label, or ``row=1,col=2,broken=0``."""
    try:
        return _id_of_typed(graph, text)
    except ModelError as error:
        shown = text[:_MAX_SHOWN_STATE_LENGTH]
        cause = error.cause
        if len(graph.starts):
            example = re.sub(r",? ", ",", graph._numbering.label(graph.starts[0]))
            cause += f" (as in {example})"
        raise GraphModelsError(f"state {shown!r}: {cause}") from None


def centre_of_cut(graph: StateGraph, around: str | None) -> Any:
    """Return the state that `--around` names, as `export_graph` takes it."""
    if around is None:
        return None
    return graph.state(parse_state(graph, around))


def _id_of_typed(graph: StateGraph, text: str) -> int:
    import numpy as np

    from graphmodels.modeling.graph import id_of
    from graphmodels.places.column_values import value_of

    # A state with no axes is typed as it is printed. That comes first, even if it looks like an id.
    if not graph.axes:
        labels = graph._numbering.labels(np.arange(graph.n_states))
        if text in labels:
            return labels.index(text)

    assignments = re.findall(_ASSIGNMENT, text)
    if not assignments:
        number = value_of(text)
        if not isinstance(number, int):
            raise ModelError("it is neither an id nor values")
        return id_of(graph, number)

    values = {}
    for axis, word in assignments:
        # An axis may have labels that look like numbers, and those stay text.
        is_label = word in graph._numbering.axes[axis].values
        values[axis] = word if is_label else value_of(word)
    return id_of(graph, values)
