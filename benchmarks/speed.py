"""graphmodels beside its peers. Prints the tables of docs/performance.md and docs/problems.md.

    pip install ".[bench]"
    python benchmarks/speed.py [SECTION ...]

Sections: floor, queries, tiny, headline, peers, process, growth, export, movingai, problems.
All take about 9 minutes. It needs Linux for the peak memory, g++, and ../shared for Moving AI.
"""

import compileall
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from measure import heading, measured, row
from scipy.sparse.csgraph import breadth_first_order, dijkstra

import graphmodels as gm
from graphmodels.generating.schedule import Batch, largest_size, trials
from graphmodels.modeling.union import DisjointUnion
from graphmodels.movingai import judge_scenarios, read_map, read_scenarios
from graphmodels.solving.together import solve_together

HERE = Path(__file__).parent
MOVINGAI = HERE.parent.parent / "shared" / "movingai"
SOLUTIONS = HERE.parent / "fixtures" / "boj-2206" / "solutions"
COMMAND = [sys.executable, "-m", "graphmodels"]


def grid_text(header, grid):
    return "\n".join([*header, *np.ascontiguousarray(grid).view(f"U{grid.shape[1]}").ravel(), ""])


def drawn(side, symbols, shares, corner=None):
    grid = np.random.default_rng(1).choice(list(symbols), (side, side), p=shares)
    if corner:
        grid[:3, :3] = grid[-3:, -3:] = corner
    return grid


def walls(side=1000, share=0.25, budget=""):
    return grid_text(
        [f"{side} {side} {budget}".strip()], drawn(side, "01", [1 - share, share], "0")
    )


def snake():
    grid = np.full((1000, 1000), "0")
    grid[1:-1:2] = "1"
    grid[1::4, -1] = grid[3::4, 0] = "0"
    return grid_text(["1000 1000"], grid)


def mirrors():
    grid = drawn(500, ".!*", [0.7, 0.15, 0.15], "!")
    grid[:20, :20] = grid[-20:, -20:] = "!"
    grid[0, 0] = grid[-1, -1] = "#"
    return grid_text(["500"], grid)


def berlin():
    rows = (MOVINGAI / "Berlin_0_256.map").read_text().splitlines()[4:]
    queries = [(*s.start, *s.goal) for s in read_scenarios(MOVINGAI / "Berlin_0_256.map.scen")]
    return "\n".join([str(len(rows)), *rows, *(" ".join(map(str, q)) for q in queries[::3]), ""])


def rooms():
    return grid_text(["1000"], drawn(1000, "01", [0.5, 0.5], "1"))


#: Name, problem, input, and the peers beside C++. Those that would take minutes are left out.
WORK = [
    ("2206, empty", "boj-2206", lambda: walls(share=0), "python tcod"),
    ("2206, snake", "boj-2206", snake, "python tcod"),
    ("14442, K = 10", "boj-14442", lambda: walls(budget=10), "tcod"),
    ("2665, 1000×1000", "boj-2665", rooms, "python mcp dijkstra3d"),
    ("2151, 500×500", "boj-2151", mirrors, "python networkx"),
    (
        "aoc-2023-17, 141×141",
        "aoc-2023-17",
        lambda: grid_text([], drawn(141, "123456789", None)),
        "python tcod",
    ),
    ("Berlin, 310 queries", "movingai", berlin, "networkx"),
]


def spread(ratios):
    return f"{np.median(ratios):.2f}", f"{min(ratios):.2f} to {max(ratios):.2f}"


def saved(folder, text):
    (folder / "input").write_text(text)
    return folder / "input"


