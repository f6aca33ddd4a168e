"""How well `check` finds the faults in fixtures/, and how it spends its time.

    python benchmarks/checker.py [--seeds 20] [--repeats 2] [--only NAME] [TABLE ...]

Prints the tables of docs/detection.md, in about half an hour on two cores. Searches are made on
`--seeds` seeds, and whole checks, which take far longer, on `--repeats`.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from graphmodels import check, get_problem
from graphmodels.checking.search import search
from graphmodels.checking.session import session
from graphmodels.checking.settings import Settings
from graphmodels.checking.workers import Workers
from graphmodels.generating.case_generator import CaseGenerator
from graphmodels.generating.trial import answered
from graphmodels.pool import cores

FIXTURES = Path(__file__).parent.parent / "fixtures"

#: Each fault, with the fewest cells of any counterexample that is known (None: more than 25).
FAULTS = {
    "boj-2206/one_visited_flag.py": 8,
    "boj-2206/hops_over_wall.py": 4,
    "boj-2206/always_breaks.py": 1,
    "boj-2206/astar_marks_on_push.py": 10,
    "boj-2206/negative_index.py": 2,
    "boj-2206/search_per_wall.cpp": None,
    "boj-2206/short_distances.cpp": None,
    "boj-2206/narrow_rows.cpp": None,
    "boj-2665/goal_on_neighbours.py": 1,
    "boj-2665/right_and_down.py": 25,
    "boj-2665/never_up.py": 25,
    "boj-2665/FirstVisit.java": 4,
    "boj-2665/queues_again.cpp": None,
    "boj-2665/small_infinity.py": None,
    "boj-2151/first_arrival.py": 9,
    "boj-2151/ray_stops_at_seen_mirror.py": 9,
    "boj-2151/visited_ignores_direction.py": 9,
    "boj-2151/wrong_cost_in_turn.py": 9,
    "boj-2151/doors_on_border.py": 9,
    "boj-2151/AdjacentDoors.java": 4,
    "boj-2151/must_turn.py": 9,
    "boj-2151/heap_append.py": 9,
    "boj-2151/heap_append_rare.py": 16,
    "boj-2665/exponential.py": 1,
    "boj-1753/last_parallel_edge.py": 4,
    "boj-1753/adjacency_matrix.py": None,
    "boj-1753/stale_entries.py": None,
    "boj-1753/plain_queue.py": None,
    "boj-1162/totals_in_32_bits.py": None,
    "boj-1162/paves_exactly_k.py": 3,
    "boj-1162/one_city.py": 2,
    "boj-1162/short_road_lists.py": None,
    "boj-11779/last_parallel_edge.py": 4,
    "boj-11779/free_cycles.py": 2,
    "boj-11779/start_is_goal.py": 2,
    "leetcode-787/relaxes_in_place.py": 5,
    "leetcode-787/no_flights.py": 2,
    "leetcode-787/cheapest_arrival_only.py": 8,
    "boj-13549/first_visit.py": 2,
    "boj-13549/loops_at_zero.py": 1,
    "boj-13549/only_forwards.py": 2,
    "boj-13549/never_past_the_goal.py": 7,
    "boj-1525/gap_wraps.py": 9,
    "boj-1525/always_solvable.py": 9,
    "boj-1525/solved_board.py": 9,
    "boj-6593/blank_lines.py": 2,
    "boj-6593/state_left_over.py": 4,
}
RIGHT = [f"{id}/right.py" for id in dict.fromkeys(name.split("/")[0] for name in FAULTS)]
RARE = [
    f"boj-2151/{name}"
    for name in ("heap_append_rare.py", "heap_append_rarest.py", "HeapAppendRarest.java")
]
LANGUAGES = [
    *("right.py", "right.cpp", "Right.java", "Threaded.java"),
    *("right.kt", "right.js", "right.go", "right.rs"),
]
BUDGETS = {"boj-2206/slow.py": 10, "aoc-2023-17/right.py": 4}


def located(name):
    id, file = name.split("/")
    return get_problem(id), FIXTURES / id / "solutions" / file


def runs_to_failure(name, seeds, **budget):
    """For each seed, how many runs were made and whether the last failed. No shrinking."""
    workers = Workers(cores())
    with session(*located(name), Settings()) as (judge, _):
        for seed in seeds:
            found = search(workers, judge, Settings(seed, **budget), lambda _: None)
            runs = found.cases_to_slow if found.slow and not found.failure else found.cases
            yield runs, bool(found.failure or found.slow)


def uniform_runs(name, seeds, cap):
    """The same for what most stress testers try: uniform grids with sides of 1 to 8."""
    problem, path = located(name)
    with session(problem, path, Settings()) as (judge, _):
        for seed in seeds:
            maker, runs, failed = (
                CaseGenerator(problem.layout, np.random.default_rng(seed)),
                0,
                False,
            )
            [grids] = maker.supplies
            while runs < cap and not failed:
                codes = grids.painter.furnish(
                    maker.rng.choice(grids.painter.fillers, grids.between(1, 8))
                )
                for trial in answered(problem, [(maker.fitted({"grid": codes}, {}),)]):
                    runs, failed = runs + 1, judge(trial).failed
            yield runs, failed


def whole_command(name, seed, seconds=10):
    """The report, and the seconds from the start of the process to its end."""
    problem, path = located(name)
    words = ["check", problem.id, path, "--json", f"--seed={seed}", f"--time={seconds}"]
    began = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "graphmodels", *words], capture_output=True)
    return json.loads(done.stdout), time.perf_counter() - began


def languages(seeds, repeats, chosen):
    yield "boj-2665 solution", "cases in 10 s", "÷ Python's", "seconds in all"
    names = chosen(f"boj-2665/{name}" for name in LANGUAGES)
    rounds = [[whole_command(name, seed) for name in names] for seed in repeats]
    cases = np.array([[report["cases"] for report, _ in each] for each in rounds])
    assert all(report["verdict"] == "OK" for each in rounds for report, _ in each)
    seconds = np.median([[seconds for _, seconds in each] for each in rounds], axis=0)
    shares = np.median(cases / cases[:, :1], axis=0)
    for name, count, share, took in zip(names, np.median(cases, 0), shares, seconds, strict=True):
        yield name.partition("/")[2], f"{count:,.0f}", f"{share:.2f}", f"{took:.1f}"


def budgets(seeds, repeats, chosen):
    yield "solution", "--time", "verdict", "cases", "largest run, s", "overtime ÷ that run"
    for name in chosen(BUDGETS):
        for seed in repeats:
            report, took = whole_command(name, seed, BUDGETS[name])
            run = float(re.search(r"(?:took|after) ([\d.]+) s", str(report["observations"]))[1])
            over = f"{(took - BUDGETS[name]) / run:.1f}"
            yield name, BUDGETS[name], report["verdict"], f"{report['cases']:,}", run, over


def rare(seeds, repeats, chosen):
    yield "rare fault", "found in 10 s", "runs: median", "most"
    for name in chosen(RARE):
        runs, failed = zip(*runs_to_failure(name, seeds), strict=True)
        yield name, f"{sum(failed)}/{len(seeds)}", f"{statistics.median(runs):g}", max(runs)


def faults(seeds, repeats, chosen):
    yield "fault", "found", "runs", "smallest reached"
    for name in chosen(FAULTS):
        (problem, path), known, smallest = located(name), FAULTS[name], ""
        runs, failed = zip(*runs_to_failure(name, seeds if known else repeats), strict=True)
        if known:
            reports = [check(problem, path, seed=seed) for seed in repeats]
            sizes = [report.counterexample.cells for report in reports if not report.ok]
            assert min(sizes) >= known, f"{name} has a counterexample of size {min(sizes)}"
            smallest = (
                f"{sizes.count(known)}/{len(repeats)} ({problem.layout._size_in_words(known)})"
            )
        yield name, f"{sum(failed)}/{len(failed)}", f"{statistics.median(runs):g}", smallest


def right(seeds, repeats, chosen):
    yield "right solution", "false alarms", "cases in 10 s"
    for name in chosen(RIGHT):
        reports = [check(*located(name), seed=seed) for seed in repeats]
        cases = statistics.median(report.cases for report in reports)
        yield name, f"{sum(not report.ok for report in reports)}/{len(repeats)}", f"{cases:,.0f}"


def baseline(seeds, repeats, chosen):
    """Runs to the first failure, ours beside those of uniform grids. Only on request."""
    yield "fault", "our runs", "uniform runs", "ratio"
    for name in chosen(name for name in FAULTS if located(name)[0].layout.cells):
        cap = 20_000 if name in RARE else 1500
        sides = runs_to_failure(name, seeds, time=None, cases=cap), uniform_runs(name, seeds, cap)
        ours, theirs = (statistics.median(runs for runs, _ in side) for side in sides)
        over = ">" if theirs >= cap else ""
        yield name, f"{ours:g}", f"{over}{theirs:g}", f"{over}{theirs / ours:.1f}"


TABLES = {table.__name__: table for table in (languages, budgets, rare, faults, right, baseline)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--only", default="", help="only solutions whose name holds this")
    parser.add_argument("tables", nargs="*", help=f"among {', '.join(TABLES)}")
    arguments = parser.parse_args()
    seeds, repeats = (range(100, 100 + count) for count in (arguments.seeds, arguments.repeats))

    def chosen(names):
        return [name for name in names if arguments.only in name]

    for table in arguments.tables or [*TABLES][:-1]:
        for number, row in enumerate(TABLES[table](seeds, repeats, chosen)):
            print("|", " | ".join(map(str, row)), "|", flush=True)
            if number == 0:
                print("|---" * len(row) + "|")
        print()


if __name__ == "__main__":
    main()
