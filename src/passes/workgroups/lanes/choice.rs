//! How many work-items a kernel runs in each batch.

use crate::device::features::Feature;
use crate::device::kernels::attribute_numbers;
use crate::device::work_item::Geometry;
use crate::llvm::{Function, Type, VectorSupport};
use crate::pass_api::{Result, Run};
use crate::passes::workgroups::check::error_in;
use crate::passes::workgroups::launcher::Rows;
use crate::passes::workgroups::local_memory::needs_order;

/// A ballot has a bit for each lane in a `ulong`.
pub const MAX_LANES: u32 = 64;

/// These check each access of a work-item, and would not see all of those of a batch.
const SANITIZERS: [&str; 4] =
    ["sanitize_address", "sanitize_hwaddress", "sanitize_memory", "sanitize_thread"];

pub fn is_supported(lanes: u64) -> bool {
    lanes.is_power_of_two() && lanes <= MAX_LANES.into()
}

/// The lanes that the kernel's source or the user demand, if any.
pub fn demanded_lanes(kernel: Function, option: Option<u32>) -> Result<Option<u32>> {
    if let [size] = attribute_numbers(kernel, "intel_reqd_sub_group_size")[..] {
        if !is_supported(size) {
            let cause =
                format!("requires sub-groups of {size}, but their size is a power of two up to {MAX_LANES}");
            return Err(error_in(kernel, cause));
        }
        return Ok(Some(size as u32));
    }
    let stays_scalar = kernel.has_flag("optnone") || SANITIZERS.iter().any(|flag| kernel.has_flag(flag));
    Ok(option.or(stays_scalar.then_some(1)))
}

pub struct Choice {
    /// The size of a batch. A region may run it in several parts.
    pub lanes: u32,
    /// The regions are widened whatever that costs.
    pub is_demanded: bool,
    pub register_bits: u32,
    pub register_count: u64,
    /// Groups half as wide as a batch are common, as 8 by 8 is beside 16 by 16.
    pub expects_half_batches: bool,
    /// A masked access costs no more than a plain one, as with AVX-512.
    pub has_cheap_masks: bool,
    /// A row of a group is a short piece of a row of an array, which the next group goes on with.
    pub runs_tiles: bool,
    /// Groups are likely to have many rows of one batch each, and those may run in any order.
    pub has_short_rows: bool,
    /// For elements of 1, 2, 4 and 8 bytes. Empty for one lane.
    support: Vec<VectorSupport>,
}

impl Choice {
    pub const SCALAR: Self = Self {
        lanes: 1,
        is_demanded: false,
        register_bits: 0,
        register_count: 0,
        expects_half_batches: false,
        has_cheap_masks: false,
        runs_tiles: false,
        has_short_rows: false,
        support: Vec::new(),
    };

    /// `width` is the group's size in x, if that is known.
    pub fn make(
        run: &Run,
        work_item: Function,
        rows: Rows,
        width: Option<u64>,
        demanded: Option<u32>,
    ) -> Self {
        if demanded == Some(1) {
            return Self::SCALAR;
        }
        // LLVM avoids the widest registers of some CPUs for code that would use them only now and then.
        if work_item.has_feature(Feature::Avx512F)
            && work_item.string_attribute("prefer-vector-width").is_none()
        {
            work_item.set_string_attribute("prefer-vector-width", "512");
        }
        let vectors = [8, 16, 32, 64].map(|bits| Type::int(run.module.get_context(), bits).vector(16));
        let support = Vec::from_iter(vectors.map(|vector| run.analyses.vector_support(work_item, vector)));
        let register_bits = support[0].register_bits;
        let lanes = demanded.unwrap_or_else(|| best_lanes(work_item, register_bits, rows, width));
        let expects_half_batches = demanded.is_none()
            && matches!(rows, Rows::OfGroup | Rows::Columns)
            && width.is_none()
            && lanes == 16
            && has_rows(work_item);
        let uses_local_y = Geometry::LocalId(1).parameter_of(work_item).is_used();
        let has_short_rows =
            rows == Rows::Columns || rows == Rows::OfGroup && uses_local_y && !needs_order(work_item);
        let has_cheap_masks = support[2].has_scatter;
        Self {
            lanes,
            is_demanded: demanded.is_some(),
            register_bits,
            register_count: support[0].register_count.into(),
            expects_half_batches,
            has_cheap_masks,
            has_short_rows,
            runs_tiles: rows == Rows::OfGroup && has_rows(work_item),
            support,
        }
    }

    /// Lets x86's back end use registers as wide as the batch was made for.
    pub fn allow_registers(&self, function: Function) {
        let key = "min-legal-vector-width";
        if let Some(stated) = function.string_attribute(key).and_then(|bits| bits.parse::<u32>().ok()) {
            function.set_string_attribute(key, &stated.max(self.register_bits).to_string());
        }
        // It would spill them to a stack that is aligned for 128 bits, where every other one straddles two cache lines.
        if self.register_bits > 128 {
            function.align_stack((self.register_bits / 8).min(64));
        }
    }

    pub fn registers_for(&self, bytes: u64) -> u64 {
        (8 * bytes).div_ceil(self.register_bits.max(8).into())
    }

    pub fn support(&self, element_size: u32) -> VectorSupport {
        self.support[element_size.ilog2() as usize]
    }
}

fn best_lanes(work_item: Function, register_bits: u32, rows: Rows, width: Option<u64>) -> u32 {
    let in_register = register_bits / 32;
    if in_register < 2 {
        return 1;
    }
    // Groups are seldom wider than 16 if they have rows, or narrower than 64 if they have not.
    match (rows, width) {
        (Rows::WholeGroup, _) => in_register.max(8),
        (Rows::OfGroup | Rows::Columns, Some(width)) => {
            u64::from(4 * in_register).min(width.next_power_of_two()) as u32
        }
        (Rows::Columns, None) => 16,
        (Rows::OfGroup, None) if has_rows(work_item) => 16,
        (Rows::OfGroup | Rows::AcrossGroups, _) => 4 * in_register,
    }
    .min(MAX_LANES)
}

fn has_rows(work_item: Function) -> bool {
    [Geometry::LocalId(1), Geometry::GlobalId(1)].iter().any(|id| id.parameter_of(work_item).is_used())
}
