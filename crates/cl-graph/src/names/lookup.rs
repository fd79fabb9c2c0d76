//! The nodes' names, and finding a node by one.

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::HashMap;

use super::error::{NameError, quoted};
use super::list::List;
use super::positions::Positions;
use super::spelling::{are_codes, as_number, as_whole_float, canonical, comparable, loose, trim};

/// How alike two names must be, from 0 to 1, for one to be offered for the other.
const MIN_SIMILARITY: f64 = 0.6;
const MAX_SUGGESTIONS: usize = 3;

/// The nodes' names, by position.
///
/// ```
/// use cl_graph::{Matching, Names};
///
/// let (names, _) = Names::from_spellings(["Quay", "Zoo", "Mill"], Matching::new())?;
/// assert!(names.iter().eq(["Quay", "Zoo", "Mill"]));
/// assert_eq!(names.find_all(["Mill", "quay"])?, [2, 0]);
/// assert_eq!(names.find("Quai").unwrap_err().to_string(), r#"there is no node "Quai"; did you mean "Quay"?"#);
/// # Ok::<(), cl_graph::NameError>(())
/// ```
#[derive(Debug, Default)]
pub struct Names {
    /// The first number and the count, where the nodes are numbered in order. They then have no strings.
    numbered: Option<(usize, usize)>,
    list: List,
    positions: Positions,
    is_exact: bool,
    /// The only node that each [`rough`] form fits, or `None` for several. It is made when it is first needed.
    by_rough_form: OnceLock<HashMap<String, Option<u32>>>,
}

impl Names {
    /// The names of nodes that are numbered in order from `first`.
    pub fn numbered(first: usize, count: usize) -> Self {
        Self { numbered: Some((first, count)), ..Self::default() }
    }

    pub(super) fn listed(list: List, positions: Positions, is_exact: bool) -> Self {
        Self { list, positions, is_exact, ..Self::default() }
    }

    /// The number of nodes.
    pub fn count(&self) -> usize {
        self.numbered.map_or(self.list.len(), |(_, count)| count)
    }

    /// The first node's number, if the nodes are [`numbered`](Self::numbered).
    pub fn first_number(&self) -> Option<usize> {
        self.numbered.map(|(first, _)| first)
    }

    /// The name of the node at a position. It is empty if there is no such node.
    pub fn get(&self, position: usize) -> Cow<'_, str> {
        match self.numbered {
            Some((first, count)) if position < count => (first + position).to_string().into(),
            _ => self.list.get(position).into(),
        }
    }

    /// Every name, by position.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Cow<'_, str>> {
        (0..self.count()).map(|position| self.get(position))
    }

    /// A name for a message: in quotes, unless it is the node's number.
    pub fn shown(&self, position: usize) -> String {
        let name = self.get(position);
        if name.parse::<u64>().is_ok() { name.into_owned() } else { quoted(&name) }
    }

    /// The position of the node of this name, or else of the only one that it fits: `harbour` finds `Harbour`, and `1.0`
    /// finds `1`. Codes, and names that were [matched exactly](super::Matching::with_exact), must be spelt as they are.
    pub fn position(&self, name: &str) -> Option<usize> {
        if let Some((first, count)) = self.numbered {
            let number: usize = name.parse().or_else(|_| rough(name).parse()).ok()?;
            return number.checked_sub(first).filter(|&position| position < count);
        }
        let exact = self.positions.get(name).or_else(|| self.positions.get(&canonical(name)));
        let position = exact.or_else(|| *self.by_rough_form.get_or_init(|| self.rough_forms()).get(&rough(name))?);
        position.map(|position| position as usize)
    }

    fn rough_forms(&self) -> HashMap<String, Option<u32>> {
        let mut forms = HashMap::default();
        if !self.is_exact && !are_codes(self.list.iter()) {
            for (name, position) in self.list.iter().zip(0..) {
                forms.entry(rough(name)).and_modify(|only| *only = None).or_insert(Some(position));
            }
        }
        forms
    }

    /// As [`position`](Self::position).
    ///
    /// # Errors
    /// For an unknown name. The message suggests others.
    pub fn find(&self, name: &str) -> Result<usize, NameError> {
        self.position(name).ok_or_else(|| NameError::Unknown { name: trim(name).to_owned(), hint: self.hint(name) })
    }

    /// The positions of several nodes, in the order given.
    ///
    /// # Errors
    /// For the first unknown name.
    pub fn find_all(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<usize>, NameError> {
        names.into_iter().map(|name| self.find(name.as_ref())).collect()
    }

    fn hint(&self, name: &str) -> String {
        let list = |positions: &[usize]| positions.iter().map(|&node| quoted(&self.get(node))).collect::<Vec<_>>();
        match (self.count(), self.numbered) {
            (0, _) => ": the graph has none".to_owned(),
            (count, Some((first, _))) => format!(": they are numbered from {first} to {}", first + count - 1),
            (count, None) => match self.similar(name, 0..count, MIN_SIMILARITY).as_slice() {
                [] => {
                    let first: Vec<usize> = (0..count.min(MAX_SUGGESTIONS)).collect();
                    format!(": the names start {}", list(&first).join(", "))
                }
                similar => format!("; did you mean {}?", list(similar).join(" or ")),
            },
        }
    }

    /// The few `candidates` whose names are most like `name`, best first. Numbers are like nothing.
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

/// What is left of a name without its case and the like, or without a whole number's zeros. `1.10` is not `1.1`.
fn rough(name: &str) -> String {
    let loose = loose(name);
    let padded = || as_number(&loose).filter(|_| !loose.contains(['.', 'e']));
    as_whole_float(&loose).or_else(padded).unwrap_or(loose)
}
