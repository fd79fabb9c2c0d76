"""The backend's measures of centrality and distance, against networkx's own."""

import random

import networkx as nx
import numpy as np
import pytest

from clkit._networkx import should_run

KINDS = (nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph)
NAMES = [(0, 1), "a", 7, *range(10, 19)]
SOME, OTHERS = NAMES[:4], NAMES[2:9]


def graphs(lowest=1):
    rng = np.random.default_rng(15)
    for kind in KINDS:
        for edges, step in ((12, 1), (50, 1), (50, 1 / 128)):
            graph = kind()
            graph.add_nodes_from(NAMES)
            for source, target in rng.integers(len(NAMES), size=(edges, 2)).tolist():
                weight = int(rng.integers(lowest, 5))
                graph.add_edge(NAMES[source], NAMES[target], **({"weight": weight * step} if weight != 4 else {}))
            yield graph
            if graph.is_directed():
                yield graph.to_undirected(as_view=True)


def assert_same(name, graph, **keywords):
    def answer(backend):
        try:
            return getattr(nx, name)(graph, backend=backend, **keywords)
        except (nx.NetworkXException, ValueError) as error:
            return "ValueError" if isinstance(error, ValueError) else repr(error)

    ours, theirs = answer("clkit"), answer("networkx")
    assert ours == (theirs if isinstance(theirs, str) else pytest.approx(theirs, rel=1e-12, nan_ok=True))
    if name != "harmonic_centrality":
        assert type(ours) is type(theirs) or isinstance(ours, float)
        assert not isinstance(ours, dict) or list(ours) == list(theirs)


@pytest.mark.parametrize("weight", [None, "weight"])
@pytest.mark.parametrize("normalized", [True, False])
@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        *(
            ("betweenness_centrality", {"k": k, "seed": 3, "endpoints": endpoints})
            for k in (None, 1, 5, len(NAMES))
            for endpoints in (False, True)
        ),
        *(("edge_betweenness_centrality", {"k": k, "seed": 3}) for k in (None, 5)),
        ("betweenness_centrality_subset", {"sources": SOME, "targets": [*OTHERS, "no node"]}),
        ("edge_betweenness_centrality_subset", {"sources": SOME, "targets": NAMES}),
    ],
)
def test_betweenness(name, keywords, normalized, weight):
    for graph in graphs():
        assert_same(name, graph, normalized=normalized, weight=weight, **keywords)


@pytest.mark.parametrize("weight", [None, "weight"])
@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        *(("closeness_centrality", each) for each in ({}, {"wf_improved": False}, {"u": (0, 1)}, {"u": "no node"})),
        *(("harmonic_centrality", each) for each in ({}, {"nbunch": SOME}, {"nbunch": OTHERS, "sources": SOME})),
        *(("eccentricity", each) for each in ({}, {"v": "a"}, {"v": SOME}, {"v": 99})),
        ("diameter", {}),
        ("diameter", {"e": {1: 2, 2: 5}}),
        ("radius", {}),
        ("wiener_index", {}),
    ],
)
def test_distances(name, keywords, weight):
    for graph in graphs(lowest=0):
        assert_same(name, graph, **keywords, **{"distance" if "centrality" in name else "weight": weight})


@pytest.mark.parametrize("nodes", range(4))
def test_the_smallest_graphs(nodes):
    measures = ("betweenness", "edge_betweenness", "closeness", "harmonic")
    for graph in (make(nodes, kind) for make in (nx.path_graph, nx.empty_graph) for kind in KINDS):
        for name in (*(f"{each}_centrality" for each in measures), "eccentricity", "diameter", "wiener_index"):
            assert_same(name, graph)
        assert_same("radius", graph, usebounds=True)
        assert_same("betweenness_centrality", graph, endpoints=True)


def grid(weights):
    graph, draw = nx.grid_2d_graph(6, 6), random.Random(15)
    nx.set_edge_attributes(graph, {edge: weights(draw) for edge in graph.edges}, "weight")
    return graph


@pytest.mark.parametrize(
    "weights",
    [
        lambda draw: draw.random(),
        lambda draw: round(draw.random(), 6),
        lambda draw: 0.1,
        lambda draw: draw.randrange(2**52),
    ],
)
def test_rounded_sums_are_served_where_rounding_decides_nothing(weights):
    assert_same("betweenness_centrality", grid(weights), weight="weight")
    assert_same("edge_betweenness_centrality", grid(weights), weight="weight", k=7, seed=1)


def test_eccentricities_are_rounded_as_networkx_rounds_them():
    graph = grid(lambda draw: draw.randrange(1, 9) / 10)
    assert nx.eccentricity(graph, weight="weight", backend="clkit") == nx.eccentricity(graph, weight="weight")


def test_edges_between_subsets_are_served_only_without_ties():
    subsets = {"sources": [(0, 0), (2, 1)], "targets": [(5, 5), (3, 4)]}
    assert_same("edge_betweenness_centrality_subset", grid(lambda draw: draw.random()), weight="weight", **subsets)
    with pytest.raises(NotImplementedError):
        nx.edge_betweenness_centrality_subset(nx.grid_2d_graph(6, 6), backend="clkit", **subsets)


@pytest.mark.parametrize(
    "choices", [(0.1, 0.2, 0.3), (0, 1), (1, 1e-20), np.float32([0.1, 0.7]), (2**55, 2**55 + 1, 7)]
)
@pytest.mark.parametrize("seed", [lambda: 4, lambda: np.random.default_rng(4)])
def test_ties_that_networkx_settles_its_own_way_are_left_to_it_with_the_same_sample(choices, seed):
    graph = grid(lambda draw: choices[draw.randrange(len(choices))])
    with pytest.raises(NotImplementedError):
        nx.betweenness_centrality(graph, weight="weight", backend="clkit")
    expected = nx.betweenness_centrality(graph, 20, weight="weight", seed=seed())
    with nx.config.backend_priority(algos=["clkit"]):
        assert nx.betweenness_centrality(graph, 20, weight="weight", seed=seed()) == expected


def test_few_searches_are_left_to_networkx():
    graph = nx.path_graph(1000)
    for name in ("betweenness_centrality", "closeness_centrality", "harmonic_centrality", "diameter"):
        assert should_run(name, (graph,), {}) is True
    assert should_run("betweenness_centrality", (graph, 100), {}) is True
    assert "few" in should_run("betweenness_centrality", (graph, 1), {})
    assert "few" in should_run("closeness_centrality", (graph, 0), {})
    assert "few" in should_run("harmonic_centrality", (graph,), {"sources": [1, 2]})
    dense = nx.complete_graph(50)
    assert "few" in should_run("diameter", (dense,), {})
    assert should_run("diameter", (dense,), {"weight": "weight"}) is should_run("floyd_warshall", (dense,), {}) is True
    assert "few" in should_run("diameter", (), {"G": graph, "usebounds": True})
