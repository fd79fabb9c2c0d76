//! A table of origins and destinations.

use std::io::Read;

use super::sheet::Split;
use crate::text::Text;
use crate::{Names, Options, Result, input};

/// The origin and the destination of each row of a table. It may have a header and further columns.
///
/// # Errors
/// If a name is no node, or if it is not clear which two columns are meant.
pub fn read_pairs(mut reader: impl Read, names: &Names, options: &Options) -> Result<Vec<[usize; 2]>> {
    pairs_in(&input::text_of(&mut reader, options)?, names, options)
}

fn pairs_in(text: &Text, names: &Names, options: &Options) -> Result<Vec<[usize; 2]>> {
    let split = Split::new(text, names, 2, options)?;
    let sheet = split.sheet()?;
    let ends = sheet.end_columns()?;
    sheet.body.iter().map(|row| Ok([sheet.node(row, ends[0])?, sheet.node(row, ends[1])?])).collect()
}
