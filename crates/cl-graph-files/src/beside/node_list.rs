//! A list of some of a graph's nodes, one a line, as people type it or a spreadsheet saves it.
//!
//! | Evidence, in order | Decision |
//! |---|---|
//! | Most lines are nodes as they stand | One column |
//! | A row near the top names a column as an option does, or has no node and a word such as `stop` or `id` | The header |
//! | The first row is text above nodes that are numbers, or above a column of numbers | The header |
//! | The header calls one column nodes, or only one column is mostly nodes | That column |
//! | Several could be | An error |

use std::io::Read;

use super::is_aside;
use crate::cells::delimiter;
use crate::cells::numbers::is_number;
use crate::cells::rows::{COMMENT_MARKS, Row, Rows};
use crate::error::{ensure, listed};
use crate::text::{self, Lines, Text};
use crate::vocabulary::{self, same_name};
use crate::{Error, Names, Options, Result, Setting, input, quoted};

/// The header must be among this many rows.
const MAX_TOP_ROWS: usize = 10;

/// The positions of the nodes that a text lists, one a line. It may have a header and further columns.
///
/// Of the options, the encoding and the [list's column](Options::with_list_column) count.
///
/// # Errors
/// If a name is no node, if there is none, or if several columns could hold them.
pub fn read_nodes(mut reader: impl Read, names: &Names, options: &Options) -> Result<Vec<usize>> {
    nodes_in(&input::text_of(&mut reader, options)?, names, options)
}

fn nodes_in(text: &Text, names: &Names, options: &Options) -> Result<Vec<usize>> {
    let mut rows = split(&Lines::new(&text.text, 0), names)?;
    rows.retain(|row| !is_aside(row, names));
    let is_node = |cell: &str| names.position(cell).is_some();

    // A row of units has nothing where the others have their first cells.
    let is_units = |[above, row]: &[Row; 2]| {
        !above.cell(0).is_empty()
            && row.cell(0).is_empty()
            && !row.cells.iter().any(|cell| is_number(cell) || is_node(cell))
    };
    if rows.first_chunk().is_some_and(|top| is_units(top) && !top[0].cells.iter().any(|cell| is_node(cell))) {
        rows.remove(1);
    }

    let list = List { names, options, rows: &rows };
    let header = list.header();
    let body = &rows[header.map_or(0, |header| header + 1)..];
    ensure!(!body.is_empty(), "the file lists no nodes");
    let column = list.column(header.map(|header| &rows[header]), body)?;
    let find = |row: &Row| {
        let name = row.cell(column);
        text.ensure_is_whole(name)?;
        names.find(name).map_err(Error::from).map_err(|error| match header {
            None if row.line == body[0].line && body.len() > 1 && !name.is_empty() => {
                error.remedy("if this line is a header", [Setting::ListColumn(name.to_owned())])
            }
            _ => error,
        })
    };
    body.iter().map(|row| text::on_line(row.line, || find(row))).collect()
}

fn split<'a>(lines: &Lines<'a>, names: &Names) -> Result<Vec<Row<'a>>> {
    let whole = |(line, text): (usize, &'a str)| {
        // A spreadsheet puts quotes round a name with a comma.
        let inside =
            text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).filter(|_| names.position(text).is_none());
        let name = inside.map_or(text.into(), |inside| inside.replace("\"\"", "\"").into());
        Row { line, cells: vec![name], width: 1, is_comment: text.starts_with(COMMENT_MARKS), ..Row::default() }
    };
    let is_bare = |text: &str| text.starts_with("```") || text.chars().all(|character| ",;|\t\" ".contains(character));
    let unsplit: Vec<Row> = lines.clone().significant(&[]).filter(|(_, text)| !is_bare(text)).map(whole).collect();
    let with_nodes =
        |rows: &[Row]| rows.iter().filter(|row| row.cells.iter().any(|cell| names.position(cell).is_some())).count();
    let found = with_nodes(&unsplit);
    if 2 * found > unsplit.len() {
        return Ok(unsplit);
    }
    let delimiter = delimiter::of_list(lines);
    let rows = Rows::new(lines.clone(), delimiter).keeping_comments().all()?;
    // `Mill Lane`, if it is no node, is not `Mill` with a remark.
    let may_split_names = delimiter == crate::Delimiter::Space
        && !rows.last().is_some_and(|row| row.cells.iter().skip(1).all(|cell| is_number(cell)) && rows.len() > 1);
    Ok(if with_nodes(&rows) > found && !may_split_names { rows } else { unsplit })
}

