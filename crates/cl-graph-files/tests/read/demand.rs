//! Demand between a graph's nodes.

use cl_graph_files::{Result, read_demand, read_values};

use crate::support::{options, read, resaved};

const NAMED: &str = "from,to\nQuay,Mill Lane\nMill Lane,Zoo";
const LETTERED: &str = "from,to\nA,B\nB,C";
const NUMBERED: &str = "p sp 900 0";
const FROM_ZERO: &str = "0 1\n1 2";

/// The trips as `0>2:5`, by position.
fn demand(graph: &str, file: impl AsRef<[u8]>, settings: &str) -> Result<String> {
    let trips = read_demand(file.as_ref(), read(graph, "").unwrap().names(), &options(settings))?;
    let ends = trips.origins().iter().zip(trips.destinations());
    let shown = ends.zip(trips.amounts()).map(|((from, to), amount)| format!("{from}>{to}:{amount}"));
    Ok(Vec::from_iter(shown).join(" "))
}

#[track_caller]
fn assert_all(graph: &str, files: &[&str], expected: &str) {
    for file in files {
        for bytes in resaved(file) {
            let found = demand(graph, bytes, "").map_err(|error| error.to_string());
            assert_eq!(found.as_deref(), Ok(expected), "{file:?}");
        }
    }
}

#[test]
fn rows_have_an_origin_a_destination_and_an_amount() {
    let named = [
        "Quay,Zoo,120\nZoo,Mill Lane,2.5\nZoo,Quay,0\n",
        "origin,destination,trips\nQuay,Zoo,120\nZoo,Mill Lane,2.5\n",
        "Morning peak\n\nvon;nach;Fahrten\nquay;ZOO;120\nZoo;Mill Lane;2,5\nSumme;;122,5\n",
        "demand\tto\tfrom\tkm\n120\tZoo\tQuay\t7\n2.5\tMill Lane\tZoo\t3\n",
        ",from,to,n\n0,Quay,Zoo,120\n1,Zoo,Mill Lane,2.5\n",
        "id,from,to,purpose,weight\n7,Quay,Zoo,work,120\n8,Zoo,Mill Lane,school,2.5\n",
    ];
    assert_all(NAMED, &named, "0>2:120 2>1:2.5");
    let numbered =
        ["1 3 120\n3 2 2.5\n", "o_zone_id,d_zone_id,volume\n1,3,120\n3,2,2.5\n", "p,q,trips\n1,3,120\n3,2,2.5"];
    assert_all(NUMBERED, &numbered, "0>2:120 2>1:2.5");
    assert_all(NAMED, &["Quay,Zoo\nQuay,Zoo\n", "from,to,purpose\nQuay,Zoo,work\nQuay,Zoo,school\n"], "0>2:1 0>2:1");
}

#[test]
fn a_table_has_a_row_for_each_origin() {
    let named = [
        ",Zoo,Mill Lane\nQuay,120,0\nZoo,,2.5\n",
        "Trips\nfrom/to;Zoo;Mill Lane;Total\nQuay;120;-;120\nZoo;0;2,5;2,5\nTotal;120;2,5;122,5\n",
        "origin,Zoo,Mill Lane,Remarks\nQuay,120,0,busy\nZoo,0,2.5,\n",
    ];
    assert_all(NAMED, &named, "0>2:120 2>1:2.5");
    assert_all(LETTERED, &["from/to,A,B,C\nA,0,0,120\nC,0,2.5,0\n", ",A,B,C\nA,,,120\nC,,2.5,\n"], "0>2:120 2>1:2.5");
    assert_all(NUMBERED, &[",2,3\n1,0,120\n3,2.5,0\n", "zone 2 3\n1 0 120\n3 2.5 0\n"], "0>2:120 2>1:2.5");
    assert_all(FROM_ZERO, &["from/to,0,1,2\n0,0,0,120\n2,0,2.5,0\n"], "0>2:120 2>1:2.5");
}

#[test]
fn the_usual_corners_make_a_table() {
    for corner in "O/D,OD,O\\D,o-d,O / D,OD matrix,i/j,origin/destination,Orig/Dest,zone,Zone ID,TAZ,Demand".split(',')
    {
        assert_all(NUMBERED, &[&format!("{corner},1,2,3\n1,1,5,7\n2,3,2,1\n")], "0>0:1 0>1:5 0>2:7 1>0:3 1>1:2 1>2:1");
        assert_all(NUMBERED, &[&format!("{corner},1,2\n1,1,2\n2,2,1\n")], "0>0:1 0>1:2 1>0:2 1>1:1");
        assert_all(LETTERED, &[&format!("{corner},A,B,C\nA,0,0,120\nC,0,2.5,0\n")], "0>2:120 2>1:2.5");
    }
    assert_all("from,to\nOD,KV", &["OD,KV,5\nKV,OD,2\n"], "0>1:5 1>0:2");
    assert_eq!(read("O/D,4,5,6\n1,7,8,9\n2,9,8,7\n", "").unwrap().nodes(), 5);
}

#[test]
fn a_missing_cost_or_value_is_refused_with_what_to_write() {
    let graph = || read(NAMED, "").unwrap();
    for file in ["from,to\nQuay,Mill Lane", "from,to,w\nQuay,Mill Lane,\nMill Lane,Zoo,3"] {
        let message = graph().with_costs_from(file.as_bytes(), &options("")).unwrap_err().to_string();
        assert!(message.contains("to close an edge, write closed"), "{message}");
    }
    let values = read_values("node,jobs\nQuay,4\nZoo,".as_bytes(), graph().names(), &options(""));
    assert_eq!(values.unwrap_err().to_string(), "line 3: column 2 is empty; if that means none, write 0");
}

