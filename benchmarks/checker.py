"""How well `check` finds the faults in fixtures/, beside uniform random grids.

    python benchmarks/checker.py [--seeds 20] [--baseline] [NAME ...]

Prints the tables of docs/checking.md. It takes over an hour on two cores.
"""

import argparse
import statistics
import time
from pathlib import Path

import numpy as np

from graphmodels import check, get_problem
from graphmodels.checking.search import search
from graphmodels.checking.session import Settings, session
from graphmodels.checking.workers import Workers
from graphmodels.generating.maker import Maker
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
RARE = "boj-2151/heap_append_rare.py"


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
            maker, runs, failed = Maker(problem.layout, np.random.default_rng(seed)), 0, False
            [grids] = maker.supplies
            while runs < cap and not failed:
                codes = grids.painter.furnish(
                    maker.rng.choice(grids.painter.fillers, grids.between(1, 8))
                )
                for trial in answered(problem, [(maker.fitted({"grid": codes}, {}),)]):
                    runs, failed = runs + 1, judge(trial).failed
            yield runs, failed


def fault_row(name, seeds):
    budget, known = (60 if name == RARE else 10), FAULTS[name]
    problem, path = located(name)
    if known:
        reports = [check(problem, path, seed=seed, time=budget) for seed in seeds]
        ours = [(report.cases, not report.ok) for report in reports]
        sizes = [report.counterexample.cells for report in reports if not report.ok]
        assert min(sizes) >= known, f"{name} has a counterexample of size {min(sizes)}"
        smallest = f"{sizes.count(known)}/{len(seeds)} ({problem.layout.measure(known)})"
    else:
        ours, smallest = list(runs_to_failure(name, seeds, time=budget)), ""
    found, median = sum(failed for _, failed in ours), statistics.median(runs for runs, _ in ours)
    print(f"| {name} | {found}/{len(seeds)} | {smallest} | {median:g} |", flush=True)


def baseline_row(name, seeds):
    """Runs to the first failure, ours beside those of uniform grids."""
    cap = 20_000 if name == RARE else 1500
    sides = runs_to_failure(name, seeds, time=None, cases=cap), uniform_runs(name, seeds, cap)
    ours, theirs = (statistics.median(runs for runs, _ in side) for side in sides)
    over = ">" if theirs >= cap else ""
    print(f"| {name} | {ours:g} | {over}{theirs:g} | {over}{theirs / ours:.1f} |", flush=True)


def right_row(name, seeds):
    reports = [check(*located(name), seed=seed) for seed in seeds]
    began = time.perf_counter()
    [(runs, _)] = runs_to_failure(name, [0], time=5, max_cells=400)
    small = runs / (time.perf_counter() - began)
    alarms = sum(not report.ok for report in reports)
    cases = statistics.median(report.cases for report in reports)
    print(f"| {name} | {alarms}/{len(seeds)} | {cases:,.0f} | {small:,.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--baseline", action="store_true", help="also try uniform grids")
    parser.add_argument("names", nargs="*", help="only solutions whose name holds one of these")
    arguments = parser.parse_args()
    seeds = range(100, 100 + arguments.seeds)

    def chosen(names):
        return [n for n in names if any(part in n for part in arguments.names or [""])]

    print("| fault | found | smallest reached | runs |\n" + "|---" * 4 + "|")
    for name in chosen(FAULTS):
        fault_row(name, seeds)
    print("\n| fault | our runs | uniform runs | ratio |\n" + "|---" * 4 + "|")
    for name in chosen(FAULTS) if arguments.baseline else ():
        if located(name)[0].layout.cells:
            baseline_row(name, seeds)
    print()
    print("| right solution | false alarms | cases in 10 s | small cases a second |")
    print("|---" * 4 + "|")
    for name in chosen(RIGHT):
        right_row(name, seeds)


if __name__ == "__main__":
    main()
