//! Formats that are recognised only to be refused, each with a way to one that is read.

use crate::text::Lines;
use crate::{Error, ErrorKind, Format, Result, Setting, dimacs, graphml};

/// The lines that show a text's format.
const SAMPLE_LINES: usize = 50;

fn refusal(format: &str, way: &str) -> Error {
    Error::new(ErrorKind::Unsupported, format!("this is {format}, which is not read; {way}"))
}

fn through_networkx(format: &str, load: &str) -> Error {
    refusal(format, &format!("convert it with networkx: nx.write_graphml({load}, \"graph.graphml\")"))
}

/// Refuses bytes that are no clean text, if they are in a binary format that is known.
pub(crate) fn refuse_binary(bytes: &[u8]) -> Result<()> {
    // A name such as BMW starts as a picture does, so all but archives need a NUL as well.
    let known =
        infer::get(bytes).filter(|kind| kind.matcher_type() == infer::MatcherType::Archive || bytes.contains(&0));
    let (format, way) = match known.map(|kind| kind.extension()) {
        Some("gz") => ("a file that was gzipped twice".to_owned(), "unpack it once with gzip -d"),
        _ if bytes.starts_with(b"\xD0\xCF\x11\xE0") => ("a spreadsheet".to_owned(), "save the sheet as CSV"),
        Some(packed @ ("xz" | "bz2" | "bz3" | "zst" | "lz" | "lz4" | "Z" | "7z" | "rar" | "tar")) => {
            (format!("a .{packed} file"), "unpack it, and name the file that holds the graph, or pack that with gzip")
        }
        Some(other) => (format!("a .{other} file"), "list its edges as CSV"),
        None if bytes.starts_with(b"PAR1") && bytes.ends_with(b"PAR1") => {
            ("a Parquet file".to_owned(), "convert it with pandas: pd.read_parquet(FILE).to_csv(\"edges.csv\")")
        }
        None => return Ok(()),
    };
    Err(refusal(&format, way))
}

/// Refuses a text format by its first lines.
pub(crate) fn refuse_text(lines: &Lines) -> Result<()> {
    let opening: Vec<&str> = lines.clone().significant(&['#', '%']).take(SAMPLE_LINES).map(|(_, line)| line).collect();
    let error =
        by_keywords(&opening).or_else(|| other_xml(lines)).or_else(|| other_dimacs(lines)).or_else(|| metis(lines));
    error.map_or(Ok(()), Err)
}

fn by_keywords(opening: &[&str]) -> Option<Error> {
    let starts = |line: &str, word: &str| line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    let has_key = |line: &str, key: &str| starts(line, key) && line[key.len()..].trim_start().starts_with(':');
    // The first words, wherever the lines break.
    let words: Vec<&str> = opening.iter().flat_map(|line| line.split_whitespace()).take(SAMPLE_LINES).collect();
    let first = *opening.first()?;

    if opening.iter().take(2).any(|line| starts(line, "*vertices")) {
        return Some(through_networkx("a Pajek file", "nx.read_pajek(FILE)"));
    }
    let opens_gml = words.contains(&"graph[") || words.array_windows().any(|pair| *pair == ["graph", "["]);
    if opens_gml && ["graph", "creator", "version"].iter().any(|word| starts(first, word)) {
        return Some(through_networkx("a GML file", "nx.read_gml(FILE, label=\"id\")"));
    }
    let opens_dot = ["graph", "digraph", "strict"].contains(&words[0].trim_end_matches('{'));
    if opens_dot && words.iter().take(6).any(|word| word.ends_with('{')) {
        return Some(through_networkx("a Graphviz DOT file", "nx.nx_pydot.read_dot(FILE)"));
    }
    let keys = ["NAME", "TYPE", "COMMENT", "DIMENSION", "EDGE_WEIGHT_TYPE"];
    let found = keys.iter().filter(|key| opening.iter().any(|line| has_key(line, key))).count();
    if found >= 2 && opening.iter().any(|line| has_key(line, "DIMENSION") || line.ends_with("_SECTION")) {
        let way = "convert it with tsplib95 and networkx: nx.write_weighted_edgelist(tsplib95.load(FILE).get_graph()\
                   .to_directed(), \"edges.txt\")";
        return Some(refusal("a TSPLIB file", way));
    }
    let start: String = words.iter().flat_map(|word| word.chars()).take(3).collect();
    if ["{\"", "[{\"", "[[\""].iter().any(|opening| start.starts_with(opening)) {
        let way = "list its edges as CSV or, if it is node-link data, convert it with networkx: \
                   nx.write_graphml(nx.node_link_graph(json.load(open(FILE))), \"graph.graphml\")";
        return Some(refusal("JSON", way));
    }
    None
}

