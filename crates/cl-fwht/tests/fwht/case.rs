//! Runs a transform on small integers, whose results are exact, and compares every element of a guarded output.

use cl_fwht::{Buffer, Factor, HostPlan, Order, Plan, Queue, Scalar, Scale, Spec};
use cl_verify::reference::{self, Hadamard};
use cl_verify::{Tolerance, compare, convert, random};

/// Fills the gaps and borders. No result equals it.
const UNTOUCHED: f64 = -1.5e9;
const BORDER: usize = 32;

#[derive(Debug, Clone, Default)]
pub(crate) struct Case {
    pub length: usize,
    pub batch: usize,
    pub columns: Option<usize>,
    /// Zeros that the transform adds to each input.
    pub padding: usize,
    /// Elements between rows, in the input and in the output.
    pub gaps: [usize; 2],
    /// Elements before the input and before the output.
    pub offsets: [usize; 2],
    pub order: Order,
    pub signs: bool,
    /// The inverse of a transform that divides by its length, which keeps to integers.
    pub inverse: bool,
    /// With `inverse`, this gives the unscaled forward transform again.
    pub adjoint: bool,
    pub factor: Option<Factor>,
    pub in_place: bool,
    pub on_host: bool,
}

pub(crate) fn rows(batch: usize, length: usize) -> Case {
    Case { length, batch, ..Case::default() }
}

pub(crate) fn columns(batch: usize, length: usize, columns: usize) -> Case {
    Case { columns: Some(columns), ..rows(batch, length) }
}

impl Case {
    pub(crate) fn spec(&self) -> Spec {
        let mut spec = Spec::new(self.length)
            .with_batch(self.batch)
            .with_input_length(self.length - self.padding)
            .with_row_strides(self.stride(0), self.stride(1))
            .with_order(self.order)
            .with_adjoint(self.adjoint);
        if let Some(columns) = self.columns {
            spec = spec.with_columns(columns);
        }
        if self.signs {
            spec = spec.with_signs(&self.signs());
        }
        if self.inverse {
            spec = spec.with_scale(Scale::Length).with_inverse(true);
        }
        self.factor.clone().into_iter().fold(spec, Spec::with_factor)
    }

    /// Checks every variant that the queue offers.
    pub(crate) fn check<T: Scalar + cl_verify::Scalar>(&self, queue: &Queue) {
        let variants = Plan::<T>::variants(queue, &self.spec());
        assert!(!variants.is_empty(), "no variant for {self:?}");
        self.check_variants::<T>(queue, &variants);
    }

    pub(crate) fn check_variants<T: Scalar + cl_verify::Scalar>(&self, queue: &Queue, variants: &[&str]) {
        let [input, expected] = self.input_and_expected().map(|values| convert::<f64, T>(&values));
        for variant in variants {
            let plan = Plan::<T>::with_variant(queue, &self.spec(), variant).unwrap();
            let actual = self.run(queue, &plan, &input, expected.len()).unwrap();
            let comparison = compare(&actual, &expected, Tolerance::exact());
            assert!(comparison.passed(), "{} {variant} {self:?}\n{comparison}", T::NAME);
        }
    }

    /// Checks every variant of the host's own code.
    pub(crate) fn check_with_no_queue<T: Scalar + cl_verify::Scalar>(&self) {
        let [input, expected] = self.input_and_expected().map(|values| convert::<f64, T>(&values));
        for variant in HostPlan::<T>::variants() {
            let plan = HostPlan::<T>::with_variant(&self.spec(), variant).unwrap().with_threads(3);
            let mut output = self.fresh_output(&input, expected.len());
            match self.in_place {
                true => plan.run_in_place(&mut output[self.start(1)..]).unwrap(),
                false => plan.run(&input[self.start(0)..], &mut output[self.start(1)..]).unwrap(),
            }
            let comparison = compare(&output, &expected, Tolerance::exact());
            assert!(comparison.passed(), "{} {variant} {self:?}\n{comparison}", T::NAME);
        }
    }

    fn fresh_output<T: cl_verify::Scalar>(&self, input: &[T], len: usize) -> Vec<T> {
        let mut output = vec![T::nearest(UNTOUCHED); len];
        if self.in_place {
            output[..input.len()].copy_from_slice(input);
        }
        output
    }

    fn run<T: Scalar + cl_verify::Scalar>(
        &self,
        queue: &Queue,
        plan: &Plan<T>,
        input: &[T],
        output_len: usize,
    ) -> cl_fwht::Result<Vec<T>> {
        let mut output = self.fresh_output(input, output_len);
        let [from, to] = [self.start(0), self.start(1)];
        if self.on_host {
            match self.in_place {
                true => plan.run_in_place(&mut output[to..])?,
                false => plan.run(&input[from..], &mut output[to..])?,
            }
            return Ok(output);
        }
        let (source, mut destination) = (Buffer::from_slice(queue, input)?, Buffer::from_slice(queue, &output)?);
        match self.in_place {
            true => plan.enqueue_in_place(destination.view_mut(to..)?)?,
            false => plan.enqueue(source.view(from..)?, destination.view_mut(to..)?)?,
        };
        assert!(source.to_vec()? == input, "the input changed in {self:?}");
        destination.to_vec()
    }

    fn input_and_expected(&self) -> [Vec<f64>; 2] {
        let [mut input, mut expected] = [0, 1].map(|side| vec![UNTOUCHED; self.index(side, self.batch, 0, 0) + BORDER]);
        let (reference, width) = (self.reference(), self.columns.unwrap_or(1));
        for (transform, column) in (0..self.batch).flat_map(|transform| (0..width).map(move |at| (transform, at))) {
            let mut values = random::uniform((transform * width + column) as u64, self.length - self.padding, -3..4);
            for (position, &value) in values.iter().enumerate() {
                input[self.index(0, transform, position, column)] = f64::from(value);
            }
            values.resize(self.length, 0);
            for (position, value) in reference.apply(&values).unwrap().into_iter().enumerate() {
                expected[self.index(1, transform, position, column)] = value;
            }
        }
        [input, expected]
    }

    fn reference(&self) -> Hadamard {
        let factor = self.factor.clone().unwrap_or_else(|| Factor::for_length(self.length).unwrap());
        let order = match self.order {
            Order::Sequency => reference::Order::Sequency,
            Order::Dyadic => reference::Order::Dyadic,
            _ => reference::Order::Natural,
        };
        let plain = Hadamard::new(self.length).with_factor(factor.entries()).with_order(order);
        let signed = if self.signs { plain.with_signs(&self.signs()) } else { plain };
        if self.inverse != self.adjoint {
            signed.with_scale(reference::Scale::Length).with_inverse(true)
        } else {
            signed
        }
    }

    fn signs(&self) -> Vec<i8> {
        random::signs(99, self.length)
    }

    /// Side 0 is the input, and side 1 the output. In place they lie alike.
    fn side(&self, side: usize) -> usize {
        if self.in_place { 1 } else { side }
    }

    fn side_length(&self, side: usize) -> usize {
        self.length - [self.padding, 0][self.side(side)]
    }

    fn stride(&self, side: usize) -> usize {
        self.columns.unwrap_or(self.side_length(side)) + self.gaps[self.side(side)]
    }

    fn start(&self, side: usize) -> usize {
        BORDER + self.offsets[self.side(side)]
    }

    fn index(&self, side: usize, transform: usize, position: usize, column: usize) -> usize {
        self.start(side)
            + match self.columns {
                None => transform * self.stride(side) + position,
                Some(_) => (transform * self.side_length(side) + position) * self.stride(side) + column,
            }
    }
}
