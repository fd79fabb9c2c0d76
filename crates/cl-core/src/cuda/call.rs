//! Carrying out [launches](crate::launch) through CUDA.

use std::ffi::c_void;
use std::ptr::{self, null_mut};

use cudarc::driver::sys::{self, CUpointer_attribute, CUresult};

use super::card::Entered;
use super::driver::check;
use super::loader::Loader;
use super::stream::Stream;
use crate::launch::{Launch, Operand, Operands, Parameter};
use crate::{Error, Result};

/// Where an operand lies on a card.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span {
    address: u64,
    bytes: u64,
    alignment: u64,
}

impl Span {
    /// `len` elements of `size` bytes each, from `address` on.
    pub fn new(address: u64, len: usize, size: usize) -> Self {
        Self { address, bytes: (len as u64).saturating_mul(size as u64), alignment: size as u64 }
    }

    fn end(&self) -> u64 {
        self.address.saturating_add(self.bytes)
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.address.max(other.address) < self.end().min(other.end())
    }
}

/// One call's operands, checked, and the stream that its launches go to.
#[derive(Debug)]
pub struct Call {
    stream: Stream,
    operands: Operands<Span>,
    is_capturing: bool,
    _entered: Entered,
}

impl Call {
    /// Fails unless each operand is aligned to its elements and lies on the stream's card, and what is written overlaps
    /// nothing else. The inputs that `may_be_output` lists may also start exactly where the output does.
    pub fn new(stream: Stream, operands: Operands<Span>, may_be_output: &[Operand]) -> Result<Self> {
        check_apart(&operands, may_be_output)?;
        let entered = stream.card().enter()?;
        let call = Self { stream, operands, is_capturing: stream.is_capturing(&entered)?, _entered: entered };
        call.operands.iter().try_for_each(|(operand, span)| call.check_place(operand.name(), span))?;
        Ok(call)
    }

    /// Launches on the stream, and returns at once. It builds, allocates and copies nothing on the card.
    ///
    /// # Safety
    ///
    /// The parameters have the types that the kernel declares, and it stays within them and has no data race. The
    /// operands are memory that stays allocated until the work is done, and the caller may write to the output and the
    /// scratch memory.
    pub unsafe fn launch(&self, launch: Launch<Loader>) -> Result<()> {
        let Launch { kernel, groups, parameters } = launch;
        if kernel.card != self.stream.card() {
            let (planned, given) = (kernel.card.ordinal(), self.stream.card().ordinal());
            return Err(Error::invalid(format!("the plan is for card {planned}, and the stream is on card {given}")));
        }
        if groups == 0 {
            return Ok(());
        }
        let groups = i32::try_from(groups)
            .map_err(|_| Error::unsupported(format!("{groups} work-groups are too many for one launch")))?;

        // The driver takes a pointer to each argument. An address includes its offset, so that is always zero.
        const ZERO: &u64 = &0;
        let addresses = parameters.iter().map(|parameter| self.address(parameter)).collect::<Result<Vec<_>>>()?;
        let (mut arguments, mut local_bytes) = (Vec::<*const c_void>::with_capacity(2 * parameters.len()), 0);
        for (parameter, address) in parameters.iter().zip(&addresses) {
            let address = ptr::from_ref(address).cast();
            match parameter {
                Parameter::Value(bytes) => arguments.push(bytes.as_ptr().cast()),
                Parameter::Table(_) | Parameter::Scratch => arguments.push(address),
                Parameter::Part { .. } => arguments.extend([address, ptr::from_ref(ZERO).cast()]),
                Parameter::Local(bytes) => {
                    local_bytes = u32::try_from(*bytes).unwrap_or(u32::MAX);
                    arguments.push(address);
                }
            }
        }
        let (function, group, stream) = (kernel.raw(), kernel.group, self.stream.raw());
        let arguments = arguments.as_mut_ptr().cast();
        // SAFETY: the card's context is current, and the caller vouches for the arguments, which are only read.
        let status = unsafe {
            sys::cuLaunchKernel(function, groups as u32, 1, 1, group, 1, 1, local_bytes, stream, arguments, null_mut())
        };
        check(status, "launch a kernel")
    }