def whole_process(words, stdin=None, runs=5):
    """The least seconds of a few runs, the peak megabytes, and the output."""
    timer = (
        "import resource, subprocess, sys, time; began = time.perf_counter(); "
        "subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL); "
        "print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    results = []
    for _ in range(runs):
        with Path(stdin or "/dev/null").open() as file:
            output = subprocess.check_output([sys.executable, "-Sc", timer, *words], stdin=file)
        *printed, seconds, kilobytes = map(float, output.split())
        results.append((seconds, kilobytes * 1024 / 1e6, printed))
    return min(results)


def compiled(folder, source):
    subprocess.run(["g++", "-O2", "-std=c++17", source, "-o", folder / source.stem], check=True)
    return folder / source.stem


def in_turns(rounds, *contenders):
    """The CPU seconds of each contender in each round. They take turns, as the machine drifts."""
    seconds = np.empty((len(contenders), rounds))
    for turn in range(rounds):
        for i, contender in enumerate(contenders):
            began = time.process_time()
            contender()
            seconds[i, turn] = time.process_time() - began
    return seconds


def ratio(ratios):
    return "{} ({})".format(*spread(ratios))


def floor(folder):
    """The search that we make ourselves, with parents, on a matrix that is there already."""
    columns = "csgraph's search", "its seconds", "text to answer ÷ it", "text to `to_scipy()` ÷ it"
    heading("Against csgraph alone", "work", *columns)

    def matrix_of(problem, text):
        return problem.graph(problem.read(text).cases[0]).to_scipy()

    weighted = partial(dijkstra, indices=0, min_only=True, return_predecessors=True)
    for name, id, text, search in [
        ("2206, 1000×1000, 25% walls", 2206, walls(), partial(breadth_first_order, i_start=0)),
        ("2665, 1000×1000", 2665, rooms(), weighted),
    ]:
        problem = gm.get_problem(id)
        matrix = partial(matrix_of, problem, text)
        alone, *ours = in_turns(
            15, partial(search, matrix()), partial(problem.answer, text), matrix
        )
        ratios = (ratio(seconds / alone) for seconds in ours)
        row(name, f"`{search.func.__name__}`", f"{np.median(alone):.3f}", *ratios)


def workloads_of_queries():
    """Names, models, and the ids of starts and goals."""
    steps = ("arena", 1), ("Berlin_0_256", 3), ("Berlin_0_256", 240), ("maze512-32-9", 70)
    for name, every in steps if MOVINGAI.is_dir() else ():
        terrain = read_map(MOVINGAI / f"{name}.map")
        scenarios = read_scenarios(MOVINGAI / f"{name}.map.scen")[every // 2 :: every]
        ends = np.array([(s.start, s.goal) for s in scenarios]) @ [terrain.shape[1], 1]
        yield name, gm.models.octile(terrain, start=scenarios[0].start), *ends.T.tolist()
    rng = np.random.default_rng(1)
    tails, heads, weights = rng.integers(20_000, size=(3, 80_000))
    roads = gm.Network.from_edges(tails, heads, nodes=range(20_000), weight=weights)
    for name, model in {
        "costs 1 to 9, 20×20": gm.models.entry_costs(rng.integers(1, 10, (20, 20))),
        "costs 1 to 9, 200×200": gm.models.entry_costs(rng.integers(1, 10, (200, 200))),
        "straight runs, 70×70": gm.models.straight_runs(rng.integers(1, 10, (70, 70))),
        "a random network": gm.models.free_edges(roads, 0, start=0),
    }.items():
        yield name, model, *rng.integers(model.compile().n_states, size=(2, 100)).tolist()


def queries(folder):
    columns = "states", "queries", "different starts", "ms a Dijkstra", "`costs_between` ÷ it"
    heading("Many queries", "graph", *columns)

    def compared(model, starts, goals):
        matrix = model.compile().to_scipy()
        rounds = 3 if matrix.shape[0] * len(starts) > 5e6 else 9
        fresh = [model.compile() for _ in range(rounds)]
        pairs, costs = list(zip(starts, goals, strict=True)), []
        plain, ours = in_turns(
            rounds,
            lambda: costs.append([dijkstra(matrix, indices=s, min_only=True)[g] for s, g in pairs]),
            lambda: costs.append(gm.costs_between(fresh.pop(), starts, goals)),
        )
        assert np.allclose(costs, costs[0], rtol=1e-9)
        counts = (f"{n:,}" for n in (matrix.shape[0], len(starts), len(set(starts))))
        return *counts, f"{1000 * np.median(plain) / len(starts):.2f}", ratio(ours / plain)

    for name, *work in workloads_of_queries():
        row(name, *compared(*work))


def tiny(folder):
    heading("Tiny models", "work", "µs alone", "µs each, 50 together")
    for name, id, text in [
        ("2665, 3×3", 2665, "3\n110\n001\n011\n"),
        ("2151, 3×3", 2151, "3\n#.!\n!!.\n.!#\n"),
        ("1753, 5 nodes", 1753, "5 6\n1\n5 1 1\n1 2 2\n1 3 3\n2 3 4\n2 4 5\n3 4 6\n"),
    ]:
        problem = gm.get_problem(id)
        solving = partial(problem._solve_all, [problem.read(text).cases] * 50)
        solvers = partial(map, gm.solve), lambda graphs: solve_together(DisjointUnion(graphs))
        seconds = in_turns(15, *(partial(solving, solver) for solver in solvers))
        row(name, *(f"{1e6 * median / 50:.0f}" for median in np.median(seconds, axis=1)))


def headline(folder):
    binary, path = compiled(folder, HERE / "peers.cpp"), saved(folder, walls())
    rounds = []
    for _ in range(5):
        found = {who: measured(who, "boj-2206", path) for who in ("ours", "python", "tcod")}
        *answers, seconds = whole_process([binary, "boj-2206"], path)[2]
        assert all(facts["answers"] == answers for facts in found.values())
        rounds.append({who: facts["seconds"] for who, facts in found.items()} | {"C++": seconds})
    heading(
        "boj-2206 beside other tools", "peer", "median seconds", "its time ÷ ours: median", "range"
    )
    for who in rounds[0]:
        ratios = [times[who] / times["ours"] for times in rounds]
        row(who, f"{np.median([times[who] for times in rounds]):.3f}", *spread(ratios))


def peers(folder):
    binary, split = compiled(folder, HERE / "peers.cpp"), []
    heading("Other workloads", "work", "peer", "seconds", "MB", "its time ÷ ours")
    for name, kind, make, others in WORK:
        if kind == "movingai" and not MOVINGAI.is_dir():
            print(f"({name} is left out: ../shared/movingai is absent)")
            continue
        path = saved(folder, make())
        ours = measured("ours", kind, path)
        found = {"**graphmodels**": ours}
        found |= {who: measured(who, kind, path) for who in others.split()}
        _, megabytes, (*answers, seconds) = whole_process(
            [binary, kind], path, 1 + 4 * (kind != "movingai")
        )
        found["C++"] = {"seconds": seconds, "megabytes": megabytes, "answers": answers}
        for who, facts in found.items():
            assert np.allclose(facts["answers"], ours["answers"], rtol=1e-9), (
                f"{who} differs on {name}"
            )
            times = facts["seconds"] / ours["seconds"]
            row(
                name * (facts is ours),
                who,
                f"{facts['seconds']:.3f}",
                f"{facts['megabytes']:.0f}",
                f"{times:.{1 + (times < 1)}f}",
            )
        split.append((name, ours))
    columns = "read", "compile", "solve", "route", "canonical CSR", "bytes per edge"
    heading("Where the time goes", "work", *columns)
    for name, facts in split:
        stages = (
            f"{1000 * facts[s]:.0f}" if facts["edges"] or s in ("read", "compile", "solve") else ""
            for s in ("read", "compile", "solve", "route", "canonical")
        )
        row(
            name,
            *stages,
            f"{1e6 * facts['megabytes'] / facts['edges']:.1f}" if facts["edges"] else "",
        )


def process(folder):
    # pip does this on install, but a checkout may have no bytecode, unlike the scipy beside it.
    compileall.compile_dir(Path(gm.__file__).parent, quiet=1)
    columns = "median seconds", "MB", "its time ÷ ours: median", "range"
    heading("Whole processes", "whole process", *columns)
    large = {
        "the Python script": [sys.executable, SOLUTIONS / "right.py"],
        "a contest-style C++ solution": [compiled(folder, SOLUTIONS / "right.cpp")],
    }
    small = {"`import scipy.sparse.csgraph`": [sys.executable, "-c", "import scipy.sparse.csgraph"]}
    for title, text, others in [("25% walls", walls(), large), ("6×6", walls(6), small)]:
        path = saved(folder, text)
        commands = {f"`graphmodels solve 2206`, {title}": [*COMMAND, "solve", "2206"], **others}
        rounds = [[whole_process(c, path, 1) for c in commands.values()] for _ in range(9)]
        ours, *_ = by_command = list(zip(*rounds, strict=True))
        for name, results in zip(commands, by_command, strict=True):
            seconds, megabytes, printed = zip(*results, strict=True)
            assert printed[0] in ([], ours[0][2])
            ratios = np.divide(seconds, [result[0] for result in ours])
            row(name, f"{np.median(seconds):.3f}", f"{max(megabytes):.0f}", *spread(ratios))
    facts = measured("ours", "boj-2206", saved(folder, walls()), "networkx")
    assert facts["answers"] == measured("ours", "boj-2206", folder / "input")["answers"]
    row(
        "the networkx backend, 25% walls (in process)",
        f"{facts['seconds']:.1f}",
        f"{facts['megabytes']:.0f}",
        "",
        "",
    )


def growth(folder):
    heading("Growth", "cells", "edges", "ns per edge", "bytes per edge")
    idle = measured("ours", "boj-2206", saved(folder, walls(6)))["megabytes"]
    for side in (1000, 3163):
        facts = measured("ours", "boj-2206", saved(folder, walls(side)))
        per_edge = (facts["seconds"] * 1e9, (facts["megabytes"] - idle) * 1e6)
        row(f"{side**2:,}", f"{facts['edges']:,}", *(f"{x / facts['edges']:.1f}" for x in per_edge))


def largest_input(problem):
    """Of some random inputs at the largest size, one with the most states and then a route."""
    candidates = [
        t
        for seed in range(3)
        for t in trials(problem, seed, Batch("extreme", 4 if problem.layout._grid else 3, 1))
    ]
    case = max(candidates, key=lambda trial: trial.expected != "-1\n").cases[0]
    if not (grid := problem.layout._grid):
        return problem.layout.write([case])
    assert case._input_size == largest_size(problem.layout)
    codes, families = (
        case.codes.copy(),
        [c for c in grid.cell_kinds if c.entered and len(c.symbols) > 1],
    )
    letters = [grid.code(s) for cell in families for s in cell.symbols]
    absent = [code for code in letters if code not in codes]
    codes.flat[np.flatnonzero(codes == 0)[100 : 100 + len(absent)]] = absent
    return problem.layout.write([gm.Case(problem.layout, codes, case.numbers)])


def problems(folder):
    heading("The table of problems.md", "id", "title", "axes", "states", "edges", "seconds", "MB")
    for problem in map(gm.get_problem, gm.problem_ids()):
        facts = measured("ours", problem.id, saved(folder, largest_input(problem)))
        axes = problem.graph(trials(problem, 0, Batch("random", 0, 4))[0].cases[0]).axis_names
        counts = f"{facts['states']:,}", f"{facts['edges']:,}"
        row(
            f"[{problem.id}]({problem.source})",
            problem.title,
            ", ".join(axes),
            *counts,
            "[see here](performance.md)" if problem.id == "boj-2206" else f"{facts['seconds']:.3f}",
            f"{facts['megabytes']:.0f}",
        )


def export(folder):
    heading("Exports", "format", "seconds", "peak MB", "file MB")
    path = saved(folder, walls(500))
    for suffix in ("npz", "mtx", "gr", "csv", "dot"):
        seconds, megabytes, _ = whole_process(
            [*COMMAND, "export", "2206", path, "-o", folder / f"g.{suffix}"], runs=1
        )
        files = list(folder.glob(f"g.*{suffix}"))
        row(
            f".{suffix}",
            f"{seconds:.1f}",
            f"{megabytes:.0f}",
            f"{sum(f.stat().st_size for f in files) / 1e6:.0f}",
        )
        for file in files:
            file.unlink()


def movingai(folder):
    heading("Moving AI", "map", "scenarios", "agree", "seconds on all cores")
    for path in sorted(MOVINGAI.glob("*.scen")):
        began = time.perf_counter()
        rows = judge_scenarios(path)
        seconds, agree = time.perf_counter() - began, sum(r.agrees for r in rows)
        row(path.name.partition(".")[0], f"{len(rows):,}", f"{agree:,}", f"{seconds:.1f}")
        assert agree == len(rows), f"{path.name} has lengths that disagree"


SECTIONS = (floor, queries, tiny, headline, peers, process, growth, export, movingai, problems)

if __name__ == "__main__":
    sections = {section.__name__: section for section in SECTIONS}
    if unknown := set(sys.argv[1:]) - set(sections):
        sys.exit(f"unknown section {min(unknown)}\n\n{__doc__}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or sections:
            sections[name](Path(scratch))
