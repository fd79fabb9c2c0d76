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
        // A modulus that has factors has one of at most half its degree, whose leading coefficient is 1.
        let low_factors = 1..2 * prime.pow(size.ilog(prime) / 2);
        rings.into_iter().find(|ring| low_factors.clone().all(|a| (1..size).all(|b| ring.multiply(a, b) != 0)))
    }

    /// The quadratic character of element i minus element j, at `i * size + j`.
    pub(crate) fn characters_of_differences(&self) -> Vec<i8> {
        let (characters, prime) = (self.quadratic_characters(), self.prime);
        let mut table = Vec::with_capacity(self.size * self.size);
        for a in 0..self.size {
            // While only the constant term of b rises, that of the difference falls, and wraps round.
            for difference in (0..self.size).step_by(prime).map(|b| self.subtract(a, b)) {
                let constant = difference % prime;
                let (up_to, above) = characters[difference - constant..][..prime].split_at(constant + 1);
                table.extend(up_to.iter().rev().chain(above.iter().rev()));
            }
        }
        table
    }

    /// For each element: 0 for zero, 1 for another square, and -1 for the rest.
    fn quadratic_characters(&self) -> Vec<i8> {
        let mut characters = vec![-1; self.size];
        for element in 0..self.size {
            characters[self.multiply(element, element)] = i8::from(element != 0);
        }
        characters
    }

    fn subtract(&self, a: usize, b: usize) -> usize {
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
