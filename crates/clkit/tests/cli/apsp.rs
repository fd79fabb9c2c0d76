//! `clkit apsp`: its answers, number types and summary.

use cl_npy::Dtype;
use serde_json::{Value, json};

use crate::support::{Folder, Run};

/// Runs on an edge list from standard input; `;` in `edges` stands for a new line.
fn apsp(edges: &str, flags: &str) -> Run {
    Run::of(Folder::new().command(&format!("apsp - {flags}")).write_stdin(edges.replace(';', "\n")))
}

fn distance(edges: &str, flags: &str) -> Value {
    apsp(edges, &format!("--json {flags}")).exits(0).json()["routes"][0]["distance"].take()
}

#[test]
fn the_textbook_graph_gives_its_distances_and_routes() {
    let folder = Folder::new();
    let arcs = "a 1 2 3\na 1 3 8\na 1 5 -4\na 2 4 1\na 2 5 7\na 3 2 4\na 4 1 2\na 4 3 -5\na 5 4 6\n";
    folder.write("g.gr", format!("c Cormen et al.\np sp 5 9\n{arcs}"));
    let report = folder.run("apsp g.gr -o d.npy --route 1 2 --route 3 3 --json").exits(0).json();
    let rows = [[0, 1, -3, 2, -4], [3, 0, -4, 1, -1], [7, 4, 0, 5, 3], [2, -1, -5, 0, -2], [8, 5, 1, 6, 0]];
    assert_eq!(folder.npy("d.npy").values::<[f64; 5]>(), rows.map(|row| row.map(f64::from)));
    let totals = ["nodes", "edges", "reachable_pairs", "sum_finite", "max_finite"].map(|key| report[key].clone());
    assert_eq!(totals, [5, 9, 20, 28, 8]);
    assert_eq!(report["routes"][0]["nodes"], json!(["1", "5", "4", "3", "2"]));
    assert_eq!(report["routes"][0]["legs"][0], json!({"from": "1", "to": "5", "cost": -4}));
    assert_eq!(report["routes"][1], json!({"from": "3", "to": "3", "distance": 0, "nodes": ["3"], "legs": []}));
}

#[test]
fn a_route_is_shown_with_each_leg() {
    let run = apsp("a b 0.1;b c 10.2;a c 11", "--route a c --route c a").exits(0);
    run.prints("a to c: 10.3\n   leg  total\n            0  a\n   0.1    0.1  b\n  10.2   10.3  c\n")
        .prints("c to a: unreachable");
}

#[test]
fn chosen_pairs_get_their_distances_and_a_summary_of_their_own() {
    let edges = "A B 2;B C 3;C D 40";
    let run = apsp(edges, "--from A --to C").exits(0);
    run.prints("reachable pairs   1 of 1\nsum of distances  5\nlongest distance  5\n\nA to C: 5\n");
    let report = apsp(edges, "--from B --to C --to A --json").exits(0).json();
    assert_eq!(
        report["distances"],
        json!([{"from": "B", "to": "C", "distance": 3}, {"from": "B", "to": "A", "distance": null}])
    );
    assert_eq!((&report["summary"], &report["sum_finite"]), (&json!("chosen"), &json!(3)));
    assert_eq!(apsp(edges, "--to C --json").exits(0).json()["distances"][0]["distance"], 5);
    apsp("a b w km;A B 0.5 7;B C 2 1", "--weight w --along km --from A").exits(0).prints("A to C: 2.5, and 8 along it");
    apsp("A B 9007199254740993", "--from A --to B").exits(0).prints("A to B: 9007199254740993");
}

