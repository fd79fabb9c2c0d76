"""Matrices, and pandas' data frames as matrices. A frame is known by its attributes, so that pandas is not imported."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _columns
from ._graphs import is_sparse
from ._nodes import Nodes


def is_frame(matrix: Any) -> bool:
    return hasattr(matrix, "columns") and hasattr(matrix, "iloc")


def labels(frame: Any) -> list[Any]:
    """The nodes that its rows name."""
    return Nodes.listed(frame.index).as_list


def matrix(given: Any, nodes: Nodes | None) -> Any:
    """A sparse matrix or an array."""
    if nodes is not None and is_frame(given):
        return _cells(given, nodes.as_list)
    if isinstance(given, list | tuple):
        return _columns.array(given, "the matrix")
    return given if is_sparse(given) else np.asanyarray(given)


def square(given: Any, nodes: Nodes) -> NDArray[Any]:
    """An array with a row and a column for each node, from one that may be flat."""
    cells, side = matrix(given, nodes), len(nodes)
    if is_sparse(cells) or cells.shape not in ((side, side), (side * side,)):
        raise ValueError(f"costs must be a dense matrix of {side} x {side}, as the network's was, not {cells.shape}")
    found: NDArray[Any] = cells.reshape(side, side)
    return found


def _cells(frame: Any, nodes: list[Any]) -> NDArray[Any]:
    """Its values, with the rows and the columns both in the order of `nodes`."""
    rows, columns = frame.index.get_indexer_for(nodes), frame.columns.get_indexer_for(nodes)
    if frame.shape != (len(nodes), len(nodes)) or any((found < 0).any() for found in (rows, columns)):
        raise ValueError(
            f"a matrix's rows and columns must name the same nodes, but its {frame.shape[0]} rows begin with "
            f"{list(frame.index[:3])} and its {frame.shape[1]} columns with {list(frame.columns[:3])}; "
            "pass frame.to_numpy() to go by position, or use Network.from_edges for a list of edges"
        )
    return np.asarray(frame.iloc[rows, columns])
