//! Cells as costs, and the decision on their decimal mark.
//!
//! | Evidence | Decision |
//! |---|---|
//! | A cost that only one mark explains, such as `0,5` or `1,234.5` | That mark |
//! | Every mark has three digits after it, and is a point between commas | A point; an error for `1.200` beside `800` |
//! | The same, with a point between blanks or a comma between semicolons | That mark; an error beside any whole number |
//! | Any other mark with three digits after it | An error |

use super::numbers::{self, is_number};
use crate::{DecimalMark, Delimiter, Error, Options, Result, Setting, Weight, quoted};

pub(crate) struct CostParser<'a> {
    options: &'a Options,
    delimiter: Delimiter,
    /// Unknown until a cost has a point or a comma, so that a file of integers is not searched for one.
    mark: Option<DecimalMark>,
}

impl<'a> CostParser<'a> {
    pub(crate) fn new(options: &'a Options, delimiter: Delimiter) -> Self {
        Self { options, delimiter, mark: options.decimal }
    }

    pub(crate) fn has_decimal_commas(&self) -> bool {
        self.mark == Some(DecimalMark::Comma)
    }

    /// Whether [`decide_mark`](Self::decide_mark) must see this cell before it can be parsed.
    #[inline]
    pub(crate) fn needs_mark(&self, cell: &str) -> bool {
        self.mark.is_none() && cell.contains(['.', ',']) && !self.options.is_missing(cell) && is_number(cell)
    }

    #[inline(always)]
    pub(crate) fn parse(&self, cell: &str) -> Result<Weight> {
        if self.options.is_missing(cell) {
            return Ok(Weight::NO_EDGE);
        }
        self.parse_number(cell)
    }

    /// Parses a cell that cannot mean "no edge".
    #[inline(always)]
    pub(crate) fn parse_number(&self, cell: &str) -> Result<Weight> {
        numbers::parse_simple(cell, self.mark).map_or_else(|| self.parse_unusual(cell), Ok)
    }

    #[cold]
    fn parse_unusual(&self, cell: &str) -> Result<Weight> {
        if self.needs_mark(cell) {
            return Err(Error::ambiguous("the decimal mark is not known yet"));
        }
        let mark = self.mark.unwrap_or(DecimalMark::Point);
        match numbers::plain(cell, mark) {
            Some(number) => self.options.parse_weight(&number),
            None if is_number(cell) => Err(Error::invalid(format!(
                "the weight {} does not fit the column's decimal {mark}; use one mark throughout",
                quoted(cell)
            ))),
            None => self.options.parse_weight(cell),
        }
    }

    /// Decides from `first`, the first cost with a point or a comma, and all the costs from its row on.
    pub(crate) fn decide_mark(&mut self, first: &str, costs: impl Iterator<Item = String>) -> Result<()> {
        let mut has_bare_integer = false;
        for cost in std::iter::once(first.to_owned()).chain(costs).filter(|cost| !self.options.is_missing(cost)) {
            if !cost.contains(['.', ',']) {
                has_bare_integer |= !cost.is_empty();
            } else if let Some(mark) = numbers::only_possible_mark(&cost) {
                self.mark = Some(mark);
                return Ok(());
            }
        }
        let (mark, other) = if first.contains(',') {
            (DecimalMark::Comma, DecimalMark::Point)
        } else {
            (DecimalMark::Point, DecimalMark::Comma)
        };
        // A program that writes 1.200 for a fraction also writes 800.000.
        let starts_decimals = match (self.delimiter, mark) {
            (Delimiter::Comma, DecimalMark::Point) => !(has_bare_integer && first.ends_with('0')),
            (Delimiter::Space, DecimalMark::Point) | (Delimiter::Semicolon, DecimalMark::Comma) => !has_bare_integer,
            _ => false,
        };
        if !starts_decimals {
            let cause = format!("the {mark} in {} could start decimals or group thousands", quoted(first));
            return Err(Error::ambiguous(cause)
                .remedy("for thousands", [Setting::Decimal(other)])
                .remedy("for decimals", [Setting::Decimal(mark)]));
        }
        self.mark = Some(mark);
        Ok(())
    }
}
