"""What we know about numpy's functions, as sets of those that behave alike."""

from __future__ import annotations

from typing import Any

import numpy as np

#: The keyword arguments of a call to numpy.
Options = dict[str, Any]


def _named(names: str) -> frozenset[Any]:
    """Return the functions with these names, leaving out any that this version of numpy lacks."""
    return frozenset(getattr(np, name) for name in names.split() if hasattr(np, name))


COMPARISONS = _named("equal not_equal less less_equal greater greater_equal")
LOGICAL = _named("logical_and logical_or logical_xor logical_not")

# How large can a result be? A function in none of these sets is assumed to wrap around.

#: Operations whose results fit in any type that their operands fit in.
NEVER_GROWING = COMPARISONS | _named(
    """bitwise_and bitwise_or bitwise_xor invert right_shift bitwise_count remainder fmod sign
    logical_and logical_or
    maximum minimum fmax fmin positive floor ceil trunc conjugate reciprocal
    where select choose clip max min amax amin nanmax nanmin searchsorted digitize nan_to_num
    stack vstack hstack dstack column_stack concatenate block append insert
    histogram union1d intersect1d setdiff1d lexsort ravel_multi_index"""
)
#: Operations that add up products of one entry from each operand, or round such a sum.
SUMS_OF_PRODUCTS = _named(
    """add sum nansum cumsum cumulative_sum ptp round around trace dot vdot inner outer matmul
    vecdot matvec vecmat tensordot einsum"""
)
#: Functions that only rearrange or inspect an array, or compute through its own operators.
REARRANGING = _named(
    """copy zeros_like ones_like empty_like full_like shape ndim size result_type reshape ravel
    squeeze expand_dims transpose swapaxes moveaxis broadcast_to broadcast_arrays atleast_1d
    atleast_2d atleast_3d take take_along_axis compress extract delete repeat tile resize roll flip
    split array_split unstack diagonal meshgrid ix_ sort partition unique argsort argpartition
    argmax argmin nanargmax nanargmin nonzero flatnonzero argwhere count_nonzero bincount
    unravel_index packbits unpackbits apply_along_axis array2string array_repr array_str"""
)

# Does a result depend on the shape? For a function in neither set, it is assumed to.

#: Functions that treat each entry by itself, whatever the array's shape.
ENTRY_BY_ENTRY = _named(
    "where select choose clip round around isclose nan_to_num copy zeros_like ones_like full_like"
)
#: Functions that treat each entry of their first argument by itself. The others are tables.
LOOK_UPS = _named("isin digitize interp")
