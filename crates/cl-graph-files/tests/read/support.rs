//! Reading a file from memory, and making small ones.

use std::io::{Cursor, Write};

use cl_graph_files::{Graph, Options, Result, Setting};

/// Options from settings as they are displayed: `weight=3 undirected`.
pub(crate) fn options(settings: &str) -> Options {
    settings.split_whitespace().fold(Options::new(), |options, setting| {
        let (name, value) = setting.split_once('=').map_or((setting, None), |(name, value)| (name, Some(value)));
        match name {
            "integers" => options.with_integers(true),
            "memory_limit" => options.with_memory_limit(value.unwrap().parse().unwrap()),
            _ => options.with(Setting::from_name(name, value).unwrap().unwrap()),
        }
    })
}

pub(crate) fn read(file: impl AsRef<[u8]>, settings: &str) -> Result<Graph> {
    cl_graph_files::read_from(file.as_ref(), &options(settings))
}

/// The edges that a route could take, as `a>b:1 b>c:2`, by position. Second costs follow slashes.
pub(crate) fn show(graph: &Graph) -> String {
    let (listed, mut ways) = (graph.as_graph(), Vec::new());
    for edge in 0..listed.edges() {
        let (from, to) = listed.ends_of(edge).unwrap();
        let along: Vec<f64> = listed.along().iter().map(|column| column[edge]).collect();
        let back =
            listed.backward_costs().unwrap_or(listed.costs()).get(edge).filter(|_| listed.two_way().includes(edge));
        ways.extend(listed.costs().get(edge).map(|cost| (from as usize, to as usize, cost, along.clone())));
        ways.extend(back.map(|cost| (to as usize, from as usize, cost, along)));
    }
    ways.sort_by(|a, b| a.partial_cmp(b).unwrap());
    ways.dedup_by_key(|way| (way.0, way.1));
    ways.retain(|(from, to, cost, _)| from != to || cost.to_f64() < 0.0);
    let shown = ways.into_iter().map(|(from, to, cost, along)| {
        assert_eq!(graph.weight(from, to), Some(cost));
        let along: String = along.iter().map(|sum| format!("/{sum}")).collect();
        format!("{}>{}:{cost}{along}", graph.names().get(from), graph.names().get(to))
    });
    shown.collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub(crate) fn edges(file: impl AsRef<[u8]>, settings: &str) -> String {
    show(&read(&file, settings).unwrap_or_else(|error| panic!("{error}: {:?}", String::from_utf8_lossy(file.as_ref()))))
}

/// Asserts that each file gives these edges.
#[track_caller]
pub(crate) fn assert_clean(files: &[impl AsRef<[u8]>], settings: &str, expected: &str) {
    for file in files {
        let text = String::from_utf8_lossy(file.as_ref());
        assert_eq!(edges(file, settings), expected, "{text:?}");
    }
}

#[track_caller]
pub(crate) fn assert_refused(file: impl AsRef<[u8]>, settings: &str, cause: &str) {
    let message = read(file, settings).map(|graph| show(&graph)).unwrap_err().to_string();
    assert!(message.contains(cause), "no {cause:?} in: {message}");
}

/// Asserts that a file is refused for `cause`, and that the first remedy gives `expected`.
#[track_caller]
pub(crate) fn assert_advice(file: impl AsRef<[u8]>, settings: &str, cause: &str, expected: &str) {
    assert_readings(file, settings, cause, &[expected]);
}

/// Asserts that a file is refused for `cause`, and that the remedies give these readings, in order.
#[track_caller]
pub(crate) fn assert_readings(file: impl AsRef<[u8]>, settings: &str, cause: &str, readings: &[&str]) {
    let text = String::from_utf8_lossy(file.as_ref());
    let error = read(&file, settings).map(|graph| (show(&graph), &text)).unwrap_err();
    assert!(error.to_string().contains(cause), "{text:?}: no {cause:?} in: {error}");
    assert!(error.remedies().len() >= readings.len(), "{text:?}: {error}");
    for (remedy, expected) in error.remedies().iter().zip(readings) {
        let graph = cl_graph_files::read_from(file.as_ref(), &options(settings).with_remedy(remedy));
        let graph = graph.unwrap_or_else(|error| panic!("{text:?} with {remedy:?}: {error}"));
        assert_eq!(show(&graph), *expected, "{text:?} with {remedy:?}");
    }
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
