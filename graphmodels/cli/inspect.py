"""`inspect`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from graphmodels.cli import common
from graphmodels.cli.console import say_json, table

if TYPE_CHECKING:
    from graphmodels import StateGraph

Rows = list[tuple[str, object]]


@click.command()
@common.graph_arguments
@click.option("--state", metavar="STATE", help="One state, by its id or as row=1,col=2,broken=0.")
@common.json_option
def inspect(state: str | None, as_json: bool, **which: Any) -> None:
    """Describe the state graph, or one state.

    A stored .npz can stand in place of PROBLEM and FILE.

    \b
    Examples:
      graphmodels inspect 2206 input.txt
      graphmodels inspect 2151 input.txt --state row=1,col=2,heading=up
    """
    from graphmodels.views.summary import graph_facts, state_facts

    solution, result = common.load_solved(**which)
    if state is None:
        facts = graph_facts(solution)
    else:
        facts = state_facts(solution, common.parse_state(solution.graph, state), result)
    if as_json:
        say_json(facts)
    else:
        table(["", ""], _graph_rows(solution.graph, facts) if state is None else _state_rows(facts))


def _graph_rows(graph: StateGraph, facts: dict[str, Any]) -> Rows:
    from rich.filesize import decimal

    table_size, scipy_size = (decimal(facts[f"bytes_as_{form}"]) for form in ("table", "scipy"))
    return [
        ("axes", " × ".join(map(str, graph.axes)) or "none"),
        ("moves", ", ".join(facts["moves"])),
        ("states", "{states:,}, of which {reachable_states:,} reachable".format(**facts)),
        ("edges", "{edges:,}, of which {zero_cost_edges:,} zero-cost".format(**facts)),
        *(
            [("partial", f"{len(graph._frontier):,} states were not expanded")]
            if graph.partial
            else []
        ),
        ("starts", f"{facts['starts']:,}"),
        ("goals", "{goals:,}, of which {reachable_goals:,} reachable".format(**facts)),
        ("best cost", "no route" if facts["best_cost"] is None else facts["best_cost"]),
        ("memory", f"{table_size} compiled, {scipy_size} as a scipy CSR array"),
    ]


def _state_rows(facts: dict[str, Any]) -> Rows:
    from graphmodels.modeling.axes import describe
    from graphmodels.views.listing import spelled

    roles = [role.replace("_", " ") for role in ("start", "goal", "on_best_route") if facts[role]]
    rows: Rows = [("state", "; ".join([describe(facts["state"]), f"id {facts['id']}", *roles]))]
    if "look" in facts:
        rows.append(("look", "\n".join(facts["look"])))
    rows.append(("distance", "unreachable" if facts["distance"] is None else facts["distance"]))
    if moves := facts["reached_by"]["moves"]:
        route = spelled(moves)
        rows.append(("reached by", f"{route}\nfrom {describe(facts['reached_by']['states'][0])}"))
    for title, word, end in (("moves out", "to", "target"), ("moves in", "from", "source")):
        edges = facts[title.replace(" ", "_")]
        lines = [f"{e['move']} {word} {describe(e[end])}, cost {e['cost']}" for e in edges]
        rows.append((title, "\n".join(lines) or "none"))
    if facts["partial"]:
        rows.append(("partial", "the missing part of the graph may hold more moves"))
    return rows
