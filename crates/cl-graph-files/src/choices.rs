//! The options that take one of a few values, each with a name for text.

use std::fmt;
use std::str::FromStr;

use crate::{Error, ErrorKind, quoted};

/// Declares an enum whose values each have a name, and perhaps other spellings.
macro_rules! choice {
    ($(#[$doc:meta])* $type:ident { $($(#[$meta:meta])* $value:ident = $name:literal $(| $alias:literal)*,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$meta])* $value,)+
        }

        impl $type {
            /// Every value.
            pub const ALL: &[Self] = &[$(Self::$value),+];

            /// The words that [`FromStr`] takes for this value. The first is the one that is displayed.
            #[doc(hidden)]
            pub fn names(self) -> &'static [&'static str] {
                match self {
                    $(Self::$value => &[$name $(, $alias)*],)+
                }
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.pad(self.names()[0])
            }
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self, Error> {
                let found = Self::ALL.iter().copied().find(|value| value.names().contains(&name));
                let unknown = || format!("{} is none of {}", quoted(name), [$($name),+].join(", "));
                found.ok_or_else(|| Error::new(ErrorKind::InvalidOption, unknown()))
            }
        }
    };
}

choice! {
    /// A kind of graph file.
    Format {
        /// A table with one edge a row.
        Edges = "edges",
        /// A square table of costs, with names above, beside, both or neither. It is read only when asked for.
        Table = "table",
        /// DIMACS shortest paths.
        Dimacs = "dimacs",
        /// Matrix Market.
        MatrixMarket = "matrix-market",
        /// A TNTP road network, with its zones.
        Tntp = "tntp",
        /// GraphML.
        GraphMl = "graphml",
        /// A square NumPy array.
        Npy = "npy",
        /// A square sparse matrix from `scipy.sparse.save_npz`.
        Npz = "npz",
    }
}

choice! {
    /// Which of several edges between the same nodes counts.
    #[derive(Default)]
    Duplicates {
        /// The cheapest. Of equals, the one with the least second cost.
        #[default]
        Min = "min",
        /// The last in the file, even if it says "no edge".
        Last = "last",
        /// A repeat is an error.
        Error = "error",
    }
}

choice! {
    /// What separates a table's columns.
    Delimiter {
        /// `,`
        Comma = "comma" | ",",
        /// `;`
        Semicolon = "semicolon" | ";",
        /// One tab.
        Tab = "tab" | "\t" | "\\t",
        /// `|`
        Bar = "bar" | "|",
        /// Any run of blanks and tabs.
        Space = "space" | " ",
    }
}

choice! {
    /// What separates a number's whole part from its fraction.
    DecimalMark {
        /// `2.5`
        Point = "point" | ".",
        /// `2,5`
        Comma = "comma" | ",",
    }
}
