//! What the kernels report, and the errors that it means.

use cl_core::{Buffer, Event, Queue, Source};

use crate::{Error, NO_PREDECESSOR, Result};

/// The places of the status words. Each starts as [`NO_NODE`], and kernels only lower it.
const INVALID_ROW: usize = 0;
const NEGATIVE_PIVOT: usize = 1;
const NEGATIVE_DIAGONAL: usize = 2;
const OVERFLOW_ROW: usize = 3;
const UNROUTED_ROW: usize = 4;
/// The size of the most negative float distance.
const DEEPEST: usize = 5;
/// Counts down as lists of edges are placed.
const EDGES_LEFT: usize = 6;
/// From here on, a word for each row names its faulty column.
const FAULTY_COLUMNS: usize = 7;
const NO_NODE: u32 = NO_PREDECESSOR;

pub(crate) fn with_defines(source: Source) -> Source {
    source
        .with_define("INVALID_ROW", INVALID_ROW)
        .with_define("NEGATIVE_PIVOT", NEGATIVE_PIVOT)
        .with_define("NEGATIVE_DIAGONAL", NEGATIVE_DIAGONAL)
        .with_define("OVERFLOW_ROW", OVERFLOW_ROW)
        .with_define("UNROUTED_ROW", UNROUTED_ROW)
        .with_define("DEEPEST", DEEPEST)
        .with_define("EDGES_LEFT", EDGES_LEFT)
        .with_define("FAULTY_COLUMNS", FAULTY_COLUMNS)
        .with_define("NO_NODE", format_args!("{NO_NODE}u"))
}

/// Status words with nothing to report.
pub(crate) fn allocate(queue: &Queue, nodes: usize) -> Result<Buffer<u32>> {
    Ok(Buffer::filled(queue, FAULTY_COLUMNS + nodes, NO_NODE)?)
}

/// A solve that has been enqueued. Only [`wait`](Self::wait) tells whether its results are valid.
#[derive(Debug)]
#[must_use = "a negative cycle or an overflow is reported only by `wait`"]
pub struct Pending {
    pub(crate) event: Event,
    pub(crate) status: Buffer<u32>,
    pub(crate) weight_type: &'static str,
}

impl Pending {
    /// Blocks until the solve is done, and reports what was wrong with the graph, if anything. After an error the
    /// matrices hold nothing of use. The event gives the solve's time on the device.
    pub fn wait(self) -> Result<Event> {
        self.event.wait()?;
        let words = self.status.view(..FAULTY_COLUMNS)?.to_vec()?;
        let node = |word: usize| Some(words[word]).filter(|&node| node != NO_NODE).map(|node| node as usize);
        let column = |row: usize| -> Result<usize> {
            Ok(self.status.view(FAULTY_COLUMNS + row..=FAULTY_COLUMNS + row)?.to_vec()?[0] as usize)
        };
        if let Some(from) = node(INVALID_ROW) {
            return Err(Error::InvalidWeight { from, to: column(from)? });
        }
        if let Some(node) = node(NEGATIVE_PIVOT).or(node(NEGATIVE_DIAGONAL)) {
            return Err(Error::NegativeCycleThrough { node });
        }
        if let Some(from) = node(OVERFLOW_ROW) {
            return Err(Error::Overflow { from, to: column(from)?, weight_type: self.weight_type });
        }
        node(UNROUTED_ROW).map_or(Ok(self.event), |from| Err(Error::RouteLost { from }))
    }
}
