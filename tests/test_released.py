"""A program written against the last release keeps working. Things may be added, never changed."""

import json

import surface
from helpers import FIXTURES

from graphmodels import problem_ids

RELEASED = json.loads((FIXTURES / "released.json").read_text())


def test_names_and_signatures():
    today = surface.names()
    for name, then in RELEASED["names"].items():
        assert set(then.get("bases", [])) <= set(today[name].get("bases", [])), name
        old, new = then.get("parameters", []), today[name].get("parameters", [])
        by_name = {parameter: (kind, default) for parameter, kind, default in new}
        for position, (parameter, kind, default) in enumerate(old):
            assert by_name[parameter][0] == kind, (name, parameter)
            assert default in ("required", by_name.pop(parameter)[1]), (name, parameter)
            assert "POSITIONAL" not in kind or new[position][0] == parameter, (name, parameter)
        for added, (kind, default) in by_name.items():
            assert default != "required" or kind.startswith("VAR"), (name, added)


def test_commands_and_flags():
    today = surface.flags()
    for command, flags in RELEASED["flags"].items():
        assert set(flags) <= set(today[command]), command


def test_json_keys():
    today = surface.json_keys()
    for command, keys in RELEASED["json"].items():
        assert set(keys) <= set(today[command]), command


def test_problems():
    assert set(RELEASED["problems"]) <= set(problem_ids())
