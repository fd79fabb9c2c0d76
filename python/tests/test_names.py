"""Whatever is public stays for good, so no name may become so by accident."""

import clkit


def test_only_these_names_are_public():
    def public(holder):
        return " ".join(name for name in dir(holder) if not name.startswith("_"))

    assert public(clkit) == (
        "Betweenness Demand Device DeviceArray DeviceError Edges Nearest NegativeCycleError Network Rotation Routes "
        "Solution Statistics UnknownNodeError Within add csgraph devices fwht read_graph testing to_device transpose"
    )
    assert public(clkit.Network) == (
        "accessibility betweenness blocks closeness components cost edges ends_only estimate from_edges harmonic loads "
        "nearest nodes notes number_type pairs prepare read_demand reversed route routes solve statistics table "
        "to_dask with_costs within"
    )
    assert public(clkit.DeviceArray) == "copy device dtype nbytes ndim shape size wait"
    assert public(clkit.csgraph) == "NegativeCycleError bellman_ford dijkstra floyd_warshall johnson shortest_path"
    assert public(clkit.testing) == "assert_close"
