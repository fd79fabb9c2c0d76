"""Finds the traffic at which no driver has a faster route, by Frank and Wolfe's method, from TNTP's files."""

import argparse

import numpy as np
from scipy.optimize import brentq

import clkit

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("network", help="TNTP's links")
parser.add_argument("trips", help="TNTP's trips")
parser.add_argument("--gap", type=float, default=1e-4, help="the relative gap to stop at [default: %(default)s]")
parser.add_argument("--flows", help="a CSV file for each link's flow and time")
arguments = parser.parse_args()

tntp = clkit.read_graph(arguments.network, along=["capacity", "b", "power"])
trips, edges = tntp.read_demand(arguments.trips), tntp.edges()
links = edges.to_frame()
capacity, b, power = np.asarray(edges.along).T
# Without the file's loops and closed links, so that edge i is row i of `links`.
roads = clkit.Network.from_edges(links.source, links.target, links.cost, nodes=tntp.nodes, ends_only=tntp.ends_only)


def times(flows: np.ndarray) -> np.ndarray:
    """The Bureau of Public Roads' curve."""
    return np.asarray(edges.costs * (1 + b * (flows / capacity) ** power))


def slope(step: float, flows: np.ndarray, change: np.ndarray) -> float:
    """It is 0 at the step that takes the flows closest to equilibrium."""
    return float(times(flows + step * change) @ change)


flows = roads.loads(trips)
for iteration in range(1, 100_000):
    now = times(flows)
    change = roads.with_costs(now).loads(trips) - flows
    # The share of all travel time that drivers could save on the routes that are fastest now.
    gap = -(now @ change) / (now @ flows) if now @ flows else 0
    print(f"iteration {iteration}: relative gap {gap:.2e}")
    if gap <= arguments.gap:
        break
    flows += change * (1 if slope(1, flows, change) <= 0 else brentq(slope, 0, 1, (flows, change)))

if arguments.flows:
    results = links[["edge", "source", "target"]].assign(flow=flows, time=times(flows))
    results.sort_values("edge").to_csv(arguments.flows, index=False)
