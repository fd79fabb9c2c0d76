"""The nodes that two columns of names stand for."""

from collections.abc import Hashable
from itertools import chain
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _native
from . import _columns
from ._nodes import Nodes, is_missing, is_whole


class Matching(NamedTuple):
    """The keywords that say which names are one node."""

    exact: bool
    loose: bool
    numeric: bool


class Ends(NamedTuple):
    nodes: Nodes
    sources: NDArray[Any]
    targets: NDArray[Any]


def among(nodes: Nodes, sources: Any, targets: Any) -> Ends:
    """The ends of edges between nodes that the user has listed."""
    ends = Ends(nodes, nodes.positions_of_column(sources, "sources"), nodes.positions_of_column(targets, "targets"))
    _check_lengths(ends.sources, ends.targets)
    return ends


def of_edges(sources: Any, targets: Any, matching: Matching) -> Ends:
    """The ends of edges, and the nodes that they name: in order of value if all are whole, and else as they appear."""
    first_numbers, second_numbers = _columns.integers(sources), _columns.integers(targets)
    if first_numbers is not None and second_numbers is not None:
        return _numbered(first_numbers, second_numbers)

    starts, ends = _columns.names(sources, "sources"), _columns.names(targets, "targets")
    _check_lengths(starts, ends)
    spellings = list(dict.fromkeys(chain.from_iterable(zip(starts, ends, strict=True))))
    if any(map(is_missing, spellings)):
        row = next(row for row, pair in enumerate(zip(starts, ends, strict=True)) if any(map(is_missing, pair)))
        raise ValueError(f"a node's name is missing in row {row}, from {starts[row]!r} to {ends[row]!r}")

    names, name_of = _settled(spellings, matching)
    position_of = {name: position for position, name in enumerate(names)}
    position_of |= {spelling: position_of[name] for spelling, name in name_of.items()}
    first, second = (np.fromiter(map(position_of.__getitem__, column), np.int64) for column in (starts, ends))
    return Ends(Nodes(tuple(names)), first, second)


def _check_lengths(sources: Any, targets: Any) -> None:
    if len(sources) != len(targets):
        raise ValueError(f"there are {len(sources)} sources and {len(targets)} targets")


def _numbered(sources: NDArray[np.int64], targets: NDArray[np.int64]) -> Ends:
    _check_lengths(sources, targets)
    numbers, positions = np.unique(np.concatenate([sources, targets]), return_inverse=True)
    span = range(int(numbers[0]), int(numbers[-1]) + 1) if len(numbers) else range(0)
    nodes = Nodes(span if span.stop - span.start == len(numbers) else tuple(numbers.tolist()))
    return Ends(nodes, positions[: len(sources)], positions[len(sources) :])


def _settled(spellings: list[Any], matching: Matching) -> tuple[list[Any], dict[str, Hashable]]:
    """The nodes' names in order, and the name that each text stands for."""
    texts = [spelling for spelling in spellings if isinstance(spelling, str)]
    matched = _native.Names(texts, *matching)
    names: list[Any] = matched.names()
    nodes = matched.nodes
    # A node with one spelling keeps it, so that it still joins to the user's tables.
    for text, node, count in zip(texts, nodes, np.bincount(np.array(nodes, np.intp))[nodes].tolist(), strict=True):
        if count == 1:
            names[node] = text
    name_of = {text: names[node] for text, node in zip(texts, nodes, strict=True)}
    if len(texts) == len(spellings):
        return names, name_of

    name_of |= _texts_of_numbers(texts, spellings, matching)
    names = list(dict.fromkeys(name_of.get(spelling, spelling) for spelling in spellings))
    return sorted(names) if all(map(is_whole, names)) else names, name_of


def _texts_of_numbers(texts: list[str], spellings: list[Any], matching: Matching) -> dict[str, Any]:
    """The texts that are one node with a number. pandas reads a column as text if one name in it is no number."""
    numbers: dict[Any, Any] = {number: number for number in spellings if isinstance(number, Real)} if texts else {}
    twins = {text: numbers[value] for text in texts if (value := _as_number(text)) in numbers}
    if matching.numeric:
        return twins
    if twins and not matching.exact:
        text, number = next(iter(twins.items()))
        raise ValueError(
            f"{number!r} and {text!r} could be one node or two; "
            "if they are one, pass numeric_names=True; if they are two, pass exact_names=True"
        )
    return {}


def _as_number(text: str) -> float | None:
    for parse in (int, float):
        try:
            return parse(text)
        except ValueError:
            continue
    return None
