"""The forms that a generated network can have: which nodes its edges join."""

from __future__ import annotations

import math
from enum import StrEnum

import numpy as np

from graphmodels.arrays import Array
from graphmodels.generating.randomness import RandomChoices

#: A ladder's long edges lead this many nodes ahead: all of the first length, then the next.
_LADDER_JUMPS = np.array([4, 3, 2])
#: About how many extra edges join each pair of neighbours in the parallel form.
_PARALLEL_COPIES = 3
#: The most nodes on the cycle of a trap.
_MAX_TRAP_NODES = 4
#: How many strands one braid has, and how likely a node is to be in all of them.
_STRANDS = (2, 2, 3, 4)
_SHARED_NODE_CHANCE = 0.15
#: How likely a braid is to have no edges but those of its strands.
_BARE_BRAID_CHANCE = 0.6
#: A braid's further edges lead at most so many nodes ahead.
_MAX_BRAID_JUMP = 4


class NetworkForm(StrEnum):
    """Each one equals its name in progress lines. NetworkBuilder describes them."""

    PATH = "path"
    STAR = "star"
    TREE = "tree"
    RANDOM = "random"
    DENSE = "dense"
    PARALLEL = "parallel"
    SPLIT = "split"
    LADDER = "ladder"
    DIAMONDS = "diamonds"
    BRAID = "braid"
    LAYERS = "layers"
    HUB = "hub"
    RING = "ring"
    TRAP = "trap"


#: What the forms of extreme networks are like, and what that stresses.
PURPOSES = {
    NetworkForm.PATH: "one path through all nodes, which makes the longest route and largest total",
    NetworkForm.STAR: "one node with very many edges, which overfills a list of fixed length",
    NetworkForm.TREE: "a random tree and random further edges",
    NetworkForm.RANDOM: "random edges",
    NetworkForm.PARALLEL: "a path whose edges come several times",
    NetworkForm.SPLIT: "random edges, none of which leads from the first half of the nodes onward",
    NetworkForm.LADDER: (
        "a path and edges that jump ahead on it, which make a search slow if it queues a node "
        "each time that its cost falls"
    ),
    NetworkForm.DIAMONDS: (
        "a path and edges that skip one node, which make very many routes of different lengths"
    ),
    NetworkForm.LAYERS: (
        "layers of nodes with very many equal routes, which make a search slow if it can queue "
        "a node twice at one cost"
    ),
    NetworkForm.HUB: (
        "a hub with many edges in and out, which makes a search slow if it expands a node again "
        "for each stale entry in its queue"
    ),
    NetworkForm.RING: "a cycle through all nodes, which one pass over the edges goes round often",
    NetworkForm.TRAP: "a path, and a short cycle that is not on it",
}


