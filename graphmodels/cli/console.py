"""How the command speaks: results on stdout, notes and progress on stderr."""

from __future__ import annotations

import json
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import click

from graphmodels.text import printable

_QUIET_SECONDS = 3  # between lines of progress, where stderr is no terminal


def say(text: object) -> None:
    click.echo(printable(str(text)))


def note(text: str, label: str = "note") -> None:
    colour = "red" if label == "error" else "yellow"
    click.echo(
        f"{click.style(f'{label}:', fg=colour) if colourful() else f'{label}:'} {printable(text)}",
        err=True,
    )


def say_json(value: object) -> None:
    click.echo(json.dumps(value, allow_nan=False, default=repr))


def colourful() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(*headings, box=None, pad_edge=False, show_header=any(headings))
    for column in grid.columns:
        column.overflow = "fold"
    for row in rows:
        grid.add_row(*(Text(printable(str(cell))) for cell in row))  # Text, so never markup
    console = Console(width=None if sys.stdout.isatty() else 200)
    with console.capture() as drawn:
        console.print(grid)
    click.echo("\n".join(line.rstrip() for line in drawn.get().splitlines()))


@contextmanager
def progress(title: str) -> Iterator[Callable[[str | float], None]]:
    """A function that shows a message or a share done: live on a terminal, else now and then."""

    def worded(state: str | float) -> str:
        return printable(state if isinstance(state, str) else f"{title}: {state:.0%}")

    if sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status(Text(printable(title))) as status:
            yield lambda state: status.update(Text(worded(state)))
        return
    latest, finished = "", threading.Event()

    def show(state: str | float) -> None:
        nonlocal latest
        latest = worded(state)

    def now_and_then() -> None:
        said = ""
        while not finished.wait(_QUIET_SECONDS):
            if said != (said := latest):
                click.echo(said, err=True)

    threading.Thread(target=now_and_then, daemon=True).start()
    try:
        yield show
    finally:
        finished.set()
