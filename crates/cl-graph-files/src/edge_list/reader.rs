//! Reading the rows of an edge list, once it is decided how.

use std::sync::atomic::{AtomicBool, Ordering};

use cl_graph::Spellings;

use super::asides::Asides;
use super::layout::{Field, Layout};
use super::roles::Roles;
use super::weight;
use crate::builder::{Builder, Listed};
use crate::cells::costs::CostParser;
use crate::cells::numbers::is_number;
use crate::cells::rows::{self, Row, Rows};
use crate::error::{counted, ensure};
use crate::text::{self, Lines};
use crate::vocabulary::{self, Runs};
use crate::{Error, Options, Result, Setting, Weight, quoted};

/// The careful reader takes this many rows before it tries the fast way again.
const CAREFUL_ROWS: usize = 1 << 13;

pub(super) struct Reader<'a> {
    pub(super) layout: &'a Layout<'a>,
    pub(super) roles: &'a Roles,
    pub(super) options: &'a Options,
    pub(super) names: Spellings,
    costs: CostParser<'a>,
    /// The first name that may stand for a gap, such as `NA`, and its line.
    possible_gap: Option<(usize, u32)>,
    /// The lines of totals and footnotes.
    skipped: Vec<usize>,
    has_empty_direction: AtomicBool,
}

impl<'a> Reader<'a> {
    pub(super) fn new(layout: &'a Layout, roles: &'a Roles, options: &'a Options) -> Self {
        let (names, skipped, has_empty_direction) = Default::default();
        let costs = CostParser::new(options, layout.delimiter);
        Self { layout, roles, options, names, costs, possible_gap: None, skipped, has_empty_direction }
    }

    pub(super) fn read_rows(&mut self, lines: Lines, builder: &mut Builder) -> Result<()> {
        let layout = self.layout;
        let asides = Asides { layout, roles: self.roles, options: self.options };
        let top_end = layout.header.as_ref().map_or(0, |header| header.line);
        let (bytes, ends_in_mid_line) =
            (lines.rest.len(), !lines.rest.bytes().next_back().is_some_and(text::ends_line));
        let (mut rows, mut row) = (Rows::new(lines, layout.delimiter).keeping_comments(), Row::default());
        let mut count = 0;
        loop {
            match rows.advance(&mut row) {
                Ok(false) => break,
                // A title may have any quotes.
                Err(_) if row.line < top_end => continue,
                found => found?,
            };
            let is_edge = match row.is_comment {
                true => text::on_line(row.line, || asides.is_marked_edge(&row))?,
                false => row.line >= layout.sample[0].line && !layout.is_header(&row),
            };
            if !is_edge {
                continue;
            }
            let cost = || self.costs.parse(self.roles.weight.as_ref()?.in_row(&row)).ok();
            if asides.is_total_or_footnote(&row, &rows, cost, (&self.names, builder)) {
                self.skipped.push(row.line);
                continue;
            }
            text::on_line(row.line, || {
                let cut = ends_in_mid_line && rows.lines.rest.is_empty() && row.cells.len() < layout.width;
                ensure!(
                    !cut || !self.has_even_rows(row.line),
                    "the file ends in the middle of a row, so it is truncated"
                );
                let (from, to, listed) =
                    self.edge(&row, &rows, builder).map_err(|error| self.with_hint(error, &row))?;
                builder.add(Some(row.line), from, to, listed)
            })?;
            count += 1;
            if count % CAREFUL_ROWS == 0 {
                self.take_plain(&mut rows.lines, builder, bytes)?;
            }
        }
        ensure!(self.names.count() > 0, "the file has no edges");
        Ok(())
    }

