//! The lines of a format that has one entry a line, parsed on all cores and handed over in order.

use crate::error::ensure;
use crate::text::{self, Lines};
use crate::{Options, Result, parallel};

/// A header's count of the entries.
pub(crate) struct Promise {
    pub(crate) line: usize,
    pub(crate) count: u64,
    /// What the format calls them.
    pub(crate) items: &'static str,
}

/// The entries of a piece of text, each with its line counted from the piece's first as 0.
struct Piece<T> {
    entries: Vec<(usize, Result<T>)>,
    lines: usize,
}

/// Gives `parse` each line that is neither blank nor a comment, and `add` each result and its line, in order.
pub(crate) fn for_each<T: Send>(
    mut lines: Lines,
    comment_marks: &[char],
    promise: Option<Promise>,
    options: &Options,
    parse: impl Fn(&str) -> Result<T> + Sync,
    mut add: impl FnMut(usize, T) -> Result<()> + Send,
) -> Result<()> {
    let parse_piece = |text: &&str| {
        let mut lines = Lines { rest: text, number: 0 };
        let mut entries = Vec::with_capacity(text.len() / 16);
        while let Some((number, line)) = lines.next_significant(comment_marks) {
            entries.push((number, parse(line)));
        }
        Piece { entries, lines: lines.number }
    };
    // A fault is held until the next entry, since a last line that comes too early was probably cut.
    let (mut found, mut fault, mut first_line) = (0, None, lines.number);
    let mut add_piece = |piece: Piece<T>| {
        for (line, entry) in piece.entries {
            let line = first_line + line;
            fault.take().map_or(Ok(()), Err)?;
            if let Some(Promise { line: header, count, items }) = promise {
                text::on_line(line, || {
                    ensure!(found < count, "more than the {count} {items} that line {header} promises");
                    Ok(())
                })?;
            }
            found += 1;
            fault = text::on_line(line, || add(line, entry?)).err();
        }
        first_line += piece.lines;
        Result::<()>::Ok(())
    };

    let (bytes, mut waiting) = (lines.rest.len(), Vec::new());
    while !lines.rest.is_empty() || !waiting.is_empty() {
        let texts = text::batch_of_pieces(lines.rest);
        lines.rest = &lines.rest[texts.iter().map(|text| text.len()).sum()..];
        // One core adds the last pieces' entries while the others parse the next.
        let mut added = Ok(());
        let add_waiting = || added = waiting.into_iter().try_for_each(&mut add_piece);
        waiting = parallel::map_while_doing(add_waiting, texts.iter(), parse_piece);
        added?;
        options.report_progress(bytes - lines.rest.len(), bytes)?;
    }
    if let Some(Promise { line, count, items }) = promise {
        ensure!(found == count, "line {line} promises {count} {items}, but there are {found}: the file is truncated");
    }
    fault.map_or(Ok(()), Err)
}
