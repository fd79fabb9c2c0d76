//! What a case's plan and operands are made from.

use std::cell::Cell;

use cl_core::Queue;
use cl_core::cuda::{Card, Stream};

use crate::CaseId;
use crate::problem::{Problem, Result};

pub(crate) struct Setup<'a> {
    pub(crate) id: &'a CaseId,
    /// `None` on a machine with no device.
    pub(crate) queue: Option<Queue>,
    pub(crate) seed: u64,
    /// The most that the operands may take, whatever the device has.
    pub(crate) most_bytes: u128,
    pub(crate) operands_made: Cell<usize>,
}

impl Setup<'_> {
    /// The variant to force, if any.
    pub(crate) fn kernel(&self) -> Option<&str> {
        self.id.text_of("kernel")
    }

    pub(crate) fn on_host(&self) -> bool {
        self.id.has("host") || self.id.has("host-code")
    }

    pub(crate) fn queue(&self) -> Result<&Queue> {
        self.queue.as_ref().ok_or_else(|| Problem::Unsupported("it needs a device".to_owned()))
    }

    /// The stream to launch on, if the case has the option `cuda`.
    pub(crate) fn stream(&self) -> Result<Option<Stream>> {
        if !self.id.has("cuda") {
            return Ok(None);
        }
        if self.on_host() {
            return Err(self.id.invalid("a case runs through CUDA or on host slices, not both"));
        }
        let no_card = || Problem::Unsupported("the device is no card that CUDA shows".to_owned());
        Ok(Some(Stream::default_of(Card::of(self.queue()?.device()).ok_or_else(no_card)?)))
    }

    /// A seed for the case's `input`th input.
    pub(crate) fn seed_for(&self, input: u64) -> u64 {
        self.seed.wrapping_mul(16).wrapping_add(input)
    }

    /// Refuses arrays that cannot be held, before time is spent on making them. `lens` has each operand's length.
    pub(crate) fn require_room<T>(&self, lens: &[usize]) -> Result<()> {
        let bytes = lens.iter().map(|&len| len as u128 * size_of::<T>() as u128);
        let (largest, total) = (bytes.clone().max().unwrap_or_default(), bytes.sum::<u128>());
        if total > self.most_bytes {
            return Err(Problem::Unsupported(format!("it needs {total} bytes, and {} are allowed", self.most_bytes)));
        }
        let device = if self.on_host() { None } else { Some(self.queue()?.device().limits()) };
        if let Some(limits) = device {
            let needs = [("its largest array", largest, limits.max_allocation), ("it", total, limits.global_memory)];
            if let Some(&(what, needed, allowed)) = needs.iter().find(|need| need.1 > need.2.into()) {
                return Err(cl_core::Error::too_large(what, needed, allowed).into());
            }
        }
        // The operands and the copies that they are held against. Reserving the memory does not touch it.
        let on_host = total * if device.is_none_or(|limits| limits.shares_host_memory) { 2 } else { 1 };
        let reserved =
            std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(on_host.try_into().unwrap_or(usize::MAX));
        reserved.map_err(|_| Problem::Unsupported(format!("it needs {on_host} bytes, which the host does not have")))
    }
}
