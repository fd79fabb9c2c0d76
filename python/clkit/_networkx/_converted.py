"""A networkx graph as a network."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._networks._network import Network

P = ParamSpec("P")
T = TypeVar("T")


class Converted:
    """A network whose nodes are the positions in `nodes`, since networkx's are apart however alike their names are."""

    def __init__(self, nodes: list[Hashable], edges: list[tuple[Any, Any, Any]], directed: bool) -> None:
        sources, targets, weights = zip(*edges, strict=True) if edges else ((), (), ())
        self.nodes = np.fromiter(nodes, object, len(nodes))
        self._positions = {node: position for position, node in enumerate(nodes)}
        self.sources, self.targets = self.positions(sources), self.positions(targets)
        self.weight_types = set(map(type, weights))
        self.costs = _costs(weights, self.weight_types)
        self.network = Network.from_edges(self.sources, self.targets, self.costs, directed, nodes=range(len(nodes)))

    @classmethod
    def of_listed_edges(cls, graph: Any, weight: Hashable) -> Converted:
        """As networkx's Floyd-Warshall sees it."""
        return cls(list(graph), listed_edges(graph, weight), graph.is_directed())

    @classmethod
    def of_steps(cls, graph: Any, weight: Hashable) -> Converted:
        """As networkx's searches see it."""
        return cls(list(graph), _steps(graph, weight), True)

    @classmethod
    def unweighted(cls, graph: Any) -> Converted:
        return cls(list(graph), [(node, other, 1) for node, others in graph.adjacency() for other in others], True)

    @classmethod
    def for_dijkstra(cls, graph: Any, weight: Hashable) -> Converted:
        """As networkx's Dijkstra sees it: a weight of None hides its edge."""
        converted = cls(list(graph), [step for step in _steps(graph, weight) if step[2] is not None], True)
        converted.decline_infinite_weights()
        converted.decline_negative_weights()
        return converted

    @classmethod
    def for_lengths(cls, graph: Any, weight: Hashable) -> Converted:
        """As `networkx.shortest_path_length` sees it."""
        return cls.unweighted(graph) if weight is None else cls.for_dijkstra(graph, weight)

    def positions(self, nodes: Iterable[Hashable]) -> NDArray[np.int64]:
        return np.fromiter(map(self._positions.__getitem__, nodes), np.int64)

    def as_weight(self, length: float) -> float:
        """An integer if all the weights are, and otherwise a float."""
        return int(length) if self.costs.dtype.kind == "i" else float(length)

    def decline_infinite_weights(self) -> None:
        if np.isinf(self.costs).any():
            raise NotImplementedError("clkit takes an infinite weight for no edge, and networkx does not")

    def decline_negative_weights(self) -> None:
        if (self.costs < 0).any():
            raise NotImplementedError("Dijkstra's method is not defined for negative weights")


def uncached(function: Callable[P, T]) -> Callable[P, T]:
    """Drops what networkx cached of `convert_from_nx`, or its next call would warn of a stale copy."""

    @wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> T:
        graph = arguments[0] if arguments else keywords["G"]
        cache = getattr(graph, "__networkx_cache__", None) or {}
        cache.get("backends", {}).pop("clkit", None)
        return function(*arguments, **keywords)

    return call


def listed_edges(graph: Any, weight: Hashable) -> list[tuple[Any, Any, Any]]:
    return [(source, target, data.get(weight, 1)) for source, target, data in graph.edges(data=True)]


def _steps(graph: Any, weight: Hashable) -> list[tuple[Any, Any, Any]]:
    """The edges that leave each node. In an undirected view of a directed graph, the two ways may differ in cost."""
    neighbours = ((node, other, data) for node, others in graph.adjacency() for other, data in others.items())
    if graph.is_multigraph():
        return [(node, other, data.get(weight, 1)) for node, other, keyed in neighbours for data in keyed.values()]
    return [(node, other, data.get(weight, 1)) for node, other, data in neighbours]


def _costs(weights: tuple[Any, ...], kinds: set[type]) -> NDArray[Any]:
    if not all(issubclass(kind, int | float | np.integer | np.floating) for kind in kinds):
        raise NotImplementedError("a weight is neither an integer nor a float")
    if all(issubclass(kind, int | np.integer) for kind in kinds):
        if sum(abs(int(weight)) for weight in weights) >= 1 << 62:
            raise NotImplementedError("the weights are too large for 64-bit integers")
        return np.array(weights, np.int64)
    costs = np.array(weights, np.float64)
    if not (costs > -np.inf).all():
        raise NotImplementedError("a weight is NaN or minus infinity")
    return costs
