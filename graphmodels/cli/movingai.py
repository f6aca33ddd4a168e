"""The `movingai` command."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphmodels.cli import parameters
from graphmodels.cli.console import EXIT_OK, EXIT_WRONG, progress, say, say_json

if TYPE_CHECKING:
    from graphmodels.movingai.judging import Judged

_MAX_DISAGREEMENTS_SHOWN = 20


@click.command()
@click.argument("scenarios", type=parameters.FILE)
@click.option("--map", type=parameters.FILE, help="The map.  [default: found beside SCENARIOS]")
@click.option(
    "--lengths",
    type=parameters.FILE,
    help="Judge these instead: one line a scenario, ending in its length.",
)
@click.option(
    "--every", type=parameters.COUNT, default=1, metavar="N", help="Take only every Nth scenario."
)
@click.option(
    "--tolerance",
    type=click.FloatRange(min=0),
    default=0,
    metavar="X",
    help="Allowed on top of rounding.",
)
@parameters.jobs_option
@parameters.json_option
def movingai(*, scenarios: Path, lengths: Path | None, as_json: bool, **options: Any) -> None:
    """Solve a Moving AI .scen file, and judge its lengths.

    \b
    Examples:
      graphmodels movingai arena.map.scen
      graphmodels movingai arena.map.scen --lengths my_astar.txt
    """
    from graphmodels.movingai.judging import judge_scenarios
    from graphmodels.movingai.scenarios import read_lengths

    stated = read_lengths(lengths) if lengths else None
    with progress("solving") as show:
        rows = judge_scenarios(scenarios, lengths=stated, progress=show, **options)
    if as_json:
        say_json(_facts(rows))
    else:
        _print_verdicts(rows, lengths)
    all_agree = all(row.agrees for row in rows)
    raise SystemExit(EXIT_OK if all_agree else EXIT_WRONG)


def _facts(rows: list[Judged]) -> dict[str, Any]:
    results = [
        {
            "line": row.scenario.line,
            "stated": row.scenario.length,
            "length": None if row.length == math.inf else row.length,  # JSON has no infinity.
            "agrees": row.agrees,
            "fault": row.fault,
        }
        for row in rows
    ]
    return {
        "scenarios": len(rows),
        "agree": _count_agreeing(rows),
        "faulty": _count_faulty(rows),
        "results": results,
    }


def _print_verdicts(rows: list[Judged], lengths_file: Path | None) -> None:
    disagreeing = [row for row in rows if not row.agrees]
    for row in disagreeing[:_MAX_DISAGREEMENTS_SHOWN]:
        say(f"line {row.scenario.line}: {_disagreement(row)}")

    judged = f"the lengths in {lengths_file}" if lengths_file else "their published lengths"
    summary = f"{_count_agreeing(rows):,} of {len(rows):,} scenarios agree with {judged}"
    faulty = _count_faulty(rows)
    if faulty:
        summary += f"; {faulty:,} do not fit their map"
    say(summary)


def _disagreement(row: Judged) -> str:
    if row.fault:
        return row.fault
    found = "no route" if row.length == math.inf else f"{row.length or 0:.8f}"
    return f"stated {row.scenario.length}, but the model finds {found}"


def _count_agreeing(rows: list[Judged]) -> int:
    return sum(1 for row in rows if row.agrees)


def _count_faulty(rows: list[Judged]) -> int:
    return sum(1 for row in rows if row.fault)
