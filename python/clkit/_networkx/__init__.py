"""clkit is a networkx backend: pass `backend="clkit"`, or set `NETWORKX_BACKEND_PRIORITY=clkit`.

It serves these, with networkx's arguments and results, but for the rounding of floats:

- `floyd_warshall`, `floyd_warshall_numpy` and `floyd_warshall_predecessor_and_distance`;
- `all_pairs_shortest_path_length`, `all_pairs_dijkstra_path_length` and `all_pairs_bellman_ford_path_length`;
- `betweenness_centrality`, `edge_betweenness_centrality` and their `_subset` forms;
- `closeness_centrality`, `harmonic_centrality`, `eccentricity`, `diameter`, `radius`, `wiener_index` and
  `average_shortest_path_length`.

Unless clkit is named, networkx keeps what it does as fast: small graphs, few origins, steps in dense graphs and
`usebounds=True`. It also keeps what clkit declines, for which naming clkit raises `NotImplementedError`:

- a weight that is a function, NaN, or neither an integer nor a float, and integers whose magnitudes sum to 2^62;
- negative weights, except in Bellman-Ford and Floyd-Warshall, and a negative cycle in the latter;
- infinite weights, except in `floyd_warshall` and `floyd_warshall_numpy`;
- in betweenness, weights of 0, and ties that networkx would not split evenly: those between rounded sums of floats,
  and any in `edge_betweenness_centrality_subset` unless all nodes are targets. `Network.betweenness` takes all these.
"""

from typing import Any

from ._betweenness import (
    betweenness_centrality,
    betweenness_centrality_subset,
    edge_betweenness_centrality,
    edge_betweenness_centrality_subset,
)
from ._choice import can_run, should_run
from ._distances import closeness_centrality, diameter, eccentricity, harmonic_centrality, radius, wiener_index
from ._paths import (
    all_pairs_bellman_ford_path_length,
    all_pairs_dijkstra_path_length,
    all_pairs_shortest_path_length,
    average_shortest_path_length,
    floyd_warshall,
    floyd_warshall_numpy,
    floyd_warshall_predecessor_and_distance,
)


def convert_from_nx(graph: Any, *_: Any, **__: Any) -> Any:
    """Each call reads the graph itself. That is little beside n² results, and a cached copy could be stale."""
    return graph


def convert_to_nx(result: Any, *_: Any, **__: Any) -> Any:
    return result
