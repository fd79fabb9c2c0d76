import pickle
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse import csgraph

import clkit

inf = np.inf


@pytest.fixture
def roads():
    links = pd.DataFrame({"a": ["Quay", "Mill", "Quay", "Zoo"], "b": ["Mill", "Zoo", "Zoo", "Pier"]})
    return clkit.Network.from_edges(links.a, links.b, [4, 2.5, 9, 1], along=[1, 2, 10, 4])


@pytest.mark.parametrize("method", ["auto", "dijkstra", "elimination", "floyd-warshall"])
@pytest.mark.parametrize("directed", [True, False])
def test_every_method_agrees_with_scipy(random_graph, rng, method, directed):
    graph, sources, targets = random_graph(600), rng.integers(600, size=40), rng.integers(600, size=70)
    solution = clkit.Network(graph, directed).solve(sources, targets, method=method, place="host")
    assert_allclose(solution.distances, csgraph.dijkstra(graph, directed, sources)[:, targets], rtol=1e-12)
    assert method in ("auto", solution.method) and solution.device is None


def test_a_device_can_be_forced(random_graph):
    graph, device = random_graph(40), clkit.devices()[0]
    solution = clkit.Network(graph, device=device).solve(method="floyd-warshall", place="device")
    assert solution.device == device.name
    assert_allclose(solution.distances, csgraph.dijkstra(graph), rtol=1e-12)


@pytest.mark.parametrize("form", ["coo", "csr", "csc", "lil", "dok"])
def test_a_stored_zero_is_an_edge(form):
    graph = sparse.coo_array(([0, 2], ([0, 1], [1, 2])), shape=(3, 3)).asformat(form)
    assert clkit.Network(graph).table(0).tolist() == [[0, 0, 2]]


def test_the_cheapest_of_repeated_entries_counts():
    assert clkit.Network(sparse.coo_array(([5, 3], ([0, 0], [1, 1])), shape=(2, 2))).cost(0, 1) == 3


@pytest.mark.parametrize(
    "matrix",
    [
        [[0, 1, inf], [inf, 0, 1], [inf, inf, 0]],
        np.asfortranarray(np.array([[0, 1, inf], [inf, 0, 1], [inf, inf, 0]], ">f4")),
        np.float16([[0, 1, inf], [inf, 0, 1], [inf, inf, 0]]),
        np.int16([[0, 1, 32767], [32767, 0, 1], [32767, 32767, 0]]),
        np.eye(3, k=1, dtype=bool),
        np.ma.masked_equal(np.eye(3, k=1, dtype=np.int32), 0),
    ],
)
def test_dense_matrices(matrix):
    assert clkit.Network(matrix).table().tolist() == [[0, 1, 2], [inf, 0, 1], [inf, inf, 0]]
    assert clkit.Network(matrix, directed=False).route(2, 0) == [2, 1, 0]


def test_named_nodes(roads):
    assert roads.nodes == ["Quay", "Mill", "Zoo", "Pier"]
    assert roads.table(["Mill", "Quay"], ("Pier", "Quay")).tolist() == [[3.5, inf], [7.5, 0]]
    assert roads.table("Quay", limit=6.5).tolist() == [[0, 4, 6.5, inf]]
    assert roads.table([], None).shape == (0, 4)
    assert (roads.route("Quay", "Pier"), roads.route("Pier", "Quay")) == (["Quay", "Mill", "Zoo", "Pier"], None)
    with pytest.raises(KeyError, match="did you mean 'Quay'"):
        roads.table(["Quy"])


def test_whole_numbers_are_names_and_not_positions():
    network = clkit.Network.from_edges(np.array([30, 10]), np.array([10, 20]), nodes=[10, 20, 30, 0])
    assert network.table([30], np.array([20, 0])).tolist() == [[2, inf]]
    assert [type(node) for node in network.route(30, 20)] == [int] * 3
    grid = clkit.Network.from_edges([(0, 0), (0, 1)], [(0, 1), (1, 1)])
    assert grid.table((0, 0), [(1, 1)]).tolist() == [[2]]


