"""Copy a user's function so that its plain arrays are exact too, for comparison with the original.

numpy calls no hook of ours when a plain array is indexed, or made from a list. So ``table[s.n]``
and ``np.max([a, b], axis=0)`` are plain, and arithmetic on them alone can wrap around.

The copy has the same code, but other globals, closure and defaults. In them, each table of whole
numbers is viewed as Values, and numpy is replaced by a proxy that returns Values. If the copy's
results differ from the original's, then a number has wrapped around. No graph is ever built from
the copy: it only serves the audit.
"""

from __future__ import annotations

import copy
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from types import CellType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from graphmodels.errors import is_users_file
from graphmodels.modeling.values import Values, has_values

WRAPPED = (
    "Whole numbers wrapped around in a plain numpy array. Read a table with "
    'state.on(table, axes=["n"]) and not table[state.n], and combine arrays with np.stack or '
    "np.maximum and not as a list: those results are exact"
)
#: A list, a tuple or a dict with more entries than this is not searched for tables.
_MAX_ENTRIES = 1000
#: The most steps from the function to a table, through helpers, containers and attributes.
_MAX_DEPTH = 8


def exact_copy(function: Callable[..., Any]) -> Callable[..., Any] | None:
    """Return the copy, or None if the function names neither numpy nor a table of whole numbers."""
    copied: Callable[..., Any] = _Copier().copy_of(function, depth=0)
    return None if copied is function else copied


class _Copier:
    """Copies whatever a function can reach, with its tables and numpy replaced.

    Each method returns the very object that it was given if that holds nothing to replace.
    """

    def __init__(self) -> None:
        self._copies_by_id: dict[int, Any] = {}
        #: The originals are kept alive, so that no other object gets one of their ids.
        self._originals: list[Any] = []

    def copy_of(self, value: Any, depth: int) -> Any:
        """Return the copy of a value that is `depth` steps away from the function."""
        if depth > _MAX_DEPTH or isinstance(value, str | int | float | type):
            return value
        key = id(value)
        if key not in self._copies_by_id:
            self._originals.append(value)
            # A value that refers to itself finds the original while it is being copied.
            self._copies_by_id[key] = value
            self._copies_by_id[key] = self._copy_by_type(value, depth + 1)
        return self._copies_by_id[key]

    def _copy_by_type(self, value: Any, depth: int) -> Any:
        if _is_plain_integers(value):
            return np.asarray(value).view(Values)
        if _is_numpy(value):
            return _ExactNumpy(value)
        if isinstance(value, FunctionType):
            return self._copy_function(value, depth)
        if isinstance(value, MethodType | partial):
            return self._copy_bound_function(value, depth)
        if type(value) in (list, tuple, dict) and len(value) <= _MAX_ENTRIES:
            return self._copy_container(value, depth)
        return self._copy_instance(value, depth)

    def _copy_function(self, function: FunctionType, depth: int) -> FunctionType:
        """Copy one of the user's own functions. Those of libraries stay as they are."""
        if not is_users_file(function.__code__.co_filename):
            return function
        variables = function.__closure__ or ()
        contents = _contents_by_position(variables)
        originals = (
            _globals_named_by(function),
            contents,
            function.__defaults__,
            function.__kwdefaults__,
        )
        # These four containers belong to the function, so they do not count as a step.
        copies = [self.copy_of(original, depth - 1) for original in originals]
        if _are_identical(copies, originals):
            return function
        new_globals, new_contents, defaults, keyword_defaults = copies

        closure = list(variables)
        for position, content in new_contents.items():
            if content is not contents[position]:
                closure[position] = CellType(content)
        copied = FunctionType(
            function.__code__,
            globals=function.__globals__ | new_globals,
            argdefs=defaults,
            closure=tuple(closure),
        )
        copied.__kwdefaults__ = keyword_defaults
        return copied

    def _copy_bound_function(self, bound: MethodType | partial[Any], depth: int) -> Any:
        """Copy a method with its object, or a partial with its arguments."""
        if isinstance(bound, MethodType):
            originals: tuple[Any, ...] = (bound.__func__, bound.__self__)
        else:
            originals = (bound.func, bound.args, bound.keywords)
        copies = self.copy_of(originals, depth)
        if copies is originals:
            return bound
        if isinstance(bound, MethodType):
            return MethodType(*copies)
        function, args, keywords = copies
        return partial(function, *args, **keywords)

    def _copy_container(self, container: Any, depth: int) -> Any:
        """Copy a list, a tuple, or the values of a dict."""
        entries = container.values() if type(container) is dict else container
        copies = [self.copy_of(entry, depth) for entry in entries]
        if _are_identical(copies, entries):
            return container
        if type(container) is dict:
            return dict(zip(container, copies, strict=True))
        return type(container)(copies)

    def _copy_instance(self, value: Any, depth: int) -> Any:
        """Copy an object of the user's own class, whose attributes may be tables."""
        attributes = getattr(value, "__dict__", None)
        if type(attributes) is not dict or not _is_users_class(type(value)):
            return value
        new_attributes = self.copy_of(attributes, depth - 1)  # the dict does not count as a step
        if new_attributes is attributes:
            return value
        try:
            copied = copy.copy(value)
        except (TypeError, copy.Error):
            return value
        if copied is not value:  # a class may define its copy to be the object itself
            vars(copied).update(new_attributes)
        return copied


