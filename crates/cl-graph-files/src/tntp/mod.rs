//! TNTP, the format of the Transportation Networks collection: `<KEY> value` lines, a header behind `~`, and then one
//! link a line, which may end in `;`.

mod columns;
pub(crate) mod trips;

use columns::{Columns, cells};
use foldhash::HashMap;

use crate::builder::{Builder, Listed};
use crate::entries::{self, Promise};
use crate::error::{bail, counted, ensure};
use crate::text::{self, Lines};
use crate::{Error, ErrorKind, Format, Graph, Names, Options, Result, Setting, Weight, quoted, vocabulary};

const COMMENT_MARKS: &[char] = &['~', '#', '%'];

/// The first line of the metadata, if the text starts with some, perhaps under a title.
pub(crate) fn opens(lines: Lines) -> Option<usize> {
    let keys = lines.significant(COMMENT_MARKS).take(10).filter_map(|(number, line)| Some((number, metadata(line)?.0)));
    keys.into_iter()
        .find(|(_, key)| key.starts_with("NUMBER OF ") || key == "FIRST THRU NODE")
        .map(|(number, _)| number)
}

/// The key, in capitals, and the value of a line such as `<NUMBER OF NODES> 3`.
fn metadata(line: &str) -> Option<(String, &str)> {
    let (key, value) = line.strip_prefix('<')?.split_once('>')?;
    Some((vocabulary::words(key).join(" ").to_uppercase(), value.trim_matches([' ', '\t', ';', ','])))
}

pub(crate) fn read(mut lines: Lines, options: &Options) -> Result<Graph> {
    let Metadata { nodes, first_through_node, links } = Metadata::read(&mut lines, options)?;
    let columns = Columns::read(&mut lines);
    let weight = match &options.weight {
        Some(name) => Some(columns.find(Setting::Weight, name)?),
        None if options.unweighted => None,
        None => Some(columns.free_flow_time()?),
    };
    let along: Vec<usize> =
        options.along.iter().map(|name| columns.find(Setting::Along, name)).collect::<Result<_>>()?;

    let parse = |line: &str| {
        let cells: Vec<&str> = cells(line).collect();
        let width = columns.count();
        ensure!(cells.len() == width, "{} where the first link has {width}", counted(cells.len(), "value"));
        let [from, to, ..] = *cells else { bail!("a link needs two nodes, and this is {}", quoted(line)) };
        let listed = Listed::from(weight.map_or(Ok(Weight::ONE), |column| options.parse_weight(cells[column]))?);
        let second_costs = along.iter().map(|&column| listed.second_cost(Weight::parse(cells[column]), options));
        Ok(([node_number(from)?, node_number(to)?], listed, second_costs.collect::<Result<Vec<_>>>()?))
    };
    let (mut builder, mut numbers) =
        (Builder::new(options, false), Numbers { counted: nodes, beyond: HashMap::default() });
    entries::for_each(lines, COMMENT_MARKS, links, options, parse, |line, ([from, to], listed, second_costs)| {
        builder.along.extend(second_costs);
        builder.add(Some(line), numbers.position(from), numbers.position(to), listed)
    })?;

    let cost = weight.map_or("every edge costs 1".to_owned(), |column| format!("weight {}", columns.label(column)));
    let mut notes = vec![format!("format: TNTP, {cost}")];
    let (names, zones) = if numbers.beyond.is_empty() {
        (Names::numbered(1, nodes), first_through_node.saturating_sub(1).min(nodes as u64) as usize)
    } else {
        notes.push(format!("nodes: not all are numbered from 1 to {nodes}, so they are those that the links have"));
        let used = numbers.keep_those_in_use(&mut builder);
        let zones = used.partition_point(|&number| number < first_through_node && first_through_node > 1);
        (Names::from_spellings(used.iter().map(u64::to_string), options.matching)?.0, zones)
    };
    if let Some(last) = zones.checked_sub(1) {
        let (first, last) = (names.get(0), names.get(last));
        notes.push(format!("zones: routes may start or end at nodes {first} to {last}, but not pass through them"));
    }
    builder.ends_only = (0..zones).collect();
    builder.finish(Format::Tntp, names, notes)
}

/// pandas writes a node as `2.0`.
fn node_number(word: &str) -> Result<u64> {
    let number = word.parse().or_else(|_| word.strip_suffix(".0").unwrap_or(word).parse());
    number.map_err(|_| Error::invalid(format!("{} is not a node's number", quoted(word))))
}

/// The nodes' numbers, which in some networks go beyond their count.
struct Numbers {
    counted: usize,
    /// The position of each number that is not from 1 to the count. They follow those that are.
    beyond: HashMap<u64, u32>,
}

impl Numbers {
    fn position(&mut self, number: u64) -> u32 {
        if (1..=self.counted as u64).contains(&number) {
            return number as u32 - 1;
        }
        let next = (self.counted + self.beyond.len()) as u32;
        *self.beyond.entry(number).or_insert(next)
    }

    /// Gives the numbers that links have, in rising order, and moves the links' ends to match.
    fn keep_those_in_use(&self, builder: &mut Builder) -> Vec<u64> {
        let mut positions = vec![0; self.counted + self.beyond.len()];
        builder.sources.iter().chain(&builder.targets).for_each(|&node| positions[node as usize] = 1);
        let counted = (1..).zip(0..self.counted as u32).filter(|&(_, node)| positions[node as usize] == 1);
        let mut used: Vec<(u64, u32)> =
            counted.chain(self.beyond.iter().map(|(&number, &node)| (number, node))).collect();
        used.sort_unstable();
        used.iter().zip(0..).for_each(|(&(_, old), new)| positions[old as usize] = new);
        builder.renumber(&positions);
        used.into_iter().map(|(number, _)| number).collect()
    }
}

struct Metadata {
    nodes: usize,
    first_through_node: u64,
    links: Option<Promise>,
}

impl Metadata {
    fn read(lines: &mut Lines, options: &Options) -> Result<Self> {
        let (mut nodes, mut zones, mut first_through_node, mut links) = (None, None, None, None);
        loop {
            let Some((number, line)) = lines.next_significant(COMMENT_MARKS) else {
                bail!("there is no <END OF METADATA> line, so the file is truncated or is no TNTP network");
            };
            let Some((key, value)) = metadata(line) else {
                ensure!(nodes.is_none(), "line {number}: expected <END OF METADATA>, and found {}", quoted(line));
                continue;
            };
            let count = || text::on_line(number, || text::count(value));
            match key.as_str() {
                "NUMBER OF NODES" => nodes = Some(text::on_line(number, || options.ensure_nodes_fit(count()?))?),
                "FIRST THRU NODE" | "FIRST THROUGH NODE" => first_through_node = Some(count()?),
                "NUMBER OF ZONES" => zones = count().ok(),
                "NUMBER OF LINKS" => links = Some(Promise { line: number, count: count()?, items: "links" }),
                "TOTAL OD FLOW" => {
                    let cause = "this is a TNTP table of trips; the network is in the file that ends in _net.tntp";
                    return Err(Error::new(ErrorKind::Unsupported, cause));
                }
                "END OF METADATA" => break,
                _ => {}
            }
        }
        let nodes = nodes.ok_or_else(|| Error::invalid("the metadata has no <NUMBER OF NODES>"))?;
        // Where every node is a zone, routes can only pass through zones.
        let after_zones = zones.filter(|&zones| zones < nodes as u64).map_or(1, |zones| zones + 1);
        let first_through_node = first_through_node.unwrap_or(after_zones);
        Ok(Self { nodes, first_through_node, links })
    }
}
