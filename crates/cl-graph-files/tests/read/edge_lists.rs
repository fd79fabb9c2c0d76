//! Edge lists as people save and type them.

use crate::support::{assert_refused, edges, read};

#[track_caller]
fn assert_reads(files: &[&str], settings: &str, expected: &str) {
    for file in files {
        assert_eq!(edges(file, settings), expected, "{file:?}");
    }
}

fn notes(file: &str, settings: &str) -> String {
    read(file, settings).unwrap().notes().join("\n")
}

#[test]
fn a_spreadsheet_reads_as_the_clean_file() {
    let files = [
        "Quay,Mill Lane,4\nMill Lane,Zoo,2.5\n",
        "\u{FEFF},,\r\nfrom,to,minutes\r\nQuay,Mill Lane,4\r\nMill Lane ,Zoo,2.5\r\n,,\r\n,,\r\n",
        "Our \"new\" links,,\rMarch, 2024,\r\rStop,Next stop,Time\rQuay,Mill Lane,4\rMill Lane,Zoo,2.5",
        "sep=;\nVon;Nach;Zeit\nQuay;Mill Lane;4\n\nMill Lane;Zoo;2,5\n",
        "Quay\tMill Lane\t4\nMill\u{A0}Lane\tZoo\t2,5\n",
        "\"Quay\", \"Mill Lane\", \"4\"\n\"Mill  Lane\" ,\t\"Zoo\",\t\"2,5\"\n",
        "% a \"comment\nQuay \"Mill Lane\"  4 # why\n  \"Mill Lane\"\tZoo 2.5\n",
        ",Stop,Next,Time\n0,Quay,Mill Lane,4\n1,Mill Lane,Zoo,2.5\n",
        ",Quay,Mill Lane,4,\n,Mill Lane,Zoo,2.5,\n",
        "| Quay | Mill Lane | 4 |\n| Mill Lane | Zoo | 2.5 |\n",
        "from,to,note,time\nQuay,Mill Lane,\"two\nlines; one, cell\",4\nMill Lane,Zoo,,2.5\n",
        "from,to,time\nQuay,Mill Lane,4\n\u{FEFF}from,to,time\nMill Lane,Zoo,2.5\n",
        "Time,To,From\n4,Mill Lane,Quay\n2.5,Zoo,Mill Lane\n",
        "day,line,from_stop,to_stop,time\nMon,Red,Quay,Mill Lane,4\nMon,Red,Mill Lane,Zoo,2.5\n",
        "stop,next,time,valid_from,valid_to\nQuay,Mill Lane,4,May,June\nMill Lane,Zoo,2.5,June,July\n",
    ];
    assert_reads(&files, "", "Quay>Mill Lane:4 Mill Lane>Zoo:2.5");
}

#[test]
fn typed_columns_may_be_lined_up_in_any_way() {
    let files = [
        "1 2 4\n2 3 2,5\n",
        "1 2\t4\n2 3\t2.5\n",
        "1\t\t2\t4\n2\t\t3\t2.5\n",
        "Links of the old town\n\nstop next travel time\n1 2 4\n2 3 2.5\n",
        "% asym posweighted\n% 2 3 3\n1 2  4\n2 3  2.5\n",
    ];
    assert_reads(&files, "", "1>2:4 2>3:2.5");
}

#[test]
fn without_a_column_of_numbers_every_edge_costs_1() {
    let files = ["a,b\nb,c", "Source,TARGET\na,b\nb,c", "a b\nb c", "a,b,\nb,c,", "from,to,line\na,b,Red\nb,c,Blue"];
    assert_reads(&files, "", "a>b:1 b>c:1");
    assert_reads(&["x,y\na,b\nb,c"], "header", "a>b:1 b>c:1");
    assert_refused("x,y\na,b\nb,c", "", "if it is a header, pass header");
}

