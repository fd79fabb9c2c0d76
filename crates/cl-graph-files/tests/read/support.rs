//! Reading a file from memory, and making small ones.

use std::io::{Cursor, Write};

use cl_graph_files::{Graph, Options, Remedy, Result, Setting};

/// Options from settings as they are displayed: `weight=3 undirected`.
pub(crate) fn options(settings: &str) -> Options {
    settings.split_whitespace().fold(Options::new(), |options, setting| {
        let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
        match name {
            "format" => options.with_format(value.parse().unwrap()),
            "source" => options.with_source(value),
            "target" => options.with_target(value),
            "weight" => options.with_weight(value),
            "along" => options.with_along(value),
            "reverse_weight" => options.with_reverse_weight(value),
            "two_way" => options.with_two_way(value),
            "one_way" => options.with_one_way(value),
            "missing" => options.with_missing(value),
            "zero_is_missing" => options.with_zero_is_missing(true),
            "unweighted" => options.with_unweighted(true),
            "undirected" => options.with_undirected(true),
            "duplicates" => options.with_duplicates(value.parse().unwrap()),
            "sort_nodes" => options.with_sort_nodes(true),
            "numeric_names" => options.with_numeric_names(true),
            "skip_rows" => options.with_skip_rows(value.parse().unwrap()),
            "header" | "no_header" => options.with_header(name == "header"),
            "delimiter" => options.with_delimiter(value.parse().unwrap()),
            "decimal" => options.with_decimal(value.parse().unwrap()),
            "encoding" => options.with_encoding(value),
            "integer_limit" => options.with_integer_limit(value.parse().unwrap()),
            "memory_limit" => options.with_memory_limit(value.parse().unwrap()),
            other => panic!("no option {other}"),
        }
    })
}

pub(crate) fn read(file: impl AsRef<[u8]>, settings: &str) -> Result<Graph> {
    cl_graph_files::read_from(file.as_ref(), &options(settings))
}

/// The edges as `a>b:1 b>c:2`, by position. A second cost follows a slash.
pub(crate) fn show(graph: &Graph) -> String {
    let listed = graph.edges().unwrap();
    let mut edges = Vec::new();
    for from in 0..graph.nodes() {
        for (to, weight) in graph.edges_from(from) {
            assert_eq!(graph.weight(from, to), Some(weight));
            let second = listed.second_costs().and_then(|costs| costs.get(listed.find(from, to)?));
            let second = second.map_or(String::new(), |second| format!("/{second}"));
            edges.push(format!("{}>{}:{weight}{second}", graph.names().get(from), graph.names().get(to)));
        }
    }
    assert_eq!(edges.len(), listed.len());
    edges.join(" ")
}

#[track_caller]
pub(crate) fn edges(file: impl AsRef<[u8]>, settings: &str) -> String {
    show(&read(&file, settings).unwrap_or_else(|error| panic!("{error}: {:?}", String::from_utf8_lossy(file.as_ref()))))
}

/// Asserts that each file gives these edges, with no warning.
#[track_caller]
pub(crate) fn assert_clean(files: &[impl AsRef<[u8]>], settings: &str, expected: &str) {
    for file in files {
        let text = String::from_utf8_lossy(file.as_ref());
        assert_eq!(edges(file, settings), expected, "{text:?}");
        assert_eq!(read(file, settings).unwrap().warnings(), [], "{text:?}");
    }
}

#[track_caller]
pub(crate) fn assert_refused(file: impl AsRef<[u8]>, settings: &str, cause: &str) {
    let message = read(file, settings).map(|graph| show(&graph)).unwrap_err().to_string();
    assert!(message.contains(cause), "no {cause:?} in: {message}");
}

/// Asserts that a warning or an error has `cause`, that its first remedy gives `expected` with no more warnings, and
/// that a remedy "to confirm" keeps the reading and ends the warning.
#[track_caller]
pub(crate) fn assert_advice(file: impl AsRef<[u8]>, settings: &str, cause: &str, expected: &str) {
    let text = String::from_utf8_lossy(file.as_ref());
    let follow = |remedy: &Remedy| {
        let options = options(settings).with_remedy(remedy);
        let settings: Vec<String> = remedy.settings().iter().map(Setting::to_string).collect();
        let graph = cl_graph_files::read_from(file.as_ref(), &options);
        let graph = graph.unwrap_or_else(|error| panic!("{text:?} with {settings:?}: {error}"));
        (show(&graph), graph.warnings().to_vec())
    };
    let first = read(&file, settings);
    let (message, remedies) = match &first {
        Err(error) => (error.to_string(), error.remedies()),
        Ok(graph) => {
            let warning =
                graph.warnings().first().unwrap_or_else(|| panic!("{text:?} is read in silence: {}", show(graph)));
            if let Some(confirm) = warning.remedies().iter().find(|remedy| remedy.purpose() == "to confirm") {
                let (edges, warnings) = follow(confirm);
                assert!(edges == show(graph) && !warnings.contains(warning), "{text:?}: {warning}");
            }
            (warning.to_string(), warning.remedies())
        }
    };
    assert!(message.contains(cause) && !remedies.is_empty(), "{text:?}: no {cause:?} with a remedy in: {message}");
    assert_eq!(follow(&remedies[0]), (expected.to_owned(), Vec::new()), "{text:?}: {message}");
}

/// The same text as other programs save it: with a byte-order mark, other line ends, as UTF-16 and gzipped.
pub(crate) fn resaved(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        text.trim_end_matches('\n').into(),
        format!("\n{text}\n\n").into(),
        text.replace('\n', "\r").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        gzip(windows.as_bytes()),
        windows.into(),
    ]
}

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub(crate) fn npy(descr: &str, fortran_order: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran_order { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

pub(crate) fn zip(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
