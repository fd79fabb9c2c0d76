//! `clkit apsp`: its methods, the pairs that it solves, and what transport models need.

use cl_npy::Dtype;
use serde_json::{Value, json};

use crate::support::{Folder, Run};

const METHODS: [&str; 4] = ["auto", "dijkstra", "elimination", "floyd-warshall"];

/// Zones 1 and 2 hang on a road from 10 to 11. Cutting through zone 3 would be quicker. Two roads tie, and one is shorter.
const LINKS: &str =
    "from,to,minutes,km\n1,10,1,0.5\n10,11,9,8\n10,12,4,3\n12,11,5,4\n11,2,1,0.25\n10,3,1,1\n3,11,1,1\n";

fn links() -> Folder {
    let folder = Folder::new();
    folder.write("links.csv", LINKS);
    folder
}

/// A path of `nodes` nodes, numbered from 1, whose edges run both ways and cost 2.
fn long_road(nodes: usize) -> Folder {
    let folder = Folder::new();
    let edges: String = (1..nodes).map(|node| format!("{} {node} 2\n", node + 1)).collect();
    folder.write(
        "road.mtx",
        format!("%%MatrixMarket matrix coordinate integer symmetric\n{nodes} {nodes} {}\n{edges}", nodes - 1),
    );
    folder
}

#[test]
fn every_method_gives_the_same_zone_to_zone_tables() {
    let folder = links();
    for method in METHODS {
        let flags = "--weight minutes --ends-only 1..3 --from 1..3 --to 2 --to 3 --along km --along-output km.csv";
        let report = folder
            .run(&format!("apsp links.csv {flags} -o t.csv --route 1 2 --json --method {method}"))
            .exits(0)
            .json();
        assert_eq!(folder.text("t.csv"), ",2,3\n1,11,2\n2,0,inf\n3,2,0\n");
        assert_eq!(folder.text("km.csv"), ",2,3\n1,7.75,1.5\n2,0.0,inf\n3,1.25,0.0\n");
        assert_eq!(
            (&report["routes"][0]["nodes"], &report["routes"][0]["along"]),
            (&json!(["1", "10", "12", "11", "2"]), &json!(7.75))
        );
        assert!(method == "auto" || report["method"] == method, "{report}");
    }
}

#[test]
fn each_place_runs_what_it_can_and_says_so() {
    let folder = links();
    for method in ["elimination", "floyd-warshall"] {
        let run =
            folder.run(&format!("apsp links.csv --weight minutes --method {method} --run-on device --from 1 -o -"));
        let run = run.exits(0).prints("1,0,4,2,1,3,5").says(&format!("method: {method}, on "));
        assert!(!run.stderr.contains("host"), "{run:?}");
    }
    folder.run("apsp links.csv --weight minutes --method dijkstra --run-on device").exits(2).says("only on the host");
    folder.run("apsp links.csv --weight minutes --device no-such-card").exits(3).says("no-such-card");
    folder.run("apsp links.csv --weight minutes --threads 1").exits(0).says("on the host's cores");
    folder.run("apsp links.csv --weight minutes --threads 0").exits(2);
}

#[test]
fn no_driver_is_needed() {
    let folder = long_road(3000);
    for method in METHODS {
        let mut command = folder.command(&format!("apsp road.mtx --json --method {method}"));
        let report =
            Run::of(command.env("OCL_ICD_VENDORS", folder.path("")).env_remove("CLKIT_DEVICE")).exits(0).json();
        assert_eq!((&report["sum_finite"], &report["max_finite"]), (&json!(17_999_998_000u64), &json!(5998)));
    }
}

#[test]
fn a_limit_keeps_what_equals_it() {
    let run = links().run("apsp links.csv --weight minutes --from 1 --limit 3 --long -o - --summary chosen").exits(0);
    assert_eq!(run.says("reachable pairs   3 of 5").stdout, "origin,destination,cost\n1,1,0\n1,3,2\n1,10,1\n1,11,3\n");
    links().run("apsp links.csv --weight minutes --limit soon").exits(2).says("must be a number");
}

