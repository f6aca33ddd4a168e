"""graphmodels beside its peers. Prints the tables of docs/performance.md and docs/problems.md.

    pip install ".[bench]"
    python benchmarks/speed.py [SECTION ...]

Sections: floor, queries, tiny, headline, peers, process, growth, export, movingai, problems.
All take about 8 minutes. It needs Linux for the peak memory, g++, and ../shared for Moving AI.
"""

import compileall
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import workloads
from markdown_table import print_header, print_row, print_title
from measure import OURS, Measurement, measure
from scipy.sparse.csgraph import breadth_first_order, dijkstra
from timing import BYTES_PER_MEGABYTE, time_in_turns, time_process

import graphmodels as gm
from graphmodels.generating.schedule import Batch, trials
from graphmodels.modeling.union import DisjointUnion
from graphmodels.movingai import judge_scenarios
from graphmodels.solving.together import solve_together

HERE = Path(__file__).parent
CPP_PEER = HERE / "peers.cpp"
SOLUTIONS = HERE.parent / "fixtures" / "boj-2206" / "solutions"
COMMAND = [sys.executable, "-m", "graphmodels"]

MILLISECONDS_PER_SECOND = 1e3
MICROSECONDS_PER_SECOND = 1e6
NANOSECONDS_PER_SECOND = 1e9

#: Sums of fractional costs agree if they differ by less than this share.
TOLERANCE = 1e-9
#: A set of queries gets fewer rounds if its plain searches visit more states than this in all.
MANY_STATES_SEARCHED = 5e6
#: A grid of this side takes no time to solve, so it shows the fixed costs of a process.
TINY_SIDE = 6
TINY_INPUTS_TOGETHER = 50


# What the sections share. Each section is given a scratch folder.


def save_input(folder, text):
    path = folder / "input"
    path.write_text(text)
    return path


def compile_cpp(folder, source):
    binary = folder / source.stem
    subprocess.run(["g++", "-O2", "-std=c++17", source, "-o", binary], check=True)
    return binary


def measure_cpp(binary, kind, path, runs=5):
    """Return the fastest of a few runs of peers.cpp, which prints its answers and its time."""
    all_runs = [time_process([binary, kind], stdin=path) for _ in range(runs)]
    fastest = min(all_runs, key=lambda run: run.seconds)
    *answers, seconds = fastest.printed
    return Measurement(answers, seconds, fastest.megabytes)


def median_and_range(ratios):
    """Return the texts of two columns, such as "1.10" and "0.90 to 1.50"."""
    return f"{np.median(ratios):.2f}", f"{min(ratios):.2f} to {max(ratios):.2f}"


def median_with_range(ratios):
    """Return the same for one column, such as "1.10 (0.90 to 1.50)"."""
    median, extent = median_and_range(ratios)
    return f"{median} ({extent})"


# CPU time within this process


def print_floor(folder):
    """Compare with the search that we ask of csgraph, on a matrix that is there already."""
    print_title("Against csgraph alone")
    print_header(
        "work",
        "csgraph's search",
        "its seconds",
        "text to answer ÷ it",
        "text to `to_scipy()` ÷ it",
    )
    unweighted = partial(breadth_first_order, i_start=0)
    weighted = partial(dijkstra, indices=0, min_only=True, return_predecessors=True)
    print_floor_row("2206, 1000×1000, 25% walls", "boj-2206", workloads.walls(), unweighted)
    print_floor_row("2665, 1000×1000", "boj-2665", workloads.rooms(), weighted)


def print_floor_row(name, problem_id, text, search):
    problem = gm.get_problem(problem_id)

    def text_to_matrix():
        [case] = problem.read(text).cases
        return problem.graph(case).to_scipy()

    search_alone = partial(search, text_to_matrix())
    text_to_answer = partial(problem.answer, text)
    search_seconds, answer_seconds, matrix_seconds = time_in_turns(
        [search_alone, text_to_answer, text_to_matrix], rounds=15
    )
    print_row(
        name,
        f"`{search.func.__name__}`",
        f"{np.median(search_seconds):.3f}",
        median_with_range(answer_seconds / search_seconds),
        median_with_range(matrix_seconds / search_seconds),
    )


