//! `clkit check`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use cl_suite::check::{DeviceSummary, Options, Report};
use cl_suite::{CaseId, DEFAULT_SEED, Set};

use crate::device::DeviceArg;
use crate::isolation::{DriverFailure, Supervisor};
use crate::output::Output;
use crate::{exit, terminal};

/// Check that a device and its driver compute the algorithms correctly
#[derive(Debug, clap::Args)]
#[command(after_help = "\
With no filter it checks every algorithm.

Examples:
  clkit check --full --list fwht
  clkit check transpose/f32/1000x3 --seed 7 --duration 2s
  clkit check add/f32/1000 --device all --junit report.xml")]
pub(crate) struct Args {
    /// Run the cases whose id contains one of these; a whole id runs that case, listed or not
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Cover every kernel variant and type, and the sizes around each tile edge
    #[arg(long)]
    full: bool,
    /// Cover every kernel variant at sizes small enough for a simulator such as Oclgrind
    #[arg(long, conflicts_with = "full")]
    small: bool,
    /// The seed of the random inputs
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Run each case N times, and fail it if its result changes
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    repeat: u64,
    /// Keep repeating for this long in all on each device, such as 90s, 10m or 2h
    #[arg(long, value_name = "TIME", value_parser = duration)]
    duration: Option<Duration>,
    /// Give up on a case after this long
    #[arg(long, value_name = "TIME", default_value = "120s", value_parser = duration)]
    timeout: Duration,
    /// Print the cases' ids, and run nothing
    #[arg(long, conflicts_with = "junit")]
    list: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceArg,
}

/// A time with its unit; a bare number is seconds.
fn duration(text: &str) -> Result<Duration> {
    let parsed = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds)?,
        Err(_) => humantime::parse_duration(&text.to_lowercase())?,
    };
    Some(parsed).filter(|time| !time.is_zero()).context("it must be more than zero")
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let junit = args.junit.as_deref().map(Output::create).transpose()?;
    let mut supervisor = Supervisor::new(args.timeout);
    let options = Options { seed: args.seed, warm_up: !args.small, repeat: args.repeat, duration: Duration::ZERO };
    let mut report = Report::new(&options);
    let devices = match supervisor.devices(args.device.selector()) {
        Err(no_device) if exit::blames_device(&no_device) && !args.list => {
            if DriverFailure::is_for_want_of_devices(&no_device) {
                terminal::note("note: there is no OpenCL device, so only the host's own code is checked");
                check_device(&args, options, &mut supervisor, None, &mut report)?;
            }
            if !report.is_empty() {
                print(&args, &report)?;
            }
            // Otherwise CI would show an older report, or only the host's passes.
            report.add_missing_device(format!("{no_device:#}"));
            write_junit(&report, junit)?;
            return Err(no_device);
        }
        listed => listed?,
    };
    if args.list {
        let lists = devices.iter().map(|device| args.cases(&mut supervisor, Some(device.index)));
        return super::print_ids(cl_suite::without_repeats(lists.collect::<Result<Vec<_>>>()?.concat()), args.json);
    }
    for device in &devices {
        check_device(&args, options, &mut supervisor, Some(device), &mut report)?;
        supervisor.retire_child();
    }
    print(&args, &report)?;
    write_junit(&report, junit)?;
    Ok(exit::verdict(report.succeeded()))
}

fn print(args: &Args, report: &Report) -> Result<()> {
    if args.json { terminal::print_json(report) } else { terminal::print(report) }
}

fn write_junit(report: &Report, junit: Option<Output>) -> Result<()> {
    if let Some(mut file) = junit {
        file.fill(|writer| Ok(writer.write_all(report.junit()?.as_bytes())?))?;
        file.commit()?;
    }
    Ok(())
}

impl Args {
    fn cases(&self, supervisor: &mut Supervisor, device: Option<usize>) -> Result<Vec<CaseId>> {
        let set = match (self.full, self.small) {
            (true, _) => Set::Full,
            (_, true) => Set::Sanitize,
            _ => Set::Quick,
        };
        supervisor.cases(device, set, &self.filters)
    }
}

/// With no device, it checks the host's own code.
fn check_device(
    args: &Args,
    mut options: Options,
    supervisor: &mut Supervisor,
    device: Option<&DeviceSummary>,
    report: &mut Report,
) -> Result<()> {
    let started = Instant::now();
    let (index, host) = (device.map(|device| device.index), DeviceSummary::of_the_host());
    let device = device.unwrap_or(&host);
    let ids = match args.cases(supervisor, index) {
        Ok(ids) => ids,
        Err(error) => {
            report.add(device, DriverFailure::outcome(error, "open the device", started)?);
            return Ok(());
        }
    };
    let progress = terminal::progress_bar(format!("Checking device {}", device.index), ids.len() as u64);
    for (done, id) in ids.iter().enumerate() {
        let time_left = args.duration.unwrap_or_default().saturating_sub(started.elapsed());
        options.duration = time_left / (ids.len() - done) as u32;
        let outcome = supervisor.run(index, id, options)?;
        if outcome.status.is_failure() {
            // At once, since a long run may be stopped before its report.
            progress.suspend(|| terminal::note(format_args!("{}: {id}", outcome.status.words())));
        }
        report.add(device, outcome);
        progress.inc(1);
    }
    Ok(())
}
