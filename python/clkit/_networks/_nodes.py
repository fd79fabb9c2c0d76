"""What the user calls the nodes, and their positions."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from numbers import Real
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from .. import _native
from . import _columns

# Looking for similar names among more would hold up the error.
_MOST_NAMES_SEARCHED = 50_000


class UnknownNodeError(KeyError, IndexError, ValueError):
    """No node has this name. A node is a key, an index or a plain argument, so any of those errors catches this one."""

    __module__ = "clkit"

    def __str__(self) -> str:
        # KeyError would put the message in quotes.
        return str(self.args[0])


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

    def __len__(self) -> int:
        return len(self.names)

    def __reduce__(self) -> Any:
        return Nodes, (self.names,)

    @classmethod
    def listed(cls, names: Iterable[Hashable]) -> "Nodes":
        """Checks the names that a user gave."""
        if isinstance(names, range) and names.step == 1 and abs(names.start) < _columns.LARGEST_EXACT_FLOAT:
            return cls(names)
        nodes = cls(tuple(_columns.names(names, "nodes")))
        if len(nodes._positions) < len(nodes):
            raise ValueError(f"nodes lists {Counter(nodes.names).most_common(1)[0][0]!r} more than once")
        for row, name in enumerate(nodes.names):
            if is_missing(name):
                raise ValueError(f"a node's name is missing in row {row} of nodes: it is {name!r}")
        return nodes

    def __contains__(self, node: Any) -> bool:
        return self._find(node) is not None

    @cached_property
    def as_list(self) -> list[Any]:
        return _ReadOnlyList(self.names)

    def named(self, positions: NDArray[Any]) -> NDArray[np.object_]:
        """The names at some positions, with None for a negative one."""
        if len(self) > positions.size:
            found = (self.names[at] if at >= 0 else None for at in positions.ravel().tolist())
            return np.fromiter(found, object, positions.size).reshape(positions.shape)
        names = np.fromiter((*self.names, None), object, len(self) + 1)
        return names[np.where(positions >= 0, positions, len(self))]

    def as_column(self, positions: NDArray[np.intp]) -> NDArray[Any]:
        """The names at some positions: as integers if the nodes are numbered, and otherwise as objects."""
        return positions + self.names.start if isinstance(self.names, range) else self.named(positions)

    def position(self, node: Any) -> int:
        position = self._find(node)
        if position is None:
            raise UnknownNodeError(self._unknown(node))
        return position

    def is_one(self, nodes: Any) -> bool:
        """Whether an argument is one node, and not several."""
        if isinstance(nodes, tuple):
            return self._find(nodes) is not None
        return isinstance(nodes, str | bytes) or not isinstance(nodes, Iterable) or getattr(nodes, "ndim", 1) == 0

    def positions(self, nodes: Any, what: str) -> NDArray[np.uintp]:
        """The positions of one node, of several, or of those that a mask marks."""
        if self.is_one(nodes):
            nodes = [nodes.item() if isinstance(nodes, np.ndarray) else nodes]
        if getattr(nodes, "ndim", 1) != 1:
            raise ValueError(f"{what} must be a list or a vector of nodes, not of shape {nodes.shape}")
        if isinstance(self.names, range) and (numbers := _columns.integers(nodes)) is not None:
            if numbers.size == 0 or (self.names.start <= int(numbers.min()) and int(numbers.max()) < self.names.stop):
                return (numbers - self.names.start).astype(np.intp, copy=False).view(np.uintp)
        names = _columns.plain_values(nodes)
        if self._is_mask(names):
            marks = self.rows_of(nodes if hasattr(nodes, "iloc") else names, f"{what} is a mask, which")
            return np.flatnonzero(marks).astype(np.uintp)
        return self.positions_of_names(names, what)

    def positions_of_column(self, column: Any, what: str) -> NDArray[np.uintp]:
        """The positions of a column of names, which is never taken for one node or for a mask."""
        numbers = _columns.integers(column)
        if numbers is not None:
            return self.positions(numbers, what)
        return self.positions_of_names(_columns.names(column, what), what)

    def positions_of_names(self, names: list[Any], what: str) -> NDArray[np.uintp]:
        found = list(map(self._find if isinstance(self.names, range) else self._positions.get, names))
        if None in found:
            found = [self._find(name) if at is None else at for name, at in zip(names, found, strict=True)]
        if None in found:
            row = found.index(None)
            raise UnknownNodeError(self._unknown(names[row], f" in row {row} of {what}"))
        return np.array(found, np.uintp)

    def rows_of(self, values: Any, what: str) -> NDArray[Any]:
        """An array with a row for each node. Rows with labels go to the nodes that they name, and the rest get 0."""
        labels = None
        advice = '; to name its nodes, make them its index, as in set_index("node")' if hasattr(values, "iloc") else ""
        if isinstance(values, Mapping):
            labels, values = list(values), list(values.values())
        elif hasattr(values, "iloc") and is_labelled(values.index):
            labels = values.index.tolist()
        rows = _columns.array(values, what)
        if labels is None:
            if rows.shape[:1] != (len(self),):
                raise ValueError(
                    f"{what} must have a row for each of the {len(self)} nodes, not the shape {rows.shape}{advice}"
                )
            return rows
        try:
            positions = self.positions_of_names(labels, "the labels")
        except UnknownNodeError as error:
            # A filtered frame's index is what is left of its row numbers.
            if advice and values.index.name is None and values.index.dtype.kind == "i":
                raise UnknownNodeError(f"{error}{advice}") from None
            raise
        if len(np.unique(positions)) < len(positions):
            repeated = self.names[Counter(positions.tolist()).most_common(1)[0][0]]
            raise ValueError(f"{what} has more than one row for the node {repeated!r}")
        in_order = np.zeros((len(self), *rows.shape[1:]), rows.dtype)
        in_order[positions] = rows
        return in_order

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        return {name: position for position, name in enumerate(self.names)}

    @cached_property
    def _texts(self) -> tuple[_native.Names, dict[int, str]] | None:
        """The names that are text as a file's reader has them, unless it could not tell them all apart."""
        texts = [name for name in self.names if isinstance(name, str)]
        try:
            names = _native.Names(texts, False, False, False)
        except ValueError:
            return None
        return (names, dict(zip(names.nodes, texts, strict=True))) if len(names) == len(texts) else None

    def _find(self, node: Any) -> int | None:
        if isinstance(self.names, range):
            return int(node) - self.names.start if is_whole(node) and int(node) in self.names else None
        position = self._positions.get(node)
        if position is None and isinstance(node, str) and self._texts is not None:
            names, spellings = self._texts
            fitting = names.position(node)
            return None if fitting is None else self._positions[spellings[fitting]]
        return position

    def _is_mask(self, values: list[Any]) -> bool:
        are_truths = bool(values) and all(isinstance(value, bool | np.bool_) for value in values)
        return are_truths and not (isinstance(self.names, tuple) and bool in map(type, self.names))

    def _unknown(self, node: Any, where: str = "") -> str:
        import difflib

        message = f"there is no node {node!r}{where}"
        if isinstance(self.names, range) and self.names:
            return f"{message}; the nodes are {self.names[0]} to {self.names[-1]}"
        texts = {str(name): name for name in self.names[:_MOST_NAMES_SEARCHED]}
        similar = [repr(texts[text]) for text in difflib.get_close_matches(str(node), texts)]
        return f"{message}; did you mean {' or '.join(similar)}?" if similar else message


def is_whole(name: Any) -> bool:
    return type(name) is int or (isinstance(name, Real) and math.isfinite(name) and name % 1 == 0)


def is_missing(name: Any) -> bool:
    try:
        return name is None or bool(name != name)
    except TypeError:
        # pandas.NA is neither equal nor unequal.
        return True


def is_labelled(index: Any) -> bool:
    """Whether an index of pandas' is another than the default."""
    return index.name is not None or (getattr(index, "start", None), getattr(index, "step", None)) != (0, 1)