#[test]
fn statistics_and_nearest_origins_need_no_table() {
    let folder = links();
    for table in ["", "-o t.npy"] {
        folder
            .run(&format!(
                "apsp links.csv --weight minutes --from 12 --from 3 --from 2 --statistics s.csv --nearest n.csv {table}"
            ))
            .exits(0);
        assert_eq!(folder.text("s.csv"), "node,reachable,total,longest\n12,2,11,6\n3,2,3,2\n2,0,0,\n");
        assert_eq!(folder.text("n.csv"), "node,origin,cost\n1,,inf\n2,2,0\n3,3,0\n10,,inf\n11,3,1\n12,12,0\n");
    }
    folder.run("apsp links.csv --weight minutes --nearest n.csv").exits(2).says("--nearest needs origins");

    folder.write("formula.csv", "=1+1,b,0.5\n");
    folder.run("apsp formula.csv --from =1+1 --statistics s.csv --nearest n.csv").exits(0);
    assert_eq!(folder.text("s.csv"), "node,reachable,total,longest\n'=1+1,1,0.5,0.5\n");
    assert_eq!(folder.text("n.csv"), "node,origin,cost\n'=1+1,'=1+1,0.0\nb,'=1+1,0.5\n");
}

#[test]
fn a_range_takes_whole_number_names_and_yields_to_a_node_of_its_name() {
    let folder = links();
    folder
        .run("apsp links.csv --weight minutes --from 1 --to 2..11 -o -")
        .exits(0)
        .prints(",2,3,10,11\n")
        .says("the range 2..11 has 4 nodes");
    folder.run("apsp links.csv --weight minutes --from 1..99").exits(2).says("the range 1..99");
    folder.run("apsp links.csv --weight minutes --from 3..1").exits(2).says("write 1..3");
    folder.write("odd.csv", "1..2,1,5\n1,2,5\n");
    folder.run("apsp odd.csv --no-header --from 1..2 --to 2 -o -").exits(0).prints(",2\n1..2,10\n");
}

#[test]
fn the_summary_covers_what_is_chosen_and_never_holds_up_a_route() {
    let figures = |report: Value| ["summary", "reachable_pairs", "sum_finite"].map(|key| report[key].clone());
    let small = links();
    small.run("apsp links.csv --weight minutes --from 1 --summary all").exits(0).prints("summary           all pairs");
    small.run("apsp links.csv --weight minutes --route 1 2").exits(0).prints("summary           all pairs");
    let report = small.run("apsp links.csv --weight minutes --from 1 --to 1..3 --json").exits(0).json();
    assert_eq!(figures(report), [json!("chosen"), json!(2), json!(6)]);
    let report = small.run("apsp links.csv --weight minutes --route 1 2 --json --summary chosen").exits(0).json();
    assert_eq!(figures(report), [json!("chosen"), Value::Null, Value::Null]);

    // Its matrix would take 160 GB.
    let large = long_road(200_000);
    large.run("apsp road.mtx --from 1..40 --to 200000 -o t.npy").exits(0).prints("chosen pairs").prints("40 of 40");
    assert_eq!(large.npy("t.npy").values::<f64>()[39], 399_920.0);
    let report = large.run("apsp road.mtx --route 5 3 --json").exits(0).json();
    assert_eq!((&report["routes"][0]["distance"], &report["sum_finite"]), (&json!(4), &Value::Null));
    let report = large.run("apsp road.mtx --from 1 --json").exits(0).says("200000 distances are too many").json();
    assert_eq!((&report["distances"], &report["max_finite"]), (&Value::Null, &json!(399_998)));
    large
        .run("apsp road.mtx --method floyd-warshall --run-on host")
        .exits(2)
        .says("a dense matrix of 200000 nodes needs");
}

