//! Attributes of functions and calls.
