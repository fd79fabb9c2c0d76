"""Loads at sizes that fill a card, held against Brandes' method on the host."""

import numpy as np
import pytest
import scipy.sparse

import clkit

SIDE = 600
NODES = SIDE * SIDE


def grid(costs, *, directed=False, **settings):
    """A square of streets. `costs` is given a generator and the number of edges."""
    nodes = np.arange(NODES).reshape(SIDE, SIDE)
    sources = np.concatenate([nodes[:, :-1].ravel(), nodes[:-1].ravel()])
    targets = np.concatenate([nodes[:, 1:].ravel(), nodes[1:].ravel()])
    random = np.random.default_rng(1)
    is_one_way = random.random(len(sources)) < 0.3 if directed else False
    return clkit.Network.from_edges(sources, targets, costs(random, len(sources)), is_one_way, device="gpu", **settings)


def some_nodes(count, seed):
    return np.random.default_rng(seed).choice(NODES, count, replace=False)


def both_ways(ask):
    return ask(place="device"), ask(method="dijkstra")


@pytest.fixture(scope="module")
def town():
    """It has ties, edges of no cost, one-way streets, and nodes that no route may pass."""
    return grid(lambda random, count: random.integers(0, 30, count), directed=True, ends_only=some_nodes(5000, 2))


@pytest.mark.parametrize(("origins", "destinations"), [(1, 7), (1025, 3001), (4099, 130)])
@pytest.mark.parametrize("limit", [np.inf, 1500])
def test_dense_demand(town, origins, destinations, limit):
    demand = np.random.default_rng(3).random((origins, destinations))
    ends = some_nodes(origins, 4), some_nodes(destinations, 5)
    (ours, our_rest), (theirs, their_rest) = both_ways(
        lambda **way: town.loads(demand, *ends, each_way=True, return_unrouted=True, limit=limit, **way)
    )
    np.testing.assert_allclose(ours, theirs, rtol=1e-11)
    np.testing.assert_array_equal(our_rest.amounts, their_rest.amounts)


def test_sparse_demand_in_several_batches(town):
    ends = some_nodes(1500, 6), some_nodes(50_000, 7)
    demand = scipy.sparse.random(1500, 50_000, density=0.001, rng=8)
    ours, theirs = both_ways(lambda **way: town.loads(demand, *ends, return_unrouted=True, **way)[0])
    np.testing.assert_allclose(ours, theirs, rtol=1e-11)


def test_more_routes_than_a_float_can_count():
    # From one corner to the other there are about 10^359.
    network, origins = grid(lambda _, count: np.ones(count)), np.append(some_nodes(299, 9), 0)
    ours, theirs = both_ways(lambda **way: network.betweenness(origins, **way))
    np.testing.assert_allclose(ours.edges, theirs.edges, rtol=1e-10)
    np.testing.assert_allclose(ours.nodes, theirs.nodes, rtol=1e-10, atol=1e-6)
