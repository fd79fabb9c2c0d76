//! TNTP, the format of the Transportation Networks collection: `<KEY> value` lines, a header behind `~`, and then one
//! link a line, which may end in `;`.

use crate::builder::{Builder, Listed};
use crate::cells::numbers::is_number;
use crate::entries::{self, Promise};
use crate::error::{bail, ensure};
use crate::message::{counted, listed};
use crate::text::{self, Lines};
use crate::{
    Error, ErrorKind, Format, Graph, Names, Options, Result, Setting, Warning, WarningKind, Weight, quoted, vocabulary,
};

const COMMENT_MARKS: &[char] = &['~', '#', '%'];
/// The columns of a file whose header does not name each one.
const STANDARD_COLUMNS: [&str; 10] =
    ["init_node", "term_node", "capacity", "length", "free_flow_time", "b", "power", "speed", "toll", "link_type"];
const STANDARD_TIME_COLUMN: usize = 4;
const TIME_NAMES: [&str; 6] = ["freeflowtime", "freeflowtraveltime", "fftt", "fft", "fftime", "ftime"];

/// Whether the text starts with metadata, perhaps under a title.
pub(crate) fn opens(lines: Lines) -> bool {
    let mut keys = lines.significant(COMMENT_MARKS).take(10).filter_map(|(_, line)| metadata(line));
    keys.any(|(key, _)| key.starts_with("NUMBER OF ") || key == "FIRST THRU NODE")
}

/// The key, in capitals, and the value of a line such as `<NUMBER OF NODES> 3`.
fn metadata(line: &str) -> Option<(String, &str)> {
    let (key, value) = line.strip_prefix('<')?.split_once('>')?;
    Some((vocabulary::words(key).join(" ").to_uppercase(), value.trim_matches([' ', '\t', ';', ','])))
}

pub(crate) fn read(mut lines: Lines, options: &Options) -> Result<Graph> {
    let Metadata { nodes, first_through_node, links } = Metadata::read(&mut lines, options)?;
    let columns = Columns::read(&mut lines);
    let mut warnings = Vec::new();
    let weight = match &options.weight {
        Some(name) => Some(columns.find(Setting::Weight, name)?),
        None if options.unweighted => None,
        None => Some(columns.free_flow_time(&mut warnings)?),
    };
    let along = options.along.as_ref().map(|name| columns.find(Setting::Along, name)).transpose()?;

    let parse = |line: &str| {
        let cells: Vec<&str> = cells(line).collect();
        let width = columns.names.len();
        ensure!(cells.len() == width, "{} where the first link has {width}", counted(cells.len(), "value"));
        let [from, to, ..] = *cells else { bail!("a link needs two nodes, and this is {}", quoted(line)) };
        let weight = weight.map_or(Ok(Weight::ONE), |column| options.parse_weight(cells[column]))?;
        let second = along.filter(|_| options.cost(weight).is_some()).map(|column| Weight::parse(cells[column]));
        let listed = Listed { weight, second: second.transpose()?, back: None };
        Ok((text::node_position(from, nodes)?, text::node_position(to, nodes)?, listed))
    };
    let mut builder = Builder::new(options, false);
    entries::for_each(lines, COMMENT_MARKS, links, options, parse, |line, (from, to, listed)| {
        builder.add(Some(line), from, to, listed)
    })?;

    let zones = first_through_node.saturating_sub(1).min(nodes as u64) as usize;
    let cost = weight.map_or("every edge costs 1".to_owned(), |column| format!("weight {}", columns.label(column)));
    let mut notes = vec![format!("format: TNTP, {cost}")];
    if zones > 0 {
        notes.push(format!("zones: routes may start or end at nodes 1 to {zones}, but not pass through them"));
    }
    let graph = builder.finish(Format::Tntp, Names::numbered(1, nodes), notes);
    Ok(Graph { ends_only: (0..zones).collect(), warnings, ..graph })
}

fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.trim_end_matches([';', ' ', '\t']).split_whitespace()
}

struct Metadata {
    nodes: usize,
    first_through_node: u64,
    links: Option<Promise>,
}

