"""Find a problem by its id, its bare number, or the path of a user's file."""

from __future__ import annotations

import importlib
import os
import pkgutil
import runpy
import sys
from pathlib import Path

from graphmodels.errors import GraphModelsError, ModelError, unknown, users_code
from graphmodels.modeling.trust import trusted
from graphmodels.problems import builtin
from graphmodels.problems.problem import Problem


def problem_ids() -> list[str]:
    """List the built-in problems.

    Returns
    -------
    list of str

    Examples
    --------
    >>> "boj-2206" in problem_ids()
    True
    """
    ids = [module.name.replace("_", "-") for module in pkgutil.iter_modules(builtin.__path__)]
    return sorted(ids, key=lambda id: [part.zfill(9) for part in id.split("-")])


def get_problem(name: str | int | os.PathLike[str] | Problem) -> Problem:
    """Find a problem.

    Parameters
    ----------
    name
        An id such as "boj-2206", a bare number, or a Python file that defines one Problem.

    Returns
    -------
    Problem

    Raises
    ------
    GraphModelsError
        If there is no such problem, or its file has a mistake.

    Examples
    --------
    >>> get_problem(2206)
    <Problem boj-2206: Break a wall and move>
    """
    if isinstance(name, Problem):
        return name
    if isinstance(name, os.PathLike) or str(name).endswith(".py"):
        return _load(Path(str(name)))
    if str(name).lower().endswith(".npz"):
        raise GraphModelsError(
            f"{name} is a stored graph, with no judge's output or input format; "
            "`graphmodels inspect` prints its best cost, and load_graph opens it in Python"
        )
    wanted, ids = str(name).lower().replace("_", "-"), problem_ids()
    matches = [id for id in ids if f"-{id}".endswith(f"-{wanted}")]
    if len(matches) != 1:
        raise GraphModelsError(unknown("problem", str(name), matches or ids))
    module = importlib.import_module(f"{builtin.__name__}.{matches[0].replace('-', '_')}")
    problem: Problem = module.PROBLEM
    # The tests verify every built-in model. That is declared here and not in the problem's file, so
    # that a user's copy of the file is checked like any other problem.
    for model, _ in problem._parts:
        trusted(model)
    return problem


def _load(path: Path) -> Problem:
    if not path.is_file():
        raise GraphModelsError(f"there is no problem file {path}")
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # the file may import its neighbours
    with users_code():
        names = runpy.run_path(str(path), run_name="graphmodels_problem")
    found = {value for value in names.values() if isinstance(value, Problem)}
    if isinstance(names.get("PROBLEM"), Problem):
        found = {names["PROBLEM"]}
    if len(found) != 1:
        raise ModelError("the file must define PROBLEM = Problem(...)", str(path))
    return found.pop()
