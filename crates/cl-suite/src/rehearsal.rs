//! Building every program of the suite, with no regard for results, so that a driver can collect them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cl_core::{Program, Queue, Source};

use crate::bench::Ceilings;
use crate::catalogue::{listed, narrowed};
use crate::problem::Result;
use crate::{Case, DEFAULT_SEED, Set};

/// A larger case builds its plan, but makes no operands and does not run.
const MOST_BYTES: u128 = 40 << 20;

/// Builds the plan of every case that matches `filters`, in any set, and runs the small ones once, since some kernels
/// are built on first use. Cases that force a kernel come last. `announce` gets each id before its case starts.
pub fn rehearse(queue: &Queue, filters: &[String], mut announce: impl FnMut(&str)) -> Result<()> {
    let mut ids = narrowed(listed(&[Set::Quick, Set::Bench, Set::Full, Set::Sanitize], queue)?, filters)?;
    ids.retain(|id| !id.has("host-code"));
    ids.sort_by_key(|id| id.has("kernel"));
    for id in ids {
        announce(id.as_str());
        // On a driver that runs no kernel, a case may end in any way.
        let run = || Case::prepare_within(&id, Some(queue), DEFAULT_SEED, MOST_BYTES)?.run();
        let _ = catch_unwind(AssertUnwindSafe(run));
    }
    if filters.is_empty() {
        announce("ceilings");
        Ceilings::build_kernels(queue)?;
        // Only launches through CUDA use it.
        announce("signs");
        Program::build(queue, &Source::new(cl_kernels::fwht::PACK_SIGNS))?;
    }
    Ok(())
}
