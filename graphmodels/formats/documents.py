"""The formats that networkx writes, from a graph that it holds in memory."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement

from graphmodels.errors import GraphModelsError
from graphmodels.formats.node_attributes import node_columns, position_names
from graphmodels.formats.subgraph import Subgraph
from graphmodels.modeling.digraph import as_digraph

if TYPE_CHECKING:
    import networkx as nx

#: The characters that XML 1.0 cannot hold, even as escapes.
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
#: networkx's GEXF writer does not take these attributes for data. `start` is a point in time to it.
_SPECIAL_IN_GEXF = ("start", "end", "pid", "parents", "spells", "slices", "viz", "key")
#: This hides such a name from the writer. No axis's name begins with it.
_HIDING_PREFIX = "_"


def write_json(cut: Subgraph, path: Path) -> None:
    import networkx as nx

    node_link = nx.node_link_data(_digraph_of(cut), edges="edges")
    with path.open("w", encoding="utf-8") as file:
        file.write(json.dumps(node_link, allow_nan=False))  # `dumps` is faster than `dump`.


def write_graphml(cut: Subgraph, path: Path) -> None:
    import networkx as nx

    writer = nx.readwrite.graphml.GraphMLWriter(_digraph_for_xml(cut))
    # networkx calls its keys d0, d1 and so on, and Gephi takes whatever is d3 for the label.
    # So they become k0, k1 and so on, both where they are declared and where they are used.
    for tag, attribute in (("key", "id"), ("data", "key")):
        for element in writer.xml.iter(tag):
            element.set(attribute, element.attrib[attribute].replace("d", "k"))
    writer.dump(path)


def write_gexf(cut: Subgraph, path: Path) -> None:
    import networkx as nx

    class UnhidingWriter(nx.readwrite.gexf.GEXFWriter):
        """Declares each hidden attribute under its real name."""

        def get_attr_id(self, title: str, *rest: object) -> str:
            real_title = title.removeprefix(_HIDING_PREFIX)
            return str(super().get_attr_id(real_title, *rest))  # type: ignore[no-untyped-call]

    digraph = _digraph_for_xml(cut)
    _hide_special_attributes(digraph)
    writer = UnhidingWriter(digraph)
    del writer.graph_element.attrib["name"]  # The schema has no such attribute.
    # The schema has `position` in the main namespace. Some readers look for the usual prefix `viz`,
    # so that stands for the main namespace too.
    writer.xml.set("xmlns:viz", writer.NS_GEXF)
    _add_positions(writer.xml, digraph, position_names(cut.graph))
    with path.open("wb") as file:
        writer.write(file)


def _hide_special_attributes(digraph: nx.DiGraph[int]) -> None:
    for attributes in digraph.nodes.values():
        special_names = [name for name in attributes if name in _SPECIAL_IN_GEXF]
        for name in special_names:
            attributes[_HIDING_PREFIX + name] = attributes.pop(name)


def _add_positions(gexf: Element, digraph: nx.DiGraph[int], names: tuple[str, str]) -> None:
    x_name, y_name = names
    for element, node in zip(gexf.findall(".//node"), digraph.nodes.values(), strict=True):
        SubElement(element, "viz:position", x=str(node[x_name]), y=str(node[y_name]), z="0.0")


def _digraph_of(cut: Subgraph) -> nx.DiGraph[int]:
    digraph = as_digraph(cut.graph, node_columns(cut), cut.edge_batches())
    if cut.weight_name != "weight":
        for _, _, attributes in digraph.edges(data=True):
            attributes[cut.weight_name] = attributes.pop("weight")
    return digraph


def _digraph_for_xml(cut: Subgraph) -> nx.DiGraph[int]:
    """Return the same, but raise if it has a text that would make the XML unreadable."""
    digraph = _digraph_of(cut)
    texts: set[str] = set()
    for attributes in digraph.nodes.values():
        texts.update(value for value in attributes.values() if isinstance(value, str))
    texts.update(cut.graph._move_names)
    for text in texts:
        if _NOT_IN_XML.search(text):
            raise GraphModelsError(f"XML cannot hold the control character in {text!r}; use .json")
    return digraph
