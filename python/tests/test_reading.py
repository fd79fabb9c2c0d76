import gzip
import io

import pytest

import clkit

LINKS = "from;to;minutes;km\nQuay;Mill;4;1\nMill;Zoo;2,5;2\nQuay;Zoo;closed;9\n"


def test_keywords_are_the_commands_flags(tmp_path):
    path = tmp_path / "links.csv.gz"
    path.write_bytes(gzip.compress(LINKS.encode()))
    roads = clkit.read_graph(path, weight="minutes", along=4, missing=["closed", -1], undirected=True, sort_nodes=True)
    assert roads.nodes == ["Mill", "Quay", "Zoo"]
    solution = roads.solve("Zoo", "Quay")
    assert (solution.distances.item(), solution.along.item()) == (6.5, 3)
    assert roads.notes


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("a,b,cost\n7,-3,1\n-3,12,1\n", [7, -3, 12]),
        ("a,b,cost\n007,3,1\n3,12,1\n", ["007", "3", "12"]),
        ("p sp 3 2\na 1 2 1\na 2 3 1\n", [1, 2, 3]),
    ],
)
def test_whole_numbers_stay_numbers(text, nodes):
    network = clkit.read_graph(io.StringIO(text))
    assert network.nodes == nodes == network.route(nodes[0], nodes[2])
    assert network.table(nodes[:1], nodes[1:]).tolist() == [[1, 2]]
    assert clkit.read_graph(io.BytesIO(text.encode()), ends_only=[nodes[1]]).route(nodes[0], nodes[2]) is None


def test_doubts_and_errors_name_keywords(tmp_path):
    with pytest.warns(clkit.GraphWarning, match="pass missing=-1"):
        clkit.read_graph(io.StringIO(",x,y\nx,0,-1\ny,3,0\n"), format="table")
    with pytest.raises(ValueError, match='weight="speed"'):
        clkit.read_graph(io.StringIO(LINKS), weight="speed")
    with pytest.raises(ValueError, match="duplicates.*min, last, error"):
        clkit.read_graph(io.StringIO(LINKS), duplicates="max")
    for value in ("minutes", None):
        with pytest.raises(TypeError, match="'wieght'"):
            clkit.read_graph(io.StringIO(LINKS), wieght=value)
    with pytest.raises(FileNotFoundError, match="absent.csv"):
        clkit.read_graph(tmp_path / "absent.csv")
