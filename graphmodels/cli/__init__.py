"""The `graphmodels` command. Subcommands import what they need as they run, so help is quick."""

from __future__ import annotations

import atexit
import gc
import io
import os
import signal
import sys
import warnings
from pathlib import Path
from typing import Any

import click

from graphmodels import __version__
from graphmodels.cli import (
    check,
    compare,
    export,
    generate,
    inspect,
    movingai,
    problems,
    solve,
    validate,
)
from graphmodels.cli.console import EXIT_BAD_USAGE, EXIT_INTERRUPTED, EXIT_WRONG, note
from graphmodels.errors import GraphModelsError, VerificationError
from graphmodels.writing import sparing_inputs


class _Commands(click.Group):
    """Turns every expected failure into one line and an exit status."""

    def invoke(self, context: click.Context) -> Any:
        status = EXIT_BAD_USAGE
        try:
            with sparing_inputs(), warnings.catch_warnings():
                warnings.showwarning = _show_warning
                return super().invoke(context)
        except VerificationError as error:
            cause = str(error)
            status = EXIT_WRONG
        except GraphModelsError as error:
            cause = str(error)
        except BrokenPipeError:
            raise  # Whoever read the output has gone, and click ends quietly.
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        except MemoryError:
            cause = "there is not enough memory for this graph"
        except KeyboardInterrupt:
            cause = "interrupted"
            status = EXIT_INTERRUPTED
        note(cause, label="error")
        context.exit(status)


def _show_warning(message: Warning | str, *_details: Any, **_named_details: Any) -> None:
    """Print a warning as one line, without the file and source line that Python would add."""
    note(str(message), label="warning")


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
    validate.validate,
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
    """Set up the process, and run the command."""
    _escape_unencodable_output()
    _treat_termination_as_ctrl_c()
    # Nothing here multiplies matrices, and starting BLAS's threads takes longer than a small solve.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A last garbage collection of scipy's objects would take a tenth of the run.
    atexit.register(gc.freeze)
    # On Windows, click would take brackets, % and $ in a file's name for patterns and variables.
    words = [_with_home_expanded(word) for word in sys.argv[1:]]
    cli(words, prog_name="graphmodels")


def _with_home_expanded(word: str) -> str:
    """Expand a leading ~ on Windows, whose shells leave that to the program."""
    if sys.platform == "win32" and word.startswith(("~/", "~\\")):
        return str(Path(word).expanduser())
    return word


def _escape_unencodable_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _treat_termination_as_ctrl_c() -> None:
    """Make the signals that end a process raise KeyboardInterrupt, so that it cleans up first."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP.
        # A signal that is ignored, as under nohup, stays ignored.
        if number is not None and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
