//! Inputs and outputs between guarded borders, in OpenCL's memory, CUDA's or the host's.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use cl_core::host::each_on_pool;
use cl_core::{Buffer, Element, View, ViewMut, cuda};
use cl_verify::guard::{Guarded, poison};
use cl_verify::{Scalar, Tolerance, compare};

use crate::parts;
use crate::problem::{Problem, Result};
use crate::setup::Setup;

/// Elements on each side. It is a multiple of every alignment, so only the `offset` option misaligns an operand.
const BORDER: usize = 1024;
/// How much of an input is read back at a time.
const READ_BACK: usize = 1 << 24;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Input,
    Output,
    InPlace,
}

enum Memory<T> {
    Device(Buffer<T>),
    Card { bytes: cuda::Memory, len: usize },
    Host(Vec<T>),
}

pub(crate) struct Operand<T> {
    role: Role,
    memory: Memory<T>,
    /// Where the data lies in `memory`.
    range: Range<usize>,
    initial: Vec<T>,
    result: Vec<T>,
}

/// Bytes that cross the link between the host and a device.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Traffic {
    pub(crate) to_device: f64,
    pub(crate) to_host: f64,
}

/// What the runner does to an operand of any type.
pub(crate) trait Audit {
    /// Marks the borders, poisons an output and puts an input's values in.
    fn reset(&mut self) -> Result<()>;
    /// Poisons an output; other operands need nothing.
    fn poison(&mut self) -> Result<()>;
    /// What must cross the link in a `host` case.
    fn traffic(&self) -> Traffic;
    /// Undoes a run in place; other operands need nothing.
    fn restore(&mut self) -> Result<()>;
    /// Checks the borders, then that an input is unchanged, or else reads the result.
    fn inspect(&mut self) -> Result<()>;
    /// A hash of the result that `inspect` read.
    fn digest(&self) -> u64;
}

impl<T: Element + Scalar> Operand<T> {
    pub(crate) fn input(setup: &Setup, values: Vec<T>) -> Result<Self> {
        Self::new(setup, Role::Input, values.len(), values)
    }

    /// `len` elements that start as `cl_verify::guard::poison`.
    pub(crate) fn output(setup: &Setup, len: usize) -> Result<Self> {
        Self::new(setup, Role::Output, len, Vec::new())
    }

    pub(crate) fn in_place(setup: &Setup, values: Vec<T>) -> Result<Self> {
        Self::new(setup, Role::InPlace, values.len(), values)
    }

    fn new(setup: &Setup, role: Role, len: usize, initial: Vec<T>) -> Result<Self> {
        setup.operands_made.update(|made| made + 1);
        let offset = setup.id.value::<u16>("offset")?.map_or(0, usize::from);
        let start = BORDER + offset * setup.operands_made.get();
        let whole = len.saturating_add(start + BORDER);
        let memory = match setup.stream()? {
            Some(stream) => {
                Memory::Card { bytes: cuda::Memory::new(stream.card(), whole * size_of::<T>())?, len: whole }
            }
            None if setup.on_host() => Memory::Host(cl_core::host::zeroed(whole)?),
            None => Memory::Device(Buffer::new(setup.queue()?, whole)?),
        };
        Ok(Self { role, memory, range: start..start + len, initial, result: Vec::new() })
    }

    /// The values that it was made with.
    pub(crate) fn initial(&self) -> &[T] {
        &self.initial
    }

    /// What an output, or an operand in place, held after the run.
    pub(crate) fn result(&self) -> &[T] {
        &self.result
    }

