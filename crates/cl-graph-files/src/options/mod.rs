//! How to read a graph.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cl_graph::Matching;

use crate::{DecimalMark, Delimiter, Duplicates, Format, Remedy, Setting, Weight};

mod asked;

/// How to read a graph. Whatever is not set is judged from the file.
///
/// A column is given by its name in the header, in any case, or by its position from 1.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) format: Option<Format>,
    pub(crate) source: Option<String>,
    pub(crate) target: Option<String>,
    pub(crate) weight: Option<String>,
    pub(crate) along: Vec<String>,
    pub(crate) reverse_weight: Option<String>,
    pub(crate) two_way: Option<String>,
    pub(crate) one_way: Option<String>,
    /// The values that mean "no edge" as they were given, and those of them that are numbers.
    pub(crate) missing: Vec<String>,
    pub(crate) missing_numbers: Vec<Weight>,
    pub(crate) missing_nodes: Vec<String>,
    literal: Vec<String>,
    pub(crate) zero_is_missing: bool,
    pub(crate) zero_is_cost: bool,
    pub(crate) unweighted: bool,
    pub(crate) undirected: bool,
    pub(crate) directed: bool,
    pub(crate) duplicates: Duplicates,
    pub(crate) matching: Matching,
    pub(crate) skip_rows: usize,
    pub(crate) header: Option<bool>,
    pub(crate) comments: Option<bool>,
    pub(crate) list_column: Option<String>,
    pub(crate) amount: Option<String>,
    pub(crate) delimiter: Option<Delimiter>,
    pub(crate) decimal: Option<DecimalMark>,
    encoding: Option<String>,
    pub(crate) wants_integers: bool,
    memory_limit: Option<u64>,
    progress: Option<Progress>,
    stop: Option<Arc<AtomicBool>>,
}

#[derive(Clone)]
struct Progress(Arc<dyn Fn(u64, u64) + Send + Sync>);

impl fmt::Debug for Progress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Progress")
    }
}

impl Options {
    /// Options that leave everything to judgement.
    pub fn new() -> Self {
        Self::default()
    }

    /// The file's format.
    pub fn with_format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// The column that edges start from. Several that name a node together are joined by `+`, as in `lat1+lon1`.
    pub fn with_source(self, column: impl Into<String>) -> Self {
        Self { source: Some(column.into()), ..self }
    }

    /// The column that edges lead to.
    pub fn with_target(self, column: impl Into<String>) -> Self {
        Self { target: Some(column.into()), ..self }
    }

    /// The column or attribute of costs.
    pub fn with_weight(self, column: impl Into<String>) -> Self {
        Self { weight: Some(column.into()), ..self }
    }

    /// Adds a column or attribute to sum along routes, such as each edge's length beside its time.
    pub fn with_along(mut self, column: impl Into<String>) -> Self {
        self.along.push(column.into());
        self
    }

    /// The column of the cost of the way back.
    pub fn with_reverse_weight(self, column: impl Into<String>) -> Self {
        Self { reverse_weight: Some(column.into()), ..self }
    }

    /// A column of 1/0, true/false or yes/no that says which rows also run backwards.
    pub fn with_two_way(self, column: impl Into<String>) -> Self {
        Self { two_way: Some(column.into()), ..self }
    }

    /// A column of 1/0, true/false or yes/no that says which rows do not also run backwards.
    pub fn with_one_way(self, column: impl Into<String>) -> Self {
        Self { one_way: Some(column.into()), ..self }
    }

    /// Adds a cost that means "no edge": a number such as `-1`, or a word such as `closed`, in any case.
    pub fn with_missing(mut self, value: impl Into<String>) -> Self {
        let value = value.into().trim().to_owned();
        self.missing_numbers.extend(Weight::parse(&value));
        self.missing.push(value);
        self
    }

    /// Whether a cost of 0 means "no edge".
    pub fn with_zero_is_missing(self, zero_is_missing: bool) -> Self {
        Self { zero_is_missing, ..self }
    }

    /// Whether a 0 in a full matrix is a cost, even though no cell means "no edge".
    pub fn with_zero_is_cost(self, zero_is_cost: bool) -> Self {
        Self { zero_is_cost, ..self }
    }

    /// Adds a name that stands for no node, such as `NA`. A row of an edge list that has it is no edge.
    pub fn with_missing_node(mut self, name: impl Into<String>) -> Self {
        self.missing_nodes.push(name.into().trim().to_owned());
        self
    }

    /// Adds a value that means what it says, though it often stands for a gap: the cost `-1` or `255`, the node `NA`.
    pub fn with_literal(mut self, value: impl Into<String>) -> Self {
        self.literal.push(value.into().trim().to_owned());
        self
    }

    /// Whether every edge costs 1.
    pub fn with_unweighted(self, unweighted: bool) -> Self {
        Self { unweighted, ..self }
    }

    /// Whether every edge runs both ways, whatever the file says.
    pub fn with_undirected(self, undirected: bool) -> Self {
        Self { undirected, ..self }
    }

    /// Whether each edge runs one way, whatever comments, columns or a drawing suggest. A format's own declaration
    /// stands, such as Matrix Market's `symmetric`.
    pub fn with_directed(self, directed: bool) -> Self {
        Self { directed, ..self }
    }

    /// Which of several edges between the same nodes counts.
    pub fn with_duplicates(self, duplicates: Duplicates) -> Self {
        Self { duplicates, ..self }
    }