    fn edge(&mut self, row: &Row, later: &Rows, builder: &mut Builder) -> Result<(u32, u32, Listed)> {
        let (roles, options) = (self.roles, self.options);
        self.layout.ensure_fits(row, options.source.is_some() && options.target.is_some())?;
        let mut ends = [None; 2];
        for (index, end) in [&roles.source, &roles.target].into_iter().enumerate() {
            let name = end.in_row(row);
            ends[index] = (!self.is_missing_node(&name)).then(|| self.node(&name, index, row.line)).transpose()?;
        }
        let [Some(from), Some(to)] = ends else {
            // The row keeps its number, as a closed loop.
            builder.along.extend(roles.along.iter().map(|_| f64::NAN));
            let node = ends[0].or(ends[1]).unwrap_or(0);
            return Ok((node, node, Weight::NO_EDGE.into()));
        };
        if let Some(first) = roles.costs().map(|field| field.in_row(row)).find(|cell| self.costs.needs_mark(cell)) {
            let costs_in = |row: Row| roles.costs().map(|field| field.in_row(&row).to_owned()).collect::<Vec<_>>();
            let earlier = self.layout.sample.iter().take_while(|earlier| earlier.line < row.line).cloned();
            let rows = earlier.chain([row.clone()]).chain(later.clone().readable().filter(|row| !row.is_comment));
            self.costs.decide_mark(first, rows.flat_map(costs_in))?;
        }
        Ok((from, to, self.listed(row, &mut builder.along)?))
    }

    #[inline]
    pub(super) fn is_missing_node(&self, name: &str) -> bool {
        self.options.missing_nodes.iter().any(|missing| missing == name)
    }

    /// The number of the name at an edge's source, which is `end` 0, or its target.
    pub(super) fn node(&mut self, name: &str, end: usize, line: usize) -> Result<u32> {
        if let Some(number) = self.names.known(name) {
            return Ok(number);
        }
        if name.is_empty() || rows::is_spreadsheet_error(name) {
            let (role, end) = [("source", &self.roles.source), ("target", &self.roles.target)][end];
            let cause = match name {
                "" => format!("the {role}, {}, is empty", self.layout.end_label(end)),
                _ => format!("the {role} is {name}, a spreadsheet's error, and not a name"),
            };
            return Err(Error::invalid(cause).remedy("to leave out such rows", [Setting::MissingNode(name.to_owned())]));
        }
        let number = self.names.add(name)?;
        if self.possible_gap.is_none() && vocabulary::is_missing_value(name) && !self.options.is_literal(name) {
            self.possible_gap = Some((line, number));
        }
        Ok(number)
    }

    /// Refuses a name such as `NA`, which may be R's missing value or Namibia.
    pub(super) fn ensure_no_name_is_a_gap(&self) -> Result<()> {
        let Some((line, number)) = self.possible_gap.filter(|_| !self.names.are_codes()) else { return Ok(()) };
        let name = self.names.get(number);
        Err(Error::ambiguous(format!("{} could be a node's name, or stand for a missing one", quoted(name)))
            .on_line(line)
            .remedy("to leave out such rows", [Setting::MissingNode(name.to_owned())])
            .remedy("if it is a node", [Setting::Literal(name.to_owned())]))
    }

    /// What a row says besides its ends. Its second costs go to `along`.
    #[inline(always)]
    pub(super) fn listed(&self, row: &Row, along: &mut Vec<f64>) -> Result<Listed> {
        let Roles { weight, reverse, direction, .. } = self.roles;
        let forward = || weight.as_ref().map_or(Ok(Weight::ONE), |field| self.cost(row, field, "weight"));
        let back = || reverse.as_ref().map(|field| self.cost(row, field, "weight of the way back")).transpose();
        let runs = match direction {
            Some(direction) => {
                if direction.field.in_row(row).is_empty() {
                    self.has_empty_direction.store(true, Ordering::Relaxed);
                }
                direction.runs(row)?
            }
            None if reverse.is_some() => Runs::Both,
            None => Runs::Forward,
        };
        let listed = match runs {
            Runs::Forward => forward()?.into(),
            Runs::Both => forward().and_then(|weight| Ok(Listed { weight, back: back()?.or(Some(weight)) }))?,
            Runs::Backward => Listed { weight: Weight::NO_EDGE, back: Some(back()?.map_or_else(forward, Ok)?) },
        };
        for field in &self.roles.along {
            along.push(listed.second_cost(self.second_cost(row, field), self.options)?);
        }
        Ok(listed)
    }

