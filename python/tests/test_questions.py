"""The questions beyond a table, against SciPy's distances."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse import csgraph

import clkit

inf = np.inf
LINKS = pd.DataFrame(
    {
        "a": ["Quay", "Mill", "Quay", "Zoo", "Mill", "Pier"],
        "b": ["Mill", "Zoo", "Zoo", "Zoo", "Zoo", "Zoo"],
        "minutes": [4, 3, 9, 1, 2.5, inf],
        "km": [1, 2, 10, 0, 3, 1],
        "distance": [0, 0, 0, 0, 5, 0],
    }
)


@pytest.fixture
def roads():
    return clkit.Network.from_edges(LINKS.a, LINKS.b, LINKS.minutes, directed=False, along=LINKS[["km", "distance"]])


def rows(frame):
    return [tuple(row) for row in frame.to_numpy(object).tolist()]


@pytest.mark.parametrize("method", ["auto", "dijkstra", "elimination", "floyd-warshall"])
@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_every_question_agrees_with_scipy(random_graph, rng, method, form):
    graph = random_graph(150).asformat(form)
    network, table, edges = clkit.Network(graph), csgraph.dijkstra(graph), graph.tocoo()
    sources, targets = rng.permutation(150)[:40], rng.integers(150, size=40)

    assert_allclose(network.pairs(sources, targets, method=method), table[sources, targets])
    trips = network.routes(sources, targets, method=method)
    assert_allclose(trips.distance, table[sources, targets])
    for pair in np.flatnonzero(trips.distance < inf):
        assert trips.nodes(pair) == [sources[pair], *edges.col[trips.edges(pair)]]
        assert edges.data[trips.edges(pair)].sum() == pytest.approx(trips.distance[pair])

    near, chosen = network.within(0.9, sources, targets, method=method), table[sources][:, targets]
    assert_array_equal([near.row, near.column], np.nonzero(chosen <= 0.9))
    assert_allclose(near.distance, chosen[chosen <= 0.9])
    assert near.to_scipy().nnz == len(near)
    assert_allclose(near.to_scipy().toarray(), np.where(chosen <= 0.9, chosen, 0))

    jobs = rng.random((150, 2))
    for keywords, weights in [
        ({"limit": 0.9}, table <= 0.9),
        ({"limit": 0.9, "decay": "linear"}, np.maximum(0, 1 - table / 0.9)),
        ({"decay": "exponential", "rate": 2}, np.exp(-2 * table)),
    ]:
        assert_allclose(network.accessibility(jobs, sources, method=method, **keywords), weights[sources] @ jobs)

    nearest = network.nearest(sources, k=3, method=method)
    assert_allclose(nearest.distance, np.sort(table[sources].T)[:, :3])
    found = nearest.distance < inf
    assert_allclose(table[nearest.origin[found].astype(int), np.nonzero(found)[0]], nearest.distance[found])
    assert_allclose(network.reversed().table(method=method), table.T)

    costs = np.where(rng.random(edges.nnz) < 0.1, inf, rng.random(edges.nnz))
    expected = csgraph.dijkstra(sparse.coo_array((costs, edges.coords), graph.shape))
    assert_allclose(network.with_costs(costs).table(method=method), expected)


def test_routes_are_rows_of_the_edge_table(roads):
    trips = roads.routes(["Zoo", "Quay", "Mill"], ["Quay", "Pier", "Mill"])
    assert [trips.edges(pair).tolist() for pair in range(3)] == [[4, 0], [], []]
    assert [trips.nodes(pair) for pair in (0, 1, -1)] == [["Zoo", "Mill", "Quay"], [], ["Mill"]]
    assert (trips.distance.tolist(), trips.along.tolist()) == ([6.5, inf, 0], [[4, 5], [inf, inf], [0, 0]])
    assert roads.pairs("Quay", ["Zoo", "Mill"]).tolist() == roads.pairs(["Zoo", "Mill"], "Quay").tolist() == [6.5, 4]
    assert roads.pairs([], []).shape == (0,) and len(roads.routes([], []).to_frame(long=True)) == 0


def test_new_costs_close_and_reopen_edges_and_may_differ_each_way(roads):
    changed = roads.with_costs(LINKS.minutes.replace({2.5: inf, inf: 1}))
    assert changed.routes("Quay", "Pier").edges(0).tolist() == [0, 1, 5]
    assert roads.pairs("Quay", "Pier").item() == inf

    each_way = np.c_[[1, 1, 9, 1, 9, inf], [2, inf, 9, 1, 5, 3]]
    made_afresh = clkit.Network.from_edges(LINKS.a, LINKS.b, each_way)
    for hilly in (roads.with_costs(each_way), made_afresh, pickle.loads(pickle.dumps(roads.with_costs(each_way)))):
        assert hilly.pairs(["Quay", "Zoo", "Zoo", "Pier"], ["Zoo", "Quay", "Pier", "Zoo"]).tolist() == [2, 7, 3, inf]
        assert_array_equal(hilly.reversed().table(), hilly.table().T)
        assert_array_equal(hilly.reversed().to_dask().compute(scheduler="sync"), hilly.table().T)


def test_a_column_says_which_edges_are_one_way():
    network = clkit.Network.from_edges(["a", "b"], ["b", "c"], [1, 2], directed=pd.Series([False, True]))
    for each in (network, pickle.loads(pickle.dumps(network))):
        assert each.table().tolist() == [[0, 1, 3], [1, 0, 2], [inf, inf, 0]]


def test_a_dense_matrixs_edges_are_its_cells():
    minutes = np.array([[0, 2, 0], [0, 0, 3], [0, 0, 0]])
    for directed in (True, False):
        network = clkit.Network(minutes, directed, zero_is_missing=True)
        assert network.routes(0, 2).edges(0).tolist() == [1, 5]
        assert network.with_costs(10 * minutes).table(0).tolist() == [[0, 20, 50]]
    assert network.routes(2, 0).edges(0).tolist() == [5, 1]
    assert network.with_costs(10 * minutes.ravel()).table(2).tolist() == [[50, 30, 0]]


def test_labelled_values_go_to_the_nodes_that_they_name(roads):
    jobs = pd.DataFrame({"shops": [1, 10], "schools": [0, 2]}, index=["Zoo", "Quay"])
    assert roads.accessibility(jobs, limit=4).tolist() == [[10, 2], [11, 2], [1, 0], [0, 0]]
    for shops in (jobs.shops, jobs.shops.to_dict(), [10, 0, 1, 0]):
        assert roads.accessibility(shops, ["Mill", "Zoo"], 4).tolist() == [11, 1]


def test_every_answer_makes_a_labelled_frame(roads):
    solution = pickle.loads(pickle.dumps(roads.solve(["Zoo"], ["Quay", "Pier"])))
    assert solution.to_frame().loc["Zoo"].to_dict() == {"Quay": 6.5, "Pier": inf}
    long = solution.to_frame(long=True)
    assert list(long) == ["origin", "destination", "distance", "km", "along_distance"]
    assert rows(long) == [("Zoo", "Quay", 6.5, 4, 5), ("Zoo", "Pier", inf, inf, inf)]

    trips = roads.routes(["Quay", "Zoo"], ["Pier", "Quay"])
    assert rows(trips.to_frame())[1] == ("Zoo", "Quay", 6.5, 4, 5)
    steps = [(1, "Zoo", "Quay", 0, 4, "Zoo", "Mill"), (1, "Zoo", "Quay", 1, 0, "Mill", "Quay")]
    assert rows(trips.to_frame(long=True)) == steps
    assert rows(roads.within(3, ["Zoo"]).to_frame()) == [("Zoo", "Mill", 2.5), ("Zoo", "Zoo", 0)]

    statistics = pickle.loads(pickle.dumps(roads.statistics("Zoo")))
    assert statistics.to_frame().loc["Zoo"].to_dict() == {"reachable": 2, "total": 9, "longest": 6.5}
    assert rows(roads.nearest("Zoo", ["Mill", "Pier"]).to_frame(long=True)) == [
        ("Mill", "Zoo", 2.5),
        ("Pier", None, inf),
    ]
    assert roads.nearest(["Zoo", "Quay"], k=3).to_frame().loc[("Mill", 2)].tolist() == ["Quay", 4]
    assert rows(roads.edges().to_frame())[0] == (0, "Quay", "Mill", 4, 1, 0)

    grid = clkit.Network.from_edges([(0, 0)], [(0, 1)])
    assert rows(grid.solve((0, 0)).to_frame(long=True))[1] == ((0, 0), (0, 1), 1)


def test_an_exception_from_progress_stops_any_question(roads):
    def stop(done, seconds_left):
        raise TimeoutError

    for question in (roads.pairs, roads.routes, roads.nearest):
        with pytest.raises(TimeoutError):
            question("Quay", "Zoo", progress=stop)
    for question, argument in ((roads.within, 3), (roads.accessibility, np.ones(4))):
        with pytest.raises(TimeoutError):
            question(argument, progress=stop)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda roads: roads.pairs(["Quay", "Zoo"], ["Mill"]), ValueError, "2 origins for 1 destinations"),
        (lambda roads: roads.routes(["Zoo", "Zoo"], ["Mill", "Mil"]), KeyError, "'Mil' in row 1 of destinations"),
        (lambda roads: roads.with_costs([1, 2]), ValueError, "each of the 6 edges"),
        (lambda roads: roads.with_costs(np.ones((2, 6))), ValueError, r"one column or two, not \(2, 6\)"),
        (lambda roads: roads.with_costs([1, 1, 1, 1, np.nan, 1]), ValueError, "'Mill' to 'Zoo' is NaN.*row 4"),
        (lambda roads: roads.with_costs([1, None, 1, 1, 1, 1]), ValueError, "row 1"),
        (lambda roads: clkit.Network.from_edges([0], [1]).with_costs([[1, 2]]), ValueError, "two-way"),
        (lambda roads: clkit.Network.from_edges([0, 1], [1, 2], along=[[1, 1], [1, -1]]), ValueError, "row 1"),
        (lambda roads: roads.accessibility([1, 2]), ValueError, "each of the 4 nodes"),
        (lambda roads: roads.accessibility([1, 2, np.nan, 4]), ValueError, "'Zoo'.*row 2"),
        (lambda roads: roads.accessibility({"Zo": 1}), KeyError, "did you mean 'Zoo'"),
        (lambda roads: roads.accessibility(pd.Series([1, 2])), ValueError, "set_index"),
        (lambda roads: roads.accessibility(pd.Series([1, 2], [3, 7])), KeyError, "set_index"),
        (lambda roads: clkit.Network.from_edges([0], [1], directed=pd.Series(["No"])), TypeError, '== "Yes"'),
        (lambda roads: roads.accessibility(pd.Series([1, 2], ["Zoo", "Zoo"])), ValueError, "more than one row"),
        (lambda roads: roads.accessibility(np.ones(4), decay="linear"), ValueError, "limit"),
        (lambda roads: roads.accessibility(np.ones(4), decay="exponential"), ValueError, "needs a rate"),
        (lambda roads: roads.accessibility(np.ones(4), rate=1), ValueError, "only for"),
        (lambda roads: roads.within(np.nan), ValueError, "NaN"),
        (lambda roads: roads.nearest("Zoo", k=0), ValueError, "at least 1"),
        (lambda roads: roads.routes("Zoo", "Zoo").edges(1), IndexError, "no pair 1"),
    ],
)
def test_refusals(roads, call, error, cause):
    with pytest.raises(error, match=cause):
        call(roads)
