//! The `.gr` format of the 9th DIMACS challenge: `c` comments, one `p sp NODES ARCS`, then `a FROM TO WEIGHT` lines.

use crate::builder::Builder;
use crate::error::ensure;
use crate::text::{self, Lines};
use crate::{Error, Format, Graph, Names, Options, Result, quoted};

const COMMENT_MARKS: &[char] = &['c', 'C', '#', '%'];
const PROBLEM: &str = "p sp NODES ARCS";
const ARC: &str = "a FROM TO WEIGHT";

/// Whether the text starts with a problem line.
pub(crate) fn opens(lines: Lines) -> bool {
    let first = lines.significant(COMMENT_MARKS).next();
    first.is_some_and(|(_, line)| matches!(text::words(line, PROBLEM), Ok(["p", "sp", _, _])))
}

pub(crate) fn read(lines: Lines, options: &Options) -> Result<Graph> {
    let mut lines = lines.significant(COMMENT_MARKS);
    let (number, line) = lines.next().ok_or_else(|| Error::invalid(format!("there is no \"{PROBLEM}\" line")))?;
    let (nodes, arcs) = text::on_line(number, || {
        let [letter, problem, nodes, arcs] = text::words(line, PROBLEM)?;
        let expected = letter.eq_ignore_ascii_case("p") && problem.eq_ignore_ascii_case("sp");
        ensure!(expected, "expected \"{PROBLEM}\", and found {}", quoted(line));
        Ok((options.ensure_nodes_fit(text::count(nodes)?)?, text::count(arcs)?))
    })?;

    let mut builder = Builder::new(options, false);
    text::parse_promised(lines, (number, arcs), "arcs", |number, line| {
        let [letter, from, to, weight] = text::words(line, ARC)?;
        ensure!(letter.eq_ignore_ascii_case("a"), "expected \"{ARC}\", and found {}", quoted(line));
        builder.add(
            Some(number),
            text::node_position(from, nodes)?,
            text::node_position(to, nodes)?,
            options.parse_weight(weight)?.into(),
        )
    })?;
    Ok(builder.finish(Format::Dimacs, Names::numbered(1, nodes), vec!["format: DIMACS".to_owned()]))
}
