//! What a network keeps between its queries.

use std::any::Any;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use parking_lot::Mutex;

use crate::Result;
use crate::length::LaneType;

/// A value that is made on first need and kept. Threads that need it meanwhile wait, and a failure is not kept.
pub(crate) struct Cached<T> {
    value: OnceLock<T>,
    making: Mutex<()>,
}

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), making: Mutex::new(()) }
    }
}

impl<T> Cached<T> {
    pub(crate) fn get_or_make(&self, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        if let Some(value) = self.value.get() {
            return Ok(value);
        }
        let _only_maker = self.making.lock();
        match self.value.get() {
            Some(value) => Ok(value),
            None => make().map(|value| self.value.get_or_init(|| value)),
        }
    }
}

/// A [`Cached`] value for each lane, of a type that depends on the lane.
#[derive(Default)]
pub(crate) struct ByLane([Cached<Box<dyn Any + Send + Sync>>; LaneType::COUNT]);

impl ByLane {
    pub(crate) fn has(&self, lane: LaneType) -> bool {
        self.0[lane as usize].value.get().is_some()
    }

    pub(crate) fn get_or_make<T: Any + Send + Sync>(
        &self,
        lane: LaneType,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<&T> {
        let kept = self.0[lane as usize].get_or_make(|| Ok(Box::new(make()?)))?;
        Ok(kept.downcast_ref().expect("a lane has one type"))
    }
}

/// Working memory with a cell for each node. It is lent out again, so that a small query costs only what it touches.
#[derive(Default)]
pub(crate) struct Scratch(Mutex<Vec<Box<dyn Any + Send>>>);

impl Scratch {
    /// An idle `T`, as its last user left it, or else a new one.
    pub(crate) fn lend<T: Any + Send>(&self, make: impl FnOnce() -> Result<T>) -> Result<Lent<'_, T>> {
        let mut idle = self.0.lock();
        let found = idle.iter().rposition(|value| value.is::<T>()).and_then(|at| idle.swap_remove(at).downcast().ok());
        drop(idle);
        Ok(Lent { value: Some(found.map_or_else(|| make().map(Box::new), Ok)?), scratch: self })
    }
}

pub(crate) struct Lent<'a, T: Any + Send> {
    value: Option<Box<T>>,
    scratch: &'a Scratch,
}

impl<T: Any + Send> Deref for Lent<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.as_ref().expect("it is held until it is dropped")
    }
}

impl<T: Any + Send> DerefMut for Lent<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.value.as_mut().expect("it is held until it is dropped")
    }
}

impl<T: Any + Send> Drop for Lent<'_, T> {
    fn drop(&mut self) {
        self.scratch.0.lock().extend(self.value.take().map(|value| value as Box<dyn Any + Send>));
    }
}
