"""Let values that hold lambdas and closures be pickled.

The standard pickler refuses those, and cloudpickle does not. So when any pickler asks for a
Portable, it gets the bytes that cloudpickle makes of it, and a function that loads them.
"""

from __future__ import annotations

import pickle
from contextvars import ContextVar
from typing import Any, SupportsIndex

_inside_cloudpickle = ContextVar("inside_cloudpickle", default=False)


class Portable:
    """A base class for values that are pickled through cloudpickle, whichever pickler asks."""

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        import cloudpickle

        # cloudpickle calls this method too. It must get the ordinary answer, or it would recurse.
        if _inside_cloudpickle.get():
            return super().__reduce_ex__(protocol)

        token = _inside_cloudpickle.set(True)
        try:
            data = cloudpickle.dumps(self)
        finally:
            _inside_cloudpickle.reset(token)
        return _unpack_as, (type(self), data)

    @staticmethod
    def _unpack(data: bytes) -> Any:
        """Load a value from its bytes. A subclass may override this to add a cache."""
        return pickle.loads(data)


def _unpack_as(kind: type[Portable], data: bytes) -> Any:
    return kind._unpack(data)
