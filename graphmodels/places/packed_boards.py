"""Recognise a board that is packed into the digits of one number, so that it keeps a leading zero.

Written with or without that zero, it is the same number. So a mistake here misleads nobody.
"""

from __future__ import annotations

import numpy as np

from graphmodels.modeling.numbering import Numbering
from graphmodels.modeling.single_state import sample

_LEAST_DIGITS = 4
_STATES_SAMPLED = 64


def board_widths(numbering: Numbering) -> dict[str, int]:
    """Return the number of digits of each axis whose values only rearrange the same digits."""
    widths = {}
    for name, axis in numbering.axes.items():
        width = len(str(axis.size - 1))
        holds_all_digits = not axis.labels and axis.numbers == range(10**width)
        if width < _LEAST_DIGITS or not holds_all_digits:
            continue
        some_states = np.array(sample(numbering.size, _STATES_SAMPLED), int)
        values = set(numbering.numbers(some_states)[name].tolist())
        tiles = {"".join(sorted(str(value).zfill(width))) for value in values}
        if len(values) > 1 and len(tiles) == 1:
            widths[name] = width
    return widths
