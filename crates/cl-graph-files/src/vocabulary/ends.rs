//! The names of an edge's two ends.

use super::columns::{NODES, has_only_header_words, suggests_nodes};
use super::words::{is_among, words};

/// How surely a pair of words names an edge's two ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strength {
    /// `from` and `to`.
    Firm,
    /// `start` and `end`, which may as well be times.
    Likely,
    /// `u` and `v`, or `stop1` and `stop2`, which may as well be nodes.
    Faint,
}

const ENDS: [(Strength, &[(&str, &str)]); 3] = [
    (
        Strength::Firm,
        &[("from", "to"), ("source", "target"), ("origin", "destination"), ("source", "destination"), ("src", "dst")],
    ),
    (
        Strength::Likely,
        &[
            ("start", "end"),
            ("parent", "child"),
            ("tail", "head"),
            ("src", "dest"),
            ("origin", "dest"),
            ("orig", "dest"),
            ("init", "term"),
            ("von", "nach"),
            ("origine", "destination"),
            ("origen", "destino"),
            ("origem", "destino"),
            ("origine", "destinazione"),
            ("desde", "hasta"),
            ("quelle", "ziel"),
            ("van", "naar"),
            ("откуда", "куда"),
            ("起点", "终点"),
        ],
    ),
    (
        Strength::Faint,
        &[
            ("u", "v"),
            ("a", "b"),
            ("i", "j"),
            ("f", "t"),
            ("1", "2"),
            ("o", "d"),
            ("depart", "arrivee"),
            ("start", "ziel"),
            ("partenza", "arrivo"),
            ("salida", "llegada"),
            ("de", "vers"),
        ],
    ),
];

/// Two columns whose names are those of an edge's ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NamedEnds {
    pub(crate) columns: (usize, usize),
    pub(crate) strength: Strength,
    /// The names differ in that word alone, as `from_stop` and `to_stop` do.
    pub(crate) are_twins: bool,
    /// They are `from` and `to` or `from_stop` and `to_stop`, and not `valid_from` and `valid_to`.
    pub(crate) are_of_nodes: bool,
}

/// Every such pair in a header, the surest first.
pub(crate) fn named_ends(header: &[impl AsRef<str>]) -> Vec<NamedEnds> {
    /// Ends are never this far to the right, and a square table has thousands of columns.
    const MAX_COLUMNS: usize = 200;
    let names: Vec<&str> = header.iter().take(MAX_COLUMNS).map(AsRef::as_ref).collect();
    let split: Vec<Vec<String>> = names.iter().map(|name| words(name)).collect();
    let twins = |source: &str, target: &str| {
        let targets: Vec<_> = split.iter().map(|words| without(words, target)).collect();
        split.iter().enumerate().find_map(|(from, words)| {
            let rest = Some(without(words, source)?);
            Some((from, targets.iter().position(|other| *other == rest)?))
        })
    };
    let with_word = |word: &str| {
        names
            .iter()
            .position(|name| name.split(|c: char| !c.is_alphanumeric()).any(|part| part.eq_ignore_ascii_case(word)))
    };
    let mut found = Vec::new();
    for (strength, pairs) in ENDS {
        for &(source, target) in pairs {
            let twins = twins(source, target);
            let loose = with_word(source).zip(with_word(target)).filter(|_| strength != Strength::Faint);
            let columns = twins.or(loose).filter(|(from, to)| from != to);
            let is_of_nodes = |name: usize| {
                without(&split[name], source).is_some_and(|rest| rest.is_empty() || rest == "id")
                    || suggests_nodes(names[name])
            };
            found.extend(columns.map(|columns| NamedEnds {
                columns,
                strength,
                are_twins: twins.is_some(),
                are_of_nodes: is_of_nodes(columns.0),
            }));
        }
    }
    found
}

/// What is left of a name that has `word`, alone or run together with another as in `fromnode`.
fn without(words: &[String], word: &str) -> Option<String> {
    match words.iter().position(|other| other == word) {
        Some(index) => Some([&words[..index], &words[index + 1..]].concat().concat()),
        None => {
            words.concat().strip_prefix(word).filter(|rest| is_among(NODES, rest) || *rest == "id").map(str::to_owned)
        }
    }
}

/// Whether two cells are `from` and `to` or the like, and nothing more.
pub(crate) fn are_ends(first: &str, second: &str) -> bool {
    ENDS[0].1.iter().any(|(source, target)| first.eq_ignore_ascii_case(source) && second.eq_ignore_ascii_case(target))
}

fn is_end_word(word: &str) -> bool {
    let mut all = ENDS.iter().flat_map(|(_, pairs)| pairs.iter()).flat_map(|&(source, target)| [source, target]);
    (word.len() > 1 || is_among("u v", word)) && all.any(|known| known == word)
}

/// `origin`, `to_id`.
pub(crate) fn is_end(name: &str) -> bool {
    words(name).iter().any(|word| is_end_word(word))
}

/// `from/to`, `origin \ destination`, `O/D`: what people put in a table's corner.
pub(crate) fn is_corner(cell: &str) -> bool {
    let words = words(cell);
    cell.contains(['\\', '→', '↓'])
        || words.iter().filter(|word| is_end_word(word)).count() == 2
        || ["o d", "d o", "i j"].contains(&&*words.join(" "))
}

/// `OD`, `O-D matrix`, `Demand`: what people call a table of trips.
pub(crate) fn is_title_of_trips(cell: &str) -> bool {
    let words = words(cell);
    !words.is_empty() && words.iter().all(|word| is_among("o d od matrix table trip trips demand flows", word))
}

/// `destination`, `to/from`, `D/O`: the first end that it names is the one that edges lead to.
pub(crate) fn starts_with_target(cell: &str) -> bool {
    let mut targets = ENDS.iter().flat_map(|(_, pairs)| pairs.iter()).map(|&(_, target)| target);
    let words = words(cell);
    words.first().is_some_and(|first| is_among("d destinations targets", first))
        || words.iter().find(|word| is_end_word(word)).is_some_and(|first| targets.any(|target| target == first))
}

/// `target`, `stop_id`, `minutes`: a name for a column of an edge list or a list of nodes, and none for a node.
pub(crate) fn is_column_name(name: &str) -> bool {
    // Nodes are often lettered in capitals.
    (name.len() > 1 || name.starts_with(char::is_lowercase)) && has_only_header_words(name, is_end_word)
}
