//! GraphML.

use crate::support::{assert_advice, assert_clean, assert_readings, assert_refused, read, resaved};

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

fn document(contents: &str) -> String {
    format!(r#"<graphml xmlns:y="y"><graph edgedefault="directed">{contents}</graph></graphml>"#)
}

/// An edge as yEd saves it.
fn drawn(ends: [&str; 2], arrows: [&str; 2], label: &str) -> String {
    let ([source, target], [tail, head]) = (ends, arrows);
    let drawing = format!(
        r#"<y:Arrows source="{tail}" target="{head}"/><y:EdgeLabel x="1">{label}<y:LabelModel/></y:EdgeLabel>"#
    );
    format!(
        r#"<edge source="{source}" target="{target}"><data key="d9"><y:PolyLineEdge>{drawing}</y:PolyLineEdge></data></edge>"#
    )
}

#[test]
fn costs_may_be_attributes_of_the_element_or_drawn_labels() {
    let files = [r#"<edge id="7" source="a" target="b" weight="6"/>"#, r#"<edge source="a" target="b" Length=" 6"/>"#];
    assert_clean(&files.map(document), "", "a>b:6");
    let labelled = |label| document(&drawn(["a", "b"], ["none", "standard"], label));
    assert_clean(&[labelled("6")], "", "a>b:6");
    assert_clean(&[labelled("knows"), labelled("")], "", "a>b:1");
    assert_advice(labelled("6 km"), "", "no plain numbers", "a>b:1");
}

#[test]
fn a_drawing_that_contradicts_the_direction_is_refused() {
    let plain = drawn(["a", "b"], ["none", "none"], "6");
    assert_readings(document(&plain), "", "no arrow at its target", &["a>b:6 b>a:6", "a>b:6"]);
    let mixed = plain + &drawn(["b", "c"], ["none", "delta"], "2") + &drawn(["c", "d"], ["standard", "none"], "3");
    assert_advice(document(&mixed), "", "no arrow", "a>b:6 b>a:6 b>c:2 d>c:3");
    assert_clean(&[document(&drawn(["a", "b"], ["standard"; 2], "6"))], "", "a>b:6 b>a:6");
}

#[test]
fn a_weight_of_1_everywhere_does_not_hide_a_length() {
    let gephi = |name| {
        document(&format!(
            r#"<edge source="a" target="b"><data key="weight">1.0</data><data key="{name}">7</data></edge>"#
        ))
    };
    assert_readings(gephi("length"), "", "is 1 everywhere", &["a>b:7", "a>b:1"]);
    assert_clean(&[gephi("year")], "", "a>b:1");
}

#[test]
fn declared_ids_are_different_nodes_however_alike() {
    let nodes = r#"<node id="a "/><node id="a"/><node id="A"/>"#;
    assert_clean(
        &[document(&format!(r#"{nodes}<edge source="a" target="a "/><edge source="A" target="a"/>"#))],
        "",
        "a>a :1 A>a:1",
    );
    assert_refused(document(r#"<node id="Quay"/><edge source="quay" target="b"/>"#), "", "one node or two");
}

#[test]
fn the_declared_encoding_counts() {
    let text =
        format!("<?xml version='1.0' encoding='ISO-8859-1'?>{}", document(r#"<edge source="Köln" target="b"/>"#));
    assert_clean(&[text.chars().map(|character| character as u8).collect::<Vec<_>>()], "", "Köln>b:1");
    assert_clean(&[text], "encoding=utf-8", "Köln>b:1");
}
