//! Why a call was refused, or a guard was overwritten.

use std::fmt;

use crate::Value;

/// Why two slices cannot be compared, why a reference has no answer, or what a guard found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The arguments do not fit together. The text says how.
    Invalid(String),
    /// An exact result does not fit its type.
    Overflow {
        /// The result's position in the output.
        index: usize,
    },
    /// The graph has a cycle of negative total weight.
    NegativeCycle {
        /// A node on such a cycle.
        node: usize,
    },
    /// Padding or a border was written to.
    StrayWrite(Box<StrayWrite>),
}

/// A write to a border or to padding.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StrayWrite {
    /// How many guarded elements changed.
    pub count: usize,
    /// The index of the first, counted from the start of the data, so negative in the leading border.
    pub first: isize,
    /// What was written there.
    pub value: Value,
    pub(crate) place: String,
}

impl fmt::Display for StrayWrite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stray write of {} {}", self.value, self.place)?;
        if self.count > 1 { write!(f, ", and {} more", self.count - 1) } else { Ok(()) }
    }
}

impl std::error::Error for StrayWrite {}

impl From<StrayWrite> for Error {
    fn from(stray: StrayWrite) -> Self {
        Self::StrayWrite(stray.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(reason) => f.write_str(reason),
            Self::Overflow { index } => write!(f, "the result at index {index} overflows its type"),
            Self::NegativeCycle { node } => write!(f, "node {node} is on a negative cycle"),
            Self::StrayWrite(stray) => stray.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

/// Returns [`Error::Invalid`] with the formatted reason unless the condition holds.
macro_rules! require {
    ($condition:expr, $($reason:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::Invalid(format!($($reason)+)));
        }
    };
}
pub(crate) use require;
