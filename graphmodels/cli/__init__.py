"""The `graphmodels` command. Subcommands import what they need as they run, so help is quick."""

from __future__ import annotations

import atexit
import gc
import io
import os
import signal
import sys
import warnings
from typing import Any

import click

from graphmodels import __version__
from graphmodels.cli import check, compare, export, generate, inspect, movingai, problems, solve
from graphmodels.cli.console import note
from graphmodels.errors import GraphModelsError, VerificationError
from graphmodels.writing import sparing_inputs


class _Commands(click.Group):
    """Turns every expected failure into one line and an exit status."""

    def invoke(self, context: click.Context) -> Any:
        try:
            with sparing_inputs(), warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: note(str(message), "warning")
                return super().invoke(context)
        except GraphModelsError as error:
            cause, status = str(error), 1 if isinstance(error, VerificationError) else 2
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            cause, status = (
                f"{error.filename}: {error.strerror}" if error.filename else str(error),
                2,
            )
        except MemoryError:
            cause, status = "there is not enough memory for this graph", 2
        except KeyboardInterrupt:
            cause, status = "interrupted", 130
        note(cause, "error")
        context.exit(status)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="graphmodels")
def cli() -> None:
    """Solve path problems as explicit state graphs, and check other solutions against them.

    PROBLEM is an id such as boj-2206, a bare number such as 2206, or your own ./problem.py.
    The exit status is 0 if all is well, 1 if the thing checked is wrong, and 2 for bad usage.

    \b
    Examples:
      graphmodels solve 2206 input.txt --draw
      graphmodels check 2151 solution.py
      graphmodels export 2206 input.txt -o graph.html
    """


for _command in (
    solve.solve,
    solve.validate,
    problems.problems,
    check.check,
    generate.generate,
    export.export,
    inspect.inspect,
    compare.compare,
    movingai.movingai,
):
    cli.add_command(_command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Nothing here multiplies matrices, and starting BLAS's threads takes longer than a small solve.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # a last sweep of scipy's objects would take a tenth of the run
    for name in ("SIGTERM", "SIGHUP"):  # tidy up as after Ctrl-C, unless nohup says to go on
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    cli(prog_name="graphmodels")
