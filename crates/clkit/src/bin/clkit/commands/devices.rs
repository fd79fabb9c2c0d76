//! `clkit devices`.

use std::process::ExitCode;

use anyhow::Result;
use cl_core::{Device, DeviceInfo, PassedOver, cuda};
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
    passed_over: Vec<PassedOver>,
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
    let cards = cuda::unusable_cards();
    let all =
        Device::all().inspect_err(|_| cards.iter().for_each(|card| terminal::note(format_args!("note: {card}"))))?;
    let passed_over = [Device::passed_over(), cards].concat();
    // A selector that matches nothing must not hide the list that would put it right.
    let selected = Device::select(args.device.selector()).ok();
    let devices = all.iter().map(|device| Entry {
        index: device.index(),
        selected: Some(device) == selected.as_ref(),
        info: device.info(),
    });
    if args.json {
        terminal::print_json(&Listing { devices: devices.collect(), passed_over })?;
    } else {
        let mark = |device: &Device| if Some(device) == selected.as_ref() { " (selected)" } else { "" };
        for device in &all {
            terminal::print(format!("{}: {device}{}", device.index(), mark(device)))?;
        }
        passed_over.iter().try_for_each(terminal::print)?;
        for device in &all {
            let report = device.info().to_string().replace('\n', "\n  ");
            terminal::print(format!("\nDevice {}{}\n  {report}", device.index(), mark(device)))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
