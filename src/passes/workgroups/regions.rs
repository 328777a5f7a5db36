//! Makes a function of each region, and finds what the launcher passes to it.

use std::collections::HashMap;

use super::barriers::{Agreement, Barriers};
use super::debugging::ScratchAddresses;
use super::interface::Arguments;
use super::launcher::{Source, Stage};
use super::live_values::{LiveValues, launch_invariants};
use super::private_memory::PrivateMemory;
use super::region_copy::{Progress, RegionCopy};
use super::scratch::LocalPart;
use crate::device::work_item::Geometry;
use crate::llvm::{Block, Function, Opcode, Value};

pub struct RegionFormer<'a> {
    pub work_item: Function<'a>,
    pub barriers: &'a Barriers<'a>,
    /// Those of the launcher, whose builder stands before all its loops.
    pub arguments: Arguments<'a>,
    pub next_region: Value<'a>,
}

impl<'a> RegionFormer<'a> {
    /// `regions` has each region's blocks. Without it, all regions become one function, which copies nothing.
    /// Erases the work-item function.
    pub fn form(
        &self,
        regions: Option<Vec<Vec<Block<'a>>>>,
        private: &mut PrivateMemory<'_, 'a>,
        scratch: Value<'a>,
        local: &LocalPart<'a>,
    ) -> Vec<Stage<'a>> {
        let (work_item, builder) = (self.work_item, self.arguments.builder);
        self.barriers.erase_calls();
        work_item.stop_tracking_assignments();
        // A debugger sees only the variables that were declared in the same function.
        let is_debuggable = self.arguments.interface.is_debuggable && private.has_one_lane();
        let regions = regions.filter(|_| !is_debuggable || self.barriers.is_empty());
        let is_merged = regions.is_none();
        let regions = regions.unwrap_or_else(|| vec![work_item.blocks().collect()]);
        let target = self.arguments.interface.target;
        let agreement =
            if is_merged { Agreement::UNKNOWN } else { self.barriers.agreement(work_item, target) };
        let progress = Progress {
            current: builder.read(self.next_region),
            next: self.next_region,
            own_next: agreement.may_return_early.then(|| private.add_value(builder.int_type(32))),
        };

        let addresses = if is_debuggable {
            ScratchAddresses::new(work_item, builder)
        } else {
            ScratchAddresses::default()
        };
        let invariants = launch_invariants(work_item);
        let mut live =
            LiveValues::new(work_item, &agreement, &invariants, builder, !self.barriers.is_empty());
        let mut copies = Vec::new();
        for blocks in &regions {
            let mut copy = RegionCopy::new(blocks, self.barriers, progress, private, is_merged);
            if blocks[0] == self.barriers.starts[0] {
                invariants.iter().for_each(|&invariant| copy.capture(invariant));
            }
            live.restore(&copy, private, is_merged);
            addresses.store_before(copy.prologue_end);
            copies.push(copy);
        }

        let mut sources = self.launch_sources(&invariants, scratch, local);
        sources.insert(progress.current, Source::CurrentRegion);
        sources.extend(
            live.group_variables.iter().map(|(&value, &variable)| (value, Source::Variable(variable))),
        );
        // A debugger shows the kernel's arguments in the first region.
        let mut described = Vec::from_iter(work_item.parameters().skip(Geometry::ALL.len()));
        let mut stages = Vec::new();
        for copy in copies {
            live.save(&copy, private);
            let region = copy.finish(&std::mem::take(&mut described));
            let source = |value: &Value<'a>| sources.get(value).copied().unwrap_or(Source::Value(*value));
            stages.push(Stage {
                scalar: region.function,
                sources: region.captured.iter().map(source).collect(),
                successors: region.successors,
                may_finish: region.may_finish,
                versions: Vec::new(),
                has_gathers: false,
                most_left_over: Some(0),
            });
        }
        work_item.symbol().erase();
        stages
    }

    /// Loads the kernel's arguments in the launcher, and computes the `invariants` there. Returns the source of
    /// each of those, and of each parameter of the work-item function.
    fn launch_sources(
        &self,
        invariants: &[Value<'a>],
        scratch: Value<'a>,
        local: &LocalPart<'a>,
    ) -> HashMap<Value<'a>, Source<'a>> {
        let builder = self.arguments.builder;
        let mut values = HashMap::new();
        for (index, parameter) in self.work_item.parameters().skip(Geometry::ALL.len()).enumerate() {
            let value = match local.arguments.get(&index) {
                Some(offset) => builder.cast(
                    Opcode::LLVMAddrSpaceCast,
                    builder.offset_address(scratch, offset.value),
                    parameter.ty(),
                ),
                None => self.arguments.load(index),
            };
            values.insert(parameter, value);
        }
        for &invariant in invariants {
            let operands =
                invariant.operands().map(|operand| values.get(&operand).copied().unwrap_or(operand));
            let copy = builder.copy_of(invariant, &Vec::from_iter(operands));
            copy.drop_location();
            values.insert(invariant, copy);
        }
        let geometry = self.work_item.parameters().zip(Geometry::ALL.map(Source::Geometry));
        values.into_iter().map(|(original, value)| (original, Source::Value(value))).chain(geometry).collect()
    }
}
