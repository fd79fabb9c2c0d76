//! `--dtype`, and what the command says about number types.

use cl_paths::{Network, NumberType};
use clap::ValueEnum;

use cl_npy::Dtype;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum DtypeArg {
    #[value(alias = "uint16")]
    U16,
    #[value(alias = "uint32")]
    U32,
    #[value(alias = "int32")]
    I32,
    #[value(alias = "int64")]
    I64,
    #[value(alias = "float32")]
    F32,
    #[value(alias = "float64")]
    F64,
}

impl DtypeArg {
    pub(crate) fn types(self) -> (NumberType, Dtype) {
        match self {
            Self::U16 => (NumberType::U16, Dtype::U16),
            Self::U32 => (NumberType::U32, Dtype::U32),
            Self::I32 => (NumberType::I32, Dtype::I32),
            Self::I64 => (NumberType::I64, Dtype::I64),
            Self::F32 => (NumberType::F32, Dtype::F32),
            Self::F64 => (NumberType::F64, Dtype::F64),
        }
    }
}

/// Why a network's type is used. `asked` says that `--dtype` named it.
pub(super) fn describe(network: &Network, asked: bool) -> String {
    let number_type = network.number_type();
    let digits = if number_type == NumberType::F32 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
    let may_round = number_type.is_float() && network.distance_bound() > (1u64 << digits) as f64;
    let reason = match (asked, network.has_whole_costs()) {
        (true, true) if may_round => &format!("as asked, which rounds whole numbers above 2^{digits}"),
        (true, _) => "as asked",
        (false, false) => "since not every weight is an integer",
        (false, true) => "exact for these integer weights",
    };
    format!("number type: {number_type}, {reason}")
}

/// What to do about a number that a type cannot hold.
pub(super) fn advice(number_type: NumberType) -> &'static str {
    match number_type {
        NumberType::I64 => "--dtype f64 would round it",
        NumberType::F64 => "scale the weights",
        _ => "leave out --dtype to have a type chosen that fits",
    }
}
