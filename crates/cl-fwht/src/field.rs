//! Finite fields, as far as Paley's constructions need them.

/// The field of p^d elements, for an odd prime p.
///
/// An element's number, written in base p, gives the coefficients of its polynomial, with the constant term in the
/// last digit.
pub(crate) struct Field {
    prime: usize,
    size: usize,
    /// Products are taken modulo x^d plus the polynomial with this number.
    modulus: usize,
}

/// The prime of which `number` is a power, if there is one.
pub(crate) fn base_prime(number: usize) -> Option<usize> {
    let prime = (2..=number).find(|&divisor| number.is_multiple_of(divisor))?;
    (prime.pow(number.ilog(prime)) == number).then_some(prime)
}

impl Field {
    /// The field of `size` elements, with the lowest-numbered modulus that gives one.
    pub(crate) fn new(size: usize) -> Option<Self> {
        let prime = base_prime(size)?;
        let rings = (0..size).map(|modulus| Self { prime, size, modulus });
        rings.into_iter().find(|ring| (1..size).all(|a| (a..size).all(|b| ring.multiply(a, b) != 0)))
    }

    /// For each element: 0 for zero, 1 for another square, and -1 for the rest.
    pub(crate) fn quadratic_characters(&self) -> Vec<i8> {
        let mut characters = vec![-1; self.size];
        for element in 0..self.size {
            characters[self.multiply(element, element)] = i8::from(element != 0);
        }
        characters
    }

    pub(crate) fn subtract(&self, a: usize, b: usize) -> usize {
        self.add_multiple(a, self.prime - 1, b)
    }

    /// `a + times * b`, coefficient by coefficient.
    fn add_multiple(&self, a: usize, times: usize, b: usize) -> usize {
        self.digit_values().map(|value| (a / value + times * (b / value)) % self.prime * value).sum()
    }

    fn multiply(&self, a: usize, b: usize) -> usize {
        self.digit_values().rev().fold(0, |product, value| {
            let raised = product * self.prime;
            let reduced = self.add_multiple(raised % self.size, self.prime - raised / self.size, self.modulus);
            self.add_multiple(reduced, a / value % self.prime, b)
        })
    }

    fn digit_values(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.size.ilog(self.prime)).map(|power| self.prime.pow(power))
    }
}
