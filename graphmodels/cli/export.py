"""The `export` command."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Literal

import click

import graphmodels
from graphmodels.cli import parameters
from graphmodels.cli.console import note, progress
from graphmodels.cli.loading import load_solved, parse_state


@click.command()
@parameters.graph_arguments
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Its extension picks the format.",
)
@click.option(
    "--only",
    type=click.Choice(["reachable", "best"]),
    help="Cut to the reachable states, or to the best routes.",
)
@click.option("--around", metavar="STATE", help="Cut to the neighbourhood of a state.")
@click.option(
    "--radius",
    type=click.IntRange(min=0),
    default=2,
    metavar="N",
    show_default=True,
    help="Moves from that state.",
)
@click.option(
    "--weight-name",
    type=click.Choice(["weight", "cost"]),
    default="weight",
    show_default=True,
    help="The attribute for an edge's cost. Gephi drops edges whose weight is 0, so give it cost.",
)
def export(
    *,
    output: Path,
    only: Literal["reachable", "best"] | None,
    around: str | None,
    radius: int,
    weight_name: Literal["weight", "cost"],
    **graph_arguments: Any,
) -> None:
    """Write the state graph, or a view of it.

    Graphs: .graphml .gexf .json .dot .csv .gr .mtx .npz. Views: .png .svg .html.
    A stored .npz can stand in place of PROBLEM and FILE.

    \b
    Examples:
      graphmodels export 2206 input.txt -o graph.graphml
      graphmodels export 2151 input.txt -o page.html
      graphmodels export graph.npz --around row=2,col=3,broken=0 -o near.dot
    """
    from graphmodels.formats.exporting import format_of

    format_of(output)  # This refuses an unknown extension before any work is done.
    notes: list[str] = []
    with progress(f"writing {output}") as show:
        solution, result = load_solved(**graph_arguments)
        centre = None
        if around is not None:
            centre = solution.graph.state(parse_state(solution.graph, around))
        files = graphmodels.export_graph(
            result or solution,
            output,
            only=only,
            around=centre,
            radius=radius,
            weight_name=weight_name,
            progress=show,
            note=notes.append,
        )
    note(" and ".join(map(str, files)), label="wrote")
    for text in notes:
        note(text)
