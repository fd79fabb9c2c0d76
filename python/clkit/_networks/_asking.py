"""What every question needs of a network."""

import os
from collections.abc import Hashable
from typing import Any

import numpy as np

from .. import _native
from ._graphs import Graph
from ._labels import Labels
from ._nodes import Nodes
from ._progress import Progress, as_report
from ._query import Query, Settings


class Asking:
    """A compiled network, and what the user calls its nodes and its second costs."""

    _compiled: _native.Network
    _settings: Settings
    _nodes: Nodes
    _along_names: tuple[Hashable, ...] | None = None
    # Lets a Dask worker recognise a network that it has prepared.
    _token: str

    def _graph(self) -> Graph:
        return Graph(*self._compiled.graph())

    def _here(self) -> _native.Network:
        """The compiled network, made again in a forked child."""
        if self._compiled.process != os.getpid():
            # What the parent prepared may hold its driver's objects, or locks that only its threads would release.
            self._compiled = self._graph().compile(self._settings)
        return self._compiled

    def _query(
        self,
        sources: Any,
        targets: Any,
        limit: float | None,
        method: str = "auto",
        place: str = "auto",
        progress: Progress = None,
    ) -> Query:
        rows = None if sources is None else self._nodes.positions(sources, "sources")
        columns = None if targets is None else self._nodes.positions(targets, "targets")
        if isinstance(limit, np.float32):
            # A distance of 0.7 from a float32 table is a little less than 0.7, and must still be within itself.
            limit = max(float(limit), float(str(limit)))
        return Query(rows, columns, None if limit == np.inf else limit, method, place, as_report(progress))

    def _labels(self, query: Query) -> Labels:
        return Labels(self._nodes, query.sources, query.targets, self._along_names)
