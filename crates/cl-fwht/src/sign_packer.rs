//! Signs that lie on the device as numbers. A launch before the passes packs them into the scratch memory.

use cl_core::launch::{Driver, Launch, Operand, Parameter};
use cl_core::{Error, Result, Source};

const GROUP: usize = 128;
/// What follows the signs in the scratch memory stays aligned to this.
const ALIGNMENT: usize = 256;

#[derive(Debug)]
pub(crate) struct SignPacker<D: Driver> {
    pub length: usize,
    /// The bytes of one sign.
    pub size: usize,
    kernel: D::Kernel,
    group: usize,
}

impl<D: Driver> SignPacker<D> {
    /// `length` is at most [`MAX_LENGTH`](crate::MAX_LENGTH).
    pub(crate) fn build(driver: &D, length: usize, size: usize) -> Result<Self> {
        if !matches!(size, 1 | 2 | 4 | 8) {
            return Err(Error::invalid(format!("a sign has 1, 2, 4 or 8 bytes, not {size}")));
        }
        let group = driver.limits().group_size(GROUP);
        let kernel = driver.kernel(&Source::new(cl_kernels::fwht::PACK_SIGNS), "pack_signs", group)?;
        Ok(Self { length, size, kernel, group })
    }

    /// The bytes that it writes at the start of the scratch memory.
    pub(crate) fn scratch_bytes(&self) -> usize {
        self.length.div_ceil(8).next_multiple_of(ALIGNMENT)
    }

    /// Hands `submit` the launch, which reads the signs from the second input.
    pub(crate) fn launch<R>(&self, submit: impl FnOnce(Launch<D>) -> R) -> R {
        let counts = [self.length, self.size, self.scratch_bytes()].map(|count| count as u32);
        let mut parameters =
            vec![Parameter::elements(Operand::SecondInput, self.length * self.size, 1), Parameter::Scratch];
        parameters.extend(counts.iter().map(Parameter::value));
        let groups = self.scratch_bytes().div_ceil(self.group);
        submit(Launch { kernel: &self.kernel, groups, parameters: &parameters })
    }
}

#[cfg(test)]
mod tests {
    use cl_core::launch::Operands;
    use cl_core::{Buffer, Element, Queue};

    use super::*;

    fn packed<T: Element>(signs: &[T]) -> Vec<u8> {
        let queue = Queue::new().unwrap();
        let packer = SignPacker::build(&queue, signs.len(), size_of::<T>()).unwrap();
        let signs = Buffer::from_slice(&queue, signs).unwrap();
        let scratch = Buffer::filled(&queue, packer.scratch_bytes(), 0xaa).unwrap();
        let (signs, written) = (signs.as_view().cast().unwrap(), scratch.as_view());
        let operands = Operands::new(signs, written).with_second_input(signs).with_scratch(written);
        // SAFETY: the scratch memory is ours, and as large as the packer asks.
        packer.launch(|launch| unsafe { launch.enqueue(&operands) }).unwrap();
        scratch.to_vec().unwrap()
    }

    #[test]
    fn the_signs_of_any_type_become_a_bit_each() {
        let signs = [-1i8, 1, 1, -1, 1, 1, 1, 1, 1, -1, -1];
        for bits in [packed(&signs), packed(&signs.map(f32::from)), packed(&signs.map(i64::from))] {
            assert_eq!(bits[..4], [0b1001, 0b110, 0, 0]);
        }
    }
}