def test_zeros_that_could_mean_no_edge_are_refused():
    graph = nx.Graph([("a", "b", {"weight": 2}), ("b", "c", {"weight": 3})])
    for matrix in (nx.to_numpy_array(graph), nx.to_numpy_array(graph, dtype=np.uint8), nx.to_pandas_adjacency(graph)):
        with pytest.raises(ValueError, match=r"0 at \((0, 2|2, 0)\).*zero_is_missing=True.*zero_is_missing=False"):
            clkit.Network(matrix)
        assert clkit.Network(matrix, zero_is_missing=True).table()[0].tolist() == [0, 2, 5]
        assert clkit.Network(matrix, zero_is_missing=False).table()[0].tolist() == [0, 2, 0]
    stored = sparse.coo_array(([0, 2], ([0, 1], [1, 0])))
    assert clkit.Network(stored, zero_is_missing=True).table().tolist() == [[0, inf], [2, 0]]


def test_zeros_with_one_reading_are_costs():
    repeated_point = np.abs(np.subtract.outer([1, 1, 4], [1, 1, 4]))
    assert clkit.Network(repeated_point).table().tolist() == repeated_point.tolist()
    for no_edge, keywords in ((inf, {}), (-1, {"missing": -1}), (np.nan, {"missing": np.nan})):
        matrix = [[0, 0, no_edge], [1, 0, 2], [no_edge, 5, 0]]
        assert clkit.Network(matrix, **keywords).table(0).tolist() == [[0, 0, 2]]


def test_the_largest_byte_could_be_a_cost_or_no_edge():
    matrix = np.uint8([[0, 255], [3, 0]])
    with pytest.raises(ValueError, match=r"255 at \(0, 1\).*missing=255.*literal=255"):
        clkit.Network(matrix)
    assert clkit.Network(matrix, missing=255).table().tolist() == [[0, inf], [3, 0]]
    assert clkit.Network(matrix, literal=255).table().tolist() == [[0, 255], [3, 0]]


def test_a_data_frames_labels_are_the_nodes():
    minutes = pd.DataFrame([[4, 0], [0, 9]], index=["Quay", "Zoo"], columns=["Zoo", "Quay"])
    network = clkit.Network(minutes, along=10 * minutes[::-1], memory=2e9)
    solution = network.solve()
    assert network.nodes == ["Quay", "Zoo"]
    assert (solution.distances.tolist(), solution.along.tolist()) == ([[0, 4], [9, 0]], [[0, 40], [90, 0]])


def test_the_nodes_cannot_be_changed(roads):
    with pytest.raises(TypeError, match="change a copy"):
        roads.nodes.sort()
    pickle.loads(pickle.dumps(roads.nodes)).sort()
    assert pd.DataFrame(roads.table(), roads.nodes, roads.nodes).loc["Quay", "Mill"] == 4


def test_other_answers(roads):
    solution = roads.solve(["Quay"], predecessors=True)
    assert (solution.along.tolist(), solution.predecessors.tolist()) == ([[0, 1, 3, 7]], [[-9999, 0, 1, 2]])
    statistics = roads.statistics(["Quay", "Pier"])
    assert_array_equal(statistics, [[3, 0], [18, 0], [7.5, np.nan]])
    nearest = roads.nearest(["Mill", "Pier"])
    assert (nearest.origin, nearest.distance.tolist()) == ([None, "Mill", "Mill", "Pier"], [inf, 0, 2.5, 0])
    assert (roads.components().tolist(), roads.components(strong=False).tolist()) == ([0, 1, 2, 3], [0] * 4)
    assert 0 <= roads.estimate() < 1


def test_second_costs_from_a_matrix():
    minutes, miles = sparse.csr_array([[0, 1, 5], [0, 0, 1], [0, 0, 0]]), np.arange(9).reshape(3, 3)
    assert clkit.Network(minutes, directed=False, along=miles).solve([2]).along.tolist() == [[6, 5, 0]]


