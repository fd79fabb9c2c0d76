//! Choosing a job's way, and making that ready.

use super::choice::best::choose;
use super::choice::way::{Choice, Way};
use super::dijkstra::backward::Backward;
use super::dijkstra::forward::Forward;
use super::dijkstra::nearby::Nearby;
use super::dijkstra::together::Together;
use super::finish::Finisher;
use super::job::Job;
use super::matrix::Reader;
use super::row::{self, Sink, Solver};
use super::sweep::device::DeviceSweep;
use super::sweep::host::HostSweep;
use super::sweep::lanes::PlainLane;
use super::sweep::plan::Sweep;
use crate::dense::{Square, device};
use crate::estimate::Preparation;
use crate::length::{Exact, Lane, LaneType, Pair, with_exact};
use crate::metric::all_pairs::AllPairs;
use crate::metric::hierarchy::Hierarchy;
use crate::{Approach, CoreError, Error, Place, Queue, Result};

/// A method that is ready to find a job's rows.
pub(crate) struct Rows<'a> {
    job: &'a Job<'a>,
    solver: Box<dyn Solver + 'a>,
    pub(crate) approach: Approach,
}

impl<'a> Rows<'a> {
    pub(crate) fn new(job: &'a Job<'a>) -> Result<Self> {
        let (solver, passed_over_device) = in_the_best_way(job, |choice| {
            let solver = solver(job, choice)?;
            job.meter.expect(choice.rows);
            job.meter.begin(choice.rows);
            Ok(solver)
        })?;
        Ok(Self { job, approach: Approach { passed_over_device, ..solver.approach() }, solver })
    }

    /// The fewest rows that keep it busy.
    pub(crate) fn at_once(&self) -> usize {
        self.solver.rows_at_once()
    }

    /// Gives `sinks` the rows from `first` on, in parts of `part` rows.
    pub(crate) fn fill<S: Sink>(&mut self, first: usize, sinks: &mut [S], part: usize) -> Result<()> {
        row::fill(&mut *self.solver, &self.job.sources[first..][..sinks.len()], sinks, part)
    }

    /// Gives each of `sinks` its row, and ends the job.
    pub(crate) fn fill_all<S: Sink>(mut self, sinks: &mut [S]) -> Result<Approach> {
        self.fill(0, sinks, usize::MAX)?;
        Ok(self.finish())
    }

    pub(crate) fn finish(self) -> Approach {
        self.job.meter.finish();
        self.approach
    }
}

/// Has `prepare` make the best way ready. If a device that the estimate picked then fails, the host takes over, and
/// the reason is returned too.
pub(super) fn in_the_best_way<T>(
    job: &Job<'_>,
    prepare: impl Fn(&Choice) -> Result<T>,
) -> Result<(T, Option<CoreError>)> {
    let prepare = |choice: &Choice| {
        job.meter.expect(choice.seconds());
        prepare(choice)
    };
    let choice = choose(job, job.place)?;
    match prepare(&choice) {
        Err(Error::Device(reason)) if choice.uses_a_device() && job.place == Place::Auto => {
            Ok((prepare(&choose(job, Place::Host)?)?, Some(reason)))
        }
        prepared => Ok((prepared?, None)),
    }
}

fn solver<'a>(job: &'a Job<'a>, choice: &Choice) -> Result<Box<dyn Solver + 'a>> {
    let (threads, is_narrow) = (choice.threads, job.lane() == LaneType::U32);
    Ok(match &choice.way {
        Way::Forward => {
            with_exact!(job.exact_lane(), C => Box::new(Forward::<C>::new(Finisher::new(job)?, threads, choice.one_row)?))
        }
        Way::Backward => {
            job.meter.begin(choice.preparing);
            with_exact!(job.exact_lane(), C => Box::new(Backward::<C>::new(Finisher::new(job)?, threads)?))
        }
        Way::Together if is_narrow => Box::new(Together::<u32>::new(Finisher::new(job)?, threads)?),
        Way::Together => Box::new(Together::<f64>::new(Finisher::new(job)?, threads)?),
        Way::Nearby if is_narrow => Box::new(Nearby::<u32>::new(Finisher::new(job)?, threads)?),
        Way::Nearby => Box::new(Nearby::<f64>::new(Finisher::new(job)?, threads)?),
        Way::Elimination { core, sweeps, work } => {
            let devices = [core.as_ref(), sweeps.as_ref()];
            match job.lane() {
                LaneType::U16 | LaneType::U32 => plain_sweep::<u32>(job, work, devices, threads)?,
                LaneType::F32 => plain_sweep::<f32>(job, work, devices, threads)?,
                LaneType::F64 => plain_sweep::<f64>(job, work, devices, threads)?,
                LaneType::Pair => host_sweep::<Pair>(job, work, threads)?,
                LaneType::Wide => host_sweep::<i128>(job, work, threads)?,
            }
        }
        Way::FloydWarshall { device } => {
            job.meter.begin(choice.preparing);
            with_exact!(job.exact_lane(), C => Box::new(Reader::new(all_pairs::<C>(job, device.as_ref())?, job, threads)?))
        }
    })
}

/// `devices` are those of the core and of the sweeps.
fn plain_sweep<'a, L: PlainLane>(
    job: &'a Job<'a>,
    work: &Preparation,
    devices: [Option<&Queue>; 2],
    threads: usize,
) -> Result<Box<dyn Solver + 'a>> {
    let (hierarchy, finisher) = (plain_hierarchy::<L>(job, work, devices[0])?, Finisher::new(job)?);
    let sums_up_to = L::largest_counted(&finisher)?;
    let sweep = Sweep::new(hierarchy, finisher, sums_up_to)?;
    Ok(match devices[1] {
        Some(queue) => Box::new(DeviceSweep::new(sweep, queue)?),
        None => Box::new(HostSweep::new(sweep, threads)?.summing_where_it_can()),
    })
}

fn host_sweep<'a, L: Lane>(job: &'a Job<'a>, work: &Preparation, threads: usize) -> Result<Box<dyn Solver + 'a>> {
    let hierarchy = job.metric.hierarchy::<L>(work, None, &job.meter)?;
    Ok(Box::new(HostSweep::new(Sweep::new(hierarchy, Finisher::new(job)?, None)?, threads)?))
}

/// The hierarchy, whose core `core_device` solves if it is new.
pub(super) fn plain_hierarchy<'a, L: PlainLane>(
    job: &Job<'a>,
    work: &Preparation,
    core_device: Option<&Queue>,
) -> Result<&'a Hierarchy<L>> {
    let Some(queue) = core_device else { return job.metric.hierarchy(work, None, &job.meter) };
    let solve_core = |core: &mut Square<L>| device::solve_core(core, queue, &job.metric.machine, &job.meter);
    job.metric.hierarchy(work, Some(&solve_core), &job.meter)
}

/// Floyd-Warshall's matrix. `C` is the job's exact type.
pub(super) fn all_pairs<'a, C: Exact>(job: &Job<'a>, device: Option<&Queue>) -> Result<&'a AllPairs<C>> {
    let (metric, meter) = (job.metric, &job.meter);
    let solved: &dyn std::any::Any = match job.dense_lane() {
        LaneType::U16 => metric.all_pairs::<u16>(device, meter)?,
        LaneType::U32 => metric.all_pairs::<u32>(device, meter)?,
        LaneType::F32 => metric.all_pairs::<f32>(device, meter)?,
        _ => metric.all_pairs::<C>(device, meter)?,
    };
    Ok(solved.downcast_ref().expect("a job's lanes widen to its exact type"))
}
