//! A table that changes the costs of some of a graph's edges, as for roadworks or a closure.

use std::io::Read;

use cl_graph::{Costs, Total};
use foldhash::HashMap;

use super::sheet::{Sheet, Split};
use crate::error::{bail, counted, ensure, listed};
use crate::text::Text;
use crate::vocabulary::same_name;
use crate::{Graph, Options, Result, Weight, input, quoted};

const TO_CLOSE: &str = "; to close an edge, write closed as its cost";

/// The new costs from one node to another, in the order of their rows.
struct Change {
    line: usize,
    costs: Vec<Weight>,
}

type Changes = HashMap<[u32; 2], Change>;

impl Graph {
    /// The same graph with some other costs, from rows of a source, a target and a cost. `inf` or `closed` closes the
    /// edge, and a cost opens one that was closed.
    ///
    /// A two-way edge with one cost changes both ways, unless the table has a row for each. Parallel edges take one
    /// row between them, or one each in their order.
    ///
    /// # Errors
    /// If a row names no edge, or if it is not clear which column has the costs.
    pub fn with_costs_from(self, mut reader: impl Read, options: &Options) -> Result<Self> {
        self.with_costs_in(&input::text_of(&mut reader, options)?, options)
    }

    fn with_costs_in(self, text: &Text, options: &Options) -> Result<Self> {
        let changes = read_changes(&Split::new(text, self.names(), 2, options)?.sheet()?, options)?;
        let edges = self.as_graph();
        let mut forward = each_cost(edges.costs());
        let mut backward = each_cost(edges.backward_costs().unwrap_or(edges.costs()));

        let mut edges_between: HashMap<[u32; 2], Vec<(usize, bool)>> = HashMap::default();
        for edge in 0..edges.edges() {
            let (from, to) = edges.ends_of(edge).unwrap_or_default();
            let way_back = (edges.two_way().includes(edge) && from != to).then_some(([to, from], true));
            for (ends, is_backward) in [([from, to], false)].into_iter().chain(way_back) {
                if changes.contains_key(&ends) {
                    edges_between.entry(ends).or_default().push((edge, is_backward));
                }
            }
        }

        let mut in_order: Vec<_> = changes.iter().collect();
        in_order.sort_unstable_by_key(|(_, change)| change.line);
        for (&[from, to], Change { line, costs }) in in_order {
            let steps = edges_between.get(&[from, to]).map_or(&[][..], Vec::as_slice);
            let way = || format!("from {} to {}", self.names().shown(from as usize), self.names().shown(to as usize));
            ensure!(!steps.is_empty(), "line {line}: the graph has no edge {}", way());
            ensure!(
                costs.len() == steps.len() || costs.iter().all(|cost| *cost == costs[0]),
                "line {line}: there are {} costs {}, and the graph has {}",
                costs.len(),
                way(),
                counted(steps.len(), "such edge")
            );
            let changes_both_ways = edges.backward_costs().is_none() && !changes.contains_key(&[to, from]);
            for (&(edge, is_backward), &cost) in steps.iter().zip(costs.iter().cycle()) {
                if !is_backward || changes_both_ways {
                    forward[edge] = cost;
                }
                if is_backward || changes_both_ways || !edges.two_way().includes(edge) {
                    backward[edge] = cost;
                }
            }
        }

        let is_whole =
            forward.iter().chain(&backward).all(|cost| matches!(cost, Weight::Integer(_)) || *cost == Weight::NO_EDGE);
        let mut changed = edges.with_costs(column(&forward, is_whole))?;
        if (0..forward.len()).any(|edge| edges.two_way().includes(edge) && forward[edge] != backward[edge]) {
            changed = changed.with_backward_costs(column(&backward, is_whole))?;
        }
        Ok(self.with_edges(changed))
    }
}

fn read_changes(sheet: &Sheet, options: &Options) -> Result<Changes> {
    sheet.ensure_numbers_are_headed()?;
    let ends = sheet.end_columns()?;
    let others: Vec<usize> = (0..sheet.width).filter(|column| !ends.contains(column)).collect();
    let is_the_weight =
        |&column: &usize| options.weight.as_ref().is_some_and(|name| same_name(name, sheet.name(column)));
    let column = match (others.iter().copied().find(is_the_weight), &*others, &*sheet.number_columns(&ends)) {
        (Some(column), ..) | (None, &[column], _) | (None, _, &[column]) => column,
        (None, _, []) => bail!("each row must have a source, a target and a cost{TO_CLOSE}"),
        (None, _, several) => {
            let labels = listed(several.iter().map(|&column| quoted(sheet.name(column))));
            bail!("columns {labels} all hold numbers; keep one, or name it as the graph's weight is named")
        }
    };
    let closes = |cell: &str| options.is_missing(cell) || cell.eq_ignore_ascii_case("closed");
    if let Some(row) = sheet.body.iter().find(|row| row.cell(column).is_empty() && !closes("")) {
        bail!("line {}: the cost is empty{TO_CLOSE}", row.line);
    }
    let mut changes = Changes::default();
    for (row, cost) in sheet.body.iter().zip(sheet.numbers(&[column], &|cell| closes(cell).then_some(Weight::NO_EDGE))?)
    {
        ensure!(
            cost != Weight::Integer(-1) || options.is_literal("-1"),
            "line {}: -1 could be a cost, or close the edge; write inf to close it, or give -1 as literal",
            row.line
        );
        let cost = if options.is_open(cost) { cost } else { Weight::NO_EDGE };
        let nodes = [sheet.node(row, ends[0])? as u32, sheet.node(row, ends[1])? as u32];
        changes.entry(nodes).or_insert_with(|| Change { line: row.line, costs: Vec::new() }).costs.push(cost);
    }
    Ok(changes)
}

fn each_cost(costs: &Costs) -> Vec<Weight> {
    let weight = |edge| match costs.get(edge) {
        None => Weight::NO_EDGE,
        Some(Total::Integer(whole)) => Weight::Integer(whole as i64),
        Some(other) => Weight::from_f64(other.to_f64()),
    };
    (0..costs.len()).map(weight).collect()
}

fn column(costs: &[Weight], is_whole: bool) -> Costs {
    if !is_whole {
        return Vec::from_iter(costs.iter().map(|cost| cost.to_f64())).into();
    }
    Vec::from_iter(costs.iter().map(|&cost| if let Weight::Integer(whole) = cost { whole } else { i64::MAX })).into()
}
