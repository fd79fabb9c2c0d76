"""Loads, betweenness and closeness, against networkx and by conservation."""

import io
import itertools
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import clkit

inf = np.inf
WAYS = [{}, {"method": "dijkstra"}, *({"method": "elimination", "place": place} for place in ("host", "device"))]


@pytest.fixture
def roads():
    """Two routes tie from Quay to Zoo, and none leads to Pier."""
    starts, ends = ["Quay", "Mill", "Zoo", "Zoo"], ["Mill", "Zoo", "Quay", "Pier"]
    return clkit.Network.from_edges(starts, ends, [0.1, 0.2, 0.3, inf], directed=False)


def tied_graph(rng, directed, nodes=24):
    graph = nx.gnm_random_graph(nodes, 2 * nodes, seed=15, directed=directed)
    nx.set_edge_attributes(graph, {edge: int(rng.integers(1, 4)) for edge in graph.edges}, "weight")
    edges = zip(*graph.edges(data="weight"), strict=True)
    return graph, clkit.Network.from_edges(*edges, directed=directed, nodes=graph)


@pytest.mark.parametrize("way", WAYS, ids=str)
@pytest.mark.parametrize("directed", [True, False])
def test_trips_split_evenly_over_the_routes_that_networkx_lists(rng, way, directed):
    graph, network = tied_graph(rng, directed)
    sources, targets, demand = rng.integers(24, size=9), rng.integers(24, size=11), rng.random((9, 11))
    steps, left = dict.fromkeys(itertools.product(graph, graph), 0), []
    for (row, column), amount in np.ndenumerate(demand):
        if not nx.has_path(graph, sources[row], targets[column]):
            left.append((sources[row], targets[column], amount))
            continue
        routes = list(nx.all_shortest_paths(graph, sources[row], targets[column], "weight"))
        for step in (step for route in routes for step in itertools.pairwise(route)):
            steps[step] += amount / len(routes)
    expected = np.array([(steps[a, b], 0 if directed else steps[b, a]) for a, b in graph.edges])

    for given in (demand, np.asfortranarray(demand), sparse.csr_array(demand)):
        loads, unrouted = network.loads(given, sources, targets, each_way=True, return_unrouted=True, **way)
        assert_allclose(loads, expected, atol=1e-12)
        assert list(zip(*unrouted, strict=True)) == left
    assert_allclose(network.loads(demand, sources, targets, return_unrouted=True, **way)[0], expected.sum(1))


@pytest.mark.parametrize("way", WAYS, ids=str)
@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_what_arrives_and_starts_at_a_node_leaves_and_ends_there(random_graph, rng, way, form):
    graph = random_graph(200).asformat(form)
    graph.data[::7] = 0
    network, edges = clkit.Network(graph), graph.tocoo()
    table = network.table()
    demand = np.where(table < inf, rng.random(table.shape), 0)
    loads = network.loads(demand, **way)
    arrives, leaves = (np.bincount(ends, loads, 200) for ends in (edges.col, edges.row))
    assert_allclose(arrives + demand.sum(1), leaves + demand.sum(0))
    assert loads @ edges.data == pytest.approx((demand * np.where(table < inf, table, 0)).sum())
    assert type(loads) is np.ndarray and loads.flags.writeable


def test_every_form_of_demand_gives_the_same_loads(roads, tmp_path):
    rows = [("Quay", "Zoo", 6), ("Mill", "Quay", 1), ("Zoo", "Zoo", 9)]
    long = pd.DataFrame(rows, columns=["Origin", "Destination", "trips"])
    wide = long.pivot(index="Origin", columns="Destination", values="trips").fillna(0)
    matrix = wide.reindex(index=roads.nodes, columns=roads.nodes, fill_value=0).to_numpy()
    long.to_csv(tmp_path / "trips.csv", index=False)
    for demand in [
        rows,
        iter(rows),
        [("Quay", "Zoo", 2), ("Quay", "Zoo", 4), ("Mill", "Quay", 1)],
        {(origin, destination): trips for origin, destination, trips in rows},
        long,
        long[["trips", "Destination", "Origin"]],
        long.set_axis(["From", "To", "cars"], axis=1),
        long.groupby(["Origin", "Destination"]).trips.sum(),
        clkit.Demand(long.Origin, long.Destination, long.trips),
        clkit.Demand(["Quay"] * 6 + ["Mill"], ["Zoo"] * 6 + ["Quay"], 1),
        wide,
        matrix,
        matrix.tolist(),
        matrix.astype(np.uint8),
        pd.DataFrame(matrix),
        sparse.coo_matrix(matrix),
        tmp_path / "trips.csv",
        str(tmp_path / "trips.csv"),
        io.StringIO(long.to_csv(index=False, sep=";")),
        pickle.loads(pickle.dumps(roads.read_demand(tmp_path / "trips.csv"))).to_frame(),
    ]:
        assert roads.loads(demand, each_way=True).tolist() == [[3, 1], [3, 0], [0, 3], [0, 0]]
    assert roads.loads([]).tolist() == roads.loads({}).tolist() == [0] * 4


