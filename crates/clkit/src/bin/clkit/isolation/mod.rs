//! Runs cases in a child process, so that a driver's crash or hang costs one case.
//!
//! The parent never calls OpenCL. It writes one [`Request`] a line to the child, and reads [`Reply`] lines back.

mod child;
mod drivers;
mod parent;

use cl_suite::check::{DeviceSummary, Options, Outcome};
use cl_suite::{CaseId, Set};
use serde::{Deserialize, Serialize};

pub(crate) use child::serve;
pub(crate) use parent::{DriverFailure, Supervisor};

/// The hidden subcommand that the child runs.
pub(crate) const CHILD_COMMAND: &str = "check-worker";
/// Starts each reply, since drivers print to standard output too.
const REPLY_MARK: &str = "\u{1e}clkit ";

#[derive(Debug, Serialize, Deserialize)]
enum Request {
    Devices {
        selector: String,
    },
    /// In these two, no device is the host alone.
    Cases {
        device: Option<usize>,
        set: Set,
        filters: Vec<String>,
    },
    Run {
        device: Option<usize>,
        id: CaseId,
        options: Options,
    },
}

#[derive(Debug, Serialize, Deserialize)]
enum Reply {
    Devices(Vec<DeviceSummary>),
    /// The machine has none at all, for this reason.
    NoDevices(String),
    Cases(Vec<CaseId>),
    Outcome(Outcome),
    /// A burn-in is still going.
    Alive,
    WrongUsage(String),
    DriverFailed(String),
}