    /// Zero for a parameter that is not global memory.
    fn address(&self, parameter: &Parameter<Loader>) -> Result<u64> {
        Ok(match parameter {
            Parameter::Value(_) | Parameter::Local(_) => 0,
            Parameter::Table(table) => {
                if self.is_capturing {
                    table.keep_for_a_graph();
                }
                table.address()
            }
            Parameter::Scratch => self.operands.get(Operand::Scratch)?.address,
            Parameter::Part { operand, bytes, .. } => {
                let span = self.operands.get(*operand)?;
                if bytes.end as u64 > span.bytes {
                    return Err(Error::invalid(format!("{} is too short for the launch", operand.name())));
                }
                span.address + bytes.start as u64
            }
        })
    }

    /// A kernel that touched such memory would leave the context unusable, for its other users too.
    fn check_place(&self, name: &str, span: &Span) -> Result<()> {
        let Span { address, bytes, alignment } = *span;
        if bytes == 0 {
            return Ok(());
        }
        if address == 0 || !address.is_multiple_of(alignment) || address.checked_add(bytes).is_none() {
            return Err(Error::invalid(format!(
                "{name} is at {address:#x}, where no element of {alignment} bytes can start"
            )));
        }
        // What a graph allocates has no place until it is replayed.
        if self.is_capturing {
            return Ok(());
        }
        let (card, mut ordinal) = (self.stream.card().ordinal(), -1i32);
        let attribute = CUpointer_attribute::CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL;
        // SAFETY: this attribute is an `int`, and the address is only looked up.
        match unsafe { sys::cuPointerGetAttribute((&raw mut ordinal).cast(), attribute, address) } {
            CUresult::CUDA_SUCCESS if ordinal == card as i32 => Ok(()),
            CUresult::CUDA_SUCCESS if ordinal >= 0 => {
                Err(Error::invalid(format!("{name} is on card {ordinal}, not on card {card}")))
            }
            CUresult::CUDA_SUCCESS | CUresult::CUDA_ERROR_INVALID_VALUE => {
                Err(Error::invalid(format!("{name} is not in the memory of card {card}")))
            }
            status => check(status, "look up an address"),
        }
    }
}

fn check_apart(operands: &Operands<Span>, may_be_output: &[Operand]) -> Result<()> {
    for (written, span) in operands.iter().filter(|(operand, _)| matches!(operand, Operand::Output | Operand::Scratch))
    {
        for (other, other_span) in operands.iter().filter(|&(other, _)| other != written) {
            let is_in_place =
                written == Operand::Output && may_be_output.contains(&other) && span.address == other_span.address;
            if span.overlaps(other_span) && !is_in_place {
                return Err(Error::invalid(format!("{} overlaps {}", written.name(), other.name())));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_allowed_input_may_share_the_output_and_only_from_its_start() {
        let at = |address| Span::new(address, 4, 4);
        let passes = |operands, allowed: &[Operand]| check_apart(&operands, allowed).is_ok();
        assert!(passes(Operands::new(at(16), at(32)).with_second_input(at(16)).with_scratch(at(48)), &[]));
        assert!(passes(Operands::new(at(16), at(16)), &[Operand::Input]));
        assert!(passes(Operands::new(Span::new(20, 0, 4), at(16)), &[]));
        assert!(!passes(Operands::new(at(16), at(16)), &[]));
        assert!(!passes(Operands::new(at(16), at(20)), &[Operand::Input]));
        assert!(!passes(Operands::new(at(16), at(32)).with_second_input(at(32)), &[Operand::Input]));
        assert!(!passes(Operands::new(at(16), at(32)).with_scratch(at(4)), &[Operand::Input]));
    }
}
