//! Element-wise addition.
