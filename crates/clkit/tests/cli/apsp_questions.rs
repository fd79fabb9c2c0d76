//! Pairs, routes as edges, reach, the nearest few, new costs and the reversed network.

use crate::support::Folder;

/// Quay to Zoo is quickest by Mill, on the second of two parallel roads. Nothing leaves Zoo.
const ROADS: &str = "from,to,minutes,km,toll\nQuay,Mill,5,1,0\nQuay,Mill,4,3,2\nMill,Zoo,2.5,2,0\nQuay,Zoo,9,4,0\n";

fn town() -> Folder {
    let folder = Folder::new();
    folder.write("roads.csv", ROADS);
    folder
}

fn ask(folder: &Folder, flags: &str) -> String {
    folder.run(&format!("apsp roads.csv --weight minutes {flags}")).exits(0).stdout
}

fn refuses(folder: &Folder, flags: &str, cause: &str) {
    folder.run(&format!("apsp roads.csv --weight minutes {flags}")).exits(2).says(cause);
}

#[test]
fn pairs_give_a_row_each_however_their_file_was_saved() {
    let folder = town();
    for trips in [
        "Quay,Zoo\nZoo,Quay\nMill,Mill\n",
        "Trips in May\n\ndestination;id;origin\r\nZoo;1;quay\r\nQuay;2;Zoo\r\n;;\r\nMill;3;Mill\r\n",
        "Wohnort\tArbeitsort\nQuay\tZoo\nZoo\tQuay\nMill\tMill",
        ",a,b\n0,Quay,Zoo\n1,Zoo,Quay\n2,Mill,Mill\n",
    ] {
        folder.write("trips.csv", trips);
        let rows = ask(&folder, "--pairs trips.csv");
        assert_eq!(rows, "origin,destination,cost\nQuay,Zoo,6.5\nZoo,Quay,inf\nMill,Mill,0.0\n", "{trips}");
    }
    ask(&folder, "--pairs trips.csv -o trips.npy");
    assert_eq!(folder.npy("trips.npy").shape(), [3]);
    let report = folder.run("apsp roads.csv --weight minutes --pairs trips.csv --json").json();
    assert_eq!(report["distances"][0]["distance"], 6.5);
}

#[test]
fn a_wrong_pair_is_refused_by_its_line() {
    let folder = town();
    for (trips, cause) in [
        ("from,to\nQuay,Zoo\nQuay,Zo\n", "line 3"),
        ("Quai,Zoo\nQuay,Zoo\n", "line 1"),
        ("from,to\nParis,Rome\nQuay,Zoo\n", "line 2"),
        ("x,y,z\nQuay,Mill,Zoo\n", "all hold nodes"),
        ("Quay\nZoo\n", "line 1"),
    ] {
        folder.write("trips.csv", trips);
        refuses(&folder, "--pairs trips.csv", cause);
    }
    refuses(&folder, "--pairs trips.csv -o trips.csv", "trips.csv");
}

#[test]
fn routes_come_as_rows_of_the_file_with_several_sums() {
    let folder = town();
    folder.write("trips.csv", "Zoo,Quay\nQuay,Zoo\n");
    ask(&folder, "--pairs trips.csv --along km --along toll -o sums.csv --route-edges edges.csv");
    assert_eq!(folder.text("sums.csv"), "origin,destination,cost,km,toll\nZoo,Quay,inf,inf,inf\nQuay,Zoo,6.5,5,2\n");
    let edges = "pair,origin,destination,edge,from,to,cost\n1,Quay,Zoo,1,Quay,Mill,4.0\n1,Quay,Zoo,2,Mill,Zoo,2.5\n";
    assert_eq!(folder.text("edges.csv"), edges);

    let sums = "--along km --along toll";
    let shown = ask(&folder, &format!("{sums} --route Quay Zoo --route-edges one.csv"));
    assert!(shown.contains("Quay to Zoo: 6.5, km 5, toll 2"), "{shown}");
    assert_eq!(folder.text("one.csv"), edges.replace("\n1,", "\n0,"));
    ask(&folder, &format!("{sums} --from Quay --along-output km.csv --along-output toll.csv"));
    assert_eq!(folder.text("toll.csv"), ",Quay,Mill,Zoo\nQuay,0,2,2\n");
    refuses(&folder, &format!("{sums} --along-output km.csv"), "one --along-output for each");
}

