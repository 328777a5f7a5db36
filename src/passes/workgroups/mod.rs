//! `ocl-workgroups` turns each kernel into C functions that run whole work-groups on a CPU.

mod header;

use std::path::PathBuf;

use crate::device::kernels::kernels;
use crate::pass_api::{OptionKind, Options, Pass, PassInfo, Result, Role, Run};

pub const INFO: PassInfo = PassInfo {
    name: c"ocl-workgroups",
    options: &[("header", OptionKind::Path), ("lanes", OptionKind::Number), ("aux", OptionKind::Texts)],
    build,
};

fn build(options: &Options) -> Result<Box<dyn Pass>> {
    Ok(Box::new(WorkGroups {
        header: options.paths("header").first().cloned(),
        aux: options.texts("aux").to_vec(),
    }))
}

struct WorkGroups {
    header: Option<PathBuf>,
    aux: Vec<String>,
}

impl Pass for WorkGroups {
    fn run(&self, run: &Run) -> Result<bool> {
        let kernels = kernels(run.module);
        if let Some(path) = &self.header {
            header::write(run, path, &kernels)?;
        }
        Ok(false)
    }

    fn role(&self) -> Role {
        Role { is_middle: true, exports: self.aux.clone(), ..Role::default() }
    }
}
