//! What the readers ask of the options.

use std::sync::atomic::Ordering;
use std::{fmt, io};

use cl_npy::memory;
use encoding_rs::Encoding;

use super::{Options, Progress};
use crate::{Error, ErrorKind, Format, Result, Setting, Weight, vocabulary};

/// Positions must fit an `i32`, as SciPy's predecessors do.
const MAX_NODES: u64 = i32::MAX as u64;
/// About the least that a caller holds for a node, such as its place in a few indexes.
const BYTES_A_NODE: u64 = 64;

impl Options {
    /// Whether an edge that the file gives this weight is there.
    #[inline]
    pub(crate) fn is_open(&self, weight: Weight) -> bool {
        let is_closed = weight == Weight::NO_EDGE || (self.zero_is_missing && weight == Weight::ZERO);
        !is_closed && !self.missing_numbers.contains(&weight)
    }

    /// Whether a name or a number was given as one that means what it says.
    pub(crate) fn is_literal(&self, value: &str) -> bool {
        let is_same_number = |other: &str| value.parse::<f64>().is_ok_and(|number| other.parse() == Ok(number));
        self.literal.iter().any(|literal| literal == value || is_same_number(literal))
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
            Ok(Weight::Real(real)) if self.wants_integers => {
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

    pub(crate) fn report_progress(&self, done: usize, total: usize) -> Result<()> {
        if let Some(Progress(report)) = &self.progress {
            report(done as u64, total as u64);
        }
        let is_stopped = self.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed));
        if is_stopped { Err(io::Error::from(io::ErrorKind::Interrupted).into()) } else { Ok(()) }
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
        let mut by_row = self
            .table_settings()
            .filter(|setting| matches!(setting, Setting::ReverseWeight(_) | Setting::TwoWay(_) | Setting::OneWay(_)));
        let (setting, cause) = match (by_row.next(), &self.one_way) {
            (Some(setting), _) if self.undirected => {
                (setting, "every edge of an undirected graph is the same both ways")
            }
            (_, Some(column)) if self.two_way.is_some() => {
                (Setting::OneWay(column.clone()), "another column already says which rows are two-way")
            }
            _ if self.directed && self.undirected => (Setting::Directed, "the graph cannot be undirected too"),
            _ if self.zero_is_cost && self.zero_is_missing => (Setting::ZeroIsCost, "0 cannot mean \"no edge\" too"),
            _ => return Ok(()),
        };
        Err(Error::in_setting(setting, cause))
    }

    /// Refuses the settings that a format has no use for, since ignoring one would hide a mistake.
    pub(crate) fn ensure_apply_to(&self, format: Format) -> Result<()> {
        let applies = |setting: &Setting| match format {
            Format::Edges => true,
            Format::Table => {
                matches!(setting, Setting::Header | Setting::NoHeader | Setting::Delimiter(_) | Setting::Decimal(_))
            }
            Format::Tntp => matches!(setting, Setting::Weight(_) | Setting::Along(_)),
            Format::GraphMl => matches!(setting, Setting::Weight(_) | Setting::Along(_) | Setting::TwoWay(_)),
            _ => false,
        };
        let Some(setting) = self.table_settings().find(|setting| !applies(setting)) else { return Ok(()) };
        let error = Error::in_setting(setting, format!("this is for edge lists, not {}", format.file()));
        let could_be_one = self.format.is_none() && matches!(format, Format::Table | Format::Dimacs);
        Err(if could_be_one { error.remedy("if it is one", [Setting::Format(Format::Edges)]) } else { error })
    }

    /// Whether the caller has left it to the file to say which ways its edges run.
    pub(crate) fn leaves_direction_open(&self) -> bool {
        !self.directed && !self.undirected
    }

    /// The columns that are given by name or position.
    pub(crate) fn columns(&self) -> impl Iterator<Item = &String> {
        let Self { source, target, weight, along, reverse_weight, two_way, one_way, .. } = self;
        [source, target, weight, reverse_weight, two_way, one_way].into_iter().flatten().chain(along)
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
            self.along.first().cloned().map(Setting::Along),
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
