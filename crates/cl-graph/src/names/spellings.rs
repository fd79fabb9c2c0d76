//! From the names as they were written to the nodes.

use foldhash::HashMap;

use super::error::NameError;
use super::list::List;
use super::lookup::Names;
use super::matching::Matching;
use super::positions::Positions;
use super::spelling::{are_codes, as_number, as_whole_float, canonical, is_plain_number, is_token, loose, trim};

/// Names as they come, each with a number. Which of them are one node shows only once all are known.
#[derive(Debug, Default)]
pub struct Spellings {
    list: List,
    /// Each spelling met so far, and its [`canonical`] form.
    positions: Positions,
    /// The first so many are known to be different nodes.
    declared: usize,
}

impl Spellings {
    /// Starts with the ids that a format declares. They are different nodes however little they differ.
    pub fn declared(ids: &[String]) -> Result<Self, NameError> {
        let mut spellings = Self::default();
        for id in ids {
            ensure_is_name(id)?;
            if spellings.known(id).is_none() {
                spellings.push(id, id);
            }
        }
        for (number, id) in spellings.list.iter().enumerate() {
            let key = canonical(id);
            if spellings.positions.get(&key).is_none() {
                spellings.positions.insert(&key, number as u32);
            }
        }
        Ok(spellings.distinct())
    }

    /// Says that the names so far are different nodes, however little they differ.
    #[must_use]
    pub fn distinct(self) -> Self {
        Self { declared: self.count(), ..self }
    }

    /// How many numbers have been given out.
    pub fn count(&self) -> usize {
        self.list.len()
    }

    /// The name that has a number.
    pub fn get(&self, number: u32) -> &str {
        self.list.get(number as usize)
    }

    /// The number of a name that was added in just this spelling.
    #[inline]
    pub fn known(&self, name: &str) -> Option<u32> {
        self.positions.get(name)
    }

    /// The number of a name. It is a new one, unless the name differs from a known one only in ways that do not show.
    pub fn add(&mut self, name: &str) -> Result<u32, NameError> {
        if let Some(number) = self.known(name) {
            return Ok(number);
        }
        if is_plain_number(name) {
            return Ok(self.push(name, name));
        }
        ensure_is_name(trim(name))?;
        let key = canonical(name);
        if key == name {
            return Ok(self.push(name, name));
        }
        let number = self.known(&key).unwrap_or_else(|| self.push(trim(name), &key));
        self.positions.insert(name, number);
        Ok(number)
    }

    fn push(&mut self, name: &str, key: &str) -> u32 {
        let number = self.count() as u32;
        self.list.push(name);
        self.positions.insert(key, number);
        number
    }

    /// Whether the names are plainly codes, in which any run of letters may come up.
    pub fn are_codes(&self) -> bool {
        are_codes(self.list.iter())
    }

    /// The nodes, and the node of each number.
    pub fn settle(mut self, matching: Matching) -> Result<(Names, Vec<u32>), NameError> {
        let mut nodes: Vec<u32> = (0..self.count() as u32).collect();
        let mut follow = |moved: Vec<u32>| nodes.iter_mut().for_each(|node| *node = moved[*node as usize]);
        if !self.list.iter().all(is_plain_number) {
            let has_fractions = || self.list.iter().filter_map(as_number).any(|number| number.contains('.'));
            let has_floats = self.list.iter().skip(self.declared).any(|name| as_whole_float(name).is_some());
            if matching.numeric {
                follow(self.merge(|_, name| as_number(name), true));
            } else if !matching.exact && has_floats && !has_fractions() {
                let declared = self.declared;
                follow(self.merge(|number, name| as_whole_float(name).filter(|_| number >= declared), true));
            }
            if matching.loose {
                follow(self.merge(|_, name| Some(loose(name)), false));
            }
            if !matching.exact && self.declared < self.count() {
                self.ensure_no_twins()?;
            }
        }
        if let Some(order) = self.order(matching.sorted).filter(|order| !order.is_sorted()) {
            follow(self.reorder(&order));
        }
        Ok((Names::listed(self.list, self.positions, matching.exact), nodes))
    }

    /// Makes one of the names that have the same key, and gives each old number's new one.
    fn merge(&mut self, key_of: impl Fn(usize, &str) -> Option<String>, is_named_by_key: bool) -> Vec<u32> {
        let (old, mut numbers) = (std::mem::take(&mut self.list), HashMap::default());
        let mut moved = Vec::with_capacity(old.len());
        for (number, name) in old.iter().enumerate() {
            let key = key_of(number, name).unwrap_or_else(|| name.to_owned());
            moved.push(*numbers.entry(key).or_insert_with_key(|key| {
                self.list.push(if is_named_by_key { key } else { name });
                self.list.len() as u32 - 1
            }));
        }
        self.positions.renumber(&moved);
        self.list.iter().zip(0..).for_each(|(name, number)| self.positions.insert(name, number));
        moved
    }

