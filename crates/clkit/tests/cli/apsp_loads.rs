//! Loads, betweenness and closeness.

use cl_npy::Dtype;
use serde_json::json;

use crate::support::{Folder, Run};

/// From Quay to Zoo, the way by Mill ties with the direct road. The last two rows carry nothing.
const ROADS: &str = "from,to,minutes\nQuay,Mill,1.5\nMill,Zoo,0.5\nQuay,Zoo,2\nQuay,Mill,9\nZoo,Zoo,1\n";
const WAYS: [&str; 4] =
    ["", "--method dijkstra", "--method elimination --run-on host", "--method elimination --run-on device"];

fn town() -> Folder {
    let folder = Folder::new();
    folder.write("roads.csv", ROADS);
    folder.write("trips.csv", "origin,destination,trips\nQuay,Zoo,10\nMill,Zoo,2.5\nMill,Mill,7\n");
    folder
}

fn ask(folder: &Folder, flags: &str) -> Run {
    folder.run(&format!("apsp roads.csv {flags}"))
}

/// The rows of a CSV, without its header and its first `keys` columns.
fn numbers(csv: &str, keys: usize) -> String {
    Vec::from_iter(csv.lines().skip(1).map(|line| line.splitn(keys + 1, ',').last().unwrap())).join(" ")
}

#[test]
fn loads_come_as_the_rows_of_the_file() {
    let folder = town();
    let expected = "edge,from,to,load\n0,Quay,Mill,5\n1,Mill,Zoo,7.5\n2,Quay,Zoo,5\n3,Quay,Mill,0\n4,Zoo,Zoo,0\n";
    for way in WAYS {
        let run = ask(&folder, &format!("--loads trips.csv {way}")).exits(0).says("trips             19.5");
        assert_eq!(run.stdout, expected, "{way}");
    }
    let report = ask(&folder, "--loads trips.csv -o loads.npy --json").exits(0).json();
    assert_eq!(report["trips"], json!({"total": 19.5, "unrouted": 0}));
    let loads = folder.npy("loads.npy");
    assert_eq!((loads.shape(), loads.values()), (&[5, 1][..], &[5.0, 7.5, 5.0, 0.0, 0.0][..]));
}

#[test]
fn a_two_way_edge_has_its_directions_apart() {
    let folder = town();
    folder.write("table.csv", ",Quay,Zoo\nQuay,0,10\nZoo,4,0\n");
    let run = ask(&folder, "--undirected --loads table.csv").exits(0).prints("edge,from,to,load,forward,backward\n");
    assert_eq!(numbers(&run.stdout, 3), "7,5,2 7,5,2 7,5,2 0,0,0 0,0,0");
}

#[test]
fn chosen_nodes_and_new_costs_change_the_loads() {
    let folder = town();
    let run = ask(&folder, "--loads trips.csv --from Quay").exits(0).says("9.5 trips are not between the chosen nodes");
    assert_eq!(numbers(&run.stdout, 3), "5 5 5 0 0");
    folder.write("works.csv", "Quay,Zoo,closed\n");
    assert_eq!(numbers(&ask(&folder, "--loads trips.csv --costs works.csv").exits(0).stdout, 3), "10 12.5 0 0 0");
    assert_eq!(numbers(&ask(&folder, "--loads trips.csv --ends-only Mill").exits(0).stdout, 3), "0 2.5 10 0 0");
}

