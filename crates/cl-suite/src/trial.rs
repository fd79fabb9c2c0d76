//! What an algorithm's file supplies.

use std::time::Duration;

use cl_core::{Fallback, Queue};
use cl_verify::Comparison;

use crate::operand::Audit;
use crate::problem::{Problem, Result};
use crate::setup::Setup;
use crate::{CaseId, Set, Work};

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
