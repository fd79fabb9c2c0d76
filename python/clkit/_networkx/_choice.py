"""Which calls to leave to networkx."""

from collections.abc import Sized
from functools import cache
from inspect import signature
from typing import Any

import networkx as nx

_FEWEST_NODES = 16
_MOST_STEPS_FOR_NETWORKX = 2
# Converting a graph takes about as long as this many of networkx's searches.
_BREADTH_FIRST_SEARCHES = 12
_DIJKSTRA_SEARCHES = 4
_COUNTING_SEARCHES = 4


def can_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    if any(callable(argument) for argument in (*args, *kwargs.values())):
        return "a weight that is a function is not supported"
    return True


def should_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    """Whether clkit would be faster. networkx asks only where this backend is not named."""
    given = dict(zip(_parameters(name), args, strict=False)) | kwargs
    graph, cutoff = given["G"], given.get("cutoff")
    if len(graph) < _FEWEST_NODES:
        return "networkx is as fast on so small a graph"
    if name == "all_pairs_shortest_path_length" and cutoff is not None and cutoff <= _MOST_STEPS_FOR_NETWORKX:
        return "networkx is as fast over so few steps"
    if given.get("usebounds") is True and not graph.is_directed():
        return "networkx's bounds need few searches"
    if _searches(graph, given) <= _searches_to_convert(name, given):
        return "networkx is as fast from so few nodes"
    return True


@cache
def _parameters(name: str) -> list[str]:
    return list(signature(getattr(nx, name)).parameters)


def _searches(graph: Any, given: dict[str, Any]) -> int:
    """From how many nodes networkx would search."""
    counts = [len(graph) if given.get("k") is None else given["k"]]
    for nodes in (given.get(name) for name in ("u", "v", "nbunch", "sources")):
        if nodes in graph:
            counts.append(1)
        elif isinstance(nodes, Sized):
            counts.append(len(nodes))
    return int(min(counts))


def _searches_to_convert(name: str, given: dict[str, Any]) -> int:
    if "betweenness" in name:
        return _COUNTING_SEARCHES
    is_weighted = given.get("weight") is not None or given.get("distance") is not None
    return _DIJKSTRA_SEARCHES if is_weighted else _BREADTH_FIRST_SEARCHES
