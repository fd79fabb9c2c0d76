//! All-pairs shortest paths.
