"""The answers that have several parts.

Each has `to_frame`, which gives a pandas data frame with the nodes' names. With `long`, that has plain columns and a
row for each fact, ready to join or to group.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._labels import Labels, pandas


@dataclass(frozen=True, eq=False, kw_only=True)
class Solution:
    """A distance table, and what was found with it.

    Attributes:
        distances: As `Network.table` gives them.
        along: The second costs summed along each route, in the same shape. Several columns of them add a last axis.
            None if the network has none.
        predecessors: For each origin and every node, the position of the node before it on the route, or -9999. None
            unless they were asked for.
        method: The method that ran.
        device: The name of the device that it ran on, or None for the host.
    """

    distances: NDArray[Any]
    along: NDArray[np.float64] | None
    predecessors: NDArray[np.int32] | None
    method: str
    device: str | None
    _labels: Labels = field(repr=False)

    def to_frame(self, long: bool = False) -> Any:
        """The distances, with a row for each origin. With `long`, a row for each pair, with its second costs."""
        origins, destinations = self._labels.origins(), self._labels.destinations()
        if not long:
            return pandas().DataFrame(self.distances, origins, destinations)
        rows, columns = np.indices(self.distances.shape).reshape(2, -1)
        along = None if self.along is None else self.along.reshape(len(rows), *self.along.shape[2:])
        pairs = {"origin": origins[rows], "destination": destinations[columns], "distance": self.distances.ravel()}
        return self._labels.frame(pairs, along)


@dataclass(frozen=True, eq=False, kw_only=True)
class Routes:
    """A shortest route for each of some pairs. A pair with no route has no edges and no nodes.

    Attributes:
        distance: Each route's length, or infinity.
        along: Its sums of the second costs, with a column for each if there are several. None if the network has none.
        flat_edges: Every route's edges, one route after another, as rows of the edges that the network was given.
        edge_starts: Where each route starts among those, and where the last ends.
        flat_nodes: Every route's nodes, with both ends, as positions in `Network.nodes`.
        node_starts: Where each route starts among those, and where the last ends.
    """

    distance: NDArray[Any]
    along: NDArray[np.float64] | None
    flat_edges: NDArray[np.intp]
    edge_starts: NDArray[np.intp]
    flat_nodes: NDArray[np.int32]
    node_starts: NDArray[np.intp]
    _labels: Labels = field(repr=False)

    def __len__(self) -> int:
        return len(self.distance)

    def edges(self, pair: int) -> NDArray[np.intp]:
        """The edges of one route in order, as rows of the edges that the network was given."""
        return self.flat_edges[self._span(self.edge_starts, pair)]

    def nodes(self, pair: int) -> list[Any]:
        """The names of one route's nodes in order, with both ends."""
        return list(self._labels.nodes.named(self.flat_nodes[self._span(self.node_starts, pair)]))

    def to_frame(self, long: bool = False) -> Any:
        """A row for each pair. With `long`, a row for each edge of each route, with its ends as they are travelled."""
        origins, destinations = self._labels.origins(), self._labels.destinations()
        if not long:
            pairs = {"origin": origins, "destination": destinations, "distance": self.distance}
            return self._labels.frame(pairs, self.along)
        pair = np.repeat(np.arange(len(self)), np.diff(self.edge_starts))
        step = np.arange(len(pair)) - self.edge_starts[pair]
        left, entered = (self._labels.named(self.flat_nodes[self.node_starts[pair] + step + end]) for end in (0, 1))
        steps = {"pair": pair, "origin": origins[pair], "destination": destinations[pair], "step": step}
        return self._labels.frame(steps | {"edge": self.flat_edges, "source": left, "target": entered})

    def _span(self, starts: NDArray[np.intp], pair: int) -> slice:
        if not -len(self) <= pair < len(self):
            raise IndexError(f"there is no pair {pair} among {len(self)}")
        return slice(starts[pair % len(self)], starts[pair % len(self) + 1])


