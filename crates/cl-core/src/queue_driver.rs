//! Carrying out [launches](crate::launch) through OpenCL.

use crate::argument::sealed::Value;
use crate::launch::{Driver, Launch, Operand, Operands, Parameter};
use crate::{Buffer, Error, Event, Kernel, Limits, Program, Queue, Result, Source, View};

impl Driver for Queue {
    type Kernel = Kernel;
    type Table = Buffer<u8>;

    fn limits(&self) -> &Limits {
        self.limits()
    }

    fn kernel(&self, source: &Source, name: &str, group: usize) -> Result<Kernel> {
        Program::build(self, source)?.kernel(name, [group])
    }

    fn table(&self, bytes: &[u8]) -> Result<Buffer<u8>> {
        Buffer::from_slice(self, bytes)
    }

    fn splits_vectors(&self) -> bool {
        crate::quirks::imitates_a_gpu(self.device().info())
    }
}

impl Launch<'_, Queue> {
    /// Enqueues it on its kernel's queue, and returns at once.
    ///
    /// # Safety
    ///
    /// As for [`Kernel::launch`]. The caller may write to the output and the scratch memory.
    pub unsafe fn enqueue(&self, operands: &Operands<View<'_, u8>>) -> Result<Event> {
        let values = self.parameters.iter().map(|parameter| value(parameter, operands)).collect::<Result<Vec<_>>>()?;
        // SAFETY: the caller vouches for the kernel.
        unsafe { self.kernel.launch_values([self.groups], &values) }
    }
}

fn value<'a>(parameter: &Parameter<'a, Queue>, operands: &Operands<View<'a, u8>>) -> Result<Value<'a>> {
    let memory = |view: View<'a, u8>, offset| Value::Memory { owner: view.queue(), raw: view.raw(), offset };
    Ok(match parameter {
        Parameter::Value(bytes) => Value::Bytes(bytes),
        Parameter::Table(table) => memory(table.as_view(), None),
        Parameter::Part { operand, bytes, unit } => {
            let part = operands.get(*operand)?.view(bytes.clone())?;
            memory(part, Some((part.offset() / unit) as u64))
        }
        Parameter::Scratch => match *operands.get(Operand::Scratch)? {
            scratch if scratch.offset() == 0 => memory(scratch, None),
            _ => return Err(Error::invalid("the scratch memory must start where its buffer does")),
        },
        // OpenCL has no empty local arrays.
        Parameter::Local(bytes) => Value::Local((*bytes).max(1)),
    })
}
