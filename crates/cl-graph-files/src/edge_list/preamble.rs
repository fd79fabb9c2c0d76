//! What the comments and titles above an edge list say of all its rows.
//!
//! | Evidence | Decision |
//! |---|---|
//! | KONECT's `% sym` | Undirected |
//! | KONECT's `% bip` | Undirected, and a number is another node in each column |
//! | An option or a column gives the direction | That |
//! | They say "undirected", or `directed: false` | Undirected |
//! | They say "directed" too, or only "two-way" or the like | An error |
//! | None of these | Directed |

use cl_graph::Spellings;

use super::layout::Layout;
use crate::builder::Builder;
use crate::text::Lines;
use crate::{Error, Options, Result, vocabulary};

const MAX_LINES: usize = 100;

pub(super) struct Preamble {
    pub(super) is_undirected: bool,
    pub(super) is_bipartite: bool,
}

impl Preamble {
    pub(super) fn read(lines: &Lines, layout: &Layout, rows_have_directions: bool, options: &Options) -> Result<Self> {
        let is_header = |number| layout.has_names() && layout.header.as_ref().is_some_and(|row| row.line == number);
        let above = lines.clone().significant(&[]).take_while(|&(number, _)| number < layout.sample[0].line);
        let above: Vec<(usize, &str)> = above.filter(|&(number, _)| !is_header(number)).take(MAX_LINES).collect();
        let kind = above.first().and_then(|(_, line)| konect_kind(line));
        let is_undirected = match kind {
            _ if rows_have_directions || options.undirected => false,
            Some("sym") => true,
            _ if options.directed => false,
            Some("bip") => true,
            Some("asym") => false,
            _ => says_undirected(&above)?,
        };
        Ok(Self { is_undirected, is_bipartite: kind == Some("bip") })
    }
}

/// The first word of a line such as `% sym unweighted`.
fn konect_kind(line: &str) -> Option<&'static str> {
    let words = vocabulary::words(line.strip_prefix('%')?);
    let first = words.first().filter(|_| words.len() <= 3)?;
    ["sym", "asym", "bip"].into_iter().find(|kind| kind == first)
}

fn says_undirected(lines: &[(usize, &str)]) -> Result<bool> {
    let line_that_says = |undirected: bool| {
        lines.iter().find(|(_, text)| vocabulary::claims_of_undirected(text).contains(&undirected)).map(|line| line.0)
    };
    let hint = || lines.iter().find(|(_, text)| vocabulary::hints_at_two_way(text)).map(|line| line.0);
    let doubtful = match (line_that_says(true), line_that_says(false)) {
        (Some(_), None) => return Ok(true),
        (Some(line), Some(_)) => Some(line),
        (None, Some(_)) => None,
        (None, None) => hint(),
    };
    let Some(line) = doubtful else { return Ok(false) };
    Err(Error::ambiguous("this may mean that every row runs both ways").on_line(line).either_direction())
}

/// Gives the two sides of a bipartite graph names of their own, if they share one, and says so.
pub(super) fn name_sides_apart(names: &mut Spellings, builder: &mut Builder) -> Result<Option<String>> {
    let mut is_source = vec![false; names.count()];
    builder.sources.iter().for_each(|&node| is_source[node as usize] = true);
    if !builder.targets.iter().any(|&node| is_source[node as usize]) {
        return Ok(None);
    }
    let shared = std::mem::take(names);
    for (side, ends) in [('L', &mut builder.sources), ('R', &mut builder.targets)] {
        let mut renamed = vec![None; shared.count()];
        for node in ends {
            *node = match renamed[*node as usize] {
                Some(known) => known,
                None => *renamed[*node as usize].insert(names.add(&format!("{side}{}", shared.get(*node)))?),
            };
        }
    }
    Ok(Some("names: the graph is bipartite, so those of the first column start with L, and the others with R".into()))
}
