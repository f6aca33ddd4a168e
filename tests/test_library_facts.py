"""What the code relies on in scipy and networkx."""

import io

import networkx as nx
import numpy as np
import pytest
import scipy.io
from scipy import sparse
from scipy.sparse import csgraph

from graphmodels import models
from graphmodels.modeling.edges import as_matrix
from graphmodels.solving.with_networkx import view

INF = np.inf
#: What csgraph gives as the parent of a node that has none.
NO_PARENT = -9999


def matrix_of(*rows):
    """Return a CSR matrix. Each row lists the (target, weight) of its entries, in stored order."""
    entries = [entry for row in rows for entry in row]
    targets = np.array([target for target, _ in entries], np.int32)
    weights = np.array([weight for _, weight in entries], np.float64)
    indptr = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return as_matrix(weights, targets, indptr)


#: 0 leads to 1 for free, and 1 leads to 2 at a cost of 2. Node 3 stands alone.
CHAIN = matrix_of([(1, 0)], [(2, 2)], [], [])


# Sparse matrices


def test_stored_zeros_are_edges_and_survive_copy_and_transpose():
    assert csgraph.dijkstra(CHAIN.copy(), indices=0).tolist() == [0, 0, 2, INF]
    assert csgraph.dijkstra(CHAIN.T.tocsr(), indices=2).tolist() == [2, 2, 0, INF]
    assert CHAIN.tocoo().nnz == 2


def test_stored_zeros_vanish_in_arithmetic_and_dense_arrays():
    assert (CHAIN + CHAIN).nnz == 1
    assert sparse.csr_array(CHAIN.toarray()).nnz == 1


def test_parallel_entries_are_tried_apart_in_float64_csr_but_summed_from_coo():
    as_csr = matrix_of([(1, 4), (1, 3)], [])
    assert csgraph.dijkstra(as_csr, indices=0, min_only=True)[1] == 3

    sources = [0, 0]
    targets = [1, 1]
    as_coo = sparse.coo_array(([4.0, 3.0], (sources, targets)), shape=(2, 2))
    assert as_coo.tocsr()[0, 1] == 7


def test_going_to_columns_and_back_sorts_rows_and_keeps_zeros_and_parallel_entries_in_order():
    unsorted = matrix_of([(1, 4), (0, 0), (1, 3)], [])
    back = unsorted.tocsc().tocsr()
    assert back.indices.tolist() == [0, 1, 1]
    assert back.data.tolist() == [0, 4, 3]
    assert back.indices.dtype == back.indptr.dtype == np.int32


# The searches of csgraph


def test_unsorted_rows_and_read_only_broadcast_weights_are_searched_as_they_are():
    weights = np.broadcast_to(1.0, 3)
    targets = np.int32([2, 1, 2])
    targets.flags.writeable = False
    indptr = np.int32([0, 2, 3, 3])
    graph = as_matrix(weights, targets, indptr)
    assert graph.data.strides == (0,)  # The weights were not copied.
    assert graph.indices.dtype == np.int32

    order, _ = csgraph.breadth_first_order(graph, 0)
    assert order.tolist() == [0, 2, 1]
    assert csgraph.dijkstra(graph, indices=0).tolist() == [0, 1, 1]


def test_integers_are_exact_only_below_2_to_the_53():
    graph = matrix_of([(1, 2**53)], [(2, 1)], [])
    assert csgraph.dijkstra(graph, indices=0)[2] == 2**53  # The last 1 is lost.


def test_min_only_merges_sources_and_marks_both_them_and_the_unreached():
    found = csgraph.dijkstra(CHAIN, indices=[0, 1], min_only=True, return_predecessors=True)
    assert len(found) == 3
    _, parents, _ = found
    assert parents.tolist() == [NO_PARENT, NO_PARENT, 1, NO_PARENT]


def test_limit_is_inclusive_and_unweighted_counts_zeros():
    assert csgraph.dijkstra(CHAIN, indices=0, limit=2)[2] == 2
    assert csgraph.dijkstra(CHAIN, indices=0, limit=1.9)[2] == INF
    assert csgraph.dijkstra(CHAIN, indices=0, unweighted=True)[1] == 1


def test_breadth_first_order_ignores_weights():
    order, parents = csgraph.breadth_first_order(CHAIN, 0)
    assert order.tolist() == [0, 1, 2]
    assert parents.tolist() == [NO_PARENT, 0, 1, NO_PARENT]


def test_an_infinite_weight_is_no_edge():
    graph = matrix_of([(1, INF)], [])
    assert csgraph.dijkstra(graph, indices=0)[1] == INF


def test_strong_components_are_numbered_so_that_edges_lead_to_lower_ones():
    for seed in range(50):
        edges = sparse.random_array((40, 40), density=0.04, rng=seed)
        _, components = csgraph.connected_components(edges.tocsr(), connection="strong")
        assert (components[edges.row] >= components[edges.col]).all()


# The files of scipy


def test_load_npz_does_not_check_indices(tmp_path):
    path = tmp_path / "column_9_of_2.npz"
    np.savez(path, format=b"csr", shape=(2, 2), data=[1.0], indices=[9], indptr=[0, 1, 1])
    loaded = sparse.load_npz(path)
    with pytest.raises(ValueError, match="must be <"):
        loaded.check_format(full_check=True)


def test_matrix_market_keeps_a_one_way_zero_when_told_general():
    file = io.BytesIO()
    scipy.io.mmwrite(file, matrix_of([(1, 0)], []), symmetry="general")
    read = scipy.io.mmread(io.BytesIO(file.getvalue()), spmatrix=False)
    assert read.row.tolist() == [0]
    assert read.col.tolist() == [1]


# networkx


def test_the_view_behaves_as_a_real_graph_and_gives_python_numbers():
    cost = np.random.default_rng(0).integers(0, 3, (4, 5))
    graph = models.entry_costs(cost).compile()
    [goal] = graph.goals.tolist()
    viewed = view(graph._edges.matrix, graph.goals)
    lengths = nx.multi_source_dijkstra_path_length(viewed, {0})

    # The view has one more node, to which every goal leads for free.
    length_of_extra_node = lengths.pop(graph.n_states)
    assert length_of_extra_node == lengths[goal]
    assert lengths == nx.multi_source_dijkstra_path_length(graph.to_networkx(), {0})
    assert {type(node) for node in lengths} == {int}
    assert type(lengths[goal]) is float
    with pytest.raises(nx.NetworkXError, match="Frozen"):
        viewed.add_edge(0, 1)


def test_graphml_needs_plain_values():
    digraph = nx.DiGraph()
    digraph.add_node(0, distance=None)
    with pytest.raises(nx.NetworkXError):
        nx.write_graphml_xml(digraph, io.BytesIO())


def test_gexf_takes_start_for_a_time_and_not_for_an_attribute():
    digraph = nx.DiGraph()
    digraph.add_node(0, start=True)
    assert 'title="start"' not in "".join(nx.generate_gexf(digraph))


def test_node_link_data_names_its_edges_as_asked():
    assert "edges" in nx.node_link_data(nx.DiGraph(), edges="edges")
