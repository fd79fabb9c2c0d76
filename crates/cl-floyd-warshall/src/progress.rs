//! Telling a callback how far a solve has come.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use cl_core::{Event, Queue};

use crate::{Error, Result};

/// How far a solve has come, in steps of about equal work.
///
/// The work is counted beforehand, from the graph: a sparse one skips most tiles of its early rounds. A matrix that is
/// already on the device is taken to be dense.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Steps that are finished; one more in each report.
    pub done: u64,
    /// Steps in all; the same in every report of a solve.
    pub total: u64,
}

pub(crate) type Callback<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// The work of a call, in updates.
pub(crate) struct Work {
    /// The host's, before the first launch.
    pub(crate) before: u64,
    /// The device's, in the order of [`Steps::end_with`].
    pub(crate) steps: Vec<u64>,
    /// The host's, in pieces, after the last launch.
    pub(crate) after: Vec<u64>,
}

/// Turns the device's uneven steps into as many even ones: a light step may get no report, and a heavy one several.
pub(crate) struct Reporter<'c> {
    callback: Callback<'c>,
    progress: Progress,
    pieces_left: std::vec::IntoIter<u64>,
    work_done: u128,
    all_work: u128,
}

impl<'c> Reporter<'c> {
    pub(crate) fn new(callback: Callback<'c>, Work { before, steps, after }: Work) -> Self {
        let (progress, pieces) = (Progress { done: 0, total: steps.len() as u64 }, [steps, after].concat());
        let all_work = pieces.iter().chain([&before]).map(|&work| u128::from(work)).sum();
        Self { callback, progress, pieces_left: pieces.into_iter(), work_done: before.into(), all_work }
    }

    /// Counts the next piece of the [`Work`], and reports the steps that it completes.
    pub(crate) fn piece_done(&mut self) -> Result<()> {
        self.work_done += u128::from(self.pieces_left.next().unwrap_or(0));
        let done = (self.work_done * u128::from(self.progress.total) / self.all_work.max(1)) as u64;
        while self.progress.done < done {
            self.progress.done += 1;
            if (self.callback)(self.progress).is_break() {
                return Err(Error::Cancelled);
            }
        }
        Ok(())
    }
}

/// Steps that are enqueued beyond the one being waited for, so that the device never idles.
const STEPS_AHEAD: usize = 2;

/// Joins the launches' events, and passes finished steps to a reporter.
pub(crate) struct Steps<'a, 'c> {
    queue: &'a Queue,
    span: Event,
    running: VecDeque<Event>,
    reporter: Option<&'a mut Reporter<'c>>,
}

impl<'a, 'c> Steps<'a, 'c> {
    pub(crate) fn new(queue: &'a Queue, reporter: Option<&'a mut Reporter<'c>>) -> Self {
        Self { queue, span: Event::empty(), running: VecDeque::new(), reporter }
    }

    pub(crate) fn add(&mut self, launch: Event) {
        self.span = std::mem::take(&mut self.span).then(launch);
    }

    /// Adds the last launch of a step.
    pub(crate) fn end_with(&mut self, launch: Event) -> Result<()> {
        if self.reporter.is_some() {
            self.running.push_back(launch.clone());
            self.queue.flush()?;
        }
        self.add(launch);
        self.report_until(STEPS_AHEAD)
    }

    pub(crate) fn finish(mut self) -> Result<Event> {
        self.report_until(0)?;
        self.queue.flush()?;
        Ok(self.span)
    }

    fn report_until(&mut self, still_running: usize) -> Result<()> {
        let Some(reporter) = &mut self.reporter else { return Ok(()) };
        for step in self.running.drain(..self.running.len().saturating_sub(still_running)) {
            step.wait()?;
            if let Err(cancelled) = reporter.piece_done() {
                self.span.wait()?;
                return Err(cancelled);
            }
        }
        Ok(())
    }
}
