//! The Walsh-Hadamard transform.
