"""What networkx asks of every backend when it is imported. So this file imports nothing."""

FUNCTIONS = (
    "all_pairs_bellman_ford_path_length",
    "all_pairs_dijkstra_path_length",
    "all_pairs_shortest_path_length",
    "average_shortest_path_length",
    "betweenness_centrality",
    "betweenness_centrality_subset",
    "closeness_centrality",
    "diameter",
    "eccentricity",
    "edge_betweenness_centrality",
    "edge_betweenness_centrality_subset",
    "floyd_warshall",
    "floyd_warshall_numpy",
    "floyd_warshall_predecessor_and_distance",
    "harmonic_centrality",
    "radius",
    "wiener_index",
)


def get_info() -> dict[str, object]:
    return {
        "backend_name": "clkit",
        "project": "clkit",
        "package": "clkit",
        "short_summary": "Shortest paths and centrality on every core, or on any OpenCL device.",
        "functions": {name: {} for name in FUNCTIONS},
    }
