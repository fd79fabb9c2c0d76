//! The formats with numbered nodes: DIMACS, Matrix Market and `.npy`.

use cl_graph_files::ErrorKind;

use crate::support::{assert_advice, assert_clean, assert_readings, assert_refused, edges, npy, read, resaved};

fn matrix_market(kind: &str, body: &str) -> String {
    format!("%%MatrixMarket matrix {kind}\n% a comment\n{body}")
}

#[test]
fn dimacs_reads_alike_however_it_was_saved() {
    let clean = "c roads\np sp 3 2\na 1 2 4\na 2 3 -2\n";
    let untidy = b"c Universit\xE0\r\n\r\n p\tsp  3 2 \r\na 1 2 4\r\nc more\r\na\t2\t3\t-2";
    let others = [format!("\u{FEFF}{clean}"), clean.replace('\n', "\r")];
    for file in [clean.as_bytes(), untidy, others[0].as_bytes(), others[1].as_bytes()] {
        assert_eq!(edges(file, ""), "1>2:4 2>3:-2");
    }
    assert_clean(&resaved(clean), "", "1>2:4 2>3:-2");
}

#[test]
fn faults_in_dimacs_name_their_line() {
    assert_refused("p sp 3 3\na 1 2 4\na 2", "", "line 1 promises 3 arcs, but there are 2: the file is truncated");
    assert_refused("p sp 3 1\na 1 2 4\na 2 3 1\n", "", "line 3: more than the 1 arcs");
    assert_refused("p sp 3 1\na 0 2 4\n", "", r#"line 2: "0" is not a node"#);
    assert_refused("p sp 3 1\na 1 2\n", "", r#"line 2: expected "a FROM TO WEIGHT""#);
    assert_refused("1 2 4\n", "format=dimacs", r#"line 1: expected "p sp NODES ARCS""#);
    assert_refused("p sp 3 1\na 1 2 4\n", "weight=3", "weight=3: this is for edge lists");
}

#[test]
fn a_header_that_claims_too_much_is_refused_at_once() {
    assert_refused("p sp 2000000000000 1\n", "", "of memory");
    assert_refused("p sp 3 18446744073709551615\n", "", "truncated");
    assert_refused("p sp 99999999999999999999 1\n", "", "not a count");
    assert_refused(matrix_market("array real general", "5000 5000\n1\n"), "", "promises 25000000 entries");
    assert_refused(matrix_market("array real general", "9999999999 9999999999\n"), "", "of memory");
}

#[test]
fn every_kind_of_matrix_market_is_read() {
    let cases = [
        ("coordinate real general", "2 2 2\n1 2 .5\n2 1 1e2", "1>2:0.5 2>1:100"),
        ("coordinate integer symmetric", "3 3 2\n2 1 4\n3 3 9", "1>2:4 2>1:4"),
        ("Coordinate Pattern General", "2 2 1\n\n2 1\n", "2>1:1"),
        ("coordinate real skew-symmetric", "2 2 1\n2 1 3", "1>2:-3 2>1:3"),
        ("array integer general", "2 2\n0\n21\n12\n0", "1>2:12 2>1:21"),
        ("array real symmetric", "3 3\n0\n1\ninf\n0\n3\n0", "1>2:1 2>1:1 2>3:3 3>2:3"),
        ("array real skew-symmetric", "3 3\n1\n2\n3", "1>2:-1 1>3:-2 2>1:1 2>3:-3 3>1:2 3>2:3"),
    ];
    for (kind, body, expected) in cases {
        assert_clean(&resaved(&matrix_market(kind, body)), "", expected);
    }
}

#[test]
fn a_matrix_that_is_no_graph_is_refused() {
    let cases = [
        ("coordinate real general", "2 3 0", "line 3: not a square matrix, so not a graph: shape (2, 3)"),
        ("coordinate complex general", "2 2 0", r#"this says "complex""#),
        ("array pattern general", "2 2", "a pattern has no values"),
        ("coordinate real general", "2 2 1\n1 2 nan", r#"line 4: the weight "nan" is not a number"#),
        ("coordinate real general", "", "truncated"),
    ];
    cases.into_iter().for_each(|(kind, body, cause)| assert_refused(matrix_market(kind, body), "", cause));
    assert_refused("2 2 1\n1 2 3\n", "format=matrix-market", "line 1: expected \"%%MatrixMarket");
    assert_refused(npy("|u1", false, "(1, 2)", &[0; 2]), "", "shape (1, 2)");
    assert_refused(npy("<c8", false, "(1, 1)", &[0; 8]), "", "complex64");
    let nan = [0.0, f32::NAN, 0.0, 0.0].map(f32::to_le_bytes).concat();
    assert_advice(npy("<f4", false, "(2, 2)", &nan), "", "row 0, column 1: NaN", "1>0:0");
}

#[test]
fn a_dense_array_obeys_the_settings() {
    let file = npy("|u1", false, "(3, 3)", &[5, 0, 255, 7, 0, 4, 9, 2, 0]);
    let readings = ["0>1:0 1>0:7 1>2:4 2>0:9 2>1:2", "0>1:0 0>2:255 1>0:7 1>2:4 2>0:9 2>1:2"];
    assert_readings(&file, "zero_is_cost", "row 0, column 2 holds 255", &readings);
    assert_eq!(edges(&file, "missing=255 zero_is_missing undirected"), "0>1:7 0>2:9 1>0:7 1>2:2 2>0:9 2>1:2");
    assert_eq!(edges(&file, "missing=255 zero_is_missing unweighted"), "1>0:1 1>2:1 2>0:1 2>1:1");
    assert_eq!(edges(npy("|b1", true, "(2, 2)", &[0, 1, 0, 0]), ""), "1>0:1");
}

#[test]
fn zeros_in_a_full_matrix_are_costs_only_where_nothing_else_fits() {
    let matrix = |cells: [u16; 9]| npy("<u2", false, "(3, 3)", &cells.map(u16::to_le_bytes).concat());
    let readings = ["0>1:2 1>2:3", "0>1:2 0>2:0 1>0:0 1>2:3 2>0:0 2>1:0"];
    assert_readings(matrix([0, 2, 0, 0, 0, 3, 0, 0, 0]), "", "0 may mean that", &readings);
    assert_advice(matrix([0, 1, 1, 1, 0, 0, 1, 0, 0]), "", "from 1 to 2 is 0", "0>1:1 0>2:1 1>0:1 2>0:1");
    assert_clean(&[matrix([0, 5, 5, 5, 0, 0, 5, 0, 0])], "", "0>1:5 0>2:5 1>0:5 1>2:0 2>0:5 2>1:0");
    assert_clean(&[matrix([0, 0, 1, 2, 0, 3, 4, u16::MAX, 0])], "", "0>1:0 0>2:1 1>0:2 1>2:3 2>0:4");
    assert_advice(matrix_market("array real general", "2 2\n0\n0\n3\n0"), "", "0 may mean that", "1>2:3");
    assert_advice(
        matrix_market("array real symmetric", "3 3\n0\n2\n0\n0\n3\n0"),
        "",
        "0 may mean",
        "1>2:2 2>1:2 2>3:3 3>2:3",
    );
    assert_clean(&[matrix_market("array real general", "2 2\n0\n0\ninf\n0")], "", "2>1:0");
}

#[test]
fn the_lines_that_declare_a_format_are_not_skipped() {
    assert_refused(matrix_market("coordinate real symmetric", "2 2 1\n2 1 4"), "skip_rows=3", "skip nothing");
    assert_refused("c roads\np sp 3 1\na 1 2 4", "skip_rows=2", "skip nothing");
    assert_clean(&["c roads\np sp 3 1\na 1 2 4", "Roads\np sp 3 1\na 1 2 4"], "skip_rows=1", "1>2:4");
}

#[test]
fn arcs_without_a_problem_line_have_nodes_from_0() {
    assert_clean(&resaved("c roads\na 1 4 10\na 4 1 0\n"), "", "1>4:10 4>1:0");
    assert_eq!(read("a 1 4 10", "").unwrap().names().find("0").unwrap(), 0);
    assert_advice("a 1 4 10", "source=2 target=3", "not a DIMACS file", "1>4:10");
    assert_eq!(edges("a 1 4 10\nc 1 5 2", "weight=4"), "a>1:10 c>1:2");
    assert_refused("a 0 1 2\na 1 2", "", "line 2: expected \"a FROM TO WEIGHT\"");
    assert_eq!(read("a 0 18446744073709551615 1", "").unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_long_file_keeps_its_order_and_its_line_numbers() {
    const NODES: usize = 1_000_000;
    let entries: String = (1..=150_000).map(|index| format!("{} {NODES} {index}\r\n%\n", 1 + index % 1000)).collect();
    let file = matrix_market("coordinate integer general", &format!("{NODES} {NODES} 150000\n{entries}"));
    let graph = read(&file, "duplicates=last").unwrap();
    assert_eq!((graph.nodes(), graph.as_graph().edges()), (NODES, 150_000));
    assert_eq!(graph.weight(7, NODES - 1).unwrap().to_f64(), 149_007.0);
    assert_refused(file.replace(" 140000\r", " x\r"), "", "line 280002: the weight \"x\"");
}

#[test]
fn a_matrix_has_the_options_applied_to_its_cells() {
    let file = npy("<f4", false, "(2, 2)", &[0.0, 1e30, 2.5, 0.0].map(f32::to_le_bytes).concat());
    let graph = read(&file, "missing=1e30").unwrap();
    assert_eq!(graph.as_graph().costs().as_slice::<f32>().unwrap(), [0.0, f32::INFINITY, 2.5, 0.0]);
    assert_eq!(edges(&file, "undirected"), "0>1:2.5 1>0:2.5");
}
