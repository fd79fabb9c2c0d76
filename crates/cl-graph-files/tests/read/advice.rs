//! Edge lists that could be misread. Each is read rightly, or its message's advice is followed to the right graph.

use cl_graph_files::{Costs, ErrorKind, Setting, WarningKind};

use crate::support::{assert_advice, assert_clean, assert_refused, read, resaved};

#[test]
fn costs_that_are_no_plain_numbers_are_never_passed_over_in_silence() {
    let timed = "from,to,line,time\nA,B,12,0:05\nB,C,12,0:10";
    assert_advice(timed, "", r#"line 2: the weight "0:05" is not a number, and "time" (column 4)"#, "A>B:12 B>C:12");
    let ones = "A>B:1 B>C:1";
    assert_advice("from,to,cost\nA,B,EUR 5\nB,C,EUR 10", "", r#""cost" (column 3) has no numbers"#, ones);
    assert_advice("stop;next;Fare (GBP)\nA;B;about 5\nB;C;free", "", "is not a number", ones);
    assert_advice("stop,next,cost\nA,B,high\nB,C,low", "", "every edge costs 1", ones);
    assert_advice("from,to,tarif\nA,B,CHF 5\nB,C,CHF 10", "", "every edge costs 1", ones);
    assert_advice("A,B,12,0:05\nB,C,12,0:10", "", "the amounts in column 4", ones);
    assert_advice("from,to,km,time\nA,B,3,0:05\nB,C,4,0:10", "", r#"the amounts in "time""#, ones);
    assert_advice("from,to,line\nA,B,12\nB,C,7", "", "may only label the edges", ones);
    assert_advice("A B north\nB C north", "no_header", "needs double quotes", ones);
    assert_advice("from,to,km,min\nA,B,3,5\nB,C,4,6", "", "several columns", "A>B:3 B>C:4");
    assert_clean(&["from,to,km,road,opened\nA,B,3,M25,2024-01-02\nB,C,4,A1,2023-05-06"], "", "A>B:3 B>C:4");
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
fn other_columns_that_could_be_the_ends_get_a_warning() {
    assert_advice("1,10,11\n2,11,12", "", "from column 2 to column 3", "10>11:1 11>12:1");
    assert_advice("1,10,11,5\n2,11,12,2", "weight=4", "from column 2 to column 3", "10>11:5 11>12:2");
    assert_advice("id,here,there,km\n1,x,y,3\n2,y,z,4", "", r#"from "here" (column 2)"#, "x>y:3 y>z:4");
    assert_advice("from,minutes\na,4\nb,5", "", "is a column missing?", "a>4:1 b>5:1");
    assert_advice("child,parent\nb,a\nc,b", "", r#"from "parent" (column 2)"#, "a>b:1 b>c:1");
    assert_advice("a 1 2 4\na 2 3 5", "no_header weight=4", "from column 2 to column 3", "1>2:4 2>3:5");
    assert_clean(&["id,parent,length\n2,1,4\n3,2,5", "node,next,weight\n2,1,4\n3,2,5"], "", "2>1:4 3>2:5");
}

#[test]
fn names_that_are_the_same_number_get_a_warning() {
    assert_advice("from,to,w\n1,2.0,3\n2,3.0,4", "", r#""2" and "2.0" are read as two nodes"#, "1>2:3 2>3:4");
    assert_advice("from,to,w\n1,002,3\n2,3,4", "", "the same number", "1>2:3 2>3:4");
    assert_advice("from,to,w\n1,1e+05,3\n100000,3,4", "", "the same number", "1>100000:3 100000>3:4");
    assert_advice("from,to,w\nx,1.10,3\n1.1,y,4", "", "the same number", "x>1.1:3 1.1>y:4");
    let long_ids = "from,to\n12345678901234567890121,12345678901234567890122\n002,003";
    assert_eq!(read(long_ids, "").unwrap().warnings(), []);
    assert_eq!(read(long_ids, "numeric_names").unwrap().nodes(), 4);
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
    assert_advice("A,B,Red;Blue\nB,C,Red;Blue", "no_header", "split at its semicolon", "A>B:1 B>C:1");
}

#[test]
fn a_mark_that_may_group_thousands_gets_a_warning() {
    for file in
        ["von\tnach\tm\nA\tB\t1.200\nB\tC\t800", "A B 1.200\nB C 800", "A;B;1,200\nB;C;800", "A,B,1.200\nB,C,800"]
    {
        assert_advice(file, "", "could start decimals or group thousands", "A>B:1200 B>C:800");
    }
    assert_advice("A;B;1.200\nB;C;800", "", "could start decimals", "A>B:1.2 B>C:800");
    assert_clean(&["A,B,1.200\nB,C,8.000", "A\tB\t1.200\nB\tC\t8.0"], "", "A>B:1.2 B>C:8");
}

#[test]
fn an_entry_that_gives_no_edge_is_still_a_repeat() {
    assert_clean(&["A,B,5\nA,B,inf\nB,A,1", "A,A,-1\nB,A,1\nA,A,0"], "duplicates=last", "B>A:1");
    assert_clean(&["A,B,5\nB,A,-1"], "duplicates=last undirected missing=-1", "");
    assert_advice("A,B,5\nA,B,inf", "duplicates=error", "line 2: this edge repeats the one on line 1", "A>B:5");
}

#[test]
fn a_header_with_numbers_is_found_or_doubted() {
    let expected = "A>B:5 B>C:2";
    assert_clean(&["0,1,2\nA,B,5\nB,C,2"], "", expected);
    for header in ["city1,city2,2024", "start,end,1", "Here,There,2024", "7,8,9"] {
        assert_advice(format!("{header}\nA,B,5\nB,C,2"), "", "line 1 is read as an edge", expected);
    }
    assert_advice("0,1,2\n1,2,5\n2,3,2\n3,4,1", "", "line 1 is read as an edge", "1>2:5 2>3:2 3>4:1");
    assert_advice("0,1,2,3\nA,B,5,7\nB,C,2,8", "weight=3", "3 is taken as the name of column 4", expected);
    assert_advice("Links,2024\nHere,There\n1,2\n2,3", "", "if it is a title", "1>2:1 2>3:1");
    assert_advice("3 2\n1 2\n2 3", "", "could count 3 nodes and 2 edges", "1>2:1 2>3:1");
    assert_advice("4 4 2\n1 2 5\n2 3 2", "", "could count 4 nodes and 2 edges", "1>2:5 2>3:2");
}

#[test]
fn an_edge_without_a_cost_is_not_dropped_as_a_header() {
    for cost in ["n/a", "?", "NULL", "closed", ""] {
        assert_advice(format!("A,B,{cost}\nC,D,2\nD,E,3"), "", "line 1: the weight", "C>D:2 D>E:3");
    }
    for cost in ["four", "3 min"] {
        assert_advice(format!("A,B,{cost}\nC,D,2\nD,E,3"), "", "line 1 is read as a header", "C>D:2 D>E:3");
    }
    assert_advice("X,Y,one\nfrom,to,km\nC,D,2\nD,E,3", "", "line 1 is skipped as a title", "C>D:2 D>E:3");
    assert_advice("B;C;1\nC,D,2\nD,E,3", "", "line 1 is skipped as a title", "C>D:2 D>E:3");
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
fn a_column_of_directions_gets_a_warning_until_it_is_used() {
    let expected = "GATE>HALL:20 HALL>GATE:20 HALL>PLAT:15 PLAT>HALL:40";
    let columns = [
        ("is_bidirectional", "1", "0"),
        ("directed", "False", "True"),
        ("OneWay", "no", "YES"),
        ("Type", "Undirected", "Directed"),
    ];
    for (name, both, one) in columns {
        let file = format!("from,to,{name},secs\nGATE,HALL,{both},20\nHALL,PLAT,{one},15\nHALL,PLAT,{both},40");
        assert_advice(&file, "weight=secs", "(column 3) is ignored", expected);
        assert_advice(&file, "", "(column 3) is ignored", expected);
    }
    assert_advice("from,to,oneway\na,b,0\nb,c,1", "", "is ignored", "a>b:1 b>a:1 b>c:1");
    assert_refused("from,to,both\na,b,maybe", "two_way=both", r#"line 2: the direction "maybe" is none of"#);
    assert_eq!(read("from,to,both\na,b,", "two_way=both").unwrap().warnings()[0].kind(), WarningKind::Direction);
    assert_eq!(read("from,to,both\na,b,1", "two_way=both undirected").unwrap_err().kind(), ErrorKind::InvalidOption);
}

#[test]
fn a_column_of_reverse_costs_gets_a_warning_until_it_is_used() {
    let file = "source,target,cost,reverse_cost\n1,2,4,4\n2,3,-1,2\n1,3,7,-1";
    let expected = "1>2:4 1>3:7 2>1:4 3>2:2";
    assert_advice(file, "weight=cost", r#""reverse_cost" (column 4) is ignored"#, expected);
    assert_advice(file, "reverse_weight=reverse_cost", "-1 is read as a cost", expected);
    let each_way = "a,b,4,closed\nb,a,3,Closed";
    assert_clean(&[each_way], "reverse_weight=4 missing=closed duplicates=last", "a>b:4 b>a:3");
    assert_clean(&[each_way], "reverse_weight=4 missing=closed duplicates=error", "a>b:4 b>a:3");
    assert_clean(&["a,b,4,5,1\nb,c,3,,0"], "reverse_weight=4 two_way=5", "a>b:4 b>a:5 b>c:3");
}

#[test]
fn a_comment_may_say_that_the_graph_is_undirected() {
    let both_ways = "1>2:1 2>1:1 2>3:1 3>2:1";
    assert_clean(&resaved("% sym unweighted\n% 2 3 3\n1 2\n2\t3\n"), "", both_ways);
    assert_clean(&["% asym unweighted\n1 2\n2 3"], "", "1>2:1 2>3:1");
    assert_advice("# Undirected graph: roads.txt\n# FromNodeId\tToNodeId\n1\t2\n2\t3", "", "line 1 says", both_ways);
    assert_eq!(read("% bip unweighted\n1 1\n1 2", "").unwrap().warnings()[0].kind(), WarningKind::Names);
}

#[test]
fn a_second_cost_follows_the_edge_that_counts() {
    let file = "from,to,min,km\na,b,4,9\na,b,4,7.5\na,b,5,1\nb,c,inf,\nc,a,1,-1";
    assert_clean(&[file], "along=km missing=-1", "a>b:4/7.5 c>a:1/-1");
    assert_clean(&[file], "along=km duplicates=last undirected", "a>b:5/1 a>c:1/-1 b>a:5/1 c>a:1/-1");
    assert_refused("from,to,min,km\na,b,4,", "along=km", r#"line 2: the second cost, "km" (column 4), is """#);
    assert_eq!(read(file, "along=miles").unwrap_err().setting(), Some(&Setting::Along("miles".into())));
}

#[test]
fn nodes_can_be_sorted() {
    assert!(read("2,0,1\n0,1,1", "").unwrap().names().are_unsorted_numbers());
    let graph = read("10,9,1\n9,-1.5,2", "sort_nodes").unwrap();
    assert!(!graph.names().are_unsorted_numbers());
    assert_eq!(["-1.5", "9", "10"].map(|name| graph.names().find(name).unwrap()), [0, 1, 2]);
    assert_clean(&["x,9,1\n9,10,2\n10,x,3"], "sort_nodes", "10>x:3 9>10:2 x>9:1");
}

#[test]
fn costs_are_integers_when_all_that_count_are() {
    let costs = |file, settings| read(file, settings).unwrap().edges().unwrap().costs().clone();
    assert_eq!(costs("a,b,2.5\na,b,1\nb,c,9007199254740993", ""), Costs::Integers(vec![1, (1 << 53) + 1]));
    assert_eq!(costs("a,b,1\nb,c,1e18", ""), Costs::Reals(vec![1.0, 1e18]));
    let integers = "integer_limit=9223372036854775807";
    assert_eq!(
        costs("a,b,1e18\nb,c,1.000000000000000001E+18", integers),
        Costs::Integers(vec![10i64.pow(18), 10i64.pow(18) + 1])
    );
    assert_eq!(costs("a,b,1e19", integers), Costs::Reals(vec![1e19]));
}
