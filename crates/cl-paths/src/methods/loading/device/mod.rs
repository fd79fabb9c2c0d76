//! The backward sweep on a device, with a work-item for each origin.

mod moves;
mod pipeline;
mod program;

use cl_graph::{Adjacency, memory};

use self::pipeline::Pipeline;
use self::program::{Numbers, WHOLE_FAR};
use super::tally::Tally;
use super::tour::{Batch, Tour, rows_by_rank};
use super::trips::Trips;
use crate::methods::job::Job;
use crate::metric::counting::shortcuts::Shortcuts;
use crate::{Approach, Queue, Result};

/// The tally has a load for each arc.
pub(super) fn load(
    job: &Job<'_>,
    trips: &Trips<'_>,
    shortcuts: &Shortcuts,
    limit: f64,
    queue: &Queue,
) -> Result<(Tally, Approach)> {
    let (rows, mut tour) = (rows_by_rank(shortcuts, trips)?, Tour::new(shortcuts)?);
    tour.plan(shortcuts, trips, &trips.columns)?;
    let mut numbers = Numbers {
        are_whole: longest_climb(&shortcuts.up)? + longest_climb(&shortcuts.down)? < WHOLE_FAR.into()
            && program::tune("WHOLE", 1) == 1,
        are_scaled: !shortcuts.has_plain_counts(),
        has_demand: !trips.are_one_each(),
    };
    let mut left = Batch { shortcuts, trips, rows: &rows };
    let mut pipeline = Pipeline::new(job, left, &tour, numbers, queue)?;
    let mut tally = Tally::new(shortcuts.arcs(), job.weights.nodes(), trips)?;
    while !left.rows.is_empty() {
        let (now, later) = left.rows.split_at(pipeline.origins.min(left.rows.len()));
        let share = now.len() as f64 / rows.len() as f64;
        if pipeline.load(job, Batch { rows: now, ..left }, &tour, (limit, share), &mut tally)? {
            left.rows = later;
        } else if std::mem::replace(&mut numbers.are_scaled, true) {
            return Err(cl_core::Error::unsupported("the device has miscounted the routes").into());
        } else {
            drop(pipeline);
            pipeline = Pipeline::new(job, left, &tour, numbers, queue)?;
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
