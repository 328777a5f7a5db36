//! Portable mode's `vector_atomic_slm` and `vector_atomic_ugm`: a loop with one atomic for each enabled lane.
//!
//! ```text
//! addresses = base + indices * scale + offset
//! results = passthru
//! for lane in 0..lanes:
//!     if mask[lane]:
//!         results[lane] = atomicrmw OPERATION addresses[lane], first_source[lane] seq_cst
//! ```

use inkwell::AtomicRMWBinOp::{self, *};

use super::atomics::is_floating_point;
use super::site::Site;
use crate::emit::calls::Lowered;
use crate::emit::expr::Expr;
use crate::llvm::{Builder, Opcode, Synchronization, Type, Value};

// The indices of the operands. Operand 4 holds the cache controls, which only Intel's hardware has.
const MASK: usize = 0;
const OPCODE: usize = 1;
const ADDRESS_SIZE: usize = 2;
const DATA_SIZE: usize = 3;
const BASE: usize = 5;
const INDICES: usize = 6;
const SCALE: usize = 7;
const OFFSET: usize = 8;
const FIRST_SOURCE: usize = 9;
const SECOND_SOURCE: usize = 10;
const PASSTHRU: usize = 11;

const SEQ_CST: Synchronization = Synchronization::TOTAL;

/// `vector_atomic_slm`, on shared local memory.
pub fn in_local_memory<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    lower(site, 3)
}

/// `vector_atomic_ugm`, on untyped global memory.
pub fn in_global_memory<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    lower(site, 1)
}

fn lower<'c>(site: &Site<'_, 'c>, address_space: u32) -> Lowered<'c> {
    let builder = site.builder;
    let operation = Operation::decode(require_constant(site, OPCODE, "opcode")?)?;
    let atomic = LaneAtomic {
        operation,
        memory_type: builder.int_type(memory_bits(site, operation)?),
        addresses: addresses(site)?,
        pointer_type: Type::pointer(builder.context(), address_space),
    };
    let mask = site.mask(MASK).value;
    let lane_count = site.call.ty().lanes().unwrap_or(1);

    // The loop has two phis: the lane, and the results so far.
    let after_loop = builder.do_while(&[builder.i32(0), site.operands[PASSTHRU]], |phis| {
        let (lane, results) = (phis[0], phis[1]);
        let is_enabled = builder.extract_lane(mask, lane);
        let updated = builder.if_then(is_enabled, &[results], || {
            let old_value = atomic.emit(site, lane);
            vec![builder.insert_lane(results, old_value, lane)]
        });
        let next_lane = Expr::from_ir(builder, lane) + 1;
        let has_more_lanes = next_lane.lt(lane_count);
        (vec![builder.adopt(next_lane.value), updated[0]], builder.adopt(has_more_lanes.value))
    });
    Ok(Some(after_loop[1]))
}

/// What each enabled lane does.
struct LaneAtomic<'c> {
    operation: Operation,
    /// The integer type of the access, which may be narrower than a lane.
    memory_type: Type<'c>,
    /// A vector of integers.
    addresses: Value<'c>,
    pointer_type: Type<'c>,
}

impl<'c> LaneAtomic<'c> {
    /// Returns what the memory held before, as a lane of the builtin's result.
    fn emit(&self, site: &Site<'_, 'c>, lane: Value<'c>) -> Value<'c> {
        let builder = site.builder;
        let lane_type = site.call.ty().element();
        let lane_as_integer = builder.int_type(lane_type.bits());
        let source = |index: usize| {
            let element = site.expr(builder.extract_lane(site.operands[index], lane));
            element.bitcast(lane_as_integer).zext_or_trunc(self.memory_type).value
        };

        let address = builder.extract_lane(self.addresses, lane);
        let pointer = builder.cast(Opcode::LLVMIntToPtr, address, self.pointer_type);
        let old_value = self.operation.emit(builder, pointer, source(FIRST_SOURCE), source(SECOND_SOURCE));
        site.expr(old_value).zext_or_trunc(lane_as_integer).bitcast(lane_type).value
    }
}

#[derive(Clone, Copy)]
enum Operation {
    Load,
    /// An `atomicrmw` with the operand 1: an increment or a decrement.
    UpdateByOne(AtomicRMWBinOp),
    /// An `atomicrmw` with the first source.
    Update(AtomicRMWBinOp),
    /// Stores the second source if the memory has the bits of the first.
    CompareExchange,
    /// The same, but compares as floating-point numbers: the two zeros are equal, and a NaN equals nothing.
    FloatCompareExchange,
}

impl Operation {
    /// `opcode` is that of the hardware's load/store cache (LSC) message.
    fn decode(opcode: u64) -> Result<Self, String> {
        Ok(match opcode {
            8 => Self::UpdateByOne(Add),
            9 => Self::UpdateByOne(Sub),
            10 => Self::Load,
            11 => Self::Update(Xchg),
            12 => Self::Update(Add),
            13 => Self::Update(Sub),
            14 => Self::Update(Min),
            15 => Self::Update(Max),
            16 => Self::Update(UMin),
            17 => Self::Update(UMax),
            18 => Self::CompareExchange,
            19 => Self::Update(FAdd),
            20 => Self::Update(FSub),
            21 => Self::Update(FMin),
            22 => Self::Update(FMax),
            23 => Self::FloatCompareExchange,
            24 => Self::Update(And),
            25 => Self::Update(Or),
            26 => Self::Update(Xor),
            _ => return Err(format!("the opcode is {opcode}, but it must be 8 to 26")),
        })
    }