class NetworkBuilder(RandomChoices):
    """Chooses the ends of the edges of one network, whose nodes count from 0.

    Most forms start with a *backbone*: a tree that leads from node 0 to all others. Extra edges
    then make up the count. Edges are arrays with one (source, target) row for each.
    """

    def __init__(self, rng: np.random.Generator, *, n_nodes: int, n_edges: int) -> None:
        super().__init__(rng)
        self.n_nodes = n_nodes
        self.n_edges = n_edges
        # Random edges, which each form adapts or replaces to get its extra edges.
        self.sources, self.targets = rng.integers(n_nodes, size=(2, n_edges))
        #: The nodes that a backbone leads to: all but the first.
        self.children = np.arange(1, n_nodes)

    @property
    def hub(self) -> int:
        """The hub of the form of that name. Each node before it needs one more edge than a tree."""
        spare_edges = max(0, self.n_edges - len(self.children))
        return min(self.n_nodes // 2, spare_edges + 1)

    def build(self, form: NetworkForm) -> Array:
        """Return the edges of a network of this form."""
        builders = {
            NetworkForm.PATH: self._path,
            NetworkForm.STAR: self._star,
            NetworkForm.TREE: self._tree,
            NetworkForm.RANDOM: self._random,
            NetworkForm.DENSE: self._dense,
            NetworkForm.PARALLEL: self._parallel,
            NetworkForm.SPLIT: self._split,
            NetworkForm.LADDER: self._ladder,
            NetworkForm.DIAMONDS: self._diamonds,
            NetworkForm.BRAID: self._braid,
            NetworkForm.LAYERS: self._layers,
            NetworkForm.HUB: self._hub,
            NetworkForm.RING: self._ring,
            NetworkForm.TRAP: self._trap,
        }
        return builders[form]()

    def _path(self) -> Array:
        """Return a path through all nodes, and random edges."""
        return self._filled_up(self._path_backbone(), self.sources, self.targets)

    def _star(self) -> Array:
        """Return edges that leave one hub. That is node 0, or node 1 with an edge from node 0."""
        hub = self.below(min(self.n_nodes, 2))
        backbone = self._backbone(parents=np.where(self.children == hub, 0, hub))
        return self._filled_up(backbone, np.full(self.n_edges, hub), self.targets)

    def _tree(self) -> Array:
        """Return a random tree, and random edges."""
        return self._filled_up(self._random_backbone(), self.sources, self.targets)

    def _random(self) -> Array:
        """Return random edges. Half of the time they include a tree that reaches every node."""
        backbone = self._random_backbone()
        if self.coin_flip():
            return np.column_stack([self.sources, self.targets])
        return self._filled_up(backbone, self.sources, self.targets)

    def _dense(self) -> Array:
        """Return a random tree, and edges among so few nodes that most pairs can be joined."""
        backbone = self._random_backbone()
        n_dense_nodes = min(self.n_nodes, math.isqrt(self.n_edges) + 1)
        sources, targets = self.rng.integers(n_dense_nodes, size=(2, self.n_edges))
        return self._filled_up(backbone, sources, targets)

    def _parallel(self) -> Array:
        """Return a path whose first edges come several times."""
        n_repeated = max(1, min(self.n_nodes - 1, self.n_edges // _PARALLEL_COPIES))
        sources = self.sources % n_repeated
        return self._filled_up(self._path_backbone(), sources, self._ahead_of(sources, 1))

    def _split(self) -> Array:
        """Return random edges, none of which leads from the first half of the nodes to the rest."""
        half = self.n_nodes // 2
        targets = np.where(self.sources < half, self.targets % max(1, half), self.targets)
        return np.column_stack([self.sources, targets])

    def _ladder(self) -> Array:
        """Return long edges from each node, and after them a path through all nodes."""
        path = self._path_backbone()
        laps, sources = np.divmod(np.arange(self.n_edges - len(path)), self.n_nodes)
        jumps = _LADDER_JUMPS[laps % len(_LADDER_JUMPS)]
        long_edges = np.column_stack([sources, self._ahead_of(sources, jumps)])
        return np.concatenate([long_edges, path])

    def _diamonds(self) -> Array:
        """Return a path, and edges that lead one or two nodes ahead, which make many routes."""
        sources = np.arange(self.n_edges) % self.n_nodes
        jumps = self.rng.integers(1, 2, size=self.n_edges, endpoint=True)
        return self._filled_up(self._path_backbone(), sources, self._ahead_of(sources, jumps))

    def _braid(self) -> Array:
        """Return a few strands from the first node to the last, which share some nodes.

        The strands differ in their numbers of edges. Most braids have no other edge, even if the
        count allows more, since that would often be a shortcut past them all.
        """
        n_strands = self.pick(_STRANDS)
        strand_of = self.rng.integers(n_strands, size=self.n_nodes)
        is_shared = self.rng.random(self.n_nodes) < _SHARED_NODE_CHANCE
        is_shared[[0, -1]] = True
        strands = [np.flatnonzero(is_shared | (strand_of == each)) for each in range(n_strands)]
        links = np.concatenate([np.column_stack([nodes[:-1], nodes[1:]]) for nodes in strands])
        links = np.unique(links, axis=0)
        # One link into each node comes first, so that a low count of edges still reaches them all.
        _, tree_rows = np.unique(links[:, 1], return_index=True)
        backbone = np.concatenate([links[tree_rows], np.delete(links, tree_rows, axis=0)])
        backbone = backbone[: self.n_edges]
        if self.chance(_BARE_BRAID_CHANCE):
            return backbone
        jumps = self.rng.integers(1, _MAX_BRAID_JUMP, size=self.n_edges, endpoint=True)
        return self._filled_up(backbone, self.sources, self._ahead_of(self.sources, jumps))

    def _layers(self) -> Array:
        """Return layers of nodes, each of which has edges from all of the layer before.

        The first and the last node are layers of their own. The count of routes between them is
        exponential, and all have the same number of edges.
        """
        if self.n_nodes == 1:
            return self._tree()
        width = max(2, min(self.n_edges // self.n_nodes, math.isqrt(self.n_nodes)))
        last_node = self.n_nodes - 1
        layer_starts = np.r_[0, np.arange(1, last_node, width), last_node]
        # Each lap adds one edge into every node but the first.
        laps, targets = np.divmod(np.arange(self.n_edges), last_node)
        targets += 1
        layers = layer_starts.searchsorted(targets, side="right") - 1
        first_sources = layer_starts[layers - 1]
        widths_before = layer_starts[layers] - first_sources
        sources = first_sources + (targets + laps) % widths_before
        return np.column_stack([sources, targets])

    def _hub(self) -> Array:
        """Return a chain whose nodes all lead to a hub, and edges from the hub to all later nodes.

        A search that expands the hub once for each edge into it takes quadratic time.
        """
        hub = self.hub
        backbone = self._backbone(parents=np.minimum(self.children - 1, hub))
        spare_edges = self.n_edges - len(backbone)
        n_later_nodes = self.n_nodes - 1 - hub
        if n_later_nodes == 0:
            return self._filled_up(backbone, self.sources, self.targets)

        # The chain's last node leads to the hub already, through the backbone.
        n_unlinked = hub - 1
        n_entering = min(spare_edges, max(n_unlinked, spare_edges // 2))
        n_leaving = spare_edges - n_entering
        # The entering edges are spread evenly along the chain.
        from_chain = np.arange(n_entering) * max(1, n_unlinked) // max(1, n_entering)
        first_later_node = hub + 1
        to_later_nodes = first_later_node + np.arange(n_leaving) % n_later_nodes
        sources = np.append(from_chain, np.full_like(to_later_nodes, hub))
        targets = np.append(np.full_like(from_chain, hub), to_later_nodes)
        return self._filled_up(backbone, sources, targets)

    def _ring(self) -> Array:
        """Return a cycle through all nodes, lap after lap. One pass goes round it many times."""
        sources = np.arange(self.n_edges) % self.n_nodes
        return np.column_stack([sources, (sources + 1) % self.n_nodes])

    def _trap(self) -> Array:
        """Return a path from the first node to the last, and a cycle that is not on it.

        An edge may lead into the cycle, or out of it, or both. The other edges lead forwards.
        """
        n_inner_nodes = self.n_nodes - 2
        if n_inner_nodes < 1:
            return self._tree()
        trap = np.arange(1, 2 + self.below(min(n_inner_nodes, _MAX_TRAP_NODES)))
        others = np.delete(np.arange(self.n_nodes), trap)
        way_in = [others[self.below(len(others))], trap[0]]
        way_out = [trap[-1], others[self.below(len(others))]]
        links = self.pick([[way_in], [way_in], [way_out], [way_out], [way_in, way_out], []])

        cycle = np.column_stack([trap, np.roll(trap, -1)])
        path = np.column_stack([others[:-1], others[1:]])
        backbone = np.vstack([cycle, *links, path])[: self.n_edges]
        sources = self.sources % (len(others) - 1)
        targets = sources + 1 + self.targets % (len(others) - 1 - sources)
        return self._filled_up(backbone, others[sources], others[targets])

    def _path_backbone(self) -> Array:
        return self._backbone(parents=self.children - 1)

    def _random_backbone(self) -> Array:
        """Return a backbone in which each node's parent is a random earlier node."""
        parents = self.rng.random(len(self.children)) * self.children
        return self._backbone(parents.astype(int))

    def _backbone(self, parents: Array) -> Array:
        """Return an edge to each child from its parent, as far as the count of edges allows."""
        return np.column_stack([parents, self.children])[: self.n_edges]

    def _filled_up(self, backbone: Array, sources: Array, targets: Array) -> Array:
        """Return the backbone, followed by as many of these edges as make up the count."""
        extra_edges = np.column_stack([sources, targets])[: self.n_edges - len(backbone)]
        return np.concatenate([backbone, extra_edges])

    def _ahead_of(self, nodes: Array, jumps: Array | int) -> Array:
        """Return the nodes that are `jumps` further on, or the last node if that is too far."""
        return np.minimum(self.n_nodes - 1, nodes + jumps)
