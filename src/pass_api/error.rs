//! Why a pass failed.

use crate::llvm::{Location, Value};

pub type Result<T> = std::result::Result<T, Error>;

/// The message leaves out the pass's name, which is added when it is shown.
#[derive(Clone, Debug)]
pub struct Error {
    pub message: String,
    pub location: Option<Location>,
}

impl Error {
    /// An error about an instruction, shown at its place in the source if that is known.
    pub fn at(instruction: Value, message: impl Into<String>) -> Self {
        Self { message: message.into(), location: Location::of(instruction) }
    }

    /// Fails with all of `errors` as one, because `opt` stops at the first that it is given.
    pub fn all(errors: impl IntoIterator<Item = Self>) -> Result<()> {
        let append = |mut all: Self, next: Self| {
            all.message += "\n  ";
            all.message.extend(next.location.map(|location| location.prefix()));
            all.message += &next.message;
            all
        };
        errors.into_iter().reduce(append).map_or(Ok(()), Err)
    }
}

impl<Text: Into<String>> From<Text> for Error {
    fn from(message: Text) -> Self {
        Self { message: message.into(), location: None }
    }
}
