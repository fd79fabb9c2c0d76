//! Matrix transposition.
