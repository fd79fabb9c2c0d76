//! Many strings in one allocation.

#[derive(Debug, Default)]
pub(super) struct List {
    text: String,
    ends: Vec<usize>,
}

impl List {
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn push(&mut self, name: &str) {
        self.text.push_str(name);
        self.ends.push(self.text.len());
    }

    /// Empty past the last.
    pub(super) fn get(&self, index: usize) -> &str {
        let Some(&end) = self.ends.get(index) else { return "" };
        &self.text[index.checked_sub(1).map_or(0, |previous| self.ends[previous])..end]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|index| self.get(index))
    }
}
