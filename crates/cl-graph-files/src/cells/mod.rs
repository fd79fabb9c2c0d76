//! Text as rows of cells, for edge lists and square tables.

pub(crate) mod attributes;
pub(crate) mod costs;
pub(crate) mod delimiter;
pub(crate) mod numbers;
pub(crate) mod rows;