def test_parallel_edges_have_their_own_second_costs():
    minutes = sparse.coo_array(([5, 1, 3], ([0, 1, 0], [1, 0, 1])), shape=(2, 2))
    for km in (
        sparse.coo_array(([50, 7, 30], minutes.coords)),
        sparse.coo_array(([7, 50, 30], ([1, 0, 0], [0, 1, 1]))),
    ):
        assert clkit.Network(minutes, along=km).solve().along.tolist() == [[0, 30], [7, 0]]
    for summed in (km.tocsr(), km.toarray()):
        with pytest.raises(ValueError, match=r"\(0, 1\) is repeated"):
            clkit.Network(minutes, along=summed)


def test_the_advice_for_a_multigraph_keeps_its_cheapest_edges():
    graph = nx.MultiGraph([("a", "b", {"weight": 5}), ("a", "b", {"weight": 3}), ("b", "c", {})])
    with pytest.raises(TypeError) as caught:
        clkit.Network(graph)
    network = eval(str(caught.value).partition("; use ")[2], {"Network": clkit.Network, "G": graph})
    assert network.table("c").tolist() == [[4, 1, 0]]


def test_ends_only_nodes_are_not_passed_through():
    network = clkit.Network.from_edges(["a", "b", "a"], ["b", "c", "c"], [1, 1, 5], ends_only=["b"])
    assert network.table(["a", "b"]).tolist() == [[0, 1, 5], [inf, 0, 1]]


def test_whole_costs_are_exact():
    large = 2**60 + 1
    network = pickle.loads(pickle.dumps(clkit.Network.from_edges([0, 1], [1, 2], [large, 1])))
    assert network.table(0, dtype=np.int64, limit=large).tolist() == [[0, large, 2**63 - 1]]
    assert network.statistics(0, exact=True).total[0] == 2 * large + 1
    with pytest.raises(OverflowError, match="from 0 to"):
        network.table(0, dtype=np.int32)


@pytest.mark.parametrize("costs", [[2**53 + 1, 1], [2**53 + 1, inf], np.array([2**53 + 1, 1])])
def test_a_whole_distance_is_never_rounded_in_silence(costs):
    network = clkit.Network.from_edges([0, 2], [1, 3], costs)
    for ask in (network.table, network.pairs, network.routes, network.nearest, partial(network.within, 2**60)):
        with pytest.raises(OverflowError, match="from 0 to 1.*dtype"):
            ask(0, 1)
    with pytest.raises(OverflowError, match="exact=True"):
        network.statistics()
    assert network.pairs(0, 1, dtype=np.int64).item() == 2**53 + 1


def test_a_limit_from_a_narrower_table_keeps_its_own_distance():
    network = clkit.Network.from_edges([0, 1], [1, 2], [0.5, 0.2])
    assert network.table(0, 2, limit=network.table(dtype=np.float32)[0, 2]).item() == 0.7


def test_a_matrix_of_lists_keeps_its_whole_numbers():
    assert clkit.Network([[0, 2**53 + 1], [inf, 0]]).cost(0, 1) == 2**53 + 1


def test_large_floats_round_as_floats_do():
    matrix = sparse.csr_array(([1e18, 1.0], ([0, 1], [1, 2])), shape=(3, 3))
    assert clkit.Network(matrix).table(0, 2).item() == clkit.csgraph.dijkstra(matrix)[0, 2] == 1e18


def test_out_and_blocks(random_graph, tmp_path):
    network = clkit.Network(random_graph(50))
    expected = network.table(dtype=np.float32)
    mapped = np.memmap(tmp_path / "table", np.float32, "w+", shape=(50, 50))
    for out in (mapped, np.empty((50, 50), np.float32, order="F")):
        assert network.table(out=out) is out
        assert_allclose(out, expected, rtol=1e-6)
    blocks = list(network.blocks(block_rows=16))
    assert [len(block) for block in blocks] == [16, 16, 16, 2]
    assert_allclose(np.vstack(blocks), expected, rtol=1e-6)


def test_blocks_that_are_solved_apart_make_the_table():
    network = clkit.Network.from_edges(range(4999), range(1, 5000), directed=False)
    first = 0
    for block in network.blocks(block_rows=700):
        assert len(block) == min(700, 5000 - first) and block[:, 0].tolist() == list(range(first, first + len(block)))
        first += len(block)
    assert first == 5000


def test_progress_ends_at_one(roads):
    reports = []
    roads.table(progress=lambda done, seconds_left: reports.append(done))
    assert reports[-1] == 1


