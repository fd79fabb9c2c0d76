//! TNTP networks.

use crate::support::{assert_advice, assert_clean, assert_refused, read, resaved};

pub(crate) const NETWORK: &str = "\
<NUMBER OF ZONES> 2\t\t
<NUMBER OF NODES> 4
<FIRST THRU NODE> 3
<NUMBER OF LINKS> 2
<END OF METADATA>

~\tinit_node\tterm_node\tcapacity\tlength\tfree_flow_time\tb\tpower\tspeed\ttoll\tlink_type\t;
\t1\t3\t900\t7\t2.5\t0.15\t4\t0\t0\t1\t;
\t3\t2\t900\t8\t4\t0.15\t4\t0\t0\t1;
";

fn with_header(header: &str) -> String {
    NETWORK.replace(NETWORK.lines().nth(6).unwrap(), header)
}

#[test]
fn the_free_flow_time_is_the_cost_and_the_zones_are_ends_only() {
    assert_clean(&resaved(NETWORK), "", "1>3:2.5 3>2:4");
    let graph = read(NETWORK, "").unwrap();
    assert_eq!((graph.nodes(), graph.ends_only()), (4, &[0, 1][..]));
    assert_eq!(read(NETWORK.replace("NODE> 3", "NODE> 1"), "").unwrap().ends_only(), [0; 0]);
}

#[test]
fn columns_are_found_however_the_header_spells_them() {
    let words = "~ \tInit node \tTerm node \tCapacity (veh/h) \tLength (ft) \tFree Flow Time (min) \tB\tPower\tSpeed limit \tToll \tType\t;";
    let files = [
        with_header(words),
        with_header(&words.replace('\t', "")).replace("BPower", "B Power "),
        with_header(""),
        with_header("~ some other words"),
        NETWORK.replace("free_flow_time", "Time").replace("\tb\t", "\tbeta\t"),
        NETWORK.replace('\t', " ").replace(';', ""),
    ];
    assert_clean(&files, "", "1>3:2.5 3>2:4");
    assert_clean(&files, "weight=LENGTH along=5", "1>3:7/2.5 3>2:8/4");
    assert_clean(&[with_header("~ from to cap fftt length b power speed toll type")], "", "1>3:7 3>2:8");
    assert_advice(with_header("~ from to time length"), "", "does not name each", "1>3:2.5 3>2:4");
    assert_refused(NETWORK, "weight=fare", r#"no such column; there are "init_node" (column 1)"#);
}

#[test]
fn zones_are_never_lost() {
    for settings in ["skip_rows=1", "skip_rows=7", "skip_rows=7 source=2 target=3 weight=6", "skip_rows=5 format=tntp"]
    {
        assert_refused(NETWORK, settings, "this is a TNTP file");
    }
    assert_refused(NETWORK, "source=1 target=2", "not a TNTP file");
    assert_eq!(read(format!("A title\n{NETWORK}"), "skip_rows=1").unwrap().ends_only(), [0, 1]);
    let unstated = NETWORK.replace("<FIRST THRU NODE> 3\n", "");
    assert_eq!(read(&unstated, "").unwrap().ends_only(), [0, 1]);
    assert_eq!(read(unstated.replace("ZONES> 2", "ZONES> 4"), "").unwrap().ends_only(), [0; 0]);
}

#[test]
fn nodes_may_be_numbered_beyond_their_count() {
    let file = NETWORK.replace("\t3\t", "\t2146237932000\t");
    assert_clean(&[&file], "", "1>2146237932000:2.5 2146237932000>2:4");
    let graph = read(&file, "").unwrap();
    assert_eq!((graph.nodes(), graph.ends_only()), (3, &[0, 1][..]));
}

#[test]
fn faults_name_their_line() {
    let cases = [
        ("LINKS> 2", "LINKS> 3", "line 4 promises 3 links, but there are 2"),
        ("LINKS> 2", "LINKS> 1", "line 9: more than the 1 links"),
        ("\t3\t2\t", "\t3\tx\t", "line 9: \"x\" is not a node"),
        ("\t900\t8", "\t\t8", "line 9: 9 values where the first link has 10"),
        ("2.5", "2,5", "line 8: the weight \"2,5\" is not a number"),
        ("NODES> 4", "NODES> 4000000000000", "of memory"),
        ("<END OF METADATA>", "", "line 8: expected <END OF METADATA>"),
        ("<NUMBER OF NODES>", "<TOTAL OD FLOW>", "table of trips"),
    ];
    cases.into_iter().for_each(|(old, new, cause)| assert_refused(NETWORK.replace(old, new), "", cause));
}
