//! The `.gr` format of the 9th DIMACS challenge: `c` comments, one `p sp NODES ARCS`, then `a FROM TO WEIGHT` lines.

use anyhow::{Context, Result, ensure};

use super::builder::Builder;
use super::text::{self, Lines};
use super::{Graph, Names, Options, Weight};

const COMMENT_MARKS: &[char] = &['c', 'C', '#', '%'];
const PROBLEM: &str = "p sp NODES ARCS";
const ARC: &str = "a FROM TO WEIGHT";

pub(super) fn read(lines: Lines, options: &Options) -> Result<Graph> {
    let mut lines = lines.significant(COMMENT_MARKS);
    let (number, line) = lines.next().with_context(|| format!("there is no \"{PROBLEM}\" line"))?;
    let (nodes, arcs) = text::on_line(number, || {
        let [letter, problem, nodes, arcs] = text::words(line, PROBLEM)?;
        let expected = letter.eq_ignore_ascii_case("p") && problem.eq_ignore_ascii_case("sp");
        ensure!(expected, "expected \"{PROBLEM}\", and found {}", text::quoted(line));
        Ok((super::ensure_nodes_fit(text::count(nodes)?)?, text::count(arcs)?))
    })?;

    let mut builder = Builder::new(options, false);
    text::parse_promised(lines, (number, arcs), "arcs", |_, line| {
        let [letter, from, to, weight] = text::words(line, ARC)?;
        ensure!(letter.eq_ignore_ascii_case("a"), "expected \"{ARC}\", and found {}", text::quoted(line));
        builder.add(text::node_position(from, nodes)?, text::node_position(to, nodes)?, Weight::parse(weight)?);
        Ok(())
    })?;
    Ok(builder.finish(Names::numbered(1, nodes), vec!["format: DIMACS".to_owned()]))
}
