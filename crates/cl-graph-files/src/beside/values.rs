//! A table of values at nodes.

use std::io::Read;

use super::sheet::Split;
use crate::cells::numbers::split_unit;
use crate::error::{bail, ensure};
use crate::text::Text;
use crate::{Names, Options, Result, Weight, input, quoted};

/// Values at a graph's nodes, such as the jobs and the shops at each.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeValues {
    columns: Vec<String>,
    values: Vec<f64>,
}

impl NodeValues {
    /// What the file calls each column.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// A row for each of the graph's nodes, with a value for each column.
    pub fn values(&self) -> &[f64] {
        &self.values
    }
}

/// Reads rows of a node and its values, which are all the other columns of numbers but for ids.
///
/// Rows of one node add up, and a node with no row has zeros. A list of nodes alone gives each of them a 1.
///
/// # Errors
/// If a name is no node, or a value is no finite number.
pub fn read_values(mut reader: impl Read, names: &Names, options: &Options) -> Result<NodeValues> {
    values_in(&input::text_of(&mut reader, options)?, names, options)
}

fn values_in(text: &Text, names: &Names, options: &Options) -> Result<NodeValues> {
    let split = Split::new(text, names, 1, options)?;
    let sheet = split.sheet()?;
    sheet.ensure_numbers_are_headed()?;
    let node_column = sheet.node_column();
    let nodes = sheet.body.iter().map(|row| sheet.node(row, node_column)).collect::<Result<Vec<_>>>()?;
    let mut columns = Vec::new();
    for column in sheet.number_columns(&[node_column]) {
        let name = Some(sheet.name(column)).filter(|name| !name.is_empty());
        let name = name.map_or_else(|| format!("column {}", column + 1), str::to_owned);
        columns.push((name, sheet.amounts(column)?));
    }
    if columns.is_empty() {
        let first = &sheet.body[0];
        let mut others = (0..sheet.width).filter(|&column| column != node_column).map(|column| first.cell(column));
        if let Some(cell) = others.find(|cell| split_unit(cell).is_some()) {
            bail!("line {}: the value {} is not a number", first.line, quoted(cell));
        }
        columns.push(("count".to_owned(), vec![Weight::ONE; nodes.len()]));
    }

    let mut values = cl_graph::memory::zeroed(names.count().saturating_mul(columns.len()))?;
    for (column, (_, numbers)) in columns.iter().enumerate() {
        for ((node, number), row) in nodes.iter().zip(numbers).zip(sheet.body) {
            ensure!(number.to_f64().is_finite(), "line {}: a value must be finite", row.line);
            values[node * columns.len() + column] += number.to_f64();
        }
    }
    Ok(NodeValues { columns: columns.into_iter().map(|(name, _)| name).collect(), values })
}
