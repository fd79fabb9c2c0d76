//! Transposing host slices.

use cl_core::host::Staging;
use cl_core::{Element, Result};

use crate::launch::Launcher;
use crate::layout::{Layout, Side};

pub(crate) fn run<T: Element>(launcher: &Launcher, input: &[T], output: &mut [T]) -> Result<()> {
    let layout = &launcher.task.layout;
    let [from, to] = [layout.input, layout.output].map(|side| side.region([0; 3], side.extent));
    Staging::new(&launcher.queue).run([(input, from)], (output, to), |[input], output| {
        let layout = Layout { input: Side::of(input.layout), output: Side::of(output.layout) };
        launcher.for_layout(layout)?.launch(input.view, &output.view).map(drop)
    })
}
