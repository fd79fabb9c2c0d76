//! Tables with one edge a row, as spreadsheets save them and people type them.

mod columns;
mod header;
mod layout;
mod numbers;
mod plain;
mod rows;

use super::builder::{Builder, Listed};
use super::text::{self, Lines};
use super::{DecimalMark, Error, Format, Graph, Names, Options, Setting, Warning, WarningKind, Weight};
use crate::error::ensure;
use crate::message::counted;
use crate::{Result, quoted};
use columns::Columns;
use layout::Layout;
use rows::{Row, Rows};

/// The careful reader takes this many rows before it tries the fast way again.
const CAREFUL_ROWS: usize = 1 << 13;

pub(super) fn read(lines: Lines, options: &Options) -> Result<Graph> {
    let layout = Layout::judge(&lines, options)?;
    let columns = layout.choose_columns(options).or_else(|error| {
        // Uneven rows confuse the choice, and are the better explanation.
        layout
            .sample
            .iter()
            .filter(|_| layout.width > 1)
            .try_for_each(|row| text::on_line(row.line, || layout.ensure_fits(row)))?;
        Err(error)
    })?;
    let mut reader = Reader { layout, columns, options, decimal: options.decimal, names: Names::new() };
    let mut builder = Builder::new(options, false);

    let first_line = reader.layout.sample[0].line;
    let top_end = reader.layout.header.as_ref().map_or(0, |header| header.line);
    let ends_in_mid_line = !lines.rest.bytes().next_back().is_some_and(text::ends_line);
    let bytes = lines.rest.len();
    let mut rows = Rows::new(lines, reader.layout.delimiter);
    let (mut row, mut count, mut commented_edge) = (Row::default(), 0, None);
    loop {
        match rows.advance(&mut row) {
            Ok(false) => break,
            // A title may have any quotes.
            Err(_) if row.line < top_end => continue,
            found => found?,
        };
        commented_edge = commented_edge.or_else(|| reader.edge_in_comment(rows.last_comment.take()?));
        if row.line < first_line || reader.layout.is_header(&row) {
            continue;
        }
        text::on_line(row.line, || {
            let cut = ends_in_mid_line && rows.lines.rest.is_empty() && row.cells.len() < reader.layout.width;
            ensure!(
                !cut || !reader.has_even_rows(row.line),
                "the file ends in the middle of a row, so it is truncated"
            );
            let (from, to, weight) = reader.edge(&row, &rows).map_err(|error| reader.with_hint(error, &row))?;
            let second = reader.columns.along.map(|column| reader.weight(&row, column, &rows)).transpose()?;
            builder.add(Some(row.line), from, to, Listed { weight, second, back: None })
        })?;
        count += 1;
        if count % CAREFUL_ROWS == 0 && options.along.is_none() {
            reader.take_plain(&mut rows.lines, &mut builder, |left| options.report_progress(bytes - left, bytes))?;
        }
    }

    let notes = vec![reader.describe(), reader.layout.describe(&reader.columns)];
    let warnings = reader.warnings(commented_edge.or_else(|| reader.edge_in_comment(rows.last_comment?)));
    let mut graph = builder.finish(Format::Edges, reader.names, notes);
    graph.warnings.extend(warnings);
    Ok(graph)
}

struct Reader<'a> {
    layout: Layout<'a>,
    columns: Columns,
    options: &'a Options,
    /// Unknown until a weight has a point or a comma.
    decimal: Option<DecimalMark>,
    names: Names,
}

