"""The questions that hold no table."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _columns
from ._answers import Nearest, Routes, Statistics, Within
from ._asking import Asking
from ._progress import Progress, with_bar
from ._query import Query, at_least_one, cost_type


class Questions(Asking):
    """Part of `Network`, whose documentation has the arguments that these share."""

    @with_bar
    def pairs(
        self,
        origins: Any,
        destinations: Any,
        *,
        dtype: DTypeLike = np.float64,
        limit: float | None = np.inf,
        method: str = "auto",
        place: str = "auto",
        progress: Progress = None,
    ) -> NDArray[Any]:
        """The distance from each origin to the destination in the same row. One node serves for every row."""
        query = self._with_pairs(self._query(None, None, limit, method, place, progress), origins, destinations)
        return self._here().pairs(query, cost_type(dtype, "dtype"))

    @with_bar
    def routes(
        self,
        origins: Any,
        destinations: Any,
        *,
        dtype: DTypeLike = np.float64,
        limit: float | None = np.inf,
        method: str = "auto",
        place: str = "auto",
        progress: Progress = None,
    ) -> Routes:
        """As `pairs`, but it gives `Routes`, with each route's edges, its nodes and its sums of `along`."""
        query = self._with_pairs(self._query(None, None, limit, method, place, progress), origins, destinations)
        distance, along, edges, edge_starts, nodes, node_starts = self._here().routes(query, cost_type(dtype, "dtype"))
        labels = self._labels(query)
        return Routes(
            distance=distance,
            along=labels.stacked(along),
            flat_edges=edges,
            edge_starts=edge_starts,
            flat_nodes=nodes,
            node_starts=node_starts,
            _labels=labels,
        )

    def route(
        self,
        source: Hashable,
        target: Hashable,
        *,
        limit: float | None = np.inf,
        method: str = "auto",
        place: str = "auto",
    ) -> list[Any] | None:
        """The nodes of a shortest route, with both ends, or None if there is none."""
        ends = self._nodes.position(source), self._nodes.position(target)
        found = self._here().route(*ends, self._query(None, None, limit, method, place))
        return None if found is None else [self._nodes.names[position] for position in found]

    @with_bar
    def within(
        self,
        limit: float,
        sources: Any = None,
        targets: Any = None,
        *,
        dtype: DTypeLike = np.float64,
        method: str = "auto",
        place: str = "auto",
        progress: Progress = None,
    ) -> Within:
        """The pairs `Within` the limit. Only those take memory."""
        query = self._query(sources, targets, limit, method, place, progress)
        rows, columns, distance = self._here().within(query, cost_type(dtype, "dtype"))
        shape = query.shape(len(self._nodes))
        return Within(row=rows, column=columns, distance=distance, shape=shape, _labels=self._labels(query))

    @with_bar
    def accessibility(
        self,
        values: Any,
        sources: Any = None,
        limit: float | None = np.inf,
        decay: str | None = None,
        rate: float | None = None,
        *,
        targets: Any = None,
        method: str = "auto",
        place: str = "auto",
        progress: Progress = None,
    ) -> NDArray[np.float64]:
        """For each of `sources`, the sum of the `values` at the nodes that it reaches, itself included.

        Args:
            values: A row for each node, with one number or several; the result has as many. In a mapping, or in a
                pandas object with its own index, the labels name the nodes, and any other node has 0.
            decay: What a value at the distance d counts for: None is all of it, "linear" is 1 - d / limit, and
                "exponential" is exp(-rate * d).
            targets: The only nodes whose values count.
        """
        amounts = _columns.floats(self._nodes.rows_of(values, "values"), "values")
        if amounts.ndim > 2:
            raise ValueError(f"values must have one column or several, not the shape {amounts.shape}")
        query = self._query(sources, targets, limit, method, place, progress)
        columns = _columns.plain(amounts if amounts.ndim == 2 else amounts[:, np.newaxis])
        if not np.isfinite(columns).all():
            row = np.argwhere(~np.isfinite(columns))[0, 0]
            raise ValueError(f"values is NaN or infinite for the node {self._nodes.names[row]!r}, in row {row}")
        sums = self._here().accessibility(query, columns, decay, rate)
        return sums.reshape(query.shape(len(self._nodes))[0], *amounts.shape[1:])

    @with_bar
    def nearest(
        self,
        sources: Any,
        targets: Any = None,
        k: int | None = None,
        *,
        dtype: DTypeLike = np.float64,
        limit: float | None = np.inf,
        method: str = "auto",
        place: str = "auto",
        progress: Progress = None,
    ) -> Nearest:
        """For each of `targets`, the `Nearest` of `sources`, or the `k` nearest.

        Where several are as near, the target itself wins, or else the first of them in `sources`. For travel to the
        sources, ask the `reversed` network.
        """
        query = self._query(sources, targets, limit, method, place, progress)
        count = 1 if k is None else at_least_one(k, "k")
        positions, distances = self._here().nearest(query, count, cost_type(dtype, "dtype"))
        origins = self._nodes.named(positions)
        found = Nearest(origins[:, 0].tolist(), distances[:, 0]) if k is None else Nearest(origins, distances)
        found._labels = self._labels(query)
        return found

    @with_bar
    def statistics(
        self,
        sources: Any = None,
        targets: Any = None,
        *,
        limit: float | None = np.inf,
        method: str = "auto",
        exact: bool = False,
        place: str = "auto",
        progress: Progress = None,
    ) -> Statistics:
        """Each origin's `Statistics`. No table is held.

        The sums and the largest are float64. With `exact` they are arrays of Python's numbers, so that a sum of whole
        numbers is never rounded, and have None in place of NaN.
        """
        query = self._query(sources, targets, limit, method, place, progress)
        counts, totals, longest = self._here().statistics(query)
        if not exact:
            rounded = next((far for far in longest if isinstance(far, int) and float(far) != far), None)
            if rounded is not None:
                raise OverflowError(f"float64 would round the distance {rounded}; pass exact=True")
        dtype = object if exact else np.float64
        found = Statistics(np.array(counts, np.int64), np.array(totals, dtype), np.array(longest, dtype))
        found._labels = self._labels(query)
        return found

    def components(self, *, strong: bool = True) -> NDArray[np.intp]:
        """Each node's strongly connected component or, if not `strong`, its weakly connected one.

        They are numbered from 0, in the order of their first nodes.
        """
        return self._here().components(bool(strong)).astype(np.intp)

    def _with_pairs(self, query: Query, origins: Any, destinations: Any) -> Query:
        starts, ends = self._nodes.positions(origins, "origins"), self._nodes.positions(destinations, "destinations")
        if self._nodes.is_one(origins):
            starts = starts.repeat(len(ends))
        elif self._nodes.is_one(destinations):
            ends = ends.repeat(len(starts))
        return query._replace(sources=starts, targets=ends)
