//! The flags that say how to read a graph.

use anyhow::{Result, bail};
use clap::ValueEnum;
use encoding_rs::Encoding;

use super::Weight;

/// How to read a graph.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct Options {
    /// Every edge runs both ways
    #[arg(long)]
    pub undirected: bool,

    /// The column that edges start from: a header name, or a position from 1 [default: the first]
    #[arg(long, value_name = "COL")]
    pub source: Option<String>,

    /// The column that edges lead to [default: the second]
    #[arg(long, value_name = "COL")]
    pub target: Option<String>,

    /// The column of costs [default: the only other column of numbers]
    #[arg(long, value_name = "COL")]
    pub weight: Option<String>,

    /// Every edge costs 1
    #[arg(long, conflicts_with = "weight")]
    pub unweighted: bool,

    /// Which of several edges between the same nodes counts
    #[arg(long, value_enum, default_value_t, value_name = "RULE")]
    pub duplicates: Duplicates,

    /// A weight of 0 means "no edge", not a cost
    #[arg(long)]
    pub zero_is_missing: bool,

    /// Ignore the first N lines
    #[arg(long, default_value_t = 0, value_name = "N", hide_default_value = true)]
    pub skip_rows: usize,

    /// The first row names the columns [default: judged from the rows]
    #[arg(long)]
    pub header: bool,

    /// The first row is an edge
    #[arg(long, conflicts_with = "header")]
    pub no_header: bool,

    /// What separates the columns [default: judged from the rows]
    #[arg(long, value_enum, value_name = "NAME")]
    pub delimiter: Option<Delimiter>,

    /// The decimal mark [default: judged from the weights]
    #[arg(long, value_enum, value_name = "MARK")]
    pub decimal: Option<DecimalMark>,

    /// The encoding of text without a byte-order mark, such as windows-1252 or shift_jis [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,

    /// The largest value of the integer type that the user asked for. It means "no edge".
    #[arg(skip)]
    pub no_edge: Option<i64>,
}

/// Which of several edges between the same nodes counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Duplicates {
    #[default]
    Min,
    Last,
    Error,
}

/// What separates an edge list's columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Delimiter {
    #[value(alias = ",")]
    Comma,
    #[value(alias = ";")]
    Semicolon,
    #[value(aliases = ["\t", "\\t"])]
    Tab,
    #[value(alias = "|")]
    Bar,
    #[value(alias = " ")]
    Space,
}

/// What separates a number's whole part from its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum DecimalMark {
    #[value(alias = ".")]
    Point,
    #[value(alias = ",")]
    Comma,
}

fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("no such encoding; try utf-8, utf-16le, windows-1252, latin1, macintosh, shift_jis or gbk")
}

impl Options {
    /// The cost of an edge that the file gives this weight, or `None` if the weight means "no edge".
    pub(super) fn cost(&self, weight: Weight) -> Option<Weight> {
        let missing = match weight {
            Weight::Integer(value) => (value == 0 && self.zero_is_missing) || Some(value) == self.no_edge,
            Weight::Real(value) => value == f64::INFINITY,
        };
        (!missing).then_some(if self.unweighted { Weight::ONE } else { weight })
    }

    /// Refuses the flags that only an edge list has a use for, since ignoring one would hide a mistake.
    pub(super) fn refuse_table_flags(&self, format: &str) -> Result<()> {
        let flags = [
            ("--source", self.source.is_some()),
            ("--target", self.target.is_some()),
            ("--weight", self.weight.is_some()),
            ("--header", self.header),
            ("--no-header", self.no_header),
            ("--delimiter", self.delimiter.is_some()),
            ("--decimal", self.decimal.is_some()),
        ];
        match flags.into_iter().find(|&(_, given)| given) {
            Some((flag, _)) => bail!("{flag} is for edge lists, and this is {format}"),
            None => Ok(()),
        }
    }
}
