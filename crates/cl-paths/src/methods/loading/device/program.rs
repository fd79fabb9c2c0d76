//! Choosing and building the backward sweep's kernels.

use cl_core::{Error, Fallback, Kernel, Limits, Program, Queue, Result, Source};

use super::moves::{BACK, CARRY, FIRST, FIRST_ROW, GOAL, KEPT, LAST, NOWHERE, PLACES, ROUND, ROW_BITS, STOP};
use crate::Options;
use crate::metric::counting::count::MOST_PLAIN;

const GROUP: usize = 64;
/// "No route" among whole lengths. Two of them can be added.
pub(super) const WHOLE_FAR: i32 = i32::MAX / 2;

/// The numbers that a sweep works in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Numbers {
    /// Lengths are `i32`, and not `f64`.
    pub(super) are_whole: bool,
    /// Counts are `Scaled`, and not `f64`.
    pub(super) are_scaled: bool,
    pub(super) has_demand: bool,
}

pub(super) struct Kernels {
    pub(super) variant: &'static str,
    pub(super) group: usize,
    /// The work-items that add up their loads through local memory.
    pub(super) sharers: usize,
    pub(super) begin: Kernel,
    pub(super) go_up: Kernel,
    pub(super) tour: Kernel,
    pub(super) add_parts: Kernel,
    pub(super) come_back: Kernel,
    pub(super) add_arcs_up: Kernel,
}

impl Kernels {
    /// The first variant that builds, or the one that is forced.
    pub(super) fn fit(queue: &Queue, forced: Option<&'static str>, numbers: Numbers) -> Result<(Self, Vec<Fallback>)> {
        queue.limits().require::<f64>()?;
        queue.fit_first(Options::variants(forced), |variant, limits| Self::build(queue, variant, limits, numbers))
    }

    fn build(queue: &Queue, variant: &'static str, limits: &Limits, numbers: Numbers) -> Result<Self> {
        let (group, is_local) = (limits.group_size(GROUP), variant != "plain");
        // A round's moves with their lengths and counts, and the loads with their strands.
        let local_bytes = (16 + 8 + 16) * ROUND + 8 * (PLACES + 1) * (group + 2);
        if is_local && local_bytes > limits.local_memory {
            return Err(Error::unsupported("the loads need more local memory"));
        }

        let source = Source::new(cl_kernels::paths::LOADS)
            .with_header(cl_kernels::PRELUDE)
            .with_flag("LOCAL", is_local)
            .with_flag("WHOLE", numbers.are_whole)
            .with_flag("SCALED", numbers.are_scaled)
            .with_flag("DEMAND", numbers.has_demand)
            .with_define("FAR", if numbers.are_whole { WHOLE_FAR.to_string() } else { "INFINITY".to_owned() })
            .with_define("MOST_PLAIN", format_args!("{MOST_PLAIN:e}"));
        let words = [
            ("GROUP", group as u32),
            ("ROUND", ROUND as u32),
            ("PLACES", PLACES as u32),
            ("CARRY", CARRY),
            ("NOWHERE", NOWHERE),
            ("FIRST_ROW", FIRST_ROW),
            ("ROW_BITS", ROW_BITS),
            ("BACK", BACK),
            ("FIRST", FIRST),
            ("LAST", LAST),
            ("KEPT", KEPT),
            ("GOAL", GOAL),
            ("STOP", STOP),
        ];
        let source =
            words.iter().fold(source, |source, (name, word)| source.with_define(name, format_args!("{word}u")));
        let program = Program::build(queue, &source)?;
        let kernel = |name| program.kernel(name, [group]);
        Ok(Self {
            variant,
            group,
            sharers: if is_local { group } else { 1 },
            begin: kernel("begin")?,
            go_up: kernel("go_up")?,
            tour: kernel("tour")?,
            add_parts: kernel("add_parts")?,
            come_back: kernel("come_back")?,
            add_arcs_up: kernel("add_arcs_up")?,
        })
    }
}
