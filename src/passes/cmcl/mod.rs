//! `cmcl-translate`.

use super::{Kind, Pass, PassInfo, Result, Run};

pub const INFO: PassInfo = PassInfo {
    name: c"cmcl-translate",
    options: &[("mode", Kind::Choice(&["genx", "portable"]))],
    build: |_| Ok(Box::new(Placeholder)),
};

struct Placeholder;

impl Pass for Placeholder {
    fn run(&self, _: &Run) -> Result<bool> {
        Ok(false)
    }
}
