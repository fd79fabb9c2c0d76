use std::fmt;

use cl_core::host::LinkRates;
use cl_core::{Buffer, DeviceKind, Event, Kernel, Program, Queue, Source};
use cl_kernels::ceilings as kernels;
use cl_verify::{Tolerance, compare, random};
use serde::Serialize;

use super::Samples;
use crate::clock::Clock;
use crate::operand::Traffic;
use crate::problem::Result;
use crate::trial::passing;
use crate::{DEFAULT_SEED, Unit, Work, text};

/// The most that a device can do, as measured on it.
#[derive(Debug, Clone, Serialize)]
pub struct Ceilings {
    /// Bytes read plus bytes written each second, in a copy far larger than the cache.
    pub copy: f64,
    /// 32-bit add-and-min updates a second, from registers.
    pub add_min: f64,
    /// Bytes a second from pinned host memory; `None` on a device that shares the host's memory.
    pub to_device: Option<f64>,
    /// Bytes a second to pinned host memory.
    pub to_host: Option<f64>,
}

impl Ceilings {
    /// Measures them, in about a second.
    pub fn measure(queue: &Queue) -> Result<Self> {
        let link = (!queue.limits().shares_host_memory).then(|| LinkRates::measure(queue)).transpose()?;
        Ok(Self {
            copy: copy_rate(queue)?,
            add_min: add_min_rate(queue)?,
            to_device: link.map(|link| link.to_device),
            to_host: link.map(|link| link.to_host),
        })
    }

    /// Builds the kernels that measure them, and runs nothing.
    pub(crate) fn build_kernels(queue: &Queue) -> Result<()> {
        CopyKernel::build(queue)?;
        AddMinKernel::build(queue).map(drop)
    }

    /// The time that `work` takes at best. `traffic` is that of a `host` case, whose two directions can overlap.
    pub(super) fn least_seconds(&self, work: Work, traffic: Option<Traffic>) -> f64 {
        match (work, traffic, self.to_device.zip(self.to_host)) {
            (Work::Updates(updates), ..) => updates / self.add_min,
            (_, Some(traffic), Some((there, back))) => f64::max(traffic.to_device / there, traffic.to_host / back),
            (Work::Bytes(bytes), ..) => bytes / self.copy,
        }
    }
}

impl fmt::Display for Ceilings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = |rate| text::rate(rate, Unit::Bytes);
        write!(f, "Ceilings: copy {}, add-and-min {}, ", bytes(self.copy), text::rate(self.add_min, Unit::Updates))?;
        match self.to_device.zip(self.to_host) {
            Some((there, back)) => write!(f, "host link {} in and {} out", bytes(there), bytes(back)),
            None => f.write_str("no host link (shared memory)"),
        }
    }
}

fn require_equal(actual: &[u32], expected: &[u32]) -> Result<()> {
    passing(compare(actual, expected, Tolerance::exact())).map(drop)
}

fn vector_of(lanes: usize) -> String {
    if lanes == 1 { "uint".to_owned() } else { format!("uint{lanes}") }
}

struct CopyKernel {
    kernel: Kernel,
    words_per_group: usize,
}

impl CopyKernel {
    fn build(queue: &Queue) -> Result<Self> {
        Ok(queue.fit(|limits| {
            let (lanes, run, group) = match limits.kind {
                DeviceKind::Cpu => (16, 4096, 1),
                _ => (4, 1, limits.group_size(256)),
            };
            let source = Source::new(kernels::COPY).with_header(cl_kernels::PRELUDE);
            let source = source.with_define("VECTOR", vector_of(lanes)).with_define("RUN", run);
            let kernel = Program::build(queue, &source)?.kernel("copy", [group])?;
            Ok(Self { kernel, words_per_group: lanes * run * group })
        })?)
    }
}

