"""Betweenness, with the normalisations of networkx 3.6."""

import math
from collections.abc import Hashable, Iterator
from random import Random
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .._networks._answers import Betweenness
from ._converted import Converted, uncached
from ._ties import Positions, betweenness_without_ties, decline_miscounted_weights, whole_costs

_SCALES_SAMPLES_AS_WE_DO = tuple(map(int, nx.__version__.split(".")[:2])) >= (3, 6)


@uncached
def betweenness_centrality(
    G: Any,
    k: int | None = None,
    normalized: bool = True,
    weight: Hashable = None,
    endpoints: bool = False,
    seed: Any = None,
) -> dict[Any, float]:
    graph = _converted(G, weight)
    found, sample = _sampled(graph, None if k == len(G) else k, seed)
    if endpoints:
        # A route enters and leaves a node that it passes through, and does one of the two at its ends.
        entering, leaving = (np.bincount(ends, found.edges, len(G)) for ends in (graph.targets, graph.sources))
        values = (entering + leaving - found.nodes) * _scale(G, len(G), k, normalized)
    else:
        values = found.nodes * _scale(G, len(G) - 1, None if sample is None else k, normalized)
        if sample is not None and len(G) > 2:
            # Only the rest of the sample can have routes through one of its nodes.
            others = len(sample) - 1
            values[sample] = found.nodes[sample] * (_scale(G, len(G) - 1, others, normalized) if others else math.nan)
    return dict(zip(G, values.tolist(), strict=True))


@uncached
def edge_betweenness_centrality(
    G: Any, k: int | None = None, normalized: bool = True, weight: Hashable = None, seed: Any = None
) -> dict[Any, float]:
    graph = _converted(G, weight)
    found, _ = _sampled(graph, k, seed)
    return _by_edge(G, graph, found.edges * _scale(G, len(G), k, normalized), weight)


@uncached
def betweenness_centrality_subset(
    G: Any, sources: Any, targets: Any, normalized: bool = False, weight: Hashable = None
) -> dict[Any, float]:
    graph = _converted(G, weight)
    found = _between(graph, *_subsets(G, graph, sources, targets))
    return dict(zip(G, (found.nodes * _scale(G, len(G) - 1, None, normalized)).tolist(), strict=True))


@uncached
def edge_betweenness_centrality_subset(
    G: Any, sources: Any, targets: Any, normalized: bool = False, weight: Hashable = None
) -> dict[Any, float]:
    graph = _converted(G, weight)
    starts, ends = _subsets(G, graph, sources, targets)
    if len(ends) == len(G):
        found = _between(graph, starts, ends)
    else:
        # Where routes meet at a node that is no target, networkx splits by edges, however many routes each carries.
        found = betweenness_without_ties(graph, starts, ends)
    return _by_edge(G, graph, found.edges * _scale(G, len(G), None, normalized), weight)


def _converted(G: Any, weight: Hashable) -> Converted:
    """One edge from each node to each neighbour, since networkx's routes are lists of nodes."""
    if weight is None:
        return Converted.unweighted(G)
    if G.is_multigraph():
        bundles = ((node, other, keyed) for node, others in G.adjacency() for other, keyed in others.items())
        cheapest = [(node, other, min(_weights(keyed, weight).values())) for node, other, keyed in bundles]
        graph = Converted(list(G), cheapest, True)
    else:
        graph = Converted.of_steps(G, weight)
    decline_miscounted_weights(graph)
    return graph


def _weights(parallel_edges: Any, weight: Hashable) -> dict[Hashable, Any]:
    return {key: data.get(weight, 1) for key, data in parallel_edges.items()}


def _between(graph: Converted, sources: Positions, targets: Positions = None) -> Betweenness:
    costs = whole_costs(graph)
    if costs is None:
        return betweenness_without_ties(graph, sources, targets)
    return graph.network.with_costs(costs).betweenness(sources, targets)


def _sampled(graph: Converted, k: int | None, seed: Any) -> tuple[Betweenness, Positions]:
    """From all the nodes, or from the k that networkx would draw. A call that is declined leaves `seed` as it was."""
    if k is None:
        return _between(graph, None), None
    if not _SCALES_SAMPLES_AS_WE_DO:
        raise NotImplementedError("before 3.6, networkx scaled a sample in other ways")
    is_sure = whole_costs(graph) is not None
    if not is_sure and type(seed) is not Random:
        raise NotImplementedError("with weights whose sums are rounded, seed must be an integer or a random.Random")
    state = None if is_sure else seed.getstate()
    sample = graph.positions(seed.sample(graph.nodes.tolist(), k))
    try:
        return _between(graph, sample), sample
    except NotImplementedError:
        seed.setstate(state)
        raise


def _subsets(G: Any, graph: Converted, sources: Any, targets: Any) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    if isinstance(sources, Iterator) or isinstance(targets, Iterator):
        raise NotImplementedError("an iterator would be used up if the call were declined later")
    starts = list(sources)
    if len(set(starts)) < len(starts) or not all(node in G for node in starts):
        raise NotImplementedError("a source is repeated, or is no node")
    return graph.positions(starts), np.sort(graph.positions(node for node in set(targets) if node in G))


def _scale(G: Any, ends: int, sampled: int | None, normalized: bool) -> float:
    """The factor for a count over ordered pairs of so many possible ends, of which `sampled` were origins."""
    if ends < 2:
        return 1
    origins = ends if sampled is None else sampled
    if normalized:
        return 1 / (origins * (ends - 1))
    return ends / (origins * (1 if G.is_directed() else 2))


def _by_edge(G: Any, graph: Converted, values: NDArray[np.float64], weight: Hashable) -> dict[Any, float]:
    """An undirected edge gets both its ways, and the cheapest of parallel edges share."""
    steps = zip(graph.nodes[graph.sources].tolist(), graph.nodes[graph.targets].tolist(), strict=True)
    by_ends = dict(zip(steps, values.tolist(), strict=True))
    if not G.is_directed():
        by_ends = {(one, other): by_ends[one, other] + by_ends[other, one] for one, other in G.edges()}
    if not G.is_multigraph():
        return by_ends
    by_key = dict.fromkeys(G.edges, 0.0)
    for (one, other), value in by_ends.items():
        weights = _weights(G[one][other], weight)
        least = min(weights.values())
        keys = [key for key in weights if weights[key] == least]
        by_key.update({(one, other, key): value / len(keys) for key in keys})
    return by_key