def print_queries(folder):
    """Compare `costs_between` with one Dijkstra for each query."""
    print_title("Many queries")
    print_header(
        "graph", "states", "queries", "different starts", "ms a Dijkstra", "`costs_between` ÷ it"
    )
    for queries in workloads.all_queries():
        print_queries_row(queries)


def print_queries_row(queries):
    name, model, starts, goals = queries
    matrix = model.compile().to_scipy()
    n_states = matrix.shape[0]
    rounds = 3 if n_states * len(starts) > MANY_STATES_SEARCHED else 9
    # A graph keeps what it has computed, so each round gets a new one.
    unused_graphs = [model.compile() for _ in range(rounds)]
    costs_of_each_run = []

    def search_for_each_query():
        costs = [
            dijkstra(matrix, indices=start, min_only=True)[goal]
            for start, goal in zip(starts, goals, strict=True)
        ]
        costs_of_each_run.append(costs)

    def ask_all_at_once():
        costs_of_each_run.append(gm.costs_between(unused_graphs.pop(), starts, goals))

    plain_seconds, our_seconds = time_in_turns(
        [search_for_each_query, ask_all_at_once], rounds=rounds
    )
    assert np.allclose(costs_of_each_run, costs_of_each_run[0], rtol=TOLERANCE)
    seconds_per_search = np.median(plain_seconds) / len(starts)
    print_row(
        name,
        f"{n_states:,}",
        f"{len(starts):,}",
        f"{len(set(starts)):,}",
        f"{seconds_per_search * MILLISECONDS_PER_SECOND:.2f}",
        median_with_range(our_seconds / plain_seconds),
    )


def print_tiny(folder):
    """Compare solving tiny inputs one by one with solving them in one search."""
    print_title("Tiny models")
    print_header("work", "µs alone", f"µs each, {TINY_INPUTS_TOGETHER} together")
    print_tiny_row("2665, 3×3", "boj-2665", "3\n110\n001\n011\n")
    print_tiny_row("2151, 3×3", "boj-2151", "3\n#.!\n!!.\n.!#\n")
    print_tiny_row(
        "1753, 5 nodes", "boj-1753", "5 6\n1\n5 1 1\n1 2 2\n1 3 3\n2 3 4\n2 4 5\n3 4 6\n"
    )


def print_tiny_row(name, problem_id, text):
    problem = gm.get_problem(problem_id)
    inputs = [problem.read(text).cases] * TINY_INPUTS_TOGETHER

    def alone():
        problem._solve_all(inputs, solver=lambda graphs: map(gm.solve, graphs))

    def together():
        problem._solve_all(inputs, solver=lambda graphs: solve_together(DisjointUnion(graphs)))

    seconds = time_in_turns([alone, together], rounds=15)
    microseconds_each = np.median(seconds, axis=1) * MICROSECONDS_PER_SECOND / len(inputs)
    print_row(name, *(f"{microseconds:.0f}" for microseconds in microseconds_each))


# Beside other tools, each in a process of its own


def print_headline(folder, rounds=5):
    """Compare with other tools on one input, in several rounds."""
    binary = compile_cpp(folder, CPP_PEER)
    path = save_input(folder, workloads.walls())
    seconds = {OURS: [], "python": [], "tcod": [], "C++": []}
    for _ in range(rounds):
        results = {name: measure(name, "boj-2206", path) for name in (OURS, "python", "tcod")}
        results["C++"] = measure_cpp(binary, "boj-2206", path)
        for contender, result in results.items():
            assert result.answers == results[OURS].answers
            seconds[contender].append(result.seconds)

    print_title("boj-2206 beside other tools")
    print_header("peer", "median seconds", "its time ÷ ours: median", "range")
    for contender, its_seconds in seconds.items():
        ratios = np.divide(its_seconds, seconds[OURS])
        print_row(contender, f"{np.median(its_seconds):.3f}", *median_and_range(ratios))