    /// Whether named nodes are sorted: by value if every name is a number, and otherwise by text.
    pub fn with_sort_nodes(self, sort_nodes: bool) -> Self {
        Self { matching: self.matching.with_sorted(sort_nodes), ..self }
    }

    /// Whether names that are the same number, such as `2`, `002` and `2.0`, are one node.
    pub fn with_numeric_names(self, numeric_names: bool) -> Self {
        Self { matching: self.matching.with_numeric(numeric_names), ..self }
    }

    /// Whether names that differ only in case, letter width or punctuation are one node.
    pub fn with_loose_names(self, loose_names: bool) -> Self {
        Self { matching: self.matching.with_loose(loose_names), ..self }
    }

    /// Whether names that look different are two nodes, unless one of the two options above makes them one.
    pub fn with_exact_names(self, exact_names: bool) -> Self {
        Self { matching: self.matching.with_exact(exact_names), ..self }
    }

    /// The number of lines to ignore at the start of a text.
    pub fn with_skip_rows(self, skip_rows: usize) -> Self {
        Self { skip_rows, ..self }
    }

    /// Whether a table's first row names its columns.
    pub fn with_header(self, header: bool) -> Self {
        Self { header: Some(header), ..self }
    }

    /// Whether a line that starts with `#` or `%` is a comment even where it would fit the table as an edge.
    pub fn with_comments(self, comments: bool) -> Self {
        Self { comments: Some(comments), ..self }
    }

    /// The column that has the nodes, in a [list of nodes](crate::read_nodes).
    pub fn with_list_column(self, column: impl Into<String>) -> Self {
        Self { list_column: Some(column.into()), ..self }
    }

    /// The column that has the amounts, in a [table of demand](crate::read_demand).
    pub fn with_amount(self, column: impl Into<String>) -> Self {
        Self { amount: Some(column.into()), ..self }
    }

    /// What separates a table's columns.
    pub fn with_delimiter(self, delimiter: Delimiter) -> Self {
        Self { delimiter: Some(delimiter), ..self }
    }

    /// A table's decimal mark.
    pub fn with_decimal(self, decimal: DecimalMark) -> Self {
        Self { decimal: Some(decimal), ..self }
    }

    /// The encoding of text without a byte-order mark, such as `windows-1252` or `shift_jis`. The default is UTF-8.
    pub fn with_encoding(self, label: impl Into<String>) -> Self {
        Self { encoding: Some(label.into()), ..self }
    }

    /// Whether the graph will be solved in an integer type. Whole numbers such as `1e18`, too large for a float to be
    /// trusted with, are then read as integers.
    pub fn with_integers(self, wants_integers: bool) -> Self {
        Self { wants_integers, ..self }
    }

    /// The bytes that reading may take, roughly. The default is the machine's memory, or its container's.
    pub fn with_memory_limit(self, memory_limit: u64) -> Self {
        Self { memory_limit: Some(memory_limit), ..self }
    }

    /// Has `report` called now and then with the bytes that are done and the bytes in all.
    pub fn with_progress(self, report: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Progress(Arc::new(report))), ..self }
    }

    /// Has reading end soon after `stop` is set, with an [`ErrorKind::Io`](crate::ErrorKind::Io) of the kind `Interrupted`.
    pub fn with_stop(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop: Some(stop), ..self }
    }

    /// Adds the settings of a remedy that an [`Error`](crate::Error) offers.
    pub fn with_remedy(self, remedy: &Remedy) -> Self {
        remedy.settings().iter().cloned().fold(self, Self::with)
    }

    /// Adds one setting.
    pub fn with(self, setting: Setting) -> Self {
        match setting {
            Setting::Format(format) => self.with_format(format),
            Setting::Source(column) => self.with_source(column),
            Setting::Target(column) => self.with_target(column),
            Setting::Weight(column) => self.with_weight(column),
            Setting::Along(column) => self.with_along(column),
            Setting::ReverseWeight(column) => self.with_reverse_weight(column),
            Setting::TwoWay(column) => self.with_two_way(column),
            Setting::OneWay(column) => self.with_one_way(column),
            Setting::Missing(value) => self.with_missing(value),
            Setting::ZeroIsMissing => self.with_zero_is_missing(true),
            Setting::ZeroIsCost => self.with_zero_is_cost(true),
            Setting::MissingNode(name) => self.with_missing_node(name),
            Setting::Literal(value) => self.with_literal(value),
            Setting::Directed => self.with_directed(true),
            Setting::LooseNames => self.with_loose_names(true),
            Setting::ExactNames => self.with_exact_names(true),
            Setting::Comments => self.with_comments(true),
            Setting::NoComments => self.with_comments(false),
            Setting::ListColumn(column) => self.with_list_column(column),
            Setting::Amount(column) => self.with_amount(column),
            Setting::Unweighted => self.with_unweighted(true),
            Setting::Undirected => self.with_undirected(true),
            Setting::Duplicates(rule) => self.with_duplicates(rule),
            Setting::SortNodes => self.with_sort_nodes(true),
            Setting::NumericNames => self.with_numeric_names(true),
            Setting::SkipRows(rows) => self.with_skip_rows(rows),
            Setting::Header => self.with_header(true),
            Setting::NoHeader => self.with_header(false),
            Setting::Delimiter(delimiter) => self.with_delimiter(delimiter),
            Setting::Decimal(mark) => self.with_decimal(mark),
            Setting::Encoding(label) => self.with_encoding(label),
        }
    }
}
