"""From axes and a moves function to a state graph. Nothing here knows a problem by name.

Begin with `model`, `state`, `move` and `graph`, which are what users see. A graph is built in one
of four ways:

- A *dense* graph has a state for every combination of the axes' values. `dense` builds it, as a
  table (`dense_table`) or as a list of edges (`dense_list`).
- If one of its axes is a network, `dense_network` builds it, with the help of `expansion`.
- A *reachable* graph has only the states that the starts reach. `reachable` builds it, with the
  help of `growth`, `expansion` and `block_growth`.
- An *explored* graph has no axes, and its states are the user's own values. `exploring` builds it,
  with the help of `growth`.

The last two may be *partial*. `frontier` says what such a graph proves. It may rest on the user's
word, which `heuristics` and `preference_audit` test.

In the first three, the moves function, which the code calls `successors`, runs on arrays of many
states at once. It must still mean what it would mean for one state. Three groups of files see to
that:

- `values`, `arithmetic` and `integers` keep whole numbers from wrapping around.
- `shapes` and `blocks` choose shapes for the arrays that do not change the function's meaning.
- `audit` and `user_functions` test the result on a few states, which are called *probes*.

A state's *numbers* are the whole numbers that it holds on the axes. Its *id* is its row in the
graph, and a `Numbering` converts between the two.
"""