def print_peers(folder):
    """Compare with other tools on many inputs, and then split our own times into stages."""
    binary = compile_cpp(folder, CPP_PEER)
    print_title("Other workloads")
    print_header("work", "peer", "seconds", "MB", "its time ÷ ours")
    our_results = {}
    for workload in workloads.WORKLOADS:
        if workload.kind == "movingai" and not workloads.MOVINGAI.is_dir():
            print(f"({workload.name} is left out: ../shared/movingai is absent)")
            continue
        path = save_input(folder, workload.make_text())
        ours = measure(OURS, workload.kind, path)
        print_peer_row(workload.name, "**graphmodels**", ours, ours)
        for peer, theirs in measure_peers(workload, path, binary).items():
            agrees = np.allclose(theirs.answers, ours.answers, rtol=TOLERANCE)
            assert agrees, f"{peer} differs on {workload.name}"
            print_peer_row("", peer, theirs, ours)
        our_results[workload.name] = ours

    print_title("Where the time goes")
    print_header("work", "read", "compile", "solve", "route", "canonical CSR", "bytes per edge")
    for name, ours in our_results.items():
        print_stages_row(name, ours)


def measure_peers(workload, path, binary):
    results = {peer: measure(peer, workload.kind, path) for peer in workload.peers}
    # A run of many queries is long enough to be measured once.
    cpp_runs = 1 if workload.kind == "movingai" else 5
    results["C++"] = measure_cpp(binary, workload.kind, path, runs=cpp_runs)
    return results


def print_peer_row(work, peer, theirs, ours):
    ratio = theirs.seconds / ours.seconds
    decimals = 2 if ratio < 1 else 1
    print_row(
        work, peer, f"{theirs.seconds:.3f}", f"{theirs.megabytes:.0f}", f"{ratio:.{decimals}f}"
    )


def print_stages_row(name, ours):
    def milliseconds(seconds):
        return f"{seconds * MILLISECONDS_PER_SECOND:.0f}"

    to_answer = [milliseconds(ours.stages[stage]) for stage in ("read", "compile", "solve")]
    if not ours.edges:
        # Queries give costs and no solution, so there is no route and no edges were counted.
        print_row(name, *to_answer, "", "", "")
        return
    print_row(
        name,
        *to_answer,
        milliseconds(ours.stages["route"]),
        milliseconds(ours.canonical_seconds),
        f"{ours.megabytes * BYTES_PER_MEGABYTE / ours.edges:.1f}",
    )


def print_processes(folder):
    """Compare whole commands, with the time that they take to start."""
    # pip does this on install, but a checkout may have no bytecode, unlike the scipy beside it.
    compileall.compile_dir(Path(gm.__file__).parent, quiet=1)
    print_title("Whole processes")
    print_header("whole process", "median seconds", "MB", "its time ÷ ours: median", "range")

    solutions = {
        "the Python script": [sys.executable, SOLUTIONS / "right.py"],
        "a contest-style C++ solution": [compile_cpp(folder, SOLUTIONS / "right.cpp")],
    }
    print_process_rows("25% walls", save_input(folder, workloads.walls()), solutions)

    only_importing = {
        "`import scipy.sparse.csgraph`": [sys.executable, "-c", "import scipy.sparse.csgraph"]
    }
    print_process_rows("6×6", save_input(folder, workloads.walls(TINY_SIDE)), only_importing)

    path = save_input(folder, workloads.walls())
    by_networkx = measure(OURS, "boj-2206", path, backend="networkx")
    assert by_networkx.answers == measure(OURS, "boj-2206", path).answers
    name = "the networkx backend, 25% walls (in process)"
    print_row(name, f"{by_networkx.seconds:.1f}", f"{by_networkx.megabytes:.0f}", "", "")


def print_process_rows(input_name, path, other_commands, rounds=9):
    """Let our command and some others take turns on one input, and print a row for each."""
    our_name = f"`graphmodels solve 2206`, {input_name}"
    commands = {our_name: [*COMMAND, "solve", "2206"], **other_commands}
    runs = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            runs[name].append(time_process(command, stdin=path))

    our_answer = runs[our_name][0].printed
    our_seconds = [run.seconds for run in runs[our_name]]
    for name, its_runs in runs.items():
        if its_runs[0].printed:
            assert its_runs[0].printed == our_answer
        seconds = [run.seconds for run in its_runs]
        megabytes = max(run.megabytes for run in its_runs)
        ratios = np.divide(seconds, our_seconds)
        print_row(name, f"{np.median(seconds):.3f}", f"{megabytes:.0f}", *median_and_range(ratios))