    fn is_floating_point(self) -> bool {
        match self {
            Self::Update(update) => is_floating_point(update),
            Self::FloatCompareExchange => true,
            _ => false,
        }
    }

    /// The two sources and the result, which is the old value, are integers as wide as the access.
    fn emit<'c>(
        self,
        builder: &Builder<'c>,
        pointer: Value<'c>,
        first: Value<'c>,
        second: Value<'c>,
    ) -> Value<'c> {
        let ty = first.ty();
        match self {
            Self::Load => atomic_load(builder, ty, pointer),
            Self::UpdateByOne(update) => builder.atomic_update(update, pointer, ty.const_int(1), SEQ_CST),
            Self::Update(update) if is_floating_point(update) => {
                let old_value = builder.atomic_update(update, pointer, as_float(builder, first), SEQ_CST);
                builder.bitcast(old_value, ty)
            }
            Self::Update(update) => builder.atomic_update(update, pointer, first, SEQ_CST),
            Self::CompareExchange => {
                let (old_value, _) =
                    builder.compare_exchange(pointer, first, second, SEQ_CST, SEQ_CST.ordering);
                old_value
            }
            Self::FloatCompareExchange => float_compare_exchange(builder, pointer, first, second),
        }
    }
}

/// `cmpxchg` compares bits, so the floating-point comparison needs a loop around it:
///
/// ```text
/// seen = load atomic pointer
/// do:
///     seen, succeeded = cmpxchg pointer, seen, (fcmp oeq seen, expected) ? new : seen
/// while not succeeded
/// ```
fn float_compare_exchange<'c>(
    builder: &Builder<'c>,
    pointer: Value<'c>,
    expected: Value<'c>,
    new: Value<'c>,
) -> Value<'c> {
    let expr = |value| Expr::from_ir(builder, value);
    let after_loop = builder.do_while(&[atomic_load(builder, expected.ty(), pointer)], |phis| {
        let seen = phis[0];
        let is_expected = expr(as_float(builder, seen)).eq(expr(as_float(builder, expected)));
        let to_store = builder.adopt(is_expected.select(expr(new), expr(seen)).value);
        let (old_value, succeeded) =
            builder.compare_exchange(pointer, seen, to_store, SEQ_CST, SEQ_CST.ordering);
        let must_retry = expr(succeeded).eq(0);
        (vec![old_value], builder.adopt(must_retry.value))
    });
    after_loop[0]
}

fn atomic_load<'c>(builder: &Builder<'c>, ty: Type<'c>, pointer: Value<'c>) -> Value<'c> {
    let alignment = ty.bits() / 8;
    builder.atomic_load(ty, pointer, alignment, SEQ_CST)
}

fn as_float<'c>(builder: &Builder<'c>, integer: Value<'c>) -> Value<'c> {
    builder.bitcast(integer, Type::float(builder.context(), integer.ty().bits()))
}

/// The table does not mark these operands as constant: in genx mode, later inlining may still make them so.
fn require_constant(site: &Site, index: usize, description: &str) -> Result<u64, String> {
    site.operands[index].as_const_int().ok_or_else(|| format!("portable mode needs a constant {description}"))
}

/// How many bits of memory each lane accesses.
fn memory_bits(site: &Site, operation: Operation) -> Result<u32, String> {
    let data_size = require_constant(site, DATA_SIZE, "data size")?;
    let lane_bits = site.call.ty().element_bits();
    // Sizes 1 to 4 access a whole lane. Sizes 5 and 6 access 8 and 16 bits, and extend them to 32.
    let bits = match (data_size, lane_bits) {
        (1, 8) | (5, 32) => 8,
        (2, 16) | (6, 32) => 16,
        (3, 32) => 32,
        (4, 64) => 64,
        _ => return Err(format!("data size {data_size} does not fit {}", site.call.ty())),
    };
    if bits == 8 && operation.is_floating_point() {
        return Err("a floating-point operation needs 16 bits or more".into());
    }
    Ok(bits)
}

/// The address of each lane, as an integer.
fn addresses<'c>(site: &Site<'_, 'c>) -> Result<Value<'c>, String> {
    let indices = site.operand(INDICES);
    let address_size = require_constant(site, ADDRESS_SIZE, "address size")?;
    if !matches!((address_size, indices.ty().element_bits()), (2, 32) | (3, 64)) {
        return Err(format!("address size {address_size} does not fit the indices, {}", indices.ty()));
    }
    let lane_count = indices.ty().lanes().unwrap_or(1);
    let in_each_lane = |index| site.operand(index).sext_or_trunc(indices.ty().element()).splat(lane_count);
    let base = in_each_lane(BASE);
    let scale = in_each_lane(SCALE);
    let offset = in_each_lane(OFFSET);
    Ok((base + indices * scale + offset).value)
}
