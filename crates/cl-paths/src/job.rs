//! A query, checked against its network.

use crate::model::{Model, check_nodes};
use crate::progress::Meter;
use crate::{Error, Method, NumberType, Place, Query, Result, Total};

pub(crate) struct Job<'a> {
    pub(crate) model: &'a Model,
    pub(crate) sources: Vec<u32>,
    pub(crate) targets: Vec<u32>,
    /// How often each of the model's nodes is among the targets.
    pub(crate) columns_of: Vec<u32>,
    pub(crate) distinct_targets: usize,
    pub(crate) limit: Option<Total>,
    /// The type of the table's cells; `None` where only statistics are wanted.
    pub(crate) cell_type: Option<NumberType>,
    pub(crate) predecessors: bool,
    pub(crate) method: Method,
    pub(crate) place: Place,
    pub(crate) meter: Meter<'a>,
}

impl<'a> Job<'a> {
    pub(crate) fn new(model: &'a Model, query: &Query<'a>, cell_type: Option<NumberType>) -> Result<Self> {
        let nodes = model.input.nodes;
        let chosen = |listed: Option<&[usize]>| match listed {
            Some(listed) => check_nodes(listed, nodes),
            None => Ok((0..nodes as u32).collect()),
        };
        if query.limit.is_some_and(|limit| limit.to_f64().is_nan()) {
            return Err(Error::invalid("the limit is NaN"));
        }
        if let Some(cell_type) = cell_type.filter(|cell_type| !cell_type.is_float() && !model.is_whole()) {
            return Err(Error::invalid(format!(
                "distances in {} need a table of floats, not of {cell_type}",
                model.number_type()
            )));
        }
        let targets = chosen(query.targets)?;
        let mut columns_of = vec![0u32; model.nodes()];
        targets.iter().for_each(|&target| columns_of[target as usize] = columns_of[target as usize].saturating_add(1));
        Ok(Self {
            model,
            sources: chosen(query.sources)?,
            distinct_targets: columns_of.iter().filter(|&&columns| columns > 0).count(),
            targets,
            columns_of,
            limit: query.limit.filter(|limit| limit.to_f64() < f64::INFINITY),
            cell_type,
            predecessors: query.predecessors && cell_type.is_some(),
            method: query.method,
            place: query.place,
            meter: Meter::new(query.progress),
        })
    }

    /// Reports that `rows` more rows are done, and fails if the caller has cancelled.
    pub(crate) fn count_rows(&self, rows: usize) -> Result<()> {
        self.meter.advance(rows as f64 / self.sources.len().max(1) as f64)
    }
}
