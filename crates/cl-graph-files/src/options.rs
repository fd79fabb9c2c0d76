//! How to read a graph.

use std::fmt;
use std::sync::Arc;

use cl_npy::memory;
use encoding_rs::Encoding;

use crate::{
    DecimalMark, Delimiter, Duplicates, Error, ErrorKind, Format, Remedy, Result, Setting, Weight, vocabulary,
};

/// Positions must fit an `i32`, as SciPy's predecessors do.
const MAX_NODES: u64 = i32::MAX as u64;
/// About the least that a caller holds for a node, such as its place in a few indexes.
const BYTES_A_NODE: u64 = 64;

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
    pub(crate) along: Option<String>,
    pub(crate) reverse_weight: Option<String>,
    pub(crate) two_way: Option<String>,
    pub(crate) one_way: Option<String>,
    /// The values that mean "no edge" as they were given, and those of them that are numbers.
    pub(crate) missing: Vec<String>,
    pub(crate) missing_numbers: Vec<Weight>,
    pub(crate) zero_is_missing: bool,
    pub(crate) unweighted: bool,
    pub(crate) undirected: bool,
    pub(crate) duplicates: Duplicates,
    pub(crate) sort_nodes: bool,
    pub(crate) numeric_names: bool,
    pub(crate) skip_rows: usize,
    pub(crate) header: Option<bool>,
    pub(crate) delimiter: Option<Delimiter>,
    pub(crate) decimal: Option<DecimalMark>,
    encoding: Option<String>,
    pub(crate) integer_limit: Option<i64>,
    memory_limit: Option<u64>,
    progress: Option<Progress>,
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

    /// The column that edges start from.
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

    /// The column or attribute of a second cost for each edge, such as its length beside its time. It gives
    /// [`Edges::second_costs`](crate::Edges::second_costs).
    pub fn with_along(self, column: impl Into<String>) -> Self {
        Self { along: Some(column.into()), ..self }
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

    /// Whether every edge costs 1.
    pub fn with_unweighted(self, unweighted: bool) -> Self {
        Self { unweighted, ..self }
    }

    /// Whether every edge runs both ways, whatever the file says.
    pub fn with_undirected(self, undirected: bool) -> Self {
        Self { undirected, ..self }
    }

    /// Which of several edges between the same nodes counts.
    pub fn with_duplicates(self, duplicates: Duplicates) -> Self {
        Self { duplicates, ..self }
    }

    /// Whether named nodes are sorted: by value if every name is a number, and otherwise by text.
    pub fn with_sort_nodes(self, sort_nodes: bool) -> Self {
        Self { sort_nodes, ..self }
    }

    /// Whether names that are the same number, such as `2`, `002` and `2.0`, are one node.
    pub fn with_numeric_names(self, numeric_names: bool) -> Self {
        Self { numeric_names, ..self }
    }

    /// The number of lines to ignore at the start of a text.
    pub fn with_skip_rows(self, skip_rows: usize) -> Self {
        Self { skip_rows, ..self }
    }

    /// Whether a table's first row names its columns.
    pub fn with_header(self, header: bool) -> Self {
        Self { header: Some(header), ..self }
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

    /// Says that the costs are wanted in an integer type with this largest value, which then means "no edge". Whole
    /// numbers such as `1e18`, too large for a float to be trusted with, become integers too.
    #[doc(hidden)]
    pub fn with_integer_limit(self, integer_limit: i64) -> Self {
        Self { integer_limit: Some(integer_limit), ..self }
    }

    /// The bytes that reading may take, roughly. The default is the machine's memory, or its container's.
    pub fn with_memory_limit(self, memory_limit: u64) -> Self {
        Self { memory_limit: Some(memory_limit), ..self }
    }

    /// Has `report` called now and then with the bytes that are done and the bytes in all.
    pub fn with_progress(self, report: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Progress(Arc::new(report))), ..self }
    }

    /// Adds the settings of a remedy that an [`Error`] or a [`Warning`](crate::Warning) offers.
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

/// What the readers ask of the options.
impl Options {
    /// The cost of an edge that the file gives this weight, or `None` if the weight means "no edge".
    #[inline]
    pub(crate) fn cost(&self, weight: Weight) -> Option<Weight> {
        let missing = match weight {
            Weight::Integer(value) => (value == 0 && self.zero_is_missing) || Some(value) == self.integer_limit,
            Weight::Real(value) => value == f64::INFINITY,
        };
        let missing = missing || self.missing_numbers.contains(&weight);
        (!missing).then_some(if self.unweighted { Weight::ONE } else { weight })
    }

    /// Whether a text was given as one that means "no edge".
    #[inline]
    pub(crate) fn is_missing(&self, text: &str) -> bool {
        self.missing.iter().any(|missing| missing.eq_ignore_ascii_case(text))
    }

