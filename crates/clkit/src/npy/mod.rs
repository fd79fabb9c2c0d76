//! NumPy's `.npy` files. `npyz` handles the header; the elements move in bulk, straight between file and array.

mod fortran;
mod header;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;

use crate::array::{Array, Shape};
use crate::output::{self, Output};
use crate::terminal;
use header::Header;
pub use header::write_header;

/// How every `.npy` file starts.
pub const MAGIC: &[u8] = b"\x93NUMPY";

/// Large enough that calls cost nothing, and small enough that a progress bar moves.
const BYTES_A_STEP: usize = 16 << 20;

/// Reads a `.npy` file of any version, order and byte order; `-` is standard input.
pub fn read(path: &Path) -> Result<Array> {
    let read = || {
        if output::is_standard_stream(path) {
            return read_from(&mut io::stdin().lock(), None);
        }
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        read_from(&mut file, metadata.is_file().then_some(metadata.len()))
    };
    read().with_context(|| path.display().to_string())
}

/// Reads an array from a stream. Given the stream's `length`, it refuses a short one before allocating.
pub fn read_from(reader: &mut dyn Read, length: Option<u64>) -> Result<Array> {
    let header = Header::read(reader)?;
    let Header { dtype, ref shape, .. } = header;
    let truncated = || format!("the file is truncated: its header promises {dtype} with shape {}", Shape(shape));
    let needed = shape.iter().fold(dtype.size() as u64, |bytes, &length| bytes.saturating_mul(length as u64));
    if let Some(length) = length {
        let held = length.saturating_sub(header.bytes);
        ensure!(needed <= held, "{}, and only {held} bytes follow", truncated());
    }

    let mut array = Array::zeroed(dtype, shape)?;
    let bar = terminal::progress_bar("reading", needed);
    let mut reader = bar.wrap_read(reader);
    let filled = if header.fortran_order {
        fortran::read(&mut reader, &mut array)
    } else {
        array.values_mut().chunks_mut(BYTES_A_STEP).try_for_each(|chunk| reader.read_exact(chunk))
    };
    match filled {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => bail!(truncated()),
        other => other?,
    }
    if header.swap_bytes {
        swap_bytes(&mut array);
    }
    Ok(array)
}

fn swap_bytes(array: &mut Array) {
    match array.dtype().part().size() {
        2 => array.values_mut().iter_mut().for_each(|word: &mut u16| *word = word.swap_bytes()),
        4 => array.values_mut().iter_mut().for_each(|word: &mut u32| *word = word.swap_bytes()),
        8 => array.values_mut().iter_mut().for_each(|word: &mut u64| *word = word.swap_bytes()),
        _ => {}
    }
}

/// Writes an array and commits the output.
pub fn write(mut output: Output, array: &Array) -> Result<()> {
    let bar = terminal::progress_bar("writing", array.values::<u8>().len() as u64);
    output.fill(|writer| Ok(write_with_progress(writer, array, &bar)?))?;
    output.commit()
}

/// Writes an array to a stream.
pub fn write_to(writer: &mut dyn Write, array: &Array) -> io::Result<()> {
    write_with_progress(writer, array, &ProgressBar::hidden())
}

fn write_with_progress(writer: &mut dyn Write, array: &Array, bar: &ProgressBar) -> io::Result<()> {
    write_header(writer, array.dtype(), array.shape())?;
    let mut writer = bar.wrap_write(writer);
    array.values().chunks(BYTES_A_STEP).try_for_each(|chunk| writer.write_all(chunk))
}