    #[inline(always)]
    fn cost(&self, row: &Row, field: &Field, role: &str) -> Result<Weight> {
        let cell = field.in_row(row);
        let cost = self.costs.parse(cell).map_err(|error| {
            if !cell.is_empty() {
                return error;
            }
            let cause = format!("the {role}, {}, is empty; give a cost", self.layout.label(field));
            Error::invalid(cause).remedy("if an empty cell means \"no edge\"", [Setting::Missing(String::new())])
        })?;
        Ok(if self.roles.negatives_close && cost.is_negative() { Weight::NO_EDGE } else { cost })
    }

    /// What means "no edge" as a cost is an ordinary number here.
    fn second_cost(&self, row: &Row, field: &Field) -> Result<Weight> {
        let cell = field.in_row(row);
        ensure!(is_number(cell), "the second cost, {}, is {}, not a number", self.layout.label(field), quoted(cell));
        self.costs.parse_number(cell)
    }

    /// Whether the sampled rows, but for the one on `line`, all have every cell.
    fn has_even_rows(&self, line: usize) -> bool {
        let Layout { header, sample, width, .. } = self.layout;
        // One row alone may be longer than the rest by a remark.
        let is_known = header.is_some() || sample.len() > 2;
        is_known && sample.iter().all(|row| row.line == line || row.cells.len() >= *width)
    }

    /// A fault in a whole column, or in the very first row, is often a wrong decision on the layout.
    fn with_hint(&self, error: Error, row: &Row) -> Error {
        let Layout { header, sample, width, .. } = self.layout;
        let has_no_numbers = |field: &&Field| !self.layout.values(field).any(is_number);
        if let Some(weight) = self.roles.weight.as_ref().filter(has_no_numbers).filter(|_| row.extent() <= *width) {
            return weight::suggest_others(
                self.layout,
                weight,
                &self.roles.unused,
                self.options.weight.is_none(),
                error,
            );
        }
        if row.line != sample[0].line {
            return error;
        }
        match header {
            None if row.cells.len() != *width => error.remedy("if this line is a title", [Setting::SkipRows(row.line)]),
            None if self.options.header.is_none() && !row.cells.iter().any(|cell| is_number(cell)) => {
                error.remedy("if this line is a header", [Setting::Header])
            }
            Some(header) if row.cells.len() == width + 1 && self.layout.counts_rows(0) => {
                let mut settings =
                    vec![Setting::SkipRows(header.line), Setting::Source("2".into()), Setting::Target("3".into())];
                let weight = self.roles.weight.as_ref().map(|weight| (weight.column + 2).to_string());
                settings.push(weight.map_or(Setting::Unweighted, Setting::Weight));
                error.remedy("if the first column only numbers the rows", settings)
            }
            _ => error,
        }
    }

    /// Notes on the rows that were not read as they stand.
    pub(super) fn describe_rows(&self) -> impl Iterator<Item = String> {
        let lines = crate::error::listed(self.skipped.iter().map(usize::to_string));
        let skipped = (!lines.is_empty()).then(|| format!("skipped as totals or footnotes: line {lines}"));
        let direction = self.roles.direction.as_ref().filter(|_| self.has_empty_direction.load(Ordering::Relaxed));
        let label = direction.map(|direction| self.layout.label(&direction.field));
        skipped.into_iter().chain(label.map(|label| format!("direction: an empty cell in {label} is \"no\"")))
    }

    pub(super) fn describe(&self) -> String {
        let Layout { delimiter, header, titles, .. } = self.layout;
        let mut parts = vec![format!("format: edge list, {delimiter}-separated")];
        if self.costs.has_decimal_commas() {
            parts.push("decimal commas".to_owned());
        }
        parts.push(header.as_ref().map_or("no header".to_owned(), |header| format!("header on line {}", header.line)));
        if *titles > 0 {
            parts.push(format!("{} skipped", counted(*titles, "title row")));
        }
        parts.join(", ")
    }
}