    /// Parses a weight as programs write it.
    #[inline]
    pub(crate) fn parse_weight(&self, text: &str) -> Result<Weight> {
        match Weight::parse(text) {
            Ok(Weight::Real(real)) if self.integer_limit.is_some() => {
                Ok(Weight::parse_whole(text).unwrap_or(Weight::Real(real)))
            }
            Err(_) if self.is_missing(text) => Ok(Weight::NO_EDGE),
            Err(error) if vocabulary::suggests_no_value(text) => {
                Err(error.remedy("if it means \"no edge\"", [Setting::Missing(text.to_owned())]))
            }
            other => other,
        }
    }

    pub(crate) fn encoding(&self) -> Result<Option<&'static Encoding>> {
        let Some(label) = &self.encoding else { return Ok(None) };
        let unknown = "no such encoding; try utf-8, utf-16le, windows-1252, latin1, macintosh, shift_jis or gbk";
        let encoding = Encoding::for_label_no_replacement(label.as_bytes());
        encoding.map(Some).ok_or_else(|| Error::in_setting(Setting::Encoding(label.clone()), unknown))
    }

    pub(crate) fn report_progress(&self, done: usize, total: usize) {
        if let Some(Progress(report)) = &self.progress {
            report(done as u64, total as u64);
        }
    }

    pub(crate) fn memory_limit(&self) -> u64 {
        self.memory_limit.unwrap_or_else(memory::limit)
    }

    /// Refuses `what` if the product of `factors` is more bytes than there are.
    pub(crate) fn ensure_fits(&self, what: impl fmt::Display, factors: impl IntoIterator<Item = u64>) -> Result<usize> {
        memory::ensure_within(self.memory_limit(), what, factors).map_err(Error::from_npy)
    }

    /// Refuses more nodes than could be held.
    pub(crate) fn ensure_nodes_fit(&self, nodes: u64) -> Result<usize> {
        self.ensure_fits(format_args!("a graph of {nodes} nodes"), [nodes, BYTES_A_NODE])?;
        if nodes > MAX_NODES {
            let cause = format!("the graph has {nodes} nodes, and the limit is {MAX_NODES}");
            return Err(Error::new(ErrorKind::TooLarge, cause));
        }
        Ok(nodes as usize)
    }

    /// Refuses settings that contradict each other.
    pub(crate) fn ensure_consistent(&self) -> Result<()> {
        self.encoding()?;
        let by_row = [
            self.reverse_weight.clone().map(Setting::ReverseWeight),
            self.two_way.clone().map(Setting::TwoWay),
            self.one_way.clone().map(Setting::OneWay),
        ];
        let (setting, cause) = match (by_row.into_iter().flatten().next(), &self.one_way) {
            (Some(setting), _) if self.undirected => {
                (setting, "every edge of an undirected graph is the same both ways")
            }
            (_, Some(column)) if self.two_way.is_some() => {
                (Setting::OneWay(column.clone()), "another column already says which rows are two-way")
            }
            _ => return Ok(()),
        };
        Err(Error::in_setting(setting, cause))
    }

    /// The columns that are given by name or position.
    pub(crate) fn columns(&self) -> impl Iterator<Item = &String> {
        let Self { source, target, weight, along, reverse_weight, two_way, one_way, .. } = self;
        [source, target, weight, along, reverse_weight, two_way, one_way].into_iter().flatten()
    }

    pub(crate) fn lays_out_an_edge_list(&self) -> bool {
        self.skip_rows > 0
            || self.table_settings().any(|setting| !matches!(setting, Setting::Weight(_) | Setting::Along(_)))
    }

    pub(crate) fn settings_that_need_weights(&self) -> impl Iterator<Item = Setting> {
        let zero = self.zero_is_missing.then_some(Setting::ZeroIsMissing);
        let missing = self.missing.iter().cloned().map(Setting::Missing);
        zero.into_iter().chain(missing).chain(self.reverse_weight.clone().map(Setting::ReverseWeight))
    }

    /// The settings that only some formats have a use for.
    pub(crate) fn table_settings(&self) -> impl Iterator<Item = Setting> {
        let settings = [
            self.source.clone().map(Setting::Source),
            self.target.clone().map(Setting::Target),
            self.weight.clone().map(Setting::Weight),
            self.along.clone().map(Setting::Along),
            self.reverse_weight.clone().map(Setting::ReverseWeight),
            self.two_way.clone().map(Setting::TwoWay),
            self.one_way.clone().map(Setting::OneWay),
            self.header.map(|header| if header { Setting::Header } else { Setting::NoHeader }),
            self.delimiter.map(Setting::Delimiter),
            self.decimal.map(Setting::Decimal),
        ];
        settings.into_iter().flatten()
    }
}
