//! The type that a graph is solved in.

use cl_floyd_warshall::Weight;
use cl_graph_files::Graph;
use clap::ValueEnum;

use super::{Survey, survey};
use crate::array::Dtype;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum NumberType {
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

impl NumberType {
    /// The fastest type that is certainly exact, so that one solve is enough; `f64` if a weight is no integer.
    ///
    /// Where even `i64` is not certain, the solver reports an overflow if there is one.
    pub(crate) fn choose(graph: &Graph, survey: &Survey) -> Self {
        if survey.fractional {
            return Self::F64;
        }
        let candidates: &[Self] = if survey.negative { &[Self::I32] } else { &[Self::U16, Self::U32] };
        let fitting = |bound: u128| candidates.iter().copied().find(|candidate| bound < candidate.full_speed_below());
        let mut bound = survey.path_bound;
        if !survey.negative && fitting(bound) != Some(Self::U16) {
            bound = survey::bound_through_hub(graph)
                .map_or(bound, |through_hub| bound.min(through_hub.max(survey.heaviest.into())));
        }
        fitting(bound).unwrap_or(Self::I64)
    }

    /// From here on, the next wider type is faster.
    fn full_speed_below(self) -> u128 {
        match self {
            Self::U16 => u16::FULL_SPEED_BELOW.into(),
            Self::U32 => u32::FULL_SPEED_BELOW.into(),
            Self::I32 => i32::FULL_SPEED_BELOW.unsigned_abs().into(),
            Self::I64 | Self::F32 | Self::F64 => u128::MAX,
        }
    }

    /// Why this type is used, for the user. `asked` says that `--dtype` named it.
    pub(crate) fn describe(self, asked: bool, survey: &Survey) -> String {
        let exact_up_to = 1 << if self == Self::F32 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
        let may_round = self.no_edge().is_none() && survey.path_bound > exact_up_to;
        let reason = match (asked, survey.fractional) {
            (true, false) if may_round => "as asked; warning: it may round distances that an integer type would not",
            (true, _) => "as asked",
            (false, true) => "since not every weight is an integer",
            (false, false) => "exact for these integer weights",
        };
        format!("number type: {}, {reason}", self.dtype())
    }

    /// An integer type's largest value, which means "no edge" and "unreachable".
    pub(crate) fn no_edge(self) -> Option<i64> {
        match self {
            Self::U16 => Some(u16::MAX.into()),
            Self::U32 => Some(u32::MAX.into()),
            Self::I32 => Some(i32::MAX.into()),
            Self::I64 => Some(i64::MAX),
            Self::F32 | Self::F64 => None,
        }
    }

    pub(crate) fn dtype(self) -> Dtype {
        match self {
            Self::U16 => Dtype::U16,
            Self::U32 => Dtype::U32,
            Self::I32 => Dtype::I32,
            Self::I64 => Dtype::I64,
            Self::F32 => Dtype::F32,
            Self::F64 => Dtype::F64,
        }
    }
}