@pytest.mark.parametrize("nodes", [range(5, 8), [7, 5, 6], [70, 6, 5, 7], range(-1, 8)])
def test_numbers_in_a_file_or_a_header_are_names_and_not_positions(nodes):
    network = clkit.Network.from_edges([5, 6], [6, 7], nodes=nodes)
    table = ",7,6\n5,1,10\n6,100,0\n"
    assert network.loads(pd.read_csv(io.StringIO(table), index_col=0)).tolist() == [11, 101]
    assert network.loads(io.StringIO(table)).tolist() == [11, 101]
    trips = network.read_demand(io.StringIO("from,to,cars,vans\n5,7,3,4\n"), amount="vans")
    assert trips.to_frame().to_numpy().tolist() == [[5, 7, 4]]


def test_one_origin_takes_a_vector_and_a_matrixs_nodes_may_have_any_names(roads):
    assert roads.loads([1, 4], "Quay", ["Mill", "Zoo"]).tolist() == [3, 2, 2, 0]
    names = ["source", "hub", "target"]
    demand = pd.DataFrame([[0, 1, 2]], ["source"], names)
    assert clkit.Network.from_edges(names[:2], names[1:]).loads(demand).tolist() == [3, 2]


def test_a_files_layout_can_be_named(roads):
    text = "from;to;été;hiver\nQuay;Mill;1,250;7\n"
    file = io.BytesIO(text.encode("utf-16le"))
    assert roads.read_demand(file, amount="été", decimal=",", encoding="utf-16le").amounts.tolist() == [1.25]


def test_demand_with_no_route_is_an_error_unless_it_is_asked_back(roads):
    demand = [("Zoo", "Pier", 2.5), ("Quay", "Mill", 1), ("Mill", "Pier", 4)]
    with pytest.raises(ValueError, match=r"4 from 'Mill' to 'Pier' has no route.*2 pairs.*6\.5.*return_unrouted"):
        roads.loads(demand)
    loads, unrouted = roads.loads(demand, return_unrouted=True)
    assert loads.tolist() == [1, 0, 0, 0]
    assert unrouted.to_frame().to_numpy().tolist() == [["Mill", "Pier", 4], ["Zoo", "Pier", 2.5]]
    assert roads.with_costs([1, 1, 9, 1]).loads(unrouted).tolist() == [0, 4, 0, 6.5]
    with pytest.raises(ValueError, match="'Quay' to 'Zoo' has no route"):
        roads.loads({("Quay", "Zoo"): 1}, limit=0.2)


@pytest.mark.parametrize("way", WAYS, ids=str)
@pytest.mark.parametrize("directed", [True, False])
def test_centrality_agrees_with_networkx(rng, way, directed):
    graph, network = tied_graph(rng, directed, 60)
    found, plain = network.betweenness(**way), {"normalized": False, "weight": "weight"}
    assert_allclose(found.nodes, list(nx.betweenness_centrality(graph, **plain).values()), atol=1e-9)
    assert_allclose(found.edges, list(nx.edge_betweenness_centrality(graph, **plain).values()))
    some = nx.betweenness_centrality_subset(graph, range(9), range(5, 30), **plain)
    assert_allclose(network.betweenness(range(9), range(5, 30), **way).nodes, list(some.values()), atol=1e-9)
    near = network.loads(network.table() <= 4, **way) / (1 if directed else 2)
    assert_allclose(network.betweenness(limit=4, **way).edges, near)

    closeness = nx.closeness_centrality(graph, distance="weight", wf_improved=False)
    harmonic = nx.harmonic_centrality(graph, distance="weight")
    assert_allclose(network.reversed().closeness(**way), [closeness[node] for node in graph])
    assert_allclose(network.reversed().harmonic([3, 1], **way), [harmonic[3], harmonic[1]])


