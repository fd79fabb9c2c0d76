//! Why a file gave no graph.

use std::{fmt, io};

use cl_graph::NameError;

use crate::setting::Setting;

/// A message lists no more columns or cells than this.
pub(crate) const MAX_LISTED: usize = 12;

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

#[derive(Clone, Debug, Default)]
struct Message {
    line: Option<usize>,
    /// The setting that is at fault.
    setting: Option<Setting>,
    cause: String,
    remedies: Vec<Remedy>,
}

/// One way to read a file. Give it to [`Options::with_remedy`](crate::Options::with_remedy), and read again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    purpose: String,
    settings: Vec<Setting>,
}

impl Remedy {
    /// When it applies, as a clause: "if it is a header".
    pub fn purpose(&self) -> &str {
        &self.purpose
    }

    /// The settings, which go together.
    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }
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

    /// The ways to read the file.
    pub fn remedies(&self) -> &[Remedy] {
        &self.message.remedies
    }

    /// The whole message, with each setting spelt as the caller's users would write it.
    pub fn describe(&self, spell: impl Fn(&Setting) -> String) -> String {
        let Message { line, setting, cause, remedies } = &*self.message;
        let mut text = line.map_or(String::new(), |line| format!("line {line}: "));
        text.extend(setting.iter().map(|setting| format!("{}: ", spell(setting))));
        text += cause;
        for alternatives in remedies.chunk_by(|a, b| a.purpose == b.purpose) {
            let spelt = |remedy: &Remedy| remedy.settings.iter().map(&spell).collect::<Vec<_>>().join(" ");
            let settings: Vec<String> = alternatives.iter().map(spelt).collect();
            text += &format!("; {}, pass {}", alternatives[0].purpose, settings.join(" or "));
        }
        text
    }

    /// This and `remedy` are kept out of line: copies at their hundreds of uses would slow the build.
    #[cold]
    #[inline(never)]
    pub(crate) fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self { kind, message: Box::new(Message { cause: cause.into(), ..Message::default() }) }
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

    #[cold]
    #[inline(never)]
    pub(crate) fn remedy(mut self, purpose: impl Into<String>, settings: impl IntoIterator<Item = Setting>) -> Self {
        self.message.remedies.push(Remedy { purpose: purpose.into(), settings: settings.into_iter().collect() });
        self
    }

    /// Adds the remedies for a doubt about whether the edges run both ways.
    pub(crate) fn either_direction(self) -> Self {
        self.remedy("if all edges run both ways", [Setting::Undirected])
            .remedy("if each runs one way", [Setting::Directed])
    }

    /// Adds the remedies for a doubt about the costs: each of `columns`, or none.
    pub(crate) fn any_weight(self, columns: impl IntoIterator<Item = String>) -> Self {
        let choose = |error: Self, column| error.remedy("to choose", [Setting::Weight(column)]);
        columns.into_iter().take(MAX_LISTED).fold(self, choose).or_unweighted()
    }

    pub(crate) fn or_unweighted(self) -> Self {
        self.remedy("to give every edge a cost of 1", [Setting::Unweighted])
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

impl From<cl_graph::Error> for Error {
    fn from(error: cl_graph::Error) -> Self {
        Self::new(ErrorKind::TooLarge, error.to_string())
    }
}

impl From<NameError> for Error {
    fn from(error: NameError) -> Self {
        match error {
            NameError::Unknown { .. } => Self::new(ErrorKind::UnknownNode, error.to_string()),
            NameError::Twins { by_value, .. } => Self::ambiguous(error.to_string())
                .remedy("for one", [if by_value { Setting::NumericNames } else { Setting::LooseNames }])
                .remedy("for two", [Setting::ExactNames]),
            _ => Self::invalid(error.to_string()),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.describe(Setting::to_string))
    }
}

impl std::error::Error for Error {}

/// The first few items, with commas between.
pub(crate) fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.take(MAX_LISTED + 1).collect();
    if let Some(extra) = items.get_mut(MAX_LISTED) {
        *extra = "...".to_owned();
    }
    items.join(", ")
}

/// A count and its noun: `1 loop`, `2 loops`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Returns an [`ErrorKind::Invalid`] with a formatted cause.
macro_rules! bail {
    ($($cause:tt)+) => { return Err($crate::Error::invalid(format!($($cause)+))) };
}

/// Returns an [`ErrorKind::Invalid`] unless a condition holds.
macro_rules! ensure {
    ($condition:expr, $($cause:tt)+) => { if !$condition { $crate::error::bail!($($cause)+) } };
}

pub(crate) use {bail, ensure};
