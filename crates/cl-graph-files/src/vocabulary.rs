//! What the words in a header suggest. The decisions that use them are elsewhere.

use crate::names::canonical;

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
        ],
    ),
    (Strength::Faint, &[("u", "v"), ("a", "b"), ("i", "j"), ("f", "t"), ("1", "2")]),
];

const NODES: &str = "node nodeid vertex stop stopid station city zone";
const COSTS: &str = "w weight weights cost costs distance dist length len time traveltime duration minutes mins min \
    seconds secs sec hours km m metres meters miles fare price toll latency delay kosten zeit dauer distanz minuten";
const LABELS: &str = "id osmid line linie route code year date timestamp type mode class category zone number no nr \
    key index lanes capacity speed maxspeed";
const IDS: &str = "id fid gid oid osmid objectid edgeid linkid rowid";
const ROW_LABELS: &str = "index idx key no nr number row edge link arc x";
const WAY_BACK: &str = "reverse rev back backward backwards return rcost reversecost";
const TWO_WAY: &str = "twoway bothways both bidirectional bidirected bidir undirected symmetric";
const ONE_WAY: &str = "oneway directed unidirectional";
const NO_VALUE: &str = "n/a na n.a. #n/a nan null none nil - -- – — ? closed unknown missing tbd";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn has_word_among(list: &str, name: &str) -> bool {
    words(name).iter().any(|word| is_among(list, word))
}

/// The words of a name in lower case: `FromNodeID` and `from_node_id` have the same three.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for character in name.chars() {
        let continues = previous.is_alphanumeric()
            && previous.is_numeric() == character.is_numeric()
            && !(previous.is_lowercase() && character.is_uppercase());
        match words.last_mut() {
            _ if !character.is_alphanumeric() => {}
            Some(word) if continues => word.extend(character.to_lowercase()),
            _ => words.push(character.to_lowercase().collect()),
        }
        previous = character;
    }
    words
}

/// Header names match whatever their case and spacing.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    canonical(a).to_lowercase() == canonical(b).to_lowercase()
}

/// Two columns whose names are those of an edge's ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NamedEnds {
    pub(crate) columns: (usize, usize),
    pub(crate) strength: Strength,
    /// The names differ in that word alone, as `from_stop` and `to_stop` do.
    pub(crate) are_twins: bool,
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
            found.extend(columns.map(|columns| NamedEnds { columns, strength, are_twins: twins.is_some() }));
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

/// `cost` and nothing more.
pub(crate) fn is_cost_word(name: &str) -> bool {
    is_among(COSTS, name)
}

/// `cost`, `Travel time (min)`.
pub(crate) fn suggests_cost(name: &str) -> bool {
    has_word_among(COSTS, name)
}

/// `line`, `year`: numbers, but not ones to add up.
pub(crate) fn suggests_label(name: &str) -> bool {
    has_word_among(LABELS, name) && !suggests_cost(name)
}

/// `id`, `LinkID`; not `stop_id`.
pub(crate) fn suggests_id(name: &str) -> bool {
    words(name).last().is_some_and(|last| is_among(IDS, last)) && !has_word_among(NODES, name)
}

/// An id, or `index`, `No.`, `edge`.
pub(crate) fn suggests_row_label(name: &str) -> bool {
    suggests_id(name) || (!name.is_empty() && words(name).iter().all(|word| is_among(ROW_LABELS, word)))
}

/// `reverse_cost`, `TimeBack`.
pub(crate) fn suggests_way_back(name: &str) -> bool {
    has_word_among(WAY_BACK, name)
}

/// True for `is_bidirectional` or `Undirected`, false for `one-way` or `directed`.
pub(crate) fn says_two_way(text: &str) -> Option<bool> {
    let joined = words(text).concat();
    let says = |list| is_among(list, joined.strip_prefix("is").unwrap_or(&joined)) || has_word_among(list, text);
    if says(TWO_WAY) { Some(true) } else { says(ONE_WAY).then_some(false) }
}

/// `n/a`, `closed`: what people put where there is no value.
pub(crate) fn suggests_no_value(cell: &str) -> bool {
    is_among(NO_VALUE, cell)
}
