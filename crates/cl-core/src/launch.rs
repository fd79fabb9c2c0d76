//! Launches as plain data, which either OpenCL or [CUDA](crate::cuda) can carry out.
//!
//! An algorithm asks a [`Driver`] for its kernels and constant tables once. For each call it then lists [`Launch`]es,
//! which name the call's memory only as an [`Operand`]. So it knows neither driver.

use std::fmt::Debug;
use std::ops::Range;

use crate::{Element, Error, Limits, Result, Source};

/// Makes the kernels and tables of a plan.
pub trait Driver: Debug {
    /// A kernel that is ready to launch.
    type Kernel: Debug + Send + Sync;
    /// Constant bytes on the device.
    type Table: Debug + Send + Sync;

    /// The limits to plan for.
    fn limits(&self) -> &Limits;

    /// The kernel called `name` in `source`, for one-dimensional work-groups of `group` work-items.
    fn kernel(&self, source: &Source, name: &str, group: usize) -> Result<Self::Kernel>;

    /// A copy of `bytes` on the device.
    fn table(&self, bytes: &[u8]) -> Result<Self::Table>;

    /// Whether its compiler splits explicit vectors into scalars, which is slow to compile.
    fn splits_vectors(&self) -> bool {
        false
    }
}

/// One run of a kernel.
#[derive(Debug)]
pub struct Launch<'a, D: Driver> {
    /// What runs.
    pub kernel: &'a D::Kernel,
    /// How many work-groups run it. None is no work.
    pub groups: usize,
    /// Its arguments, in order.
    pub parameters: &'a [Parameter<'a, D>],
}

/// An argument of a [`Launch`].
#[derive(Debug)]
pub enum Parameter<'a, D: Driver> {
    /// A number or a vector, as its bytes.
    Value(&'a [u8]),
    /// `global const T *table`.
    Table(&'a D::Table),
    /// `global T *data, ulong offset`: a part of an operand.
    Part {
        /// Whose part it is.
        operand: Operand,
        /// The bytes of the operand that the kernel may touch.
        bytes: Range<usize>,
        /// The bytes in one step of `offset`.
        unit: usize,
    },
    /// `global T *data`: the start of the scratch memory.
    Scratch,
    /// `local T *memory`, of this many bytes.
    Local(usize),
}

impl<'a, D: Driver> Parameter<'a, D> {
    /// A number or a vector.
    pub fn value<T: Element>(value: &'a T) -> Self {
        Self::Value(bytemuck::bytes_of(value))
    }

    /// The first `len` elements of an operand, for a kernel whose offset counts elements of `size` bytes.
    pub fn elements(operand: Operand, len: usize, size: usize) -> Self {
        Self::Part { operand, bytes: 0..len.saturating_mul(size), unit: size }
    }
}

/// Memory that comes with each call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    /// What is read. In place, it is the output.
    Input,
    /// Another input.
    SecondInput,
    /// What is written.
    Output,
    /// Memory for values between two launches.
    Scratch,
}

/// A call's memory, in the form that its driver takes.
#[derive(Debug, Clone)]
pub struct Operands<M> {
    input: M,
    second_input: Option<M>,
    output: M,
    scratch: Option<M>,
}

impl<M> Operands<M> {
    /// An input and an output.
    pub fn new(input: M, output: M) -> Self {
        Self { input, second_input: None, output, scratch: None }
    }

    /// Adds another input.
    #[must_use]
    pub fn with_second_input(self, second_input: M) -> Self {
        Self { second_input: Some(second_input), ..self }
    }

    /// Adds scratch memory.
    #[must_use]
    pub fn with_scratch(self, scratch: M) -> Self {
        Self { scratch: Some(scratch), ..self }
    }

    /// Those that were given.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Operand, &M)> {
        let all = [
            (Operand::Input, Some(&self.input)),
            (Operand::SecondInput, self.second_input.as_ref()),
            (Operand::Output, Some(&self.output)),
            (Operand::Scratch, self.scratch.as_ref()),
        ];
        all.into_iter().filter_map(|(operand, memory)| Some((operand, memory?)))
    }

    pub(crate) fn get(&self, operand: Operand) -> Result<&M> {
        let given = self.iter().find(|(given, _)| *given == operand).map(|(_, memory)| memory);
        given.ok_or_else(|| Error::invalid(format!("{} is missing", operand.name())))
    }
}

impl Operand {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Input => "the input",
            Self::SecondInput => "the second input",
            Self::Output => "the output",
            Self::Scratch => "the scratch memory",
        }
    }
}
