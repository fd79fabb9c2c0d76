//! Distances as the cells of a table.

use cl_paths::{Cost, NumberType, Total};

use cl_npy::Dtype;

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
