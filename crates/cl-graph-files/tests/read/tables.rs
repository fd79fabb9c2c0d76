//! Square tables of costs.

use crate::support::{assert_advice, assert_clean, assert_readings, assert_refused, resaved};

const NAMED: &str = "a>b:5 a>c:9 b>a:4 b>c:2.5 c>b:2";
const NUMBERED: &str = "0>1:5 0>2:9 1>0:4 1>2:2.5 2>1:2";

#[test]
fn names_may_be_above_beside_both_or_neither() {
    let named = [
        ",a,b,c\na,0,5,9\nb,4,0,2.5\nc,,2,0\n",
        "Minutes,,,\nfrom/to,c,a,b\na,9,-,5\nb,2.5,4,-\nc,-,inf,2\n,,,\n",
        ",A,B,C\na,0,5,9\nb,4,0,2.5\nc,,2,0\n",
        "a;b;c\n0;5;9\n4;0;2,5\n;2;0\n",
        "a\t\t5\t9\nb\t4\t\t2.5\nc\t\t2\t\n",
        "\"a\" \"b\" \"c\"\n\"a\" 0 5 9\n\"b\" 4 0 2.5\n\"c\" Inf 2 0\n",
    ];
    named.into_iter().for_each(|file| assert_clean(&resaved(file), "format=table", NAMED));
    let numbered = [
        "0,5,9\n4,0,2.5\n,2,0\n",
        "# costs\n0 5 9\n4 0 2.5\ninf 2 0\n",
        ",5,9\n4,,2.5\n,2,\n",
        ",0,1,2\n0,0,5,9\n1,4,0,2.5\n2,,2,0\n",
        "0,1,2\n0,5,9\n4,0,2.5\n,2,0\n",
        "0,0,5,9\n1,4,0,2.5\n2,,2,0\n",
    ];
    numbered.into_iter().for_each(|file| assert_clean(&resaved(file), "format=table", NUMBERED));
    assert_clean(&["zone,20,7\n20,0,1\n7,2,0", ",20,7\n20,0,1\n7,2,0"], "format=table", "7>20:2 20>7:1");
    assert_clean(&["0,5,9\n,,\n9,2,0"], "format=table", "0>1:5 0>2:9 2>0:9 2>1:2");
}

#[test]
fn a_table_that_names_its_nodes_needs_no_option() {
    let files = [
        ",a,b,c\na,0,5,9\nb,4,0,2.5\nc,inf,2,0\n",
        "stop,a,b,c\na,0,5,9\nb,4,0,2.5\nc,,2,0",
        "a,0,5,9\nb,4,0,2.5\nc,inf,2,0",
        "c,b,a,stop\n9,5,0,a\n2.5,0,4,b\n0,2,,c",
        ",,a,b,c\n1,a,0,5,9\n2,b,4,0,2.5\n3,c,,2,0",
        "code;name;a;b;c\na;Alton;x;5;9\nb;Bath;4;x;2,5\nc;Crewe;;2;x",
        "Minutes\n,To,,\nFrom,a,b,c,Total\n,min,min,min,\na,0,5,9,14\nb,4,0,2.5,6.5\nc,,2,0,2\nTotal,4,7,11.5,22.5\nSource: us",
    ];
    files.into_iter().for_each(|file| assert_clean(&resaved(file), "", NAMED));
    assert_clean(
        &[",0,1,2\n0,0,5,9\n1,4,0,2.5\n2,,2,0", "\"\",\"X0\",\"X1\",\"X2\"\n0,0,5,9\n1,4,0,2.5\n2,,2,0"],
        "",
        NUMBERED,
    );
    assert_clean(&[",#1,#2\n#1,0,3\n#2,4,0"], "", "#1>#2:3 #2>#1:4");
    assert_clean(&[",A,B,C\nA,0,1,3\nB,inf,0,2\nC,inf,inf,0"], "", "A>B:1 A>C:3 B>C:2");
}