    /// The data of a device case.
    pub(crate) fn view(&self) -> View<'_, T> {
        let Memory::Device(buffer) = &self.memory else { panic!("a host case has no views") };
        buffer.view(self.range.clone()).expect("the data lies between the borders")
    }

    pub(crate) fn view_mut(&mut self) -> ViewMut<'_, T> {
        let Memory::Device(buffer) = &mut self.memory else { panic!("a host case has no views") };
        buffer.view_mut(self.range.clone()).expect("the data lies between the borders")
    }

    /// Where the data of a `cuda` case starts.
    pub(crate) fn address(&self) -> u64 {
        let Memory::Card { bytes, .. } = &self.memory else { panic!("only a cuda case has addresses") };
        bytes.address() + (self.range.start * size_of::<T>()) as u64
    }

    /// The data of a `host` case.
    pub(crate) fn slice(&self) -> &[T] {
        let Memory::Host(whole) = &self.memory else { panic!("a device case has no slices") };
        &whole[self.range.clone()]
    }

    pub(crate) fn slice_mut(&mut self) -> &mut [T] {
        let Memory::Host(whole) = &mut self.memory else { panic!("a device case has no slices") };
        &mut whole[self.range.clone()]
    }

    /// Borders with nothing between them. An input's differ from an output's, or copying one over would go unseen.
    fn borders(&self) -> Guarded<T> {
        if self.role == Role::Output { Guarded::output(0, BORDER) } else { Guarded::input(&[], BORDER) }
    }

    fn check_borders(&self) -> Result<()> {
        let mut borders = self.borders();
        let (before, after) = borders.whole_mut().split_at_mut(BORDER);
        self.memory.read(self.range.start - BORDER, before)?;
        self.memory.read(self.range.end, after)?;
        borders.check().map_err(|stray| {
            let place = match stray.first {
                ..0 => format!("{} before the start", -stray.first),
                past => format!("{} past the end", past + 1),
            };
            let (count, value, len) = (stray.count, stray.value, self.range.len());
            Problem::Wrong(format!("stray writes: {count}; the first is {value}, {place} of {len} elements"))
        })
    }

    fn check_unchanged(&self) -> Result<()> {
        let mut found = vec![T::default(); self.initial.len().min(READ_BACK)];
        for (start, initial) in (0..).step_by(READ_BACK).zip(self.initial.chunks(READ_BACK)) {
            let found = &mut found[..initial.len()];
            self.memory.read(self.range.start + start, found)?;
            if !same_bits(found, initial) {
                let changes = compare(found, initial, Tolerance::bitwise());
                return Err(Problem::Wrong(format!("an input was changed; counting from element {start}, {changes}")));
            }
        }
        Ok(())
    }
}

/// A quick test on all cores, for arrays of gigabytes.
pub(crate) fn same_bits<T: Element>(a: &[T], b: &[T]) -> bool {
    const PART: usize = 1 << 20;
    let [a, b] = [a, b].map(bytemuck::cast_slice::<T, u8>);
    a.len() == b.len()
        && parts::all(a.len().div_ceil(PART), &|part| parts::nth(a, PART, part) == parts::nth(b, PART, part))
}

impl<T: Element + Scalar> Audit for Operand<T> {
    fn reset(&mut self) -> Result<()> {
        if self.role == Role::Output {
            return self.memory.fill(poison());
        }
        self.memory.fill(self.borders().whole()[0])?;
        self.memory.write(self.range.start, &self.initial)
    }

    fn poison(&mut self) -> Result<()> {
        if self.role == Role::Output { self.reset() } else { Ok(()) }
    }

    fn traffic(&self) -> Traffic {
        let bytes_unless = |role| if self.role == role { 0.0 } else { (self.range.len() * size_of::<T>()) as f64 };
        Traffic { to_device: bytes_unless(Role::Output), to_host: bytes_unless(Role::Input) }
    }

    fn restore(&mut self) -> Result<()> {
        if self.role == Role::InPlace { self.memory.write(self.range.start, &self.initial) } else { Ok(()) }
    }

    fn inspect(&mut self) -> Result<()> {
        self.check_borders()?;
        if self.role == Role::Input {
            return self.check_unchanged();
        }
        if self.result.is_empty() {
            self.result = cl_core::host::zeroed(self.range.len())?;
        }
        self.memory.read(self.range.start, &mut self.result)
    }

    fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytemuck::cast_slice(&self.result));
        hasher.finish()
    }
}

impl<T: Element> Memory<T> {
    fn fill(&mut self, value: T) -> Result<()> {
        match self {
            Self::Device(buffer) => buffer.as_view_mut().fill(value)?.wait()?,
            Self::Card { bytes, len } => bytes.write(0, &vec![value; *len])?,
            Self::Host(whole) => each_on_pool(whole.chunks_mut(1 << 18), |chunk| chunk.fill(value)),
        }
        Ok(())
    }

    fn write(&mut self, start: usize, values: &[T]) -> Result<()> {
        let range = start..start + values.len();
        match self {
            Self::Device(buffer) => buffer.view_mut(range)?.write(values)?,
            Self::Card { bytes, .. } => bytes.write(start * size_of::<T>(), values)?,
            Self::Host(whole) => whole[range].copy_from_slice(values),
        }
        Ok(())
    }

    fn read(&self, start: usize, values: &mut [T]) -> Result<()> {
        let range = start..start + values.len();
        match self {
            Self::Device(buffer) => buffer.view(range)?.read(values)?,
            Self::Card { bytes, .. } => bytes.read(start * size_of::<T>(), values)?,
            Self::Host(whole) => values.copy_from_slice(&whole[range]),
        }
        Ok(())
    }
}
