//! The backward sweep on a device, with a work-item for each origin.

mod moves;
mod pipeline;
mod program;

use cl_graph::{Adjacency, memory};

use self::pipeline::Pipeline;
use self::program::{Numbers, WHOLE_FAR};
use super::sweep::BackwardSweep;
use super::tally::Tally;
use super::tour::Tour;
use crate::{Approach, Queue, Result};

pub(super) fn load(sweep: BackwardSweep<'_>, queue: &Queue) -> Result<(Tally, Approach)> {
    let BackwardSweep { trips, shortcuts, routes, .. } = sweep;
    let (rows, tour) = (sweep.rows_by_rank()?, Tour::new(sweep, &trips.columns)?);
    let mut numbers = Numbers {
        are_whole: longest_climb(&shortcuts.up)? + longest_climb(&shortcuts.down)? < WHOLE_FAR.into(),
        are_scaled: !routes.are_plain(),
        has_demand: !trips.are_one_each(),
    };
    let mut pipeline = Pipeline::new(sweep, &tour, numbers, queue)?;
    let (mut tally, mut left) = (sweep.new_tally()?, &rows[..]);
    while !left.is_empty() {
        let (batch, later) = left.split_at(pipeline.origins.min(left.len()));
        if pipeline.load(batch, &mut tally)? {
            left = later;
        } else if std::mem::replace(&mut numbers.are_scaled, true) {
            return Err(cl_core::Error::unsupported("the device has miscounted the routes").into());
        } else {
            drop(pipeline);
            pipeline = Pipeline::new(sweep, &tour, numbers, queue)?;
        }
    }
    Ok((tally, pipeline.approach))
}

/// The length of the longest way along a hierarchy's arcs of one direction.
fn longest_climb(arcs: &Adjacency<f64>) -> Result<f64> {
    let mut longest: Vec<f64> = memory::reserved(arcs.nodes())?;
    for rank in 0..arcs.nodes() as u32 {
        longest.push(arcs.edges_from(rank).map(|(above, length)| longest[above as usize] + length).fold(0.0, f64::max));
    }
    Ok(longest.into_iter().fold(0.0, f64::max))
}
