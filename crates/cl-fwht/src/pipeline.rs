//! The passes of a transform, one after the other, whatever the element type and the driver.

use cl_core::host::Region;
use cl_core::launch::{Driver, Launch, Operand, Parameter};
use cl_core::{Error, Fallback, Limits, Result};

use crate::candidate::Candidate;
use crate::layout::Piece;
use crate::policy::Recipe;
use crate::problem::Problem;
use crate::step::{Role, Side, Step};
use crate::{Order, policy};

/// The kernels count transforms and columns in 32 bits.
const MOST_COLUMNS_A_LAUNCH: usize = 1 << 30;

/// A recipe whose kernels are ready.
#[derive(Debug)]
pub(crate) struct Pipeline<D: Driver> {
    pub recipe: Recipe,
    pub fallbacks: Vec<Fallback>,
    /// A batch is cut only at multiples of this many columns.
    pub column_unit: usize,
    steps: Vec<Step<D>>,
    element_bytes: usize,
    /// The bytes of a value between passes, where the output cannot hold those and the scratch memory does.
    scratch_value_bytes: Option<usize>,
    length: usize,
    /// The most columns that a piece may have, over all its transforms.
    capacity: usize,
}

/// What one call transforms.
pub(crate) struct Batch<'a, D: Driver> {
    /// It starts at zero, and was cut at multiples of the column unit.
    pub whole: &'a Piece,
    pub input: Region,
    pub output: Region,
    /// A bit a position, set for minus. `None` where they lie at the start of the scratch memory.
    pub signs: Option<&'a D::Table>,
    /// The bytes of the scratch memory that are taken.
    pub scratch_start: usize,
}

impl<D: Driver> Pipeline<D> {
    /// The fastest recipe that builds and fits, or else the `variant` of that name.
    pub(crate) fn build(driver: &D, problem: &Problem, variant: Option<&str>) -> Result<Self> {
        let Some(name) = variant else { return Self::first_of(driver, problem, |_| true) };
        check_variant(driver.limits(), problem, name)?;
        Self::first_of(driver, problem, |recipe| recipe.name == name)
    }

    /// The fastest recipe whose output may be its input.
    pub(crate) fn build_in_place(driver: &D, problem: &Problem) -> Result<Self> {
        Self::first_of(driver, problem, Recipe::runs_in_place)
    }

    fn first_of(driver: &D, problem: &Problem, wanted: impl Fn(&Recipe) -> bool) -> Result<Self> {
        let candidates = Candidate::list(driver.limits(), problem, wanted)?;
        let ((recipe, steps), fallbacks) = driver.limits().fit_first(candidates, |candidate, limits| {
            let (recipe, limits) = candidate.plan(limits, problem)?;
            let role = |index| Role { first: index == 0, last: index + 1 == recipe.passes.len() };
            let step = |(index, pass)| Step::build(driver, &limits, problem, pass, role(index));
            let steps = recipe.passes.iter().enumerate().map(step).collect::<Result<Vec<_>>>()?;
            Ok((recipe, steps))
        })?;

        let (length, widened) = (problem.length(), problem.format.widened());
        let output_cannot_hold = problem.format != widened || problem.order != Order::Natural;
        let scratch_value_bytes = (steps.len() > 1 && output_cannot_hold).then_some(widened.bytes());
        let capacity = match scratch_value_bytes {
            Some(bytes) => (policy::scratch_bytes(driver.limits()) / (length as u64 * bytes as u64)) as usize,
            None => MOST_COLUMNS_A_LAUNCH,
        };
        let (column_unit, element_bytes) = (problem.column_unit(driver.limits()), problem.format.bytes());
        Ok(Self { recipe, fallbacks, column_unit, steps, element_bytes, scratch_value_bytes, length, capacity })
    }

    /// The scratch memory that its passes need for `whole`; usually none.
    pub(crate) fn scratch_bytes(&self, whole: &Piece) -> u64 {
        let Some(value_bytes) = self.scratch_value_bytes else { return 0 };
        let largest = whole.split(self.capacity, self.column_unit).next();
        let columns = largest.map_or(0, |piece| piece.transforms.len() * piece.columns.len());
        columns as u64 * self.length as u64 * value_bytes as u64
    }

    /// Hands `submit` each launch of `batch`, in order.
    ///
    /// They are sound on operands of the problem's element type that are apart or, if the recipe allows, start at
    /// the same place with the same strides. Between passes, values lie in the scratch memory whenever their format
    /// differs from the output's, or the last pass reorders.
    pub(crate) fn launches(&self, batch: &Batch<D>, mut submit: impl FnMut(Launch<D>) -> Result<()>) -> Result<()> {
        for piece in batch.whole.split(self.capacity, self.column_unit) {
            let input = Side::new(Operand::Input, piece.of(&batch.input), self.element_bytes, 0);
            let output = Side::new(Operand::Output, piece.of(&batch.output), self.element_bytes, 0);
            let between = self.scratch_value_bytes.map_or(output, |bytes| {
                Side::new(Operand::Scratch, output.layout.packed(), bytes, batch.scratch_start)
            });
            for (index, step) in self.steps.iter().enumerate() {
                let from = if index == 0 { input } else { between };
                let to = if index + 1 == self.steps.len() { output } else { between };
                let signs = batch.signs.map_or(Parameter::Scratch, Parameter::Table);
                step.launch(from, to, &piece.at_origin(), signs, &mut submit)?;
            }
        }
        Ok(())
    }
}

/// The problem's signs, for a [`Batch`].
pub(crate) fn sign_table<D: Driver>(driver: &D, problem: &Problem) -> Result<D::Table> {
    driver.table(&problem.signs.iter().flat_map(|word| word.to_ne_bytes()).collect::<Vec<_>>())
}

fn check_variant(limits: &Limits, problem: &Problem, name: &str) -> Result<()> {
    if !policy::VARIANTS.contains(&name) {
        return Err(Error::invalid(format!("no variant {name:?}; there are {}", policy::VARIANTS.join(", "))));
    }
    let names: Vec<_> = policy::recipes(limits, problem).iter().map(|recipe| recipe.name).collect();
    if !names.contains(&name) {
        let names = names.join(", ");
        return Err(Error::unsupported(format!("no variant {name:?} runs this transform here; these do: {names}")));
    }
    Ok(())
}
