//! Building what the device can run: with lower limits first, and then with another kernel.

use std::fmt::{self, Display};

use crate::{Error, Limits, Queue, Result};

/// What OpenCL's embedded profile promises.
const LEAST_LOCAL_MEMORY: usize = 1 << 10;

/// A kernel variant that a plan gave up on, and why. The plan's results are right all the same, but may come slower.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fallback {
    /// The variant's name.
    pub variant: String,
    /// Why it did not build or fit.
    pub reason: Error,
}

impl Display for Fallback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} was passed over: {}", self.variant, self.reason)
    }
}

impl Queue {
    /// Calls `build` with the limits, and again with lower ones for as long as it fails with [`Error::GroupTooLarge`]
    /// or [`Error::LocalMemoryTooLarge`]. Only a built kernel tells its own group limit, which can be far below the
    /// device's, and what the driver adds to its local memory.
    pub fn fit<R>(&self, build: impl FnMut(&Limits) -> Result<R>) -> Result<R> {
        self.limits().fit(build)
    }

    /// [Fits](Self::fit) each of `variants` in turn, and returns the first that works, with a [`Fallback`] for each one
    /// before it. List the fastest first and a plain kernel last; a list of one forces that variant.
    ///
    /// A variant is passed over if the driver refuses it, if it cannot be made to fit, or if `build` calls it
    /// [unsupported](Error::Unsupported). Any other error, such as bad input or [too much data](Error::TooLarge), is
    /// returned at once. If every variant is passed over, the error is that of the first.
    ///
    /// ```
    /// use cl_core::{Program, Queue, Source};
    ///
    /// let queue = Queue::new()?;
    /// let (_kernel, fallbacks) = queue.fit_first(["clever", "plain"], |variant, limits| {
    ///     let body = if variant == "clever" { "no_such_builtin();" } else { "" };
    ///     let source = Source::new(format!("kernel void idle() {{ {body} }}"));
    ///     Program::build(&queue, &source)?.kernel("idle", [limits.group_size(64)])
    /// })?;
    /// assert_eq!(fallbacks[0].variant, "clever");
    /// # Ok::<(), cl_core::Error>(())
    /// ```
    pub fn fit_first<V: Copy + Display, R>(
        &self,
        variants: impl IntoIterator<Item = V>,
        build: impl FnMut(V, &Limits) -> Result<R>,
    ) -> Result<(R, Vec<Fallback>)> {
        self.limits().fit_first(variants, build)
    }
}

impl Limits {
    fn fit<R>(&self, mut build: impl FnMut(&Self) -> Result<R>) -> Result<R> {
        let mut limits = self.clone();
        loop {
            match build(&limits) {
                Err(Error::GroupTooLarge { allowed, .. }) if (1..limits.max_work_group_size).contains(&allowed) => {
                    limits.max_work_group_size = allowed;
                }
                Err(Error::LocalMemoryTooLarge { .. }) if limits.local_memory > LEAST_LOCAL_MEMORY => {
                    limits.local_memory -= limits.local_memory / 4;
                }
                built => return built,
            }
        }
    }

    /// As [`Queue::fit_first`], for any [driver](crate::launch::Driver).
    pub fn fit_first<V: Copy + Display, R>(
        &self,
        variants: impl IntoIterator<Item = V>,
        mut build: impl FnMut(V, &Self) -> Result<R>,
    ) -> Result<(R, Vec<Fallback>)> {
        let mut fallbacks = Vec::new();
        for variant in variants {
            match self.fit(|limits| build(variant, limits)) {
                Ok(built) => return Ok((built, fallbacks)),
                Err(reason) if another_variant_may_work(&reason) => {
                    fallbacks.push(Fallback { variant: variant.to_string(), reason });
                }
                Err(error) => return Err(error),
            }
        }
        let first = fallbacks.into_iter().next();
        Err(first.map_or_else(|| Error::unsupported("no kernel variant suits this device"), |first| first.reason))
    }
}

fn another_variant_may_work(error: &Error) -> bool {
    matches!(
        error,
        Error::Build { .. }
            | Error::Driver { .. }
            | Error::GroupTooLarge { .. }
            | Error::LocalMemoryTooLarge { .. }
            | Error::Unsupported(_)
    )
}
