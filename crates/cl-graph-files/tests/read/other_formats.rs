//! Compressed files, and formats that are refused.

use cl_graph_files::ErrorKind;

use crate::support::{assert_advice, assert_clean, assert_refused, edges, gzip, npy, read};

#[test]
fn gzipped_files_are_read() {
    assert_clean(&[[gzip(b"a,b,1\n"), gzip(b"b,c,2\n")].concat()], "", "a>b:1 b>c:2");
    assert_clean(&[[gzip(b"a,b,1\n"), gzip(b"b,c,2\n"), vec![0; 20_000]].concat()], "", "a>b:1 b>c:2");
    assert_clean(&[gzip(&npy("|u1", false, "(2, 2)", &[0, 1, 2, 0]))], "", "0>1:1 1>0:2");
}

#[test]
fn a_gzipped_file_that_is_cut_or_changed_is_refused() {
    for contents in [b"a,b,1\nb,c,2\n".to_vec(), npy("|u1", false, "(2, 2)", &[0, 1, 2, 0])] {
        let mut file = gzip(&contents);
        (2..file.len()).for_each(|length| assert_refused(&file[..length], "", "truncated"));
        let checksum = file.len() - 8;
        file[checksum] ^= 1;
        assert_refused(&file, "", "damaged");
    }
}

#[test]
fn the_limit_is_the_same_packed_or_not() {
    let text = "a,b,1\n".repeat(10_000);
    for file in [gzip(text.as_bytes()), text.into()] {
        assert_eq!(read(&file, "memory_limit=239999").unwrap_err().kind(), ErrorKind::TooLarge);
        assert_eq!(edges(&file, "memory_limit=240000"), "a>b:1");
    }
}

#[test]
fn other_formats_are_named_with_a_way_out() {
    let cases: [(&[u8], &str, &str); 13] = [
        (b"% by hand\n*Vertices 2\n1 \"a\"\n2 \"b\"\n*Arcs\n1 2 5\n", "Pajek", "nx.read_pajek"),
        (b"*Network x\r\n*vertices 2\r\n*edges\r\n1 2\r\n", "Pajek", "nx.read_pajek"),
        (b"graph [\n  node [\n    id 0\n  ]\n]\n", "GML", "nx.read_gml"),
        (b"Creator \"me\"\ngraph\n[\n  node\n  [\n    id 0\n  ]\n]\n", "GML", "nx.read_gml"),
        (b"NAME: x\nTYPE : TSP\nDIMENSION: 2\nNODE_COORD_SECTION\n1 0 0\n2 3 4\nEOF\n", "TSPLIB", "tsplib95"),
        (b"% a path and a lone node\n4 2\n2\n1 3\n2\n\n", "METIS", "i = 1; i <= NF; i += 1"),
        (b"3 2 011\n9 2 5\n9 1 5 3 7\n9 2 7\n", "METIS", "i = 2; i <= NF; i += 2) print n - 1, $i, $(i + 1)"),
        (b"4 6\n2 3 4\n1 3 4\n1 2 4\n1 2 3\n", "METIS", "awk"),
        (b"digraph G {\n a -> b;\n}\n", "DOT", "read_dot"),
        (b"<?xml version=\"1.0\"?>\n<gexf><graph/></gexf>", "GEXF", "nx.read_gexf"),
        (b"{\n \"nodes\": [1, 2],\n \"edges\": [[1, 2]]\n}", "JSON", "node_link_graph"),
        (b"\xFD7zXZ\0\0", "xz", "unpack it"),
        (b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "spreadsheet", "CSV"),
    ];
    for (file, format, way) in cases {
        assert_eq!(read(file, "").unwrap_err().kind(), ErrorKind::Unsupported, "{format}");
        assert_refused(file, "", format);
        assert_refused(file, "", way);
    }
    assert_advice("c roads\np tw 3 2\n1 2\n2 3\n", "", "p tw", "1>2:1 2>1:1 2>3:1 3>2:1");
    assert_advice("p edge 3 2\ne 1 2\ne 2 3\n", "", "p edge", "1>2:1 2>1:1 2>3:1 3>2:1");
}

#[test]
fn an_edge_list_is_not_refused_for_a_word() {
    assert_eq!(edges("NAME: links\ngraph,node,1", ""), "graph>node:1");
    assert_eq!(edges("graph node 1\nnode <a> 2", ""), "graph>node:1 node><a>:2");
    assert_eq!(edges("BMW,MZ,1", ""), "BMW>MZ:1");
    assert_eq!(edges("<a> <b>\n<b> <c>", ""), "<a>><b>:1 <b>><c>:1");
    assert_eq!(edges("*Vertices 2\n*Arcs\n1 2 5\n", "skip_rows=2"), "1>2:5");
}
