//! A built kernel and its launch, whatever the driver.

use cl_core::launch::{Driver, Launch, Operand, Parameter};
use cl_core::{Fallback, Number, Result, Source};
use cl_kernels::add as kernels;

use crate::policy::{self, Recipe, Variant};

#[derive(Debug)]
pub(crate) struct Adder<D: Driver> {
    pub(crate) recipe: Recipe,
    pub(crate) fallbacks: Vec<Fallback>,
    pub(crate) element_bytes: usize,
    kernel: D::Kernel,
}

impl<D: Driver> Adder<D> {
    /// The first of `variants` that builds and fits.
    pub(crate) fn build<T: Number>(driver: &D, variants: &[Variant]) -> Result<Self> {
        driver.limits().require::<T>()?;
        let ((recipe, kernel), fallbacks) = driver.limits().fit_first(variants, |&variant, limits| {
            let recipe = policy::recipe(variant, limits, size_of::<T>());
            Ok((recipe, driver.kernel(&source::<T>(&recipe), "add", recipe.group)?))
        })?;
        Ok(Self { recipe, fallbacks, kernel, element_bytes: size_of::<T>() })
    }

    /// Hands `submit` the launch that adds `len` elements of the two inputs.
    ///
    /// It is sound if each input is apart from the output or is exactly the output, since then each element is read and
    /// written by one work-item.
    pub(crate) fn launch<R>(&self, len: usize, submit: impl FnOnce(Launch<D>) -> R) -> R {
        let [a, b, sum] = [Operand::Input, Operand::SecondInput, Operand::Output]
            .map(|operand| Parameter::elements(operand, len, self.element_bytes));
        let groups = len.div_ceil(self.recipe.elements_per_group);
        submit(Launch { kernel: &self.kernel, groups, parameters: &[a, b, sum, Parameter::value(&(len as u64))] })
    }
}

fn source<T: Number>(recipe: &Recipe) -> Source {
    // Signed overflow is undefined in OpenCL C, and the unsigned sum has the same bits.
    let storage = if T::NAME.starts_with('i') { format!("u{}", T::CL_TYPE) } else { T::CL_TYPE.to_owned() };
    let source = match recipe.variant {
        Variant::Vectors => Source::new(kernels::VECTORS)
            .with_define("GROUP", recipe.group)
            .with_define("ELEMENT_BYTES", size_of::<T>()),
        Variant::Blocks => Source::new(kernels::BLOCKS)
            .with_define("BLOCK", recipe.elements_per_group)
            .with_define("STREAM_FROM", policy::CPU_STREAM_FROM_BYTES / size_of::<T>()),
        Variant::Plain => Source::new(kernels::PLAIN),
    };
    source
        .with_header(cl_kernels::PRELUDE)
        .with_header(kernels::ARITHMETIC)
        .with_define("T", storage)
        .with_define("LANES", recipe.lanes)
        .with_flag("F16", T::NAME == "f16")
        .with_flag("BF16", T::NAME == "bf16")
        .with_flag("F64", T::NAME == "f64")
}
