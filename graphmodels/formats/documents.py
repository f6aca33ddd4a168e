"""The formats that networkx writes, from a graph that it holds in memory."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree.ElementTree import SubElement

from graphmodels.errors import GraphModelsError
from graphmodels.formats.subgraph import Subgraph
from graphmodels.modeling.digraph import as_digraph

if TYPE_CHECKING:
    import networkx as nx

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SPECIAL_IN_GEXF = ("start", "end", "pid", "parents", "spells", "slices", "viz", "key")


def digraph_of(cut: Subgraph) -> nx.DiGraph[int]:
    digraph = as_digraph(cut.graph, cut.node_columns(), cut.edge_batches())
    if cut.weight_name != "weight":
        for *_, edge in digraph.edges(data=True):
            edge[cut.weight_name] = edge.pop("weight")
    return digraph


def write_graphml(cut: Subgraph, path: Path) -> None:
    import networkx as nx

    writer = nx.readwrite.graphml.GraphMLWriter(_for_xml(cut))
    # networkx numbers its keys d0, d1 and so on, and Gephi takes whatever is d3 for the label.
    for tag, reference in (("key", "id"), ("data", "key")):
        for element in writer.xml.iter(tag):
            element.set(reference, element.attrib[reference].replace("d", "k"))
    writer.dump(path)


def write_gexf(cut: Subgraph, path: Path) -> None:
    import networkx as nx

    class Writer(nx.readwrite.gexf.GEXFWriter):
        """networkx takes a node's `start` for a point in time, so it is hidden until written."""

        def get_attr_id(self, title: str, *rest: object) -> str:
            return str(super().get_attr_id(title.removeprefix("_"), *rest))  # type: ignore[no-untyped-call]

    digraph, (x, y) = _for_xml(cut), cut.position_names
    for _, node in digraph.nodes(data=True):
        for name in [name for name in node if name in _SPECIAL_IN_GEXF]:
            node[f"_{name}"] = node.pop(name)
    writer = Writer(digraph)
    # The schema has no `name`, and has `position` in the main namespace. Some readers look for the
    # usual prefix `viz`, so that stands for the main namespace too.
    del writer.graph_element.attrib["name"]
    writer.xml.set("xmlns:viz", writer.NS_GEXF)
    for element, node in zip(writer.xml.findall(".//node"), digraph.nodes.values(), strict=True):
        SubElement(element, "viz:position", x=str(node[x]), y=str(node[y]), z="0.0")
    with path.open("wb") as file:
        writer.write(file)


def write_json(cut: Subgraph, path: Path) -> None:
    import networkx as nx

    with path.open("w", encoding="utf-8") as file:
        file.write(json.dumps(nx.node_link_data(digraph_of(cut), edges="edges"), allow_nan=False))


def _for_xml(cut: Subgraph) -> nx.DiGraph[int]:
    digraph = digraph_of(cut)
    labels = (
        value
        for _, node in digraph.nodes(data=True)
        for value in node.values()
        if isinstance(value, str)
    )
    for text in filter(_NOT_IN_XML.search, {*labels, *cut.graph._move_names}):
        raise GraphModelsError(f"XML cannot hold the control character in {text!r}; use .json")
    return digraph