    fn ensure_no_twins(&self) -> Result<(), NameError> {
        // Beside words, `1e3` is a code.
        let all_are_numbers = self.list.iter().all(|name| is_plain_number(name) || as_number(name).is_some());
        let is_code = |name: &str| !all_are_numbers && name.contains(['e', 'E']) && !name.contains('+');
        let (mut seen, mut are_codes) = (HashMap::default(), None);
        for (number, name) in self.list.iter().enumerate().filter(|(_, name)| !is_plain_number(name)) {
            let loose = loose(name);
            let key = as_number(&loose).filter(|_| !is_code(name)).unwrap_or(loose);
            let plain = is_plain_number(&key).then(|| self.known(&key)).flatten();
            let twin = plain.map_or_else(|| *seen.entry(key).or_insert(number), |plain| plain as usize);
            if twin == number || twin.max(number) < self.declared {
                continue;
            }
            let names = [twin, number].map(|number| self.list.get(number));
            if !names.into_iter().all(is_token) || !*are_codes.get_or_insert_with(|| self.are_codes()) {
                let by_value = names.into_iter().all(|name| as_number(name).is_some());
                return Err(NameError::Twins { names: names.map(str::to_owned), by_value });
            }
        }
        Ok(())
    }

    /// The numbers in the order that their nodes will have, unless that is the order of their first appearance.
    fn order(&self, is_sorted: bool) -> Option<Vec<u32>> {
        fn by_key<K: Ord>(keys: impl Iterator<Item = Option<K>>) -> Option<Vec<u32>> {
            let mut keyed: Vec<(K, u32)> =
                keys.zip(0..).map(|(key, number)| Some((key?, number))).collect::<Option<_>>()?;
            keyed.sort_unstable();
            Some(keyed.into_iter().map(|(_, number)| number).collect())
        }
        let names = || self.list.iter();
        // The first is several times faster, and nearly always enough.
        let by_whole_value = by_key(names().map(|name| name.parse::<u32>().ok()))
            .or_else(|| by_key(names().map(|name| name.parse::<i128>().ok())));
        if by_whole_value.is_some() || !is_sorted {
            return by_whole_value;
        }
        let mut order = by_key(names().map(Some))?;
        let value = |name: &str| name.parse().ok().filter(|value: &f64| value.is_finite());
        if let Some(values) = names().map(value).collect::<Option<Vec<_>>>() {
            order.sort_by(|&a, &b| values[a as usize].total_cmp(&values[b as usize]));
        }
        Some(order)
    }

    /// Gives each old number's new one.
    fn reorder(&mut self, order: &[u32]) -> Vec<u32> {
        let (old, mut moved) = (std::mem::take(&mut self.list), vec![0; order.len()]);
        for (&number, new) in order.iter().zip(0..) {
            self.list.push(old.get(number as usize));
            moved[number as usize] = new;
        }
        self.positions.renumber(&moved);
        moved
    }
}

impl Names {
    /// The nodes that some spellings stand for, and the node of each spelling.
    ///
    /// # Errors
    /// If a name is empty or has a control character, or if two could be one node and `matching` does not say.
    pub fn from_spellings(
        spellings: impl IntoIterator<Item = impl AsRef<str>>,
        matching: Matching,
    ) -> Result<(Self, Vec<u32>), NameError> {
        let mut all = Spellings::default();
        let numbers: Vec<u32> = spellings.into_iter().map(|name| all.add(name.as_ref())).collect::<Result<_, _>>()?;
        let (names, nodes) = all.settle(matching)?;
        Ok((names, numbers.into_iter().map(|number| nodes[number as usize]).collect()))
    }
}

fn ensure_is_name(name: &str) -> Result<(), NameError> {
    let has_control = name.contains(|character: char| character.is_control() && character != '\t');
    if has_control || trim(name).is_empty() { Err(NameError::Invalid(name.to_owned())) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_found_whether_or_not_it_was_small_enough_for_the_index() {
        let spellings = ["2000000", "0", "00", "999999999", "1x"].map(str::to_owned);
        let spellings: Vec<String> =
            spellings.into_iter().chain((1..100_000).map(|step| (21 * step).to_string())).collect();
        let (names, _) = Names::from_spellings(&spellings, Matching::new().with_exact(true)).unwrap();
        assert!(spellings.iter().map(|name| names.position(name).unwrap()).eq(0..spellings.len()));
        assert_eq!(names.position("22"), None);
    }

    #[test]
    fn names_that_differ_in_one_byte_or_in_length_are_different_nodes() {
        let with_b_at = |len, at| (0..len).map(|index| if index == at { 'b' } else { 'a' }).collect::<String>();
        let spellings: Vec<String> = (1..20).flat_map(|len| (0..=len).map(move |at| with_b_at(len, at))).collect();
        let (_, nodes) = Names::from_spellings(&spellings, Matching::new()).unwrap();
        assert!(nodes.into_iter().eq(0..spellings.len() as u32));
    }
}
