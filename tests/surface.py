"""What programs can rely on: names, signatures, attributes, flags and JSON keys, as plain data.

At a release, ``python tests/surface.py > fixtures/released/COMMIT.json`` records it.
"""

import inspect
import json
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

from helpers import example, run, solution_file, write_files

import graphmodels
from graphmodels import models, movingai
from graphmodels.cli import cli

#: Classes that users never construct.
RETURNED = {"State", "StateGraph", "Solution", "Route", "Result", "Report", "Road"}

#: The public attributes of each kind of object. `sample_objects` gives one object of each kind.
ATTRIBUTES = {
    "model": "axes moves start goal compile",
    "graph": "axes shape n_states n_edges starts goals id state moves_from moves_into with_ends "
    "to_scipy to_networkx partial state_columns edge_columns",
    "network": "from_edges leaving at",
    "road": "to get __getitem__",
    "route": "cost states moves nodes edges path graph",
    "axis": "name size values",
    "edge": "source target move cost",
    "solution": "found cost states moves cells path graph distances on_best_route "
    "tie_cost count_routes routes state_columns edge_columns proven_distances to_goal",
    "problem": "id title layout answer solve read graph validate",
    "reading": "cases notes excesses",
    "result": "line case part solution marks",
    "layout": "header footer numbers cells style corners border area rule terminator "
    "official write fields cases typical",
    "case": "rows cols grid values lines mask find",
    "case of edges": "network",
    "report": "ok verdict cases counterexample observations flaky seed assert_ok to_json",
    "counterexample": "input expected got stderr cells smallest code",
    "State": "step replace on",
}

#: The files that the commands of `json_commands` read.
INPUT_FILES = {
    "route.txt": "0 0\n",
    "table.json": "[[9, 9], [9, 9], [9, 9], [9, 9]]",
    "edges.txt": "0 15 1\n0 1 7\n",
    "m.map": "type octile\nheight 1\nwidth 2\nmap\n..\n",
    "m.scen": "version 1\n0 m.map 2 1 0 0 1 0 1\n",
}
MAZE = example("boj-2206", "later-arrival-wins")
WRONG_SOLUTION = solution_file("boj-2206/always_breaks.py")


def names():
    """Return each public name, with its parameters if it is called or its bases if it is raised."""
    return names_in_modules() | attributes_of_objects()


def names_in_modules():
    found = {}
    for module in (graphmodels, models, movingai):
        for name in module.__all__:
            value = getattr(module, name)
            full_name = f"{module.__name__}.{name}"
            if isinstance(value, type) and issubclass(value, Exception):
                found[full_name] = {"bases": [base.__name__ for base in value.__mro__]}
            elif callable(value) and name not in RETURNED:
                found[full_name] = {"parameters": parameters(value)}
            else:
                found[full_name] = {}
    return found


def attributes_of_objects():
    objects = sample_objects()
    found = {}
    for kind, attributes in ATTRIBUTES.items():
        for name in attributes.split():
            value = getattr(objects[kind], name)
            full_name = f"{kind}.{name}"
            # A model's moves function is the user's own, so its parameters are no promise of ours.
            is_method = inspect.isroutine(value) and full_name != "model.moves"
            found[full_name] = {"parameters": parameters(value)} if is_method else {}
    return found


def parameters(function):
    """Return the name, the kind and the default of each parameter."""
    return [
        [parameter.name, parameter.kind.name, default_in_words(parameter.default)]
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]


def default_in_words(default):
    if default is inspect.Parameter.empty:
        return "required"
    if isinstance(default, int | float | str | None):
        return repr(default)
    return "optional"


def sample_objects():
    """Return one object of each kind in ATTRIBUTES."""
    problem = graphmodels.get_problem(2206)
    two_cells = "1 2\n00\n"
    [result] = problem.solve(two_cells)
    graph = result.solution.graph
    report = graphmodels.check(problem, lambda text: "wrong", seed=0, cases=1)
    [bus_trip] = graphmodels.get_problem(11779).solve("2\n1\n1 2 5\n1 2\n")
    return {
        "network": bus_trip.case.network,
        "road": a_road_of(bus_trip.case.network),
        "route": next(bus_trip.solution.routes()),
        "case of edges": bus_trip.case,
        "model": models.break_walls([[0, 1]]),
        "graph": graph,
        "axis": graph.axes[0],
        "edge": graph.moves_from(0)[0],
        "solution": result.solution,
        "problem": problem,
        "reading": problem.read(two_cells),
        "result": result,
        "layout": problem.layout,
        "case": result.case,
        "report": report,
        "counterexample": report.counterexample,
        "State": graphmodels.State,
    }


def a_road_of(network):
    """Return a Road. Only a moves function is given one, so a model is compiled for it."""
    roads = []

    def moves(state):
        roads.extend(network.leaving(state))
        return []

    graphmodels.Model({"node": network}, moves, start={}).compile()
    return roads[0]


def flags():
    """Return the flags of each command."""
    return {name: flags_of(command) for name, command in cli.commands.items()}


def flags_of(command):
    spellings = [spelling for parameter in command.params for spelling in parameter.opts]
    return sorted(spelling for spelling in spellings if spelling.startswith("-"))


def json_keys():
    """Return the keys that each use of a command prints with --json."""
    found = {}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_inputs()
        for name, words in json_commands().items():
            printed = run(*words, "--json").stdout
            found[name] = sorted(keys_of(json.loads(printed)))
    return found


def write_inputs():
    """Fill the current folder with what `json_commands` read."""
    write_files(Path(), INPUT_FILES)
    Path("class").mkdir()
    shutil.copy(WRONG_SOLUTION, "class")
    Path("pairs").mkdir()
    shutil.copy(MAZE, "pairs")
    shutil.copy(MAZE.with_suffix(".out"), "pairs")


def json_commands():
    briefly = ["--seed", 1, "--cases", 40, "-j", 1]
    compare = ["compare", 2206, MAZE]
    return {
        "solve": ["solve", 2206, example("boj-2206", "turn-inside-wall"), "--draw"],
        "inspect": ["inspect", 2206, MAZE],
        "inspect --state": ["inspect", 2206, MAZE, "--state", 1],
        "check": ["check", 2206, WRONG_SOLUTION, *briefly],
        "check a class": ["check", 2206, "class", *briefly],
        "check answers": ["check", 2206, "pairs"],
        "compare --route": [*compare, "--route", "route.txt"],
        "compare --distances": [*compare, "--distances", "table.json", "--axes=row,col"],
        "compare --graph": [*compare, "--graph", "edges.txt"],
        "movingai": ["movingai", "m.scen"],
    }


def keys_of(value, prefix=""):
    """Return every key in a JSON value, a nested one as "outer.inner"."""
    keys = set()
    if isinstance(value, list):
        for item in value:
            keys |= keys_of(item, prefix)
    elif isinstance(value, dict):
        for key, item in value.items():
            keys.add(prefix + key)
            # The keys below "coverage" depend on the inputs that were tried.
            if key != "coverage":
                keys |= keys_of(item, prefix=f"{prefix}{key}.")
    return keys


def as_json(sections):
    """Return JSON with one entry on each line, so that two releases are easy to compare."""
    texts = []
    for title, entries in sections.items():
        lines = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items()]
        body = ",\n".join(lines)
        texts.append(f'"{title}": {{\n{body}\n}}')
    return "{" + ",\n".join(texts) + "}"


def main():
    sections = {
        "names": names(),
        "flags": flags(),
        "json": json_keys(),
        "problems": dict.fromkeys(graphmodels.problem_ids()),
    }
    print(as_json(sections))


if __name__ == "__main__":
    main()
