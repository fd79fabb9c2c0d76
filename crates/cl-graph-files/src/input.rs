//! From a path or a stream to the reader of its format.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::text::{self, Lines};
use crate::{Error, Format, Graph, Options, Result, dense, dimacs, edge_list, matrix_market};

/// Reads the graph in a file. Its contents decide the format, not its name.
pub fn read(path: impl AsRef<Path>, options: &Options) -> Result<Graph> {
    let mut file = File::open(path)?;
    let metadata = file.metadata()?;
    read_stream(&mut file, metadata.is_file().then_some(metadata.len()), options)
}

/// Reads the graph in a stream, such as standard input or a slice of bytes.
pub fn read_from(mut reader: impl Read, options: &Options) -> Result<Graph> {
    read_stream(&mut reader, None, options)
}

fn read_stream(reader: &mut dyn Read, length: Option<u64>, options: &Options) -> Result<Graph> {
    let mut opening = Vec::new();
    reader.take(cl_npy::MAGIC.len() as u64).read_to_end(&mut opening)?;
    let reader = &mut opening.as_slice().chain(reader);
    if options.format.map_or(opening == cl_npy::MAGIC, |format| format == Format::Npy) {
        refuse_table_settings(options, "a .npy matrix")?;
        return dense::read(cl_npy::read_from(reader, length).map_err(Error::from_npy)?, options);
    }
    let bytes = text::read_bytes(reader, length, options)?;
    let text = text::decode(&bytes, options)?;
    let lines = Lines::new(&text, options.skip_rows);
    if options.format.map_or(matrix_market::opens(lines.clone()), |format| format == Format::MatrixMarket) {
        refuse_table_settings(options, "a Matrix Market file")?;
        matrix_market::read(lines, options)
    } else if options.format.map_or(dimacs::opens(lines.clone()), |format| format == Format::Dimacs) {
        refuse_table_settings(options, "a DIMACS file")?;
        dimacs::read(lines, options)
    } else {
        edge_list::read(lines, options)
    }
}

/// Ignoring a setting would hide a mistake.
fn refuse_table_settings(options: &Options, format: &str) -> Result<()> {
    let unused = options.table_settings().next();
    unused.map_or(Ok(()), |setting| Err(Error::in_setting(setting, format!("this is for edge lists, not {format}"))))
}
