"""The answers that have several parts."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


# No tuple, so that it can gain a part without breaking code that unpacks it.
@dataclass(frozen=True, eq=False, kw_only=True)
class Solution:
    """A distance table, and what was found with it.

    Attributes:
        distances: As `Network.table` gives them.
        along: The second costs summed along each route, in the same shape. None if the network has none.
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


class Statistics(NamedTuple):
    """For each origin, its distances to the destinations that it reaches, other than itself.

    Attributes:
        reachable: How many there are.
        total: Their sum.
        longest: The largest, or NaN if there is none.
    """

    reachable: NDArray[np.int64]
    total: NDArray[Any]
    longest: NDArray[Any]


class Nearest(NamedTuple):
    """For each destination, the nearest origin.

    Attributes:
        origin: That node, or None if no origin reaches the destination.
        distance: The distance from it, or infinity.
    """

    origin: list[Any]
    distance: NDArray[np.float64]


class Edges(NamedTuple):
    """A network's directed edges.

    Attributes:
        sources: The position in `Network.nodes` of the node that each leaves.
        targets: That of the node that each enters.
        costs: In int64 if all are whole numbers, and otherwise in float64.
        along: The second costs, or None.
    """

    sources: NDArray[np.int32]
    targets: NDArray[np.int32]
    costs: NDArray[Any]
    along: NDArray[np.float64] | None


# So that help() and pickles use their public names.
Solution.__module__ = Statistics.__module__ = Nearest.__module__ = Edges.__module__ = "clkit"
