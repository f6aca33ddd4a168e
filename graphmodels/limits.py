"""Default limits that the command's help shows, kept apart so that it need not import numpy."""

#: States × moves in one model. The largest boj-16933 input has 110 million.
MAX_EDGES = 120_000_000
#: float64, which csgraph computes in, holds every integer below this.
EXACT = 2**53
#: Cells in a generated input, whatever its layout allows.
MAX_CELLS = 1_000_000
#: The budget of a search for a counterexample, and of each search when there are many solutions.
DEFAULT_SECONDS = 10
DEFAULT_CASES = 1000
