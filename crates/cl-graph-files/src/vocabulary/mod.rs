//! What the words in a file suggest, in the languages that tables most often come in. The decisions are elsewhere.

mod columns;
mod directions;
mod ends;
mod words;

pub(crate) use columns::*;
pub(crate) use directions::*;
pub(crate) use ends::*;
pub(crate) use words::{same_name, words};
