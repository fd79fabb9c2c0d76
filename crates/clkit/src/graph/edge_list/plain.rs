//! The fast way through a long file: stretches of rows that hold no surprise are parsed on all cores.
//!
//! A plain row has every cell, two known names and a simple number. Anything else is left to the careful reader, so
//! the result and the errors are the same as if it had read everything.

use anyhow::Result;
use rayon::prelude::*;

use super::rows::{Row, Rows};
use super::{Reader, numbers};
use crate::graph::Weight;
use crate::graph::builder::Builder;
use crate::graph::text::{self, Lines};

/// A piece's text and edges stay in one core's cache.
const PIECE_BYTES: usize = 1 << 17;
const PIECES_A_THREAD: usize = 4;

struct Piece {
    bytes: usize,
    lines: usize,
    /// Each with its line, counted from the piece's first as 0.
    edges: Vec<(usize, u32, u32, Weight)>,
}

impl Reader<'_> {
    /// Adds the next few pieces of `lines`, up to the first that is not plain. True if there may be more.
    pub(super) fn take_plain(&self, lines: &mut Lines, builder: &mut Builder) -> Result<bool> {
        let texts: Vec<&str> = pieces(lines.rest).take(PIECES_A_THREAD * rayon::current_num_threads()).collect();
        let parsed: Vec<Option<Piece>> = texts.par_iter().map(|text| self.parse_plain(text)).collect();
        for piece in parsed {
            let Some(piece) = piece else { return Ok(false) };
            for (line, from, to, weight) in piece.edges {
                let line = lines.number + line;
                text::on_line(line, || builder.add(line, from, to, weight))?;
            }
            *lines = Lines { rest: &lines.rest[piece.bytes..], number: lines.number + piece.lines };
        }
        Ok(!lines.rest.is_empty())
    }

    /// A piece that ends inside a quoted cell has an unclosed quote, so it is not plain, and the next is never used.
    fn parse_plain(&self, text: &str) -> Option<Piece> {
        let mut rows = Rows::new(Lines { rest: text, number: 0 }, self.layout.delimiter);
        let (mut row, mut edges) = (Row::default(), Vec::with_capacity(text.len() / 16));
        while rows.advance(&mut row).ok()? {
            if row.cells.len() != self.layout.width || self.layout.is_header(&row) {
                return None;
            }
            let node = |column| self.names.position(row.cell(column));
            let weight = match self.columns.weight {
                Some(column) => numbers::parse_simple(row.cell(column), self.decimal)?,
                None => Weight::ONE,
            };
            edges.push((row.line, node(self.columns.source)?, node(self.columns.target)?, weight));
        }
        rows.last_comment.is_none().then_some(Piece { bytes: text.len(), lines: rows.lines.number, edges })
    }
}

/// Cuts a text after line ends.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let after = Lines::new(&text[text.floor_char_boundary(PIECE_BYTES)..], 1).rest;
        let piece = &text[..text.len() - after.len()];
        text = after;
        (!piece.is_empty()).then_some(piece)
    })
}