fn other_xml(lines: &Lines) -> Option<Error> {
    Some(match graphml::root(lines.rest)?.as_str() {
        "gexf" => refusal(
            "a GEXF file",
            "convert it with networkx: nx.write_weighted_edgelist(nx.read_gexf(FILE).to_directed(), \"edges.tsv\", delimiter=\"\\t\")",
        ),
        "osm" => refusal(
            "OpenStreetMap XML",
            "convert it with OSMnx: ox.save_graphml(ox.graph_from_xml(FILE), \"graph.graphml\")",
        ),
        _ if lines.rest.trim_start().starts_with("<?xml") => refusal("XML other than GraphML", "list its edges as CSV"),
        _ => return None,
    })
}

/// The other challenges' files have another word after `p`. Those of plain edges can be read as an edge list.
fn other_dimacs(lines: &Lines) -> Option<Error> {
    let (number, line) = lines.clone().next_significant(dimacs::COMMENT_MARKS)?;
    let ["p", kind, nodes, edges] = *line.split_whitespace().take(5).collect::<Vec<_>>() else { return None };
    nodes.parse::<u64>().and(edges.parse::<u64>()).ok()?;
    let columns = match kind {
        "tw" | "ds" | "td" | "cep" => vec![],
        "edge" | "col" => vec![Setting::Source("2".into()), Setting::Target("3".into())],
        "max" | "min" | "asn" => return Some(refusal("a DIMACS flow problem", "list its arcs as an edge list")),
        _ => return None,
    };
    let settings = [Setting::SkipRows(number), Setting::Undirected].into_iter().chain(columns);
    let cause = format!("this is a DIMACS or PACE file of the kind \"p {kind}\", not \"p sp\"");
    Some(Error::new(ErrorKind::Unsupported, cause).remedy("to read the rest as an edge list", settings))
}

/// A line of counts, and then a line of neighbours for each node.
fn metis(lines: &Lines) -> Option<Error> {
    let numbers = |line: &str| line.split_whitespace().map(str::parse).collect::<Result<Vec<usize>, _>>().ok();
    let mut lines = lines.clone();
    let counts = numbers(lines.next_significant(&['%'])?.1).filter(|counts| (2..=4).contains(&counts.len()))?;
    // The three digits of the third count say whether there are sizes, node weights and edge weights.
    let (nodes, edges, kind) = (counts[0], counts[1], counts.get(2).copied().unwrap_or(0));
    [0, 1, 10, 11, 100, 101, 110, 111].contains(&kind).then_some(())?;
    let before_neighbours = (kind / 100).checked_add(kind / 10 % 10 * counts.get(3).unwrap_or(&1))?;
    let step = 1 + kind % 10;

    let rows = lines.filter(|(_, line)| !line.starts_with('%')).map(|(_, line)| line);
    let widths: Vec<usize> =
        rows.clone().take(SAMPLE_LINES).map(|line| Some(numbers(line)?.len())).collect::<Option<_>>()?;
    let mut filled = widths.iter().copied().filter(|&width| width > 0);
    let width = filled.next()?;
    let is_uneven = filled.any(|other| other != width);
    // Even rows that have as many cells as the first line are just as well an edge list, which asks about the counts.
    let entries = width.checked_sub(before_neighbours)?.checked_mul(nodes);
    let adds_up = entries == edges.checked_mul(2 * step) && (width != counts.len() || nodes > SAMPLE_LINES);
    if !is_uneven && !adds_up {
        return None;
    }
    let last_filled = rows.clone().enumerate().filter(|(_, line)| !line.trim().is_empty()).last()?.0;
    if last_filled >= nodes || rows.count() < nodes {
        return None;
    }
    let (first, weight) = (before_neighbours + 1, if step == 2 { ", $(i + 1)" } else { "" });
    let awk = format!("awk '!/^%/ && n++ {{ for (i = {first}; i <= NF; i += {step}) print n - 1, $i{weight} }}' FILE");
    let error = refusal("a METIS file", &format!("list its edges with: {awk}"));
    Some(error.remedy("if it is an edge list", [Setting::Format(Format::Edges)]))
}
