"""Which calls to leave to networkx."""

from collections.abc import Sized
from functools import cache
from inspect import signature
from typing import Any

import networkx as nx

_FEWEST_NODES = 16
_MOST_STEPS_FOR_NETWORKX = 2
# Converting a graph takes about as long as this many of networkx's searches.
_WEIGHTED_SEARCHES = 3
_COUNTING_SEARCHES = 5
# A breadth-first search ends once it has seen every node, so its time hardly grows with the degree, as converting does.
_BREADTH_FIRST_SEARCHES_A_DEGREE = 2
_FEWEST_NODES_BREADTH_FIRST = 24


def can_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    if any(callable(argument) for argument in (*args, *kwargs.values())):
        return "a weight that is a function is not supported"
    return True


def should_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    """Whether clkit would be faster. networkx asks only where this backend is not named."""
    defaults = _defaults(name)
    given = defaults | dict(zip(defaults, args, strict=False)) | kwargs
    graph, cutoff = given["G"], given.get("cutoff")
    if len(graph) < (_FEWEST_NODES_BREADTH_FIRST if _is_breadth_first(name, given) else _FEWEST_NODES):
        return "networkx is as fast on so small a graph"
    if name == "all_pairs_shortest_path_length" and cutoff is not None and cutoff <= _MOST_STEPS_FOR_NETWORKX:
        return "networkx is as fast over so few steps"
    if given.get("usebounds") is True and not graph.is_directed():
        return "networkx's bounds need few searches"
    if _searches(graph, given) <= _searches_to_convert(name, graph, given):
        return "networkx is as fast with so few searches"
    return True


@cache
def _defaults(name: str) -> dict[str, Any]:
    return {key: parameter.default for key, parameter in signature(getattr(nx, name)).parameters.items()}


def _is_weighted(given: dict[str, Any]) -> bool:
    return given.get("weight") is not None or given.get("distance") is not None


def _is_breadth_first(name: str, given: dict[str, Any]) -> bool:
    """Whether networkx would only count steps, by its plainest search."""
    has_own_method = any(word in name for word in ("betweenness", "floyd", "dijkstra", "bellman"))
    return not (has_own_method or _is_weighted(given)) and given.get("method") in (None, "unweighted")


def _searches(graph: Any, given: dict[str, Any]) -> int:
    """From how many nodes networkx would search."""
    counts = [len(graph) if given.get("k") is None else given["k"]]
    for nodes in (given.get(name) for name in ("u", "v", "nbunch", "sources")):
        if nodes in graph:
            counts.append(1)
        elif isinstance(nodes, Sized):
            counts.append(len(nodes))
    return int(min(counts))


def _searches_to_convert(name: str, graph: Any, given: dict[str, Any]) -> float:
    if not _is_breadth_first(name, given):
        return _WEIGHTED_SEARCHES if _is_weighted(given) else _COUNTING_SEARCHES
    degree = sum(len(others) for _, others in graph.adjacency()) / len(graph)
    return _BREADTH_FIRST_SEARCHES_A_DEGREE * max(degree, 1)
