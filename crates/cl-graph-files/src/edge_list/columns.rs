//! Which columns hold an edge's source, target and weight.

use std::collections::HashSet;

use super::header;
use super::layout::Layout;
use super::numbers::{is_amount, is_number, is_numeric};
use super::rows::Row;
use crate::error::{bail, ensure};
use crate::{Delimiter, Options, Result, quoted};

/// A message lists no more columns than this.
const MAX_LISTED: usize = 12;

pub(super) struct Columns {
    pub(super) source: usize,
    pub(super) target: usize,
    /// Without one, every edge costs 1.
    pub(super) weight: Option<usize>,
    pub(super) along: Option<usize>,
}

impl Layout<'_> {
    pub(super) fn choose_columns(&self, options: &Options) -> Result<Columns> {
        ensure!(
            !self.is_square_table(),
            "this is a square table with a column for each node; list one edge a row (from, to, cost), or save the \
             matrix as .npy"
        );
        let find = |flag, name: &Option<String>| name.as_ref().map(|name| self.find(flag, name)).transpose();
        let (source, target) = (find("--source", &options.source)?, find("--target", &options.target)?);
        let weight = find("--weight", &options.weight)?;
        let along = find("--along", &options.along)?;
        let given = [source, target, weight];
        for (index, column) in given.iter().enumerate().filter_map(|(index, column)| Some((index, (*column)?))) {
            ensure!(!given[..index].contains(&Some(column)), "{} is given two roles", self.label(column));
        }

        let mut free = self.in_use().filter(|&column| !given.contains(&Some(column)));
        let ends_are_default = source.is_none() && target.is_none();
        let (Some(source), Some(target)) = (source.or_else(|| free.next()), target.or_else(|| free.next())) else {
            let first = &self.sample[0];
            bail!(
                "line {}: an edge needs a source and a target, and this row has only {}; are the columns separated \
                 by commas, semicolons, tabs or spaces?",
                first.line,
                quoted(first.cells.join(" ").trim())
            );
        };
        let (source, target) = match self.ends_named_otherwise((source, target)) {
            Some(named) if ends_are_default && ![Some(named.0), Some(named.1)].contains(&weight) => {
                if self.are_plainly_the_ends(named, (source, target)) { named } else { (source, target) }
            }
            _ => (source, target),
        };
        let others: Vec<usize> =
            self.in_use().filter(|column| ![Some(source), Some(target), along].contains(&Some(*column))).collect();
        let weight = match weight {
            None if !options.unweighted => self.only_weight(&others)?,
            given => given,
        };
        ensure!(
            weight.is_some() || !options.zero_is_missing,
            "--zero-is-missing needs a column of weights, and none is being read"
        );
        Ok(Columns { source, target, weight, along })
    }

    /// The columns with anything in them. Unnamed ones before the header's first name are a data frame's row labels.
    fn in_use(&self) -> impl Iterator<Item = usize> {
        let first = (0..self.width).find(|&column| !self.name(column).is_empty()).unwrap_or(0);
        (first..self.width).filter(|&column| !self.name(column).is_empty() || self.example(column).is_some())
    }

    fn name(&self, column: usize) -> &str {
        self.header.as_ref().map_or("", |header| header.cell(column))
    }

    fn example(&self, column: usize) -> Option<&str> {
        self.sample.iter().map(|row| row.cell(column)).find(|cell| !cell.is_empty())
    }

    /// A column for a message: `"time" (column 4)`, or `column 4`.
    pub(super) fn label(&self, column: usize) -> String {
        match self.name(column) {
            "" => format!("column {}", column + 1),
            name => format!("{} (column {})", quoted(name), column + 1),
        }
    }

    fn list(&self, columns: &[usize]) -> String {
        let labels: Vec<String> = columns.iter().take(MAX_LISTED).map(|&column| self.label(column)).collect();
        labels.join(", ") + if columns.len() > MAX_LISTED { ", ..." } else { "" }
    }

    fn find(&self, flag: &str, name: &str) -> Result<usize> {
        let all: Vec<usize> = (0..self.width).collect();
        let is_named = |&column: &usize| !self.name(column).is_empty() && header::same_name(self.name(column), name);
        let named: Vec<usize> = all.iter().copied().filter(is_named).collect();
        match (named.as_slice(), name.parse::<usize>()) {
            (&[column], _) => Ok(column),
            (_, Ok(position)) if (1..=self.width).contains(&position) => Ok(position - 1),
            ([], Ok(_)) => bail!("{flag} {name}: the columns are numbered from 1 to {}", self.width),
            ([], _) if self.header.as_ref().is_none_or(|header| header.cells.is_empty()) => {
                bail!("{flag} {name}: no header names the columns, so give a position from 1 to {}", self.width)
            }
            ([], _) => bail!("{flag} {name}: no such column; there are {}", self.list(&all)),
            _ => bail!("{flag} {name}: that could be {}; give a position", self.list(&named)),
        }
    }

    /// The columns that the header calls the source and the target, unless `ends` are among such pairs.
    fn ends_named_otherwise(&self, ends: (usize, usize)) -> Option<(usize, usize)> {
        let named = header::named_ends(self.header.as_ref()?);
        named.first().copied().filter(|_| !named.contains(&ends))
    }

    /// Whether the first two columns cannot be the ends, as in `id,from,to`, where taking them would give nonsense.
    /// In `stop,next,valid_from,valid_to` they can.
    fn are_plainly_the_ends(&self, named: (usize, usize), first_two: (usize, usize)) -> bool {
        named.0.min(named.1) <= first_two.1 || (self.share_a_node(named) && !self.share_a_node(first_two))
    }

    /// The columns that are more likely the ends than `ends`, by the header's words or by the names in them.
    pub(super) fn likelier_ends(&self, ends: (usize, usize)) -> Option<(usize, usize)> {
        let next = (ends.1, ends.1 + 1);
        let has_names = self.example(next.1).is_some() && !is_numeric(&self.sample, next.1);
        self.ends_named_otherwise(ends)
            .or((has_names && !self.share_a_node(ends) && self.share_a_node(next)).then_some(next))
    }

    fn share_a_node(&self, (source, target): (usize, usize)) -> bool {
        let sources: HashSet<&str> = self.sample.iter().map(|row| row.cell(source)).collect();
        self.sample.iter().any(|row| sources.contains(row.cell(target)))
    }

    /// The one column of numbers among `others`, or none if they are plainly no costs.
    fn only_weight(&self, others: &[usize]) -> Result<Option<usize>> {
        let numeric: Vec<usize> = others.iter().copied().filter(|&column| is_numeric(&self.sample, column)).collect();
        match *numeric {
            [] => {
                // A column that is empty, or has cells such as "3 min", was meant as costs: its cells get their errors.
                let was_meant = |&column: &usize| {
                    self.example(column).is_none()
                        || self
                            .sample
                            .iter()
                            .map(|row| row.cell(column))
                            .any(|cell| is_amount(cell) || cell.parse::<f64>().is_ok())
                };
                Ok(others.iter().copied().find(was_meant))
            }
            [weight] => {
                ensure!(
                    self.delimiter != Delimiter::Space || self.header.is_some() || weight == others[0],
                    "line {}: words come between the second column and the weight; put names with spaces in double \
                     quotes, or pass --weight {}",
                    self.sample[0].line,
                    weight + 1
                );
                Ok(Some(weight))
            }
            _ => bail!(
                "several columns could be the weight: {}; choose one with --weight, or pass --unweighted",
                self.list(&numeric)
            ),
        }
    }

    /// Whether the first row has the names that start the others, in order.
    fn is_square_table(&self) -> bool {
        let rows: Vec<&Row> = self.header.iter().chain(&self.sample).collect();
        let heads_a_column =
            |index: usize| !rows[index].cell(0).is_empty() && rows[index].cell(0) == rows[0].cell(index);
        // Three edges of numbered nodes can look like this by chance, but their first row has a number at its end.
        let named = self.header.is_some() || !rows[0].cells.last().is_some_and(|cell| is_number(cell));
        named && rows.len() > 2 && (1..rows.len()).all(heads_a_column)
    }

    /// The columns' roles, for the user to check.
    pub(super) fn describe(&self, columns: &Columns) -> String {
        let Columns { source, target, weight, along } = *columns;
        let cost = weight.map_or("every edge costs 1".to_owned(), |column| format!("weight {}", self.label(column)));
        let others: Vec<usize> = self
            .in_use()
            .filter(|&column| ![Some(source), Some(target), weight, along].contains(&Some(column)))
            .collect();
        let ignored = if others.is_empty() { String::new() } else { format!("; ignored: {}", self.list(&others)) };
        format!("columns: from {} to {}, {cost}{ignored}", self.label(source), self.label(target))
    }
}
