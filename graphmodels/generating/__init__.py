"""Legal inputs that are hard on solutions, each with its right answer.

To read this package, start from the top:

- `schedule` says which inputs `check` runs, and `suite` says which ones `generate` writes.
- `tiny` lists every smallest input. `guided` breeds inputs towards one of the `scores`.
- `case_generator` makes, mutates and simplifies one case, with a generator from `fields` for each
  of its arrays. Grids are filled by `painting`, from `patterns`.
- `trial` drops the cases that are not legal, and solves the rest.

A seed must always stand for the same inputs. So the order of the random draws matters everywhere
in this package, and even a draw whose result is not used cannot be removed without changing them.
"""
