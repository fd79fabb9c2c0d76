//! Matrix Market files. The entry in row i and column j is the edge from i to j.

use crate::builder::{Builder, Listed};
use crate::entries::{self, Promise};
use crate::error::{bail, ensure};
use crate::text::{self, Lines};
use crate::{Error, Format, Graph, Names, Options, Result, Weight, quoted};

const COMMENT_MARKS: &[char] = &['%', '#'];
const BANNER: &str = "%%MatrixMarket matrix LAYOUT FIELD SYMMETRY";

#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    General,
    Symmetric,
    Skew,
}

struct Banner {
    array: bool,
    pattern: bool,
    symmetry: Symmetry,
    description: String,
}

/// The banner's line, if the text starts with one. Some writers put one `%` where the specification has two.
pub(crate) fn opens(lines: Lines) -> Option<usize> {
    let (number, line) = lines.significant(&[]).next()?;
    line.to_lowercase().replacen("%%", "%", 1).starts_with("%matrixmarket").then_some(number)
}

pub(crate) fn read(mut lines: Lines, options: &Options) -> Result<Graph> {
    let (number, line) = lines.clone().significant(&[]).next().ok_or_else(|| Error::invalid("the file is empty"))?;
    ensure!(opens(lines.clone()).is_some(), "line {number}: expected \"{BANNER}\", and found {}", quoted(line));
    let banner = text::on_line(number, || Banner::parse(line))?;

    let (size_line, line) = lines
        .next_significant(COMMENT_MARKS)
        .ok_or_else(|| Error::invalid("the file is truncated: no line gives the matrix's size"))?;
    let (nodes, entries) = text::on_line(size_line, || banner.parse_size(line, options))?;

    let mut builder = Builder::new(options, banner.symmetry == Symmetry::Symmetric);
    let mut cells = (0..nodes as u32).flat_map(|column| {
        let first_row = match banner.symmetry {
            Symmetry::General => 0,
            Symmetry::Symmetric => column,
            Symmetry::Skew => column + 1,
        };
        (first_row..nodes as u32).map(move |row| (row, column))
    });
    let parse = |line: &str| {
        if banner.array {
            let [value] = text::words(line, "VALUE")?;
            Ok((None, options.parse_weight(value)?))
        } else {
            banner.parse_coordinates(line, nodes, options).map(|(row, column, weight)| (Some((row, column)), weight))
        }
    };
    let promise = Promise { line: size_line, count: entries, items: "entries" };
    entries::for_each(lines, COMMENT_MARKS, Some(promise), options, parse, |number, (cell, weight)| {
        let (row, column) = cell.or_else(|| cells.next()).ok_or_else(|| Error::invalid("more entries than cells"))?;
        let has_way_back = banner.symmetry == Symmetry::Skew && row != column && options.is_open(weight);
        builder.add(Some(number), row, column, Listed { weight, back: has_way_back.then(|| weight.negated()) })
    })?;

    let names = Names::numbered(1, nodes);
    if banner.array {
        builder.ensure_zeros_are_costs(&names)?;
    }
    // Half of its costs are negative by its very kind.
    builder.trusts_negatives = banner.symmetry == Symmetry::Skew;
    builder.finish(Format::MatrixMarket, names, vec![format!("format: Matrix Market, {}", banner.description)])
}

impl Banner {
    fn parse(line: &str) -> Result<Self> {
        let line = line.to_lowercase();
        let [_, object, layout, field, symmetry] = text::words(&line, BANNER)?;
        let known = |word: &str, words: &[&str]| {
            ensure!(words.contains(&word), "a graph needs {}, and this says {}", words.join(" or "), quoted(word));
            Ok(())
        };
        known(object, &["matrix"])?;
        known(layout, &["coordinate", "array"])?;
        known(field, &["real", "double", "integer", "unsigned-integer", "pattern"])?;
        known(symmetry, &["general", "symmetric", "skew-symmetric", "hermitian"])?;
        let description = format!("{layout} {field} {symmetry}");
        let symmetry = match symmetry {
            "general" => Symmetry::General,
            "skew-symmetric" => Symmetry::Skew,
            _ => Symmetry::Symmetric,
        };
        let (array, pattern) = (layout == "array", field == "pattern");
        if pattern && (array || symmetry == Symmetry::Skew) {
            bail!("\"{description}\" is no valid kind of matrix: a pattern has no values");
        }
        Ok(Self { array, pattern, symmetry, description })
    }

    /// The number of nodes, and of the entries that follow.
    fn parse_size(&self, line: &str, options: &Options) -> Result<(usize, u64)> {
        let (rows, columns, entries) = if self.array {
            let [rows, columns] = text::words(line, "ROWS COLUMNS")?;
            (rows, columns, None)
        } else {
            let [rows, columns, entries] = text::words(line, "ROWS COLUMNS ENTRIES")?;
            (rows, columns, Some(text::count(entries)?))
        };
        let (rows, columns) = (text::count(rows)?, text::count(columns)?);
        ensure!(rows == columns, "not a square matrix, so not a graph: shape ({rows}, {columns})");
        let nodes = options.ensure_nodes_fit(rows)?;
        let cells = match self.symmetry {
            Symmetry::General => rows * rows,
            Symmetry::Symmetric => rows * (rows + 1) / 2,
            Symmetry::Skew => rows * rows.saturating_sub(1) / 2,
        };
        Ok((nodes, entries.unwrap_or(cells)))
    }

    fn parse_coordinates(&self, line: &str, nodes: usize, options: &Options) -> Result<(u32, u32, Weight)> {
        let (row, column, weight) = if self.pattern {
            let [row, column] = text::words(line, "ROW COLUMN")?;
            (row, column, Weight::ONE)
        } else {
            let [row, column, value] = text::words(line, "ROW COLUMN VALUE")?;
            (row, column, options.parse_weight(value)?)
        };
        Ok((text::node_position(row, nodes)?, text::node_position(column, nodes)?, weight))
    }
}
