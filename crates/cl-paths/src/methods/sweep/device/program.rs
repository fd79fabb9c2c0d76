//! Choosing and building the sweep's kernels.

use cl_core::{Error, Fallback, Kernel, Limits, Program, Queue, Result, Source};

use super::schedule::{COUNTED, FROM_SLOT, LAST, NO_ROW, NO_SLOT, SLOT_SHIFT};
use crate::Options;
use crate::methods::sweep::lanes::PlainLane;

/// The bytes that a work-item loads at once.
const VECTOR_BYTES: usize = 16;
const GROUP: usize = 64;
/// More slots spare global memory, and let fewer groups run at once.
const MOST_SLOTS: usize = 12;
const LEAST_SLOTS: usize = 2;
/// The sums of a batch's segments come back in this many parts, so that enough work-items add them up.
pub(super) const PARTS: usize = 8;

/// The tuning numbers of a build.
#[derive(Clone, Copy, Debug)]
pub(super) struct Recipe {
    pub(super) variant: &'static str,
    pub(super) group: usize,
    pub(super) lanes: usize,
    pub(super) slots: usize,
    pub(super) sums: SumType,
}

/// The type that the kernels sum lengths in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SumType {
    Whole,
    /// Whole numbers in `double` lanes, whose sum over many segments might be rounded, so those are added as integers.
    WholeInDouble,
    Double,
    /// On a device with no `double`.
    Float,
}

impl Recipe {
    fn new<L: PlainLane>(variant: &'static str, limits: &Limits, whole: bool) -> Result<Self> {
        limits.require::<L>()?;
        let group = limits.group_size(GROUP);
        // One vector's worth of local memory holds the moves in hand.
        let room = (limits.local_memory / (group * VECTOR_BYTES)).saturating_sub(1).min(MOST_SLOTS);
        if variant == "slots" && room < LEAST_SLOTS {
            return Err(Error::unsupported("the slots need more local memory"));
        }
        let sums = match (L::TYPE.is_float(), whole, limits.f64) {
            (false, ..) => SumType::Whole,
            (true, true, _) => SumType::WholeInDouble,
            (true, false, true) => SumType::Double,
            (true, false, false) => SumType::Float,
        };
        let slots = if variant == "slots" { room } else { 0 };
        Ok(Self { variant, group, lanes: VECTOR_BYTES / size_of::<L>(), slots, sums })
    }

    /// The origins that one work-group sweeps.
    pub(super) fn tile(&self) -> usize {
        self.group * self.lanes
    }

    fn source<L: PlainLane>(&self, summing: bool) -> Source {
        let sum = match self.sums {
            SumType::Whole | SumType::WholeInDouble => "ulong",
            SumType::Double => "double",
            SumType::Float => "float",
        };
        let far = if L::TYPE.is_float() { "INFINITY".to_owned() } else { format!("{}u", L::FAR) };
        let source = Source::new(cl_kernels::paths::SWEEP)
            .with_header(cl_kernels::PRELUDE)
            .with_define("T", L::CL_TYPE)
            .with_define("SUM", sum)
            .with_define("FAR", far)
            .with_flag("FLOATING", L::TYPE.is_float())
            .with_flag("DOUBLES", matches!(self.sums, SumType::Double | SumType::WholeInDouble))
            .with_flag("SUMMING", summing);
        let sizes = [("GROUP", self.group), ("LANES", self.lanes), ("SLOTS", self.slots), ("PARTS", PARTS)];
        let bits = [
            ("FROM_SLOT", FROM_SLOT),
            ("NO_ROW", NO_ROW),
            ("SLOT_SHIFT", SLOT_SHIFT),
            ("NO_SLOT", NO_SLOT),
            ("COUNTED", COUNTED),
            ("LAST", LAST),
        ];
        let source = sizes.iter().fold(source, |source, (name, size)| source.with_define(name, size));
        bits.iter().fold(source, |source, (name, bits)| source.with_define(name, format_args!("{bits}u")))
    }
}

pub(super) struct Kernels {
    pub(super) cross_core: Kernel,
    pub(super) fall: Kernel,
    /// `add_segments` for statistics, or `gather_columns` for a table.
    pub(super) collect: Kernel,
}

impl Kernels {
    pub(super) fn build<L: PlainLane>(queue: &Queue, recipe: &Recipe, summing: bool) -> Result<Self> {
        let program = Program::build(queue, &recipe.source::<L>(summing))?;
        let kernel = |name| program.kernel(name, [recipe.group]);
        let collect = kernel(if summing { "add_segments" } else { "gather_columns" })?;
        Ok(Self { cross_core: kernel("cross_core")?, fall: kernel("fall")?, collect })
    }
}

/// The first variant that builds, or the one that is forced.
pub(super) fn fit<L: PlainLane>(
    queue: &Queue,
    forced: Option<&'static str>,
    whole: bool,
    summing: bool,
) -> Result<(Recipe, Vec<Fallback>)> {
    queue.fit_first(Options::variants(forced), |variant, limits| {
        let recipe = Recipe::new::<L>(variant, limits, whole)?;
        Kernels::build::<L>(queue, &recipe, summing).map(|_| recipe)
    })
}
