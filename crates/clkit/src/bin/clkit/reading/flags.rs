//! The flags that say how to read a graph.

use std::fmt::Display;
use std::str::FromStr;

use cl_graph_files::{DecimalMark, Delimiter, Duplicates, Format, Options, Setting};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::{EnumMessage, ParseError, VariantArray};

/// How to read a graph.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Reading")]
#[group(id = "reading")]
pub(crate) struct Flags {
    /// The file's format [default: judged from its contents]
    #[arg(long, value_name = "NAME", value_parser = one_of::<Format>())]
    format: Option<Format>,

    /// Every edge runs both ways
    #[arg(long)]
    undirected: bool,

    /// Each edge runs one way, whatever the file's comments, columns or drawing suggest
    #[arg(long, conflicts_with = "undirected")]
    directed: bool,

    /// The column that edges start from: a header name, or a position from 1 [default: the first]
    #[arg(long, value_name = "COL")]
    source: Option<String>,

    /// The column that edges lead to [default: the second]
    #[arg(long, value_name = "COL")]
    target: Option<String>,

    /// The column of costs; by default, the only other column of numbers
    #[arg(long, value_name = "COL")]
    weight: Option<String>,

    /// Every edge costs 1
    #[arg(long, conflicts_with = "weight")]
    unweighted: bool,

    /// A column or attribute to sum along each route, such as the length of the fastest one
    #[arg(long, value_name = "COL")]
    along: Vec<String>,

    /// The column of the cost of the way back
    #[arg(long, value_name = "COL", conflicts_with_all = ["undirected", "unweighted"])]
    reverse_weight: Option<String>,

    /// A column of 1/0, true/false or yes/no that says which rows also run backwards
    #[arg(long, value_name = "COL", conflicts_with = "undirected")]
    two_way: Option<String>,

    /// A column of 1/0, true/false or yes/no that says which rows do not also run backwards
    #[arg(long, value_name = "COL", conflicts_with_all = ["undirected", "two_way"])]
    one_way: Option<String>,

    /// Which of several edges between the same nodes counts
    #[arg(long, default_value_t, value_name = "RULE", value_parser = one_of::<Duplicates>())]
    duplicates: Duplicates,

    /// A cost that means "no edge", such as -1 or closed; repeat it for more
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    missing: Vec<String>,

    /// A weight of 0 means "no edge", not a cost
    #[arg(long)]
    zero_is_missing: bool,

    /// A 0 in a full matrix is a cost, even if no cell means "no edge"
    #[arg(long, conflicts_with = "zero_is_missing")]
    zero_is_cost: bool,

    /// A name that stands for no node, such as NA, so that its rows are no edges; repeat it for more
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    missing_node: Vec<String>,

    /// A value that means what it says, such as the cost -1 or the node NA; repeat it for more
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    literal: Vec<String>,

    /// Sort the nodes by name [default: whole numbers by value, and others as they first appear]
    #[arg(long)]
    sort_nodes: bool,

    /// Names that are the same number, such as 2, 002 and 2.0, are one node
    #[arg(long)]
    numeric_names: bool,

    /// Names that differ only in case, width or punctuation are one node
    #[arg(long)]
    loose_names: bool,

    /// Names that look different are different nodes
    #[arg(long)]
    exact_names: bool,

    /// Ignore the first N lines
    #[arg(long, default_value_t = 0, value_name = "N", hide_default_value = true)]
    skip_rows: usize,

    /// The first row names the columns [default: judged from the rows]
    #[arg(long)]
    header: bool,

    /// The first row is an edge
    #[arg(long, conflicts_with = "header")]
    no_header: bool,

    /// A line that starts with # or % is a comment, even if it fits the table
    #[arg(long)]
    comments: bool,

    /// Such a line is an edge if it fits the table
    #[arg(long, conflicts_with = "comments")]
    no_comments: bool,

    /// The column that has the nodes, in a list such as that of --from-file [default: judged from the rows]
    #[arg(long, value_name = "COL")]
    list_column: Option<String>,

    /// The column that has the amounts, in the file of --loads [default: judged from the header]
    #[arg(long, value_name = "COL", requires = "loads")]
    amount: Option<String>,

    /// What separates the columns [default: judged from the rows]
    #[arg(long, value_name = "NAME", value_parser = one_of::<Delimiter>())]
    delimiter: Option<Delimiter>,

    /// The decimal mark of every file [default: judged from each file's numbers]
    #[arg(long, value_name = "MARK", value_parser = one_of::<DecimalMark>())]
    decimal: Option<DecimalMark>,

    /// The encoding of every file without a byte-order mark, such as windows-1252 or shift_jis [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

impl Flags {
    /// The library's options for these flags.
    pub(super) fn options(&self) -> Options {
        let flags = self.clone();
        let settings = [
            flags.format.map(Setting::Format),
            flags.undirected.then_some(Setting::Undirected),
            flags.source.map(Setting::Source),
            flags.target.map(Setting::Target),
            flags.weight.map(Setting::Weight),
            flags.unweighted.then_some(Setting::Unweighted),
            flags.directed.then_some(Setting::Directed),
            flags.zero_is_cost.then_some(Setting::ZeroIsCost),
            flags.loose_names.then_some(Setting::LooseNames),
            flags.exact_names.then_some(Setting::ExactNames),
            flags.comments.then_some(Setting::Comments),
            flags.no_comments.then_some(Setting::NoComments),
            flags.list_column.map(Setting::ListColumn),
            flags.amount.map(Setting::Amount),
            flags.reverse_weight.map(Setting::ReverseWeight),
            flags.two_way.map(Setting::TwoWay),
            flags.one_way.map(Setting::OneWay),
            flags.numeric_names.then_some(Setting::NumericNames),
            Some(Setting::Duplicates(flags.duplicates)),
            flags.zero_is_missing.then_some(Setting::ZeroIsMissing),
            flags.sort_nodes.then_some(Setting::SortNodes),
            Some(Setting::SkipRows(flags.skip_rows)),
            flags.header.then_some(Setting::Header),
            flags.no_header.then_some(Setting::NoHeader),
            flags.delimiter.map(Setting::Delimiter),
            flags.decimal.map(Setting::Decimal),
            flags.encoding.map(Setting::Encoding),
        ];
        let repeated = (flags.along.into_iter().map(Setting::Along))
            .chain(flags.missing.into_iter().map(Setting::Missing))
            .chain(flags.missing_node.into_iter().map(Setting::MissingNode))
            .chain(flags.literal.into_iter().map(Setting::Literal));
        settings.into_iter().flatten().chain(repeated).fold(Options::new(), Options::with)
    }
}

/// A parser for one of the library's choices, which lists them in the help.
fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + EnumMessage + Display + FromStr<Err = ParseError> + Clone + Send + Sync,
{
    let value = |choice: &T| {
        let (names, aliases): (Vec<&str>, Vec<&str>) =
            choice.get_serializations().iter().partition(|&&name| name == choice.to_string());
        PossibleValue::new(names[0]).aliases(aliases)
    };
    PossibleValuesParser::new(T::VARIANTS.iter().map(value)).try_map(|name| name.parse::<T>())
}
