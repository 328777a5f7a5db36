//! `mode=clspv`.

use crate::passes::{Pass, Result, Run};

pub struct Clspv {
    pub f16_storage: bool,
}

impl Pass for Clspv {
    fn run(&self, _: &Run) -> Result<bool> {
        Err("mode=clspv is not built yet".into())
    }
}