/// The faster of the driver's copy and a kernel's: PoCL's own copy uses one core.
fn copy_rate(queue: &Queue) -> Result<f64> {
    let (CopyKernel { kernel, words_per_group }, limits) = (CopyKernel::build(queue)?, queue.limits());
    let bytes = if limits.kind == DeviceKind::Cpu { 256 << 20 } else { 1 << 30 };
    let len =
        (1 << limits.max_allocation.min(limits.global_memory / 4).min(bytes).max(1 << 20).ilog2()) / size_of::<u32>();
    let values = random::bits::<u32>(DEFAULT_SEED, len);
    let (from, mut to) = (Buffer::from_slice(queue, &values)?, Buffer::filled(queue, len, 0)?);
    let (clock, tail) = (Clock::of(queue)?, len - (1 << 16));
    let mut time_copy = |copy: &dyn Fn(&mut Buffer<u32>) -> cl_core::Result<Event>| -> Result<Samples> {
        let poison = |to: &mut Buffer<u32>| Ok(to.view_mut(tail..)?.fill(0)?.wait()?);
        let samples = Samples::take(&mut to, poison, |to| clock.time(Some(queue), || Ok(copy(to)?.device_time()?)))?;
        require_equal(&to.view(tail..)?.to_vec()?, &values[tail..])?;
        Ok(samples)
    };
    // SAFETY: all these sizes are powers of two, so the work-items cover the two buffers exactly.
    let by_kernel = time_copy(&|to| unsafe { kernel.launch([len / words_per_group], &[&from, &*to]) })?;
    let by_driver = time_copy(&|to| to.as_view_mut().copy_from(&from))?;
    Ok(2.0 * size_of_val(&*values) as f64 / by_kernel.median().min(by_driver.median()))
}

struct AddMinKernel {
    kernel: Kernel,
    lanes: usize,
    chains: usize,
}

impl AddMinKernel {
    fn build(queue: &Queue) -> Result<Self> {
        Ok(queue.fit(|limits| {
            // As many values as stay in the registers.
            let (lanes, chains, group) = match limits.kind {
                DeviceKind::Cpu => ((limits.vector_bytes / 4).next_power_of_two().min(16), 12, 1),
                _ => (1, 16, limits.group_size(256)),
            };
            let source =
                Source::new(kernels::ADD_MIN).with_define("VECTOR", vector_of(lanes)).with_define("CHAINS", chains);
            Ok(Self { kernel: Program::build(queue, &source)?.kernel("add_min", [group])?, lanes, chains })
        })?)
    }
}

fn add_min_rate(queue: &Queue) -> Result<f64> {
    const STEP: u32 = 7;
    let (AddMinKernel { kernel, lanes, chains }, limits) = (AddMinKernel::build(queue)?, queue.limits());
    // About 10 ms of work.
    let (groups_per_unit, rounds) = if limits.kind == DeviceKind::Cpu { (8, 1u32 << 18) } else { (64, 1 << 12) };
    let groups = groups_per_unit * limits.compute_units;
    let mut expected = random::uniform(DEFAULT_SEED, groups * kernel.group_size() * chains * lanes, 0..1u32 << 20);
    let (mut values, clock) = (Buffer::from_slice(queue, &expected)?, Clock::of(queue)?);
    let run = |values: &mut Buffer<u32>| {
        // SAFETY: the buffer has `chains` vectors for each work-item.
        clock.time(Some(queue), || Ok(unsafe { kernel.launch([groups], &[&*values, &STEP, &rounds]) }?.device_time()?))
    };
    let samples = Samples::take(&mut values, |values| Ok(values.write(&expected)?), run)?;
    // Each value meets only its partner, so the first round settles it.
    for item in expected.chunks_mut(chains * lanes) {
        let (front, back) = item.split_at_mut(chains * lanes / 2);
        front.iter_mut().zip(back).for_each(|(x, y)| (*x, *y) = ((*y + STEP).min(*x), (*x + STEP).min(*y)));
    }
    require_equal(&values.to_vec()?, &expected)?;
    Ok(values.len() as f64 * f64::from(rounds) / samples.median())
}
