"""Read the argument `refill` of `models.budget`: where one can refill, and at what fee.

It may be one node, several nodes, or a table of fees by node. Some values could be read in two of
these ways. They are refused, unless the nodes of the network show which is meant.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from graphmodels.arrays import Array, Mask
from graphmodels.errors import ModelError
from graphmodels.modeling.axes import Names
from graphmodels.models.network_arguments import numbers_of_nodes
from graphmodels.places.network import Network
from graphmodels.places.node_names import checked_nodes
from graphmodels.places.node_tables import dict_of
from graphmodels.places.user_columns import has_index, is_collection, is_data_frame, objects
from graphmodels.places.user_costs import as_costs

_WHAT = "a node of refill"


class Stations(NamedTuple):
    """For each node by its number: whether one can refill there, and what that costs."""

    is_station: Mask
    fees: Array


def read_stations(roads: Network, refill: Any) -> Stations | None:
    """Return the stations that `refill` stands for, or None if there are none."""
    fee_by_node = _fee_by_node(refill, roads._nodes)
    if not fee_by_node:
        return None
    stations = numbers_of_nodes(roads, fee_by_node, what=_WHAT)
    station_fees = _checked_fees(fee_by_node)

    node_count = len(roads._nodes)
    is_station = np.zeros(node_count, dtype=bool)
    is_station[stations] = True
    fees = np.zeros(node_count, dtype=station_fees.dtype)
    fees[stations] = station_fees
    return Stations(is_station, fees)


def _fee_by_node(refill: Any, nodes: Names) -> dict[Any, Any]:
    is_series_of_fees = has_index(refill) and not _series_lists_nodes(refill, nodes)
    if isinstance(refill, Mapping) or is_series_of_fees:
        return dict_of(refill, "refill")
    if is_data_frame(refill):
        raise ModelError('refill takes one column of a data frame, as in frame["fee"]')
    return dict.fromkeys(_listed_nodes(refill, nodes), 0)


def _listed_nodes(refill: Any, nodes: Names) -> list[Any]:
    """Return the nodes that `refill` names, if it is one node or several."""
    if not is_collection(refill):
        return [refill]
    members = checked_nodes(refill, what=_WHAT)
    # A tuple, such as a cell of a lattice, may be one node.
    is_one_node = refill in nodes and not all(member in nodes for member in members)
    if is_one_node:
        return [refill]
    if any(_is_flag_taken_for_node(member, nodes) for member in members):
        raise ModelError("refill takes the nodes themselves, not a mask of True and False")
    return members


def _is_flag_taken_for_node(value: object, nodes: Names) -> bool:
    """Return whether a value is True or False, and would be taken for the node 1 or 0."""
    if not isinstance(value, bool) or value not in nodes:
        return False
    equal_node = nodes[nodes.index(value)]
    return not isinstance(equal_node, bool)


def _series_lists_nodes(series: Any, nodes: Names) -> bool:
    """Return whether the values of a Series are nodes, and not fees. Raise if that is unclear."""
    values = series.tolist()
    if not values or not all(value in nodes for value in values):
        return False
    could_be_fees = all(isinstance(value, int | float) for value in values)
    if could_be_fees and not _only_counts_rows(series.index, nodes):
        raise ModelError(
            "refill: this Series could list nodes, or give fees for the nodes in its index: "
            "pass its .tolist() for nodes, or its .to_dict() for fees"
        )
    return True


def _only_counts_rows(index: Any, nodes: Names) -> bool:
    """Return whether an index is pandas' default of 0, 1, 2 and so on, and names no node."""
    labels = index.tolist()
    is_default = labels == list(range(len(labels)))
    return is_default and not any(label in nodes for label in labels)


def _checked_fees(fee_by_node: dict[Any, Any]) -> Array:
    stations = list(fee_by_node)
    fees = list(fee_by_node.values())
    if any(isinstance(fee, bool | np.bool_) for fee in fees):
        raise ModelError(
            "refill gives fees, not True and False: list only the nodes where one can refill"
        )

    def describe(index: int) -> str:
        return f"the refill at {stations[index]!r} costs {fees[index]}"

    return as_costs(objects(fees), describe)
