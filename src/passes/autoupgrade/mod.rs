//! `autoupgrade`.

use super::{Kind, Pass, PassInfo, Result, Run};

pub const INFO: PassInfo =
    PassInfo { name: c"autoupgrade", options: &[("file", Kind::Path)], build: |_| Ok(Box::new(Placeholder)) };

struct Placeholder;

impl Pass for Placeholder {
    fn run(&self, _: &Run) -> Result<bool> {
        Ok(false)
    }
}
