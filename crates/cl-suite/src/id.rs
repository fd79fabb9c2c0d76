use std::fmt;
use std::str::FromStr;

use crate::problem::{Problem, Result};

/// A case's name: `algorithm/type/shape`, then options, each `/name` or `/name=value`.
///
/// Every algorithm takes these options, and has more of its own:
///
/// | Option | Meaning |
/// |---|---|
/// | `kernel=NAME` | Force a kernel variant |
/// | `offset=N` | Start the first operand N elements past an aligned address, the second 2N, and so on |
/// | `host` | Go from host slices to host slices, timed by the wall clock |
/// | `pieces=BYTES` | With `host`: act as if no buffer could be larger |
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct CaseId {
    text: String,
    shape: Vec<usize>,
}

const COMMON_OPTIONS: [&str; 4] = ["kernel", "offset", "host", "pieces"];

impl CaseId {
    /// The id as text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The first part, such as `add`.
    pub fn algorithm(&self) -> &str {
        self.text.split('/').next().unwrap_or_default()
    }

    /// The second part, such as `f32`.
    pub(crate) fn element(&self) -> &str {
        self.text.split('/').nth(1).unwrap_or_default()
    }

    /// The sizes of the third part. Their product does not overflow.
    pub(crate) fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The shape, which must have exactly the dimensions that `names` lists.
    pub(crate) fn dimensions<const N: usize>(&self, names: [&str; N]) -> Result<[usize; N]> {
        self.shape().try_into().map_err(|_| self.invalid(format_args!("the shape must be {}", names.join("x"))))
    }

    /// The bytes of one array of this type and shape.
    pub(crate) fn array_bytes(&self) -> f64 {
        let bits: f64 = self.element().trim_start_matches(char::is_alphabetic).parse().unwrap_or_default();
        self.shape().iter().product::<usize>() as f64 * bits / 8.0
    }

    /// The same case without a flag.
    pub(crate) fn without(&self, flag: &str) -> Self {
        let parts: Vec<_> = self.text.split('/').filter(|part| *part != flag).collect();
        Self { text: parts.join("/"), shape: self.shape.clone() }
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.text_of(name).is_some()
    }

    /// The value of option `name`, which is empty for a bare flag.
    pub(crate) fn text_of(&self, name: &str) -> Option<&str> {
        self.options().find(|&(option, _)| option == name).map(|(_, value)| value)
    }

    pub(crate) fn value<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        let parse =
            |text: &str| text.parse().map_err(|_| self.invalid(format_args!("{text:?} is no value for {name}")));
        self.text_of(name).map(parse).transpose()
    }

    /// Fails on an option that is neither common nor among `own`.
    pub(crate) fn check_options(&self, own: &[&str]) -> Result<()> {
        let known = [own, &COMMON_OPTIONS].concat();
        match self.options().find(|(name, _)| !known.contains(name)) {
            Some((name, _)) => Err(self.invalid(format_args!("no option {name:?}; there are {}", known.join(", ")))),
            None => Ok(()),
        }
    }

    pub(crate) fn invalid(&self, reason: impl fmt::Display) -> Problem {
        Problem::Invalid(format!("{self}: {reason}"))
    }

    fn options(&self) -> impl Iterator<Item = (&str, &str)> {
        self.text.split('/').skip(3).map(|option| option.split_once('=').unwrap_or((option, "")))
    }
}

impl FromStr for CaseId {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self> {
        let shape = text.split('/').nth(2).and_then(|shape| shape.split('x').map(|size| size.parse().ok()).collect());
        let fits =
            |shape: &Vec<usize>| shape.iter().try_fold(1usize, |len, &size| len.checked_mul(size.max(1))).is_some();
        match shape.filter(fits) {
            Some(shape) => Ok(Self { text: text.to_owned(), shape }),
            None => Err(Problem::Invalid(format!("{text:?} is no case id, such as transpose/f32/4096x256"))),
        }
    }
}

impl TryFrom<String> for CaseId {
    type Error = Problem;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<CaseId> for String {
    fn from(id: CaseId) -> Self {
        id.text
    }
}

impl fmt::Display for CaseId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}
