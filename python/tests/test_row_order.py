"""pandas' columns whose index shows another order than the edges."""

import pickle

import numpy as np
import pandas as pd
import pytest

import clkit

LINKS = pd.DataFrame({"a": list("ABCD"), "b": list("BCDE"), "minutes": [1, 2, 4, 8], "km": [9, 3, 7, 5]})
TABLES = {
    "plain": LINKS,
    "sorted": LINKS.sort_values("minutes", ascending=False),
    "filtered": LINKS[LINKS.a != "B"],
    "named": LINKS.set_index(pd.Index(list("zxwy"), name="id")),
    "two levels": LINKS.set_index(["a", "b"], drop=False),
    "repeated labels": pd.concat([LINKS[:2], LINKS[2:].reset_index(drop=True)]),
}
REFUSAL = r"another order.*\.loc\[links.index\].*\.to_numpy\(\)"


def network(links):
    return clkit.Network.from_edges(links.a, links.b, links.minutes, directed=links.km < 0, along=links[["km"]])


def costs_of(roads, links):
    return [roads.cost(*ends) for ends in zip(links.a, links.b, strict=True)]


@pytest.mark.parametrize("links", TABLES.values(), ids=TABLES)
def test_new_costs_follow_the_table_that_made_the_network(links):
    roads, resorted = network(links), links.sort_values("km")
    for same in (roads, roads.reversed(), roads.with_costs(links.km.to_numpy()), pickle.loads(pickle.dumps(roads))):
        assert costs_of(same.with_costs(links.km), links) == links.km.tolist()
        for costs in (resorted.minutes, resorted[["minutes", "km"]]):
            with pytest.raises(ValueError, match=REFUSAL):
                same.with_costs(costs)
    assert costs_of(roads.with_costs(resorted.km.to_numpy()), links) == sorted(links.km)
    if links.index.is_unique:
        assert costs_of(roads.with_costs(resorted.km.loc[links.index]), links) == links.km.tolist()


def test_edges_with_no_index_are_labelled_by_their_numbers():
    roads = clkit.Network.from_edges(list(LINKS.a), list(LINKS.b))
    assert costs_of(roads.with_costs(LINKS.km), LINKS) == [9, 3, 7, 5]
    with pytest.raises(ValueError, match=REFUSAL):
        roads.with_costs(LINKS.km.sort_values())


def test_other_labels_show_no_order():
    links = LINKS.iloc[[2, 3, 0]]
    for costs in (links.km.reset_index(drop=True), links.set_index("a").km, links.set_index(["a", "b"]).km):
        assert costs_of(network(links).with_costs(costs), links) == [7, 5, 9]
    assert clkit.Network.from_edges(LINKS.a[:-1], LINKS.a[1:]).route("A", "D") == list("ABCD")


def test_an_index_of_the_ends_must_be_in_their_order():
    links = TABLES["sorted"]
    grouped = links.groupby(["a", "b"]).km.sum()
    with pytest.raises(ValueError, match="ends in another order"):
        network(links).with_costs(grouped)
    matched = grouped.loc[list(zip(links.a, links.b, strict=True))]
    assert costs_of(network(links).with_costs(matched), links) == links.km.tolist()


def test_the_columns_of_one_call_must_agree():
    other = LINKS.sort_values("km")
    for wrong in (
        {"targets": other.b},
        {"costs": other.minutes},
        {"directed": other.km > 5},
        {"along": other[["km"]]},
        {"along": {"minutes": LINKS.minutes, "km": other.km}},
    ):
        with pytest.raises(ValueError, match=f"of {next(iter(wrong))}.*{REFUSAL}"):
            clkit.Network.from_edges(**{"sources": LINKS.a, "targets": LINKS.b, "costs": np.ones(4)} | wrong)
    with pytest.raises(ValueError, match=REFUSAL):
        network(LINKS).loads(clkit.Demand(LINKS.a, LINKS.b, other.km))
