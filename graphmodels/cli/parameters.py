"""The arguments and options that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from graphmodels.limits import MAX_CELLS, MAX_EDGES

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)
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
    help="The largest size of an input, such as its number of cells, or of nodes and edges.",
)
max_edges_option = click.option(
    "--max-edges",
    type=COUNT,
    default=MAX_EDGES,
    metavar="N",
    help=f"Refuse a model with more states or edges.  [default: {MAX_EDGES}]",
)
_case_option = click.option(
    "--case",
    "case_number",
    type=COUNT,
    default=1,
    metavar="N",
    help="Which case, if the input has several.",
)
_part_option = click.option(
    "--part", type=COUNT, default=1, metavar="N", help="Which part, if the puzzle has several."
)
_only_option = click.option(
    "--only",
    type=click.Choice(["reachable", "best"]),
    help="Cut to the reachable states, or to the best routes.",
)
_around_option = click.option(
    "--around", metavar="STATE", help="Cut to the neighbourhood of a state."
)
_radius_option = click.option(
    "--radius",
    type=click.IntRange(min=0),
    default=2,
    metavar="N",
    show_default=True,
    help="Moves from that state.",
)


def cut_options(command: Command) -> Command:
    """Add the options that cut a graph before it is written."""
    return _only_option(_around_option(_radius_option(command)))


def graph_arguments(command: Command) -> Command:
    """Add PROBLEM, FILE and the options that pick one graph. `loading.load_solved` takes them."""
    in_order = [problem_argument, file_argument, _case_option, _part_option, max_edges_option]
    # Decorators apply from the last to the first.
    for add_to in reversed(in_order):
        command = add_to(command)
    return command