#[test]
fn a_long_table_with_a_limit_has_only_the_pairs_in_reach() {
    let folder = town();
    let rows = ask(&folder, "--limit 4 --long -o - --to Mill --to Zoo --along km --along-output km.csv");
    assert_eq!(rows, "origin,destination,cost\nQuay,Mill,4.0\nMill,Mill,0.0\nMill,Zoo,2.5\nZoo,Zoo,0.0\n");
    assert_eq!(ask(&folder, "--limit 4 --long -o - --to Mill --to Zoo"), rows);
    assert_eq!(folder.text("km.csv"), "origin,destination,cost\nQuay,Mill,3\nMill,Mill,0\nMill,Zoo,2\nZoo,Zoo,0\n");
}

#[test]
fn accessibility_sums_what_is_in_reach() {
    let folder = town();
    for jobs in [
        "place,jobs,=shops\nMill,100,1.5\nZoo,30,0\nZoo,10,0\n",
        "Where,What,\nstop,jobs,=shops\n,-,(count)\nMill,100,1.5\nZoo,40,0\n",
        "Jobs\njobs;place;=shops\n100;Mill;1,5\n40;Zoo;0\n",
    ] {
        folder.write("jobs.csv", jobs);
        let sums = ask(&folder, "--accessibility jobs.csv --limit 5");
        assert_eq!(sums, "node,jobs,'=shops\nQuay,100,1.5\nMill,140,1.5\nZoo,40,0\n", "{jobs}");
    }
    assert!(
        ask(&folder, "--accessibility jobs.csv --limit 5 --decay linear --from Mill").ends_with("\nMill,120,1.5\n")
    );
    refuses(&folder, "--accessibility jobs.csv --decay linear", "--limit");
    refuses(&folder, "--accessibility jobs.csv --decay exponential", "--rate");

    folder.write("schools.txt", "Mill\nZoo\n");
    assert_eq!(ask(&folder, "--accessibility schools.txt"), "node,count\nQuay,2\nMill,2\nZoo,1\n");
    folder.write("gaps.csv", "node,jobs\nMill,100\nZoo,\n");
    refuses(&folder, "--accessibility gaps.csv", "line 3");
}

#[test]
fn the_nearest_few_can_be_measured_towards_the_origins() {
    let folder = town();
    let rows = ask(&folder, "--from Zoo --from Mill --reversed --nearest - -k 5");
    assert_eq!(rows, "node,origin,cost\nQuay,Mill,4.0\nQuay,Zoo,6.5\nMill,Mill,0.0\nMill,Zoo,2.5\nZoo,Zoo,0.0\n");
}

#[test]
fn new_costs_change_the_edges_that_they_name() {
    let folder = town();
    folder.write("trips.csv", "Quay,Zoo\nZoo,Quay\n");
    for (works, flags, there, back) in [
        ("from,to,minutes\nMill,Zoo,closed\n", "", "9", "inf"),
        ("Quay,Mill,1.25\n", "", "3.75", "inf"),
        ("Quay,Mill,3\nQuay,Mill,inf\n", "", "5.5", "inf"),
        ("Zoo;Mill;0,5\n", "--undirected", "4.5", "4.5"),
        ("Zoo,Mill,0.5\nMill,Zoo,1.5\n", "--undirected", "5.5", "4.5"),
    ] {
        folder.write("works.csv", works);
        let rows = ask(&folder, &format!("--pairs trips.csv --costs works.csv {flags}"));
        assert_eq!(rows, format!("origin,destination,cost\nQuay,Zoo,{there}\nZoo,Quay,{back}\n"), "{works}");
    }
    for (works, cause) in [
        ("Quay,Zoo,1\nZoo,Mill,3\n", "line 2: the graph has no edge"),
        ("Quay,Zoo,1\nQuay,Zoo,2\n", "2 costs"),
        ("Quay,Zoo,-1\n", "could be a cost"),
        ("Quay,Zoo\n", "a cost"),
    ] {
        folder.write("works.csv", works);
        refuses(&folder, "--costs works.csv", cause);
    }
}
