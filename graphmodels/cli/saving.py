"""Save the counterexample of a check, for one solution or for a class."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from graphmodels.cli.console import note
from graphmodels.errors import GraphModelsError

if TYPE_CHECKING:
    from graphmodels import Report


def save_counterexample(report: Report, folder: Path, stem: str) -> str | None:
    """Save the report's counterexample and return its path, or None if none was saved."""
    example = report.counterexample
    if not example:
        return None
    try:
        return str(example.save(folder, f"{report.problem.id}-{stem}"))
    except (OSError, GraphModelsError) as error:
        # The user should still get the report.
        note(f"the counterexample was not saved in {folder}: {error}")
        return None
