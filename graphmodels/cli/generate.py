"""`generate`."""

from __future__ import annotations

from pathlib import Path

import click

import graphmodels
from graphmodels.cli import common
from graphmodels.cli.console import note, progress, say
from graphmodels.errors import GraphModelsError
from graphmodels.text import plural
from graphmodels.writing import write_text


@click.command()
@common.problem_argument
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="test",
    show_default=True,
    help="The folder to write.",
)
@click.option(
    "--count", type=common.COUNT, default=60, metavar="N", show_default=True, help="How many pairs."
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    show_default=True,
    help="Fixes the inputs.",
)
@common.max_cells_option
@click.option("--force", is_flag=True, help="Overwrite files that differ.")
def generate(name: str, output: Path, count: int, seed: int, max_cells: int, force: bool) -> None:
    """Write a strong suite of .in/.out pairs.

    \b
    Example:
      graphmodels generate 2206 && oj test -c "python3 solution.py"
    """
    from graphmodels.generating.suite import suite

    with progress("generating"):
        tests = suite(graphmodels.get_problem(name), count, seed, max_cells)
    files = {
        output / f"{number:0{len(str(count))}}-{kind}{suffix}": text
        for number, (kind, trial) in enumerate(tests, 1)
        for suffix, text in ((".in", trial.text), (".out", trial.expected))
    }
    for path in [] if force else filter(Path.exists, list(files)):
        if path.read_bytes() != files.pop(path).encode():
            raise GraphModelsError(f"{path} exists and differs: choose another folder, or --force")
    output.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        write_text(path, text)
    if len(tests) < count:
        note(f"only {plural(len(tests), 'different input')} could be made within the limits")
    say(f"wrote {plural(len(tests), 'pair')} to {output}")
