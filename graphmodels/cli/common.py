"""Arguments that several commands share, and loading what they name."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

import graphmodels
from graphmodels.cli.console import note
from graphmodels.errors import GraphModelsError, ModelError, blaming
from graphmodels.limits import MAX_CELLS, MAX_EDGES

if TYPE_CHECKING:
    from graphmodels import Case, Problem, Report, Solution, StateGraph
    from graphmodels.problems.problem import Result

F = TypeVar("F", bound=Callable[..., Any])

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
COUNT = click.IntRange(min=1)

problem_argument = click.argument("name", metavar="PROBLEM")
file_argument = click.argument(
    "file",
    required=False,
    type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path),
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
jobs_option = click.option(
    "-j", "--jobs", type=COUNT, metavar="N", help="Processes to use.  [default: all cores]"
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(min=0),
    metavar="N",
    help="Fixes the inputs.  [default: a new one]",
)
max_cells_option = click.option(
    "--max-cells",
    type=COUNT,
    default=MAX_CELLS,
    metavar="N",
    help="The largest input, in cells, nodes and edges.",
)
max_edges_option = click.option(
    "--max-edges",
    type=COUNT,
    default=MAX_EDGES,
    metavar="N",
    help=f"Refuse a model with more states × moves.  [default: {MAX_EDGES}]",
)


def graph_arguments(command: F) -> F:
    """PROBLEM, FILE and the options that pick one graph, which `load_solved` takes."""
    case = click.option(
        "--case", type=COUNT, default=1, metavar="N", help="Which case, if the input has several."
    )
    part = click.option(
        "--part", type=COUNT, default=1, metavar="N", help="Which part, if the puzzle has several."
    )
    return problem_argument(file_argument(case(part(max_edges_option(command)))))


def read_bytes(file: Path | None) -> bytes:
    if file and str(file) != "-":
        return file.read_bytes()
    if sys.stdin is None:
        raise GraphModelsError("there is no input: name a FILE")
    if sys.stdin.isatty():
        note("reading standard input: paste the input, then press Ctrl-D")
    return sys.stdin.buffer.read()


def read_cases(problem: Problem, file: Path | None) -> tuple[Case, ...]:
    with blaming(file):
        cases, notes, excesses = problem.read(read_bytes(file))
    for line in (*notes, *(f"{excess}; solving it anyway" for excess in excesses)):
        note(line)
    return cases


def load_solved(
    name: str, file: Path | None, case: int, part: int, max_edges: int
) -> tuple[Solution, Result | None]:
    """The one solved graph that the arguments name: of an input, or stored in an .npz."""
    if name.lower().endswith(".npz"):
        if file:
            raise click.UsageError("a stored graph takes no input FILE")
        return graphmodels.solve(graphmodels.load_graph(name, max_edges=max_edges)), None
    problem = graphmodels.get_problem(name)
    cases = read_cases(problem, file)
    if case > len(cases):
        raise GraphModelsError(f"the input has no case {case}: it holds {len(cases)}")
    if len(cases) > 1 or len(problem._parts) > 1:
        note(f"using case {case} of {len(cases)}, part {part} of {len(problem._parts)}")
    solution = graphmodels.solve(problem.graph(cases[case - 1], part, max_edges=max_edges))
    return solution, problem._result(cases[case - 1], solution, part, case)


def parse_state(graph: StateGraph, text: str) -> int:
    """A state that is typed as an id, or as ``row=1,col=2,broken=0``."""
    import numpy as np

    from graphmodels.compare.column_values import value_of
    from graphmodels.modeling.graph import id_of

    pairs = re.findall(r"(\w+)\s*=\s*(.*?)[,\s]*(?=\b\w+\s*=|$)", text)
    try:
        if not graph.axes and text in (
            labels := graph._numbering.labels(np.arange(graph.n_states))
        ):
            return labels.index(text)
        if not pairs and isinstance(id := value_of(text), int):
            return id_of(graph, id)
        if not pairs:
            raise ModelError("it is neither an id nor values")
        values = {
            n: word if word in graph._numbering.axes[n].values else value_of(word)
            for n, word in pairs
        }
        return id_of(graph, values)
    except ModelError as error:
        example = graph._numbering.label(graph.starts[0]).replace(" ", ",")
        raise GraphModelsError(f"state {text[:80]!r}: {error.cause} (as in {example})") from None


def save_counterexample(report: Report, folder: Path, stem: str) -> str | None:
    """A folder that cannot be written must not cost the user the report."""
    try:
        example = report.counterexample
        return str(example.save(folder, f"{report.problem.id}-{stem}")) if example else None
    except (OSError, GraphModelsError) as error:
        note(f"the counterexample was not saved in {folder}: {error}")
        return None
