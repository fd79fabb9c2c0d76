"""The answers that have several parts."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._display import COLUMNS, ROWS, Preview, Shown, counted
from ._labels import Labels, pandas


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Solution(Shown):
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
    _labels: Labels

    def to_frame(self, long: bool = False) -> Any:
        """The distances, with a row for each origin. With `long`, a row for each pair, with its second costs."""
        origins, destinations = self._labels.origins(), self._labels.destinations()
        if not long:
            return pandas().DataFrame(self.distances, origins, destinations)
        rows, columns = np.indices(self.distances.shape).reshape(2, -1)
        along = None if self.along is None else self.along.reshape(len(rows), *self.along.shape[2:])
        pairs = {"origin": origins[rows], "destination": destinations[columns], "distance": self.distances.ravel()}
        return self._labels.frame(pairs, along)

    def _preview(self) -> Preview:
        labels, (rows, columns) = self._labels, self.distances.shape
        title = f"{counted(rows, 'origin')} x {counted(columns, 'destination')}, by {self.method}"
        shown = list(zip(labels.first(labels.targets)[:COLUMNS], self.distances.T, strict=False))
        more = [("...", ["..."] * ROWS)] if columns > COLUMNS else []
        table = [("origin", labels.first(labels.sources)), *shown, *more]
        return Preview(f"{title} on {self.device or 'the host'}", table, rows)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Routes(Shown):
    """A shortest route for each of some pairs. A pair with no route has no edges and no nodes.

    Attributes:
        distance: Each route's length, or infinity.
        along: Its sums of the second costs, with a column for each if there are several. None if the network has none.
        flat_edges: Every route's edges, by their numbers, one route after another.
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
    _labels: Labels

    def __len__(self) -> int:
        return len(self.distance)

    def edges(self, pair: int) -> NDArray[np.intp]:
        """The numbers of one route's edges, in order."""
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

    def _preview(self) -> Preview:
        labels = self._labels
        pairs = {"origin": labels.first(labels.sources), "destination": labels.first(labels.targets)}
        pairs |= {"distance": list(self.distance[:ROWS]), "edges": list(np.diff(self.edge_starts[: ROWS + 1]))}
        return Preview(counted(len(self), "pair"), labels.with_along(pairs, self.along).items(), len(self))

    def _span(self, starts: NDArray[np.intp], pair: int) -> slice:
        if not -len(self) <= pair < len(self):
            raise IndexError(f"there is no pair {pair} among {len(self)}")
        return slice(starts[pair % len(self)], starts[pair % len(self) + 1])


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Within(Shown):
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
    _labels: Labels

    def __len__(self) -> int:
        return len(self.distance)

    def to_scipy(self) -> Any:
        """A `scipy.sparse.csr_array` that stores these pairs, those at a distance of 0 included."""
        from scipy.sparse import csr_array

        starts = np.searchsorted(self.row, np.arange(self.shape[0] + 1))
        return csr_array((self.distance, self.column, starts), self.shape, copy=True)

    def to_frame(self, long: bool = True) -> Any:
        """A row for each pair."""
        origins, destinations = self._labels.origins()[self.row], self._labels.destinations()[self.column]
        return self._labels.frame({"origin": origins, "destination": destinations, "distance": self.distance})

    def _preview(self) -> Preview:
        labels, rows, columns = self._labels, self.row[:ROWS], self.column[:ROWS]
        origins = labels.first(rows if labels.sources is None else labels.sources[rows])
        destinations = labels.first(columns if labels.targets is None else labels.targets[columns])
        pairs = {"origin": origins, "destination": destinations, "distance": self.distance}
        title = f"{counted(len(self), 'pair')} in reach, of {self.shape[0]:,} x {self.shape[1]:,}"
        return Preview(title, pairs.items(), len(self))


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Betweenness(Shown):
    """How many pairs' shortest routes use each node and each edge.

    Attributes:
        nodes: A number for each of `Network.nodes`. A route does not count for its own ends.
        edges: A number for each edge, as the edges were given.
    """

    nodes: NDArray[np.float64]
    edges: NDArray[np.float64]
    _labels: Labels
    # The edges' sources and targets, or None for the cells of a matrix.
    _ends: tuple[NDArray[Any], NDArray[Any]] | None

    def to_frame(self, long: bool = False, *, edges: bool = False) -> Any:
        """A row for each node or, with `edges`, for each edge with its ends. `long` makes a column of the index."""
        if edges:
            ends = self._ends or np.indices((len(self.nodes), len(self.nodes))).reshape(2, -1)
            sources, targets = map(self._labels.named, ends)
            frame = self._labels.frame({"source": sources, "target": targets, "betweenness": self.edges})
            frame.index.name = "edge"
        else:
            frame = pandas().DataFrame({"betweenness": self.nodes}, self._labels.named(None, "node"))
        return frame.reset_index() if long else frame

    def _preview(self) -> Preview:
        highest = np.argsort(-self.nodes, kind="stable")[:ROWS]
        title = f"{counted(len(self.nodes), 'node')} and {counted(len(self.edges), 'edge')}; the highest nodes first"
        table = {"node": self._labels.first(highest), "betweenness": self.nodes[highest]}
        return Preview(title, table.items(), len(self.nodes))


