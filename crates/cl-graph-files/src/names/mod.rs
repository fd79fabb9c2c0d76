//! What the nodes are called, and finding one by name.
//!
//! | Two names differ only in | Decision |
//! |---|---|
//! | White space, or how an accent is encoded | One node |
//! | How a number is written: `2`, `002`, `2.0` | Two nodes, with a warning, since `1.1` and `1.10` can be two stops |
//! | Case, letter width or a last full stop | Two nodes, with a warning |

mod list;
mod positions;

use std::borrow::Cow;
use std::io::Read;

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use crate::error::ensure;
use crate::text::{self, Lines, trim};
use crate::{Error, ErrorKind, Options, Result, Setting, Warning, WarningKind, Weight, quoted};
use list::List;
use positions::Positions;

/// How alike two names must be, from 0 to 1, for one to be offered for the other.
const MIN_SIMILARITY: f64 = 0.6;
const MAX_SUGGESTIONS: usize = 3;

/// The nodes' names, by position.
///
/// ```
/// let graph = cl_graph_files::read_from("Quay,Zoo,4\nZoo,Mill,2".as_bytes(), &Default::default())?;
/// let names = graph.names();
/// assert!(names.iter().eq(["Quay", "Zoo", "Mill"]));
/// assert_eq!(names.find_all(["Mill", "Quay"])?, [2, 0]);
/// assert_eq!(names.find("Quai").unwrap_err().to_string(), r#"there is no node "Quai"; did you mean "Quay"?"#);
/// # Ok::<(), cl_graph_files::Error>(())
/// ```
#[derive(Debug)]
pub struct Names {
    /// The first number and the count, where the file numbers its nodes. They then have no strings.
    numbered: Option<(usize, usize)>,
    names: List,
    /// Each spelling met so far, and its [`canonical`] form.
    positions: Positions,
    /// Whether all spellings of a number are one node.
    by_value: bool,
}

