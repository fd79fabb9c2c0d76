//! How an edge list is laid out, judged from its first rows.

use super::header::Opening;
use super::numbers::is_number;
use super::rows::{Row, Rows, later_half};
use crate::error::ensure;
use crate::message::counted;
use crate::text::Lines;
use crate::{Delimiter, Options, Result, quoted};

/// The rows that the layout is judged from.
const SAMPLE_ROWS: usize = 1000;
const MAX_SHOWN_CELLS: usize = 8;
/// The rarer characters come first, since names and decimals hold commas.
const DELIMITERS: [Delimiter; 4] = [Delimiter::Tab, Delimiter::Semicolon, Delimiter::Comma, Delimiter::Bar];

pub(super) struct Layout<'a> {
    pub(super) delimiter: Delimiter,
    pub(super) header: Option<Row<'a>>,
    /// The first edges; there is at least one.
    pub(super) sample: Vec<Row<'a>>,
    /// The rows above the header, or above the edges.
    pub(super) titles: usize,
    /// No row may have a filled cell past this many.
    pub(super) width: usize,
    /// Whether the first edge might be a header, for all that the rows show.
    pub(super) first_row_is_doubtful: bool,
}

impl<'a> Layout<'a> {
    pub(super) fn judge(lines: &Lines<'a>, options: &Options) -> Result<Self> {
        let delimiter = options.delimiter.unwrap_or_else(|| judge_delimiter(lines));
        let rows: Vec<Row> = sample(lines, delimiter).flatten().collect();
        let opening = Opening::new(&rows, delimiter);
        let (start, has_header) = opening.as_ref().map_or((0, false), |opening| opening.first_edge(options));
        let mut reader = Rows::new(lines.clone(), delimiter);
        if start == rows.len() {
            // Rows that cannot be split are the better explanation.
            while reader.advance(&mut Row::default())? {}
        }
        let opening = opening.ok_or_else(|| crate::Error::invalid("the file has no edges"))?;
        ensure!(start < rows.len(), "the file has a header and no edges");

        let mut header = has_header.then(|| rows[start - 1].clone());
        let width = match &header {
            Some(header) if delimiter != Delimiter::Space => header.cells.len(),
            _ => opening.width,
        };
        // Between blanks, a name of two words cannot be told from two names.
        if let Some(header) = header.as_mut().filter(|header| header.cells.len() != width) {
            header.cells.clear();
        }
        if start == 0 && options.header != Some(false) && reader.advance(&mut Row::default())? {
            header = reader.last_comment.and_then(|comment| opening.commented_header(comment));
        }
        Ok(Self {
            delimiter,
            first_row_is_doubtful: header.is_none() && options.header != Some(false) && opening.is_doubtful(start),
            header,
            sample: rows[start..].to_vec(),
            titles: start - usize::from(has_header),
            width,
        })
    }

    /// Files that were joined end to end repeat their header.
    pub(super) fn is_header(&self, row: &Row) -> bool {
        self.header.as_ref().is_some_and(|header| header.cells == row.cells)
    }

    /// Refuses a row that has another shape than the table.
    pub(super) fn ensure_fits(&self, row: &Row) -> Result<()> {
        ensure!(
            row.filled() > 1 || row.cell(0).is_empty(),
            "{} is no edge; if it is a note, start the line with #",
            quoted(row.cell(0))
        );
        let Layout { width, delimiter, .. } = *self;
        // Between blanks, a missing cell shifts the others.
        let fits = if delimiter == Delimiter::Space { row.cells.len() == width } else { row.extent() <= width };
        ensure!(
            fits,
            "{} where the table has {width}: {}{}",
            counted(row.extent(), "cell"),
            row.cells.iter().take(MAX_SHOWN_CELLS).map(|cell| quoted(cell)).collect::<Vec<_>>().join(", "),
            if row.cells.len() > width { "; a cell that holds the delimiter needs double quotes" } else { "" }
        );
        Ok(())
    }
}

fn sample<'a>(lines: &Lines<'a>, delimiter: Delimiter) -> impl Iterator<Item = Option<Row<'a>>> {
    Rows::new(lines.clone(), delimiter).attempts().take(SAMPLE_ROWS)
}

fn judge_delimiter(lines: &Lines) -> Delimiter {
    // A row that cannot be split counts as one without cells.
    let sample = |delimiter| sample(lines, delimiter).map(Option::unwrap_or_default).collect::<Vec<Row>>();
    let spaced = sample(Delimiter::Space);
    let is_name = |cell: &str| !cell.contains([',', ';', '|']);
    let is_triple =
        |row: &Row| row.cells.len() == 3 && is_name(row.cell(0)) && is_name(row.cell(1)) && is_number(row.cell(2));
    let spaced_triples = !spaced.is_empty() && later_half(&spaced).iter().all(is_triple);

    // The share of the rows that a delimiter splits.
    let share = |delimiter: Delimiter| {
        let rows = sample(delimiter);
        let rows = later_half(&rows);
        // "a b 1,5" and "a b<tab>3" are three cells, not two, and so is a row whose columns are lined up with tabs.
        let is_triple = |row: &Row| row.filled() == 3 && row.extent() == rows[0].leading_gap() + 3;
        if spaced_triples && !rows.iter().all(is_triple) {
            return 0.0;
        }
        // A tab after a comma only lines the columns up.
        let is_split = |row: &&Row| row.filled() >= 2 && !row.cell(0).ends_with([',', ';']) && !row.hides_a_cell();
        rows.iter().filter(is_split).count() as f64 / rows.len().max(1) as f64
    };
    let shares = DELIMITERS.map(|delimiter| (delimiter, share(delimiter)));
    let first_with = |least: f64| shares.iter().find(|&&(_, share)| share >= least).map(|&(delimiter, _)| delimiter);
    first_with(0.9).or(first_with(0.5)).unwrap_or(Delimiter::Space)
}
