"""The `export` command."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Literal

import click

import graphmodels
from graphmodels.cli import parameters
from graphmodels.cli.console import note, progress
from graphmodels.cli.loading import centre_of_cut, load_solved


@click.command()
@parameters.graph_arguments
@click.option(
    "-o", "--output", required=True, type=parameters.OUTPUT, help="Its extension picks the format."
)
@parameters.cut_options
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
        files = graphmodels.export_graph(
            result or solution,
            output,
            only=only,
            around=centre_of_cut(solution.graph, around),
            radius=radius,
            weight_name=weight_name,
            progress=show,
            note=notes.append,
        )
    note(" and ".join(map(str, files)), label="wrote")
    for text in notes:
        note(text)
