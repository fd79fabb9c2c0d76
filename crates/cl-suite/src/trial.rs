//! What an algorithm's file supplies.

use std::cell::Cell;
use std::time::Duration;

use cl_core::{Fallback, Queue};
use cl_verify::Comparison;

use crate::operand::Audit;
use crate::problem::{Problem, Result};
use crate::{CaseId, Set};

pub(crate) struct Algorithm {
    /// The first part of its ids.
    pub(crate) name: &'static str,
    /// The options that it takes beside the common ones.
    pub(crate) options: &'static [&'static str],
    /// The ids that it adds to a set, on this device.
    pub(crate) cases: fn(Set, &Queue) -> Vec<String>,
    pub(crate) work: fn(&CaseId) -> Work,
    /// Builds the plan, then the operands.
    pub(crate) prepare: fn(&Setup) -> Result<Box<dyn Trial>>,
}

/// What one run does, which its rate is counted in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Work {
    /// Bytes read plus bytes written.
    Bytes(f64),
    /// Add-and-min updates.
    Updates(f64),
}

/// What a rate counts each second.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Unit {
    /// See [`Work::Bytes`].
    #[serde(rename = "bytes/s")]
    Bytes,
    /// See [`Work::Updates`].
    #[serde(rename = "updates/s")]
    Updates,
}

impl Work {
    /// The rate of doing this in `seconds`; `None` where no time was measured.
    pub(crate) fn rate(self, seconds: f64) -> Option<(f64, Unit)> {
        let (amount, unit) = match self {
            Self::Bytes(bytes) => (bytes, Unit::Bytes),
            Self::Updates(updates) => (updates, Unit::Updates),
        };
        (seconds > 0.0).then_some((amount / seconds, unit))
    }
}

/// One prepared case. The runner poisons and restores the operands, checks their borders, and checks that inputs stay
/// as they were.
pub(crate) trait Trial {
    /// The kernel variant that the plan chose.
    fn variant(&self) -> &'static str;

    /// The variants that the plan passed over, as they stand after a run.
    fn fallbacks(&self) -> Vec<Fallback> {
        Vec::new()
    }

    fn operands(&mut self) -> Vec<&mut dyn Audit>;

    /// Runs once, waits, and returns the device time. For a `host` case the runner takes the wall time instead.
    fn run(&mut self) -> Result<Duration>;

    /// Holds the operands' results against the reference, and returns the error that it measured.
    fn verify(&self) -> Result<f64>;

    /// How many runs `check` times, after one that it does not.
    fn timed_runs(&self) -> usize {
        1
    }
}

pub(crate) struct Setup<'a> {
    pub(crate) id: &'a CaseId,
    pub(crate) queue: Queue,
    pub(crate) seed: u64,
    /// The most that the operands may take, whatever the device has.
    pub(crate) most_bytes: u128,
    pub(crate) operands_made: Cell<usize>,
}

impl Setup<'_> {
    /// The variant to force, if any.
    pub(crate) fn kernel(&self) -> Option<&str> {
        self.id.text_of("kernel")
    }

    pub(crate) fn on_host(&self) -> bool {
        self.id.has("host")
    }

    /// A seed for the case's `input`th input.
    pub(crate) fn seed_for(&self, input: u64) -> u64 {
        self.seed.wrapping_mul(16).wrapping_add(input)
    }

    /// Refuses arrays that cannot be held, before time is spent on making them. `lens` has each operand's length.
    pub(crate) fn require_room<T>(&self, lens: &[usize]) -> Result<()> {
        let bytes = lens.iter().map(|&len| len as u128 * size_of::<T>() as u128);
        let (largest, total) = (bytes.clone().max().unwrap_or_default(), bytes.sum::<u128>());
        if total > self.most_bytes {
            return Err(Problem::Unsupported(format!("it needs {total} bytes, and {} are allowed", self.most_bytes)));
        }
        let limits = self.queue.device().limits();
        let needs = [("its largest array", largest, limits.max_allocation), ("it", total, limits.global_memory)];
        if let Some(&(what, needed, allowed)) = needs.iter().find(|need| !self.on_host() && need.1 > need.2.into()) {
            return Err(cl_core::Error::too_large(what, needed, allowed).into());
        }
        // The operands and the copies that they are held against. Reserving the memory does not touch it.
        let on_host = total * if self.on_host() || limits.shares_host_memory { 2 } else { 1 };
        let reserved =
            std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(on_host.try_into().unwrap_or(usize::MAX));
        reserved.map_err(|_| Problem::Unsupported(format!("it needs {on_host} bytes, which the host does not have")))
    }
}

/// The comparison if it passed, and otherwise its diagnosis.
pub(crate) fn passing(comparison: Comparison) -> Result<Comparison> {
    if comparison.passed() { Ok(comparison) } else { Err(Problem::wrong(comparison)) }
}

/// Calls `prepare::<T>(setup)` with the listed type that the case's id names.
macro_rules! for_element {
    ($prepare:ident($setup:expr): $($element:ident),+) => {
        match $setup.id.element() {
            $(stringify!($element) => $prepare::<$element>($setup),)+
            _ => Err($setup.id.invalid(concat!("the type must be one of", $(" ", stringify!($element)),+))),
        }
    };
}
pub(crate) use for_element;
