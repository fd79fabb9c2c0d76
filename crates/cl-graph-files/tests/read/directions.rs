//! Edge lists that say which ways their rows run.

use cl_graph_files::ErrorKind;

use crate::support::{assert_advice, assert_clean, assert_readings, assert_refused, read, resaved};

#[test]
fn a_column_of_directions_is_obeyed() {
    let columns = [
        ("is_bidirectional", "1", "0"),
        ("directed", "False", "True"),
        ("OneWay", "no", "YES"),
        ("oneway", "", "yes"),
        ("ONEWAY", "B", "F"),
        ("Type", "Undirected", "Directed"),
        ("Einbahnstraße", "nein", "ja"),
        ("sens_unique", "FAUX", "VRAI"),
        ("Doble sentido", "Sí", "No"),
        ("sentido", "duplo", "único"),
        ("kind", "two-way", "one-way"),
        ("direction", "both", "forward"),
    ];
    for (name, both, one) in columns {
        let file = format!("from,to,{name},secs\nGATE,HALL,{both},20\nHALL,PLAT,{one},15\nHALL,PLAT,{both},40");
        assert_clean(&[&file], "", "GATE>HALL:20 HALL>GATE:20 HALL>PLAT:15 PLAT>HALL:40");
        assert_clean(&[&file], "directed", "GATE>HALL:20 HALL>PLAT:15");
    }
    assert_clean(&["Source,Target,Type,Weight\nA,B,Undirected,2\nB,C,Undirected,3"], "", "A>B:2 B>A:2 B>C:3 C>B:3");
    assert_clean(&["from,to,oneway\na,b,0\nb,c,-1", "from,to,Dir\na,b,0\nb,c,-1"], "", "a>b:1 b>a:1 c>b:1");
    assert_clean(&["from,to,km,directed_by,direction\na,b,2,Lang,north"], "", "a>b:2");
    assert!(read("from,to,both\na,b,", "two_way=both").unwrap().notes().concat().contains("an empty cell"));
}

#[test]
fn a_column_that_may_give_directions_is_refused() {
    for name in ["Dir", "oneway_car"] {
        let file = format!("from,to,{name},km\na,b,0,2\nb,c,1,3");
        assert_readings(file, "", "may say which rows", &["a>b:2 b>a:2 b>c:3", "a>b:2 b>c:3"]);
    }
    assert_refused("from,to,both\na,b,maybe", "two_way=both", r#"line 2: the direction "maybe" is none of"#);
    assert_eq!(read("from,to,both\na,b,1", "two_way=both undirected").unwrap_err().kind(), ErrorKind::InvalidOption);
}

#[test]
fn ways_back_that_the_file_lists_are_not_added() {
    let streets = "u,v,oneway,time\n1,2,False,5\n2,1,False,8\n2,3,True,1";
    assert_clean(&[streets], "", "1>2:5 2>1:8 2>3:1");
    assert_clean(&[streets], "one_way=oneway", "1>2:5 2>1:5 2>3:1");
    assert_clean(&["u,v,oneway,time\n1,2,no,5\n2,1,yes,8"], "", "1>2:5 2>1:5");
}

#[test]
fn the_costs_twin_is_the_way_back() {
    let pg_routing = "source,target,cost,reverse_cost\n1,2,4,4\n2,3,-1,2\n1,3,7,-7";
    for settings in ["", "weight=cost", "reverse_weight=reverse_cost"] {
        assert_clean(&[pg_routing, &pg_routing.to_uppercase()], settings, "1>2:4 1>3:7 2>1:4 3>2:2");
    }
    assert_clean(&[pg_routing], "unweighted", "1>2:1 1>3:1 2>1:1 3>2:1");
    let twins = [
        "AB_TIME,BA_TIME",
        "TimeAB,TimeBA",
        "FT_Minutes,TF_Minutes",
        "time,time_back",
        "Hin,Zurück",
        "aller,retour",
        "a_to_b,b_to_a",
    ];
    for names in twins {
        let file = format!("from,to,{names}\n1,2,4,6\n2,3,1,2");
        assert_clean(&[&file], "", "1>2:4 2>1:6 2>3:1 3>2:2");
        assert_clean(&[&file], "weight=3", "1>2:4 2>1:6 2>3:1 3>2:2");
        assert_clean(&[&file], "weight=3 directed", "1>2:4 2>3:1");
        assert_advice(&file, "weight=4", "may be the cost of the way back", "1>2:4 2>1:6 2>3:1 3>2:2");
    }
    assert_clean(&["from,to,Dir,AB_TIME,BA_TIME\n1,2,0,4,6\n2,3,1,1,\n3,4,-1,,2"], "", "1>2:4 2>1:6 2>3:1 4>3:2");
    assert_advice("from,to,time,time_back\n1,2,4,-1", "", "the only negative cost", "1>2:4");
    assert_refused("from,to,km,cost,reverse_cost\n1,2,9,4,4", "weight=km", "may be the cost of the way back");
    assert_refused("from,to,AB_t,BA_t,AB_km,BA_km\n1,2,4,6,1,2", "weight=AB_t along=AB_km", "the way back would sum");
}

#[test]
fn a_closed_way_back_is_no_repeat() {
    let each_way = "a,b,4,closed\nb,a,3,Closed";
    assert_clean(&[each_way], "reverse_weight=4 missing=closed duplicates=last", "a>b:4 b>a:3");
    assert_clean(&[each_way], "reverse_weight=4 missing=closed duplicates=error", "a>b:4 b>a:3");
    assert_clean(&["a,b,4,5\nb,a,9,inf"], "reverse_weight=4 duplicates=last", "a>b:4 b>a:9");
    assert_clean(&["a,b,4,5,1\nb,c,3,,0"], "reverse_weight=4 two_way=5", "a>b:4 b>a:5 b>c:3");
}

#[test]
fn a_comment_or_title_may_say_that_the_graph_is_undirected() {
    let (one_way, both_ways) = ("1>2:1 2>3:1", "1>2:1 2>1:1 2>3:1 3>2:1");
    let under = |top: &str| format!("{top}\n1\t2\n2\t3\n");
    assert_clean(&resaved("% sym unweighted\n% 2 3 3\n1 2\n2\t3\n"), "", both_ways);
    let undirected = [
        "# Undirected graph: roads.txt\n# FromNodeId\tToNodeId",
        "UNDIRECTED",
        "# directed: false",
        "% graphe non orienté",
        "# Ungerichteter Graph",
        "# undirected, no loops",
    ];
    assert_clean(&undirected.map(under), "", both_ways);
    assert_clean(&undirected.map(under), "directed", one_way);
    assert_clean(
        &["% asym unweighted", "# Directed graph", "# not undirected", "# undirected: no"].map(under),
        "",
        one_way,
    );
    for top in ["# directed version of an undirected graph", "# two-way streets"] {
        assert_readings(under(top), "", "line 1: this may mean", &[both_ways, one_way]);
    }
}

#[test]
fn the_sides_of_a_bipartite_graph_are_apart() {
    assert_clean(&["% bip unweighted\n1 1\n2 1\n1 2"], "directed", "L1>R1:1 L1>R2:1 L2>R1:1");
    assert_clean(&["% bip unweighted\n1 2"], "", "1>2:1 2>1:1");
}
