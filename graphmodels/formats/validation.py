"""How a stored graph is refused. `load_graph` turns each error into one that names the file."""

from __future__ import annotations

from typing import Any


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)


def member(json_object: Any, name: str, kind: type) -> Any:
    """Return a member of a JSON object. It must be of exactly this type, so True is no int."""
    require(isinstance(json_object, dict), f"{name} must be in a JSON object")
    require(type(json_object[name]) is kind, f"{name} must be of the type {kind.__name__}")
    return json_object[name]
