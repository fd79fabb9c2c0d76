import inspect

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse import csgraph as theirs

from clkit import csgraph as ours

FUNCTIONS = ["shortest_path", "dijkstra", "floyd_warshall", "johnson", "bellman_ford"]
inf = np.inf


def outcome(function, *arguments, **keywords):
    try:
        return function(*arguments, **keywords)
    except theirs.NegativeCycleError:
        return None


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_parameters_are_scipys(name):
    def parameters(module):
        return [(each.name, each.default) for each in inspect.signature(getattr(module, name)).parameters.values()]

    assert parameters(ours) == parameters(theirs)


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.filterwarnings("ignore:Graph has negative weights")
def test_awkward_random_graphs_agree_with_scipy(rng, name):
    """Zeros, NaN, infinity, loops, repeats, negative costs and negative cycles, in every kind of matrix."""
    values = [0, 0.5, 1, 2, 3, 7, inf, np.nan] + ([] if name == "dijkstra" else [-1])
    for trial in range(200):
        nodes, edges = rng.integers(1, 8), rng.integers(12)
        graph = sparse.coo_array((rng.choice(values, edges), rng.integers(nodes, size=(2, edges))), (nodes, nodes))
        graph = [graph, graph.tocsr(), sparse.csc_matrix(graph), graph.toarray()][trial % 4]
        keywords = {"directed": trial % 5 > 0, "unweighted": trial % 7 == 0}
        if name != "floyd_warshall" and trial % 3:
            keywords["indices"] = rng.integers(-nodes, nodes, size=[(), (2, 2)][trial % 2])
        if name == "dijkstra" and trial % 2:
            keywords["limit"] = 3
        # Its Floyd-Warshall takes no COO.
        expected = outcome(getattr(theirs, name), graph.tocsr() if trial % 4 == 0 else graph.copy(), **keywords)
        actual = outcome(getattr(ours, name), graph, **keywords)
        assert (actual is None) == (expected is None), (trial, graph, keywords)
        if actual is not None:
            assert_array_equal(actual, expected, strict=True, err_msg=f"{trial} {graph} {keywords}")


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("dtype", ["int64", "uint8", "bool", "float32", "float64"])
def test_repeated_entries_of_compressed_rows_count_as_in_scipy(name, dtype):
    for kind in (sparse.csr_array, sparse.csc_matrix):
        for nodes in (2, 9):
            graph = kind((np.array([200, 100], dtype), [1, 1], [0] + [2] * nodes), shape=(nodes, nodes))
            assert_array_equal(getattr(ours, name)(graph), getattr(theirs, name)(graph.copy()))
            assert graph.nnz == 2


@pytest.mark.parametrize("method", ["auto", "FW", "D", "BF", "J"])
def test_shortest_path_on_masked_arrays_agrees_with_scipy(rng, method):
    for trial in range(200):
        shape = (rng.integers(1, 7),) * 2
        mask = rng.random(shape) < rng.random()
        graph = np.ma.array(rng.choice([0, 1, 2.5, 7, inf], shape), mask=mask)
        keywords = {"directed": trial % 3 > 0, "unweighted": trial % 4 == 0}
        actual = ours.shortest_path(graph, method, **keywords)
        assert_array_equal(actual, theirs.shortest_path(graph, method, **keywords), strict=True, err_msg=str(graph))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_predecessors_rebuild_the_distances(random_graph, name):
    graph = random_graph(80)
    distances, predecessors = getattr(ours, name)(graph, return_predecessors=True)
    assert_array_equal(predecessors, theirs.dijkstra(graph, return_predecessors=True)[1], strict=True)
    assert_allclose(theirs.construct_dist_matrix(graph, predecessors), distances, rtol=1e-12)


def test_min_only(random_graph):
    graph = random_graph(700)
    keywords = {"indices": [[5, 300], [-1, 5]], "min_only": True, "limit": 1.5}
    expected = theirs.dijkstra(graph, return_predecessors=True, **keywords)
    for actual, reference in zip(ours.dijkstra(graph, return_predecessors=True, **keywords), expected, strict=True):
        assert_allclose(actual, reference, rtol=1e-12, strict=True)
    assert_allclose(ours.dijkstra(graph, **keywords), expected[0], rtol=1e-12)


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("limit", [0, 0.6, 50])
def test_a_limit_on_a_large_graph(random_graph, directed, limit):
    graph = random_graph(2000)
    graph.data[::50] = np.nan
    for keywords in ({"indices": 7}, {"indices": [[5, 9], [-1, 5]]}, {"indices": [5, 9], "min_only": True}):
        keywords |= {"directed": directed, "limit": limit, "return_predecessors": True}
        for actual, expected in zip(ours.dijkstra(graph, **keywords), theirs.dijkstra(graph, **keywords), strict=True):
            assert_allclose(actual, expected, rtol=1e-12, strict=True)


def test_a_negative_cost_beyond_the_limit_leads_back_within_it():
    costs = np.r_[9.0, -8, np.ones(2998)]
    path = sparse.csr_array((costs, (range(3000), range(1, 3001))), shape=(3001, 3001))
    assert ours.dijkstra(path, indices=0, limit=2)[:5].tolist() == [0, inf, 1, 2, inf]


def test_an_origin_is_its_own_nearest_across_a_free_edge():
    graph = sparse.csr_array(([0.0, 0.0], ([0, 1], [1, 0])), shape=(2, 2))
    _, predecessors, origins = ours.dijkstra(graph, indices=[0, 1], min_only=True, return_predecessors=True)
    assert (predecessors.tolist(), origins.tolist()) == ([-9999, -9999], [0, 1])


def test_overwrite():
    graph = np.array([[0, 2.0, 0], [0, 0, 3], [0, 0, 0]])
    ours.floyd_warshall(graph)
    assert graph[0, 2] == 0
    assert ours.shortest_path(graph, "FW", overwrite=True) is graph
    assert graph.tolist() == [[0, 2, 5], [inf, 0, 3], [inf, inf, 0]]


def test_wide_strided_and_read_only_arrays():
    graph = sparse.csr_array([[0, 2.0, 0], [0, 0, 3], [0, 0, 0]])
    graph.indices, graph.indptr = graph.indices.astype(np.int64), graph.indptr.astype(np.int64)
    graph.data = np.repeat(graph.data, 2)[::2]
    graph.indices.flags.writeable = False
    assert ours.dijkstra(graph, indices=np.arange(4)[::2]).tolist() == [[0, 2, 5], [inf, inf, 0]]


def test_right_where_scipy_is_wrong():
    masked = np.ma.masked_invalid([[inf, 0, inf], [inf, inf, 3], [inf, inf, inf]])
    assert ours.floyd_warshall(masked)[0].tolist() == [0, 0, 3]
    assert ours.floyd_warshall(np.asfortranarray([[0, 2.0, 0], [0, 0, 3], [0, 0, 0]]))[0, 2] == 5
    assert ours.dijkstra(np.array([[0, 1e-9], [0, 0]]))[0, 1] == 1e-9
    assert ours.dijkstra(np.array([[0, 1, 2.0], [0, 0, 0], [0, -5, 0]]), indices=0).tolist() == [0, -3, 2]


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [({"method": "X"}, "unrecognized"), ({"method": "FW", "indices": 0}, "indices"), ({"indices": [-3]}, "range")],
)
def test_refusals(keywords, cause):
    with pytest.raises(ValueError, match=cause):
        ours.shortest_path(np.ones((2, 2)), **keywords)
