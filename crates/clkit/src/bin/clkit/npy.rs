//! `.npy` files by their paths, with progress bars.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use cl_npy::{Array, Header, memory, write_header};
use indicatif::ProgressBar;

use crate::output::{self, Output};
use crate::terminal;

/// Large enough that calls cost nothing, and small enough that a progress bar moves.
const BYTES_A_STEP: usize = 16 << 20;
/// About what an OpenCL runtime takes for itself.
const RUNTIME_BYTES: u64 = 64 << 20;

/// Reads a `.npy` file of any version, order and byte order; `-` is standard input.
pub(crate) fn read(path: &Path) -> Result<Array> {
    Input::open(path)?.read()
}

/// A `.npy` file whose header has been read, so that a command can refuse it before it takes any memory.
pub(crate) struct Input<'a> {
    path: &'a Path,
    reader: Box<dyn Read>,
    /// What the file says that it holds.
    pub(crate) header: Header,
}

impl<'a> Input<'a> {
    /// Opens the file at `path`; `-` is standard input.
    pub(crate) fn open(path: &'a Path) -> Result<Self> {
        Self::open_with(path, Header::read)
    }

    pub(crate) fn open_with(
        path: &'a Path,
        read: fn(&mut dyn Read, Option<u64>) -> cl_npy::Result<Header>,
    ) -> Result<Self> {
        let open = || {
            let (mut reader, length): (Box<dyn Read>, _) = if output::is_standard_stream(path) {
                (Box::new(io::stdin()), None)
            } else {
                let file = File::open(path)?;
                let metadata = file.metadata()?;
                (Box::new(file), metadata.is_file().then_some(metadata.len()))
            };
            let header = read(&mut reader, length)?;
            anyhow::Ok(Self { path, reader, header })
        };
        open().with_context(|| path.display().to_string())
    }

    /// Reads the elements.
    pub(crate) fn read(self) -> Result<Array> {
        let bar = terminal::progress_bar("reading", self.header.element_bytes());
        let array = cl_npy::read_elements(&mut bar.wrap_read(self.reader), &self.header);
        array.with_context(|| self.path.display().to_string())
    }
}

/// Refuses to start work on a device if arrays of these sizes in bytes would not all fit in the host's memory.
pub(crate) fn ensure_room(work: &str, arrays: &[u64]) -> Result<()> {
    memory::ensure_fits(work, [arrays.iter().copied().fold(RUNTIME_BYTES, u64::saturating_add)])?;
    Ok(())
}

/// Starts the output of a command that writes only `.npy`, and refuses a name that promises something else.
pub(crate) fn create(path: &Path) -> Result<Output> {
    output::ensure_extension("-o", path, &["npy"])?;
    Output::create(path)
}

/// Writes an array and commits the output.
pub(crate) fn write(mut output: Output, array: &Array) -> Result<()> {
    let bar = terminal::progress_bar("writing", array.values::<u8>().len() as u64);
    output.fill(|writer| Ok(write_with_progress(writer, array, &bar)?))?;
    output.commit()
}

fn write_with_progress(writer: &mut dyn Write, array: &Array, bar: &ProgressBar) -> io::Result<()> {
    write_header(writer, array.dtype(), array.shape())?;
    let mut writer = bar.wrap_write(writer);
    array.values().chunks(BYTES_A_STEP).try_for_each(|chunk| writer.write_all(chunk))
}
