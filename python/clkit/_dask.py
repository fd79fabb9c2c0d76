"""A distance table as a Dask array.

The edges are one key of the task graph, so they travel to each worker once. The worker's tasks share the network that
the first of them makes. It has one thread, so that the worker uses as many as it runs tasks.
"""

import os
import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._network import Network
from ._query import Query

try:
    import dask
    import dask.array
except ImportError as error:
    raise ImportError('to_dask needs Dask: pip install "dask[array,distributed]"') from error

# A small table is still split, so that several workers have a share, but not into tasks that cost more than their work.
_WANTED_BLOCKS = 32
_FEWEST_ROWS = 64
_KEPT_NETWORKS = 4


class _Job:
    """A whole table, as workers get it."""

    def __init__(self, network: Network, query: Query, dtype: np.dtype[Any]) -> None:
        self.state = network.__getstate__()
        self.state["settings"] = self.state["settings"]._replace(threads=1)
        self.network_token, self.token = network._token, os.urandom(16).hex()
        self.query, self.dtype = query, dtype


class _Shelf:
    """The networks that this process last used, and the jobs that each is prepared for."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.kept: dict[str, tuple[Network, set[str]]] = {}

    def prepared_for(self, job: _Job) -> Network:
        with self.lock:
            is_kept = job.network_token in self.kept
            network, jobs = self.kept.pop(job.network_token) if is_kept else (_unpacked(job), set())
            self.kept[job.network_token] = network, jobs
            if len(self.kept) > _KEPT_NETWORKS:
                del self.kept[next(iter(self.kept))]
            if job.token not in jobs:
                # One block alone might never pay for the method that suits the whole table.
                network._prepare(_aligned(job.query))
                jobs.add(job.token)
            return network

    def renew_lock(self) -> None:
        self.lock = threading.Lock()


_SHELF = _Shelf()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_SHELF.renew_lock)


def table(network: Network, query: Query, dtype: np.dtype[Any], block_rows: int, may_shrink: bool) -> Any:
    nodes = len(network._nodes.names)
    rows, columns = query.shape(nodes)
    if may_shrink:
        block_rows = min(block_rows, (rows // _WANTED_BLOCKS // _FEWEST_ROWS + 1) * _FEWEST_ROWS)
    # With no origins this takes no time, and a wrong argument is refused here and not on a worker.
    network._solve(query._replace(sources=np.zeros(0, np.uintp), method="dijkstra", place="host"), dtype)

    job = _Job(network, query, dtype)
    shared = dask.delayed(job, name=f"clkit-network-{job.token}", traverse=False)
    origins = dask.array.from_array(query.origins(nodes), chunks=block_rows, name=f"clkit-origins-{job.token}")
    return dask.array.blockwise(
        _block,
        "ij",
        origins,
        "i",
        shared,
        None,
        new_axes={"j": columns},
        meta=np.empty((0, 0), dtype),
        name=f"clkit-table-{job.token}",
    )


def _block(origins: NDArray[np.uintp], job: _Job) -> NDArray[Any]:
    return _SHELF.prepared_for(job)._solve(_aligned(job.query._replace(sources=origins)), job.dtype).distances


def _aligned(query: Query) -> Query:
    """Arrays that came in a message can start at any byte."""
    sources, targets = (None if nodes is None else np.require(nodes, requirements=["C", "A"]) for nodes in query[:2])
    return query._replace(sources=sources, targets=targets)


def _unpacked(job: _Job) -> Network:
    network = Network.__new__(Network)
    network.__setstate__(job.state)
    return network