def test_betweenness_makes_frames_of_nodes_and_of_edges():
    found = pickle.loads(pickle.dumps(clkit.Network.from_edges(["a", "b"], ["b", "c"], directed=False).betweenness()))
    assert found.to_frame().betweenness.to_dict() == {"a": 0, "b": 1, "c": 0}
    assert found.to_frame(long=True, edges=True).to_numpy().tolist() == [[0, "a", "b", 2], [1, "b", "c", 2]]
    cells = clkit.Network([[0, 1], [inf, 0]], nodes=["x", "y"]).betweenness().to_frame(edges=True)
    assert cells.query("betweenness > 0").reset_index().to_numpy().tolist() == [[1, "x", "y", 1]]


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ([np.ones((4, 3))], ValueError, r"shape \(4, 3\).*\(4, 4\).*clkit.Demand"),
        ([sparse.eye_array(3)], ValueError, "shape"),
        ([[[1, -2]], "Zoo", ["Quay", "Mill"]], ValueError, "from 'Zoo' to 'Mill' is -2"),
        ([{("Zoo", "Mill"): inf}], ValueError, "from 'Zoo' to 'Mill' is inf"),
        ([pd.DataFrame({"Zoo": [np.nan]}, ["Mill"])], ValueError, "from 'Mill' to 'Zoo' is nan.*with 0"),
        ([[("Zoo", "Mil", 1)]], KeyError, "'Mil' in row 0 of the demand's destinations; did you mean 'Mill'"),
        ([[("Zoo", "Mill", "many")]], TypeError, "real numbers"),
        ([[("Zoo", "Mill", 1)], "Zoo"], TypeError, "leave out sources"),
        ([[(0, 1, 2)], "Zoo", ["Quay", "Mill", "Zoo"]], ValueError, "rows or a matrix"),
        ([{"Zoo": 1}], TypeError, "pairs"),
        ([clkit.Demand(["Zoo"], ["Mill"], [1, 2])], ValueError, "1 origins"),
        ([pd.DataFrame({"a": ["Zoo"], "b": ["Mill"], "trips": [1]})], KeyError, "clkit.Demand"),
        ([pd.DataFrame({"origin": ["Zoo"], "destination": ["Mill"], "am": [1], "pm": [2]})], ValueError, "'am', 'pm'"),
        ([pd.DataFrame({"Zoo": [1]})], ValueError, "its index"),
        ([pd.DataFrame({"Zoo": [1]}, ["Mill"]), "Mill"], TypeError, "to_numpy"),
        (["no such file.csv"], FileNotFoundError, "no such file.csv"),
        ([io.StringIO("from,to,trips\nZoo,Mall,1\n")], ValueError, "Mall"),
    ],
)
def test_refusals(roads, arguments, error, cause):
    with pytest.raises(error, match=cause):
        roads.loads(*arguments)


def test_negative_costs_are_refused():
    network = clkit.Network.from_edges([0, 1], [1, 2], [2, -1])
    for question in (network.betweenness, network.closeness, network.harmonic, lambda: network.loads({(0, 2): 1})):
        with pytest.raises(ValueError, match="0 or more"):
            question()


def test_advice_on_a_file_names_the_method_that_takes_it(roads, tmp_path):
    file = tmp_path / "trips.csv"
    file.write_text('Origin,Destination,Trips\nQuay,Mill,"1,200"\n')
    with pytest.raises(ValueError, match=r'thousands, pass network.read_demand\(file, decimal="point"\);'):
        roads.loads(file)
    with pytest.raises(ValueError, match='thousands, pass decimal="point";'):
        roads.read_demand(file)
    assert roads.loads(roads.read_demand(file, decimal="point")).tolist() == [1200, 0, 0, 0]
