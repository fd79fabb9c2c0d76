//! Reading the rows of an edge list, once it is decided how.

use std::sync::atomic::{AtomicBool, Ordering};

use super::layout::{Field, Layout};
use super::roles::Roles;
use super::weight;
use crate::builder::{Builder, Listed};
use crate::cells::costs::CostParser;
use crate::cells::numbers::is_number;
use crate::cells::rows::{self, Row, Rows};
use crate::error::ensure;
use crate::message::counted;
use crate::text::{self, Lines};
use crate::{Error, Names, Options, Result, Setting, Warning, WarningKind, Weight};

/// The careful reader takes this many rows before it tries the fast way again.
const CAREFUL_ROWS: usize = 1 << 13;

pub(super) struct Reader<'a> {
    pub(super) layout: &'a Layout<'a>,
    pub(super) roles: &'a Roles,
    pub(super) options: &'a Options,
    pub(super) names: Names,
    costs: CostParser<'a>,
    /// The first comment that might be an edge.
    commented_edge: Option<usize>,
    has_empty_direction: AtomicBool,
}

impl<'a> Reader<'a> {
    pub(super) fn new(layout: &'a Layout, roles: &'a Roles, options: &'a Options) -> Self {
        let (names, costs) = (Names::new(options), CostParser::new(options, layout.delimiter));
        Self { layout, roles, options, names, costs, commented_edge: None, has_empty_direction: AtomicBool::new(false) }
    }

    pub(super) fn read_rows(&mut self, lines: Lines, builder: &mut Builder) -> Result<()> {
        let layout = self.layout;
        let top_end = layout.header.as_ref().map_or(0, |header| header.line);
        let (bytes, ends_in_mid_line) =
            (lines.rest.len(), !lines.rest.bytes().next_back().is_some_and(text::ends_line));
        let (mut rows, mut row) = (Rows::new(lines, layout.delimiter), Row::default());
        let mut count = 0;
        loop {
            let found = rows.advance(&mut row);
            self.commented_edge = self.commented_edge.or_else(|| self.edge_in_comment(rows.last_comment.take()?));
            match found {
                Ok(false) => return Ok(()),
                // A title may have any quotes.
                Err(_) if row.line < top_end => continue,
                found => found?,
            };
            if row.line < layout.sample[0].line || layout.is_header(&row) {
                continue;
            }
            text::on_line(row.line, || {
                let cut = ends_in_mid_line && rows.lines.rest.is_empty() && row.cells.len() < layout.width;
                ensure!(
                    !cut || !self.has_even_rows(row.line),
                    "the file ends in the middle of a row, so it is truncated"
                );
                let (from, to, listed) = self.edge(&row, &rows).map_err(|error| self.with_hint(error, &row))?;
                builder.add(Some(row.line), from, to, listed)
            })?;
            count += 1;
            if count % CAREFUL_ROWS == 0 {
                self.take_plain(&mut rows.lines, builder, bytes)?;
            }
        }
    }

    fn edge(&mut self, row: &Row, later: &Rows) -> Result<(u32, u32, Listed)> {
        self.layout.ensure_fits(row)?;
        let [source, target] = self.ends();
        let (from, to) = (self.node(row.cell(source.0), source)?, self.node(row.cell(target.0), target)?);
        let roles = self.roles;
        if let Some(first) = roles.costs().map(|field| field.in_row(row)).find(|cell| self.costs.needs_mark(cell)) {
            let costs_in = |row: Row| roles.costs().map(|field| field.in_row(&row).to_owned()).collect::<Vec<_>>();
            let earlier = self.layout.sample.iter().take_while(|earlier| earlier.line < row.line).cloned();
            let rows = earlier.chain([row.clone()]).chain(later.clone().readable());
            self.costs.decide_mark(first, rows.flat_map(costs_in))?;
        }
        Ok((from, to, self.listed(row)?))
    }

