"""Code that runs beside a solution, in the solution's own process or in one next to it.

A guest cannot import graphmodels, and may run under the user's own Python, from 3.9 on. Guests are
started often, so they import as little as they can.
"""

import sys
from pathlib import Path

GUESTS = Path(__file__).parent


def guest_command(script: str) -> list[str]:
    """Return the command that runs one of these scripts, as quickly as Python can start."""
    # -I ignores Python's environment variables, and -S skips the search for installed packages.
    return [sys.executable, "-IS", str(GUESTS / script)]
