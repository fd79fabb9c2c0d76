"""What the user calls the nodes, and their positions."""

import warnings
from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import chain
from numbers import Real
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

# Looking for similar names among more would hold up the error.
_MOST_NAMES_SEARCHED = 50_000


class UnknownNodeError(KeyError, IndexError, ValueError):
    """No node has this name. A node is a key, an index or a plain argument, so any of those errors catches this one."""

    __module__ = "clkit"

    def __str__(self) -> str:
        # KeyError would put the message in quotes.
        return str(self.args[0])


class GraphWarning(UserWarning):
    """A file or an edge list may mean something other than what was read. The message says how to read it otherwise."""

    __module__ = "clkit"


class _ReadOnlyList(list[Any]):
    """Every caller gets the same one, so sorting it would mislabel their tables. Copies are plain lists."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("a network's nodes cannot be changed; change a copy, such as list(network.nodes)")

    append = clear = extend = insert = pop = remove = reverse = sort = _refuse
    __delitem__ = __iadd__ = __imul__ = __setitem__ = _refuse

    def __reduce__(self) -> Any:
        return list, (list(self),)


class Nodes:
    """Distinct names in order. A range stands for nodes that are numbered."""

    def __init__(self, names: range | tuple[Hashable, ...]) -> None:
        self.names = names

    @classmethod
    def listed(cls, names: Iterable[Hashable]) -> "Nodes":
        """Checks the names that a user gave."""
        nodes = cls(tuple(column_of_names(names, "nodes")))
        if len(nodes._positions) < len(nodes.names):
            raise ValueError(f"nodes lists {Counter(nodes.names).most_common(1)[0][0]!r} more than once")
        for name in nodes.names:
            if _is_missing(name):
                raise ValueError(f"a node's name is missing: it is {name!r}")
        return nodes

    @classmethod
    def of_edges(cls, sources: list[Any], targets: list[Any]) -> "Nodes":
        """The names at the ends of edges, as they first appear."""
        names = dict.fromkeys(chain.from_iterable(zip(sources, targets, strict=True)))
        if any(map(_is_missing, names)):
            row = next(
                row for row, ends in enumerate(zip(sources, targets, strict=True)) if any(map(_is_missing, ends))
            )
            raise ValueError(f"a node's name is missing in row {row}, from {sources[row]!r} to {targets[row]!r}")
        # pandas reads a column as text if one name in it is no number, and the other column perhaps not.
        if len(set(map(type, names))) > 1:
            twin = next((name for name in names if isinstance(name, Real) and _as_written(name) in names), None)
            if twin is not None:
                doubt = f"{twin!r} and {_as_written(twin)!r} are two nodes"
                warnings.warn(f"{doubt}; if they are one, give both columns one type", GraphWarning, stacklevel=3)
        return cls(tuple(names))

    @cached_property
    def as_list(self) -> list[Any]:
        return _ReadOnlyList(self.names)

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        return {name: position for position, name in enumerate(self.names)}

    def position(self, node: Any) -> int:
        position = self._find(node)
        if position is None:
            raise self._unknown(node)
        return position

    def positions(self, nodes: Any) -> NDArray[np.uintp]:
        """The positions of several nodes, or of one."""
        if isinstance(nodes, np.ndarray) and nodes.ndim == 0:
            nodes = nodes.item()
        is_one_name = isinstance(nodes, str | bytes) or (isinstance(nodes, tuple) and self._find(nodes) is not None)
        if is_one_name or not isinstance(nodes, Iterable):
            nodes = [nodes]
        if getattr(nodes, "ndim", 1) != 1:
            raise ValueError(f"nodes are given as a list or a vector, not in the shape {nodes.shape}")
        if isinstance(self.names, range):
            return self._numbered_positions(nodes, self.names)
        try:
            return np.fromiter(map(self._positions.__getitem__, plain_values(nodes)), np.uintp)
        except KeyError as error:
            raise self._unknown(error.args[0]) from None

    def _numbered_positions(self, nodes: Any, numbers: range) -> NDArray[np.uintp]:
        nodes = nodes if hasattr(nodes, "dtype") else list(nodes)
        array = np.asarray(nodes)
        if array.dtype.kind == "b":
            raise TypeError("nodes are given by number, not as a mask: use numpy.flatnonzero")
        are_integers = array.dtype.kind in "iu" and array.ndim == 1 and array.size > 0
        if are_integers and numbers.start <= int(array.min()) and int(array.max()) < numbers.stop:
            return array.astype(np.uintp) - np.uintp(numbers.start)
        return np.fromiter(map(self.position, plain_values(nodes)), np.uintp)

    def _find(self, node: Any) -> int | None:
        if not isinstance(self.names, range):
            return self._positions.get(node)
        is_known = isinstance(node, Real) and self.names.start <= float(node) < self.names.stop and node % 1 == 0
        return int(node) - self.names.start if is_known else None

    def _unknown(self, node: Any) -> UnknownNodeError:
        import difflib

        message = f"there is no node {node!r}"
        if isinstance(self.names, range) and self.names:
            return UnknownNodeError(f"{message}; the nodes are {self.names[0]} to {self.names[-1]}")
        texts = {str(name): name for name in self.names[:_MOST_NAMES_SEARCHED]}
        similar = [repr(texts[text]) for text in difflib.get_close_matches(str(node), texts)]
        return UnknownNodeError(f"{message}; did you mean {' or '.join(similar)}?" if similar else message)


def column_of_names(values: Any, what: str) -> list[Any]:
    check_is_column(values, what)
    if getattr(values, "ndim", 1) != 1:
        raise ValueError(f"{what} must be one column of names, not of shape {values.shape}")
    return plain_values(values)


def check_is_column(values: Any, what: str) -> None:
    """Text is refused, since a column's name would be taken letter by letter."""
    if isinstance(values, str | bytes) or np.isscalar(values) or values is None:
        raise TypeError(f"{what} must be a list or a column of values, not {values!r}")


def plain_values(values: Any) -> list[Any]:
    """A column as a list of Python's own objects, not NumPy's."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "mM":
        # `tolist` would turn nanoseconds into bare integers.
        return list(values)
    for method in ("tolist", "to_list", "to_pylist"):
        if hasattr(values, method):
            return list(getattr(values, method)())
    return list(values)


def _as_written(number: Any) -> str:
    return str(number).removesuffix(".0")


def _is_missing(name: Any) -> bool:
    try:
        return name is None or bool(name != name)
    except TypeError:
        # pandas.NA is neither equal nor unequal.
        return True
