//! Doubts about a graph that was read.

use std::fmt;

use crate::message::Message;
use crate::{Remedy, Setting};

/// What a [`Warning`] doubts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WarningKind {
    /// The format, or what separates the columns.
    Format,
    /// Whether a row is an edge, or a header, title or comment.
    Row,
    /// Which columns hold the source and the target.
    Ends,
    /// Which column holds the cost.
    Weight,
    /// Whether a mark starts decimals or groups thousands.
    Decimal,
    /// Whether edges also run backwards.
    Direction,
    /// Whether two names are one node.
    Names,
    /// Whether a value is a cost or means "no edge".
    Missing,
}

/// A sign that the file may mean something other than what was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    kind: WarningKind,
    message: Message,
}

impl Warning {
    /// What is in doubt.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// The other ways to read the file.
    pub fn remedies(&self) -> &[Remedy] {
        &self.message.remedies
    }

    /// The whole message, with each setting spelt as the caller's users would write it.
    pub fn describe(&self, spell: impl Fn(&Setting) -> String) -> String {
        self.message.describe(&spell)
    }

    pub(crate) fn new(kind: WarningKind, cause: impl Into<String>) -> Self {
        Self { kind, message: Message::new(cause) }
    }

    pub(crate) fn remedy(mut self, purpose: impl Into<String>, settings: impl IntoIterator<Item = Setting>) -> Self {
        self.message.add_remedy(purpose, settings);
        self
    }

    /// For a full matrix that probably writes 0 for "no edge". The counts are of the cells off its diagonal.
    pub(crate) fn of_many_zeros(nodes: usize, zeros: usize, missing: usize) -> Option<Self> {
        let cells = nodes * nodes.saturating_sub(1);
        (zeros * 10 > cells && missing == 0).then(|| {
            let cause = format!("{zeros} of the {cells} cells off the diagonal are 0, a cost, and none is infinite");
            Self::new(WarningKind::Missing, cause).remedy("if 0 means \"no edge\"", [Setting::ZeroIsMissing])
        })
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.describe(Setting::to_string))
    }
}
