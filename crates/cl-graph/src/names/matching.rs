//! Which names are one node.

/// Which names are one node, and the nodes' order.
///
/// | Two names differ only in | By default they are |
/// |---|---|
/// | White space, or how an accent is encoded | One node |
/// | Whether a whole number is written as a float: `2` and `2.0` | One node, unless another name is a fraction |
/// | Any other way to write a number: `2` and `002`, `1.1` and `1.10` | An error |
/// | Case, letter width, the shape of an apostrophe or a dash, or a last full stop | An error |
///
/// Among ids that are plainly codes, as in base 62, those errors are two nodes. Names that are all whole numbers are in
/// order of value, and others as they first appear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Matching {
    pub(super) exact: bool,
    pub(super) loose: bool,
    pub(super) numeric: bool,
    pub(super) sorted: bool,
}

impl Matching {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether names that look different are two nodes, unless another setting makes them one.
    pub fn with_exact(self, exact: bool) -> Self {
        Self { exact, ..self }
    }

    /// Whether names that differ only in case, width or punctuation are one node, under its first spelling.
    pub fn with_loose(self, loose: bool) -> Self {
        Self { loose, ..self }
    }

    /// Whether names that are the same number are one node.
    pub fn with_numeric(self, numeric: bool) -> Self {
        Self { numeric, ..self }
    }

    /// Whether any names are sorted: by value if all are numbers, and otherwise by text.
    pub fn with_sorted(self, sorted: bool) -> Self {
        Self { sorted, ..self }
    }

    /// Whether names that look different are two nodes.
    pub fn is_exact(self) -> bool {
        self.exact
    }
}
