//! What a `.npy` file says about its elements.

use std::io::{self, Read, Write};

use npyz::{DType, Endianness, WriteOptions, WriterBuilder};
use py_literal::Value;

use crate::error::{bail, ensure};
use crate::{Dtype, Error, Result};

/// How every `.npy` file starts.
pub const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own limits.
const MAX_HEADER_BYTES: u64 = 10_000;
const MAX_RANK: usize = 64;

/// Each type's codes after the byte-order character: the one that NumPy writes, and then others that it reads. It has
/// no `bf16`, and saves that as two raw bytes. C's `long` is left out, since its size depends on the writer's system.
const CODES: [(Dtype, &[&str]); 15] = [
    (Dtype::Bool, &["b1", "?", "bool"]),
    (Dtype::U8, &["u1", "B", "uint8"]),
    (Dtype::U16, &["u2", "H", "uint16"]),
    (Dtype::U32, &["u4", "I", "uint32"]),
    (Dtype::U64, &["u8", "Q", "uint64"]),
    (Dtype::I8, &["i1", "b", "int8"]),
    (Dtype::I16, &["i2", "h", "int16"]),
    (Dtype::I32, &["i4", "i", "int32"]),
    (Dtype::I64, &["i8", "q", "int64"]),
    (Dtype::F16, &["f2", "e", "float16", "half"]),
    (Dtype::Bf16, &["V2", "bfloat16"]),
    (Dtype::F32, &["f4", "f", "float32", "single"]),
    (Dtype::F64, &["f8", "d", "float64", "double", "float"]),
    (Dtype::Complex64, &["c8", "F", "complex64"]),
    (Dtype::Complex128, &["c16", "D", "complex128", "complex"]),
];

const BYTE_ORDERS: [char; 4] = ['<', '>', '=', '|'];
const NO_FIELDS: &str = "structured arrays are not supported; save one field as an array of numbers";

/// How `ml_dtypes` saves a type of one byte, for which NumPy has no code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteCode {
    /// `f1`, which only fp8 e5m2 gets.
    E5m2,
    /// `V1`, which fp8 e4m3 shares with all the others.
    Raw,
}

/// What a `.npy` file says about its elements.
#[derive(Debug)]
pub struct Header {
    /// Their type.
    pub dtype: Dtype,
    /// The length of each axis.
    pub shape: Vec<usize>,
    /// What the file calls its elements, where they are read as `u8` for want of a [`Dtype`].
    pub byte_code: Option<ByteCode>,
    /// Whether the first axis varies fastest.
    pub fortran_order: bool,
    /// Whether the byte order is not the machine's.
    pub swap_bytes: bool,
}

impl Header {
    /// Reads a header. Given the stream's `length`, it refuses one that is too short for the elements.
    pub fn read(reader: &mut dyn Read, length: Option<u64>) -> Result<Self> {
        let header = Self::read_with_fp8(reader, length)?;
        ensure!(header.byte_code.is_none(), "fp8 and raw bytes can only be compared; save array.astype('float32')");
        Ok(header)
    }

    /// As [`read`](Self::read), for a caller that heeds [`byte_code`](Self::byte_code).
    pub fn read_with_fp8(reader: &mut dyn Read, length: Option<u64>) -> Result<Self> {
        let bytes = read_bounded(reader)?;
        let fields = parse_dictionary(&bytes).ok_or_else(damaged)?;
        let field = |name: &str| {
            let is_named = |(key, _): &&(Value, Value)| key.as_string().is_some_and(|key| key == name);
            fields.iter().find(is_named).map(|(_, value)| value).ok_or_else(damaged)
        };
        let Value::String(descr) = field("descr")? else { bail!("{NO_FIELDS}") };
        let byte_code = match descr.trim_start_matches(BYTE_ORDERS) {
            "f1" => Some(ByteCode::E5m2),
            "V1" => Some(ByteCode::Raw),
            _ => None,
        };
        let (dtype, swap_bytes) = if byte_code.is_some() { (Dtype::U8, false) } else { parse_descr(descr)? };
        let lengths = field("shape")?.as_tuple().ok_or_else(damaged)?;
        ensure!(lengths.len() <= MAX_RANK, "the array has {} axes, and the limit is {MAX_RANK}", lengths.len());
        let shape: Option<Vec<usize>> = lengths.iter().map(|length| length.as_integer()?.try_into().ok()).collect();
        let fortran_order = field("fortran_order")?.as_boolean().ok_or_else(damaged)?;
        let header = Self { dtype, shape: shape.ok_or_else(damaged)?, byte_code, fortran_order, swap_bytes };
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

fn damaged() -> Error {
    Error::Invalid("the .npy header is damaged".to_owned())
}

fn parse_dictionary(header: &[u8]) -> Option<Vec<(Value, Value)>> {
    let mut text = header.get(if header[6] == 1 { 10 } else { 12 }..)?.to_vec();
    // Python 2 wrote a long integer as `2L`.
    for index in 1..text.len() {
        if text[index] == b'L' && text[index - 1].is_ascii_digit() {
            text[index] = b' ';
        }
    }
    match String::from_utf8_lossy(&text).trim().parse() {
        Ok(Value::Dict(fields)) => Some(fields),
        _ => None,
    }
}

/// The type that `numpy.dtype` makes of a text, and whether its bytes are in the other order than the machine's.
fn parse_descr(descr: &str) -> Result<(Dtype, bool)> {
    let code = descr.strip_prefix(BYTE_ORDERS).unwrap_or(descr);
    ensure!(
        !code.starts_with('O') && code != "object",
        "object arrays are refused, since they hold pickled Python; save array.astype(float) instead"
    );
    let Some(&(dtype, _)) = CODES.iter().find(|(_, codes)| codes.contains(&code)) else {
        let descr: String = descr.escape_debug().take(40).collect();
        bail!("the element type '{descr}' is not supported; use bool, integers, or floats or complex up to 64 bits");
    };
    Ok((dtype, descr.starts_with(if cfg!(target_endian = "little") { '>' } else { '<' })))
}

/// The header's bytes, within limits: the parser takes exponential time on nested brackets.
fn read_bounded(reader: &mut dyn Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(12).read_to_end(&mut bytes)?;
    let end = match *bytes {
        [] => bail!("the file is empty"),
        [0x93, b'N', b'U', b'M', b'P', b'Y', 1, _, a, b, _, _] => 10 + u64::from(u16::from_le_bytes([a, b])),
        [0x93, b'N', b'U', b'M', b'P', b'Y', 2 | 3, _, a, b, c, d] => 12 + u64::from(u32::from_le_bytes([a, b, c, d])),
        [0x93, ..] if bytes.len() < 12 => bail!("the file is truncated inside its header"),
        [0x93, b'N', b'U', b'M', b'P', b'Y', version, ..] => bail!("the .npy version {version} is not 1, 2 or 3"),
        [b'P', b'K', ..] => {
            bail!("this is a zip archive, such as .npz or .pt; load it, and write one array with numpy.save")
        }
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
    let (_, codes) = CODES.iter().find(|(known, _)| *known == dtype).expect("every type has a code");
    let descr = DType::Plain(format!("{}{}", order.to_str(), codes[0]).parse().expect("a valid code"));
    let shape: Vec<u64> = shape.iter().map(|&length| length as u64).collect();
    WriteOptions::new_header_only().dtype(descr).shape(&shape).writer(writer).write_header_only().map(drop)
}
