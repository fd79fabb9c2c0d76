"""Columns with one row an edge, from the user and back."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _columns
from ._answers import Edges
from ._graphs import Graph, is_sparse, ways
from ._labels import Labels


def costs_each_way(costs: Any, edges: int) -> tuple[NDArray[Any], NDArray[Any] | None]:
    """One column of costs, or two: from each edge's source, and back."""
    if is_sparse(costs) or isinstance(costs, Mapping):
        raise TypeError("costs must be a column with a row for each edge, such as a sparse matrix's tocoo().data")
    _, columns = _columns.several(costs, "costs")
    if len(columns) not in (1, 2) or columns[0].shape != (edges,):
        shape = np.shape(columns[0]) if len(columns) == 1 else np.shape(columns)[::-1]
        raise ValueError(f"costs must have a row for each of the {edges} edges, in one column or two, not {shape}")
    forward, *backward = (_columns.plain(_columns.costs(column)) for column in columns)
    return forward, backward[0] if backward else None


def second_costs(along: Any, edges: int) -> tuple[tuple[Hashable, ...] | None, list[NDArray[np.float64]]]:
    """The names of the columns, unless there is one bare column, and the columns."""
    names, columns = _columns.several(along, "along")
    for column in columns:
        if column.shape != (edges,):
            raise ValueError(f"along must have a row for each of the {edges} edges, and has a column of {column.shape}")
    return names, [_columns.floats(column, "along") for column in columns]


def two_way_marks(directed: Any) -> bool | NDArray[np.bool_]:
    """Which edges also run backwards: all, none, or as a column says."""
    if np.ndim(directed) == 0:
        return not directed
    marks = _columns.array(directed, "directed")
    if marks.dtype != np.bool_ or marks.ndim != 1:
        raise TypeError(f"directed must be True, False or one column of those, {_in_place_of_truths(marks)}")
    return ~marks


def _in_place_of_truths(marks: NDArray[Any]) -> str:
    if marks.ndim != 1:
        return f"not of the shape {marks.shape}"
    example = '"Yes"' if marks.dtype.kind in "OSUT" else "1"
    return f"and it begins {marks[:3].tolist()}; compare it with what means one-way, as in column == {example}"


def directed_edges(graph: Graph, labels: Labels) -> Edges:
    """The open ways of a graph's edges, by their sources, without the loops that cost zero or more."""
    sources, targets, costs, rows = ways(graph)
    kept = np.flatnonzero((sources != targets) | (costs < 0))
    kept = kept[np.argsort(sources[kept], kind="stable")]
    sources, targets = sources[kept].astype(np.int32), targets[kept].astype(np.int32)
    rows, costs = rows[kept], costs[kept]
    are_whole = costs.dtype.kind in "iu" or bool(np.all((costs % 1 == 0) & (abs(costs) < 2.0**63)))
    along = labels.stacked([column[rows] for column in graph.along])
    edges = Edges(sources, targets, costs.astype(np.int64 if are_whole else np.float64), along)
    edges.rows, edges._labels = rows, labels
    return edges
