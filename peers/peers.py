#!/usr/bin/env python3
"""Times clkit and the libraries that do the same jobs, in one run, and prints the ratios.

It needs only a built clkit. A peer that is not installed is named and passed over.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import cpu
import nvidia_gpu
import opencl
from timing import Case, Peer, wall_seconds


@dataclass(frozen=True)
class Row:
    case: str
    peer: str
    peer_seconds: float
    clkit_seconds: float


@dataclass(frozen=True)
class Clkit:
    binary: Path
    device: str

    def json(self, *arguments: str | Path) -> Any:
        command = [self.binary, *arguments, "--json", "--device", self.device]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(f"clkit {arguments[0]} failed:\n{done.stdout}{done.stderr}")
        return json.loads(done.stdout)


def criterion_peers(folder: Path) -> Iterator[Peer]:
    """The medians that benches/crates.rs left."""
    for description in sorted(folder.glob("**/new/benchmark.json")):
        names = json.loads(description.read_text())
        nanoseconds = json.loads(description.with_name("estimates.json").read_text())["median"]["point_estimate"]

        def seconds(_: Case, nanoseconds: float = nanoseconds) -> float:
            return nanoseconds / 1e9

        yield Peer(names["group_id"], (names["function_id"],), seconds)


def peers_for(device: dict[str, Any]) -> list[Peer]:
    if device["kind"] == "cpu":
        return [*cpu.PEERS, opencl.peer(device["name"], ("add/f32/67108864", "transpose/f32/8000x8000"))]
    clblast_cases = ("add/f32/268435456", "transpose/f32/16384x16384", "transpose/f32/4194304x64")
    return [*nvidia_gpu.PEERS, opencl.peer(device["name"], clblast_cases)]


def compare(clkit: Clkit, peers: list[Peer], filters: list[str]) -> list[Row]:
    theirs = []
    for peer in peers:
        cases = [case for case in peer.cases if not filters or any(text in case for text in filters)]
        try:
            theirs += [(case, peer.name, peer.seconds(Case(case))) for case in cases]
        except ImportError as missing:
            print(f"passed over {peer.name}: {missing}", file=sys.stderr)
    if not theirs:
        return []
    ours = {case["id"]: case["seconds"] for case in clkit.json("bench", *(case for case, _, _ in theirs))["cases"]}
    return [Row(case, name, seconds, ours[case]) for case, name, seconds in sorted(theirs) if ours[case]]


def compare_on_graph(clkit: Clkit, graph: Path) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        ours = wall_seconds(lambda: clkit.json("apsp", graph, "--predecessors", Path(folder, "predecessors.npy")))
    return Row(f"clkit apsp {graph.name} --predecessors", "SciPy dijkstra", cpu.scipy_dijkstra(graph), ours)


def print_table(device_name: str, rows: list[Row]) -> None:
    print(f"{device_name}\n\n{'case':40}{'peer':26}{'peer, ms':>12}{'clkit, ms':>12}{'ratio':>9}")
    for row in rows:
        times = f"{1e3 * row.peer_seconds:12.3f}{1e3 * row.clkit_seconds:12.3f}"
        print(f"{row.case:40}{row.peer:26}{times}{row.peer_seconds / row.clkit_seconds:8.2f}x")
    print("\nA ratio above 1 means that clkit is faster.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filters", nargs="*", metavar="FILTER", help="compare the cases whose id contains one of these")
    parser.add_argument("--clkit", type=Path, default="clkit", help="the clkit binary, if it is not on the PATH")
    parser.add_argument(
        "--device", default=os.getenv("CLKIT_DEVICE", ""), help="as for clkit (default: the best device)"
    )
    parser.add_argument("--graph", type=Path, metavar="FILE.gr", help="also time clkit apsp against SciPy's Dijkstra")
    parser.add_argument("--criterion", type=Path, metavar="FOLDER", help="where the Rust peers' results are")
    parser.add_argument("--json", action="store_true", help="print JSON")
    args = parser.parse_args()

    clkit = Clkit(args.clkit.resolve() if args.clkit.is_file() else args.clkit, args.device)
    device = next((device for device in clkit.json("devices")["devices"] if device["selected"]), None)
    if device is None:
        parser.error(f"no device matches {args.device!r}")
    peers = peers_for(device) + (list(criterion_peers(args.criterion)) if args.criterion else [])
    rows = compare(clkit, peers, args.filters) + ([compare_on_graph(clkit, args.graph)] if args.graph else [])
    if not rows:
        sys.exit("nothing was compared")
    if args.json:
        print(json.dumps({"schema": 1, "device": device["name"], "rows": [asdict(row) for row in rows]}, indent=2))
    else:
        print_table(device["name"], rows)


if __name__ == "__main__":
    main()
