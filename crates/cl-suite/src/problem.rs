use cl_core::Queue;

use crate::CaseId;

pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;

/// Why a case did not pass.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Problem {
    /// The id or filter names no case.
    #[error("{0}")]
    Invalid(String),
    /// The device lacks the type, the memory, or a kernel variant that the case forces.
    #[error("{0}")]
    Unsupported(String),
    /// A plan does not run, though the device has the type and the memory.
    #[error("no kernel runs this on the device: {0}")]
    CannotRun(cl_core::Error),
    /// The result is wrong; the text is the diagnosis.
    #[error("{0}")]
    Wrong(String),
    /// The driver failed.
    #[error(transparent)]
    Driver(cl_core::Error),
}

impl Problem {
    /// Lets a plan fail to run where the device lacks the type, or where the case forces a kernel that no user gets.
    pub(crate) fn excused(self, id: &CaseId, queue: Option<&Queue>) -> Self {
        let lacks_the_type = id.element() == "f64" && queue.is_some_and(|queue| !queue.limits().f64);
        match self {
            Self::CannotRun(error) if lacks_the_type || id.has("kernel") => Self::Unsupported(error.to_string()),
            other => other,
        }
    }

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
            TooLarge { .. } => Self::Unsupported(error.to_string()),
            Unsupported(_) | GroupTooLarge { .. } | LocalMemoryTooLarge { .. } => Self::CannotRun(error),
            _ => Self::Driver(error),
        }
    }
}

impl From<cl_verify::Error> for Problem {
    fn from(error: cl_verify::Error) -> Self {
        Self::Invalid(format!("the reference cannot be computed: {error}"))
    }
}
