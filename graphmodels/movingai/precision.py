"""How far a length in a file may be from the true one, and still be right."""

from __future__ import annotations

import math
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

#: What C and C++ print by default: six significant digits with %g, and six decimals with %f.
_DEFAULT_DIGITS = 6
_DEFAULT_DECIMALS = 6

# A file's √2 is inexact too, which makes an error in proportion to the length.
#: Some files of six digits were made with √2 as a float32. That is short by 1.7 parts in 10⁸.
_FLOAT32_ERROR = 2e-8
#: Some other files were made with 1.414213562.
_TEN_DIGIT_ERROR = 1e-9


class Precision(NamedTuple):
    """How precisely a file prints its lengths.

    A file prints a fixed number of decimals or of significant digits, and may drop trailing zeros.
    So its longest numbers give both counts. For each length, the coarser of the two applies.
    """

    decimals: int
    digits: int

    @classmethod
    def of(cls, lengths: Iterable[str]) -> Precision:
        """Return the precision of a file that has these lengths."""
        decimals = 0
        digits = _DEFAULT_DIGITS
        for length in map(Decimal, lengths):
            if length.is_finite():
                written = length.as_tuple()
                decimals = max(decimals, -int(written.exponent))
                digits = max(digits, len(written.digits))
        # A file of whole numbers has only dropped its zeros. It does not pass 1 for 1.414.
        return cls(decimals=decimals or _DEFAULT_DECIMALS, digits=digits)

    def allowed_error(self, length: float) -> float:
        """Return how far this true length may be from its printed form."""
        if length in (0, math.inf):
            return 0
        digits_before_point = math.floor(math.log10(length)) + 1
        decimals_printed = min(self.decimals, self.digits - digits_before_point)
        rounding = 0.5 * 10.0**-decimals_printed
        relative_error = _FLOAT32_ERROR if self.digits == _DEFAULT_DIGITS else _TEN_DIGIT_ERROR
        return rounding + relative_error * length
