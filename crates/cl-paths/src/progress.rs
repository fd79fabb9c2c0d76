//! Telling a caller how far a query has come.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::{Error, Result};

/// How far a query has come.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the estimated work that is done. It never falls, and ends at 1.
    pub done: f64,
    /// The rest of the work, at the pace so far. `None` until there is a pace, and while the graph proves harder to
    /// prepare than a road network would be.
    pub time_left: Option<Duration>,
}

pub(crate) type Callback<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

/// A stage's own pace counts once it has done this share of the work before it.
const OWN_PACE_FROM: f64 = 0.05;

/// While the work is only hoped for, no more than this is said to be done, so that the share need never fall.
const MOST_WHILE_HOPING: f64 = 0.15;

/// Follows a query through its stages. Work is counted in estimated seconds.
pub(crate) struct Meter<'a> {
    callback: Option<Callback<'a>>,
    state: Mutex<State>,
}

struct State {
    query_began: Instant,
    stage_began: Instant,
    earlier_work: f64,
    stage_work: f64,
    later_work: f64,
    stage_share: f64,
    /// Whether the stage's work is a guess, which it may exceed.
    is_hoped: bool,
    reported: f64,
    cancelled: bool,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(callback: Option<Callback<'a>>) -> Self {
        let now = Instant::now();
        let state = State {
            query_began: now,
            stage_began: now,
            earlier_work: 0.0,
            stage_work: 0.0,
            later_work: 0.0,
            stage_share: 0.0,
            is_hoped: false,
            reported: 0.0,
            cancelled: false,
        };
        Self { callback, state: Mutex::new(state) }
    }

    /// Says how much work is left in all.
    pub(crate) fn expect(&self, work: f64) {
        self.begin(0.0);
        self.state.lock().later_work = work;
    }

    /// Starts a stage, which is part of the expected work.
    pub(crate) fn begin(&self, work: f64) {
        let state = &mut *self.state.lock();
        state.earlier_work += state.stage_work * state.stage_share;
        state.later_work = (state.later_work - work).max(0.0);
        (state.stage_began, state.stage_work, state.stage_share) = (Instant::now(), work, 0.0);
        state.is_hoped = false;
    }

    /// As `begin`, for a stage that decides how much work there is.
    pub(crate) fn begin_hoping(&self, work: f64) {
        self.begin(work);
        self.state.lock().is_hoped = true;
    }

    /// Reports that another `share` of the stage is done, and fails if the caller has cancelled.
    pub(crate) fn advance(&self, share: f64) -> Result<()> {
        let Some(callback) = self.callback else { return Ok(()) };
        let state = &mut *self.state.lock();
        state.stage_share = (state.stage_share + share).min(if state.is_hoped { f64::MAX } else { 1.0 });
        state.cancelled = state.cancelled || callback(state.progress()).is_break();
        if state.cancelled { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// The last report. It is too late to cancel.
    pub(crate) fn finish(&self) {
        if let Some(callback) = self.callback {
            _ = callback(Progress { done: 1.0, time_left: Some(Duration::ZERO) });
        }
    }
}

impl State {
    fn progress(&mut self) -> Progress {
        if self.stage_share > 1.0 {
            return Progress { done: self.reported, time_left: None };
        }
        let in_stage = self.stage_work * self.stage_share;
        let (done, left) = (self.earlier_work + in_stage, self.stage_work - in_stage + self.later_work);
        self.reported =
            self.reported.max(done / (done + left)).min(if self.is_hoped { MOST_WHILE_HOPING } else { 1.0 });

        let has_own_pace = in_stage > OWN_PACE_FROM * self.earlier_work && self.later_work < self.stage_work;
        let pace = match has_own_pace {
            true => self.stage_began.elapsed().as_secs_f64() / in_stage,
            false => self.query_began.elapsed().as_secs_f64() / done,
        };
        Progress { done: self.reported, time_left: Duration::try_from_secs_f64(left * pace).ok() }
    }
}
