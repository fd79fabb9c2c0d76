"""What networks and answers print, and the bar for progress."""

import io
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

import clkit


def answers(network):
    some = network.nodes[:20]
    return [
        network,
        network.solve(),
        network.routes(some, some[::-1]),
        network.within(2),
        network.within(2, some[::-1], some),
        network.statistics(),
        network.statistics(exact=True),
        network.nearest(some),
        network.nearest(some, k=5),
        network.edges(),
        network.betweenness(),
        network.loads(np.ones((len(some), len(some))), some, some, return_unrouted=True)[1],
    ]


def words(answer):
    return [line.split() for line in repr(answer).splitlines()]


def test_a_network_and_its_answers_print_their_names_and_numbers():
    roads = clkit.Network.from_edges(["Quay", "Mill"], ["Mill", "Zoo"], [4, 2.5], [True, False], along={"km": [1, 2]})
    assert repr(roads) == (
        "clkit.Network: 3 nodes and 3 directed edges\n"
        "edge  source  target  cost  cost back\n"
        "   0    Quay    Mill     4          -\n"
        "   1    Mill     Zoo   2.5        2.5"
    )
    assert words(roads.solve("Zoo"))[1:] == [["origin", "Quay", "Mill", "Zoo"], ["Zoo", "inf", "2.5", "0"]]
    assert words(roads.routes("Quay", "Zoo"))[2] == ["Quay", "Zoo", "6.5", "2", "3"]
    assert words(roads.within(3, ["Zoo"], ["Quay", "Mill"]))[2:] == [["Zoo", "Mill", "2.5"]]
    assert words(roads.nearest("Zoo", ["Mill", "Quay"]))[2:] == [["Mill", "Zoo", "2.5"], ["Quay", "-", "inf"]]
    assert words(roads.betweenness())[2] == ["Mill", "1"]
    assert "total=" in repr(roads.statistics()._replace(total=0))
    from_file = clkit.read_graph(io.StringIO("a,b,minutes\nQuay,Mill,4\n"))
    assert from_file.notes and repr(from_file).endswith(from_file.notes[-1])


@pytest.mark.parametrize("nodes", [1, 2, 300])
def test_only_the_first_rows_are_shown(nodes):
    for answer in answers(clkit.Network.from_edges(range(nodes - 1), range(1, nodes), nodes=range(nodes))):
        lines = repr(answer).splitlines()
        assert lines[0].startswith(f"clkit.{type(answer).__name__}: ") and max(map(len, lines)) < 100
        assert len(lines) <= 11 and lines[-1].endswith("...") == (nodes == 300)
        assert len(list(ElementTree.fromstring(answer._repr_html_()).iter("tr"))) == len(lines) - 1


def test_names_stay_text():
    names = ["<b>A&B</b>", "\x1b[2J"]
    network = clkit.Network.from_edges(names[:1], names[1:], nodes=names, along={"<i>": [1]})
    for answer in answers(network):
        page = ElementTree.fromstring(answer._repr_html_())
        assert names[0] in [cell.text for cell in page.iter("td")]
        assert "\x1b" not in repr(answer) and not list(page.iter("i"))


def test_progress_true_draws_a_bar_in_every_long_call(capsys):
    network = clkit.Network.from_edges([0, 1], [1, 2], directed=False)
    arguments = {"pairs": (0, 2), "routes": (0, 2), "within": (1,), "nearest": (0,), "accessibility": ([1, 1, 1],)}
    arguments |= dict.fromkeys(("table", "solve", "statistics", "prepare", "betweenness", "closeness", "harmonic"), ())
    for name, given in (arguments | {"loads": (np.ones((3, 3)),)}).items():
        getattr(network, name)(*given, progress=False)
        assert capsys.readouterr().err == ""
        getattr(network, name)(*given, progress=True)
        assert f"{name}: 100%" in capsys.readouterr().err
    assert len(list(network.blocks(block_rows=1, progress=True))) == 3
    assert "blocks: 100%" in capsys.readouterr().err
    network.table(out=np.empty((3, 3), order="F"), progress=True)
    assert "table: 100%" in capsys.readouterr().err


def test_a_bar_is_closed_by_an_error_and_says_what_it_needs(capsys, monkeypatch):
    network = clkit.Network.from_edges([0], [1])
    with pytest.raises(ValueError, match="no route"):
        network.loads({(1, 0): 1}, progress=True)
    assert capsys.readouterr().err.endswith("\n")
    with pytest.raises(TypeError, match="True, False or a function"):
        network.table(progress="yes")
    monkeypatch.setitem(sys.modules, "tqdm.auto", None)
    with pytest.raises(ImportError, match="pip install tqdm"):
        network.table(progress=True)