#[test]
fn demand_with_no_route_is_refused_unless_it_is_asked_for() {
    let folder = town();
    folder.write("back.csv", "Zoo,Quay,3\nQuay,Zoo,10\nZoo,Mill,1\nMill,Zoo,2\n");
    folder.write("loads.csv", "old");
    let refusal = ask(&folder, "--loads back.csv -o loads.csv").exits(2);
    refusal.says(r#"no route for 4 trips, the first from "Zoo" to "Quay""#).says("--unrouted").says("--undirected");
    assert_eq!(folder.text("loads.csv"), "old");

    ask(&folder, "--loads back.csv -o loads.csv --unrouted lost.csv --limit 1").exits(0).prints("with no route     14");
    assert_eq!(folder.text("lost.csv"), "origin,destination,amount\nQuay,Zoo,10\nZoo,Quay,3\nZoo,Mill,1\n");
    assert_eq!(numbers(&folder.text("loads.csv"), 3), "0 2 0 0 0");
}

#[test]
fn tntp_trips_keep_out_of_other_zones() {
    let folder = Folder::new();
    let links = "1 2 9 1 1;\n2 3 9 1 1;\n1 4 9 1 5;\n4 3 9 1 6;\n";
    folder.write("net.tntp", format!("<NUMBER OF NODES> 4\n<FIRST THRU NODE> 4\n<END OF METADATA>\n{links}"));
    folder.write(
        "trips.tntp",
        "<NUMBER OF ZONES> 3\n<TOTAL OD FLOW> 9\n<END OF METADATA>\nOrigin 1\n2 : 3.0; 3 : 6.0;\n",
    );
    let run = folder.run("apsp net.tntp --loads trips.tntp").exits(0);
    assert_eq!(run.stdout, "edge,from,to,load\n0,1,2,3\n1,2,3,0\n2,1,4,6\n3,4,3,6\n");
}

#[test]
fn betweenness_has_a_file_for_edges_and_one_for_nodes() {
    let folder = town();
    for way in WAYS {
        let run = ask(&folder, &format!("--betweenness - --node-betweenness nodes.csv {way}")).exits(0);
        assert!(
            run.stdout.starts_with("edge,from,to,betweenness\n0,Quay,Mill,1.5\n") && !run.stderr.contains("summary")
        );
        assert_eq!(numbers(&run.stdout, 3), "1.5 1.5 0.5 0 0");
        assert_eq!(folder.text("nodes.csv"), "node,betweenness\nQuay,0\nMill,0.5\nZoo,0\n");
    }
    for (flags, expected) in [
        ("--undirected", "1.5 1.5 0.5 0 0"),
        ("--from Quay --to Zoo --to Zoo", "0.5 0.5 0.5 0 0"),
        ("--limit 1.5", "1 1 0 0 0"),
    ] {
        assert_eq!(numbers(&ask(&folder, &format!("--betweenness - {flags}")).exits(0).stdout, 3), expected, "{flags}");
    }
    assert_eq!(ask(&folder, "--betweenness b.csv --summary all --json").exits(0).json()["reachable_pairs"], 3);
}

#[test]
fn a_matrix_has_a_line_for_each_cell_that_is_an_edge() {
    const NONE: f64 = f64::INFINITY;
    let folder = Folder::new();
    folder.write_npy("g.npy", Dtype::F64, &[3, 3], &[0.0, 1.0, NONE, NONE, 0.0, 1.0, NONE, NONE, 0.0]);
    assert_eq!(
        folder.run("apsp g.npy --betweenness -").exits(0).stdout,
        "edge,from,to,betweenness\n1,0,1,2\n5,1,2,2\n"
    );
    // Each pair counts once, as in any undirected graph.
    assert_eq!(numbers(&folder.run("apsp g.npy --undirected --betweenness -").exits(0).stdout, 3), "2 2");
    folder.run("apsp g.npy --betweenness b.npy").exits(0);
    assert_eq!(folder.npy("b.npy").values::<f64>(), [0.0, 2.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_long_file_keeps_its_order_and_names_stay_text() {
    const EDGES: usize = 100_000;
    let folder = Folder::new();
    folder.write("roads.csv", String::from_iter((0..EDGES).map(|edge| format!("={edge},={},1\n", edge + 1))));
    let run = ask(&folder, "--no-header --betweenness - --from =0").exits(0);
    let expected = (0..EDGES).map(|edge| format!("{edge},'={edge},'={},{}", edge + 1, EDGES - edge));
    assert!(run.stdout.lines().skip(1).eq(expected));
}

#[test]
fn closeness_comes_with_harmonic_centrality() {
    let folder = Folder::new();
    folder.write("roads.csv", "a,b,2\nb,c,2\n");
    let rows = |flags: &str| ask(&folder, &format!("--closeness - {flags}")).exits(0).stdout;
    assert_eq!(rows(""), "node,closeness,harmonic\na,0.3333333333333333,0.75\nb,0.5,0.5\nc,0,0\n");
    assert_eq!(rows("--reversed --from c --to a"), "node,closeness,harmonic\nc,0.25,0.25\n");
    assert_eq!(numbers(&rows("--undirected --limit 2"), 1), "0.5,0.5 0.5,1 0.5,0.5");
}

#[test]
fn what_cannot_be_answered_is_refused() {
    let folder = town();
    folder.write("two.csv", "from,to,cars,bikes\nQuay,Mill,1,2\n");
    folder.write("downhill.csv", "Quay,Zoo,-2\n");
    for (flags, cause) in [
        ("--loads two.csv", "--amount cars or --amount bikes"),
        ("--loads trips.csv --json", "needs -o FILE"),
        ("--loads trips.csv -o trips.csv", "is also an input"),
        ("--loads trips.csv --reversed", "cannot be used with"),
        ("--loads trips.csv --unrouted -", "two outputs"),
        ("--unrouted lost.csv", "--loads"),
        ("--betweenness roads.csv", "is also an input"),
        ("--betweenness b.svg", "must end in .csv"),
        ("--betweenness - --method floyd-warshall", "Floyd"),
        ("--betweenness - --costs downhill.csv", "edge 2 costs -2"),
        ("--closeness - --costs downhill.csv", "edge 2 costs -2"),
    ] {
        assert_eq!(ask(&folder, flags).exits(2).says(cause).stdout, "");
    }
    assert_eq!(numbers(&ask(&folder, "--loads two.csv --amount bikes").exits(0).stdout, 3), "2 0 0 0 0");
}

#[test]
fn advice_on_one_file_allows_for_the_others() {
    let folder = Folder::new();
    folder.write("roads.csv", "From;To;Min\nA;B;2,5\nB;Café;1\n");
    let load = |trips: &[u8]| {
        folder.write("trips.csv", [b"Origin,Destination,Trips\n", trips].concat());
        ask(&folder, "--loads trips.csv")
    };
    load(b"A,B,\"1,200\"").exits(2).says("applies to every file").says("as in 1200 or 1.2");
    load(b"A,Caf\xE9,5").exits(2).says("applies to every file").says("save them all as UTF-8");
    assert_eq!(numbers(&load(b"A,B,1200").exits(0).stdout, 3), "1200 0");
    assert_eq!(numbers(&load(b"A,B,1.2").exits(0).stdout, 3), "1.2 0");
}
