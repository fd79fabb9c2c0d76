//! What a network has prepared for its methods, and keeps for later queries.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::dense::{self, AllPairs};
use crate::elimination::{Eliminated, Forest, Ordering, Size};
use crate::estimate::{self, Preparation, WORTH_A_DRIVER};
use crate::family::Family;
use crate::job::Job;
use crate::parallel::Cached;
use crate::reduced::{self, Reduced};
use crate::{Queue, Result};

/// How far elimination has come.
enum Elimination<C> {
    /// The work that an ordering has given up after; zero if none was tried.
    Unordered(f64),
    Ordered(Forest),
    Done(Arc<dyn Eliminated<C>>),
}

pub(crate) struct Prepared<C> {
    reduced: Cached<Reduced<C>>,
    elimination: Mutex<Elimination<C>>,
    all_pairs: Mutex<Option<Arc<AllPairs<C>>>>,
}

impl<C: Family> Prepared<C> {
    pub(crate) fn new() -> Self {
        let elimination = Mutex::new(Elimination::Unordered(0.0));
        Self { reduced: Cached::default(), elimination, all_pairs: Mutex::default() }
    }

    pub(crate) fn is_listed(&self) -> bool {
        self.reduced.get().is_some()
    }

    pub(crate) fn reduced(&self, job: &Job<'_>) -> Result<Arc<Reduced<C>>> {
        let model = job.model;
        let solved = self.all_pairs.lock().clone().filter(|_| model.survey.negative() && model.ends_only.is_empty());
        self.reduced.get_or_make(|| {
            // Where Floyd-Warshall has found no negative cycle, its verdict stands.
            let potentials = match solved {
                Some(all_pairs) => Some(all_pairs.potentials(model.nodes())),
                None => reduced::find_potentials(model)?,
            };
            Reduced::new(model, potentials).map(Arc::new)
        })
    }

    /// The size of the elimination, once the graph is ordered.
    pub(crate) fn size(&self) -> Option<Size> {
        match &*self.elimination.lock() {
            Elimination::Unordered(_) => None,
            Elimination::Ordered(forest) => Some(forest.size),
            Elimination::Done(hierarchy) => Some(hierarchy.size()),
        }
    }

    pub(crate) fn is_eliminated(&self) -> bool {
        matches!(*self.elimination.lock(), Elimination::Done(_))
    }

    /// Orders the graph, unless that takes more than `budget`. Before it spends more than a driver costs, it asks for
    /// `longer_budget`, which takes the devices into account.
    pub(crate) fn order(&self, job: &Job<'_>, budget: f64, longer_budget: &dyn Fn() -> f64) -> Result<Option<Size>> {
        let (model, reduced) = (job.model, self.reduced(job)?);
        if !matches!(*self.elimination.lock(), Elimination::Unordered(given_up_after) if budget > 2.0 * given_up_after)
        {
            return Ok(self.size());
        }
        let expected = estimate::hoped_for_ordering(model.nodes(), model.edges()).0;
        job.meter.begin_hoping(expected);
        let (threads, most_bytes) = (model.machine.threads, u128::MAX);
        let mut ordering = Ordering::new(&reduced.forward, &*reduced.backward()?, threads, most_bytes)?;
        let mut advance = |budget| ordering.advance(model.core_degree, budget, (&job.meter, expected));
        let first_budget = budget.min(expected + WORTH_A_DRIVER);
        let is_done = advance(first_budget)? || (first_budget < budget && advance(longer_budget())?);

        let reached =
            if is_done { Elimination::Ordered(Forest::new(ordering)?) } else { Elimination::Unordered(budget) };
        // Another thread may have been quicker.
        if let unordered @ Elimination::Unordered(_) = &mut *self.elimination.lock() {
            *unordered = reached;
        }
        Ok(self.size())
    }

    pub(crate) fn hierarchy(
        &self,
        job: &Job<'_>,
        work: &Preparation,
        device: Option<&Queue>,
    ) -> Result<Arc<dyn Eliminated<C>>> {
        let reduced = self.reduced(job)?;
        let elimination = &mut *self.elimination.lock();
        let hierarchy = match elimination {
            Elimination::Unordered(_) => unreachable!("elimination is chosen only for an ordered graph"),
            Elimination::Ordered(forest) => C::eliminator(job.model)(forest, &reduced, job, work, device)?,
            Elimination::Done(hierarchy) => hierarchy.clone(),
        };
        *elimination = Elimination::Done(hierarchy.clone());
        Ok(hierarchy)
    }

    pub(crate) fn has_all_pairs(&self) -> bool {
        self.all_pairs.lock().is_some()
    }

    /// The solve that is kept, if it is from that place and has what is needed.
    pub(crate) fn all_pairs(&self, on_device: bool, routes: bool) -> Option<Arc<AllPairs<C>>> {
        let suits =
            |kept: &Arc<AllPairs<C>>| kept.approach.device.is_some() == on_device && (kept.trees.is_some() || !routes);
        self.all_pairs.lock().clone().filter(suits)
    }

    pub(crate) fn solve_all_pairs(
        &self,
        job: &Job<'_>,
        device: Option<&Queue>,
        routes: bool,
    ) -> Result<Arc<AllPairs<C>>> {
        if let Some(kept) = self.all_pairs(device.is_some(), routes) {
            return Ok(kept);
        }
        if job.model.survey.negative() && !job.model.ends_only.is_empty() {
            // The matrix has no cycle through an ends-only node.
            self.reduced(job)?;
        }
        *self.all_pairs.lock() = None;
        let on_device = device.map(|queue| dense::solve_on_device(job, queue, routes)).transpose()?.flatten();
        let solved = Arc::new(on_device.map_or_else(|| C::solve_all_pairs(job), Ok)?);
        *self.all_pairs.lock() = Some(solved.clone());
        Ok(solved)
    }
}