impl Names {
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            numbered: None,
            names: List::default(),
            positions: Positions::default(),
            by_value: options.numeric_names,
        }
    }

    pub(crate) fn numbered(first: usize, count: usize) -> Self {
        Self { numbered: Some((first, count)), ..Self::new(&Options::new()) }
    }

    /// The position of a name that was added in just this spelling.
    #[inline]
    pub(crate) fn known(&self, name: &str) -> Option<u32> {
        self.positions.get(name)
    }

    /// Adds a spelling. It is a new node, unless it only differs from a known one in ways that cannot be seen.
    pub(crate) fn add(&mut self, name: &str) -> Result<u32> {
        if name.contains(char::REPLACEMENT_CHARACTER) {
            let cause = format!("the name {} is not valid UTF-8, or not in the encoding that was given", quoted(name));
            let western = [Setting::Encoding("windows-1252".to_owned())];
            return Err(Error::invalid(cause).remedy("for a Western European file from Windows", western));
        }
        let has_control = name.contains(|character: char| character.is_control() && character != '\t');
        ensure!(!has_control, "the name {} has a line break or another control character", quoted(name));
        let key = self.key(name);
        let position = self.positions.get(&key).unwrap_or_else(|| {
            let is_number = self.by_value && as_number(name).is_some();
            self.names.push(if is_number { &key } else { name });
            self.positions.insert(&key, self.names.len() as u32 - 1);
            self.names.len() as u32 - 1
        });
        if key != name {
            self.positions.insert(name, position);
        }
        Ok(position)
    }

    /// What all the spellings of a node's name have in common.
    fn key<'a>(&self, name: &'a str) -> Cow<'a, str> {
        self.by_value.then(|| as_number(name)).flatten().map_or_else(|| canonical(name), Cow::Owned)
    }

    /// Warnings of a few pairs of names that may be one node.
    pub(crate) fn doubts(&self) -> Vec<Warning> {
        let two_nodes =
            |[one, other]: [&str; 2]| format!("{} and {} are read as two nodes", quoted(one), quoted(other));
        let by_value = self.twins(as_number).take(1).map(|pair| {
            Warning::new(WarningKind::Names, two_nodes(pair) + ", though they are the same number")
                .remedy("to make such names one node", [Setting::NumericNames])
        });
        let by_case = self.twins(|name| Some(loose(name))).take(MAX_SUGGESTIONS);
        by_value.chain(by_case.map(|pair| Warning::new(WarningKind::Names, two_nodes(pair)))).collect()
    }

    /// The pairs of names that `simplify` makes the same.
    fn twins(&self, simplify: fn(&str) -> Option<String>) -> impl Iterator<Item = [&str; 2]> {
        // Nearly all names of a large graph are plain whole numbers, which are as simple as can be.
        let is_plain =
            |name: &str| name.bytes().all(|byte| byte.is_ascii_digit()) && (name == "0" || !name.starts_with('0'));
        let mut seen = HashMap::default();
        self.names.iter().filter(move |name| !is_plain(name)).filter_map(move |name| {
            let simple = simplify(name)?;
            let plain_twin = is_plain(&simple).then(|| self.known(&simple)).flatten();
            let twin = plain_twin.map(|position| self.names.get(position as usize));
            Some([twin.or_else(|| seen.insert(simple, name)).filter(|&twin| twin != name)?, name])
        })
    }

    /// Sorts the names, and gives each old position's new one. Numbered nodes are in order already.
    pub(crate) fn sort(&mut self) -> Option<Vec<u32>> {
        if self.numbered.is_some() {
            return None;
        }
        let mut order: Vec<usize> = (0..self.count()).collect();
        order.sort_unstable_by_key(|&node| self.names.get(node));
        if let Some(values) = self.values() {
            order.sort_by(|&a, &b| values[a].0.total_cmp(&values[b].0).then(values[a].1.cmp(&values[b].1)));
        }
        let mut moved = vec![0; order.len()];
        order.iter().enumerate().for_each(|(new, &old)| moved[old] = new as u32);
        let unsorted = std::mem::take(&mut self.names);
        order.iter().for_each(|&old| self.names.push(unsorted.get(old)));
        self.positions.renumber(&moved);
        Some(moved)
    }

    /// Each name's value, if all are numbers. The integer tells apart those that one float stands for.
    fn values(&self) -> Option<Vec<(f64, i128)>> {
        let value =
            |name: &str| Some((name.parse().ok().filter(|value: &f64| value.is_finite())?, name.parse().unwrap_or(0)));
        self.names.iter().map(value).collect()
    }

    /// Whether every name is a number, and yet they do not rise with the positions. Whoever sees a table without its
    /// names will then take its rows for the wrong nodes.
    #[doc(hidden)]
    pub fn are_unsorted_numbers(&self) -> bool {
        self.values().is_some_and(|values| !values.is_sorted())
    }

    /// The number of nodes.
    pub fn count(&self) -> usize {
        self.numbered.map_or(self.names.len(), |(_, count)| count)
    }

    /// The first node's number, if the format numbers its nodes in order.
    #[doc(hidden)]
    pub fn first_number(&self) -> Option<usize> {
        self.numbered.map(|(first, _)| first)
    }

    /// The name of the node at a position. It is empty if there is no such node.
    pub fn get(&self, position: usize) -> Cow<'_, str> {
        match self.numbered {
            Some((first, count)) if position < count => (first + position).to_string().into(),
            _ => self.names.get(position).into(),
        }
    }

    /// Every name, by position.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Cow<'_, str>> {
        (0..self.count()).map(|position| self.get(position))
    }

    /// A name for a message: in quotes, unless it is the node's number.
    #[doc(hidden)]
    pub fn shown(&self, position: usize) -> String {
        let name = self.get(position);
        if name.parse::<u64>().is_ok() { name.into_owned() } else { quoted(&name) }
    }

    /// The position of a node, if there is one of that name. Case counts; blanks around the name do not.
    pub fn position(&self, name: &str) -> Option<usize> {
        let name = trim(name);
        match self.numbered {
            Some((first, count)) => name.parse::<usize>().ok()?.checked_sub(first).filter(|&position| position < count),
            None => self.known(name).or_else(|| self.known(&self.key(name))).map(|position| position as usize),
        }
    }

    /// The position of a node. The error for an unknown name suggests others.
    pub fn find(&self, name: &str) -> Result<usize> {
        self.position(name).ok_or_else(|| Error::new(ErrorKind::UnknownNode, self.explain_unknown(trim(name))))
    }

    /// The positions of several nodes, in the order given. The error is that of the first unknown name.
    pub fn find_all(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<usize>> {
        names.into_iter().map(|name| self.find(name.as_ref())).collect()
    }

    fn explain_unknown(&self, name: &str) -> String {
        let unknown = format!("there is no node {}", quoted(name));
        let list = |positions: &[usize]| positions.iter().map(|&node| quoted(&self.get(node))).collect::<Vec<_>>();
        match (self.count(), self.numbered) {
            (0, _) => format!("{unknown}: the graph has none"),
            (count, Some((first, _))) => format!("{unknown}: they are numbered from {first} to {}", first + count - 1),
            (count, None) => match self.similar(name, 0..count, MIN_SIMILARITY).as_slice() {
                [] => {
                    let first: Vec<usize> = (0..count.min(MAX_SUGGESTIONS)).collect();
                    format!("{unknown}: the names start {}", list(&first).join(", "))
                }
                similar => format!("{unknown}; did you mean {}?", list(similar).join(" or ")),
            },
        }
    }

    /// The positions of the nodes that a text names, one a line. Of the options, the encoding counts.
    pub fn read_list(&self, mut reader: impl Read, options: &Options) -> Result<Vec<usize>> {
        let bytes = text::read_bytes(&mut reader, None, options)?;
        let text = text::decode(&bytes, options)?;
        // A spreadsheet puts quotes round a name with a comma.
        let unquoted = |name: &str| self.position(&name.strip_prefix('"')?.strip_suffix('"')?.replace("\"\"", "\""));
        let find = |name: &str| self.position(name).or_else(|| unquoted(name)).map_or_else(|| self.find(name), Ok);
        Lines::new(&text, 0).significant(&[]).map(|(number, name)| text::on_line(number, || find(name))).collect()
    }

    /// The few `candidates` whose names are most like `name`, best first. Numbers are like nothing.
    #[doc(hidden)]
    pub fn similar(&self, name: &str, candidates: impl Iterator<Item = usize>, min_similarity: f64) -> Vec<usize> {
        if !name.contains(char::is_alphabetic) {
            return Vec::new();
        }
        let name = comparable(name);
        let similarity = |other: &str| {
            let other = comparable(other);
            let part = if name.len() >= 3 && other.contains(&name) { MIN_SIMILARITY } else { 0.0 };
            strsim::normalized_damerau_levenshtein(&name, &other).max(part)
        };
        let scores = candidates.map(|node| (similarity(&self.get(node)), node));
        let mut close: Vec<(f64, usize)> = scores.filter(|&(score, _)| score >= min_similarity).collect();
        close.sort_by(|a, b| b.0.total_cmp(&a.0));
        close.into_iter().take(MAX_SUGGESTIONS).map(|(_, node)| node).collect()
    }
}

