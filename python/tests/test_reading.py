import ast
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
        ("a,b,cost\n7,12,1\n-3,7,1\n", [-3, 7, 12]),
        ("a,b,cost\n3,007,1\n007,12,1\n", ["3", "007", "12"]),
        ("p sp 3 2\na 1 2 1\na 2 3 1\n", [1, 2, 3]),
    ],
)
def test_whole_numbers_stay_numbers(text, nodes):
    network = clkit.read_graph(io.StringIO(text))
    assert network.nodes == nodes == network.route(nodes[0], nodes[2])
    assert network.table(nodes[:1], nodes[1:]).tolist() == [[1, 2]]
    assert clkit.read_graph(io.BytesIO(text.encode()), ends_only=[nodes[1]]).route(nodes[0], nodes[2]) is None


@pytest.mark.parametrize(
    ("text", "advice", "distance"),
    [
        ("from,to,w\nx,y,-1\nx,y,3\n", "missing=-1", 3),
        ("from,to,w\nx,y,-1\nx,y,3\n", "literal=-1", -1),
        (",x,y\nx,0,0\ny,3,0\n", "zero_is_missing=False", 0),
        (",x,y\nx,0,\ny,3,0\n", "undirected=True", 3),
        (",x,y\nx,0,2\ny,,0\n", "directed=True", 2),
        ("x,m,1\nM,y,2\nx,y,9\n", "loose_names=True", 3),
        ("x,NA,1\nNA,y,2\n", 'literal="NA"', 3),
        ("x,#1,1\n#1,y,2\n", "comments=False", 3),
    ],
)
def test_a_refusal_names_keywords_that_settle_it(text, advice, distance):
    with pytest.raises(ValueError, match=f"pass {advice}"):
        clkit.read_graph(io.StringIO(text))
    name, value = advice.split("=")
    assert clkit.read_graph(io.StringIO(text), **{name: ast.literal_eval(value)}).table("x", "y").item() == distance


def test_memory_and_number_type_reach_the_reader():
    with pytest.raises(MemoryError, match="this file"):
        clkit.read_graph(io.StringIO("a,b,1\n" * 100_000), memory=100_000)
    network = clkit.read_graph(io.StringIO("a,b,1.000000000000000001e18\n"), number_type="int64")
    assert network.table("a", "b", dtype="int64").item() == 10**18 + 1


def test_text_is_not_decoded_twice():
    text = """<?xml version="1.0" encoding="ISO-8859-1"?>
    <graphml><graph edgedefault="directed"><edge source="Köln" target="b"/></graph></graphml>"""
    for file in (io.StringIO(text), io.BytesIO(text.encode("latin1"))):
        assert clkit.read_graph(file).nodes == ["Köln", "b"]


def test_errors_name_keywords(tmp_path):
    with pytest.raises(ValueError, match='weight="speed"'):
        clkit.read_graph(io.StringIO(LINKS), weight="speed")
    with pytest.raises(ValueError, match="duplicates.*min, last, error"):
        clkit.read_graph(io.StringIO(LINKS), duplicates="max")
    for value in ("minutes", None):
        with pytest.raises(TypeError, match="'wieght'"):
            clkit.read_graph(io.StringIO(LINKS), wieght=value)
    with pytest.raises(FileNotFoundError, match="absent.csv"):
        clkit.read_graph(tmp_path / "absent.csv")
