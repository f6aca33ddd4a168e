"""Time one contender on one input, in a process of its own so that its peak memory is its own."""

import json
import os
import re
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path


def heading(title, *cells):
    """Begin a Markdown table, under the title of its section in the docs."""
    print(f"\n## {title}\n")
    row(*cells)
    print("|---" * len(cells) + "|")


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def measured(who, kind, path, *options):
    """The fastest of a few runs: its answers, seconds and stages, and the peak megabytes."""
    words = [sys.executable, __file__, who, kind, path, *options]
    return json.loads(
        subprocess.check_output(words, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    )


@contextmanager
def stage(facts, name):
    began = time.perf_counter()
    yield
    facts[name] += time.perf_counter() - began


def ours(kind, text, facts, backend="scipy"):
    import graphmodels as gm

    if kind == "movingai":
        return ours_octile(text, facts)
    problem = gm.get_problem(kind)
    with stage(facts, "read"):
        cases = problem.read(text).cases

    def solver(graphs):
        with stage(facts, "solve"):
            return [gm.solve(graph, backend) for graph in graphs]

    with stage(facts, "compile"):
        [results] = problem._solve_all([cases], solver)
    facts["compile"] -= facts["solve"]
    facts["results"] = results
    return [re.findall(r"-?\d+", f"-1 {result.line}")[-1] for result in results]


def ours_octile(text, facts):
    import numpy as np
    from peers import octile_parts

    import graphmodels as gm

    with stage(facts, "read"):
        rows, queries = octile_parts(text)
        free = np.array(rows).view("U1").reshape(len(rows), -1) == "."
        starts, goals = (np.array(queries) @ [free.shape[1], 1]).T.tolist()
    with stage(facts, "compile"):
        graph = gm.models.octile(free).compile()
    with stage(facts, "solve"):
        return gm.costs_between(graph, starts, goals).tolist()


def peak_megabytes():
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def one_run(who, kind, text, options, first):
    import peers

    facts = Counter()
    with stage(facts, "seconds"):
        if who == "ours":
            answers = ours(kind, text, facts, *options)
        else:
            answers = getattr(peers, who)(kind, text)
    solutions = {result.solution for result in facts.pop("results", [])}
    megabytes = peak_megabytes()
    with stage(facts, "route"):
        facts["steps"] = sum(len(solution.states) + len(solution.moves) for solution in solutions)
    if first:
        facts["megabytes"] = megabytes
        facts["states"] = sum(solution.graph.n_states for solution in solutions)
        with stage(facts, "canonical"):
            facts["edges"] = sum(solution.graph.n_edges for solution in solutions)
    return {**facts, "answers": list(map(float, answers))}


def main(who, kind, path, *options):
    text, runs = Path(path).read_text(), []
    while len(runs) < 5 and sum(run["seconds"] for run in runs) < 4:  # the first pays for imports
        runs.append(one_run(who, kind, text, options, first=not runs))
    print(json.dumps(runs[0] | min(runs, key=lambda run: run["seconds"])))


if __name__ == "__main__":
    main(*sys.argv[1:])
