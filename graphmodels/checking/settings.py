"""The options of a check."""

from __future__ import annotations

import os
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from graphmodels.errors import GraphModelsError
from graphmodels.limits import DEFAULT_SECONDS, MAX_CELLS
from graphmodels.pool import cores

#: If the user gives no seed, one below this is drawn.
_SEED_RANGE = 1_000_000


@dataclass(frozen=True)
class Settings:
    """How to check a solution."""

    # The user chooses these. `graphmodels.check` describes them.
    seed: int = 0
    time: float | None = DEFAULT_SECONDS
    cases: int | None = None
    time_limit: float | None = None
    memory_limit: int | None = None
    max_cells: int = MAX_CELLS
    part: int | None = None
    jobs: int = 1
    input: Path | None = None
    output_file: Path | None = None
    sandbox: bool = False

    #: Whether the required small inputs are run even when the time is up.
    finishes_required: bool = False
    #: The folder that the user is in. A worker may be in another.
    current: Path = field(default_factory=lambda: Path.cwd().resolve())
    #: The user's other paths that are protected, beside that folder and the solution's project.
    private: tuple[Path, ...] = ()
    #: The folder to work under. Removing it cancels the check.
    scratch: Path | None = None

    @classmethod
    def chosen(
        cls,
        *,
        input: str | os.PathLike[str] | None = None,
        output_file: str | os.PathLike[str] | None = None,
        sandbox: bool = False,
        **numbers: Any,
    ) -> Settings:
        """Return the settings for a user's options, in which None stands for the default."""
        given = {name: value for name, value in numbers.items() if value is not None}
        for name, value in given.items():
            is_valid = value > 0 or (name == "seed" and value == 0)
            if not is_valid:
                raise GraphModelsError(f"{name} must be positive, not {value}")

        defaults: dict[str, Any] = {"seed": secrets.randbelow(_SEED_RANGE), "jobs": cores()}
        if "cases" in given:
            defaults["time"] = None
        has_own_budget = "time" in given or "cases" in given
        return cls(
            **(defaults | given),
            input=None if input is None else Path(input),
            output_file=None if output_file is None else Path(output_file),
            sandbox=sandbox,
            finishes_required=not has_own_budget,
        )
