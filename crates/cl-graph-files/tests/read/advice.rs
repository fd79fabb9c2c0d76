//! Edge lists that could be misread. Each is read rightly, or its message's advice is followed to the right graph.

use cl_graph_files::Setting;
use cl_graph_files::cl_graph::Costs;

use crate::support::{assert_advice, assert_clean, assert_readings, assert_refused, read, resaved};

#[test]
fn costs_that_are_no_plain_numbers_are_never_passed_over_in_silence() {
    let timed = "from,to,line,time\nA,B,12,0:05\nB,C,12,0:10";
    assert_advice(timed, "", r#"line 2: the weight "0:05" is not a number, and "time" (column 4)"#, "A>B:12 B>C:12");
    let ones = "A>B:1 B>C:1";
    assert_advice("from,to,cost\nA,B,EUR 5\nB,C,USD 10", "", r#""cost" (column 3) has no numbers"#, ones);
    assert_advice("stop;next;Fare (GBP)\nA;B;about 5\nB;C;free", "", "is not a number", ones);
    assert_advice("stop,next,cost\nA,B,high\nB,C,low", "", "no plain numbers", ones);
    assert_advice("from,to,tarif\nA,B,ca. 5\nB,C,ca. 10", "", "no plain numbers", ones);
    assert_advice("A,B,12,0:05\nB,C,12,0:10", "", "the amounts in column 4", ones);
    assert_advice("from,to,km,time\nA,B,3,0:05\nB,C,4,0:10", "", r#"the amounts in "time""#, ones);
    assert_advice("A B north\nB C north", "no_header", "needs double quotes", ones);
    assert_advice("from,to,km,min\nA,B,3,5\nB,C,4,6", "", "several columns", "A>B:3 B>C:4");
    assert_clean(&["from,to,km,road,opened\nA,B,3,M25,2024-01-02\nB,C,4,A1,2023-05-06"], "", "A>B:3 B>C:4");
}

#[test]
fn a_unit_beside_every_number_is_passed_over() {
    let files = [
        "from,to,time\nA,B,3 min\nB,C,4.5 min",
        "stop,next,fare\nA,B,£3\nB,C,£4.5",
        "from;to;x1\nA;B;EUR 3\nB;C;EUR 4,5",
        "A,B,3km\nB,C,4.5km",
    ];
    assert_clean(&[files[0], files[1], files[3], &files[2].replace("x1", "Tarif")], "", "A>B:3 B>C:4.5");
    assert_refused("from,to,length\nA,B,3 km\nB,C,400 m", "", "is not a number");
}

#[test]
fn a_column_that_may_only_label_the_edges_is_no_cost_unless_it_is_asked_for() {
    let labels = "line YEAR timestamp Capacity Linie Ligne Año Baujahr Kapazität route_id time_stamp speed_km_h 年份 LineNo count";
    for name in labels.split(' ') {
        let file = format!("from,to,{name}\nA,B,12\nB,C,40\nC,D,40");
        assert_readings(file, "", "only label the edges", &["A>B:1 B>C:1 C>D:1", "A>B:12 B>C:40 C>D:40"]);
    }
    for name in ["friction", "value", "line_length", "Fahrzeit", "Durée", "距离"] {
        assert_clean(&[format!("from,to,{name}\nA,B,12\nB,C,40")], "", "A>B:12 B>C:40");
    }
    assert_advice("from,to,time\nA,B,1700000123\nB,C,1700000456", "", "only label", "A>B:1 B>C:1");
}

#[test]
fn a_cost_in_front_is_no_node() {
    let files = ["distance,depot,customer", "Entfernung;Lager;Kunde", "effort,depot,customer", ""];
    for header in files {
        let file = format!("{header}\n671.5,S1,T1\n1333.7,S1,T2").replace(';', ",");
        assert_clean(&[file], "", "S1>T1:671.5 S1>T2:1333.7");
    }
    assert_clean(&["depot,km,customer\nS1,6,T1\nS1,13,T2"], "", "S1>T1:6 S1>T2:13");
    assert_clean(&["km,depot,customer\n6,1,2\n13,1,3"], "", "1>2:6 1>3:13");
    let unknown = "effort,depot,customer\n6,S1,T1\n13,S1,T2";
    assert_readings(unknown, "", "could be nodes or costs", &["S1>T1:6 S1>T2:13"]);
}

#[test]
fn coordinates_are_nodes_only_as_whole_points() {
    let points = "52.1 4.3>52.2 4.4:900 52.2 4.4>52.3 4.5:700";
    for header in
        ["lat1,lon1,lat2,lon2,m", "X_FROM,Y_FROM,X_TO,Y_TO,m", "start_lat,start_lng,end_lat,end_lng,m", "p,q,r,s,m"]
    {
        let file = format!("{header}\n52.1,4.3,52.2,4.4,900\n52.20,4.4,52.3,4.5,700");
        assert_readings(file, "weight=m", "look like coordinates", &[points, "52.1>4.3:900 52.20>4.4:700"]);
    }
    assert_advice("lat1,lat2,lon1,lon2,m\n52.1,52.2,4.3,4.4,900\n52.2,52.3,4.4,4.5,700", "", "coordinates", points);
    assert_clean(&["here,lat1,lon1,there,lat2,lon2,m\nA,52.1,4.3,B,52.2,4.4,900"], "", "A>B:900");
    assert_clean(&["x,y,w\n1,2,5\n2,3,4"], "", "1>2:5 2>3:4");
}

#[test]
fn a_lone_negative_mark_is_refused() {
    for mark in ["-1", "-1.0", "-9999"] {
        let (file, cost) = (format!("from,to,w\nA,B,{mark}\nB,C,2\nA,C,9"), mark.replace(".0", ""));
        assert_readings(file, "", "the only negative cost", &["A>C:9 B>C:2", &format!("A>B:{cost} A>C:9 B>C:2")]);
    }
    assert_clean(&["from,to,w\nA,B,-1\nB,C,-2"], "", "A>B:-1 B>C:-2");
    assert_advice("p sp 2 2\na 1 2 -1\na 2 1 3", "", "the only negative cost", "2>1:3");
}

#[test]
fn the_ends_are_found_behind_an_id() {
    let weighted = [
        "LinkID,FromNode,ToNode,Length\n1,10,11,5\n2,11,12,2",
        "LINKID,FROMNODE,TONODE,LENGTH\n1,10,11,5\n2,11,12,2",
        "id,u,v,length\n7,10,11,5\n3,11,12,2",
        "No.,Node 1,Node 2,Length\n1,10,11,5\n2,11,12,2",
        "Length,EndNode,link_id,StartNode\n5,11,1,10\n2,12,2,11",
    ];
    assert_clean(&weighted, "weight=Length", "10>11:5 11>12:2");
    assert_clean(&weighted[..4], "", "10>11:5 11>12:2");
    assert_clean(&weighted[..2], "source=FromNode", "10>11:5 11>12:2");
    assert_clean(&["id,start,end\n1,10,11\n2,11,12", "id,from,to\n1,10,11\n2,11,12"], "", "10>11:1 11>12:1");
}

#[test]
fn other_columns_that_could_be_the_ends_are_refused() {
    assert_advice("1,10,11\n2,11,12", "", "from column 2 to column 3", "10>11:1 11>12:1");
    assert_advice("1,10,11,5\n2,11,12,2", "weight=4", "from column 2 to column 3", "10>11:5 11>12:2");
    assert_clean(&["id,here,there,km\n1,x,y,3\n2,y,z,4"], "", "x>y:3 y>z:4");
    assert_advice("day,p,q,km\nMon,x,y,3\nTue,y,z,4", "", r#"from "p" (column 2)"#, "x>y:3 y>z:4");
    assert_readings("arrivée,départ,km\nb,a,3", "", "could run", &["a>b:3", "b>a:3"]);
    assert_advice("from,minutes\na,4\nb,5", "", "is a column missing?", "a>4:1 b>5:1");
    assert_advice("child,parent\nb,a\nc,b", "", r#"from "parent" (column 2)"#, "a>b:1 b>c:1");
    assert_advice("a 1 2 4\na 2 3 5", "format=edges no_header weight=4", "from column 2 to column 3", "1>2:4 2>3:5");
    assert_clean(&["id,parent,length\n2,1,4\n3,2,5", "node,next,weight\n2,1,4\n3,2,5"], "", "2>1:4 3>2:5");
}

#[test]
fn a_list_in_a_cell_does_not_decide_the_delimiter() {
    let files = [
        "from,to,minutes,lines\nA,B,5,Red;Blue\nB,C,2,Red;Blue",
        "A,B,5,Red;Blue\nB,C,2,Red;Blue",
        "from|to|minutes|lines\nA|B|5|Red,Blue\nB|C|2|Red,Blue",
        "from to minutes lines\nA B 5 Red;Blue\nB C 2 Red;Blue",
        "Links, 2024\nA;B;5,0\nB;C;2,0",
    ];
    assert_clean(&files, "", "A>B:5 B>C:2");
    assert_clean(&["from,to,lines\nA,B,Red;Blue\nB,C,Red;Blue"], "", "A>B:1 B>C:1");
    assert_advice("A,B,Red;Blue\nB,C,Red;Blue", "no_header", "could be split at its commas", "A>B:1 B>C:1");
}

#[test]
fn a_mark_that_may_group_thousands_is_refused() {
    for file in
        ["von\tnach\tm\nA\tB\t1.200\nB\tC\t800", "A B 1.200\nB C 800", "A;B;1,200\nB;C;800", "A,B,1.200\nB,C,800"]
    {
        assert_readings(file, "", "could start decimals or group thousands", &["A>B:1200 B>C:800", "A>B:1.2 B>C:800"]);
    }
    assert_advice("A;B;1.200\nB;C;800", "", "could start decimals", "A>B:1200 B>C:800");
    assert_clean(&["A,B,1.200\nB,C,8.000", "A\tB\t1.200\nB\tC\t8.0"], "", "A>B:1.2 B>C:8");
}

#[test]
fn an_entry_that_gives_no_edge_is_still_a_repeat() {
    assert_clean(&["A,B,5\nA,B,inf\nB,A,1", "A,A,-2\nB,A,1\nA,A,0"], "duplicates=last", "B>A:1");
    assert_clean(&["A,B,5\nB,A,-1"], "duplicates=last undirected missing=-1", "");
    assert_advice("A,B,5\nA,B,inf", "duplicates=error", "line 2: this edge repeats the one on line 1", "A>B:5");
}

#[test]
fn a_header_with_numbers_is_found_or_refused() {
    let expected = "A>B:5 B>C:2";
    assert_clean(&["0,1,2\nA,B,5\nB,C,2"], "", expected);
    for header in ["city1,city2,2024", "start,end,1", "Here,There,2024", "7,8,9"] {
        assert_advice(format!("{header}\nA,B,5\nB,C,2"), "", "line 1: this could be an edge", expected);
    }
    assert_advice("0,1,2\n1,2,5\n2,3,2\n3,4,1", "", "line 1: this could be an edge", "1>2:5 2>3:2 3>4:1");
    assert_advice("0,1,2,3\nA,B,5,7\nB,C,2,8", "weight=3", "3 could be a position", expected);
    assert_advice("Links,2024\nHere,There\n1,2\n2,3", "", "if it is a title", "1>2:1 2>3:1");
    assert_advice("3 2\n1 2\n2 3", "", "count 3 nodes and 2 edges", "1>2:1 2>3:1");
    assert_readings(
        "départ,arrivée\nLyon,Nice\nNice,Pau",
        "",
        "could be an edge",
        &["Lyon>Nice:1 Nice>Pau:1", "départ>arrivée:1 Lyon>Nice:1 Nice>Pau:1"],
    );
    assert_advice("4 4 2\n1 2 5\n2 3 2", "", "count 4 nodes and 2 edges", "1>2:5 2>3:2");
}

#[test]
fn an_edge_without_a_cost_is_not_dropped_as_a_header() {
    for cost in ["n/a", "?", "NULL", "closed", ""] {
        assert_advice(format!("A,B,{cost}\nC,D,2\nD,E,3"), "", "line 1: the weight", "C>D:2 D>E:3");
    }
    for cost in ["four", "3 min"] {
        assert_advice(format!("A,B,{cost}\nC,D,2\nD,E,3"), "", "line 1: this could be a header", "C>D:2 D>E:3");
    }
    assert_advice("X,Y,one\nfrom,to,km\nC,D,2\nD,E,3", "", "line 1: this could be a title", "C>D:2 D>E:3");
    assert_advice("B;C;1\nC,D,2\nD,E,3", "", "line 1: this could be a title", "C>D:2 D>E:3");
    assert_clean(&["Halte,Suivante,Durée\nC,D,2\nD,E,3"], "", "C>D:2 D>E:3");
}

#[test]
fn the_attributes_that_networkx_writes_are_read() {
    let files = [
        "a,b,{'weight': 2.5}\nb,c,{'weight': 4}\n",
        "a b {'weight': 2.5}\nb c {'weight': 4}\n",
        "a b {'line': 'x, y: }', 'weight': np.float64(2.5), 'km': 7}\nb c {'weight': 4, 'at': (1, 2), 'km': 8}\n",
        "a\tb\t{'length': 2.5, 'name': \"it's; #1\"}\nb\tc\t{'length': 4, 'name': 'x;y'}\n",
        "source,target,data\na,b,\"{'weight': 2.5, 'km': 7}\"\nb,c,\"{'weight': 4, 'km': 8}\"\n",
    ];
    files.into_iter().for_each(|file| assert_clean(&resaved(file), "", "a>b:2.5 b>c:4"));
    assert_clean(&[files[2], files[4]], "weight=km along=weight", "a>b:7/2.5 b>c:8/4");
    assert_clean(&["a b {}\nb c {}", "a,b,{'line': 'Red'}\nb,c,{}"], "", "a>b:1 b>c:1");
    assert_refused("a b {'weight': 2}\nb c {}", "", r#"line 2: the weight, "weight" (column 3), is empty"#);
    assert_refused("Mill Lane b {'weight': 2}", "", "more than two names");
    assert_advice("a b {'length': 7, 'weight': 1.0}", "", "several columns", "a>b:7");
    assert_advice("a b {'km': 1, 'min': 2}", "", "several columns", "a>b:1");
}

#[test]
fn row_names_are_passed_over() {
    let files = [
        "\"from\" \"to\" \"w\"\n\"1\" \"A\" \"B\" 5\n\"2\" \"B\" \"C\" 2",
        "\"V1\",\"V2\",\"V3\"\n\"3\",\"A\",\"B\",5\n\"7\",\"B\",\"C\",2",
        "from\tto\tw\n1\tA\tB\t5\n2\tB\tC\t2",
        "\"\",\"from\",\"to\",\"w\"\n\"1\",\"A\",\"B\",5\n\"2\",\"B\",\"C\",2",
        ",0,1,2\n0,A,B,5\n1,B,C,2",
        "Unnamed: 0,stop,next,w\n0,A,B,5\n1,B,C,2",
        ",Unnamed: 0,stop,next,w\n0,0,A,B,5\n1,1,B,C,2",
        ",target,weight\nA,B,5\nB,C,2",
    ];
    assert_clean(&files, "", "A>B:5 B>C:2");
    assert_clean(
        &["\"from\" \"to\" \"w\"\n\"1\" 10 11 5\n\"2\" 11 12 2", ",0,1,2\n0,10,11,5\n1,11,12,2"],
        "",
        "10>11:5 11>12:2",
    );
    assert_advice("from,to,km\n1,10,11,5\n2,11,12,2", "", "4 cells where the table has 3", "10>11:5 11>12:2");
    assert_advice("from to\n1 2 5\n2 3 2", "", "2 cells where the table has 3", "1>2:5 2>3:2");
}

#[test]
fn a_second_cost_follows_the_edge_that_counts() {
    let file = "from,to,min,km\na,b,4,9\na,b,4,7.5\na,b,5,1\nb,c,inf,\nc,a,1,-1";
    assert_clean(&[file], "along=km missing=-1", "a>b:4/7.5 c>a:1/-1");
    assert_clean(&[file], "weight=min along=km along=min", "a>b:4/7.5/4 c>a:1/-1/1");
    assert_clean(&[file], "along=km duplicates=last undirected", "a>b:5/1 a>c:1/-1 b>a:5/1 c>a:1/-1");
    assert_refused("from,to,min,km\na,b,4,", "along=km", r#"line 2: the second cost, "km" (column 4), is """#);
    assert_eq!(read(file, "along=miles").unwrap_err().setting(), Some(&Setting::Along("miles".into())));
}

#[test]
fn every_row_keeps_its_number() {
    let graph =
        read("from,to,oneway,km\na,b,no,4\na,a,no,1\nb,c,yes,inf\na,b,yes,3\nNA,c,yes,2", "missing_node=NA").unwrap();
    let edges = graph.as_graph();
    assert_eq!(edges.ends().unwrap(), (&[0, 0, 1, 0, 2][..], &[1, 0, 2, 1, 2][..]));
    assert_eq!(*edges.costs(), Costs::I64(vec![4, 1, i64::MAX, 3, i64::MAX]));
    assert_eq!([0, 2, 3].map(|edge| edges.two_way().includes(edge)), [true, false, false]);
}

#[test]
fn costs_are_integers_when_all_are() {
    let costs = |file, settings| read(file, settings).unwrap().as_graph().costs().clone();
    assert_eq!(costs("a,b,1.0\nb,c,9007199254740993", ""), Costs::I64(vec![1, (1 << 53) + 1]));
    assert_eq!(costs("a,b,1\nb,c,1e18", ""), Costs::F64(vec![1.0, 1e18]));
    assert_refused("a,b,9223372036854775807", "", "i64 cannot hold");
    let integers = "integers";
    assert_eq!(
        costs("a,b,1e18\nb,c,1.000000000000000001E+18", integers),
        Costs::I64(vec![10i64.pow(18), 10i64.pow(18) + 1])
    );
    assert_eq!(costs("a,b,1e19", integers), Costs::F64(vec![1e19]));
}
