//! Which names in a file are one node, and their order.

use crate::support::{assert_advice, assert_clean, assert_readings, read};

#[test]
fn a_whole_number_that_was_written_as_a_float_is_that_number() {
    let files =
        ["from,to,w\n1,2.0,3\n2,3.0,4", "from;to;w\n1,0;2;3\n2,0;3;4", "1.000000e+00 2.000000e+00 3\n2e+00 3.00 4"];
    assert_clean(&files, "", "1>2:3 2>3:4");
    assert_clean(&["from,to,w\n1,1e+05,3\n100000,3,4"], "", "1>100000:3 100000>3:4");
    assert_clean(&[files[0]], "exact_names", "1>2.0:3 2>3.0:4");
    assert_clean(&["from,to,w\n1.0,1.1,3\n1.1,2.0,4"], "", "1.0>1.1:3 1.1>2.0:4");
}

#[test]
fn names_that_could_be_one_node_are_refused() {
    let numbers = [["2", "002", "2"], ["1.10", "1.1", "1.1"], ["1", "1.000", "1"]];
    let words = [
        ["Mill Lane", "mill lane"],
        ["Quay", "Ｑｕａｙ"],
        ["ÉCOLE", "école"],
        ["Straße", "STRASSE"],
        ["İzmir", "izmir"],
        ["ΟΔΟΣ", "οδος"],
        ["King's", "King’s"],
        ["St", "St."],
        ["JFK", "jfk"],
        ["b", "B"],
        ["2", "２"],
    ];
    for [one, other, merged] in numbers.into_iter().chain(words.map(|[one, other]| [one, other, one])) {
        let readings = [format!("x>{merged}:3 {merged}>y:4"), format!("x>{one}:3 {other}>y:4")];
        assert_readings(
            format!("from,to,w\nx,{one},3\n{other},y,4"),
            "",
            "one node or two",
            &[&readings[0], &readings[1]],
        );
    }
}

#[test]
fn codes_stay_apart() {
    let digits: Vec<char> = ('0'..='9').chain('a'..='z').chain('A'..='Z').collect();
    let chain = |names: Vec<String>| {
        format!("from,to\n{}", names.windows(2).map(|pair| pair.join(",") + "\n").collect::<String>())
    };
    let pairs = digits.iter().flat_map(|first| digits.iter().map(move |second| format!("{first}{second}")));
    assert_eq!(read(chain(digits.iter().map(char::to_string).collect()), "").unwrap().nodes(), 62);
    assert_eq!(read(chain(pairs.collect()), "").unwrap().nodes(), 62 * 62);
    let graph = read("from,to\naB3x,Ab3X\nAb3X,k9Zq", "").unwrap();
    assert_eq!((graph.nodes(), graph.names().position("K9zq")), (3, None));
    assert_eq!(read("from,to\n12345678901234567890121,12345678901234567890122\n002,003", "").unwrap().nodes(), 4);
    assert_eq!(read("from,to\n1e10,10e9\n10e9,ff", "").unwrap().nodes(), 3);
}

#[test]
fn a_name_that_may_stand_for_a_gap_is_refused() {
    for gap in ["NA", "nan", "NULL", "None", "n/a", "<NA>", "\\N", "-"] {
        let readings = ["A>B:1", &format!("A>B:1 A>{gap}:1 {gap}>C:1")];
        assert_readings(format!("from,to,w\nA,B,1\nA,{gap},1\n{gap},C,1"), "", "line 3: ", &readings);
    }
    assert_clean(&["from,to\nNa,Cl\nNAN,Cl"], "", "Na>Cl:1 NAN>Cl:1");
    assert_advice("from,to,w\nA,B,1\nB,,2\nB,C,3", "", "the target", "A>B:1 B>C:3");
}

#[test]
fn whole_numbers_are_in_order_of_value_and_other_names_if_asked() {
    let names = |file, settings| read(file, settings).unwrap().names().iter().collect::<Vec<_>>().join(" ");
    assert_eq!(names("2,0,1\n0,1,1", ""), "0 1 2");
    assert_eq!(names("10,-3,1\n007,99999999999999999999,1", ""), "-3 007 10 99999999999999999999");
    assert_eq!(names("from,to\n10,9\n9,-1.5", "sort_nodes"), "-1.5 9 10");
    assert_eq!(names("x,9,1\n9,10,2", ""), "x 9 10");
    assert_clean(&["x,9,1\n9,10,2\n10,x,3"], "sort_nodes", "10>x:3 9>10:2 x>9:1");
}

#[test]
fn a_name_finds_the_only_node_that_it_fits() {
    let graph = read("from,to\nHarbour,Mill Lane\nMill Lane,7", "").unwrap();
    assert_eq!(graph.names().find_all(["harbour", " MILL  LANE", "7.0", "007"]).unwrap(), [0, 1, 2, 2]);
    assert_eq!(read("from,to\nQuay,QUAY", "exact_names").unwrap().names().position("quay"), None);
    assert_eq!(read("p sp 2 0", "").unwrap().names().find("2.0").unwrap(), 1);
}
