//! Why a name gives no node.

use std::fmt;

const MAX_QUOTED_CHARACTERS: usize = 60;

/// Why a name gives no node.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NameError {
    /// The name is empty, or has a control character.
    Invalid(String),
    /// Two names may be one node or two, and the [`Matching`](super::Matching) must say which.
    Twins {
        /// Both names.
        names: [String; 2],
        /// Whether they are the same number. Otherwise they differ in case, width or punctuation.
        by_value: bool,
    },
    /// No node has the name.
    Unknown {
        /// The name that was asked for.
        name: String,
        /// The end of the message, with the names that there are.
        hint: String,
    },
}

impl fmt::Display for NameError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(name) if name.trim().is_empty() => write!(formatter, "a node's name is empty"),
            Self::Invalid(name) => {
                write!(formatter, "the name {} has a line break or another control character", quoted(name))
            }
            Self::Twins { names: [one, other], .. } => {
                write!(formatter, "{} and {} could be one node or two", quoted(one), quoted(other))
            }
            Self::Unknown { name, hint } => write!(formatter, "there is no node {}{hint}", quoted(name)),
        }
    }
}

impl std::error::Error for NameError {}

/// A user's text in quotes for a message: short, and with control characters escaped.
pub fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(MAX_QUOTED_CHARACTERS).collect();
    format!("{shown:?}{}", if shown.len() < text.len() { "..." } else { "" })
}
