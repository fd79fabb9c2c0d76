//! One option as a value, so that a message can name it and a caller can follow the advice.

use std::fmt;
use std::str::FromStr;

use cl_graph::quoted;
use strum::{EnumDiscriminants, EnumString, IntoStaticStr, VariantArray};

use crate::choices::{DecimalMark, Delimiter, Duplicates, Format};

/// One of the [`Options`](crate::Options), with its value. Each is named after its `with_*` method.
#[derive(Clone, Debug, PartialEq, Eq, EnumDiscriminants)]
#[strum_discriminants(name(Name), vis(), derive(EnumString, IntoStaticStr), strum(serialize_all = "snake_case"))]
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
    MissingNode(String),
    Literal(String),
    ZeroIsMissing,
    ZeroIsCost,
    Unweighted,
    Undirected,
    Directed,
    Duplicates(Duplicates),
    SortNodes,
    NumericNames,
    LooseNames,
    ExactNames,
    SkipRows(usize),
    Header,
    NoHeader,
    Comments,
    NoComments,
    ListColumn(String),
    Amount(String),
    Delimiter(Delimiter),
    Decimal(DecimalMark),
    Encoding(String),
}

impl Setting {
    /// The setting with this [`name`](Self::name) and [`value`](Self::value). `None` if there is no such name, and the
    /// cause if the value does not suit it.
    #[doc(hidden)]
    pub fn from_name(name: &str, value: Option<&str>) -> Option<Result<Self, String>> {
        let text = value.map(str::to_owned).ok_or_else(|| "it needs a value".to_owned());
        let count = |text: String| text.parse().map_err(|_| format!("{} is no count", quoted(&text)));
        let switch = |setting| value.map_or(Ok(setting), |_| Err("it is a switch, and takes no value".to_owned()));
        Some(match name.parse().ok()? {
            Name::Format => text.and_then(choice).map(Self::Format),
            Name::Source => text.map(Self::Source),
            Name::Target => text.map(Self::Target),
            Name::Weight => text.map(Self::Weight),
            Name::Along => text.map(Self::Along),
            Name::ReverseWeight => text.map(Self::ReverseWeight),
            Name::TwoWay => text.map(Self::TwoWay),
            Name::OneWay => text.map(Self::OneWay),
            Name::Missing => text.map(Self::Missing),
            Name::MissingNode => text.map(Self::MissingNode),
            Name::Literal => text.map(Self::Literal),
            Name::ZeroIsMissing => switch(Self::ZeroIsMissing),
            Name::ZeroIsCost => switch(Self::ZeroIsCost),
            Name::Unweighted => switch(Self::Unweighted),
            Name::Undirected => switch(Self::Undirected),
            Name::Directed => switch(Self::Directed),
            Name::Duplicates => text.and_then(choice).map(Self::Duplicates),
            Name::SortNodes => switch(Self::SortNodes),
            Name::NumericNames => switch(Self::NumericNames),
            Name::LooseNames => switch(Self::LooseNames),
            Name::ExactNames => switch(Self::ExactNames),
            Name::SkipRows => text.and_then(count).map(Self::SkipRows),
            Name::Header => switch(Self::Header),
            Name::NoHeader => switch(Self::NoHeader),
            Name::Comments => switch(Self::Comments),
            Name::NoComments => switch(Self::NoComments),
            Name::ListColumn => text.map(Self::ListColumn),
            Name::Amount => text.map(Self::Amount),
            Name::Delimiter => text.and_then(choice).map(Self::Delimiter),
            Name::Decimal => text.and_then(choice).map(Self::Decimal),
            Name::Encoding => text.map(Self::Encoding),
        })
    }

    /// The option's name, such as `skip_rows`.
    pub fn name(&self) -> &'static str {
        Name::from(self).into()
    }

    /// The option's value as text. A switch has none.
    pub fn value(&self) -> Option<String> {
        let value: &dyn fmt::Display = match self {
            Self::Source(text) | Self::Target(text) | Self::Weight(text) | Self::Along(text) => text,
            Self::ReverseWeight(text) | Self::TwoWay(text) | Self::OneWay(text) | Self::ListColumn(text) => text,
            Self::Amount(text) => text,
            Self::Missing(text) | Self::MissingNode(text) | Self::Literal(text) | Self::Encoding(text) => text,
            Self::Format(format) => format,
            Self::Duplicates(rule) => rule,
            Self::SkipRows(rows) => rows,
            Self::Delimiter(delimiter) => delimiter,
            Self::Decimal(mark) => mark,
            _ => return None,
        };
        Some(value.to_string())
    }
}

fn choice<T: FromStr + VariantArray + fmt::Display>(name: String) -> Result<T, String> {
    let all = || T::VARIANTS.iter().map(T::to_string).collect::<Vec<_>>().join(", ");
    name.parse().map_err(|_| format!("{} is none of {}", quoted(&name), all()))
}

/// `name=value`, or a switch's name.
impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())?;
        self.value().map_or(Ok(()), |value| write!(formatter, "={value}"))
    }
}