@dataclass(frozen=True, eq=False, kw_only=True)
class Within:
    """The pairs that are in reach, by row and then by column. A node reaches itself.

    Attributes:
        row: Each pair's origin, as a position in `sources`.
        column: Its destination, as a position in `targets`.
        distance: The distance from the one to the other.
        shape: The shape that the whole table would have.
    """

    row: NDArray[np.intp]
    column: NDArray[np.intp]
    distance: NDArray[Any]
    shape: tuple[int, int]
    _labels: Labels = field(repr=False)

    def __len__(self) -> int:
        return len(self.distance)

    def to_scipy(self) -> Any:
        """A `scipy.sparse.csr_array` that stores these pairs, those at a distance of 0 included."""
        from scipy.sparse import csr_array

        starts = np.searchsorted(self.row, np.arange(self.shape[0] + 1))
        return csr_array((self.distance, self.column, starts), self.shape, copy=True)

    def to_frame(self, long: bool = True) -> Any:
        """A row for each pair, which is long already."""
        origins, destinations = self._labels.origins()[self.row], self._labels.destinations()[self.column]
        return self._labels.frame({"origin": origins, "destination": destinations, "distance": self.distance})


# The rest are tuples, which can be unpacked. Their labels are no part of the tuple.


class _Statistics(NamedTuple):
    reachable: NDArray[np.int64]
    total: NDArray[Any]
    longest: NDArray[Any]


class Statistics(_Statistics):
    """For each origin, its distances to the destinations that it reaches, other than itself.

    Attributes:
        reachable: How many there are.
        total: Their sum.
        longest: The largest, or NaN if there is none.
    """

    _labels: Labels

    def to_frame(self, long: bool = False) -> Any:
        """A row for each origin, which is the index or, with `long`, a column."""
        frame = pandas().DataFrame(self._asdict(), self._labels.origins())
        return frame.reset_index() if long else frame


class _Nearest(NamedTuple):
    origin: Any
    distance: NDArray[Any]


class Nearest(_Nearest):
    """For each destination, the nearest origin. With `k`, both parts are arrays of k columns, the nearest first.

    Attributes:
        origin: A list with that node, or None if no origin reaches the destination.
        distance: The distance from it, or infinity.
    """

    _labels: Labels

    def to_frame(self, long: bool = False) -> Any:
        """A row for each destination and, with `k`, each rank from 1. Those are the index or, with `long`, columns."""
        keys: dict[str, Any] = {"destination": self._labels.destinations()}
        origins = self.origin
        if self.distance.ndim == 2:
            rows, ranks = np.indices(self.distance.shape).reshape(2, -1)
            keys, origins = {"destination": keys["destination"][rows], "rank": ranks + 1}, list(origins.ravel())
        # Beside a None, pandas would make floats of whole numbers.
        origins = pandas().Series(origins, dtype=object if None in origins else None)
        frame = self._labels.frame(keys | {"origin": origins, "distance": self.distance.ravel()})
        return frame if long else frame.set_index(list(keys))


class _Edges(NamedTuple):
    sources: NDArray[np.int32]
    targets: NDArray[np.int32]
    costs: NDArray[Any]
    along: NDArray[np.float64] | None


class Edges(_Edges):
    """A network's directed edges.

    Attributes:
        sources: The position in `Network.nodes` of the node that each leaves.
        targets: That of the node that each enters.
        costs: In int64 if all are whole numbers, and otherwise in float64.
        along: The second costs, with a column for each if there are several, or None.
        rows: The row of the edges that the network was given, which the two ways of a two-way edge share. It is no
            part of the tuple.
    """

    rows: NDArray[np.intp]
    _labels: Labels

    def to_frame(self, long: bool = True) -> Any:
        """A row for each directed edge, which is long already."""
        ends = {"source": self._labels.named(self.sources), "target": self._labels.named(self.targets)}
        return self._labels.frame({"edge": self.rows, **ends, "cost": self.costs}, self.along)


# So that help() and pickles use their public names.
for _answer in (Solution, Routes, Within, Statistics, Nearest, Edges):
    _answer.__module__ = "clkit"
