//! Compares a kernel's output with a reference and says why it differs.
