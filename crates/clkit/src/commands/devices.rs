//! `clkit devices`.

use std::process::ExitCode;

use anyhow::Result;
use cl_core::{Device, DeviceInfo};
use serde::Serialize;

use crate::device::DeviceArg;
use crate::terminal;

/// List the OpenCL devices, with a report on each
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  clkit devices
  clkit devices --json")]
pub(crate) struct Args {
    #[command(flatten)]
    device: DeviceArg,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Listing<'a> {
    devices: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    index: usize,
    /// Whether the other commands would use it, given the same `--device`.
    selected: bool,
    #[serde(flatten)]
    info: &'a DeviceInfo,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let all = Device::all()?;
    // A selector that matches nothing must not hide the list that would put it right.
    let selected = Device::select(args.device.selector()).ok();
    let devices = all.iter().map(|device| Entry {
        index: device.index(),
        selected: Some(device) == selected.as_ref(),
        info: device.info(),
    });
    if args.json {
        terminal::print_json(&Listing { devices: devices.collect() })?;
    } else {
        let reports = devices.map(|Entry { index, selected, info }| {
            let mark = if selected { " (selected)" } else { "" };
            format!("Device {index}{mark}\n  {}", info.to_string().replace('\n', "\n  "))
        });
        terminal::print(reports.collect::<Vec<_>>().join("\n\n"))?;
    }
    Ok(ExitCode::SUCCESS)
}
