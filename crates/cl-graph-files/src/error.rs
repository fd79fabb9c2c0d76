//! Why a file gave no graph.

use std::{fmt, io};

use crate::message::Message;
use crate::{Remedy, Setting};

/// A result with this crate's error.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file could not be opened or read.
    Io(io::ErrorKind),
    /// The contents are damaged, or are no graph.
    Invalid,
    /// The file can be read in several ways, and the options must choose.
    Ambiguous,
    /// The file is in a format that this crate does not read.
    Unsupported,
    /// An option does not fit the file, or another option.
    InvalidOption,
    /// No node has the name.
    UnknownNode,
    /// The file or its graph does not fit in memory.
    TooLarge,
}

/// Why a file gave no graph, where, and what would read it.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    /// Boxed, since the readers' inner loops return results.
    message: Box<Message>,
}

impl Error {
    /// What kind of fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The line at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.message.line
    }

    /// The option at fault.
    pub fn setting(&self) -> Option<&Setting> {
        self.message.setting.as_ref()
    }

    /// The other ways to read the file.
    pub fn remedies(&self) -> &[Remedy] {
        &self.message.remedies
    }

    /// The whole message, with each setting spelt as the caller's users would write it.
    pub fn describe(&self, spell: impl Fn(&Setting) -> String) -> String {
        self.message.describe(&spell)
    }

    pub(crate) fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self { kind, message: Box::new(Message::new(cause)) }
    }

    pub(crate) fn invalid(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, cause)
    }

    pub(crate) fn ambiguous(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Ambiguous, cause)
    }

    pub(crate) fn in_setting(setting: Setting, cause: impl Into<String>) -> Self {
        let mut error = Self::new(ErrorKind::InvalidOption, cause);
        error.message.setting = Some(setting);
        error
    }

    /// Gives the error a line, unless it has one.
    pub(crate) fn on_line(mut self, line: usize) -> Self {
        self.message.line.get_or_insert(line);
        self
    }

    /// Adds to the cause.
    pub(crate) fn explain(mut self, more: &str) -> Self {
        self.message.cause += more;
        self
    }

    pub(crate) fn remedy(mut self, purpose: impl Into<String>, settings: impl IntoIterator<Item = Setting>) -> Self {
        self.message.add_remedy(purpose, settings);
        self
    }

    /// Not a `From`, which would make the internal crate's type public.
    pub(crate) fn from_npy(error: cl_npy::Error) -> Self {
        match error {
            cl_npy::Error::Io(error) => error.into(),
            cl_npy::Error::Invalid(cause) => Self::invalid(cause),
            cl_npy::Error::TooLarge(cause) => Self::new(ErrorKind::TooLarge, cause),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io(error.kind()), error.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.describe(Setting::to_string))
    }
}

impl std::error::Error for Error {}

/// Returns an [`ErrorKind::Invalid`] with a formatted cause.
macro_rules! bail {
    ($($cause:tt)+) => { return Err($crate::Error::invalid(format!($($cause)+))) };
}

/// Returns an [`ErrorKind::Invalid`] unless a condition holds.
macro_rules! ensure {
    ($condition:expr, $($cause:tt)+) => { if !$condition { $crate::error::bail!($($cause)+) } };
}

pub(crate) use {bail, ensure};
