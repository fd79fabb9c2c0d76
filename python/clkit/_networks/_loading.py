"""Loading trips on edges."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _native
from . import _demand
from ._asking import Asking
from ._demand import Demand
from ._files import File, Source, is_file
from ._progress import Progress, with_bar


class Loading(Asking):
    """Part of `Network`, whose documentation has the arguments that these share."""

    @with_bar
    def loads(
        self,
        demand: Any,
        sources: Any = None,
        targets: Any = None,
        *,
        each_way: bool = False,
        return_unrouted: bool = False,
        limit: float | None = np.inf,
        method: str = "auto",
        place: str = "auto",
        progress: Progress = None,
    ) -> Any:
        """An array with the trips on each edge, when each pair's demand splits evenly over its shortest routes.

        Args:
            demand: A dense or sparse matrix of `sources` by `targets`. Or it names its own nodes, as a `Demand`, a list
                of (origin, destination, amount) tuples, a mapping or series with pairs as keys, a data frame with
                nodes as labels, one with the columns "origin" and "destination" (or "from" and "to") and the amounts,
                or a file.
            each_way: Give two columns, as `with_costs` takes: the trips from each edge's source, and those back.
            return_unrouted: Also return the `Demand` that has no route within `limit`. Otherwise that is a
                `ValueError`, which names the first pair.

        Amounts are finite, and 0 or more. Where edges cost 0, only the shortest routes with the fewest of those count.
        `along` is ignored, and negative costs and `method="floyd-warshall"` are refused.
        """
        query = self._query(sources, targets, limit, method, place, progress)
        if is_file(demand):
            demand = self._trips_in(Source.of(demand, {}, "loads")._replace(advice="network.read_demand(file, {})"))
        amounts, query = _demand.laid_out(demand, self._nodes, query)
        loads, unrouted = self._here().loads(query, amounts, bool(each_way), bool(return_unrouted))
        return (loads, self._named_trips(*unrouted)) if return_unrouted else loads

    def read_demand(
        self, file: File, *, amount: str | int | None = None, decimal: str | None = None, encoding: str | None = None
    ) -> Demand:
        """Reads trips between its nodes: TNTP's trips, rows of origin, destination and amount, or a labelled matrix.

        `amount` is the column of amounts, where several could be. `decimal` and `encoding` are as in `read_graph`.
        """
        source = Source.of(file, {"amount": amount, "decimal": decimal, "encoding": encoding}, "read_demand")
        return self._trips_in(source)

    def _trips_in(self, source: Source) -> Demand:
        return self._named_trips(*_native.read_demand(source, self._spelt_nodes()))

    def _named_trips(self, origins: NDArray[np.intp], destinations: NDArray[np.intp], amounts: Any) -> Demand:
        return Demand(self._nodes.as_column(origins), self._nodes.as_column(destinations), amounts)

    def _spelt_nodes(self) -> tuple[int, int] | list[str]:
        """The first number and the count of nodes that are numbered, or else every name as text."""
        names = self._nodes.names
        if isinstance(names, range) and names.start >= 0:
            return names.start, len(names)
        texts = list(map(str, names))
        if len(set(texts)) < len(texts):
            twice = Counter(texts).most_common(1)[0][0]
            raise ValueError(f"two nodes are both written as {twice!r}, so a file cannot tell them apart")
        return texts
