//! Loads and stores of halves, which clspv converts two at a time, as the low and high parts of a word.
//!
//! An even number of them moves as words. The others move one by one: as 16 bits if the device can
//! do that, and otherwise through the aligned word that holds each.

use super::synchronization::{Object, RELAXED, space_of};
use crate::builtins::half::Codec;
use crate::builtins::memory::{Access, loads, stores};
use crate::builtins::overload::{is_size, parameters, pointee, returns};
use crate::builtins::rounding::Rounding;
use crate::builtins::site::Site;
use crate::builtins::table::Builtin;
use crate::emit::expr::Expr;
use crate::llvm::{Opcode, Value};
use crate::signature::Scalar::*;
use crate::signature::{Numeric, Signature, SourceType, Space};

const HALF: Numeric = Numeric { scalar: UShort, lanes: 1 };
const WORD: Numeric = Numeric { scalar: UInt, lanes: 1 };
const PAIR: Numeric = Numeric { scalar: Float, lanes: 2 };

pub struct Rows<const F16_STORAGE: bool>;

impl<const F16_STORAGE: bool> Rows<F16_STORAGE> {
    pub const BUILTINS: &'static [Builtin] = &[
        Builtin::new("vload_half* vloada_half*", loads, |x| load(x, F16_STORAGE)),
        Builtin::effect("vstore_half* vstorea_half*", stores, |x| store(x, F16_STORAGE)),
        Builtin::new("__clspv_vloada_half2", from_words::<1>, load_from_words),
        Builtin::new("__clspv_vloada_half4", from_words::<2>, load_from_words),
    ];
}

fn from_words<const WORDS: u32>(signature: &Signature) -> Option<SourceType> {
    let [offset, address] = parameters(signature)?;
    returns(Float.with_lanes(2 * WORDS), is_size(offset) && pointee(address)? == UInt.with_lanes(WORDS))
}

fn read<'a>(x: Site<'a>, ty: Numeric, address: Value<'a>, alignment: u32) -> Expr<'a> {
    Expr::new(x.builder, x.builder.load(ty.ir_type(x.builder.context()), address, alignment), ty)
}

fn element<'a>(ty: Numeric, base: Value<'a>, index: Expr<'a>) -> Value<'a> {
    index.builder.element_address(ty.ir_type(index.builder.context()), base, index.value)
}

fn unpack<'a>(x: Site<'a>, words: Expr<'a>) -> Expr<'a> {
    Expr::concatenate(words.lanes().map(|word| x.compute_pseudo("spirv.unpack.v2f16", PAIR, word)).collect())
}

fn pack<'a>(x: Site<'a>, floats: Expr<'a>) -> Expr<'a> {
    Expr::gather(floats.chunks(2).map(|pair| x.compute_pseudo("spirv.pack.v2f16", WORD, pair)))
}

fn load_from_words(x: Site) -> Expr {
    let words = UInt.with_lanes(x.result_type().lanes / 2);
    unpack(x, read(x, words, element(words, x.value(1), x[0]), words.size()))
}

fn load(x: Site, f16_storage: bool) -> Expr {
    let access = Access::of(x);
    if access.lanes.is_multiple_of(2) {
        let (address, alignment) = access.locate(x, HALF.scalar, x[0], x.value(1));
        return unpack(x, read(x, UInt.with_lanes(access.lanes / 2), address, alignment));
    }
    Expr::gather(places(x, 0, f16_storage).map(|place| match place {
        Place::Alone(address) => unpack(x, read(x, HALF, address, HALF.size()).convert(UInt)).lane(0),
        Place::InWord { address, part } => {
            let pair = unpack(x, read(x, WORD, address, WORD.size()));
            Expr::new(x.builder, x.builder.extract_lane(pair.value, part.value), Float.with_lanes(1))
        }
    }))
}

fn store(x: Site, f16_storage: bool) {
    // How packing rounds is up to the device, so it gets floats that need no rounding.
    let exact = Codec::Bits.decode(Codec::Bits.encode(x[0], Rounding::of_name(x.name())));
    let access = Access::of(x);
    if access.lanes.is_multiple_of(2) {
        let words = pack(x, exact);
        let (address, alignment) = access.locate(x, HALF.scalar, x[1], x.value(2));
        x.builder.store(words.value, address, alignment);
        return;
    }
    for (float, place) in exact.lanes().zip(places(x, 1, f16_storage)) {
        let zeros = x.constant(PAIR, 0);
        let word = pack(x, zeros.with(x.builder.insert_lane(zeros.value, float.value, x.builder.i32(0))));
        match place {
            Place::Alone(address) => drop(x.builder.store(word.convert(UShort).value, address, HALF.size())),
            Place::InWord { address, part } => {
                // Other work-items may be writing the rest of the word, so even the read is atomic.
                let object = Object { site: x, address, space: space_of(x, 2), ty: WORD };
                let (old, shift) = (object.apply("xor", &[RELAXED], &[word.like(0)]), part << 4);
                object.apply("xor", &[RELAXED], &[(((old >> shift) ^ word) & 0xffff) << shift]);
            }
        }
    }
}

/// Where one half is.
enum Place<'a> {
    Alone(Value<'a>),
    /// `part` is 0 for the word's low bits, which come first in memory as on every Vulkan device, or 1.
    InWord {
        address: Value<'a>,
        part: Expr<'a>,
    },
}

/// The place of each lane, from the call's argument `offset` and the pointer that follows it.
fn places(x: Site<'_>, offset: usize, f16_storage: bool) -> impl Iterator<Item = Place<'_>> {
    let (access, mut base, mut first) = (Access::of(x), x.value(offset + 1), x[offset]);
    if access.lanes > 1 {
        first = first * access.stride();
    }
    // The lack of 16-bit storage does not concern private memory, which has no atomics either.
    let is_alone = f16_storage || space_of(x, offset + 1) == Space::Private;
    if !is_alone && !is_whole_buffer(base) {
        let is_odd = (first.with(x.builder.cast(Opcode::LLVMPtrToInt, base, first.value.ty())) >> 1) & 1;
        (base, first) = (element(HALF, base, 0 - is_odd), first + is_odd);
    }
    (0..access.lanes).map(move |lane| {
        let index = if lane == 0 { first } else { first + lane };
        if is_alone {
            Place::Alone(element(HALF, base, index))
        } else {
            Place::InWord { address: element(WORD, base, index >> 1), part: (index & 1).convert(UInt) }
        }
    })
}

/// A kernel's own parameter starts at a word. Any other pointer is only known to start at a half.
fn is_whole_buffer(pointer: Value) -> bool {
    let is_parameter = pointer.opcode().is_none();
    is_parameter && pointer.parent_function().is_some_and(|function| function.convention().is_kernel())
}