impl Metadata {
    fn read(lines: &mut Lines, options: &Options) -> Result<Self> {
        let (mut nodes, mut first_through_node, mut links) = (None, 1, None);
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
                "FIRST THRU NODE" | "FIRST THROUGH NODE" => first_through_node = count()?,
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
        Ok(Self { nodes, first_through_node, links })
    }
}

struct Columns {
    /// One for each value of the first link.
    names: Vec<String>,
    /// A header that has another number of names, and so was not used.
    unfit_header: Option<usize>,
}

impl Columns {
    /// Takes the lines up to the first link.
    fn read(lines: &mut Lines) -> Self {
        let (mut headers, mut width) = (Vec::new(), STANDARD_COLUMNS.len());
        let mut ahead = lines.clone();
        while let Some((number, line)) = ahead.next_significant(&['#', '%']) {
            if !line.starts_with('~') && cells(line).any(is_number) {
                width = cells(line).count();
                break;
            }
            headers.push((number, line.trim_matches(['~', ';', ' ', '\t'])));
            *lines = ahead.clone();
        }
        // Older files spell the names in words, between tabs or runs of blanks.
        let split = |header: &str, separator: &str| {
            let names: Vec<String> =
                header.split(separator).map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect();
            (names.len() == width && !names.iter().any(|name| is_number(name))).then_some(names)
        };
        let names_in = |header: &str| ["\t", "  ", " "].into_iter().find_map(|separator| split(header, separator));
        let is_header = |names: &Vec<String>| names.iter().any(|name| vocabulary::suggests_cost(name) || is_time(name));
        if let Some(names) = headers.iter().rev().filter_map(|(_, header)| names_in(header)).find(is_header) {
            return Self { names, unfit_header: None };
        }
        let standard = (0..width).map(|column| STANDARD_COLUMNS.get(column).copied().unwrap_or_default().to_owned());
        let is_standard =
            |header: &str| key(header).contains("capacitylengthfreeflowtime") && width == STANDARD_COLUMNS.len();
        let unfit = headers.last().filter(|_| !headers.iter().any(|(_, header)| is_standard(header)));
        Self { names: standard.collect(), unfit_header: unfit.map(|&(line, _)| line) }
    }

    fn label(&self, column: usize) -> String {
        format!("{} (column {})", quoted(&self.names[column]), column + 1)
    }

    /// `free_flow_time` finds `Free Flow Time (min)`.
    fn find(&self, setting: fn(String) -> Setting, name: &str) -> Result<usize> {
        let named = self.names.iter().position(|other| key(other) == key(name) || (is_time(other) && is_time(name)));
        let position = name.parse::<usize>().ok().and_then(|position| position.checked_sub(1));
        named.filter(|_| !key(name).is_empty()).or(position.filter(|&column| column < self.names.len())).ok_or_else(
            || {
                let all = listed((0..self.names.len()).map(|column| self.label(column)));
                Error::in_setting(setting(name.to_owned()), format!("no such column; there are {all}"))
            },
        )
    }

    fn free_flow_time(&self, warnings: &mut Vec<Warning>) -> Result<usize> {
        let Some(column) = self.names.iter().position(|name| is_time(name)) else {
            let mut error = Error::ambiguous("no column is the free-flow time");
            for column in 2..self.names.len().min(STANDARD_COLUMNS.len()) {
                error = error.remedy(
                    format!("for {}", quoted(&self.names[column])),
                    [Setting::Weight((column + 1).to_string())],
                );
            }
            return Err(error);
        };
        if let Some(line) = self.unfit_header {
            let position = (STANDARD_TIME_COLUMN + 1).to_string();
            let cause =
                format!("line {line} does not name each column, so the free-flow time is taken from column {position}");
            warnings.push(Warning::new(WarningKind::Weight, cause).remedy("to confirm", [Setting::Weight(position)]));
        }
        Ok(column)
    }
}

/// A name without its case, spacing and units in brackets.
fn key(name: &str) -> String {
    name.split(['(', ')']).step_by(2).flat_map(vocabulary::words).collect()
}

fn is_time(name: &str) -> bool {
    TIME_NAMES.contains(&key(name).as_str())
}
