//! One option as a value, so that a message can name it and a caller can follow the advice.

use std::fmt;

use crate::{DecimalMark, Delimiter, Duplicates, Error, ErrorKind, Format, Result, quoted};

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
    /// The setting with this [`name`](Self::name) and [`value`](Self::value). `None` if there is no such name, and an
    /// error if the value does not suit it.
    #[doc(hidden)]
    pub fn from_name(name: &str, value: Option<&str>) -> Option<Result<Self>> {
        let invalid = |cause: String| Error::new(ErrorKind::InvalidOption, cause);
        let given = || value.ok_or_else(|| invalid("it needs a value".to_owned()));
        let text = || given().map(str::to_owned);
        let count = |text: &str| text.parse().map_err(|_| invalid(format!("{} is no count", quoted(text))));
        let switch =
            |setting| value.map_or(Ok(setting), |_| Err(invalid("it is a switch, and takes no value".to_owned())));
        Some(match name {
            "format" => given().and_then(str::parse).map(Self::Format),
            "source" => text().map(Self::Source),
            "target" => text().map(Self::Target),
            "weight" => text().map(Self::Weight),
            "along" => text().map(Self::Along),
            "reverse_weight" => text().map(Self::ReverseWeight),
            "two_way" => text().map(Self::TwoWay),
            "one_way" => text().map(Self::OneWay),
            "missing" => text().map(Self::Missing),
            "zero_is_missing" => switch(Self::ZeroIsMissing),
            "unweighted" => switch(Self::Unweighted),
            "undirected" => switch(Self::Undirected),
            "duplicates" => given().and_then(str::parse).map(Self::Duplicates),
            "sort_nodes" => switch(Self::SortNodes),
            "numeric_names" => switch(Self::NumericNames),
            "skip_rows" => given().and_then(count).map(Self::SkipRows),
            "header" => switch(Self::Header),
            "no_header" => switch(Self::NoHeader),
            "delimiter" => given().and_then(str::parse).map(Self::Delimiter),
            "decimal" => given().and_then(str::parse).map(Self::Decimal),
            "encoding" => text().map(Self::Encoding),
            _ => return None,
        })
    }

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
