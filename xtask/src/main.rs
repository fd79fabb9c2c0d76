//! Runs, tests, lints and packages the workspace (internal).

fn main() {}
