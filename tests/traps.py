"""For each further problem, a trap in its statement, as an edit that breaks its right solution."""

from typing import NamedTuple

from helpers import FIXTURES


class Trap(NamedTuple):
    """A mistake, which a right solution makes once its text `old` is replaced by `new`."""

    mistake: str
    old: str
    new: str


TRAPS = {
    "boj-2178": Trap(
        "1 taken for blocked",
        old='ch == "1"',
        new='ch == "0" or (r, c) == (n - 1, m - 1)',
    ),
    "boj-1261": Trap(
        "height read first",
        old="m, n = map",
        new="n, m = map",
    ),
    "boj-14442": Trap(
        "a later arrival is ignored",
        old="> most[y][x]:",
        new=">= 0 > most[y][x]:",
    ),
    "boj-16933": Trap(
        "no waiting on a broken wall",
        old="after.add(((r, c), broken, 1 - day))",
        new="after.add(((r, c), broken, day if wall[r, c] else 1 - day))",
    ),
    "boj-1600": Trap(
        "jumps cannot be saved for later",
        old="to not in moves:",
        new="all((*to[:2], used) not in moves for used in range(k + 1)):",
    ),
    "boj-1194": Trap(
        "the start cannot be crossed again",
        old='ch != "#" and',
        new='ch not in "#0" and',
    ),
    "boj-1726": Trap(
        "an advance skips a blocked cell",
        old="break",
        new="continue",
    ),
    "boj-6087": Trap(
        "one heading for each cell",
        old="at not in lit:",
        new="at not in lit and at not in reached:",
    ),
    "boj-4485": Trap(
        "the start is free",
        old="costs.pop((0, 0)), 0, 0",
        new="0, 0, 0",
    ),
    "boj-13460": Trap(
        "exactly ten tilts fails",
        old="range(1, 11)",
        new="range(1, 10)",
    ),
    "aoc-2023-17": Trap(
        "part 2 ends in mid-run",
        old="if run >= shortest:",
        new="if run >= shortest or to == (len(rows) - 1, len(rows[0]) - 1):",
    ),
    "aoc-2024-16": Trap(
        "every heading at E counts",
        old=" if score[state] == best]",
        new="]",
    ),
    "leetcode-1293": Trap(
        "1×1 gives 1",
        old="return moves",
        new="return max(1, moves)",
    ),
    "leetcode-2290": Trap(
        "no steps up or left",
        old="(r - 1, c), (r, c + 1), (r + 1, c), (r, c - 1)",
        new="(r, c + 1), (r + 1, c)",
    ),
    "leetcode-1368": Trap(
        "the arrow entered is charged",
        old="code != arrow",
        new="code != arrows.get(to, arrow)",
    ),
    "leetcode-864": Trap(
        "the start cannot be crossed again",
        old='"#" + missing',
        new='"#@" + missing',
    ),
}


def right(problem_id):
    """Return the path of a problem's right solution."""
    return FIXTURES / problem_id / "solutions" / "right.py"


def trapped(problem_id):
    """Return the code of a problem's right solution, with the mistake of its trap."""
    trap = TRAPS[problem_id]
    code = right(problem_id).read_text()
    assert code.count(trap.old) == 1
    return code.replace(trap.old, trap.new)