/// One form for all spellings that look the same: accents composed, and any run of white space one blank.
pub(crate) fn canonical(name: &str) -> Cow<'_, str> {
    if name.split(' ').all(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_graphic())) {
        return name.into();
    }
    name.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect::<String>().into()
}

/// One form for all spellings of a number, if the name is one.
fn as_number(name: &str) -> Option<String> {
    let value: f64 = name.parse().ok().filter(|value: &f64| value.is_finite())?;
    match Weight::parse_whole(name) {
        Some(whole) => Some(whole.to_string()),
        // Longer ids could differ past the digits that a float holds.
        None => (name.len() <= 16).then(|| value.to_string()),
    }
}

/// Without case, letter width and a last full stop.
fn loose(name: &str) -> String {
    let name = name.trim_end_matches(['.', ',']);
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.nfkc().flat_map(char::to_lowercase).collect() }
}

/// Without case, spaces and punctuation, and short enough to compare quickly.
fn comparable(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).take(64).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_found_whether_or_not_it_was_small_enough_for_the_index() {
        let spellings = ["2000000", "0", "00", "999999999", "1x"].map(str::to_owned);
        let spellings: Vec<String> =
            spellings.into_iter().chain((1..100_000).map(|step| (21 * step).to_string())).collect();
        let mut names = Names::new(&Options::new());
        spellings.iter().for_each(|name| _ = names.add(name).unwrap());
        assert!(spellings.iter().map(|name| names.position(name).unwrap()).eq(0..spellings.len()));
        assert_eq!(names.position("22"), None);
    }

    #[test]
    fn names_that_differ_in_one_byte_or_in_length_are_different_nodes() {
        let with_b_at = |len, at| (0..len).map(|index| if index == at { 'b' } else { 'a' }).collect::<String>();
        let spellings: Vec<String> = (1..20).flat_map(|len| (0..=len).map(move |at| with_b_at(len, at))).collect();
        let mut names = Names::new(&Options::new());
        assert!(spellings.iter().map(|name| names.add(name).unwrap()).eq(0..spellings.len() as u32));
    }
}
