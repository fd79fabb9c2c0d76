"""How central nodes and edges are."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._answers import Betweenness
from ._asking import Asking
from ._progress import Progress, with_bar


class Centrality(Asking):
    """Part of `Network`, whose documentation has the arguments that these share."""

    @with_bar
    def betweenness(
        self,
        sources: Any = None,
        targets: Any = None,
        limit: float | None = np.inf,
        *,
        method: str = "auto",
        place: str = "auto",
        progress: Progress = None,
    ) -> Betweenness:
        """The `Betweenness` of nodes and edges: the `loads` of one trip between each pair that has a route.

        It is not normalised, as in igraph. If every edge is two-way it is halved, so that each pair counts once. A
        node that `sources` or `targets` repeats counts once.
        """
        query = self._query(sources, targets, limit, method, place, progress)
        nodes, edges = self._here().betweenness(query)
        return Betweenness(nodes=nodes, edges=edges, _labels=self._labels(query), _ends=self._here().ends())

    @with_bar
    def closeness(
        self,
        sources: Any = None,
        targets: Any = None,
        limit: float | None = np.inf,
        *,
        method: str = "auto",
        place: str = "auto",
        progress: Progress = None,
    ) -> NDArray[np.float64]:
        """For each origin, the number of other destinations that it reaches, over the sum of the distances to them.

        It is 0 where that sum is. Negative costs are refused. For distances to each node, ask the `reversed` network.
        """
        return self._here().closeness(self._query(sources, targets, limit, method, place, progress))

    @with_bar
    def harmonic(
        self,
        sources: Any = None,
        targets: Any = None,
        limit: float | None = np.inf,
        *,
        method: str = "auto",
        place: str = "auto",
        progress: Progress = None,
    ) -> NDArray[np.float64]:
        """As `closeness`, but it gives the sum of 1 / d over each origin's distances d that are above 0."""
        return self._here().harmonic(self._query(sources, targets, limit, method, place, progress))