#[test]
fn origins_may_be_others_than_destinations() {
    let files = [
        ",T1,T2,T3\nS1,4,5,6\nS2,7,,9",
        "depot,T1,T2,T3\nS1,4,5,6\nS2,7,,9",
        "von/nach;T1;T2;T3\nS1;4;5;6\nS2;7;inf;9",
        ",,T1,T2,T3\n1,S1,4,5,6\n2,S2,7,,9",
    ];
    assert_clean(&files, "", "S1>T1:4 S1>T2:5 S1>T3:6 S2>T1:7 S2>T3:9");
    assert_clean(
        &[",Lyon,Nice\nParis,465,930\nLille,690,1160"],
        "",
        "Paris>Lyon:465 Paris>Nice:930 Lille>Lyon:690 Lille>Nice:1160",
    );
    assert_clean(&[",a,b,c\na,0,5,9\nb,4,0,2"], "", "a>b:5 a>c:9 b>a:4 b>c:2");
    assert_clean(&["origin,T1,T2\nS1,4,5"], "", "S1>T1:4 S1>T2:5");
    assert_clean(&[",3,4\n1,5,9\n2,4,2"], "", "1>3:5 1>4:9 2>3:4 2>4:2");
    let long: String = (0..200).map(|row| format!("S{row},1,{row}.5\n")).collect();
    assert_eq!(crate::support::read(format!(",T1,T2\n{long}"), "").unwrap().as_graph().edges(), 400);
    assert_advice("depot,Lyon,Nice\nParis,465,930", "", "could be a table", "Paris>Lyon:465 Paris>Nice:930");
    assert_advice(",T1,T2\nS1,0,5\nS2,7,9", "", "0 may mean that", "S1>T2:5 S2>T1:7 S2>T2:9");
    let readings = ["a>c:1 c>a:1", "a>b:1 c>a:1 c>b:0"];
    assert_readings(",a,b\na,0,1\nc,1,0", "zero_is_cost", r#"the column "b" has no row"#, &readings);
}

#[test]
fn a_table_is_never_read_as_an_edge_list_in_silence() {
    let three = "0>1:5 0>2:9 1>0:5 1>2:2 2>0:9 2>1:2";
    assert_readings("0,5,9\n5,0,2\n9,2,0", "", "could be a table", &[three, "0>5:9 5>0:2 9>2:0"]);
    assert_advice("a,b,c\n0,5,9\n4,0,2.5\ninf,2,0", "", "could be a table", NAMED);
    let ring = |diagonal| "D 1 inf inf\ninf D 2 inf\ninf inf D 3\n4 inf inf D".replace('D', diagonal);
    assert_clean(&[ring("0")], "", "0>1:1 1>2:2 2>3:3 3>0:4");
    assert_advice(ring("7"), "", "could be a table", "0>1:1 1>2:2 2>3:3 3>0:4");
    assert_clean(&["depot,1,5\n1,2,3\n2,3,4"], "", "depot>1:5 1>2:3 2>3:4");
    assert_clean(&["1,2,3\n2,3,4\n3,4,5"], "", "1>2:3 2>3:4 3>4:5");
    assert_clean(&["ann,1,5\nbob,2,3", "user,item,rating\nann,1,5\nbob,2,3"], "", "ann>1:5 bob>2:3");
    assert_clean(&["from,to,w\n0,5,9\n5,0,2\n9,2,0"], "", "0>5:9 5>0:2 9>2:0");
    assert_clean(&["1,2,5\n2,3,1\n3,1,7"], "", "1>2:5 2>3:1 3>1:7");
    assert_clean(&["1,2,5,\n2,3,1,\n3,4,7,\n4,1,2,"], "", "1>2:5 2>3:1 3>4:7 4>1:2");
}

#[test]
fn what_a_table_may_mean_otherwise_is_refused() {
    let both_ways = "0>1:5 0>2:9 1>0:5 1>2:2 2>0:9 2>1:2";
    for triangle in ["0\n5,0\n9,2,0", ",,\n5,,\n9,2,", "0,5,9\n,0,2\n,,0"] {
        assert_advice(triangle, "format=table", "only one triangle", both_ways);
    }
    assert_readings(",a,b,c\na,,5,\nb,,,2\nc,,,", "", "one triangle", &["a>b:5 b>a:5 b>c:2 c>b:2", "a>b:5 b>c:2"]);
    assert_advice("0,0,1\n2,0,0\n0,3,0", "format=table", "0 may mean that", "0>2:1 1>0:2 2>1:3");
    assert_advice("0,-1\n2,0", "format=table", "the only negative cost is -1", "1>0:2");
    assert_advice("0,n/a\n2,0", "format=table", "line 1: the weight \"n/a\" is not a number, in column 2", "1>0:2");
    assert_refused(",5,9\n5,,2\n9,2,", "format=table", "could be names or costs");
    assert_clean(&[",5,9\n5,,2\n9,2,"], "format=table no_header", both_ways);
}

#[test]
fn a_table_that_is_not_square_is_refused() {
    let cases = [
        ("0,5,9\n5,0,2", "2 rows of costs and 3 columns"),
        (",a,a\na,0,1\na,1,0", "line 3: the name \"a\" comes twice"),
        ("0 5 9\n5 2\n9 2 0", "line 2: 2 cells where the table has 3"),
        (",a,b,c\na,0,5,9\nb,4,0,2\nc,1", "line 4: 2 cells where the table has 4"),
    ];
    cases.into_iter().for_each(|(file, cause)| assert_refused(file, "format=table", cause));
    assert_refused("0,1\n1,0", "format=table weight=2", "this is for edge lists");
}
