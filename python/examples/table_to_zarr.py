"""Writes the distances between all of a graph's nodes to a Zarr array, which may be far larger than memory.

Each worker holds the network and a few blocks of rows. For a cluster, the store must be one that all workers reach.
"""

import argparse

from dask.distributed import Client

import clkit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", help="a file in any format that clkit reads")
    parser.add_argument("store", help="the Zarr array to make")
    parser.add_argument("--scheduler", help="the address of a Dask cluster [default: workers on this machine]")
    arguments = parser.parse_args()

    table = clkit.read_graph(arguments.graph).to_dask(dtype="float32")
    with Client(arguments.scheduler) if arguments.scheduler else Client(dashboard_address=None):
        table.to_zarr(arguments.store)
    print(f"{table.shape[0]} x {table.shape[1]} distances, {table.nbytes / 2**30:.1f} GiB before compression")


if __name__ == "__main__":
    main()
