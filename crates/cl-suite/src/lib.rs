//! The cases that clkit checks and times (internal).
