//! GraphML.

use crate::support::{assert_advice, assert_clean, assert_refused, read, resaved};

pub(crate) const ROADS: &str = r#"<?xml version='1.0' encoding='utf-8'?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="d0" for="node" attr.name="weight" attr.type="double" />
  <key id="d1" for="edge" attr.name="weight" attr.type="double"><default>9</default></key>
  <key id="d2" for="edge" attr.name="weight" attr.type="long" />
  <key id="d3" for="edge" attr.name="km" attr.type="string"><default>1</default></key>
  <graph edgedefault="directed">
    <node id="a &amp; é"><data key="d0">7</data></node>
    <node id="b" /><node id="c" /><node id="alone" />
    <edge source="a &amp; &#233;" target="b"><data key="d1"> 2.5 </data><data key="d3">3</data></edge>
    <edge source="b" target="c" id="0"><data key="d2"><![CDATA[4]]></data></edge>
    <edge source="c" target="b" />
  </graph>
</graphml>
"#;

#[test]
fn nodes_attributes_and_defaults_are_read() {
    assert_clean(&resaved(ROADS), "", "a & é>b:2.5 b>c:4 c>b:9");
    assert_clean(&[ROADS], "weight=KM along=weight", "a & é>b:3/2.5 b>c:1/4 c>b:1/9");
    assert_eq!(read(ROADS, "").unwrap().nodes(), 4);
}

#[test]
fn the_graph_or_each_edge_gives_the_direction() {
    let both_ways = "a & é>b:2.5 b>a & é:2.5 b>c:4 c>b:4";
    let undirected = ROADS.replace("\"directed\"", "\"undirected\"");
    assert_clean(&[&undirected], "", both_ways);
    assert!(read(&undirected, "").unwrap().is_undirected());
    assert_clean(&[ROADS.replace("id=\"0\"", "directed=\"false\"")], "", "a & é>b:2.5 b>c:4 c>b:4");
    assert_advice(ROADS.replace(" edgedefault=\"directed\"", ""), "", "no edgedefault", both_ways);
}

#[test]
fn without_an_attribute_called_weight_the_numbers_decide() {
    let streets = ROADS.replace("\"weight\"", "\"length\"");
    assert_advice(&streets, "", r#"several attributes could be the weight: "km", "length""#, "a & é>b:3 b>c:1 c>b:1");
    assert_clean(&[streets.replace("\"km\"", "\"osmid\"")], "", "a & é>b:2.5 b>c:4 c>b:9");
    assert_advice(
        ROADS.replace("<default>9</default>", ""),
        "",
        "line 12: this edge has no \"weight\"",
        "a & é>b:2.5 b>c:4",
    );
    assert_refused(ROADS, "weight=time", r#"no such attribute; the edges have "km", "weight""#);
}

#[test]
fn entities_are_not_expanded() {
    let declared = ROADS.replace("<graphml ", "<!DOCTYPE graphml [<!ENTITY big \"5\">]>\n<graphml ");
    assert_refused(declared.replace("2.5", "&big;"), "", "line 11: the entity \"big\" is not expanded");
    assert_refused(declared.replace("alone", "&big;"), "", "not expanded");
}

#[test]
fn what_is_not_one_plain_graph_is_refused() {
    assert_refused(ROADS.replace("</graph>", "</graph><graph/>"), "", "several graphs");
    assert_refused(ROADS.replace("</graph>", "<hyperedge/></graph>"), "", "hyperedge");
    assert_refused(ROADS.replace("source=\"c\" ", ""), "", "line 12: this <edge> has no source");
    assert_refused(ROADS.replace("</edge>", "</node>"), "", "the XML is damaged");
}