class _ExactNumpy:
    """A proxy for numpy, or for one of its functions, whose integer results come as Values."""

    def __init__(self, original: Any) -> None:
        self._original = original

    def __getattr__(self, name: str) -> Any:
        attribute = getattr(self._original, name)
        if _is_function_or_module(attribute):
            return _ExactNumpy(attribute)
        return attribute

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        result = self._original(*map(_stacked, args), **kwargs)
        is_conversion = self._original in (np.array, np.asarray)
        if is_conversion and args and isinstance(args[0], Values):
            # numpy's conversion to a smaller type may have wrapped around. That of Values cannot.
            return args[0].astype(result.dtype).reshape(result.shape)
        if _is_plain_integers(result):
            return np.asarray(result).view(Values)
        return result


def _stacked(argument: Any) -> Any:
    """Return a list of Values as one array of Values, and any other argument as it is.

    Given the list, ``np.prod([a, b], axis=0)`` would multiply them as plain arrays.
    """
    if not isinstance(argument, list | tuple) or not has_values(argument):
        return argument
    has_subclass = any(isinstance(item, Values) and type(item) is not Values for item in argument)
    if has_subclass:
        return argument  # labels and nodes would lose their meaning
    shapes = {np.asarray(item).shape for item in argument}
    if len(shapes) > 1:
        return argument
    return np.asarray(argument).view(Values)


def _globals_named_by(function: FunctionType) -> dict[str, Any]:
    """Return the global variables whose names occur in a function's code."""
    scope = function.__globals__
    return {name: scope[name] for name in _names_in(function.__code__) if name in scope}


def _names_in(code: CodeType) -> set[str]:
    """Return the global and attribute names in some code, and in the functions that it defines."""
    nested = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*map(_names_in, nested))


def _contents_by_position(closure: Sequence[CellType]) -> dict[int, Any]:
    """Return the values of a closure's variables, without those that have no value yet."""
    contents = {}
    for position, variable in enumerate(closure):
        with suppress(ValueError):
            contents[position] = variable.cell_contents
    return contents


def _are_identical(copies: Iterable[Any], originals: Iterable[Any]) -> bool:
    return all(one is other for one, other in zip(copies, originals, strict=True))


def _is_users_class(cls: type) -> bool:
    """Return whether the attributes of this class's objects are the user's own data."""
    if cls is SimpleNamespace or cls.__module__ == "__main__":
        return True
    module = sys.modules.get(cls.__module__)
    if module is None:  # a file that was run by its path
        return True
    return hasattr(module, "__file__") and is_users_file(str(module.__file__))


def _is_plain_integers(value: object) -> bool:
    """Return whether a value is a plain array of integers, or one of numpy's own integers."""
    is_plain = type(value) is np.ndarray or isinstance(value, np.integer)
    return is_plain and np.asarray(value).dtype.kind in "iu"


def _is_numpy(value: object) -> bool:
    """Return whether a value is numpy itself, or one of its own functions."""
    if value is np:
        return True
    if not _is_function_or_module(value):
        return False
    name = str(getattr(value, "__name__", ""))
    return getattr(np, name, None) is value


def _is_function_or_module(value: object) -> bool:
    return isinstance(value, ModuleType) or (callable(value) and not isinstance(value, type))