impl Reader<'_> {
    fn edge(&mut self, row: &Row, later: &Rows) -> Result<(u32, u32, Weight)> {
        self.layout.ensure_fits(row)?;
        let [source, target] = self.ends();
        let (from, to) = (self.node(row.cell(source.0), source)?, self.node(row.cell(target.0), target)?);
        Ok((from, to, self.columns.weight.map_or(Ok(Weight::ONE), |column| self.weight(row, column, later))?))
    }

    /// The column of each end of an edge, and its role.
    fn ends(&self) -> [(usize, &'static str); 2] {
        [(self.columns.source, "source"), (self.columns.target, "target")]
    }

    fn node(&mut self, name: &str, (column, role): (usize, &str)) -> Result<u32> {
        if let Some(position) = self.names.known(name) {
            return Ok(position);
        }
        ensure!(!name.is_empty(), "the {role}, {}, is empty", self.layout.label(column));
        ensure!(
            !name.contains(char::REPLACEMENT_CHARACTER),
            "the name {} is not valid {}; name the file's encoding, such as windows-1252",
            quoted(name),
            self.options.encoding()?.map_or("UTF-8", |encoding| encoding.name())
        );
        ensure!(
            !name.contains(|character: char| character.is_control() && character != '\t'),
            "the name {} has a line break or another control character",
            quoted(name)
        );
        ensure!(!rows::is_spreadsheet_error(name), "the {role} is {name}, a spreadsheet's error, and not a name");
        Ok(self.names.add(name))
    }

    fn weight(&mut self, row: &Row, column: usize, later: &Rows) -> Result<Weight> {
        let cell = row.cell(column);
        if let Some(weight) = numbers::parse_simple(cell, self.decimal) {
            return Ok(weight);
        }
        ensure!(
            !cell.is_empty(),
            "the weight, {}, is empty; give a cost, or inf for no edge",
            self.layout.label(column)
        );
        if self.decimal.is_none() && cell.contains(['.', ',']) {
            let later = later.clone().readable().map(|row| row.cell(column).to_owned());
            self.decimal = Some(numbers::decimal_mark(cell, later, self.layout.delimiter)?);
        }
        numbers::parse(cell, self.decimal.unwrap_or(DecimalMark::Point))
    }

    /// Whether the sampled rows, but for the one on `line`, all have every cell.
    fn has_even_rows(&self, line: usize) -> bool {
        self.layout.sample.iter().all(|row| row.line == line || row.cells.len() >= self.layout.width)
    }

    /// A fault in the very first row is often a wrong judgement of the layout.
    fn with_hint(&self, error: Error, row: &Row) -> Error {
        let Layout { header, sample, width, .. } = &self.layout;
        let no_costs = self.columns.weight.is_some_and(|column| !numbers::is_numeric(sample, column));
        if no_costs {
            error.remedy("to give every edge a cost of 1", [Setting::Unweighted])
        } else if header.is_none()
            && row.line == sample[0].line
            && (row.cells.len() != *width || !row.cells.iter().any(|cell| numbers::is_number(cell)))
        {
            error
                .remedy("if this line is a header", [Setting::Header])
                .remedy("if a title", [Setting::SkipRows(row.line)])
        } else {
            error
        }
    }

    fn describe(&self) -> String {
        let Layout { delimiter, header, titles, .. } = &self.layout;
        let mut parts = vec![format!("format: edge list, {}-separated", format!("{delimiter:?}").to_lowercase())];
        if self.decimal == Some(DecimalMark::Comma) {
            parts.push("decimal commas".to_owned());
        }
        parts.push(header.as_ref().map_or("no header".to_owned(), |header| format!("header on line {}", header.line)));
        if *titles > 0 {
            parts.push(format!("{} skipped", counted(*titles, "title row")));
        }
        parts.join(", ")
    }

    /// The line of a comment that might be an edge whose source starts with a comment mark, such as `#12`.
    fn edge_in_comment(&self, (line, text): (usize, &str)) -> Option<usize> {
        let row = Rows::new(Lines { rest: text, number: line }, self.layout.delimiter).readable().next()?;
        let is_header = self.layout.header.as_ref().is_some_and(|header| header.line == line);
        let has_weight = self.columns.weight.is_none_or(|column| numbers::is_number(row.cell(column)));
        (!text.starts_with([' ', '\t']) && row.cells.len() == self.layout.width && has_weight && !is_header)
            .then_some(line)
    }

    fn warnings(&self, commented_edge: Option<usize>) -> Vec<Warning> {
        let (layout, Columns { source, target, .. }) = (&self.layout, &self.columns);
        let mut warnings = Vec::new();
        if layout.first_row_is_doubtful {
            let first = &layout.sample[0];
            let [from, to] = [*source, *target].map(|column| quoted(first.cell(column)));
            let cause = format!("line {} is read as an edge from {from} to {to}", first.line);
            warnings.push(Warning::new(WarningKind::Row, cause).remedy("if it is a header", [Setting::Header]));
        }
        if let (None, None, Some((from, to))) =
            (&self.options.source, &self.options.target, layout.likelier_ends((*source, *target)))
        {
            let settings = [Setting::Source((from + 1).to_string()), Setting::Target((to + 1).to_string())];
            let (from, to) = (layout.label(from), layout.label(to));
            warnings.push(
                Warning::new(WarningKind::Ends, "other columns look like the ends")
                    .remedy(format!("if edges run from {from} to {to}"), settings),
            );
        }
        if let Some(line) = commented_edge {
            warnings.push(Warning::new(
                WarningKind::Row,
                format!("line {line} is read as a comment; if it is an edge, put its first name in double quotes"),
            ));
        }
        for [one, other] in self.names.near_twins() {
            warnings.push(Warning::new(
                WarningKind::Names,
                format!("{} and {} are read as two nodes", quoted(one), quoted(other)),
            ));
        }
        warnings
    }
}