#[test]
fn a_table_that_no_disk_holds_is_refused_before_it_is_solved() {
    let folder = Folder::new();
    folder.write("vast.gr", "p sp 10000000 0\n");
    folder.write("t.npy", "old");
    folder
        .run("apsp vast.gr -o t.npy")
        .exits(2)
        .says("t.npy needs at least 727.60 TiB")
        .says("of its 10000000 rows fit");
    assert_eq!(folder.text("t.npy"), "old");

    // The distances would take 80% of the disk, and the predecessors 40%.
    let nodes = (fs4::available_space(folder.path("")).unwrap() / 10).isqrt();
    folder.write("large.gr", format!("p sp {nodes} 0\n"));
    folder.run("apsp large.gr -o t.npy --predecessors p.npy").exits(2).says("t.npy and p.npy need at least");
}

#[test]
fn only_what_was_asked_for_overflows() {
    let folder = Folder::new();
    folder.write("far.csv", "a,b,40000\nb,c,40000\n");
    for method in METHODS {
        let apsp = |flags: &str| folder.run(&format!("apsp far.csv --dtype u16 --method {method} {flags}"));
        apsp("--from b -o t.npy").exits(0).prints("sum of distances  40000");
        assert_eq!(folder.npy("t.npy").values::<u16>(), [u16::MAX, 0, 40_000]);
        assert_eq!(apsp("--route a b --json").exits(0).json()["sum_finite"], Value::Null);
        for asked in ["", "--from b --summary all", "--from a", "--from a -o t.npy", "--route a c"] {
            apsp(asked).exits(2).says(r#"overflow: the distance from "a" to "c""#);
        }
        assert_eq!(folder.npy("t.npy").values::<u16>(), [u16::MAX, 0, 40_000]);
    }
    folder.write("tiny.csv", "A,B,1e-50\n");
    folder.run("apsp tiny.csv --dtype f32").exits(2).says("f32 cannot hold the weight 1e-50");
}

#[test]
fn a_table_of_many_blocks_is_written_in_order() {
    const NODES: usize = 3100;
    let folder = long_road(NODES);
    folder.run("apsp road.mtx -o t.npy --predecessors p.npy --plot t.png --dtype u32").exits(0);
    let (table, predecessors) = (folder.npy("t.npy"), folder.npy("p.npy"));
    for (at, (&distance, &before)) in table.values::<u32>().iter().zip(predecessors.values::<i32>()).enumerate() {
        let (from, to) = ((at / NODES) as i32, (at % NODES) as i32);
        assert_eq!(
            (distance, before),
            (2 * from.abs_diff(to), if from == to { -9999 } else { to + (from - to).signum() })
        );
    }
}

#[test]
fn a_sparse_graph_in_an_array_of_floats_gets_a_sparse_method() {
    const NODES: usize = 1000;
    let mut costs = vec![f64::INFINITY; NODES * NODES];
    (1..NODES).for_each(|node| costs[node * NODES + node - 1] = 0.5);
    let folder = Folder::new();
    folder.write_npy("g.npy", Dtype::F64, &[NODES, NODES], &costs);
    let report = folder.run("apsp g.npy --json").exits(0).json();
    assert_eq!(report["max_finite"], 499.5);
    assert_ne!(report["method"], "floyd-warshall");
}

#[test]
fn a_second_cost_needs_a_use_and_is_not_negative() {
    let folder = links();
    folder.run("apsp links.csv --weight minutes --along km").exits(2).says("--along-output");
    folder.run("apsp links.csv --weight minutes --along-output km.csv").exits(2).says("--along");
    folder.write("hill.csv", "from,to,minutes,climb\na,b,1,-4\n");
    folder.run("apsp hill.csv --weight minutes --along climb --route a b").exits(2).says(r#"from "a" to "b" has -4"#);
}
