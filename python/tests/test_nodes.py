"""Which names are one node, the nodes' order, and choosing among them."""

import io

import numpy as np
import pandas as pd
import pytest

import clkit

from_edges = clkit.Network.from_edges


@pytest.mark.parametrize("column", [list, np.array, pd.Series, np.float32, lambda names: pd.array(names, "Int64")])
def test_whole_numbers_are_in_order_of_value(column):
    network = from_edges(column([10, -1]), column([-1, 2]), [1, 5])
    assert network.nodes == [-1, 2, 10]
    assert network.table()[2].tolist() == [1, 6, 0]


def test_other_names_are_as_they_first_appear():
    assert from_edges(["10", "0"], ["0", "2"]).nodes == ["0", "2", "10"]
    assert from_edges([2, "x"], [0.5, 1]).nodes == [2, 0.5, "x", 1]
    assert from_edges(np.uint64([2**63 + 1]), np.int64([-1])).nodes == [-1, 2**63 + 1]


@pytest.mark.parametrize(("one", "other"), [("A", "A "), ("\u00e9", "e\u0301"), ("2", "2.0"), ("A B", "A\u00a0B")])
def test_names_that_a_reader_makes_one_are_one(one, other):
    network = from_edges(["from", other], [one, "to"])
    assert network.route("from", "to") == ["from", one, "to"]
    assert network.pairs("from", [one, other]).tolist() == [1, 1]


def test_a_name_with_one_spelling_keeps_it():
    assert from_edges(["Quay "], ["1.0"]).nodes == ["Quay ", "1.0"]


@pytest.mark.parametrize(
    ("one", "other", "keyword"),
    [("Mill Lane", "mill lane", "loose_names"), ("2", "002", "numeric_names"), (2, "2", "numeric_names")],
)
def test_names_that_could_be_one_or_two_are_refused(one, other, keyword):
    ends = ["from", other], [one, "to"]
    with pytest.raises(ValueError, match=f"one node or two.*{keyword}=True.*exact_names=True"):
        from_edges(*ends)
    assert from_edges(*ends, **{keyword: True}).route("from", "to") == ["from", one, "to"]
    assert from_edges(*ends, exact_names=True).route("from", "to") is None
    assert from_edges(*ends, nodes=["from", "to", one, other]).route("from", "to") is None


def test_a_column_that_pandas_read_as_text_is_refused():
    links = pd.read_csv(io.StringIO("a,b\n1,2\n2,Zoo\n"))
    with pytest.raises(ValueError, match="2 and '2' could be one node or two"):
        from_edges(links.a, links.b)


@pytest.mark.parametrize("nodes", [None, [2, 1, 0], ["a", "b", "c"]])
def test_a_mask_chooses_nodes(nodes):
    network = clkit.Network(np.arange(1, 10).reshape(3, 3), nodes=nodes)
    marks, expected = [False, True, True], network.table()[1:]
    labelled = pd.Series(marks, network.nodes).iloc[[1, 0, 2]]
    for mask in (marks, np.array(marks), pd.Series(marks), pd.array(marks), labelled):
        assert network.table(mask).tolist() == expected.tolist()
        assert network.table(mask, mask).tolist() == expected[:, 1:].tolist()
    assert clkit.Network(np.ones((3, 3)), nodes=nodes, ends_only=np.array(marks)).ends_only == network.nodes[1:]
    with pytest.raises(ValueError, match="mask.*each of the 3 nodes"):
        network.table([True, False])


def test_true_and_false_may_be_names():
    assert from_edges([True], [False], [5]).table([True], [False]).item() == 5
