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


def matrix(weights, targets, indptr):
    return as_matrix(np.array(weights, float), np.int32(targets), np.int32(indptr))


CHAIN = matrix([0, 2], [1, 2], [0, 1, 2, 2, 2])  # 0 -> 1 for free, 1 -> 2; 3 stands alone


def test_stored_zeros_are_edges_and_survive_copy_and_transpose():
    assert csgraph.dijkstra(CHAIN.copy(), indices=0).tolist() == [0, 0, 2, INF]
    assert csgraph.dijkstra(CHAIN.T.tocsr(), indices=2).tolist() == [2, 2, 0, INF]
    assert CHAIN.tocoo().nnz == 2


def test_stored_zeros_vanish_in_arithmetic_and_dense_arrays():
    assert (CHAIN + CHAIN).nnz == sparse.csr_array(CHAIN.toarray()).nnz == 1


def test_parallel_entries_are_tried_apart_in_float64_csr_but_summed_from_coo():
    parallel = matrix([4, 3], [1, 1], [0, 2, 2])
    assert csgraph.dijkstra(parallel, indices=0, min_only=True)[1] == 3
    assert sparse.coo_array(([4.0, 3], ([0, 0], [1, 1])), shape=(2, 2)).tocsr()[0, 1] == 7


def test_going_to_columns_and_back_sorts_rows_and_keeps_zeros_and_parallel_entries_in_order():
    back = matrix([4, 0, 3], [1, 0, 1], [0, 3, 3]).tocsc().tocsr()
    assert (back.indices.tolist(), back.data.tolist()) == ([0, 1, 1], [0, 4, 3])
    assert back.indices.dtype == back.indptr.dtype == np.int32


def test_unsorted_rows_and_read_only_broadcast_weights_are_searched_as_they_are():
    targets = np.int32([2, 1, 2])
    targets.flags.writeable = False
    graph = as_matrix(np.broadcast_to(1.0, 3), targets, np.int32([0, 2, 3, 3]))
    assert graph.data.strides == (0,)
    assert graph.indices.dtype == np.int32
    assert csgraph.breadth_first_order(graph, 0)[0].tolist() == [0, 2, 1]
    assert csgraph.dijkstra(graph, indices=0).tolist() == [0, 1, 1]


def test_integers_are_exact_only_below_2_to_the_53():
    assert csgraph.dijkstra(matrix([2**53, 1], [1, 2], [0, 1, 2, 2]), indices=0)[2] == 2**53


def test_min_only_merges_sources_and_marks_both_them_and_the_unreached():
    found = csgraph.dijkstra(CHAIN, indices=[0, 1], min_only=True, return_predecessors=True)
    assert len(found) == 3
    assert found[1].tolist() == [-9999, -9999, 1, -9999]


def test_limit_is_inclusive_and_unweighted_counts_zeros():
    assert csgraph.dijkstra(CHAIN, indices=0, limit=2)[2] == 2
    assert csgraph.dijkstra(CHAIN, indices=0, limit=1.9)[2] == INF
    assert csgraph.dijkstra(CHAIN, indices=0, unweighted=True)[1] == 1


def test_breadth_first_order_ignores_weights():
    order, parents = csgraph.breadth_first_order(CHAIN, 0)
    assert (order.tolist(), parents.tolist()) == ([0, 1, 2], [-9999, 0, 1, -9999])


def test_an_infinite_weight_is_no_edge():
    assert csgraph.dijkstra(matrix([INF], [1], [0, 1, 1]), indices=0)[1] == INF


def test_load_npz_does_not_check_indices(tmp_path):
    np.savez(tmp_path / "m", format=b"csr", shape=(2, 2), data=[1.0], indices=[9], indptr=[0, 1, 1])
    loaded = sparse.load_npz(tmp_path / "m.npz")
    with pytest.raises(ValueError, match="must be <"):
        loaded.check_format(full_check=True)


def test_matrix_market_keeps_a_one_way_zero_when_told_general():
    file = io.BytesIO()
    scipy.io.mmwrite(file, matrix([0], [1], [0, 1, 1]), symmetry="general")
    read = scipy.io.mmread(io.BytesIO(file.getvalue()), spmatrix=False)
    assert (read.row.tolist(), read.col.tolist()) == ([0], [1])


def test_the_view_behaves_as_a_real_graph_and_gives_python_numbers():
    graph = models.entry_costs(np.random.default_rng(0).integers(0, 3, (4, 5))).compile()
    viewed = view(graph._edges.matrix, graph.goals)
    lengths = nx.multi_source_dijkstra_path_length(viewed, {0})
    assert lengths.pop(graph.n_states) == lengths[19]
    assert lengths == nx.multi_source_dijkstra_path_length(graph.to_networkx(), {0})
    assert {type(x) for x in (*lengths, lengths[19])} == {int, float}
    with pytest.raises(nx.NetworkXError, match="Frozen"):
        viewed.add_edge(0, 1)


def test_xml_writers_need_plain_values_and_gexf_takes_start_for_a_time():
    digraph = nx.DiGraph()
    digraph.add_node(0, distance=None)
    with pytest.raises(nx.NetworkXError):
        nx.write_graphml_xml(digraph, io.BytesIO())
    digraph = nx.DiGraph()
    digraph.add_node(0, start=True)
    assert 'title="start"' not in "".join(nx.generate_gexf(digraph))


def test_node_link_data_names_its_edges_as_asked():
    assert "edges" in nx.node_link_data(nx.DiGraph(), edges="edges")


def test_strong_components_are_numbered_so_that_edges_lead_to_lower_ones():
    for seed in range(50):
        edges = sparse.random_array((40, 40), density=0.04, rng=seed)
        components = csgraph.connected_components(edges.tocsr(), connection="strong")[1]
        assert (components[edges.row] >= components[edges.col]).all()