    /// The column of each end of an edge, and its role.
    pub(super) fn ends(&self) -> [(usize, &'static str); 2] {
        [(self.roles.source, "source"), (self.roles.target, "target")]
    }

    pub(super) fn node(&mut self, name: &str, (column, role): (usize, &str)) -> Result<u32> {
        if let Some(position) = self.names.known(name) {
            return Ok(position);
        }
        ensure!(!name.is_empty(), "the {role}, {}, is empty", self.layout.label(&Field::at(column)));
        ensure!(!rows::is_spreadsheet_error(name), "the {role} is {name}, a spreadsheet's error, and not a name");
        self.names.add(name)
    }

    /// What a row says besides its ends.
    #[inline(always)]
    pub(super) fn listed(&self, row: &Row) -> Result<Listed> {
        let Roles { weight, reverse, along, direction, .. } = self.roles;
        let weight = weight.as_ref().map_or(Ok(Weight::ONE), |field| self.cost(row, field, "weight"))?;
        let runs_back = match direction {
            Some(direction) => {
                let cell = direction.field.in_row(row);
                if cell.is_empty() {
                    self.has_empty_direction.store(true, Ordering::Relaxed);
                }
                direction.runs_back(cell)?
            }
            None => reverse.is_some(),
        };
        let back = match reverse {
            Some(field) if runs_back => Some(self.cost(row, field, "weight of the way back")?),
            _ => runs_back.then_some(weight),
        };
        let is_open = || [Some(weight), back].into_iter().flatten().any(|weight| self.options.cost(weight).is_some());
        let second = along.as_ref().filter(|_| is_open()).map(|field| self.second_cost(row, field)).transpose()?;
        Ok(Listed { weight, second, back })
    }

    #[inline(always)]
    fn cost(&self, row: &Row, field: &Field, role: &str) -> Result<Weight> {
        let cell = field.in_row(row);
        self.costs.parse(cell).map_err(|error| {
            if !cell.is_empty() {
                return error;
            }
            let cause = format!("the {role}, {}, is empty; give a cost", self.layout.label(field));
            Error::invalid(cause).remedy("if an empty cell means \"no edge\"", [Setting::Missing(String::new())])
        })
    }

    /// What means "no edge" as a cost is an ordinary number here.
    fn second_cost(&self, row: &Row, field: &Field) -> Result<Weight> {
        let cell = field.in_row(row);
        ensure!(
            is_number(cell),
            "the second cost, {}, is {}, not a number",
            self.layout.label(field),
            crate::quoted(cell)
        );
        self.costs.parse_number(cell)
    }

    /// Whether the sampled rows, but for the one on `line`, all have every cell.
    fn has_even_rows(&self, line: usize) -> bool {
        self.layout.sample.iter().all(|row| row.line == line || row.cells.len() >= self.layout.width)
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

    /// The line of a comment that might be an edge whose source starts with a comment mark, such as `#12`.
    fn edge_in_comment(&self, (line, text): (usize, &str)) -> Option<usize> {
        let row = Rows::new(Lines { rest: text, number: line }, self.layout.delimiter).readable().next()?;
        let is_header = self.layout.header.as_ref().is_some_and(|header| header.line == line);
        let has_weight = self.roles.weight.as_ref().is_none_or(|field| is_number(field.in_row(&row)));
        (!text.starts_with([' ', '\t']) && row.cells.len() == self.layout.width && has_weight && !is_header)
            .then_some(line)
    }

    /// The doubts that came up among the rows.
    pub(super) fn warnings(&self) -> Vec<Warning> {
        let mut warnings: Vec<Warning> = self.costs.doubt.iter().cloned().chain(self.names.doubts()).collect();
        if let Some(line) = self.commented_edge {
            let cause =
                format!("line {line} is read as a comment; if it is an edge, put its first name in double quotes");
            warnings.push(Warning::new(WarningKind::Row, cause));
        }
        if let Some(direction) =
            self.roles.direction.as_ref().filter(|_| self.has_empty_direction.load(Ordering::Relaxed))
        {
            let cause = format!("the empty cells in {} are read as \"no\"", self.layout.label(&direction.field));
            warnings.push(Warning::new(WarningKind::Direction, cause));
        }
        warnings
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