struct List<'l, 'a> {
    names: &'l Names,
    options: &'l Options,
    rows: &'l [Row<'a>],
}

impl List<'_, '_> {
    fn is_node(&self, cell: &str) -> bool {
        self.names.position(cell).is_some()
    }

    /// The header's index. The rows above it are titles.
    fn header(&self) -> Option<usize> {
        let top = || self.rows.iter().take(MAX_TOP_ROWS);
        let given = self.options.list_column.as_ref().filter(|name| name.parse::<usize>().is_err());
        if let Some(index) =
            given.and_then(|name| top().position(|row| row.cells.iter().any(|cell| same_name(cell, name))))
        {
            return Some(index);
        }
        // pandas calls a column without a name 0, behind an empty corner.
        if matches!(self.rows.first()?.cells.as_slice(), [corner, name] if corner.is_empty() && name == "0") {
            return Some(0);
        }
        let first_node = top().position(|row| row.cells.iter().any(|cell| self.is_node(cell))).unwrap_or(1);
        // A row between the header and the first node is an unknown name, and must not be passed over as a title.
        (0..first_node.min(self.rows.len())).rfind(|&index| self.is_header(index))
    }

    fn is_header(&self, index: usize) -> bool {
        let (row, next) = (&self.rows[index], self.rows.get(index + 1));
        let is_above_numbers = |column: usize| {
            let name = row.cell(column);
            let is_a_word = name.contains(char::is_alphabetic) && !name.contains(char::is_numeric);
            is_a_word && !vocabulary::suggests_no_value(name) && next.is_some_and(|next| is_number(next.cell(column)))
        };
        let has_header_words = row.cells.iter().any(|cell| cell.len() > 1 && vocabulary::is_column_name(cell));
        let has_numbers = row.cells.iter().any(|cell| is_number(cell));
        !has_numbers && (has_header_words || (0..row.cells.len()).any(is_above_numbers))
    }

    fn column(&self, header: Option<&Row>, body: &[Row]) -> Result<usize> {
        let name = |column: usize| header.map_or("", |header| header.cell(column));
        let width = body.iter().take(MAX_TOP_ROWS).map(Row::extent).max().unwrap_or(0);
        if let Some(given) = &self.options.list_column {
            let position = given.parse::<usize>().ok().and_then(|position| position.checked_sub(1));
            let found = (0..width).find(|&column| same_name(name(column), given)).or(position.filter(|&at| at < width));
            // One setting serves every list, and the others may have one column.
            return found
                .or((width == 1).then_some(0))
                .ok_or_else(|| Error::in_setting(Setting::ListColumn(given.clone()), "no such column"));
        }
        let has_nodes =
            |&column: &usize| 2 * body.iter().filter(|row| self.is_node(row.cell(column))).count() >= body.len();
        let mut columns: Vec<usize> = (0..width).filter(has_nodes).collect();
        let is_first_named =
            |column: usize| column == 0 && (vocabulary::suggests_nodes(name(0)) || vocabulary::suggests_names(name(0)));
        let preferences: [&dyn Fn(usize) -> bool; 3] = [
            &|column| vocabulary::suggests_nodes(name(column)) || vocabulary::is_end(name(column)),
            &|column| vocabulary::suggests_names(name(column)),
            &|column| {
                !name(column).is_empty()
                    && !vocabulary::suggests_cost(name(column))
                    && !vocabulary::suggests_label(name(column))
            },
        ];
        for is_preferred in preferences {
            if columns.iter().any(|&column| is_preferred(column)) {
                columns.retain(|&column| is_preferred(column));
            }
        }
        match *columns {
            // A column of counts may be nodes by chance, where the names are all wrong.
            [only] if is_first_named(0) && !preferences[..2].iter().any(|is_preferred| is_preferred(only)) => Ok(0),
            [only] => Ok(only),
            [] => Ok(0),
            _ => {
                let label = |column: usize| {
                    if name(column).is_empty() { format!("column {}", column + 1) } else { quoted(name(column)) }
                };
                let error = Error::ambiguous(format!(
                    "several columns hold nodes: {}",
                    listed(columns.iter().map(|&column| label(column)))
                ));
                let choose = |error: Error, column: &usize| {
                    error.remedy("to choose", [Setting::ListColumn((column + 1).to_string())])
                };
                Err(columns.iter().take(MAX_TOP_ROWS).fold(error, choose))
            }
        }
    }
}
