"""The measures that sum up each node's distances."""

import math
from collections.abc import Hashable
from typing import Any

import networkx as nx
import numpy as np

from ._converted import Converted, uncached

_BITS_BELOW_DECIMALS = 60


@uncached
def closeness_centrality(G: Any, u: Hashable = None, distance: Hashable = None, wf_improved: bool = True) -> Any:
    if u is not None and u not in G:
        raise nx.NodeNotFound(f"Source {u} is not in G" if distance is None else f"Node {u} not found in graph")
    graph, nodes = Converted.for_lengths(G, distance), list(G) if u is None else [u]
    inward = graph.network.reversed() if G.is_directed() else graph.network
    reached, totals, _ = inward.statistics(graph.positions(nodes), exact=True)
    totals = totals.astype(np.float64)
    closeness = np.divide(reached, totals, out=np.zeros(len(nodes)), where=totals > 0)
    if wf_improved and len(G) > 1:
        closeness *= reached / (len(G) - 1)
    return dict(zip(nodes, closeness.tolist(), strict=True)) if u is None else closeness.item()


@uncached
def harmonic_centrality(G: Any, nbunch: Any = None, distance: Hashable = None, sources: Any = None) -> dict[Any, float]:
    graph = Converted.for_lengths(G, distance)
    nodes, others = list(set(G.nbunch_iter(nbunch))), set(G.nbunch_iter(sources))
    # networkx then searches outward, which matters in an undirected view whose two ways differ in cost.
    is_outward = not G.is_directed() and len(nodes) < len(others)
    network = graph.network if is_outward else graph.network.reversed()
    sums = network.harmonic(graph.positions(nodes), np.sort(graph.positions(others)))
    return dict(zip(nodes, sums.tolist(), strict=True))


@uncached
def eccentricity(G: Any, v: Any = None, sp: Any = None, weight: Hashable = None) -> Any:
    if sp is not None:
        return nx.eccentricity(G, v, sp, backend="networkx")
    found = _eccentricities(G, v, weight)
    return found[v] if v in G else found


@uncached
def diameter(G: Any, e: Any = None, usebounds: bool = False, weight: Hashable = None) -> float:
    return max(_all_eccentricities(G, e, usebounds, weight))


@uncached
def radius(G: Any, e: Any = None, usebounds: bool = False, weight: Hashable = None) -> float:
    return min(_all_eccentricities(G, e, usebounds, weight))


@uncached
def wiener_index(G: Any, weight: Hashable = None) -> float:
    if not (nx.is_strongly_connected(G) if G.is_directed() else nx.is_connected(G)):
        return math.inf
    graph = Converted.for_lengths(G, weight)
    total = graph.as_weight(sum(graph.network.statistics(exact=True).total))
    return total if G.is_directed() else total / 2


def _all_eccentricities(G: Any, known: Any, usebounds: bool, weight: Hashable) -> list[float]:
    if known is not None:
        return list(known.values())
    if usebounds is True and not G.is_directed() and len(G) and not nx.is_connected(G):
        raise nx.NetworkXError("Cannot compute metric because graph is not connected.")
    return list(_eccentricities(G, None, weight).values())


def _eccentricities(G: Any, nbunch: Any, weight: Hashable) -> dict[Any, float]:
    graph = Converted.for_lengths(G, weight)
    cause = "the digraph is not strongly connected" if G.is_directed() else "the graph is not connected"
    out_of_reach = nx.NetworkXError(f"Found infinite path length because {cause}")
    # networkx stops at the first node that fails, so this must not wait for all the distances.
    if nbunch is None and graph.network.components().any():
        raise out_of_reach
    nodes = list(G.nbunch_iter(nbunch))
    network, method, scale = graph.network, "auto", 1
    if (graph.costs % 1).any():
        # `center` and `periphery` compare these for equality, so they must be rounded as networkx rounds them. That
        # takes Dijkstra's order of adding, and costs that are too small to be summed exactly as decimals.
        scale = 2**_BITS_BELOW_DECIMALS
        network, method = network.with_costs(graph.costs / scale), "dijkstra"
    reached, _, longest = network.statistics(graph.positions(nodes), method=method, exact=True)
    if (reached < len(G) - 1).any():
        raise out_of_reach
    return {node: graph.as_weight((far or 0) * scale) for node, far in zip(nodes, longest, strict=True)}
