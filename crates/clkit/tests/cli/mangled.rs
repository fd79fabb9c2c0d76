//! Property tests: damaged files give a graph or an error, never a panic or a hang.

use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::graph_formats::{edges, read};
use crate::support::raw_npy;

const DIMACS: &str = "c roads\np sp 4 3\na 1 2 4\na 2 3 -1\na 4 1 7\n";
const COORDINATES: &str = "%%MatrixMarket matrix coordinate real skew-symmetric\n%\n3 3 2\n2 1 .5\n3 2 7\n";
const ARRAY: &str = "%%MatrixMarket matrix array integer symmetric\n2 2\n0\n4\n0\n";

fn samples() -> Vec<(Vec<u8>, &'static str)> {
    vec![
        (DIMACS.into(), "gr"),
        (COORDINATES.into(), "mtx"),
        (ARRAY.into(), "mtx"),
        ("\u{FEFF}Links,,\r\nfrom,to,time\r\n\"Café, \"\"A\"\"\",b,4\r\nb,c,2.5\r\n,,\r\n".into(), "csv"),
        ("Von;Nach;Zeit;Linie\na;b;1.234,5;7\nb;c;0,5;8\n".into(), "csv"),
        ("# from to\na \"b c\" # note\n% more\nb\td\n".into(), "txt"),
        (raw_npy(1, "'>f2'", true, "(2, 2)", &[0x3C; 8]), "npy"),
        (raw_npy(3, "'<u8'", false, "(1, 1)", &[0; 8]), "npy"),
    ]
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
    #![proptest_config(config(4000))]

    #[test]
    fn mangled_files_never_panic(
        (mut file, extension) in select(samples()),
        changes in prop::collection::vec((any::<Index>(), 0..6usize, insertion()), 0..5),
        cut in prop::option::weighted(0.3, any::<Index>()),
        flags in select(vec!["", "--undirected", "--weight 3", "--header", "--no-header", "--source to", "--skip-rows 2",
                             "--duplicates error", "--delimiter space", "--encoding utf-16be"]),
    ) {
        for (place, removed, inserted) in changes {
            let start = place.index(file.len() + 1);
            file.splice(start..file.len().min(start + removed), inserted);
        }
        file.truncate(cut.map_or(usize::MAX, |cut| cut.index(file.len() + 1)));
        if let Ok(graph) = read(&file, extension, flags) {
            prop_assert!(graph.edges().unwrap().len() <= graph.nodes().pow(2));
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
        prop_assert_eq!(edges(&saved, "csv", ""), edges(&clean, "csv", "--no-header --delimiter bar"));
    }
}

#[test]
fn a_file_that_counts_its_entries_is_an_error_wherever_it_is_cut() {
    for (file, extension) in [(DIMACS, "dimacs"), (COORDINATES, "matrix-market"), (ARRAY, "matrix-market")] {
        for length in 0..file.trim_end().len() {
            assert!(read(&file[..length], "", &format!("--format {extension}")).is_err(), "{:?}", &file[..length]);
        }
    }
}

#[test]
fn long_runs_of_one_pattern_take_linear_time() {
    let start = Instant::now();
    for pattern in ["\"", "\"\n", "\"a\"b\n", ",", "1,", "a,", "1 ", "#\n", "\r", "a", "9", "a,b,\"1,234\"\n"] {
        let run = pattern.repeat(200_000 / pattern.len());
        for file in [format!("from,to,cost\na,b,1\n{run}"), format!("{run}\n{run}"), run] {
            if let Err(error) = read(file, "csv", "") {
                assert!(format!("{error:#}").len() < 1000, "{pattern:?}");
            }
        }
    }
    assert!(start.elapsed() < Duration::from_secs(120));
}
