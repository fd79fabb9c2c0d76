//! The `.gr` format of the 9th DIMACS challenge: `c` comments, one `p sp NODES ARCS`, then `a FROM TO WEIGHT` lines.
//!
//! Some programs leave out the `p` line, and number the nodes from 0.

use crate::builder::Builder;
use crate::entries::{self, Promise};
use crate::error::ensure;
use crate::text::{self, Lines};
use crate::{Error, Format, Graph, Names, Options, Result, Weight, quoted};

pub(crate) const COMMENT_MARKS: &[char] = &['c', 'C', '#', '%'];
const PROBLEM: &str = "p sp NODES ARCS";
const ARC: &str = "a FROM TO WEIGHT";
/// The lines that must all be arcs or comments, where there is no `p` line.
const SAMPLE_LINES: usize = 100;

/// The number of the problem line, if the text starts with one.
pub(crate) fn opens(lines: Lines) -> Option<usize> {
    lines.significant(COMMENT_MARKS).next().and_then(|(number, line)| problem(line).map(|_| number))
}

/// Whether the text starts with arcs. An edge list may have a node `a` too, but then also others, such as `c`.
pub(crate) fn opens_with_arcs(lines: Lines) -> bool {
    let is_like_an_arc = |line: &str| {
        let is_node = |word: &str| word.parse::<u64>().is_ok();
        matches!(text::words(line, ARC), Ok([_, from, to, _]) if is_node(from) && is_node(to))
    };
    let is_comment = |line: &str| matches!(line.split_whitespace().next(), Some("c" | "C")) && !is_like_an_arc(line);
    let sample = lines.significant(&['#', '%']).map(|(_, line)| line).filter(|line| !is_comment(line));
    let sample: Vec<&str> = sample.take(SAMPLE_LINES).collect();
    let is_arc = |line: &&str| matches!(line.split_whitespace().next(), Some("a" | "A"));
    sample.first().is_some_and(|line| is_like_an_arc(line)) && sample.iter().all(is_arc)
}

/// The counts of a problem line.
fn problem(line: &str) -> Option<[&str; 2]> {
    let [letter, kind, nodes, arcs] = text::words(line, PROBLEM).ok()?;
    (letter.eq_ignore_ascii_case("p") && kind.eq_ignore_ascii_case("sp")).then_some([nodes, arcs])
}

pub(crate) fn read(lines: Lines, options: &Options) -> Result<Graph> {
    let mut arcs = lines.clone();
    let no_lines = || Error::invalid(format!("there is no \"{PROBLEM}\" line, and no arc"));
    let (number, line) = arcs.next_significant(COMMENT_MARKS).ok_or_else(no_lines)?;
    if line.starts_with(['a', 'A']) {
        return read_bare_arcs(lines, options);
    }
    let (nodes, count) = text::on_line(number, || {
        let unexpected = || Error::invalid(format!("expected \"{PROBLEM}\", and found {}", quoted(line)));
        let [nodes, arcs] = problem(line).ok_or_else(unexpected)?;
        Ok((options.ensure_nodes_fit(text::count(nodes)?)?, text::count(arcs)?))
    })?;

    let mut builder = Builder::new(options, false);
    let promise = Promise { line: number, count, items: "arcs" };
    let parse = |line: &str| parse_arc(line, options, |word| text::node_position(word, nodes));
    entries::for_each(arcs, COMMENT_MARKS, Some(promise), options, parse, |line, (from, to, weight)| {
        builder.add(Some(line), from, to, weight.into())
    })?;
    builder.finish(Format::Dimacs, Names::numbered(1, nodes), vec!["format: DIMACS".to_owned()])
}

fn read_bare_arcs(lines: Lines, options: &Options) -> Result<Graph> {
    let (mut builder, mut nodes) = (Builder::new(options, false), 0);
    let parse = |line: &str| parse_arc(line, options, text::count);
    entries::for_each(lines, COMMENT_MARKS, None, options, parse, |line, (from, to, weight)| {
        if from.max(to) >= nodes as u64 {
            nodes = options.ensure_nodes_fit(from.max(to).saturating_add(1))?;
        }
        builder.add(Some(line), from as u32, to as u32, weight.into())
    })?;
    let note = format!("format: DIMACS arcs with no \"p\" line, so the nodes are 0 to {}", nodes - 1);
    builder.finish(Format::Dimacs, Names::numbered(0, nodes), vec![note])
}

#[inline]
fn parse_arc<N>(line: &str, options: &Options, node: impl Fn(&str) -> Result<N>) -> Result<(N, N, Weight)> {
    let [letter, from, to, weight] = text::words(line, ARC)?;
    ensure!(letter.eq_ignore_ascii_case("a"), "expected \"{ARC}\", and found {}", quoted(line));
    Ok((node(from)?, node(to)?, options.parse_weight(weight)?))
}
