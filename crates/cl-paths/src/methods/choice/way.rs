//! The ways to answer a job, and what each would take.

use crate::Queue;
use crate::estimate::Preparation;

/// A device of `None` is the host.
#[derive(Clone, Debug)]
pub(crate) enum Way {
    /// Dijkstra's method, from the origins or from the destinations.
    Forward,
    Backward,
    /// The same, from a batch of any origins, or of neighbours within a limit.
    Together,
    Nearby,
    Elimination {
        core: Option<Queue>,
        sweeps: Option<Queue>,
        work: Preparation,
    },
    FloydWarshall {
        device: Option<Queue>,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub(crate) way: Way,
    /// Wall times: before the first row, and for all rows.
    pub(crate) preparing: f64,
    pub(crate) rows: f64,
    /// One thread's time for one row.
    pub(crate) one_row: f64,
    /// The threads that are worth starting, and have room.
    pub(crate) threads: usize,
}

impl Choice {
    pub(crate) fn seconds(&self) -> f64 {
        self.preparing + self.rows
    }

    pub(crate) fn uses_a_device(&self) -> bool {
        matches!(
            self.way,
            Way::FloydWarshall { device: Some(_) }
                | Way::Elimination { core: Some(_), .. }
                | Way::Elimination { sweeps: Some(_), .. }
        )
    }
}

pub(super) fn fastest(choices: impl IntoIterator<Item = Option<Choice>>) -> Option<Choice> {
    choices.into_iter().flatten().min_by(|one, other| one.seconds().total_cmp(&other.seconds()))
}

pub(super) fn seconds(choice: &Option<Choice>) -> f64 {
    choice.as_ref().map_or(f64::INFINITY, Choice::seconds)
}
