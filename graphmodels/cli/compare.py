"""The `compare` command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

import graphmodels
from graphmodels.cli import parameters
from graphmodels.cli.console import EXIT_OK, EXIT_WRONG, note, say, say_json
from graphmodels.cli.loading import centre_of_cut, load_solved
from graphmodels.errors import blaming

if TYPE_CHECKING:
    from graphmodels import GraphComparison, RouteComparison, TableComparison


@click.command()
@parameters.graph_arguments
@click.option("--route", type=parameters.FILE, help="Cells or states: JSON, or one a line.")
@click.option("--distances", type=parameters.FILE, help="A table: JSON, a printed list, or .npy.")
@click.option(
    "--graph",
    "their_graph",
    type=parameters.FILE,
    help="An edge list, .csv, .gr, .mtx, .npz, .graphml, .gexf or .json.",
)
@click.option("--axes", metavar="A,B,...", help="Their order of axes, as in row,col,broken.")
@click.option(
    "--unvisited", type=float, metavar="N", help="The table's mark for an unvisited state."
)
@click.option(
    "--start-value", type=float, default=0, metavar="N", help="The table's value at the start."
)
@click.option("--stops-at-goal", is_flag=True, help="The table's search ended at the goal.")
@click.option(
    "--reachable", is_flag=True, help="Ignore the graph's edges out of unreachable states."
)
@click.option(
    "--ends",
    type=click.Choice(["nodes", "ids"]),
    help="Whether the graph's edges join the network's nodes, or state ids.",
)
@click.option(
    "--directed/--undirected",
    default=None,
    help="Whether each of the graph's edges leads one way, or both.",
)
@click.option(
    "-o", "--output", type=parameters.OUTPUT, help="An .html page that draws the route beside ours."
)
@parameters.cut_options
@parameters.json_option
def compare(
    *,
    route: Path | None,
    distances: Path | None,
    their_graph: Path | None,
    axes: str | None,
    unvisited: float | None,
    start_value: float,
    stops_at_goal: bool,
    reachable: bool,
    ends: Literal["nodes", "ids"] | None,
    directed: bool | None,
    output: Path | None,
    only: Literal["reachable", "best"] | None,
    around: str | None,
    radius: int,
    as_json: bool,
    **graph_arguments: Any,
) -> None:
    """Judge another program's route, distances or graph.

    \b
    Examples:
      graphmodels compare 2206 input.txt --route cells.txt -o page.html
      graphmodels compare 2206 input.txt --distances dist.json \\
          --axes row,col,broken --unvisited 0 --start-value 1
      graphmodels compare 2665 input.txt --graph edges.csv
    """
    files = [file for file in (route, distances, their_graph) if file]
    if len(files) != 1:
        raise click.UsageError("give exactly one of --route, --distances and --graph")
    if output and not (route and output.suffix.lower() == ".html"):
        raise click.UsageError("-o draws a --route on a page, whose name must end in .html")
    if (only or around) and not output:
        raise click.UsageError("--only and --around cut the page: name one with -o")

    from graphmodels.compare.printed import read_route, read_table

    solution, result = load_solved(**graph_arguments)
    graph = solution.graph
    order = [name.strip() for name in axes.split(",")] if axes else None
    comparison: RouteComparison | TableComparison | GraphComparison
    with blaming(files[0]):
        if route:
            their_route = read_route(route, graph, order)
            comparison = graphmodels.compare_route(graph, their_route, axes=order)
        elif distances:
            comparison = graphmodels.compare_distances(
                graph,
                read_table(distances, graph, order),
                axes=order,
                unvisited=unvisited,
                start_value=start_value,
                stops_at_goal=stops_at_goal,
            )
        else:
            comparison = graphmodels.compare_graph(
                graph, their_graph, axes=order, reachable=reachable, ends=ends, directed=directed
            )

    if as_json:
        say_json(comparison.to_json())
    else:
        say(comparison)
    # The verdict comes first, so that it is not lost if the graph is too large for a page.
    if output:
        graphmodels.export_graph(
            result or solution,
            output,
            only=only,
            around=centre_of_cut(graph, around),
            radius=radius,
            route=their_route or [],
            axes=order,
            note=note,
        )
        note(str(output), label="wrote")
    raise SystemExit(EXIT_OK if comparison.ok else EXIT_WRONG)