# graphmodels by itself


def print_growth(folder):
    """Show what an edge costs at a million cells, and at ten million."""
    print_title("Growth")
    print_header("cells", "edges", "ns per edge", "bytes per edge")

    def measure_side(side):
        return measure(OURS, "boj-2206", save_input(folder, workloads.walls(side)))

    idle_megabytes = measure_side(TINY_SIDE).megabytes
    for side in (1000, 3163):
        ours = measure_side(side)
        nanoseconds = ours.seconds * NANOSECONDS_PER_SECOND
        bytes_used = (ours.megabytes - idle_megabytes) * BYTES_PER_MEGABYTE
        print_row(
            f"{side**2:,}",
            f"{ours.edges:,}",
            f"{nanoseconds / ours.edges:.1f}",
            f"{bytes_used / ours.edges:.1f}",
        )


def print_exports(folder):
    print_title("Exports")
    print_header("format", "seconds", "peak MB", "file MB")
    path = save_input(folder, workloads.walls(side=500))
    for suffix in ("npz", "mtx", "gr", "csv", "dot"):
        run = time_process([*COMMAND, "export", "2206", path, "-o", folder / f"g.{suffix}"])
        files = list(folder.glob(f"g.*{suffix}"))  # A format may write more than one.
        file_megabytes = sum(file.stat().st_size for file in files) / BYTES_PER_MEGABYTE
        print_row(
            f".{suffix}", f"{run.seconds:.1f}", f"{run.megabytes:.0f}", f"{file_megabytes:.0f}"
        )
        for file in files:
            file.unlink()


def print_movingai(folder):
    """Solve every published scenario, and compare with its published length."""
    print_title("Moving AI")
    print_header("map", "scenarios", "agree", "seconds on all cores")
    for path in sorted(workloads.MOVINGAI.glob("*.scen")):
        began = time.perf_counter()
        scenarios = judge_scenarios(path)
        seconds = time.perf_counter() - began
        agreeing = [scenario for scenario in scenarios if scenario.agrees]
        map_name, _, _ = path.name.partition(".")
        print_row(map_name, f"{len(scenarios):,}", f"{len(agreeing):,}", f"{seconds:.1f}")
        assert len(agreeing) == len(scenarios), f"{path.name} has lengths that disagree"


def print_problems(folder):
    """Solve the largest input of each built-in problem."""
    measured = {}
    for problem_id in gm.problem_ids():
        problem = gm.get_problem(problem_id)
        path = save_input(folder, workloads.largest_input(problem))
        measured[problem] = measure(OURS, problem.id, path)

    print_title("The table of problems.md")
    print_header("id", "title", "axes", "states", "edges")
    for problem, ours in measured.items():
        link = f"[{problem.id}]({problem.source})"
        axes = ", ".join(axis_names(problem))
        print_row(link, problem.title, axes, f"{ours.states:,}", f"{ours.edges:,}")

    print_title("The built-in problems")
    print_header("id", "seconds", "MB")
    for problem, ours in measured.items():
        if problem.id != "boj-2206":  # It has a section of its own.
            print_row(problem.id, f"{ours.seconds:.3f}", f"{ours.megabytes:.0f}")


def axis_names(problem):
    small_inputs = trials(problem, seed=0, batch=Batch("random", number=0, max_inputs=4))
    graph = problem.graph(small_inputs[0].cases[0])
    return [axis.name for axis in graph.axes]


SECTIONS = {
    "floor": print_floor,
    "queries": print_queries,
    "tiny": print_tiny,
    "headline": print_headline,
    "peers": print_peers,
    "process": print_processes,
    "growth": print_growth,
    "export": print_exports,
    "movingai": print_movingai,
    "problems": print_problems,
}


def main(names):
    unknown = set(names) - set(SECTIONS)
    if unknown:
        sys.exit(f"unknown section {min(unknown)}\n\n{__doc__}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in names or SECTIONS:
            SECTIONS[name](Path(scratch))


if __name__ == "__main__":
    main(sys.argv[1:])
