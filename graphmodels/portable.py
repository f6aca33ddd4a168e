"""Values that hold lambdas and closures, and can be pickled all the same."""

from __future__ import annotations

import pickle
from contextvars import ContextVar
from typing import Any, SupportsIndex

_packing = ContextVar("packing", default=False)


class Portable:
    """Pickled through cloudpickle, whichever pickler asks."""

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        import cloudpickle

        if _packing.get():
            return super().__reduce_ex__(protocol)
        token = _packing.set(True)
        try:
            return _unpack_as, (type(self), cloudpickle.dumps(self))
        finally:
            _packing.reset(token)

    @staticmethod
    def _unpack(data: bytes) -> Any:
        return pickle.loads(data)


def _unpack_as(kind: type[Portable], data: bytes) -> Any:
    return kind._unpack(data)
