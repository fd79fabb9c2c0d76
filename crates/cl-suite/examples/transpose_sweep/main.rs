//! Times and verifies transpositions of seeded random shapes, and plots their rates as shares of a copy's.
//!
//! `cargo run --release -p cl-suite --example transpose_sweep -- sweep.svg f32 u8`

mod plot;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cl_core::{Buffer, Element, Queue, f16};
use cl_suite::bench::Ceilings;
use cl_transpose::{Plan, Spec};
use cl_verify::random;
use clap::{Parser, ValueEnum};
use rayon::prelude::*;

const LEAST_BYTES: usize = 256 << 20;
const MOST_BYTES: usize = 384 << 20;
/// The longest aspect ratio is ten to this power.
const DECADES: f64 = 7.0;
const TIMED_RUNS: usize = 7;

/// Times and verifies transpositions of seeded random shapes, and plots their rates as shares of a copy's.
#[derive(Parser)]
struct Arguments {
    /// The SVG file to write
    plot: PathBuf,
    /// The element types, one series each
    #[arg(default_value = "f32")]
    types: Vec<Type>,
    /// Shapes of each type
    #[arg(long, default_value_t = 120, value_parser = clap::value_parser!(u16).range(2..))]
    shapes: u16,
    /// Chooses the shapes
    #[arg(long, default_value_t = cl_suite::DEFAULT_SEED)]
    seed: u64,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Type {
    U8,
    F16,
    F32,
    F64,
    U128,
}

struct Point {
    rows: usize,
    columns: usize,
    share_of_copy: f64,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let queue = Queue::new()?;
    let copy_rate = Ceilings::measure(&queue)?.copy;
    let device = format!("{}, where a copy moves {:.0} GB/s", queue.device().name(), copy_rate / 1e9);
    println!("{device}");
    let mut series = Vec::new();
    for element in &arguments.types {
        let sweep = match element {
            Type::U8 => sweep::<u8>,
            Type::F16 => sweep::<f16>,
            Type::F32 => sweep::<f32>,
            Type::F64 => sweep::<f64>,
            Type::U128 => sweep::<u128>,
        };
        let name = format!("{element:?}").to_lowercase();
        let mut points = sweep(&queue, &arguments, &name, copy_rate)?;
        points.sort_by(|a, b| a.share_of_copy.total_cmp(&b.share_of_copy));
        let (Point { rows, columns, share_of_copy }, median) = (&points[0], points[points.len() / 2].share_of_copy);
        println!("{name}: all correct; median {median:.3} of a copy, lowest {share_of_copy:.3} at {rows}x{columns}");
        series.push((name, points));
    }
    plot::draw(&arguments.plot, &device, &series)
}

/// One shape from each equal step of the aspect ratio's logarithm, from the widest to the tallest.
fn shapes(count: usize, seed: u64, element_bytes: usize) -> impl Iterator<Item = (usize, usize)> {
    let draws = random::uniform(seed, 2 * count, 0.0f64..1.0);
    (0..count).map(move |index| {
        let step = if index == 0 { 0.0 } else { (index as f64 + draws[2 * index] - 0.5).min((count - 1) as f64) };
        let decades = DECADES * (2.0 * step / (count - 1) as f64 - 1.0);
        let len =
            (LEAST_BYTES as f64 + draws[2 * index + 1] * (MOST_BYTES - LEAST_BYTES) as f64) / element_bytes as f64;
        let short = (len / 10f64.powf(decades.abs())).sqrt().round().max(1.0);
        let long = (len / short).ceil();
        if decades < 0.0 { (short as usize, long as usize) } else { (long as usize, short as usize) }
    })
}

/// The input's element at `index`. Computing it again is far quicker than looking it up across rows.
fn value_at<T: Element>(index: usize) -> T {
    let product = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (product ^ product >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&[mixed.swap_bytes(), product])[..size_of::<T>()])
}

fn is_transposed<T: Element>(output: &[T], rows: usize, columns: usize) -> bool {
    const CHUNK: usize = 1 << 16;
    output.par_chunks(rows).enumerate().all(|(column, line)| {
        line.par_chunks(CHUNK).enumerate().all(|(chunk, values)| {
            let expected = (chunk * CHUNK..).map(|row| value_at::<T>(row * columns + column));
            values
                .iter()
                .zip(expected)
                .all(|(value, expected)| bytemuck::bytes_of(value) == bytemuck::bytes_of(&expected))
        })
    })
}

fn sweep<T: Element>(queue: &Queue, arguments: &Arguments, name: &str, copy_rate: f64) -> Result<Vec<Point>> {
    let shapes: Vec<_> = shapes(arguments.shapes.into(), arguments.seed, size_of::<T>()).collect();
    let longest = shapes.iter().map(|(rows, columns)| rows * columns).max().unwrap_or_default();
    let mut host: Vec<T> = (0..longest).into_par_iter().map(value_at).collect();
    let (input, mut output) = (Buffer::from_slice(queue, &host)?, Buffer::new(queue, longest)?);
    let mut points = Vec::new();
    for (rows, columns) in shapes {
        let (plan, len) = (Plan::new(queue, &Spec::new(rows, columns))?, rows * columns);
        output.as_view_mut().fill(T::default())?;
        plan.enqueue(&input, &mut output)?;
        let runs = (0..TIMED_RUNS).map(|_| plan.enqueue(&input, &mut output)).collect::<Result<Vec<_>, _>>()?;
        let mut times = runs.iter().map(|run| run.device_time()).collect::<Result<Vec<_>, _>>()?;
        times.sort();
        output.view(..len)?.read(&mut host[..len])?;
        let id = format!("transpose/{name}/{rows}x{columns}");
        ensure!(is_transposed(&host[..len], rows, columns), "{id} is wrong; `clkit check {id}` says how");
        let share_of_copy = (2 * len * size_of::<T>()) as f64 / times[TIMED_RUNS / 2].as_secs_f64() / copy_rate;
        println!("{id:36}{:16}{share_of_copy:.3}", plan.variant());
        points.push(Point { rows, columns, share_of_copy });
    }
    Ok(points)
}
