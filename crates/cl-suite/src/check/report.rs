use std::fmt;

use cl_core::{Device, DeviceKind};
use serde::{Deserialize, Serialize};

use super::{Options, Outcome, Status};
use crate::clock;
use crate::text::{self, cell};

/// What a report says of a device.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DeviceSummary {
    /// Its index in `clkit devices`.
    pub index: usize,
    /// Its name.
    pub name: String,
    /// `gpu`, `cpu` or `other`.
    pub kind: String,
    /// Its runtime.
    pub platform: String,
    /// That runtime's version.
    pub driver_version: String,
}

impl DeviceSummary {
    /// What stands in for a device where there is none, and only the host's own code is checked.
    pub fn of_the_host() -> Self {
        Self {
            index: 0,
            name: "the host's own code".to_owned(),
            kind: DeviceKind::Cpu.to_string(),
            platform: "no OpenCL".to_owned(),
            driver_version: "none".to_owned(),
        }
    }

    /// The summary of `device`.
    pub fn of(device: &Device) -> Self {
        Self {
            index: device.index(),
            name: device.name().to_owned(),
            kind: device.kind().to_string(),
            platform: device.info().platform.clone(),
            driver_version: device.info().driver_version.clone(),
        }
    }
}

impl fmt::Display for DeviceSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { index, name, kind, platform, driver_version } = self;
        write!(f, "Device {index}: {name} ({kind}, {platform}, driver {driver_version})")
    }
}

#[derive(Debug, Serialize)]
pub(super) struct Row {
    #[serde(flatten)]
    pub(super) outcome: Outcome,
    device: String,
    pub(super) device_index: usize,
    /// The command that repeats a failure.
    pub(super) repeat: Option<String>,
}

/// The outcomes of a check, on one device or several. It prints as a table, and serialises as the command's JSON.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    passed: usize,
    /// Crashes and time-outs count here too.
    failed: usize,
    unsupported: usize,
    seed: u64,
    pub(super) devices: Vec<DeviceSummary>,
    pub(super) cases: Vec<Row>,
}

impl Report {
    /// An empty report of a run with `options`.
    pub fn new(options: &Options) -> Self {
        Self { seed: options.seed, ..Self::default() }
    }

    /// Adds a case's outcome on `device`.
    pub fn add(&mut self, device: &DeviceSummary, outcome: Outcome) {
        *match outcome.status {
            Status::Passed => &mut self.passed,
            Status::Unsupported => &mut self.unsupported,
            _ => &mut self.failed,
        } += 1;
        if !self.devices.contains(device) {
            self.devices.push(device.clone());
        }
        let repeat = outcome.status.is_failure().then(|| self.repeat_command(device, &outcome));
        self.cases.push(Row { outcome, device: device.name.clone(), device_index: device.index, repeat });
    }

    /// Adds the failure to find a device. It has no command to repeat it, since that would name another device.
    pub fn add_missing_device(&mut self, message: String) {
        let outcome = Outcome::stopped("find the device", Status::Failed, message, std::time::Duration::ZERO);
        self.add(&DeviceSummary::of_the_host(), outcome);
        self.cases.last_mut().expect("it was just added").repeat = None;
    }

    /// Whether it has no outcome.
    pub fn is_empty(&self) -> bool {
        self.cases.is_empty()
    }

    /// Whether something ran, and nothing failed.
    pub fn succeeded(&self) -> bool {
        self.passed > 0 && self.failed == 0
    }

    fn repeat_command(&self, device: &DeviceSummary, outcome: &Outcome) -> String {
        // A failure to open the device has no case of its own.
        let case = outcome.id.parse::<crate::CaseId>().map(|id| format!(" {id}")).unwrap_or_default();
        let runs = if outcome.runs > 1 { format!(" --repeat {}", outcome.runs) } else { String::new() };
        format!("clkit check{case} --device {} --seed {}{runs}", device.index, self.seed)
    }

    fn table(&self) -> String {
        let header = ["device", "case", "verdict", "error", "set-up", "kernel", "total", "rate", "runs"];
        let first = usize::from(self.devices.len() < 2);
        let shown = first..header.len() - usize::from(self.cases.iter().all(|row| row.outcome.runs < 2));
        let rows = self.cases.iter().map(|Row { outcome, device_index, .. }| {
            let cells = [
                device_index.to_string(),
                outcome.id.clone(),
                outcome.status.words().to_owned(),
                cell(outcome.error, |error| if error == 0.0 { "0".to_owned() } else { format!("{error:.1e}") }),
                cell(outcome.setup_seconds, text::time),
                cell(outcome.kernel_seconds, text::time),
                text::time(outcome.total_seconds),
                cell(outcome.rate.zip(outcome.unit), |(rate, unit)| text::rate(rate, unit)),
                outcome.runs.to_string(),
            ];
            cells[shown.clone()].to_vec()
        });
        text::table(&header[shown.clone()], 3 - first, rows)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for device in &self.devices {
            writeln!(f, "{device}")?;
        }
        writeln!(f, "\n{}\n", self.table())?;
        let fallbacks = self.cases.iter().map(|Row { outcome, device_index, .. }| {
            (format!("{} on device {device_index}", outcome.id), &outcome.fallbacks)
        });
        for note in text::fallback_notes(fallbacks) {
            writeln!(f, "{note}\n")?;
        }
        for Row { outcome, device_index, repeat, .. } in &self.cases {
            let (verdict, id) = (outcome.status.words(), &outcome.id);
            let Some(message) = &outcome.message else { continue };
            match repeat {
                Some(command) => {
                    writeln!(f, "{verdict}: {id} on device {device_index}\n{message}\nRepeat it with: {command}\n")?;
                }
                None => writeln!(f, "{verdict}: {id} on device {device_index}: {message}")?,
            }
        }
        for DeviceSummary { index, .. } in &self.devices {
            if self.cases.iter().any(|row| row.device_index == *index && row.outcome.clock_replaced) {
                writeln!(f, "Device {index}'s {}", clock::REPLACED)?;
            }
        }
        if self.passed + self.failed == 0 {
            writeln!(f, "Nothing ran, which counts as a failure.")?;
        } else if self.devices.iter().all(|device| device.kind != DeviceKind::Gpu.to_string()) {
            writeln!(f, "No GPU was tested.")?;
        }
        write!(f, "{} passed, {} failed", self.passed, self.failed)?;
        if self.unsupported > 0 { write!(f, ", {} unsupported", self.unsupported) } else { Ok(()) }
    }
}
