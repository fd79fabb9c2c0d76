#!/usr/bin/env python3
"""Times distance tables beside SciPy, NetworKit and RoutingKit, and checks that all agree on the first row.

Each time runs from edges in memory to a table in memory, preparation included. A peer answers a sample of the origins,
and that part of its time is scaled to all of them.
"""

import argparse
import math
import multiprocessing
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SAMPLED_ORIGINS = 50
# RoutingKit's order blows up on graphs that are not like roads.
MOST_SECONDS = 40


@dataclass(frozen=True)
class Job:
    file: Path
    matrix: Any
    sources: list[int]
    targets: list[int]

    @staticmethod
    def parse(text: str) -> "Job":
        from scipy.io import mmread
        from scipy.sparse import csr_array

        file, shape = text.rsplit(":", 1)
        matrix = csr_array(mmread(file), dtype=float)
        nodes = matrix.shape[0]
        counts = [nodes if count == "all" else int(count) for count in shape.split("x")]
        sources, targets = ([index * (nodes // count) for index in range(count)] for count in counts)
        return Job(Path(file), matrix, sources, targets)


# A peer prepares a job, and returns what finds the rows of some origins.
Rows = Callable[[list[int]], Any]


def scipy_dijkstra(job: Job) -> Rows:
    from scipy.sparse.csgraph import dijkstra

    return lambda sources: dijkstra(job.matrix, indices=sources)[:, job.targets]


def networkit_spsp(job: Job) -> Rows:
    import networkit
    import numpy as np

    edges = job.matrix.tocoo()
    ends = (edges.row.astype(np.uint64), edges.col.astype(np.uint64))
    graph = networkit.GraphFromCoo((edges.data, ends), n=job.matrix.shape[0], weighted=True, directed=True)

    def rows(sources: list[int]) -> Any:
        search = networkit.distance.SPSP(graph, sources)
        search.run()
        distances = search.getDistances(asarray=True)[:, job.targets]
        return np.where(distances < sys.float_info.max, distances, np.inf)

    return rows


def routingkit_cch(job: Job) -> Rows:
    """It takes only integers, so fractional costs are scaled and rounded."""
    import numpy as np
    import routingkit_cch as routingkit

    edges = job.matrix.tocoo()
    scale = 1.0 if (edges.data == edges.data.round()).all() else 1e5 / edges.data.mean()
    tails, heads = edges.row.tolist(), edges.col.tolist()
    hierarchy = routingkit.CCH(routingkit.compute_order_degree(job.matrix.shape[0], tails, heads), tails, heads, False)
    metric = routingkit.CCHMetric(hierarchy, (edges.data * scale).round().astype(int).tolist())
    query = routingkit.CCHOneToMany(metric, job.targets)
    return lambda sources: np.array([query.distances_from(source) for source in sources], dtype=float) / scale


PEERS = {"SciPy": scipy_dijkstra, "NetworKit": networkit_spsp, "RoutingKit": routingkit_cch}


def time_peer(name: str, job: Job) -> tuple[float, float]:
    """The least of two times, and the sum of the first row."""
    sample = job.sources[:: math.ceil(len(job.sources) / SAMPLED_ORIGINS)]
    times = []
    for _ in range(2):
        started = time.perf_counter()
        rows = PEERS[name](job)
        prepared = time.perf_counter()
        first_row = rows(sample)[0]
        times.append(prepared - started + (time.perf_counter() - prepared) * len(job.sources) / len(sample))
    return min(times), math.fsum(distance for distance in first_row if math.isfinite(distance))


def compare(timer: Path, job: Job) -> str:
    command = [str(timer), str(job.file), str(len(job.sources)), str(len(job.targets))]
    seconds, method, first_row = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    line = f"{job.file.stem:12}{len(job.sources):6} x {len(job.targets):<8}{float(seconds):8.3f} s {method:15}"
    for name in PEERS:
        # In a process of its own, which can be stopped.
        with multiprocessing.Pool(1) as pool:
            try:
                theirs, their_row = pool.apply_async(time_peer, (name, job)).get(MOST_SECONDS)
            except multiprocessing.TimeoutError:
                line += f"{name}: over {MOST_SECONDS // 2} s to prepare; "
                continue
        if not math.isclose(their_row, float(first_row), rel_tol=1e-4 if name == "RoutingKit" else 1e-11):
            sys.exit(f"{job.file}: the first row sums to {first_row}, and to {their_row} by {name}")
        line += f"{name}: {theirs:.3g} s, {theirs / float(seconds):.1f}x; "
    return line.removesuffix("; ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="+", metavar="FILE.mtx:ROWSxCOLUMNS", help="either number may be `all`")
    parser.add_argument("--timer", type=Path, required=True, help="the time_tables example, built for release")
    args = parser.parse_args()
    for job in args.jobs:
        print(compare(args.timer, Job.parse(job)), flush=True)


if __name__ == "__main__":
    main()
