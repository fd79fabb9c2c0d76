//! From a path or a stream to the reader of its format.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::text::{self, Lines};
use crate::{
    Error, ErrorKind, Format, Graph, Options, Result, Setting, dense, dimacs, edge_list, foreign, graphml,
    matrix_market, npz, square, tntp,
};

const GZIP_MAGIC: &[u8] = b"\x1F\x8B";
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

/// Reads the graph in a file. Its contents decide the format, not its name.
///
/// # Errors
/// If the file cannot be read, is damaged or too large, or can be read in ways that `options` must choose between.
/// The message does not name the path.
pub fn read(path: impl AsRef<Path>, options: &Options) -> Result<Graph> {
    let mut file = File::open(path)?;
    let metadata = file.metadata()?;
    read_packed(&mut file, metadata.is_file().then_some(metadata.len()), options)
}

/// Reads the graph in a stream, such as standard input or a slice of bytes.
///
/// # Errors
/// As [`read`].
pub fn read_from(mut reader: impl Read, options: &Options) -> Result<Graph> {
    read_packed(&mut reader, None, options)
}

/// A stream's first bytes, and the whole stream again.
fn peek(reader: &mut dyn Read) -> Result<(Vec<u8>, impl Read)> {
    let mut opening = Vec::new();
    reader.take(cl_npy::MAGIC.len() as u64).read_to_end(&mut opening)?;
    Ok((opening.clone(), io::Cursor::new(opening).chain(reader)))
}

fn read_packed(reader: &mut dyn Read, length: Option<u64>, options: &Options) -> Result<Graph> {
    options.ensure_consistent()?;
    let (opening, mut reader) = peek(reader)?;
    if !opening.starts_with(GZIP_MAGIC) {
        return read_unpacked(&mut reader, length, options);
    }
    let mut unpacked = MultiGzDecoder::new(reader);
    // The checksum is tested at the end, which an array's reader does not reach.
    let graph =
        read_unpacked(&mut unpacked, None, options).and_then(|graph| Ok(unpacked.read(&mut [0]).map(|_| graph)?));
    graph.map_err(|error| match error.kind() {
        ErrorKind::Io(io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof) => {
            Error::invalid(format!("the gzip file is damaged or truncated: {error}"))
        }
        _ => error,
    })
}

fn read_unpacked(reader: &mut dyn Read, length: Option<u64>, options: &Options) -> Result<Graph> {
    let (opening, mut reader) = peek(reader)?;
    let is = |format, magic: &[u8]| options.format.map_or(opening.starts_with(magic), |given| given == format);
    if is(Format::Npy, cl_npy::MAGIC) {
        ensure_settings_apply(Format::Npy, options)?;
        let header = cl_npy::Header::read(&mut reader, length).map_err(Error::from_npy)?;
        return dense::read(&mut reader, &header, options);
    }
    let bytes = text::read_bytes(&mut reader, length, options)?;
    if is(Format::Npz, ZIP_MAGIC) {
        return npz::read(&bytes, options);
    }
    foreign::refuse_binary(&bytes)?;
    let text = text::decode(&bytes, options)?;
    let lines = Lines::new(&text, options.skip_rows);
    let format = options.format.map_or_else(|| decide_format(&lines, options), Ok)?;
    ensure_settings_apply(format, options)?;
    match format {
        Format::MatrixMarket => matrix_market::read(lines, options),
        Format::Dimacs => dimacs::read(lines, options),
        Format::Tntp => tntp::read(lines, options),
        Format::GraphMl => graphml::read(lines, options),
        Format::Table => square::read(lines, options),
        Format::Edges | Format::Npy | Format::Npz => edge_list::read(lines, options),
    }
}

fn decide_format(lines: &Lines, options: &Options) -> Result<Format> {
    Ok(if matrix_market::opens(lines.clone()) {
        Format::MatrixMarket
    } else if dimacs::opens(lines.clone()) {
        Format::Dimacs
    } else if graphml::opens(lines) {
        Format::GraphMl
    } else if options.lays_out_an_edge_list() {
        // The formats below are tables too, which the caller has said how to read.
        Format::Edges
    } else if tntp::opens(lines.clone()) {
        Format::Tntp
    } else if dimacs::opens_with_arcs(lines.clone()) {
        Format::Dimacs
    } else {
        foreign::refuse_text(lines)?;
        Format::Edges
    })
}

/// Ignoring a setting would hide a mistake.
pub(crate) fn ensure_settings_apply(format: Format, options: &Options) -> Result<()> {
    let applies = |setting: &Setting| match format {
        Format::Edges => true,
        Format::Table => {
            matches!(setting, Setting::Header | Setting::NoHeader | Setting::Delimiter(_) | Setting::Decimal(_))
        }
        Format::Tntp | Format::GraphMl => matches!(setting, Setting::Weight(_) | Setting::Along(_)),
        _ => false,
    };
    let Some(setting) = options.table_settings().find(|setting| !applies(setting)) else { return Ok(()) };
    let name = match format {
        Format::Edges => "an edge list",
        Format::Table => "a square table",
        Format::Dimacs => "a DIMACS file",
        Format::MatrixMarket => "a Matrix Market file",
        Format::Tntp => "a TNTP file",
        Format::GraphMl => "a GraphML file",
        Format::Npy => "a .npy matrix",
        Format::Npz => "a .npz matrix",
    };
    Err(Error::in_setting(setting, format!("this is for edge lists, not {name}")))
}
