//! `clkit apsp`: its answers and summary.

use serde_json::json;

use crate::support::Folder;

#[test]
fn the_textbook_graph_gives_its_totals_and_routes() {
    let folder = Folder::new();
    let arcs = "a 1 2 3\na 1 3 8\na 1 5 -4\na 2 4 1\na 2 5 7\na 3 2 4\na 4 1 2\na 4 3 -5\na 5 4 6\n";
    folder.write("g.gr", format!("c Cormen et al.\np sp 5 9\n{arcs}"));
    let report = folder.run("apsp g.gr --route 1 2 --json").exits(0).json();
    let totals = ["nodes", "edges", "reachable_pairs", "sum_finite", "max_finite"].map(|key| report[key].clone());
    assert_eq!(totals, [5, 9, 20, 28, 8]);
    assert_eq!(report["routes"][0]["nodes"], json!(["1", "5", "4", "3", "2"]));
}

#[test]
fn a_truncated_file_is_an_error() {
    let folder = Folder::new();
    folder.write("g.gr", "p sp 3 2\na 1 2 4\n");
    folder.run("apsp g.gr").exits(2).says("g.gr: line 1 promises 2 arcs");
}
