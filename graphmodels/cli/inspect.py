"""The `inspect` command."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from graphmodels.cli import parameters
from graphmodels.cli.console import say_json, table
from graphmodels.cli.loading import load_solved, parse_state
from graphmodels.text import cost_text

if TYPE_CHECKING:
    from graphmodels import StateGraph

#: The lines of a table, each a title and a value.
_TableRows = list[tuple[str, object]]


@click.command()
@parameters.graph_arguments
@click.option("--state", metavar="STATE", help="One state, by its id or as row=1,col=2,broken=0.")
@parameters.json_option
def inspect(*, state: str | None, as_json: bool, **graph_arguments: Any) -> None:
    """Describe the state graph, or one state.

    A stored .npz can stand in place of PROBLEM and FILE.

    \b
    Examples:
      graphmodels inspect 2206 input.txt
      graphmodels inspect 2151 input.txt --state row=1,col=2,heading=up
    """
    from graphmodels.views.summary import graph_facts, state_facts

    solution, result = load_solved(**graph_arguments)
    if state is None:
        facts = graph_facts(solution)
    else:
        facts = state_facts(solution, parse_state(solution.graph, state), result)

    if as_json:
        say_json(facts)
    elif state is None:
        table(["", ""], _graph_rows(solution.graph, facts))
    else:
        table(["", ""], _state_rows(facts))


def _graph_rows(graph: StateGraph, facts: dict[str, Any]) -> _TableRows:
    from rich.filesize import decimal

    from graphmodels.modeling.axes import describe

    rows: _TableRows = [
        ("axes", " × ".join(map(str, graph.axes)) or "none"),
        ("moves", ", ".join(facts["moves"])),
        ("states", f"{facts['states']:,}, of which {facts['reachable_states']:,} reachable"),
        ("edges", f"{facts['edges']:,}, of which {facts['zero_cost_edges']:,} zero-cost"),
    ]
    if graph.partial:
        rows.append(("partial", f"{len(graph._frontier):,} states were not expanded"))

    best_cost = "no route" if facts["best_cost"] is None else facts["best_cost"]
    if facts["combine"] == "max":
        best_cost = f"{best_cost} (a route costs as much as its most expensive move)"
    memory_as_table = decimal(facts["bytes_as_table"])
    memory_in_scipy = decimal(facts["bytes_as_scipy"])
    rows += [
        ("starts", f"{facts['starts']:,}"),
        ("goals", f"{facts['goals']:,}, of which {facts['reachable_goals']:,} reachable"),
        ("best cost", best_cost),
        ("memory", f"{memory_as_table} compiled, {memory_in_scipy} as a scipy CSR array"),
    ]
    if facts["negative_cycle"]:
        rows.append(("negative cycle", "\n".join(map(describe, facts["negative_cycle"]))))
    return rows


def _state_rows(facts: dict[str, Any]) -> _TableRows:
    from graphmodels.modeling.axes import describe
    from graphmodels.views.listing import spelled

    roles = [role.replace("_", " ") for role in ("start", "goal", "on_best_route") if facts[role]]
    summary = "; ".join([describe(facts["state"]), f"id {facts['id']}", *roles])
    rows: _TableRows = [("state", summary)]
    if "look" in facts:
        rows.append(("look", "\n".join(facts["look"])))

    distance = "unreachable" if facts["distance"] is None else facts["distance"]
    rows.append(("distance", distance))
    route = facts["reached_by"]
    if route["moves"]:
        start = describe(route["states"][0])
        rows.append(("reached by", f"{spelled(route['moves'])}\nfrom {start}"))

    rows.append(("moves out", _edge_lines(facts["moves_out"], preposition="to", end="target")))
    rows.append(("refused", _refusal_lines(facts)))
    rows.append(("moves in", _edge_lines(facts["moves_in"], preposition="from", end="source")))
    if facts["partial"]:
        rows.append(("partial", "the missing part of the graph may hold more moves"))
    return rows


def _edge_lines(edges: list[dict[str, Any]], *, preposition: str, end: str) -> str:
    """Describe each edge in a line, by its move, the state at one `end`, and its cost."""
    from graphmodels.modeling.axes import describe

    lines = []
    for edge in edges:
        line = f"{edge['move']} {preposition} {describe(edge[end])}, cost {edge['cost']}"
        if edge.get("reached") is False:
            line += "; that state is unreachable"
        elif edge.get("dead_end"):
            line += "; no goal after it"
        elif edge.get("loses") == 0:
            line += "; loses nothing"
        elif edge.get("loses"):
            line += f"; loses {cost_text(edge['loses'])}"
        lines.append(line)
    return "\n".join(lines) or "none"


def _refusal_lines(facts: dict[str, Any]) -> str:
    from graphmodels.modeling.axes import describe

    if facts["refused"] is None:
        return f"not known: {facts['refused_unknown']}"
    lines = []
    for move in facts["refused"]:
        target = f" to {describe(move['target'])}" if move["target"] else ""
        lines.append(f"{move['move']}{target}: {move['reason']}")
    return "\n".join(lines) or "none"
