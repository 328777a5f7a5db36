use super::launcher::{Rows, Stage};
use crate::llvm::Function;
use crate::pass_api::{Result, Run};
pub const MAX_LANES: u32 = 64;
pub fn is_supported(lanes: u64) -> bool {
    lanes.is_power_of_two() && lanes <= MAX_LANES.into()
}
pub struct Choice {
    pub lanes: u32,
}
impl Choice {
    pub fn make(_: &Run, _: Function, _: Function, _: Rows, _: bool, _: Option<u32>) -> Result<Self> {
        Ok(Self { lanes: 1 })
    }
}
pub fn widen_region(_: &Run, _: &mut Stage, _: &Choice) -> Result<()> {
    Ok(())
}
