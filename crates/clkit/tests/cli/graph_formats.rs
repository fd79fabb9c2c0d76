//! The graph readers, called directly: DIMACS, Matrix Market and `.npy`.

use cl_graph_files::Graph;
use clap::Parser;
use clkit::reading::{self, as_flag};

use crate::support::raw_npy;

pub(crate) fn read(file: impl AsRef<[u8]>, _: &str, flags: &str) -> anyhow::Result<Graph> {
    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        options: reading::Flags,
    }
    let flags = Flags::try_parse_from(["clkit"].into_iter().chain(flags.split_whitespace()))?;
    cl_graph_files::read_from(file.as_ref(), &flags.options.options())
        .map_err(|error| anyhow::anyhow!(error.describe(as_flag)))
}

/// The edges as `a>b:1 b>c:2`, in matrix order.
#[track_caller]
pub(crate) fn edges(file: impl AsRef<[u8]>, extension: &str, flags: &str) -> String {
    let graph = read(file, extension, flags).unwrap();
    let pairs = (0..graph.nodes()).flat_map(|from| (0..graph.nodes()).map(move |to| (from, to)));
    let edge =
        |(from, to)| Some(format!("{}>{}:{}", graph.names().get(from), graph.names().get(to), graph.weight(from, to)?));
    pairs.filter_map(edge).collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub(crate) fn assert_refused(file: impl AsRef<[u8]>, extension: &str, flags: &str, cause: &str) {
    let message = format!("{:#}", read(file, extension, flags).unwrap_err());
    assert!(message.contains(cause), "no {cause:?} in: {message}");
}

fn matrix_market(kind: &str, body: &str) -> String {
    format!("%%MatrixMarket matrix {kind}\n% a comment\n{body}")
}

#[test]
fn dimacs_reads_alike_however_it_was_saved() {
    let clean = "c roads\np sp 3 2\na 1 2 4\na 2 3 -1\n";
    let untidy = b"c Universit\xE0\r\n\r\n p\tsp  3 2 \r\na 1 2 4\r\nc more\r\na\t2\t3\t-1";
    let others = [format!("\u{FEFF}{clean}"), clean.replace('\n', "\r")];
    for file in [clean.as_bytes(), untidy, others[0].as_bytes(), others[1].as_bytes()] {
        assert_eq!(edges(file, "gr", ""), "1>2:4 2>3:-1");
        assert_eq!(edges(file, "", ""), "1>2:4 2>3:-1");
    }
}

#[test]
fn faults_in_dimacs_name_their_line() {
    assert_refused(
        "p sp 3 3\na 1 2 4\na 2",
        "gr",
        "",
        "line 1 promises 3 arcs, but there are 2: the file is truncated",
    );
    assert_refused("p sp 3 1\na 1 2 4\na 2 3 1\n", "gr", "", "line 3: more than the 1 arcs");
    assert_refused("p sp 3 1\na 0 2 4\n", "gr", "", r#"line 2: "0" is not a node"#);
    assert_refused("p sp 3 1\na 1 2\n", "gr", "", r#"line 2: expected "a FROM TO WEIGHT""#);
    assert_refused("a 1 2 4\n", "gr", "--format dimacs", r#"line 1: expected "p sp NODES ARCS""#);
    assert_refused("p sp 3 1\na 1 2 4\n", "gr", "--weight 3", "--weight 3: this is for edge lists");
}

#[test]
fn a_header_that_claims_too_much_is_refused_at_once() {
    assert_refused("p sp 2000000000000 1\n", "gr", "", "of memory");
    assert_refused("p sp 3 18446744073709551615\n", "gr", "", "truncated");
    assert_refused("p sp 99999999999999999999 1\n", "gr", "", "not a count");
    assert_refused(matrix_market("array real general", "5000 5000\n1\n"), "mtx", "", "promises 25000000 entries");
    assert_refused(matrix_market("array real general", "9999999999 9999999999\n"), "mtx", "", "of memory");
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
        assert_eq!(edges(matrix_market(kind, body), "txt", ""), expected, "{kind}");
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
    cases.into_iter().for_each(|(kind, body, cause)| assert_refused(matrix_market(kind, body), "mtx", "", cause));
    assert_refused("2 2 1\n1 2 3\n", "mtx", "--format matrix-market", "line 1: expected \"%%MatrixMarket");
    assert_refused(raw_npy(1, "'|u1'", false, "(1, 2)", &[0; 2]), "npy", "", "shape (1, 2)");
    assert_refused(raw_npy(1, "'<c8'", false, "(1, 1)", &[0; 8]), "npy", "", "complex64");
    let nan = [0.0, f32::NAN, 0.0, 0.0].map(f32::to_le_bytes).concat();
    assert_refused(raw_npy(1, "'<f4'", false, "(2, 2)", &nan), "npy", "", "row 0, column 1: NaN");
}

#[test]
fn a_dense_array_obeys_the_flags() {
    let file = raw_npy(1, "'|u1'", false, "(3, 3)", &[5, 0, 255, 7, 0, 4, 9, 2, 0]);
    assert_eq!(edges(&file, "", ""), "0>1:0 1>0:7 1>2:4 2>0:9 2>1:2");
    assert_eq!(edges(&file, "npy", "--zero-is-missing --undirected"), "0>1:7 0>2:9 1>0:7 1>2:2 2>0:9 2>1:2");
    assert_eq!(edges(&file, "npy", "--zero-is-missing --unweighted"), "1>0:1 1>2:1 2>0:1 2>1:1");
    assert_eq!(edges(raw_npy(1, "'|b1'", true, "(2, 2)", &[0, 1, 0, 0]), "npy", ""), "1>0:1");
}

#[test]
fn many_zeros_in_a_text_array_get_a_warning() {
    let warns = |body| !read(matrix_market("array real general", body), "mtx", "").unwrap().warnings().is_empty();
    assert!(warns("2 2\n0\n0\n3\n0"));
    assert!(!warns("2 2\n0\n1\n3\n0") && !warns("2 2\n0\n0\ninf\n0"));
}
