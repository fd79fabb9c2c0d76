//! A square table of costs, from each row's node to each column's. An empty cell means "no edge".

mod frame;
mod suspect;

use crate::builder::Builder;
use crate::cells::costs::CostParser;
use crate::cells::delimiter;
use crate::cells::rows::Row;
use crate::error::ensure;
use crate::text::{self, Lines};
use crate::{Error, Format, Graph, Names, Options, Result, Setting, Warning, WarningKind, Weight, quoted, vocabulary};
use frame::Frame;
pub(crate) use suspect::suspect;

pub(crate) fn read(lines: Lines, options: &Options) -> Result<Graph> {
    // A doubt about the delimiter is one about an edge list's two cells.
    let delimiter = delimiter::decide(&lines, options, &mut Vec::new());
    let frame = Frame::decide(&lines, delimiter, options)?;
    let (names, targets) = name_nodes(&frame, options)?;
    let first_cost = usize::from(frame.names_beside);

    let (mut builder, mut costs) = (Builder::new(options, false), CostParser::new(options, delimiter));
    let (mut rows, mut row) = (frame.body.clone(), Row::default());
    let mut tally = Tally::default();
    for from in 0..frame.nodes as u32 {
        rows.advance(&mut row)?;
        for (column, &to) in (first_cost..).zip(&targets) {
            let cell = row.cell(column);
            if cell.is_empty() || (from == to && cell == "-") {
                tally.count(from, to, None);
                continue;
            }
            text::on_line(row.line, || {
                if costs.needs_mark(cell) {
                    let cells = |row: Row| row.cells.into_iter().skip(first_cost).map(String::from).collect::<Vec<_>>();
                    costs.decide_mark(cell, frame.body.clone().readable().flat_map(cells))?;
                }
                let weight =
                    costs.parse(cell).map_err(|error| error.explain(&format!(", in column {}", column + 1)))?;
                tally.count(from, to, options.cost(weight).map(|_| weight));
                builder.add(Some(row.line), from, to, weight.into())
            })?;
        }
        options.report_progress(lines.rest.len() - rows.lines.rest.len(), lines.rest.len());
    }

    let mut graph = builder.finish(Format::Table, names, vec![frame.describe(delimiter)]);
    graph.warnings.extend(costs.doubt.into_iter().chain(tally.doubts(frame.nodes, options)));
    graph.suspect_negative_marks();
    Ok(graph)
}

/// The nodes in the rows' order, and the node of each column.
fn name_nodes(frame: &Frame, options: &Options) -> Result<(Names, Vec<u32>)> {
    let in_order = (0..frame.nodes as u32).collect();
    let beside = frame.names_beside.then_some(&frame.first_cells);
    let Some(row_names) = beside.or(frame.names_above.as_ref()) else {
        return Ok((Names::numbered(0, frame.nodes), in_order));
    };
    let mut names = Names::new(options);
    for (position, (line, name)) in row_names.iter().enumerate() {
        text::on_line(*line, || {
            ensure!(!name.is_empty(), "a node has no name");
            ensure!(names.add(name)? as usize == position, "the name {} comes twice", quoted(name));
            Ok(())
        })?;
    }
    let Some(column_names) = &frame.names_above else { return Ok((names, in_order)) };
    let (mut targets, mut is_taken) = (Vec::new(), vec![false; frame.nodes]);
    for (line, name) in column_names {
        let own_row = || vocabulary::same_name(name, &names.get(targets.len())).then_some(targets.len());
        let cause = match names.position(name).or_else(own_row) {
            Some(node) if !std::mem::replace(&mut is_taken[node], true) => {
                targets.push(node as u32);
                continue;
            }
            Some(_) => format!("the name {} comes twice", quoted(name)),
            None => format!("the column {} has no row of that name", quoted(name)),
        };
        return Err(Error::invalid(cause).on_line(*line));
    }
    Ok((names, targets))
}

/// The cells off the diagonal.
#[derive(Default)]
struct Tally {
    zeros: usize,
    missing: usize,
    above_diagonal: usize,
    below_diagonal: usize,
}

impl Tally {
    fn count(&mut self, from: u32, to: u32, weight: Option<Weight>) {
        match weight {
            _ if from == to => {}
            None => self.missing += 1,
            Some(weight) => {
                self.zeros += usize::from(weight == Weight::ZERO);
                *if from < to { &mut self.above_diagonal } else { &mut self.below_diagonal } += 1;
            }
        }
    }

    fn doubts(&self, nodes: usize, options: &Options) -> impl Iterator<Item = Warning> {
        let halves = [self.above_diagonal, self.below_diagonal];
        let is_triangle = nodes > 2 && halves.contains(&0) && halves.contains(&(nodes * (nodes - 1) / 2));
        let triangle = (is_triangle && !options.undirected).then(|| {
            Warning::new(
                WarningKind::Direction,
                "only one triangle of the table is filled, so each pair is joined one way",
            )
            .remedy("if the costs hold both ways", [Setting::Undirected])
        });
        triangle.into_iter().chain(Warning::of_many_zeros(nodes, self.zeros, self.missing))
    }
}
