import os
import signal

import numpy as np
import pytest
from distributed import Client, LocalCluster, as_completed, futures_of
from numpy.testing import assert_allclose
from scipy.sparse import csgraph

import clkit


def test_blocks_of_rows_on_threads():
    network = clkit.Network.from_edges(["a", "b", "c"], ["b", "c", "d"], [1, 2, 3])
    table = network.to_dask(["c", "a", "b"], ["d", "a"], block_rows=2)
    assert table.chunks == ((2, 1), (2,))
    assert table.compute(scheduler="threads").tolist() == [[3, np.inf], [6, 0], [5, np.inf]]
    assert network.to_dask([], dtype=np.float32).compute(scheduler="sync").shape == (0, 4)
    with pytest.raises(KeyError):
        network.to_dask(["e"])


def test_a_cluster_survives_a_killed_worker_and_prepares_once_a_worker(random_graph):
    def record_networks():
        import time

        from clkit._networks import _dask

        unpack, prepared_for, _dask.made = _dask._unpacked, _dask._SHELF.prepared_for, []
        _dask._unpacked = lambda job: _dask.made.append(job.settings.threads) or unpack(job)
        # Slow blocks, so that the kill comes in mid-run on any machine.
        _dask._SHELF.prepared_for = lambda job: time.sleep(0.1) or prepared_for(job)

    def threads_of_networks():
        from clkit._networks import _dask

        return getattr(_dask, "made", None)

    graph = random_graph(600)
    options = {"n_workers": 2, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        client.run(record_networks)
        (_, victim), (survivor, _) = client.run(os.getpid).items()
        table = clkit.Network(graph).to_dask(block_rows=20).persist()
        blocks = futures_of(table)
        finished = as_completed(blocks)
        for _ in range(4):
            next(finished)
        os.kill(victim, signal.SIGKILL)
        assert not all(block.done() for block in blocks)

        assert_allclose(table.compute(), csgraph.dijkstra(graph), rtol=1e-12)
        assert client.run(threads_of_networks, workers=[survivor]) == {survivor: [1]}
