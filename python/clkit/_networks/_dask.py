"""A distance table as a Dask array.

The edges are one key of the task graph, so they travel to each worker once. The worker's tasks share the network that
the first of them makes. It has one thread, so that the worker uses as many as it runs tasks.
"""

import os
import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _native
from ._columns import plain
from ._graphs import Graph, check_version
from ._query import Query, Settings

try:
    import dask
    import dask.array
except ImportError as error:
    raise ImportError('to_dask needs Dask: pip install "dask[array,distributed]"') from error

# A small table is still split, so that several workers have a share, but not into tasks that cost more than their work.
_WANTED_BLOCKS = 32
_FEWEST_ROWS = 64
_KEPT_NETWORKS = 4


class Job:
    """A whole table, as workers get it."""

    def __init__(self, graph: Graph, settings: Settings, network_token: str, query: Query, dtype: str) -> None:
        self.graph, self.settings, self.version = graph, settings._replace(threads=1), _native.__version__
        self.network_token, self.token = network_token, os.urandom(16).hex()
        self.query, self.dtype = query, dtype


class _Shelf:
    """The networks that this process last used, and the method and the place that each has prepared for each job."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.kept: dict[str, tuple[_native.Network, dict[str, tuple[str, str]]]] = {}

    def prepared_for(self, job: Job) -> tuple[_native.Network, Query]:
        with self.lock:
            is_kept = job.network_token in self.kept
            network, ways = self.kept.pop(job.network_token) if is_kept else (_unpacked(job), {})
            self.kept[job.network_token] = network, ways
            if len(self.kept) > _KEPT_NETWORKS:
                del self.kept[next(iter(self.kept))]
            if job.token not in ways:
                # One block alone might never pay for the method that suits the whole table.
                ways[job.token] = network.prepare(_aligned(job.query))
            return network, job.query.by(*ways[job.token])

    def clear(self) -> None:
        """A forked child can use neither its parent's lock nor its networks."""
        self.lock, self.kept = threading.Lock(), {}


_SHELF = _Shelf()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_SHELF.clear)


def shared_out(job: Job, most_rows: int) -> int:
    """The rows in a block, where the user has not said."""
    rows, _ = job.query.shape(job.graph.nodes)
    return min(most_rows, (rows // _WANTED_BLOCKS // _FEWEST_ROWS + 1) * _FEWEST_ROWS)


def table(job: Job, block_rows: int) -> Any:
    query, nodes = job.query, job.graph.nodes
    shared = dask.delayed(job, name=f"clkit-network-{job.token}", traverse=False)
    origins = dask.array.from_array(query.origins(nodes), chunks=block_rows, name=f"clkit-origins-{job.token}")
    return dask.array.blockwise(
        _block,
        "ij",
        origins,
        "i",
        shared,
        None,
        new_axes={"j": query.shape(nodes)[1]},
        meta=np.empty((0, 0), job.dtype),
        name=f"clkit-table-{job.token}",
    )


def _block(origins: NDArray[np.uintp], job: Job) -> NDArray[Any]:
    network, query = _SHELF.prepared_for(job)
    return network.table(_aligned(query._replace(sources=origins)), job.dtype, False)[0]


def _aligned(query: Query) -> Query:
    sources, targets = (None if nodes is None else plain(nodes) for nodes in query[:2])
    return query._replace(sources=sources, targets=targets)


def _unpacked(job: Job) -> _native.Network:
    check_version(job.version)
    return job.graph.compile(job.settings)
