//! Reading the cells of a column that says which rows also run backwards.

use super::layout::Field;
use crate::vocabulary::says_two_way;
use crate::{Error, Result, quoted};

pub(super) struct Direction {
    pub(super) field: Field,
    /// Whether "yes" in it means two-way, or one-way.
    pub(super) yes_is_two_way: bool,
}

impl Direction {
    /// An empty cell is a box that was not ticked.
    #[inline]
    pub(super) fn runs_back(&self, cell: &str) -> Result<bool> {
        let answer = yes_or_no(cell).map(|yes| yes == self.yes_is_two_way).or_else(|| says_two_way(cell));
        answer.ok_or_else(|| {
            Error::invalid(format!("the direction {} is none of 1, 0, true, false, yes and no", quoted(cell)))
        })
    }
}

#[inline]
fn yes_or_no(cell: &str) -> Option<bool> {
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    if is_among(&["1", "true", "yes", "t", "y", "1.0"]) {
        Some(true)
    } else {
        is_among(&["0", "false", "no", "f", "n", "0.0", ""]).then_some(false)
    }
}
