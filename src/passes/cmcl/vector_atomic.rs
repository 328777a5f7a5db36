//! `vector_atomic_slm` and `vector_atomic_ugm` as a loop with one atomic for each enabled lane.

use inkwell::AtomicRMWBinOp::{self, *};
use inkwell::{FloatPredicate, IntPredicate};

use super::atomics::is_floating;
use super::site::Site;
use crate::emit::calls::Lowered;
use crate::llvm::{Builder, Opcode, Synchronization, Type, Value};

// The operands, after the mask. The cache controls mean nothing here.
const OPCODE: usize = 1;
const ADDRESS_SIZE: usize = 2;
const DATA_SIZE: usize = 3;
const BASE: usize = 5;
const INDICES: usize = 6;
const SCALE: usize = 7;
const OFFSET: usize = 8;
const SOURCES: [usize; 2] = [9, 10];
const PASSTHRU: usize = 11;

#[derive(Clone, Copy)]
enum Operation {
    Load,
    /// With the operand 1.
    Step(AtomicRMWBinOp),
    Update(AtomicRMWBinOp),
    Swap,
    /// Compares as numbers: the two zeros are equal, and a NaN equals nothing.
    FloatSwap,
}

impl Operation {
    fn decode(opcode: u64) -> Result<Self, String> {
        Ok(match opcode {
            8 => Self::Step(Add),
            9 => Self::Step(Sub),
            10 => Self::Load,
            11..=17 => Self::Update([Xchg, Add, Sub, Min, Max, UMin, UMax][opcode as usize - 11]),
            18 => Self::Swap,
            19..=22 => Self::Update([FAdd, FSub, FMin, FMax][opcode as usize - 19]),
            23 => Self::FloatSwap,
            24..=26 => Self::Update([And, Or, Xor][opcode as usize - 24]),
            _ => return Err(format!("the opcode is {opcode}, but it must be 8 to 26")),
        })
    }

    fn is_floating(self) -> bool {
        matches!(self, Self::FloatSwap) || matches!(self, Self::Update(update) if is_floating(update))
    }

    /// Takes and returns integers as wide as the memory.
    fn emit<'c>(
        self,
        builder: &Builder<'c>,
        pointer: Value<'c>,
        [first, second]: [Value<'c>; 2],
    ) -> Value<'c> {
        let (ty, sync) = (first.ty(), Synchronization::TOTAL);
        let float = |bits| builder.bitcast(bits, Type::float(builder.context(), ty.bits()));
        let load = || builder.atomic_load(ty, pointer, ty.bits() / 8, sync);
        let swap = |expected, new| builder.compare_exchange(pointer, expected, new, sync, sync.ordering);
        match self {
            Self::Load => load(),
            Self::Step(update) => builder.atomic_update(update, pointer, ty.const_int(1), sync),
            Self::Update(update) if is_floating(update) => {
                builder.bitcast(builder.atomic_update(update, pointer, float(first), sync), ty)
            }
            Self::Update(update) => builder.atomic_update(update, pointer, first, sync),
            Self::Swap => swap(first, second).0,
            Self::FloatSwap => builder.do_while(&[load()], |seen| {
                let equal = builder.fcmp(FloatPredicate::OEQ, float(seen[0]), float(first));
                let (old, done) = swap(seen[0], builder.select(equal, second, seen[0]));
                (vec![old], builder.icmp(IntPredicate::EQ, done, done.ty().zero()))
            })[0],
        }
    }
}

/// Intel's translator lets these vary, for inlining may still make them constant.
fn constant(site: &Site, index: usize, what: &str) -> Result<u64, String> {
    site.operands[index].as_const_int().ok_or_else(|| format!("portable mode needs a constant {what}"))
}

/// How many bits of memory each lane works on.
fn memory_bits(site: &Site, operation: Operation) -> Result<u32, String> {
    let size = constant(site, DATA_SIZE, "data size")?;
    let bits = match (size, site.call.ty().element_bits()) {
        (1, 8) | (5, 32) => 8,
        (2, 16) | (6, 32) => 16,
        (3, 32) => 32,
        (4, 64) => 64,
        _ => return Err(format!("data size {size} does not fit {}", site.call.ty())),
    };
    if bits == 8 && operation.is_floating() {
        return Err("a floating-point operation needs 16 bits or more".into());
    }
    Ok(bits)
}

fn addresses<'c>(site: &Site<'_, 'c>) -> Result<Value<'c>, String> {
    let (builder, indices) = (site.builder, site.operands[INDICES]);
    let size = constant(site, ADDRESS_SIZE, "address size")?;
    if !matches!((size, indices.ty().element_bits()), (2, 32) | (3, 64)) {
        return Err(format!("address size {size} does not fit the indices, {}", indices.ty()));
    }
    let [base, scale, offset] = [BASE, SCALE, OFFSET].map(|index| {
        let scalar = builder.resize(site.operands[index], indices.ty().element(), true);
        builder.splat(scalar, indices.ty().lanes().unwrap_or(1))
    });
    let scaled = builder.binary(Opcode::LLVMMul, indices, scale);
    Ok(builder.binary(Opcode::LLVMAdd, builder.binary(Opcode::LLVMAdd, base, scaled), offset))
}

pub fn lower<'c>(site: &Site<'_, 'c>, address_space: u32) -> Lowered<'c> {
    let (builder, ty) = (site.builder, site.call.ty());
    let operation = Operation::decode(constant(site, OPCODE, "opcode")?)?;
    let (in_memory, in_lane) =
        (builder.int_type(memory_bits(site, operation)?), builder.int_type(ty.element_bits()));
    let (addresses, mask) = (addresses(site)?, site.mask(0));

    let old_value = |lane| {
        let pointer = Type::pointer(builder.context(), address_space);
        let pointer = builder.cast(Opcode::LLVMIntToPtr, builder.extract_lane(addresses, lane), pointer);
        let sources = SOURCES.map(|index| {
            builder.resize(
                builder.bitcast(builder.extract_lane(site.operands[index], lane), in_lane),
                in_memory,
                false,
            )
        });
        builder
            .bitcast(builder.resize(operation.emit(builder, pointer, sources), in_lane, false), ty.element())
    };
    let last = builder.do_while(&[builder.i32(0), site.operands[PASSTHRU]], |state| {
        let (lane, results) = (state[0], state[1]);
        let results = builder.if_then(builder.extract_lane(mask, lane), &[results], || {
            vec![builder.insert_lane(results, old_value(lane), lane)]
        });
        let next = builder.binary(Opcode::LLVMAdd, lane, builder.i32(1));
        (vec![next, results[0]], builder.icmp(IntPredicate::ULT, next, builder.i32(ty.lanes().unwrap_or(1))))
    });
    Ok(Some(last[1]))
}
