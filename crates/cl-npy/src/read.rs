//! Reading a `.npy` file's elements, in bulk and straight into the array.

use std::io::{self, Read};

use crate::error::{bail, ensure};
use crate::{Array, Header, Result, Shape, fortran};

/// Large enough that calls cost nothing, and small enough that a progress bar moves.
const BYTES_A_STEP: usize = 16 << 20;

/// Reads an array from a stream. Given the stream's `length`, it refuses a short one before allocating.
pub fn read_from(reader: &mut dyn Read, length: Option<u64>) -> Result<Array> {
    let header = Header::read(reader, length)?;
    read_elements(reader, &header)
}

/// Reads the elements that follow a header.
pub fn read_elements(reader: &mut dyn Read, header: &Header) -> Result<Array> {
    let mut array = Array::zeroed(header.dtype, &header.shape)?;
    let filled = if header.fortran_order {
        fortran::read(reader, &mut array)
    } else {
        array.values_mut().chunks_mut(BYTES_A_STEP).try_for_each(|chunk| reader.read_exact(chunk))
    };
    match filled {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => bail!("{}", header.truncation()),
        other => other?,
    }
    if header.swap_bytes {
        swap_bytes(&mut array);
    }
    Ok(array)
}

impl Header {
    pub(crate) fn ensure_elements_follow(&self, bytes_left: u64) -> Result<()> {
        ensure!(self.element_bytes() <= bytes_left, "{}, and only {bytes_left} bytes follow", self.truncation());
        Ok(())
    }

    fn truncation(&self) -> String {
        format!("the file is truncated: its header promises {} with shape {}", self.dtype, Shape(&self.shape))
    }
}

fn swap_bytes(array: &mut Array) {
    match array.dtype().part().size() {
        2 => array.values_mut().iter_mut().for_each(|word: &mut u16| *word = word.swap_bytes()),
        4 => array.values_mut().iter_mut().for_each(|word: &mut u32| *word = word.swap_bytes()),
        8 => array.values_mut().iter_mut().for_each(|word: &mut u64| *word = word.swap_bytes()),
        _ => {}
    }
}