#[test]
fn tntp_has_entries_under_each_origin() {
    let files = [
        "<NUMBER OF ZONES> 3\n<TOTAL OD FLOW> 122.5\n<END OF METADATA>\n\n\nOrigin \t1 \n    1 :      0.0;     \
         2 :    0.0;\n    3 :    120.0; \n\nOrigin 2\n\nOrigin 3\n2:2.5;999:0;\n",
        "Our town\n~ a comment\n<number of zones> 3\n<end of metadata>\nORIGIN 1 3 : 1.2e2;\norigin 3\n 2 : 2.5\n",
        "Origin 1\n3 : 120;\nOrigin 3\n2 : 2.5;\n",
    ];
    assert_all(NUMBERED, &files, "0>2:120 2>1:2.5");
}

#[test]
fn what_is_wrong_or_unclear_is_refused_with_its_cause() {
    let tntp = |rest: &str| format!("<NUMBER OF ZONES> 3\n<TOTAL OD FLOW> 10\n<END OF METADATA>\n{rest}");
    let cases = [
        (NAMED, "Quay,Zo,5", r#"line 1: there is no node "Zo""#),
        (NAMED, "from,to,trips\nQuay,Zoo,-5", "line 2: the amount is -5"),
        (NAMED, "from,to,trips\nQuay,Zoo,inf", "line 2: the amount is inf"),
        (NAMED, "from,to,trips\nQuay,Zoo,", "line 2: column 3 is empty; if that means none, write 0"),
        (NAMED, "from,to,trips\nQuay,Zoo,many", r#"line 2: "many" in column 3"#),
        (NAMED, "from,to,n\nQuay,Zoo,5 cars", r#"line 2: the amount "5 cars""#),
        (NAMED, "from,to,trips\nQuay,Zoo,7\nZoo,Quay,1,5", "line 3: there are 4 cells, and the header has 3"),
        (NAMED, "from;to;trips\nQuay;Zoo;1.200\nZoo;Quay;800", "decimals or group thousands"),
        (NAMED, "from,to,cars,bikes\nQuay,Zoo,5,6", "pass amount=cars or amount=bikes"),
        (NAMED, "from,to,year\nQuay,Zoo,2024", "if it does, pass amount=year"),
        (NAMED, ",Zoo,Mil Lane\nQuay,1,2", r#"line 1: there is no node "Mil Lane""#),
        (NAMED, ",Zoo,Mill Lane\nQuay,1,2\nZoo,1", "line 3: 2 cells, and the header has 3"),
        (NAMED, "to/from,Zoo,Quay\nQuay,1,2", "the rows are destinations"),
        (NUMBERED, "D/O,1,2\n1,0,2\n2,1,0", "the rows are destinations"),
        (NUMBERED, "Destinations\\Origins,1,2\n1,0,2\n2,1,0", "the rows are destinations"),
        (NUMBERED, "Peak,1,2\n1,1,2\n2,2,1", "empty its first cell"),
        (NUMBERED, "Peak,4,5,6\n4,1,5,7\n5,3,2,1", "empty its first cell"),
        (NUMBERED, "0,1,2,3\n1,1,5,7\n2,3,2,1", "empty its first cell"),
        (NAMED, "Peak,Zoo,Quay\nQuay,1,2", "empty its first cell"),
        (NUMBERED, "1,901,5\n2,902,6", r#"line 1: there is no node "901""#),
        (NUMBERED, "p,q,trips\n1,901,5\n2,902,6", "each row must name two nodes"),
        (NUMBERED, "0,5,2,1\n3,0,1,1\n4,4,0,1\n1,1,1,0", "could each hold the amounts"),
        (FROM_ZERO, ",0,1,2\n0,1,2,5\n1,0,2,7", "pandas"),
        (NUMBERED, &tntp("Origin 1\n2 : 5;"), "line 2 promises 10 trips, but they add up to 5"),
        (NUMBERED, &tntp("Origin 1\n2 : 10; 3"), r#"line 5: expected "Origin NODE""#),
        (NUMBERED, &tntp("2 : 10;"), "line 4: expected"),
        (NUMBERED, &tntp("Origin 1\n901 : 10;"), r#"line 5: there is no node "901""#),
        (NUMBERED, &tntp("Origin 1\n2 : NaN;"), "line 5: the amount is NaN"),
        (NUMBERED, &tntp(""), "truncated"),
        (NUMBERED, "<NUMBER OF NODES> 3\n<NUMBER OF LINKS> 1\n<END OF METADATA>", "this is a TNTP network"),
        (NUMBERED, "PK\x03\x04\0\0", "save it as CSV"),
    ];
    for (graph, file, cause) in cases {
        let message = demand(graph, file, "").expect_err(file).to_string();
        assert!(message.contains(cause), "{file:?}: {message}");
    }
    for settings in ["amount=Bikes", "amount=4"] {
        assert_eq!(demand(NAMED, "from,to,cars,bikes\nQuay,Zoo,5,6", settings).unwrap(), "0>2:6");
    }
    assert!(demand(NAMED, "from,to,cars\nQuay,Zoo,5", "amount=to").unwrap_err().to_string().contains("no such column"));
}

#[test]
fn half_of_an_unquoted_number_is_never_dropped_from_costs_or_values() {
    let graph = || read(NAMED, "").unwrap();
    let costs = graph().with_costs_from("from,to,w\nQuay,Mill Lane,1,5".as_bytes(), &options("weight=w"));
    let values = read_values("node,jobs\nQuay,1,200".as_bytes(), graph().names(), &options(""));
    for message in [costs.unwrap_err().to_string(), values.unwrap_err().to_string()] {
        assert!(message.contains("line 2: there are"), "{message}");
    }
}
