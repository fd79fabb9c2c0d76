//! One option as a value, so that a message can name it and a caller can follow the advice.

use std::fmt;

use crate::{DecimalMark, Delimiter, Duplicates, Format};

/// One of the [`Options`](crate::Options), with its value. Each is named after its `with_*` method.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the method of the same name has the docs")]
pub enum Setting {
    Format(Format),
    Source(String),
    Target(String),
    Weight(String),
    Along(String),
    ReverseWeight(String),
    TwoWay(String),
    OneWay(String),
    Missing(String),
    ZeroIsMissing,
    Unweighted,
    Undirected,
    Duplicates(Duplicates),
    SortNodes,
    NumericNames,
    SkipRows(usize),
    Header,
    NoHeader,
    Delimiter(Delimiter),
    Decimal(DecimalMark),
    Encoding(String),
}

impl Setting {
    /// The option's name, such as `skip_rows`.
    pub fn name(&self) -> &'static str {
        self.parts().0
    }

    /// The option's value as text. A switch has none.
    pub fn value(&self) -> Option<String> {
        self.parts().1.map(ToString::to_string)
    }

    fn parts(&self) -> (&'static str, Option<&dyn fmt::Display>) {
        match self {
            Self::Format(format) => ("format", Some(format)),
            Self::Source(column) => ("source", Some(column)),
            Self::Target(column) => ("target", Some(column)),
            Self::Weight(column) => ("weight", Some(column)),
            Self::Along(column) => ("along", Some(column)),
            Self::ReverseWeight(column) => ("reverse_weight", Some(column)),
            Self::TwoWay(column) => ("two_way", Some(column)),
            Self::OneWay(column) => ("one_way", Some(column)),
            Self::Missing(value) => ("missing", Some(value)),
            Self::ZeroIsMissing => ("zero_is_missing", None),
            Self::Unweighted => ("unweighted", None),
            Self::Undirected => ("undirected", None),
            Self::Duplicates(rule) => ("duplicates", Some(rule)),
            Self::SortNodes => ("sort_nodes", None),
            Self::NumericNames => ("numeric_names", None),
            Self::SkipRows(rows) => ("skip_rows", Some(rows)),
            Self::Header => ("header", None),
            Self::NoHeader => ("no_header", None),
            Self::Delimiter(delimiter) => ("delimiter", Some(delimiter)),
            Self::Decimal(mark) => ("decimal", Some(mark)),
            Self::Encoding(label) => ("encoding", Some(label)),
        }
    }
}

/// `name=value`, or a switch's name.
impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parts() {
            (name, Some(value)) => write!(formatter, "{name}={value}"),
            (name, None) => formatter.write_str(name),
        }
    }
}
