//! From a path or a stream to the reader of its format.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::GzDecoder;

use crate::text::{self, Lines, Text};
use crate::{
    Error, ErrorKind, Format, Graph, Options, Result, Setting, dense, dimacs, edge_list, foreign, graphml,
    matrix_market, npz, table, tntp,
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
    unpacking(reader, length, |reader, length| read_unpacked(reader, length, options))
}

/// The whole text of a file that goes beside a graph's.
pub(crate) fn text_of(reader: &mut dyn Read, options: &Options) -> Result<Text<'static>> {
    let bytes = unpacking(reader, None, |reader, length| text::read_bytes(reader, length, options))?;
    if bytes.starts_with(ZIP_MAGIC) || bytes.starts_with(cl_npy::MAGIC) {
        return Err(Error::new(ErrorKind::Unsupported, "this is a workbook, an archive or an array; save it as CSV"));
    }
    let Text { text, is_damaged } = Text::decode(&bytes, None, options)?;
    Ok(Text { text: text.into_owned().into(), is_damaged })
}

/// Gives `read` a stream's contents, which may be gzipped, and their length if that is known.
fn unpacking<T>(
    reader: &mut dyn Read,
    length: Option<u64>,
    read: impl FnOnce(&mut dyn Read, Option<u64>) -> Result<T>,
) -> Result<T> {
    let (opening, mut reader) = peek(reader)?;
    if !opening.starts_with(GZIP_MAGIC) {
        return read(&mut reader, length);
    }
    let mut unpacked = Members(Some(GzDecoder::new(BufReader::new(reader))));
    // The checksum is tested at the end, which an array's reader does not reach.
    let contents = read(&mut unpacked, None).and_then(|contents| Ok(unpacked.read(&mut [0]).map(|_| contents)?));
    contents.map_err(|error| match error.kind() {
        ErrorKind::Io(io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof) => {
            Error::invalid(format!("the gzip file is damaged or truncated: {error}"))
        }
        _ => error,
    })
}

/// A gzip file's members, joined. Unlike `MultiGzDecoder`, it allows the zeros that pad a file to whole blocks.
struct Members<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            while member.get_mut().fill_buf()?.first() == Some(&0) {
                member.get_mut().consume(1);
            }
            let has_more = !member.get_mut().fill_buf()?.is_empty();
            self.0 = self.0.take().filter(|_| has_more).map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

fn read_unpacked(reader: &mut dyn Read, length: Option<u64>, options: &Options) -> Result<Graph> {
    let (opening, mut reader) = peek(reader)?;
    let is = |format, magic: &[u8]| options.format.map_or(opening.starts_with(magic), |given| given == format);
    if is(Format::Npy, cl_npy::MAGIC) {
        options.ensure_apply_to(Format::Npy)?;
        let header = cl_npy::Header::read(&mut reader, length).map_err(Error::from_npy)?;
        return dense::read(&mut reader, &header, options);
    }
    let bytes = text::read_bytes(&mut reader, length, options)?;
    if is(Format::Npz, ZIP_MAGIC) {
        return npz::read(&bytes, options);
    }
    let text = Text::decode(&bytes, graphml::declared_encoding(&bytes), options);
    if !text.as_ref().is_ok_and(|text| !text.is_damaged) {
        foreign::refuse_binary(&bytes)?;
    }
    let text = text?;
    let graph = read_text(&text.text, options)?;
    if text.is_damaged && graph.names().first_number().is_none() {
        graph.names().iter().try_for_each(|name| text.ensure_is_whole(&name))?;
    }
    Ok(graph)
}

fn read_text(text: &str, options: &Options) -> Result<Graph> {
    let lines = Lines::new(text, options.skip_rows);
    if options.skip_rows > 0 && options.format != Some(Format::Edges) {
        ensure_only_titles_are_skipped(text, options)?;
    }
    let format = options.format.map_or_else(|| decide_format(&lines, options), Ok)?;
    options.ensure_apply_to(format)?;
    match format {
        Format::MatrixMarket => matrix_market::read(lines, options),
        Format::Dimacs => dimacs::read(lines, options),
        Format::Tntp => tntp::read(lines, options),
        Format::GraphMl => graphml::read(lines, options),
        Format::Table => table::read(lines, options),
        Format::Edges | Format::Npy | Format::Npz => edge_list::read(lines, options),
    }
}

/// The format that a text's first lines declare, and the line that starts to declare it.
fn declared_format(lines: &Lines) -> Option<(Format, usize)> {
    let matrix_market = matrix_market::opens(lines.clone()).map(|line| (Format::MatrixMarket, line));
    let dimacs = || dimacs::opens(lines.clone()).map(|line| (Format::Dimacs, line));
    let graphml = || graphml::opens(lines).then_some((Format::GraphMl, lines.number));
    let tntp = || tntp::opens(lines.clone()).map(|line| (Format::Tntp, line));
    matrix_market.or_else(dimacs).or_else(graphml).or_else(tntp)
}

/// Without its first lines, a network would lose its zones, and a matrix its symmetry.
fn ensure_only_titles_are_skipped(text: &str, options: &Options) -> Result<()> {
    let Some((format, line)) = declared_format(&Lines::new(text, 0)).filter(|&(_, line)| line <= options.skip_rows)
    else {
        return Ok(());
    };
    let cause = format!("this is {}, which says from line {line} on how to read it, so skip nothing", format.file());
    let error = Error::in_setting(Setting::SkipRows(options.skip_rows), cause);
    Err(error.remedy("to read the rest as a bare edge list", [Setting::Format(Format::Edges)]))
}

fn decide_format(lines: &Lines, options: &Options) -> Result<Format> {
    if let Some((format, _)) = declared_format(lines) {
        return Ok(format);
    }
    if dimacs::opens_with_arcs(lines.clone()) {
        return Ok(Format::Dimacs);
    }
    foreign::refuse_text(lines)?;
    Ok(if table::is_one(lines, options)? { Format::Table } else { Format::Edges })
}
