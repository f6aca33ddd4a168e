"""A program written against any release keeps working. Things may be added, never changed."""

import json

import pytest
import stored_graphs
import surface
from helpers import FIXTURES

from graphmodels import load_graph, problem_ids, solve, verify

RELEASES = sorted((FIXTURES / "released").glob("*.json"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def released(request):
    """What surface.py recorded at one release."""
    return json.loads(request.param.read_text())


@pytest.fixture(scope="module")
def json_keys():
    return surface.json_keys()


def assert_old_calls_still_work(name, old_parameters, new_parameters):
    new_names = [parameter for parameter, _, _ in new_parameters]
    unmatched = {parameter: (kind, default) for parameter, kind, default in new_parameters}

    for position, (parameter, old_kind, old_default) in enumerate(old_parameters):
        new_kind, new_default = unmatched.pop(parameter)
        assert new_kind == old_kind, (name, parameter)
        if old_default != "required":
            assert new_default == old_default, (name, parameter)
        if "POSITIONAL" in old_kind:
            assert new_names[position] == parameter, (name, parameter)

    # An old call does not give the parameters that were added since.
    for parameter, (kind, default) in unmatched.items():
        may_be_left_out = default != "required" or kind.startswith("VAR")
        assert may_be_left_out, (name, parameter)


def test_every_name_keeps_its_signature_and_its_base_classes(released):
    today = surface.names()
    for name, old in released["names"].items():
        new = today[name]
        assert set(old.get("bases", [])) <= set(new.get("bases", [])), name
        assert_old_calls_still_work(name, old.get("parameters", []), new.get("parameters", []))


def test_every_command_keeps_its_flags(released):
    today = surface.flags()
    for command, flags in released["flags"].items():
        assert set(flags) <= set(today[command]), command


def test_every_command_keeps_its_json_keys(released, json_keys):
    for command, keys in released["json"].items():
        assert set(keys) <= set(json_keys[command]), command


def test_every_problem_is_still_there(released):
    assert set(released["problems"]) <= set(problem_ids())


@pytest.mark.parametrize("name", stored_graphs.GRAPHS)
def test_a_stored_file_of_version_2_opens_whole(name):
    loaded = load_graph(stored_graphs.FOLDER / f"{name}.npz")
    recorded = json.loads((stored_graphs.FOLDER / "contents.json").read_text())
    contents = stored_graphs.contents(loaded)  # it may have gained columns
    assert {key: contents[key] for key in recorded[name]} == recorded[name]
    verify(solve(loaded))
