"""leetcode-864: Shortest Path to Get All Keys."""

from graphmodels import Case, Cell, Layout, Number, Problem, get_problem
from graphmodels.models import keys_and_doors


def keys_match_locks(case: Case) -> str | None:
    symbols = "".join(case.lines())
    letters = "".join(sorted(filter(str.isalpha, symbols)))  # The locks sort before the keys.
    key_count = max(1, len(letters) // 2)
    keys = "abcdef"[:key_count]
    if letters != keys.upper() + keys:
        return f"the keys must be the first 1 to 6 letters, each with its lock, not {letters!r}"
    return None


PROBLEM = Problem(
    "leetcode-864",
    "Shortest Path to Get All Keys",
    source="https://leetcode.com/problems/shortest-path-to-get-all-keys",
    statement=(
        "Step from the start until every key is held. A lock can be entered only with its key. "
        "Return the fewest moves, or -1."
    ),
    layout=Layout(
        numbers={"rows": Number(1, 30), "cols": Number(1, 30)},
        cells=[
            Cell(".", "floor"),
            Cell("#", "wall", wall=True),
            Cell("@", "start", count=1),
            Cell("abcdef", "key", count=(0, 1), entered="key collected"),
            Cell("ABCDEF", "lock", count=(0, 1), entered="lock opened"),
        ],
        style="json-strings",
        rule=keys_match_locks,
    ),
    model=lambda case: keys_and_doors(case.grid, start=case.find("@")[0]),
    look=get_problem("boj-1194").look,
    method="shortestPathAllKeys",
)
