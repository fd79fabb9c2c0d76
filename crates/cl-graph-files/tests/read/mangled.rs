//! Property tests: damaged files give a graph or an error, never a panic or a hang.

use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::support::{edges, gzip, npy, read};
use crate::{graphml, sparse, tntp};

const DIMACS: &str = "c roads\np sp 4 3\na 1 2 4\na 2 3 -2\na 4 1 7\n";
const COORDINATES: &str = "%%MatrixMarket matrix coordinate real skew-symmetric\n%\n3 3 2\n2 1 .5\n3 2 7\n";
const ARRAY: &str = "%%MatrixMarket matrix array integer symmetric\n2 2\n0\n4\n0\n";

fn samples() -> Vec<Vec<u8>> {
    let texts = [
        DIMACS,
        COORDINATES,
        ARRAY,
        tntp::NETWORK,
        graphml::ROADS,
        "a 0 1 4\na 1 2 3\n",
        "\u{FEFF}Links,,\r\nfrom,to,time\r\n\"Café, \"\"A\"\"\",b,4\r\nb,c,2.5\r\n,,\r\n",
        "Von;Nach;Zeit;Linie\na;b;1.234,5;7\nb;c;0,5;8\n",
        "# from to\na \"b c\" # note\n% more\nb\td\n",
        "id,from,to,cost,back,both\n1,a,b,4,-1,1\n2,b,c,2,3,0\n",
        "a b {'weight': 2.5, 'at': (1, 'é')}\nb c {'weight': 4}\n",
        "\"from\" \"to\" \"w\"\n\"1\" \"A\" \"B\" 5\n",
        ",a,b\na,0,1\nb,,0\n",
        "id,name,X,Y,Total\n,,km,km,\n1,#a,0,1,1\n2,b,,0,0\nTotal,,0,1,1\n",
        "% bip\nfrom,to,Dir,AB_km,BA_km\n,,,km,km\n1,2.0,0,3 km,4\n#2,1,-1,,5,note\nTotal,,,7\n",
        "0 5 9\n5 0 2\n9 2 0\n",
        "3 2 011 1\n9 2 5\n9 1 5 3 7\n9 2 7\n",
    ];
    let binary =
        [npy(">f2", true, "(2, 2)", &[0x3C; 8]), npy("<u8", false, "(1, 1)", &[0; 8]), gzip(DIMACS.as_bytes())];
    texts.into_iter().map(Vec::from).chain(binary).chain(sparse::every_layout()).collect()
}

/// What is put in place of the bytes that a change removes.
fn insertion() -> impl Strategy<Value = Vec<u8>> {
    let pieces = [
        "",
        "\"",
        "\n",
        "\r",
        ",",
        ";",
        "\t",
        " ",
        "#",
        "%",
        "-",
        ".",
        "(",
        "é",
        "\u{A0}",
        "0",
        "inf",
        "e400",
        "9999999999",
        "18446744073709551615",
    ];
    prop_oneof![4 => select(pieces.to_vec()).prop_map(Vec::from), 1 => prop::collection::vec(any::<u8>(), 1..3)]
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config(12_000))]

    #[test]
    fn mangled_files_never_panic(
        mut file in select(samples()),
        changes in prop::collection::vec((any::<Index>(), 0..6usize, insertion()), 0..5),
        cut in prop::option::weighted(0.3, any::<Index>()),
        settings in select(vec!["", "undirected", "weight=3", "header", "no_header", "source=to", "skip_rows=2",
                             "duplicates=error", "delimiter=space", "encoding=utf-16be",
                                "format=table", "format=table header", "format=tntp", "format=graphml", "along=4", "sort_nodes",
                                "numeric_names", "loose_names no_comments missing_node=a", "source=1+2", "reverse_weight=5 two_way=6 missing=-1 duplicates=last"]),
    ) {
        for (place, removed, inserted) in changes {
            let start = place.index(file.len() + 1);
            file.splice(start..file.len().min(start + removed), inserted);
        }
        file.truncate(cut.map_or(usize::MAX, |cut| cut.index(file.len() + 1)));
        if let Ok(graph) = read(&file, &format!("{settings} memory_limit=100000000")) {
            prop_assert!(graph.as_graph().nodes() == graph.names().iter().count());
        }
    }
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn a_table_reads_alike_in_every_dialect(
        rows in prop::collection::vec((0..6usize, 0..6usize, -400..400i32), 1..12),
        delimiter in select(vec![",", ", ", ";", "\t", " "]),
        newline in select(vec!["\n", "\r\n", "\r"]),
        top in select(vec!["", "Stop|Next|Time", "\u{FEFF}Links||\n||\nFrom|To|Time", "# a comment"]),
    ) {
        let names = ["a", "7", "\"Mill Lane\"", "\"x,\"\"y\"\";z\"", "Café", "\"#1\""];
        let line = |&(from, to, quarters): &(usize, usize, i32)| format!("{}|{}|{}", names[from], names[to], f64::from(quarters) / 4.0);
        let clean = rows.iter().map(line).collect::<Vec<_>>().join("\n");
        let mut saved = format!("{top}\n{clean}").replace('|', delimiter).replace('\n', newline);
        if delimiter == ";" {
            saved = saved.replace('.', ",");
        }
        let gaps = "literal=-1 literal=-99";
        // With no header, a first row may look like one.
        let is_in_doubt = !top.contains("Time") && read(&saved, gaps).is_err_and(|error| error.to_string().contains("pass no_header"));
        let settings = format!("{gaps} {}", if is_in_doubt { "no_header" } else { "" });
        prop_assert_eq!(edges(&saved, &settings), edges(&clean, &format!("{gaps} no_header delimiter=bar format=edges")));
    }
}

#[test]
fn a_file_that_counts_its_entries_is_an_error_wherever_it_is_cut() {
    for (file, format) in
        [(DIMACS, "dimacs"), (COORDINATES, "matrix-market"), (ARRAY, "matrix-market"), (graphml::ROADS, "graphml")]
    {
        for length in 0..file.trim_end().len() {
            assert!(read(&file.as_bytes()[..length], &format!("format={format}")).is_err(), "{format} cut at {length}");
        }
    }
}

#[test]
fn long_runs_of_one_pattern_take_linear_time() {
    let start = Instant::now();
    for pattern in
        ["\"", "\"\n", "\"a\"b\n", ",", "1,", "a,", "1 ", "#\n", "{',", "<a>", "\r", "a", "9", "a,b,\"1,234\"\n"]
    {
        let run = pattern.repeat(200_000 / pattern.len());
        for file in [format!("from,to,cost\na,b,1\n{run}"), format!("{run}\n{run}"), run] {
            if let Err(error) = read(file, "") {
                assert!(format!("{error:#}").len() < 2000, "{pattern:?}");
            }
        }
    }
    assert!(start.elapsed() < Duration::from_secs(120));
}
