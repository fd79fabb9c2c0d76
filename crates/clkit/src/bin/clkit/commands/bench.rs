//! `clkit bench`.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use cl_suite::bench::{Baseline, Ceilings, Report, measure};
use cl_suite::check::DeviceSummary;
use cl_suite::{CaseId, Set};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::device::DeviceArg;
use crate::output::{self, Output};
use crate::{bench_chart, exit, terminal};

/// Time the algorithms on a device, against its own ceilings, and verify each result
#[derive(Debug, clap::Args)]
#[command(after_help = "\
With no filter it times every algorithm, which takes some minutes.

Examples:
  clkit bench --list
  clkit bench add/f32/1000000 --plot speed.svg --json > before.json
  clkit bench add/f32/1000000 --baseline before.json")]
pub(crate) struct Args {
    /// Time the cases whose id contains one of these; a whole id times that case, whatever its shape
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Print the cases' ids, and time nothing
    #[arg(long, conflicts_with_all = ["plot", "baseline"])]
    list: bool,
    /// Print JSON, which can be saved as a baseline
    #[arg(long)]
    json: bool,
    /// Draw each case's share of its ceiling
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Compare with a saved run, and exit with 1 if a case is slower by more than the noise
    #[arg(long, value_name = "FILE.json")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceArg,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    args.plot.iter().try_for_each(|plot| output::ensure_extension("--plot", plot, &["svg"]))?;
    args.plot.iter().try_for_each(|plot| output::ensure_apart(plot, args.baseline.as_deref()))?;
    let plot = args.plot.as_deref().map(Output::create).transpose()?;
    let queue = args.device.queue()?;
    let ids = cl_suite::select(Set::Bench, &queue, &args.filters)?;
    if args.list {
        return super::print_ids(ids, args.json);
    }
    let device = DeviceSummary::of(queue.device());
    let baseline = args.baseline.as_deref().map(|path| read_baseline(path, &device, &ids)).transpose()?;

    let progress = terminal::progress_bar("Timing", ids.len() as u64);
    let mut report = Report { device, ceilings: Ceilings::measure(&queue)?, cases: Vec::new() };
    for id in &ids {
        let mut measurement = measure(id, &queue, &report.ceilings)?;
        baseline.iter().for_each(|baseline| baseline.judge(&mut measurement));
        report.cases.push(measurement);
        progress.inc(1);
    }
    drop(progress);

    if args.json { terminal::print_json(&report) } else { terminal::print(&report) }?;
    if let Some(mut file) = plot {
        file.fill(|writer| Ok(writer.write_all(bench_chart::svg(&report)?.as_bytes())?))?;
        file.commit()?;
    }
    Ok(exit::verdict(report.succeeded()))
}

fn read_baseline(path: &Path, device: &DeviceSummary, ids: &[CaseId]) -> Result<Baseline> {
    let name = path.display();
    let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    let text = BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(file));
    let baseline: Baseline =
        serde_json::from_reader(text).with_context(|| format!("{name} is not the output of `clkit bench --json`"))?;
    ensure!(ids.iter().any(|id| baseline.has(id.as_str())), "{name} has a time for none of these cases");
    if baseline.device() != device.name {
        terminal::note(format_args!("note: {name} was measured on another device, {}", baseline.device()));
    }
    Ok(baseline)
}
