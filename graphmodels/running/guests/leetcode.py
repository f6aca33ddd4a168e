"""Call a LeetCode ``class Solution`` as the site does. Run as a script, beside the user's file.

python leetcode.py SOLUTION METHOD < input
"""

from __future__ import annotations

import contextlib
import importlib
import json
import re
import sys
from pathlib import Path
from typing import Any

#: The site imports everything from these, in this order, and then the modules themselves.
MODULES = (
    *("string", "re", "datetime", "collections", "heapq", "bisect", "copy", "math", "random"),
    *(
        "statistics",
        "itertools",
        "functools",
        "operator",
        "io",
        "sys",
        "json",
        "builtins",
        "typing",
    ),
)


def arguments(text: str) -> list[Any]:
    """The values of ``grid = [[0]], k = 1``."""
    values: list[Any] = json.loads("[" + re.sub(r"(^|(?<=, ))\w+ = ", "", text) + "]")
    return values


def main(path: str, method: str) -> None:
    names: dict[str, Any] = {}
    exec("\n".join(f"from {module} import *" for module in MODULES), names)
    names |= {module: importlib.import_module(module) for module in MODULES}
    names |= {"__name__": "solution", "__file__": path}
    sys.setrecursionlimit(550_000)
    with contextlib.redirect_stdout(sys.stderr):  # the site judges only what is returned
        exec(compile(Path(path).read_bytes(), path, "exec", dont_inherit=True), names)
        answer = getattr(names["Solution"](), method)(*arguments(sys.stdin.read()))
    print(answer)


if __name__ == "__main__":
    main(*sys.argv[1:3])
