//! What a `.npy` file says about its elements.

use std::io::{self, Read, Write};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use crate::error::{bail, ensure};
use crate::{Dtype, Error, Result};

/// How every `.npy` file starts.
pub const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own limits.
const MAX_HEADER_BYTES: u64 = 10_000;
const MAX_RANK: usize = 64;

/// Each type's code after the byte-order character. NumPy has no `bf16`, and saves it as two raw bytes.
const CODES: [(Dtype, &str); 15] = [
    (Dtype::Bool, "b1"),
    (Dtype::U8, "u1"),
    (Dtype::U16, "u2"),
    (Dtype::U32, "u4"),
    (Dtype::U64, "u8"),
    (Dtype::I8, "i1"),
    (Dtype::I16, "i2"),
    (Dtype::I32, "i4"),
    (Dtype::I64, "i8"),
    (Dtype::F16, "f2"),
    (Dtype::Bf16, "V2"),
    (Dtype::F32, "f4"),
    (Dtype::F64, "f8"),
    (Dtype::Complex64, "c8"),
    (Dtype::Complex128, "c16"),
];

const NO_FIELDS: &str = "structured arrays are not supported; save one field as an array of numbers";

/// What a `.npy` file says about its elements.
#[derive(Debug)]
pub struct Header {
    /// Their type.
    pub dtype: Dtype,
    /// The length of each axis.
    pub shape: Vec<usize>,
    pub(crate) fortran_order: bool,
    pub(crate) swap_bytes: bool,
}

impl Header {
    /// Reads a header. Given the stream's `length`, it refuses one that is too short for the elements.
    pub fn read(reader: &mut dyn Read, length: Option<u64>) -> Result<Self> {
        let bytes = read_bounded(reader)?;
        let header = NpyHeader::from_reader(bytes.as_slice()).map_err(|error| {
            let cause = error.to_string();
            Error::Invalid(format!("the .npy header is damaged: {}", cause.split(':').next().unwrap_or_default()))
        })?;
        let DType::Plain(code) = header.dtype() else { bail!("{NO_FIELDS}") };
        ensure!(
            code.type_char() != TypeChar::Object,
            "object arrays are refused, since they hold pickled Python; save array.astype(float) instead"
        );
        let text = code.to_string();
        let Some(&(dtype, _)) = CODES.iter().find(|(_, known)| text[1..] == **known) else {
            bail!("the element type '{text}' is not supported; use bool, integers, or floats or complex up to 64 bits");
        };
        let rank = header.shape().len();
        ensure!(rank <= MAX_RANK, "the array has {rank} axes, and the limit is {MAX_RANK}");
        let shape = header.shape().iter().map(|&length| usize::try_from(length)).collect::<Result<_, _>>();
        let header = Self {
            dtype,
            shape: shape.map_err(|_| Error::TooLarge("the array is too large for this machine".to_owned()))?,
            fortran_order: header.order() == Order::Fortran,
            swap_bytes: ![Endianness::Irrelevant, Endianness::of_machine()].contains(&code.endianness()),
        };
        if let Some(length) = length {
            header.ensure_elements_follow(length.saturating_sub(bytes.len() as u64))?;
        }
        Ok(header)
    }

    /// The size of the elements, or `u64::MAX` if it is more.
    pub fn element_bytes(&self) -> u64 {
        self.shape.iter().fold(self.dtype.size() as u64, |bytes, &length| bytes.saturating_mul(length as u64))
    }
}

/// The header's bytes. `npyz` would allocate whatever length the file claims, and its parser takes exponential time on
/// nested brackets.
fn read_bounded(reader: &mut dyn Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(12).read_to_end(&mut bytes)?;
    let end = match *bytes {
        [] => bail!("the file is empty"),
        [0x93, b'N', b'U', b'M', b'P', b'Y', 1, _, a, b, _, _] => 10 + u64::from(u16::from_le_bytes([a, b])),
        [0x93, b'N', b'U', b'M', b'P', b'Y', _, _, a, b, c, d] => 12 + u64::from(u32::from_le_bytes([a, b, c, d])),
        [0x93, ..] if bytes.len() < 12 => bail!("the file is truncated inside its header"),
        [b'P', b'K', ..] => bail!("this is a zip archive, such as .npz, not a .npy file; unzip it and name one array"),
        _ => bail!("this is not a .npy file; write one with numpy.save"),
    };
    ensure!(end <= MAX_HEADER_BYTES, "the header claims {end} bytes, and the limit is {MAX_HEADER_BYTES}");
    reader.take(end.saturating_sub(12)).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 >= end, "the file is truncated inside its header");
    // A plain array's header has a dictionary and a tuple.
    ensure!(bytes[10..].iter().filter(|byte| b"([{".contains(byte)).count() <= 4, "{NO_FIELDS}");
    Ok(bytes)
}

/// Writes the header of a row-major array. Its elements follow, in the machine's byte order.
pub fn write_header(writer: &mut dyn Write, dtype: Dtype, shape: &[usize]) -> io::Result<()> {
    let order = if dtype.size() == 1 { Endianness::Irrelevant } else { Endianness::of_machine() };
    let (_, code) = CODES.iter().find(|(known, _)| *known == dtype).expect("every type has a code");
    let descr = DType::Plain(format!("{}{code}", order.to_str()).parse().expect("a valid code"));
    let shape: Vec<u64> = shape.iter().map(|&length| length as u64).collect();
    WriteOptions::new_header_only().dtype(descr).shape(&shape).writer(writer).write_header_only().map(drop)
}
