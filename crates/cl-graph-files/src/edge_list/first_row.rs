//! The decision on whether the first row of a list with no header is an edge, once all the others are known.
//!
//! | Evidence | Decision |
//! |---|---|
//! | It looks like a header, and no other edge has either of its nodes | An error |
//! | Its numbers are those of the nodes and of the other rows | An error |
//! | Neither | An edge |

use cl_graph::Spellings;

use super::layout::Layout;
use crate::builder::Builder;
use crate::{Error, Options, Result, Setting};

pub(super) fn ensure_is_an_edge(
    layout: &Layout,
    builder: &Builder,
    names: &Spellings,
    options: &Options,
) -> Result<()> {
    if layout.header.is_some() || options.header.is_some() {
        return Ok(());
    }
    let mut ends = builder.sources.iter().zip(&builder.targets).map(|(&from, &to)| [from, to]);
    let first = ends.next().unwrap_or_default();
    match &layout.doubt_about_first_edge {
        Some(doubt) if !ends.flatten().any(|node| first.contains(&node)) => Err(doubt.clone()),
        _ => doubt_about_counts(layout, builder.listed(), names).map_or(Ok(()), Err),
    }
}

fn doubt_about_counts(layout: &Layout, rows: usize, names: &Spellings) -> Option<Error> {
    let first = &layout.sample[0];
    let counts: Vec<usize> =
        first.cells[..first.extent()].iter().map(|cell| cell.parse().ok()).collect::<Option<_>>()?;
    let (nodes, edges) = match *counts {
        [nodes, edges] | [nodes, edges, 0 | 1] if edges.checked_add(1) == Some(rows) => (nodes, edges),
        [nodes, columns, edges] if columns == nodes && edges.checked_add(1) == Some(rows) => (nodes, edges),
        _ => return None,
    };
    let is_a_node = |node| names.get(node).parse().is_ok_and(|number: usize| number <= nodes || number == edges);
    (edges > 1 && nodes > 1 && (0..names.count() as u32).all(is_a_node)).then(|| {
        Error::ambiguous(format!("this could be an edge, or count {nodes} nodes and {edges} edges"))
            .on_line(first.line)
            .remedy("if it counts them", [Setting::SkipRows(first.line), Setting::NoHeader])
            .remedy("if it is an edge", [Setting::NoHeader])
    })
}
