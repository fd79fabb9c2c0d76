//! Dijkstra's method, in the forms that suit different jobs.

pub(crate) mod backward;
pub(crate) mod forward;
pub(crate) mod labels;
pub(crate) mod nearby;
pub(crate) mod sample;
pub(crate) mod search;
pub(crate) mod together;
