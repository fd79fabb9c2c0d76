//! The fast way through a long file: stretches of rows that hold no surprise are parsed on all cores.
//!
//! A plain row has every cell, two names and costs that parse. Anything else is left to the careful reader, so
//! the result is the same as if it had read everything.

use std::borrow::Cow;

use super::reader::Reader;
use crate::builder::{Builder, Listed};
use crate::cells::rows::{Row, Rows};
use crate::text::{self, Lines};
use crate::{Result, parallel};

struct Piece<'a> {
    first_line: usize,
    lines: usize,
    /// Each edge's line, counted from the piece's first as 0, and its costs.
    edges: Vec<(usize, Listed)>,
    along: Vec<f64>,
    /// Each edge's source and target.
    ends: Vec<u32>,
    /// The names that were not known when it was parsed, and their places in `ends`.
    new_names: Vec<(usize, Cow<'a, str>)>,
}

impl Piece<'_> {
    fn add_to(self, builder: &mut Builder) -> Result<()> {
        builder.along.extend(self.along);
        for (&(line, listed), &[from, to]) in self.edges.iter().zip(self.ends.as_chunks().0) {
            let line = self.first_line + line;
            text::on_line(line, || builder.add(Some(line), from, to, listed))?;
        }
        Ok(())
    }
}

impl Reader<'_> {
    /// Adds pieces of `lines`, up to the first that is not plain. The whole text has so many `bytes`.
    pub(super) fn take_plain(&mut self, lines: &mut Lines, builder: &mut Builder, bytes: usize) -> Result<()> {
        let (mut waiting, mut is_plain): (Vec<Piece>, _) = (Vec::new(), true);
        while is_plain || !waiting.is_empty() {
            let mut texts = if is_plain { text::batch_of_pieces(lines.rest) } else { Vec::new() };
            // The last row may be a total.
            if texts.iter().map(|text| text.len()).sum::<usize>() == lines.rest.len() {
                texts.pop();
            }
            // One core adds the last pieces' edges while the others parse the next.
            let mut added = Ok(());
            let add_waiting = || added = waiting.drain(..).try_for_each(|piece| piece.add_to(builder));
            let parsed = parallel::map_while_doing(add_waiting, texts.iter(), |text| self.parse_plain(text));
            added?;
            for (mut piece, text) in parsed.into_iter().map_while(|piece| piece).zip(&texts) {
                piece.first_line = lines.number;
                *lines = Lines { rest: &lines.rest[text.len()..], number: lines.number + piece.lines };
                self.add_new_names(&mut piece)?;
                waiting.push(piece);
            }
            is_plain = !texts.is_empty() && waiting.len() == texts.len();
            text::on_line(lines.number - 1, || self.options.ensure_nodes_fit(self.names.count() as u64))?;
            self.options.report_progress(bytes - lines.rest.len(), bytes)?;
        }
        Ok(())
    }

    fn add_new_names(&mut self, piece: &mut Piece) -> Result<()> {
        for (index, name) in piece.new_names.drain(..) {
            let line = piece.first_line + piece.edges[index / 2].0;
            piece.ends[index] = text::on_line(line, || self.node(&name, index % 2, line))?;
        }
        Ok(())
    }

    /// A piece that ends inside a quoted cell has an unclosed quote, so it is not plain, and the next is never used.
    fn parse_plain<'a>(&self, text: &'a str) -> Option<Piece<'a>> {
        let (mut rows, mut row) = (Rows::new(Lines { rest: text, number: 0 }, self.layout.delimiter), Row::default());
        let (mut edges, mut names) = (Vec::with_capacity(text.len() / 16), Vec::with_capacity(text.len() / 8));
        let mut along = Vec::new();
        while rows.advance(&mut row).ok()? {
            if row.cells.len() != self.layout.width || self.layout.is_header(&row) {
                return None;
            }
            edges.push((row.line, self.listed(&row, &mut along).ok()?));
            for end in [&self.roles.source, &self.roles.target] {
                names.push(end.take(&mut row).filter(|name| !name.is_empty())?);
            }
        }
        // In a loop of their own, the look-ups' cache misses overlap.
        let (mut ends, mut new_names) = (vec![0; names.len()], Vec::new());
        for (index, name) in names.into_iter().enumerate() {
            match self.names.known(&name) {
                Some(position) => ends[index] = position,
                None if self.is_missing_node(&name) => return None,
                None => new_names.push((index, name)),
            }
        }
        rows.last_comment.is_none().then_some(Piece {
            first_line: 0,
            lines: rows.lines.number,
            edges,
            along,
            ends,
            new_names,
        })
    }
}
