"""Default limits.

The command's help shows them. They are kept apart so that it does not have to import numpy.
"""

#: The most edges that one graph stores. The largest boj-16933 input has 110 million states × moves.
MAX_EDGES = 120_000_000

#: csgraph computes in float64, which holds every integer below this exactly.
EXACT = 2**53

#: The most cells in a generated input, whatever its layout allows.
MAX_CELLS = 1_000_000

#: The budget of a search for a counterexample, and of each search when there are many solutions.
DEFAULT_SECONDS = 10
DEFAULT_CASES = 1000
