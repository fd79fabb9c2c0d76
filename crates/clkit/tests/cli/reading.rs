//! The flags that say how to read a graph, and the messages that name them. `cl-graph-files` tests the readers.

use assert_cmd::Command;

use crate::support::{Folder, Run};

/// The distance from one node to another.
#[track_caller]
fn distance(file: &str, flags: &str, ends: &str) -> serde_json::Value {
    let folder = Folder::new();
    folder.write("graph", file);
    folder.run(&format!("apsp graph --json --route {ends} {flags}")).exits(0).json()["routes"][0]["distance"].clone()
}

#[test]
fn each_message_names_flags_that_give_the_right_answer() {
    let cases = [
        ("from,to,Dir,km\na,b,0,2", "", "--one-way Dir", "b a", 2),
        ("0,5,9\n5,0,2\n9,2,0", "", "--format table", "0 2", 7),
        ("von\tnach\tm\nA\tB\t1.200\nB\tC\t800", "", "--decimal comma", "A C", 2000),
        ("from,to,w\n1,002,3\n2,3,4", "", "--numeric-names", "1 3", 7),
        ("from,to,w\nA,Mill,3\nmill,C,4", "", "--loose-names", "a c", 7),
        ("from,to,w\nA,b,3\nB,A,4", "", "--exact-names", "B b", 7),
        ("from,to,w\nA,B,-1\nB,C,2\nA,C,9", "", "--missing -1", "A C", 9),
        ("from,to,w\nA,B,-1\nB,C,2\nA,C,9", "", "--literal -1", "A C", 1),
        ("from,to,w\nA,NA,1\nNA,C,1\nA,C,9", "", "--missing-node NA", "A C", 9),
        (",A,B,C\nA,0,5,0\nB,5,0,2\nC,0,2,0", "", "--zero-is-cost", "A C", 0),
        (",A,B,C\nA,0,5,9\nB,,0,2\nC,,,0", "", "--directed", "A C", 7),
        ("#1,b,1\nb,c,2", "", "--no-comments", "#1 c", 3),
        ("city1,city2,2024\nA,B,5\nB,C,2", "", "--header", "A C", 7),
        ("A,B,four\nC,D,2\nD,E,3", "", "--no-header --missing four", "C E", 5),
        ("1,10,11\n2,11,12", "", "--source 2 --target 3 --unweighted", "10 12", 2),
    ];
    for (file, flags, advice, ends, expected) in cases {
        let folder = Folder::new();
        folder.write("graph", file);
        folder.run(&format!("apsp graph {flags}")).exits(2).says(&format!(", pass {advice}"));
        assert_eq!(distance(file, &format!("{flags} {advice}"), ends), expected, "{file:?}");
    }
}

#[test]
fn a_value_is_quoted_for_the_shell() {
    let folder = Folder::new();
    folder.write("graph", "from,to,Bob's time,km\na,b,1,2");
    folder.run("apsp graph").exits(2).says(r"pass --weight 'Bob'\''s time' or --weight km");
}

#[test]
fn a_whole_number_with_an_exponent_fits_an_integer_type() {
    assert_eq!(distance("A,B,1e18", "--dtype i64", "A B"), 10i64.pow(18));
}

#[test]
fn an_array_has_numbered_nodes_in_order() {
    let folder = Folder::new();
    folder.write("graph", "2,0,1\n0,1,1");
    folder.run("apsp graph -o d.npy").exits(0);
    assert_eq!(folder.npy("d.npy").values::<f64>()[..3], [0.0, 1.0, f64::INFINITY]);
}

#[test]
fn a_table_that_was_written_reads_back() {
    let folder = Folder::new();
    folder.write("graph", "a,b,1\nb,c,2");
    folder.run("apsp graph -o all.csv").exits(0);
    folder.run("apsp graph --from a --to b --to c -o some.csv").exits(0);
    for table in ["all.csv", "some.csv"] {
        folder.run(&format!("apsp {table} --from A --to c --long -o -")).exits(0).prints("a,c,3\n");
    }
}

#[test]
fn a_list_of_nodes_may_come_from_standard_input() {
    let folder = Folder::new();
    folder.write("graph", "a,b,1\nb,c,2");
    let mut command: Command = folder.command("apsp graph --from-file - --to c --long -o -");
    Run::of(command.write_stdin("stop,staff\r\nb,4\r\n")).exits(0).prints("cost\nb,c,2\n");
}

#[test]
fn routes_do_not_pass_through_the_zones_of_a_tntp_network() {
    let links = "1 2 9 1 1;\n2 3 9 1 1;\n1 4 9 1 5;\n4 3 9 1 6;\n";
    let folder = Folder::new();
    folder.write("graph", format!("<NUMBER OF NODES> 4\n<FIRST THRU NODE> 4\n<END OF METADATA>\n{links}"));
    folder.run("apsp graph --from 1 --to 1..3 -o -").exits(0).prints(",1,2,3\n1,0,1,11\n");
}
