"""Counting shortest routes only where networkx would find the same ones.

networkx ties two routes if their sums are the same float. Where sums are rounded that depends on the order of adding,
which no other method can follow.
"""

import math

import numpy as np
from numpy.typing import NDArray

from .._networks._answers import Betweenness
from ._converted import Converted

Positions = NDArray[np.int64] | None

# Whole numbers that sum to less than 2 to this power are added exactly, by networkx and by clkit.
_EXACT_BITS = 50
# The bounds of a unit, as shares of the longest distance. The finer is still 64 times what one addition can round by.
_FINEST_UNIT, _COARSEST_UNIT = 2.0**-47, 2.0**-42
_NUDGE_IN_UNITS = 1000


def decline_miscounted_weights(graph: Converted) -> None:
    if not ((graph.costs > 0) & (graph.costs < np.inf)).all():
        raise NotImplementedError("networkx counts routes properly only if every weight is finite and above 0")
    if {np.float16, np.float32} & graph.weight_types:
        raise NotImplementedError("networkx would add these weights in less than 64 bits")


def whole_costs(graph: Converted) -> NDArray[np.int64] | None:
    """Whole numbers whose routes tie just as the weights' do in networkx, if there are such."""
    costs = graph.costs
    if (costs == costs[:1]).all():
        return np.ones(len(costs), np.int64)
    _, bits = math.frexp(costs.sum())
    if costs.dtype.kind == "i":
        return costs if bits <= _EXACT_BITS else None
    scaled = np.ldexp(costs, _EXACT_BITS - bits)
    if (scaled % 1).any() or not scaled.all():
        return None
    whole: NDArray[np.int64] = scaled.astype(np.int64) // np.gcd.reduce(scaled.astype(np.int64))
    return whole


def betweenness_without_ties(graph: Converted, sources: Positions, targets: Positions) -> Betweenness:
    """Declines if any pair has two shortest routes that tie, or nearly.

    Each cost is nudged at random, and then the opposite way. Two routes that nearly tie change places.
    """
    longest = max(filter(None, graph.network.statistics(sources, targets, exact=True).longest), default=None)
    if longest is None:
        return graph.network.betweenness(sources, targets)
    # No route takes an edge that is dearer than this. Costs whose sum is exact can be solved by the faster methods.
    shares = np.minimum(graph.costs / longest, 2)
    units = np.rint(shares / np.clip(shares.sum() / 2**_EXACT_BITS, _FINEST_UNIT, _COARSEST_UNIT)).astype(np.int64)
    if (units > _NUDGE_IN_UNITS).all():
        nudges = np.random.default_rng(0).integers(-_NUDGE_IN_UNITS, _NUDGE_IN_UNITS, len(units))
        one, other = (graph.network.with_costs(units + sign * nudges).betweenness(sources, targets) for sign in (1, -1))
        # With no ties, the counts are whole numbers.
        if np.allclose(one.edges, other.edges, rtol=0, atol=0.25):
            return one
    raise NotImplementedError("networkx would not split the routes that tie evenly; Network.betweenness does")
