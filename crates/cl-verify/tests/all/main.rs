//! Tests of the public API, in one binary so that they link once.

mod compare;
mod corpus;
mod fp8;
mod guard;
mod hadamard;
mod hints;
mod narrow;
mod paths;
mod random;
mod references;
mod roads;
mod tolerances;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() }
}