#[test]
fn the_json_says_how_the_file_was_read() {
    let run = apsp("from,to,km;a,b,2", "--json").exits(0);
    let notes: Vec<String> = serde_json::from_value(run.json()["notes"].take()).unwrap();
    assert!(notes.iter().any(|note| note.contains(r#""km""#)), "{notes:?}");
    assert!(notes.iter().all(|note| run.stderr.contains(note)));
}

#[test]
fn zero_is_a_cost_unless_it_is_said_to_be_missing() {
    assert_eq!(distance("a b 0;b c 2;a c 9", "--route a c"), 2);
    assert_eq!(distance("a b 0;b c 2;a c 9", "--route a c --zero-is-missing"), 9);
}

#[test]
fn a_negative_edge_does_not_shorten_infinity() {
    assert_eq!(distance("a a 0;b c -7", "--route a c --dtype i32"), Value::Null);
}

#[test]
fn a_negative_cycle_is_named_and_exits_with_1() {
    let run = apsp("x a 5;a b 1;b c -3;c a 1", "--json").exits(1).says("has a total of -1");
    let mut cycle = run.json()["negative_cycle"].take();
    cycle["nodes"].as_array_mut().unwrap().sort_by_key(Value::to_string);
    assert_eq!((&cycle["nodes"], &cycle["total"]), (&json!(["a", "b", "c"]), &json!(-1)));
    apsp("a b -0.1;b c -0.2;c a 0.3", "").exits(0).prints("reachable pairs   6 of 6");
    apsp("a b 2;b b -2", "").exits(1).says("b -> b");
    apsp("a b -2", "--undirected").exits(1).says("there and back");
}

#[test]
fn the_number_type_is_the_fastest_that_is_exact() {
    // Leaving every node by its heaviest edge would pass u16's limit, but no way through the first node does.
    let star: Vec<String> = (1..100).map(|node| format!("0 {node} 1000;{node} 0 1000")).collect();
    let cases = [
        ("a b 3.0;b c 4", "u16", json!(7)),
        ("a b 16777216;b c 1", "u32", json!(16_777_217)),
        ("a b -3;b c 4", "i32", json!(1)),
        ("a b 9007199254740992;b c 1", "i64", json!(9_007_199_254_740_993u64)),
        ("a b 0.5;b c 4", "f64", json!(4.5)),
        (&format!("{};a 0 1;0 a 1;0 c 2;c 0 2", star.join(";")), "u16", json!(3)),
    ];
    for (edges, dtype, expected) in cases {
        let report = apsp(edges, "--json --route a c").exits(0).says(&format!("number type: {dtype}")).json();
        assert_eq!((&report["dtype"], &report["routes"][0]["distance"]), (&json!(dtype), &expected));
    }
}

#[test]
fn a_type_that_is_too_narrow_is_an_error_that_names_the_nodes() {
    apsp("a b 4000000000;b c 4000000000", "--dtype u32").exits(2).says(r#"overflow: the distance from "a" to "c""#);
    apsp("a b 1e308;b c 1e308", "").exits(2).says("overflow");
    apsp("a b 0.5", "--dtype u32").exits(2).says(r#"u32 cannot hold the weight 0.5 of the edge from "a" to "b""#);
    apsp("a b -2", "--dtype u32").exits(2).says("u32 cannot hold the weight -2");
}

#[test]
fn a_stop_spelt_two_ways_is_pointed_out() {
    let edges = "Quay,Mill Lane,1;Mill Lane,Park,1;Park,Quay,1;Mill Lame,Zoo,1";
    let run = apsp(edges, "--undirected").exits(0);
    run.prints(r#"2 nodes outside the largest strongly connected component, which has 3: "Mill Lame", "Zoo""#)
        .prints(r#"is "Mill Lame" another spelling of "Mill Lane"?"#);
    let run = apsp(edges, "--undirected --json").exits(0).says("Mill Lame");
    assert_eq!(run.json()["outside_largest_component"], json!(["Mill Lame", "Zoo"]));
}

#[test]
fn undirected_is_suggested_only_where_it_would_help() {
    apsp("a b 1;b c 1", "").exits(0).prints("pass --undirected, which connects all 3 nodes");
    assert!(!apsp("a b 1;b a 1;c d 1;d c 1", "").exits(0).stdout.contains("--undirected"));
}

#[test]
fn a_mistyped_name_gets_suggestions() {
    let edges = "Harbour,Mill Lane,1;Mill Lane,North Airport,1";
    apsp(edges, "--route Habrour Harbour").exits(2).says(r#"no node "Habrour"; did you mean "Harbour"?"#);
    apsp(edges, "--route Harbour airport").exits(2).says(r#"did you mean "North Airport"?"#);
    apsp("p sp 2 0", "--route 0 1").exits(2).says("numbered from 1 to 2");
}

#[test]
fn a_dense_matrix_is_solved_and_its_zeros_are_queried() {
    let folder = Folder::new();
    folder.write_npy("zeros.npy", Dtype::F32, &[3, 3], &[0f32, 2.0, 0.0, 0.0, 0.0, 3.0, 0.0, 0.0, 0.0]);
    folder.run("apsp zeros.npy --json").exits(2).says("--zero-is-missing").says("--zero-is-cost");
    let run = folder.run("apsp zeros.npy --json --zero-is-cost").exits(0);
    assert_eq!(run.json()["sum_finite"], 0);
    let run = folder.run("apsp zeros.npy --json --zero-is-missing").exits(0);
    assert_eq!(run.json()["sum_finite"], 10);
    folder.write_npy("own.npy", Dtype::F64, &[2, 2], &[7.0, 0.5, f64::INFINITY, f64::INFINITY]);
    folder.run("apsp own.npy -o d.npy").exits(0);
    assert_eq!(folder.npy("d.npy").values::<f64>(), [0.0, 0.5, f64::INFINITY, 0.0]);
}

#[test]
fn graphs_of_no_nodes_and_of_one_are_solved() {
    for nodes in [0, 1] {
        let report = apsp(&format!("p sp {nodes} 0"), "--json -o d.npy --predecessors p.npy").exits(0).json();
        assert_eq!((&report["nodes"], &report["reachable_pairs"]), (&json!(nodes), &json!(0)));
        assert!(report["max_finite"].is_null());
    }
}

#[test]
fn an_error_gives_the_file_the_line_and_the_cause() {
    let folder = Folder::new();
    folder.write("links.csv", "from,to,cost\na,b,1\nb,c,\n");
    folder.run("apsp links.csv").exits(2).says(r#"links.csv: line 3: the weight, "cost" (column 3), is empty"#);
}
