//! The common functions.

use crate::case::Case;

pub fn cases() -> Vec<Case> {
    Vec::new()
}