#[test]
fn an_edge_is_never_taken_for_a_header() {
    assert_reads(&["source,target,3\ntarget,sink,2"], "", "source>target:3 target>sink:2");
    assert_reads(&["a,b,w\na,b,3"], "", "a>b:3");
    assert_reads(&["start,end,3"], "", "start>end:3");
    assert_reads(&["a,b\nstart,end\nb,c"], "", "a>b:1 b>c:1 start>end:1");
    assert_reads(&["from,to\nx,y"], "no_header", "from>to:1 x>y:1");
    assert_refused("a,b,four\nb,c,2\nc,a,1", "", r#"line 1: the weight "four" is not a number"#);
}

#[test]
fn columns_are_chosen_by_name_in_any_case_or_by_position() {
    let file = "A,B,Line,Travel  Time\nx,y,7,3\n";
    assert_refused(file, "", r#"several columns could be the weight: "Line" (column 3), "Travel  Time" (column 4)"#);
    assert_reads(&[file], "weight=LINE", "x>y:7");
    assert_reads(&[file], "source=b target=1 weight=4", "y>x:3");
    assert_reads(&[file], "unweighted", "x>y:1");
    assert_reads(&["# a,b,km,min\nx,y,7,3", "a,b,km,min\nx,y,7,3"], "weight=min", "x>y:3");
    assert_reads(&["from,to,2023,2024\nx,y,7,3"], "weight=2024", "x>y:3");
    assert_reads(&["2 1\nx y 3"], "skip_rows=1", "x>y:3");
    assert_refused(file, "weight=cost", r#"no such column; there are "A" (column 1)"#);
    assert_refused(file, "weight=5", "from 1 to 4");
    assert_refused(file, "source=a target=1", "two roles");
}

#[test]
fn decimal_marks_come_from_the_whole_column() {
    assert_reads(&["a;b;1.234\nb;c;0,5", "a,b,\"1,234\"\nb,c,0.5", "a;b;1 234\nb;c;,5"], "", "a>b:1234 b>c:0.5");
    assert_reads(&["a;b;1,234", "a,b,1.234", "a b 1.234"], "", "a>b:1.234");
    assert_reads(&["a;b;\u{2212}1.234,5", "a,b,-1'234.5", "a b -1.2345E+3"], "", "a>b:-1234.5");
    for ambiguous in ["a;b;1.234", "a,b,\"1,234\"", "a\tb\t1,234", "a\tb\t1.234"] {
        assert_refused(ambiguous, "", "decimal=");
    }
    assert_reads(&["a;b;1.234"], "decimal=comma", "a>b:1234");
    assert_refused("a;b;1,5\nb;c;2.5", "", "line 2: the weight \"2.5\" does not fit the column's decimal comma");
}

#[test]
fn repeated_edges_follow_the_rule() {
    let file = "a,b,4\nb,a,1\na,b,9\nc,a,inf\n";
    assert_reads(&[file], "", "a>b:4 b>a:1");
    assert_reads(&[file], "duplicates=last", "a>b:9 b>a:1");
    assert_reads(&[file], "undirected", "a>b:1 b>a:1");
    assert_reads(&[file], "undirected duplicates=last", "a>b:9 b>a:9");
    assert_refused(file, "duplicates=error", "line 3: this edge repeats the one on line 1");
    assert!(notes(file, "").contains("4 listed, directed; 1 repeated (the cheapest counts)"));
}

#[test]
fn text_is_decoded_by_its_mark_or_by_the_setting() {
    let utf16: Vec<u8> = "Café\tb\t1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(edges([&[0xFF, 0xFE], &utf16[..]].concat(), ""), "Café>b:1");
    assert_refused(&utf16, "", "encoding=utf-16le");
    assert_eq!(edges(b"Caf\xE9,b,1", "encoding=windows-1252"), "Café>b:1");
    assert_refused(b"a,b,1\nCaf\xE9,b,1", "", "line 2: the name \"Caf\u{FFFD}\" is not valid UTF-8");
    assert_reads(&["a\u{FFFD},b,1"], "", "a\u{FFFD}>b:1");
    assert_reads(&["Café,b,1\nb,Cafe\u{301},2"], "", "Café>b:1 b>Café:2");
}

#[test]
fn faults_name_their_line_and_cause() {
    let cases = [
        ("a,b,\nb,c,2\n", "line 1: the weight, column 3, is empty"),
        ("a,b,1\nb,c\n", "line 2: the weight, column 3, is empty"),
        ("from,to,cost\na,b,\n", "line 2: the weight, \"cost\" (column 3), is empty"),
        ("from,to,time\na,b,3 min\nb,c,4 h\n", "line 2: the weight \"3 min\" is not a number"),
        ("a;b;1\nb;c;2\nthe council\n", "line 3: \"the council\" is no edge"),
        ("a,b,NaN\n", "line 1: the weight \"NaN\" is not a number"),
        ("a,b,1\nb,c,-inf\n", "line 2: the weight \"-inf\" is outside"),
        ("a,b,1\nb,c,1e999\n", "line 2: the weight \"1e999\" is outside"),
        ("a,b,99999999999999999999\n", "does not fit a 64-bit integer"),
        ("from,to,km\na,b,1,5\n", "line 2: 4 cells where the table has 3"),
        ("a b 1\nMill Lane b 2\nb c 1\n", "line 2: 4 cells where the table has 3"),
        ("Mill Lane High Street 2\n", "double quotes"),
        ("from,to,note,km\na,b,\"x\r\ny\",1\nc,,,1\n", "line 4: the target, \"to\" (column 2), is empty"),
        ("a,b,1\n#N/A,c,1\n", "line 2: the source is #N/A"),
        ("a,b,1\nb,\"c,2\nc,d,3\n", "line 2: a quote is never closed"),
        ("from,to,line\na,b,Red\nb,Mill La", "line 3: the file ends in the middle of a row"),
        ("from,to,cost\n", "a header and no edges"),
        ("# nothing\n", "no edges"),
        ("one\ntwo\n", "needs a source and a target"),
        (" \n", "empty"),
    ];
    cases.into_iter().for_each(|(file, cause)| assert_refused(file, "", cause));
}

#[test]
fn rows_past_the_sample_are_read_by_the_same_rules() {
    let whole: String = (0..3000).map(|node| format!("{node};{};1\n", node + 1)).collect();
    let graph = read(format!("{whole}0;9;1.250\n0;8;0,5\n"), "").unwrap();
    assert_eq!(graph.weight(0, 9).unwrap().to_f64(), 1250.0);
    assert_refused(format!("{whole}0;9;x\n"), "", "line 3001");
}

#[test]
fn a_long_file_is_read_in_parallel_with_the_same_result() {
    const ROWS: usize = 150_000;
    let name = |node: usize| {
        if node.is_multiple_of(2) { format!("é{node}") } else { format!("a stop with a long name, {node}") }
    };
    let row = |index: usize| format!("{};{};{index},5;\r\n", name(index / 400 % 300), name(300 + index % 400));
    let mut rows: Vec<String> = (0..ROWS).map(row).collect();
    // A note that is longer than a piece, and whose lines look like edges.
    rows[100_000] = format!("é0;é2;1;\"\n{}\"\n", "é0;é4;1;\n".repeat(40_000));
    let file = format!("from;to;cost;note\n{}", rows.concat());

    let graph = read(&file, "duplicates=last").unwrap();
    let weight =
        |from, to| graph.weight(graph.names().find(&name(from)).unwrap(), graph.names().find(&name(to)).unwrap());
    assert_eq!((graph.nodes(), graph.as_graph().edges(), weight(0, 4)), (700, ROWS, None));
    for index in (30_000..ROWS).step_by(97) {
        assert_eq!(weight(index / 400 % 300, 300 + index % 400).unwrap().to_f64(), index as f64 + 0.5);
    }
    assert_refused(&file, "duplicates=error", "line 160003: this edge repeats the one on line 2");
    assert_refused(format!("{file}é0;é2;x;\n"), "", "line 190003");
}
