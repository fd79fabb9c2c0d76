"""The error for a negative cycle. It is SciPy's own class where SciPy is installed, so that either name catches both.

Ours also has the attributes `nodes`, which lists the cycle, and `total`.
"""

from typing import TYPE_CHECKING, Any

__all__ = ["NegativeCycleError"]


class NegativeCycleError(Exception):
    """The graph has a cycle of negative length, so no route through it is shortest."""

    __module__ = "clkit"

    nodes: list[Any]
    total: float


if not TYPE_CHECKING:
    try:
        from scipy.sparse.csgraph import NegativeCycleError  # noqa: F811
    except ImportError:
        pass
