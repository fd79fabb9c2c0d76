//! Bugs in the layers of a transformer, by kind of fault. Each is modelled on the public report on GitHub that its comment
//! names, and is run in every type.

mod bounds;
mod formulas;
mod indices;
mod masks;
mod number_formats;
mod positions;
mod scales;
mod starts;
mod terms;

use super::Bug;
use super::kernels::layers::Setting;

pub(super) const KINDS: [fn(Setting) -> Vec<Bug>; 9] = [
    bounds::bugs,
    formulas::bugs,
    indices::bugs,
    masks::bugs,
    number_formats::bugs,
    positions::bugs,
    scales::bugs,
    starts::bugs,
    terms::bugs,
];
