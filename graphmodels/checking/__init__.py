"""Judge other people's solutions.

Start reading at `check`. It takes four steps, and each has a module of its name:

1. `search` runs generated inputs until the solution fails on one.
2. `shrink` looks for a simpler input on which it fails in the same way.
3. `confirm` repeats that failure in fresh processes.
4. `explain` writes the Report.

Every step runs the solution through a `Judge`, which gives one run one verdict. `many`, `stored`
and `pathfinders` apply the same pieces to many solutions, to stored tests, and to a library's own
pathfinder.
"""
