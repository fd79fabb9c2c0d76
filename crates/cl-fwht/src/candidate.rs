//! What a plan tries to build, in order.

use std::fmt;

use cl_core::{Error, Limits, Result};

use crate::policy::{self, Recipe};
use crate::problem::Problem;

/// A variant, with or without inline PTX.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Candidate {
    name: &'static str,
    ptx: bool,
}

impl Candidate {
    /// The `wanted` recipes, the fastest first. Where a device takes PTX, they all come again without it.
    pub(crate) fn list(limits: &Limits, problem: &Problem, wanted: impl Fn(&Recipe) -> bool) -> Result<Vec<Self>> {
        let mut candidates = Vec::new();
        for &ptx in if limits.takes_ptx() { &[true, false][..] } else { &[false] } {
            let recipes = policy::recipes(&with_ptx(limits, ptx), problem);
            candidates.extend(recipes.into_iter().filter(&wanted).map(|recipe| Self { name: recipe.name, ptx }));
        }
        if candidates.is_empty() {
            let bytes = limits.local_memory;
            return Err(Error::unsupported(format!("{bytes} bytes of local memory are too few for this transform")));
        }
        Ok(candidates)
    }

    /// Its recipe, and the limits to build that with. `limits` may be lower than those that it was listed for.
    pub(crate) fn plan(self, limits: &Limits, problem: &Problem) -> Result<(Recipe, Limits)> {
        let limits = with_ptx(limits, self.ptx);
        match policy::recipes(&limits, problem).into_iter().find(|recipe| recipe.name == self.name) {
            Some(recipe) => Ok((recipe, limits)),
            None => Err(Error::unsupported(format!(
                "{} does not fit work-groups of {} with {} bytes of local memory",
                self.name, limits.max_work_group_size, limits.local_memory
            ))),
        }
    }
}

impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, if self.ptx { " with inline PTX" } else { "" })
    }
}

fn with_ptx(limits: &Limits, ptx: bool) -> Limits {
    if ptx { limits.clone() } else { limits.portable() }
}
