//! Square tables of costs.

use crate::support::{assert_advice, assert_clean, assert_refused, resaved};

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
    assert_clean(&["zone,20,7\n20,0,1\n7,2,0", ",20,7\n20,0,1\n7,2,0"], "format=table", "20>7:1 7>20:2");
    assert_clean(&["0,5,9\n,,\n9,2,0"], "format=table", "0>1:5 0>2:9 2>0:9 2>1:2");
}

#[test]
fn a_table_is_never_read_as_an_edge_list_in_silence() {
    let three = "0>1:5 0>2:9 1>0:5 1>2:2 2>0:9 2>1:2";
    assert_advice("0,5,9\n5,0,2\n9,2,0", "", "but each row is read as an edge", three);
    assert_advice(",0,1,2\n0,0,5,9\n1,5,0,2\n2,9,2,0", "", "square table", three);
    assert_advice("a,b,c\n0,5,9\n4,0,2.5\ninf,2,0", "", "square table", NAMED);
    assert_advice("a,0,5,9\nb,4,0,2.5\nc,inf,2,0", "", "square table", NAMED);
    assert_advice("stop,a,b,c\na,0,5,9\nb,4,0,2.5\nc,,2,0", "", "square table", NAMED);
    for diagonal in ["0", "7"] {
        let ring = "D 1 inf inf\ninf D 2 inf\ninf inf D 3\n4 inf inf D".replace('D', diagonal);
        assert_advice(&ring, "", "square table", "0>1:1 1>2:2 2>3:3 3>0:4");
    }
    assert_refused("0 1 2 3\n1 0 2 3\n1 2 0 3\n1 2 3 0", "unweighted", "format=table");
    assert_clean(&["from,to,w\n0,5,9\n5,0,2\n9,2,0"], "", "0>5:9 5>0:2 9>2:0");
    assert_clean(&["1,2,5\n2,3,1\n3,1,7"], "", "1>2:5 2>3:1 3>1:7");
    assert_clean(&["1,2,5,\n2,3,1,\n3,4,7,\n4,1,2,"], "", "1>2:5 2>3:1 3>4:7 4>1:2");
}

#[test]
fn what_a_table_may_mean_otherwise_gets_a_warning() {
    let both_ways = "0>1:5 0>2:9 1>0:5 1>2:2 2>0:9 2>1:2";
    for triangle in ["0\n5,0\n9,2,0", ",,\n5,,\n9,2,", "0,5,9\n,0,2\n,,0"] {
        assert_advice(triangle, "format=table", "only one triangle", both_ways);
    }
    assert_advice("0,0,1\n2,0,0\n0,3,0", "format=table", "are 0", "0>2:1 1>0:2 2>1:3");
    assert_advice("0,-1\n2,0", "format=table", "-1 is read as a cost", "1>0:2");
    assert_advice("0,n/a\n2,0", "format=table", "line 1: the weight \"n/a\" is not a number, in column 2", "1>0:2");
    assert_refused(",5,9\n5,,2\n9,2,", "format=table", "could be names or costs");
    assert_clean(&[",5,9\n5,,2\n9,2,"], "format=table no_header", both_ways);
}

#[test]
fn a_table_that_is_not_square_is_refused() {
    let cases = [
        ("0,5,9\n5,0,2", "2 rows of costs and 3 columns"),
        (",a,b,c\na,0,5,9\nb,4,0,2", "2 rows of costs and 3 columns"),
        (",a,b\na,0,1\nc,1,0", "line 1: the column \"b\" has no row"),
        (",a,a\na,0,1\na,1,0", "line 3: the name \"a\" comes twice"),
        ("0 5 9\n5 2\n9 2 0", "line 2: 2 cells where the table has 3"),
        (",a,b,c\na,0,5,9\nb,4,0,2\nc,1", "line 4: 2 cells where the table has 4"),
    ];
    cases.into_iter().for_each(|(file, cause)| assert_refused(file, "format=table", cause));
    assert_refused("0,1\n1,0", "format=table weight=2", "this is for edge lists");
}
