//! What the nodes are called: which spellings are one node, the nodes' order, and finding one by name.

mod error;
mod list;
mod lookup;
mod matching;
mod positions;
mod spelling;
mod spellings;

pub use error::{NameError, quoted};
pub use lookup::Names;
pub use matching::Matching;
pub use spelling::{canonical, trim};
pub use spellings::Spellings;
