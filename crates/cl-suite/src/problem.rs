pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;

/// Why a case did not pass.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Problem {
    /// The id or filter names no case.
    #[error("{0}")]
    Invalid(String),
    /// The device lacks a type, a kernel variant or the memory.
    #[error("{0}")]
    Unsupported(String),
    /// The result is wrong; the text is the diagnosis.
    #[error("{0}")]
    Wrong(String),
    /// The driver failed.
    #[error(transparent)]
    Driver(cl_core::Error),
}

impl Problem {
    /// For `map_err` on any checker's verdict.
    pub(crate) fn wrong(diagnosis: impl std::fmt::Display) -> Self {
        Self::Wrong(diagnosis.to_string())
    }
}

impl From<cl_core::Error> for Problem {
    fn from(error: cl_core::Error) -> Self {
        use cl_core::Error::{GroupTooLarge, InvalidInput, LocalMemoryTooLarge, TooLarge, Unsupported};
        match error {
            InvalidInput(message) => Self::Invalid(message),
            Unsupported(_) | TooLarge { .. } | GroupTooLarge { .. } | LocalMemoryTooLarge { .. } => {
                Self::Unsupported(error.to_string())
            }
            _ => Self::Driver(error),
        }
    }
}

impl From<cl_verify::Error> for Problem {
    fn from(error: cl_verify::Error) -> Self {
        Self::Invalid(format!("the reference cannot be computed: {error}"))
    }
}
