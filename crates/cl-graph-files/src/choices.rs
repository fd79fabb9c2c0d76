//! The options that take one of a few values, each with a name for text.

use strum::{Display, EnumMessage, EnumString, VariantArray};

/// A kind of graph file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumMessage, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// A table with one edge a row.
    Edges,
    /// A table of costs from each row's node to each column's.
    Table,
    /// DIMACS shortest paths.
    Dimacs,
    /// Matrix Market.
    MatrixMarket,
    /// A TNTP road network, with its zones.
    Tntp,
    /// GraphML.
    #[strum(to_string = "graphml")]
    GraphMl,
    /// A square NumPy array.
    Npy,
    /// A square sparse matrix from `scipy.sparse.save_npz`.
    Npz,
}

impl Format {
    /// What a message calls such a file.
    pub(crate) fn file(self) -> &'static str {
        match self {
            Self::Edges => "an edge list",
            Self::Table => "a table of costs",
            Self::Dimacs => "a DIMACS file",
            Self::MatrixMarket => "a Matrix Market file",
            Self::Tntp => "a TNTP file",
            Self::GraphMl => "a GraphML file",
            Self::Npy => "a .npy matrix",
            Self::Npz => "a .npz matrix",
        }
    }
}

/// Which of several edges between the same nodes counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Duplicates {
    /// The cheapest. All stay in the graph, and routes choose among them.
    #[default]
    Min,
    /// The last in the file, even if it says "no edge". The others are closed.
    Last,
    /// A repeat is an error.
    Error,
}

/// What separates a table's columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumMessage, EnumString, VariantArray)]
#[non_exhaustive]
pub enum Delimiter {
    /// `,`
    #[strum(to_string = "comma", serialize = ",")]
    Comma,
    /// `;`
    #[strum(to_string = "semicolon", serialize = ";")]
    Semicolon,
    /// One tab.
    #[strum(to_string = "tab", serialize = "\t", serialize = "\\t")]
    Tab,
    /// `|`
    #[strum(to_string = "bar", serialize = "|")]
    Bar,
    /// Any run of blanks and tabs.
    #[strum(to_string = "space", serialize = " ")]
    Space,
}

/// What separates a number's whole part from its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumMessage, EnumString, VariantArray)]
#[non_exhaustive]
pub enum DecimalMark {
    /// `2.5`
    #[strum(to_string = "point", serialize = ".")]
    Point,
    /// `2,5`
    #[strum(to_string = "comma", serialize = ",")]
    Comma,
}
