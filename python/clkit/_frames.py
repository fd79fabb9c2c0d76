"""A pandas data frame as a network's matrix. It is known by its attributes, so that pandas is not imported."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._nodes import Nodes


def is_frame(matrix: Any) -> bool:
    return hasattr(matrix, "columns") and hasattr(matrix, "iloc")


def labels(frame: Any) -> list[Any]:
    """The nodes that its rows name."""
    return Nodes.listed(frame.index).as_list


def cells(frame: Any, nodes: list[Any]) -> NDArray[Any]:
    """Its values, with the rows and the columns both in the order of `nodes`."""
    rows, columns = frame.index.get_indexer_for(nodes), frame.columns.get_indexer_for(nodes)
    if frame.shape != (len(nodes), len(nodes)) or any((found < 0).any() for found in (rows, columns)):
        raise ValueError(
            f"a matrix's rows and columns must name the same nodes, but its {frame.shape[0]} rows begin with "
            f"{list(frame.index[:3])} and its {frame.shape[1]} columns with {list(frame.columns[:3])}; "
            "pass frame.to_numpy() to go by position, or use Network.from_edges for a list of edges"
        )
    return np.asarray(frame.iloc[rows, columns])
