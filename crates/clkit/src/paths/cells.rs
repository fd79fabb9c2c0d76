//! Distances and names as the cells of a file.

use std::io::Write;

use cl_graph_files::Names;
use cl_paths::{Cost, NumberType, Total};

use crate::array::Dtype;
use crate::spreadsheet::as_text;

/// How numbers are written.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// The type whose digits text has.
    pub(super) text: NumberType,
    pub(super) binary: Dtype,
}

/// What a table is asked for in: `i64` where the network is solved in it, and otherwise `f64`, which holds the rest.
pub(super) trait Cell: Cost + bytemuck::Pod {
    /// `None` if unreachable.
    fn total(self) -> Option<Total>;

    /// Appends cells in the machine's byte order.
    fn push_binary(cells: &[Self], dtype: Dtype, bytes: &mut Vec<u8>);
}

impl Cell for f64 {
    fn total(self) -> Option<Total> {
        self.is_finite().then_some(Total::Float(self))
    }

    fn push_binary(cells: &[Self], dtype: Dtype, bytes: &mut Vec<u8>) {
        // A cast turns infinity into an integer type's largest value.
        match dtype {
            Dtype::U16 => bytes.extend(cells.iter().flat_map(|&cell| (cell as u16).to_ne_bytes())),
            Dtype::U32 => bytes.extend(cells.iter().flat_map(|&cell| (cell as u32).to_ne_bytes())),
            Dtype::I32 => bytes.extend(cells.iter().flat_map(|&cell| (cell as i32).to_ne_bytes())),
            Dtype::F32 => bytes.extend(cells.iter().flat_map(|&cell| (cell as f32).to_ne_bytes())),
            _ => bytes.extend_from_slice(bytemuck::cast_slice(cells)),
        }
    }
}

impl Cell for i64 {
    fn total(self) -> Option<Total> {
        (self != Self::MAX).then_some(Total::Integer(self.into()))
    }

    fn push_binary(cells: &[Self], dtype: Dtype, bytes: &mut Vec<u8>) {
        let float = |cell: &Self| if *cell == Self::MAX { f64::INFINITY } else { *cell as f64 };
        match dtype {
            Dtype::F64 => bytes.extend(cells.iter().flat_map(|cell| float(cell).to_ne_bytes())),
            _ => bytes.extend_from_slice(bytemuck::cast_slice(cells)),
        }
    }
}

/// Appends a number as the shortest text that reads back as it in `number_type`, or `inf` for none.
#[inline]
pub(super) fn push_text(number: Option<Total>, number_type: NumberType, bytes: &mut Vec<u8>) {
    // Unlike `Display`, `Debug` uses an exponent for very large and very small numbers.
    let written = match (number, number_type) {
        (None, _) => bytes.write_all(b"inf"),
        (Some(Total::Integer(whole)), _) => bytes.write_all(itoa::Buffer::new().format(whole).as_bytes()),
        (Some(number), NumberType::F32) => write!(bytes, "{:?}", number.to_f64() as f32),
        (Some(number), _) if number_type.is_float() || number.to_f64().abs() >= i64::MAX as f64 => {
            write!(bytes, "{:?}", number.to_f64())
        }
        (Some(number), _) => bytes.write_all(itoa::Buffer::new().format(number.to_f64() as i64).as_bytes()),
    };
    written.expect("writing to memory cannot fail");
}

/// Some nodes' names as CSV cells.
pub(super) fn name_cells(names: &Names, nodes: impl IntoIterator<Item = usize>) -> csv::Result<Vec<Vec<u8>>> {
    text_cells(nodes.into_iter().map(|node| names.get(node)))
}

/// Users' text as CSV cells.
pub(super) fn text_cells(texts: impl Iterator<Item = impl AsRef<str>>) -> csv::Result<Vec<Vec<u8>>> {
    let mut writer = csv::WriterBuilder::new().comment(Some(b'#')).from_writer(Vec::new());
    let mut ends = vec![0];
    for text in texts {
        writer.write_record([as_text(text.as_ref()).as_bytes()])?;
        writer.flush()?;
        ends.push(writer.get_ref().len());
    }
    Ok(ends.array_windows().map(|&[start, end]| writer.get_ref()[start..end - 1].to_vec()).collect())
}
