"""`movingai`."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import click

from graphmodels.cli import common
from graphmodels.cli.console import progress, say, say_json

_SHOWN = 20


@click.command()
@click.argument("scenarios", type=common.FILE)
@click.option("--map", type=common.FILE, help="The map.  [default: found beside SCENARIOS]")
@click.option(
    "--lengths",
    type=common.FILE,
    help="Judge these instead: one line a scenario, ending in its length.",
)
@click.option(
    "--every", type=common.COUNT, default=1, metavar="N", help="Take only every Nth scenario."
)
@click.option(
    "--tolerance",
    type=click.FloatRange(min=0),
    default=0,
    metavar="X",
    help="Allowed on top of rounding.",
)
@common.jobs_option
@common.json_option
def movingai(scenarios: Path, lengths: Path | None, as_json: bool, **options: Any) -> None:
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
    agree, faulty = sum(row.agrees for row in rows), sum(bool(row.fault) for row in rows)
    if as_json:
        results = [
            {
                "line": row.scenario.line,
                "stated": row.scenario.length,
                "length": row.length if row.length != math.inf else None,
                "agrees": row.agrees,
                "fault": row.fault,
            }
            for row in rows
        ]
        say_json({"scenarios": len(rows), "agree": agree, "faulty": faulty, "results": results})
    else:
        for scenario, length, _, fault in [row for row in rows if not row.agrees][:_SHOWN]:
            found = "no route" if length == math.inf else f"{length or 0:.8f}"
            mismatch = f"stated {scenario.length}, but the model finds {found}"
            say(f"line {scenario.line}: {fault or mismatch}")
        whose = f"the lengths in {lengths}" if lengths else "their published lengths"
        unfit = f"; {faulty:,} do not fit their map" if faulty else ""
        say(f"{agree:,} of {len(rows):,} scenarios agree with {whose}{unfit}")
    raise SystemExit(0 if agree == len(rows) else 1)
