#!/usr/bin/env python3
"""Times betweenness and loads beside igraph and NetworKit, and checks each edge's number against igraph's.

A job of all destinations is betweenness; any other loads one trip for each pair. Each time runs from edges in memory to
a number for each edge, preparation included. A peer answers a sample of the origins, and its time is scaled to all.
igraph uses one core. NetworKit uses all, and can choose neither origins nor destinations, so it draws its own sample
and counts nodes only. Costs are rounded to whole numbers above 0, since the peers take no other ties as we do.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from tables import Job

SAMPLED_ORIGINS = 48
# What a cost of average size becomes, if costs have fractions.
AVERAGE_COST = 100_000


def with_whole_costs(matrix: Any) -> Any:
    edges = matrix.tocoo(copy=True)
    scale = 1 if (edges.data % 1 == 0).all() else AVERAGE_COST / edges.data.mean()
    edges.data = (edges.data * scale).round().clip(min=1).astype(int)
    return edges


def clkit(timer: Path, file: Path, origins: int, destinations: int, question: str) -> tuple[float, str, list[float]]:
    command = [str(timer), str(file), str(origins), str(destinations), question]
    seconds, method, *loads = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split()
    return float(seconds), method, list(map(float, loads))


def igraph_loads(edges: Any, sources: list[int], targets: list[int]) -> tuple[float, list[float]]:
    import igraph

    ends = list(zip(edges.row.tolist(), edges.col.tolist(), strict=True))
    graph, costs = igraph.Graph(edges.shape[0], ends, directed=True), edges.data.tolist()
    started = time.perf_counter()
    loads = graph.edge_betweenness(weights=costs, sources=sources, targets=targets)
    return time.perf_counter() - started, loads


def networkit_seconds(edges: Any, origins: int) -> float:
    import networkit

    ends = (edges.row.astype("uint64"), edges.col.astype("uint64"))
    graph = networkit.GraphFromCoo((edges.data.astype(float), ends), n=edges.shape[0], weighted=True, directed=True)
    started = time.perf_counter()
    networkit.centrality.EstimateBetweenness(graph, origins, False, True).run()
    return time.perf_counter() - started


def compare(timer: Path, job: Job, scratch: Path) -> str:
    import numpy as np
    from scipy.io import mmwrite

    edges, file = with_whole_costs(job.matrix), scratch / "whole.mtx"
    mmwrite(file, edges, symmetry="general")
    nodes, origins, destinations = edges.shape[0], len(job.sources), len(job.targets)
    question = "betweenness" if destinations == nodes else "loads"
    seconds, method, _ = clkit(timer, file, origins, destinations, question)

    sampled = min(SAMPLED_ORIGINS, origins)
    igraph_seconds, expected = igraph_loads(edges, [at * (nodes // sampled) for at in range(sampled)], job.targets)
    if not np.allclose(clkit(timer, file, sampled, destinations, question)[2], expected, rtol=1e-9):
        sys.exit(f"{job.file}: the {question} of {sampled} origins and igraph's differ")

    peers = {"igraph": igraph_seconds, "NetworKit": networkit_seconds(edges, sampled)}
    scaled = {name: theirs * origins / sampled for name, theirs in peers.items()}
    ratios = "; ".join(f"{name}: {theirs:.3g} s, {theirs / seconds:.1f}x" for name, theirs in scaled.items())
    return f"{question:12}{job.file.stem:12}{origins:6} x {destinations:<8}{seconds:8.3f} s {method:15}{ratios}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="+", metavar="FILE.mtx:ORIGINSxDESTINATIONS", help="either may be `all`")
    parser.add_argument("--timer", type=Path, required=True, help="the time_loads example, built for release")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for job in args.jobs:
            print(compare(args.timer, Job.parse(job), Path(scratch)), flush=True)


if __name__ == "__main__":
    main()
