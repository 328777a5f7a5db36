//! Which device a call is compiled for.

use super::amdgpu::Amdgpu;
use super::cpu::Cpu;
use super::device::Device;
use super::nvptx::Nvptx;
use crate::builtins::site::Site;
use crate::llvm::Family;

pub fn device<'a>(site: Site<'a>) -> Box<dyn Device<'a> + 'a> {
    match site.family() {
        Family::Nvptx => Box::new(Nvptx(site)),
        Family::Amdgpu => Box::new(Amdgpu::new(site)),
        Family::Cpu => Box::new(Cpu(site)),
        Family::Spir => unreachable!("SPIR-V has instructions for these builtins"),
    }
}
