//! Constant tables.