def test_a_pickle_keeps_everything_but_is_for_one_version():
    network = clkit.Network.from_edges(["a", "b", "a"], ["b", "c", "c"], [1, 1, 5.5], False, ["b"], along=[1, 2, 7])
    copy = pickle.loads(pickle.dumps(network))
    assert (copy.nodes, copy.ends_only) == (["a", "b", "c"], ["b"])
    solution = copy.solve(["c"])
    assert (solution.distances.tolist(), solution.along.tolist()) == ([[5.5, 1, 0]], [[7, 2, 0]])
    with pytest.raises(ValueError, match="pickled by clkit 0.0.0"):
        copy.__setstate__({**network.__getstate__(), "version": "0.0.0"})


def test_a_negative_cycle_is_named():
    with pytest.raises(csgraph.NegativeCycleError, match="'a' -> 'b' -> 'a', with the total -1") as caught:
        clkit.Network.from_edges(["a", "b"], ["b", "a"], [1, -2]).table()
    assert (caught.value.nodes, caught.value.total) == (["a", "b"], -1)


def damaged_matrix():
    matrix = sparse.csr_array(np.ones((2, 2)))
    matrix.indices[0] = -1
    return matrix


two = np.ones((2, 2))


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: clkit.Network(np.ones((2, 3))), ValueError, "square"),
        (lambda: clkit.Network(two * 1j), TypeError, "real numbers"),
        (lambda: clkit.Network(damaged_matrix()), ValueError, "index arrays"),
        (lambda: clkit.Network(two, threads=0), ValueError, "at least 1"),
        (lambda: clkit.Network(two, device="no such thing"), clkit.DeviceError, "no such thing"),
        (lambda: clkit.Network.from_edges(["a"], ["b"], [np.nan]), ValueError, "from 'a' to 'b' is NaN"),
        (lambda: clkit.Network.from_edges(["a"], ["b"], pd.array([None], "Int64")), ValueError, "NaN|missing"),
        (lambda: clkit.Network.from_edges(["a"], ["b"], ["3"]), TypeError, "real numbers"),
        (lambda: clkit.Network.from_edges(["a", np.nan], ["b", "c"]), ValueError, "missing in row 1"),
        (lambda: clkit.Network.from_edges("source", "target"), TypeError, "sources must be a list"),
        (lambda: clkit.Network.from_edges(["a"], ["b"], "minutes"), TypeError, "costs must be a list"),
        (lambda: clkit.Network.from_edges(two, two), ValueError, "one column"),
        (lambda: clkit.Network.from_edges([0], [1], [2**70]), OverflowError, "range of int64"),
        (lambda: clkit.Network(pd.DataFrame({"a": [1, 2], "b": [2, 3]})), ValueError, "same nodes.*from_edges"),
        (lambda: clkit.Network(pd.DataFrame(two), nodes=[1, 0]), TypeError, "labels are its nodes"),
        (lambda: clkit.Network(nx.path_graph(2)), TypeError, "to_scipy_sparse_array"),
        (lambda: clkit.Network(two, memory="2GB"), TypeError, "memory must be a whole number"),
        (lambda: clkit.Network.from_edges(["a", "b"], ["c"]), ValueError, "2 sources and 1 targets"),
        (lambda: clkit.Network.from_edges(["a"], ["b"], nodes=["a", "b", "a"]), ValueError, "'a' more than once"),
        (lambda: clkit.Network.from_edges(["a"], ["b"], nodes=["a"]), KeyError, "no node 'b'"),
        (lambda: clkit.Network(two).table([-1]), IndexError, "the nodes are 0 to 1"),
        (lambda: clkit.Network(two).table([0.5]), ValueError, "no node 0.5"),
        (lambda: clkit.Network(two).table(method="magic"), ValueError, "elimination"),
        (lambda: clkit.Network(two).table(dtype=np.int8), TypeError, "not int8"),
        (lambda: clkit.Network(two).table(out=np.empty((4, 1))), ValueError, "shape"),
        (lambda: clkit.Network(sparse.eye_array(2_000_000)).table(), MemoryError, "rows fit"),
    ],
)
def test_refusals(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
