//! Times Walsh-Hadamard transforms of many widths, checks a sample of their rows, and plots their rates as shares of
//! a copy's.
//!
//! `cargo run --release -p cl-suite --example fwht_sweep -- --plot sweep.svg --peer pytorch.json`

mod plot;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use cl_core::{Buffer, Queue, bf16, f16};
use cl_fwht::{Factor, Plan, Spec};
use cl_suite::bench::Ceilings;
use cl_verify::guard::poison;
use cl_verify::reference::Hadamard;
use cl_verify::{Scalar, Tolerance, compare, random};
use clap::{Parser, ValueEnum};
use rayon::prelude::*;

/// The widths of well-known models that are no multiple of 512.
const OTHER_WIDTHS: [usize; 5] = [4864, 8960, 10944, 11008, 29568];
/// The rows that are checked, evenly spread from the first to the last.
const CHECKED_ROWS: usize = 32;
const TIMED_RUNS: usize = 7;

/// Times Walsh-Hadamard transforms of many widths, as shares of a copy's rate.
#[derive(Parser)]
struct Arguments {
    /// The widths [default: every supported multiple of 512 up to 32768, and those of some models]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..))]
    widths: Vec<usize>,
    /// The element type
    #[arg(long = "type", default_value = "bf16")]
    element: Type,
    /// The elements in each batch, which is rounded down to whole rows
    #[arg(long, default_value_t = 1 << 28)]
    elements: usize,
    /// Force this kernel variant
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Plan as for a GPU that takes no inline PTX
    #[arg(long)]
    no_ptx: bool,
    /// The output of peers/hadamard_sweep.py, to show beside ours
    #[arg(long, value_name = "FILE")]
    peer: Option<PathBuf>,
    /// The SVG file to write
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Type {
    F16,
    Bf16,
    F32,
    F64,
}

struct Point {
    width: usize,
    share_of_copy: f64,
    peer_share_of_copy: Option<f64>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let queue = Queue::new()?;
    let copy_rate = Ceilings::measure(&queue)?.copy;
    let device = format!("{}, where a copy moves {:.0} GB/s", queue.device().name(), copy_rate / 1e9);
    println!("{device}");
    let queue = if arguments.no_ptx { queue.with_limits(|limits| limits.ptx = None) } else { queue };
    let sweep = match arguments.element {
        Type::F16 => sweep::<f16>,
        Type::Bf16 => sweep::<bf16>,
        Type::F32 => sweep::<f32>,
        Type::F64 => sweep::<f64>,
    };
    let mut points = sweep(&queue, &arguments, copy_rate)?;

    points.sort_by(|a, b| a.share_of_copy.total_cmp(&b.share_of_copy));
    let (lowest, median) = (&points[0], points[points.len() / 2].share_of_copy);
    println!("all correct; median {median:.3} of a copy, lowest {:.3} at {}", lowest.share_of_copy, lowest.width);
    let leads = points.iter().filter_map(|point| Some((point.share_of_copy / point.peer_share_of_copy?, point.width)));
    if let Some((lead, width)) = leads.min_by(|a, b| a.0.total_cmp(&b.0)) {
        println!("the least ratio to the peer is {lead:.2}, at {width}");
    }
    arguments.plot.map_or(Ok(()), |path| plot::draw(&path, &device, &points))
}

impl Arguments {
    fn widths(&self) -> Vec<usize> {
        if !self.widths.is_empty() {
            return self.widths.clone();
        }
        let multiples = (512..=32768).step_by(512).filter(|&width| Factor::for_length(width).is_ok());
        let mut widths: Vec<_> = multiples.chain(OTHER_WIDTHS).collect();
        widths.sort();
        widths
    }

    /// The peer's bytes a second at each width.
    fn peer_rates(&self) -> Result<BTreeMap<usize, f64>> {
        let Some(path) = &self.peer else { return Ok(BTreeMap::new()) };
        let read = || anyhow::Ok(serde_json::from_slice(&std::fs::read(path)?)?);
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    fn plan<T: cl_fwht::Scalar>(&self, queue: &Queue, width: usize) -> Result<Plan<T>> {
        ensure!(width <= self.elements, "a row of {width} is more than {} elements", self.elements);
        let spec = Spec::new(width).with_batch(self.elements / width);
        Ok(match &self.kernel {
            Some(name) => Plan::with_variant(queue, &spec, name)?,
            None => Plan::new(queue, &spec)?,
        })
    }
}

fn sweep<T: cl_fwht::Scalar + Scalar>(queue: &Queue, arguments: &Arguments, copy_rate: f64) -> Result<Vec<Point>> {
    let (widths, peer_rates) = (arguments.widths(), arguments.peer_rates()?);
    let plans = widths.par_iter().map(|&width| arguments.plan::<T>(queue, width)).collect::<Result<Vec<_>>>()?;
    let mut host = vec![T::default(); arguments.elements];
    host.par_chunks_mut(1 << 20).enumerate().for_each(|(seed, chunk)| {
        chunk.copy_from_slice(&random::uniform(seed as u64, chunk.len(), T::nearest(-1.0)..T::nearest(1.0)));
    });
    let (input, mut output) = (Buffer::from_slice(queue, &host)?, Buffer::new(queue, host.len())?);

    println!("{:>6} {:>6}  {:14} {:>8} {:>6} {:>6}", "width", "order", "kernel", "µs", "share", "peer");
    let mut points = Vec::new();
    for (width, plan) in widths.into_iter().zip(plans) {
        plan.enqueue(&input, &mut output)?;
        output.as_view_mut().fill(poison())?;
        let runs = (0..TIMED_RUNS).map(|_| plan.enqueue(&input, &mut output)).collect::<Result<Vec<_>, _>>()?;
        let mut times = runs.iter().map(|run| run.device_time()).collect::<Result<Vec<_>, _>>()?;
        times.sort();
        check_rows(&host, &output, width)?;

        let seconds = times[TIMED_RUNS / 2].as_secs_f64();
        let share_of_copy = (2 * plan.output_len() * size_of::<T>()) as f64 / seconds / copy_rate;
        let peer_share_of_copy = peer_rates.get(&width).map(|rate| rate / copy_rate);
        let peer = peer_share_of_copy.map_or_else(String::new, |share| format!("{share:.3}"));
        let (order, kernel) = (Factor::for_length(width)?.order(), plan.variant());
        println!("{width:6} {order:6}  {kernel:14} {:8.0} {share_of_copy:6.3} {peer:>6}", seconds * 1e6);
        points.push(Point { width, share_of_copy, peer_share_of_copy });
    }
    Ok(points)
}

fn check_rows<T: cl_fwht::Scalar + Scalar>(input: &[T], output: &Buffer<T>, width: usize) -> Result<()> {
    let reference = Hadamard::new(width).with_factor(Factor::for_length(width)?.entries());
    let last_row = input.len() / width - 1;
    (0..CHECKED_ROWS).into_par_iter().try_for_each(|sample| {
        let row = sample * last_row / (CHECKED_ROWS - 1);
        let span = row * width..(row + 1) * width;
        let mut actual = vec![T::default(); width];
        output.view(span.clone())?.read(&mut actual)?;
        let comparison = compare(&actual, &reference.apply(&input[span])?, Tolerance::butterfly::<T>(width));
        ensure!(comparison.passed(), "row {row} of width {width} is wrong: {comparison}");
        Ok(())
    })
}