class _ShownTuple(Shown):
    """The rest are tuples, which can be unpacked. Their labels are no part of the tuple, so `_replace` drops them."""

    _labels: Labels

    def __repr__(self) -> str:
        return Shown.__repr__(self) if hasattr(self, "_labels") else super(Shown, self).__repr__()

    def _repr_html_(self) -> str | None:
        return super()._repr_html_() if hasattr(self, "_labels") else None


class _Statistics(NamedTuple):
    reachable: NDArray[np.int64]
    total: NDArray[Any]
    longest: NDArray[Any]


class Statistics(_ShownTuple, _Statistics):
    """A tuple that sums up each origin's distances to the other destinations that it reaches.

    Attributes:
        reachable: How many there are.
        total: Their sum.
        longest: The largest, or NaN if there is none.
    """

    def to_frame(self, long: bool = False) -> Any:
        """A row for each origin, which is the index or, with `long`, a column."""
        frame = pandas().DataFrame(self._asdict(), self._labels.origins())
        return frame.reset_index() if long else frame

    def _preview(self) -> Preview:
        table = {"origin": self._labels.first(self._labels.sources), **self._asdict()}
        return Preview(counted(len(self.total), "origin"), table.items(), len(self.total))


class _Nearest(NamedTuple):
    origin: Any
    distance: NDArray[Any]


class Nearest(_ShownTuple, _Nearest):
    """A tuple with each destination's nearest origin. With `k`, both parts are arrays of k columns, nearest first.

    Attributes:
        origin: A list with that node, or None if no origin reaches the destination.
        distance: The distance from it, or infinity.
    """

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

    def _preview(self) -> Preview:
        table: dict[str, Any] = {"destination": self._labels.first(self._labels.targets)}
        if self.distance.ndim == 1:
            table |= self._asdict()
        else:
            for rank in range(min(self.distance.shape[1], COLUMNS // 2)):
                table |= {f"origin {rank + 1}": self.origin[:, rank], f"distance {rank + 1}": self.distance[:, rank]}
        ranks = f", each with its {self.distance.shape[1]} nearest" if self.distance.ndim == 2 else ""
        return Preview(counted(len(self.distance), "destination") + ranks, table.items(), len(self.distance))


class _Edges(NamedTuple):
    sources: NDArray[np.int32]
    targets: NDArray[np.int32]
    costs: NDArray[Any]
    along: NDArray[np.float64] | None


class Edges(_ShownTuple, _Edges):
    """A tuple with a network's directed edges.

    Attributes:
        sources: The position in `Network.nodes` of the node that each leaves.
        targets: That of the node that each enters.
        costs: In int64 if all are whole numbers, and otherwise in float64.
        along: The second costs, with a column for each if there are several, or None.
        rows: Each edge's number, which the two ways of a two-way edge share. It is no part of the tuple.
    """

    rows: NDArray[np.intp]

    def to_frame(self, long: bool = True) -> Any:
        """A row for each directed edge."""
        ends = {"source": self._labels.named(self.sources), "target": self._labels.named(self.targets)}
        return self._labels.frame({"edge": self.rows, **ends, "cost": self.costs}, self.along)

    def _preview(self) -> Preview:
        ends = {"source": self._labels.first(self.sources), "target": self._labels.first(self.targets)}
        table = self._labels.with_along({"edge": self.rows, **ends, "cost": self.costs}, self.along)
        return Preview(counted(len(self.costs), "directed edge"), table.items(), len(self.costs))


# So that help() and pickles use their public names.
for _answer in (Solution, Routes, Within, Betweenness, Statistics, Nearest, Edges):
    _answer.__module__ = "clkit"
