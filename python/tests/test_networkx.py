from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

from clkit._networkx import should_run
from clkit._networkx_info import FUNCTIONS


def graphs():
    rng = np.random.default_rng(15)
    for kind in (nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph):
        for step in (1, 0.25):
            graph = kind()
            names = [(0, 1), "a", 7, *range(10, 16)]
            graph.add_nodes_from(names)
            for source, target, weight in rng.integers(len(names), size=(14, 3)).tolist():
                graph.add_edge(names[source], names[target], **({"weight": weight * step} if weight != 5 else {}))
            yield graph
            if graph.is_directed():
                yield graph.to_undirected(as_view=True)
    yield nx.DiGraph([(0, 1, {"weight": 3.0}), (1, 0, {"weight": 5.0})]).to_undirected(as_view=True)
    yield nx.cycle_graph(7, nx.DiGraph)
    yield nx.empty_graph(1)
    yield nx.empty_graph(0)


def answer(name, graph, **keywords):
    try:
        result = getattr(nx, name)(graph, **keywords)
    except nx.NetworkXException as error:
        return type(error), str(error)
    return dict(result) if name.startswith("all_pairs") else result.tolist() if name.endswith("numpy") else result


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        *((name, {}) for name in FUNCTIONS if "predecessor" not in name and ("path" in name or "floyd" in name)),
        *(("all_pairs_shortest_path_length", {"cutoff": cutoff}) for cutoff in (-1, 0, 1.5)),
        *(("all_pairs_dijkstra_path_length", {"cutoff": cutoff}) for cutoff in (-1, 0, 4.5)),
        ("floyd_warshall", {"weight": None}),
        ("average_shortest_path_length", {"weight": "weight"}),
        ("average_shortest_path_length", {"weight": "weight", "method": "floyd-warshall"}),
    ],
)
def test_agrees_with_networkx(name, keywords):
    for graph in graphs():
        assert answer(name, graph, backend="clkit", **keywords) == answer(name, graph, backend="networkx", **keywords)


def test_predecessors_give_shortest_routes():
    for graph in graphs():
        predecessors, distances = nx.floyd_warshall_predecessor_and_distance(graph, backend="clkit")
        expected = nx.floyd_warshall_predecessor_and_distance(graph, backend="networkx")
        assert distances == expected[1]
        assert {node: set(row) for node, row in predecessors.items()} == {a: set(b) for a, b in expected[0].items()}
        weighted = type(graph)()
        weighted.add_edges_from(graph.edges(data=True))
        for _, _, data in weighted.edges(data=True):
            data.setdefault("weight", 1)
        for source, row in predecessors.items():
            for target in set(row) - {source}:
                route = nx.reconstruct_path(source, target, predecessors)
                assert nx.path_weight(weighted, route, "weight") == distances[source][target]


@pytest.mark.parametrize("cutoff", [None, 3])
def test_many_origins_come_in_order_with_the_nearest_nodes_first(cutoff):
    graph = nx.grid_2d_graph(12, 25)
    found = list(nx.all_pairs_shortest_path_length(graph, cutoff, backend="clkit"))
    assert found == list(nx.all_pairs_shortest_path_length(graph, cutoff, backend="networkx"))
    assert all(list(lengths.values()) == sorted(lengths.values()) for _, lengths in found)


def test_work_that_networkx_does_as_fast_is_left_to_it():
    name, large = "all_pairs_shortest_path_length", nx.path_graph(1000)
    assert should_run(name, (large,), {}) is True
    assert "small" in should_run(name, (), {"G": nx.path_graph(5)})
    assert "few steps" in should_run(name, (large,), {"cutoff": 1})


@pytest.mark.filterwarnings("error")
def test_a_changed_weight_is_seen_with_no_warning_of_a_cache():
    graph = nx.path_graph(3)
    assert nx.floyd_warshall(graph, backend="clkit")[0][2] == 2
    graph[0][1]["weight"] = 5
    assert nx.floyd_warshall(graph, backend="clkit")[0][2] == 6


@pytest.mark.parametrize(
    ("weight", "argument"),
    [(1, lambda a, b, data: 2), (Fraction(1, 3), "weight"), (-1, "weight"), (2**70, "weight"), (np.inf, "weight")],
)
def test_declines_what_it_cannot_serve(weight, argument):
    graph = nx.DiGraph([(0, 1, {"weight": weight})])
    graph.add_nodes_from(range(100))
    with pytest.raises(NotImplementedError):
        nx.all_pairs_dijkstra_path_length(graph, weight=argument, backend="clkit")
    expected = dict(nx.all_pairs_dijkstra_path_length(graph, weight=argument))
    with nx.config.backend_priority(algos=["clkit"]):
        assert dict(nx.all_pairs_dijkstra_path_length(graph.copy(), weight=argument)) == expected
