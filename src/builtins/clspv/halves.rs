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

/// `F16_STORAGE` says whether the device can load and store 16-bit values.
pub struct Rows<const F16_STORAGE: bool>;

impl<const F16_STORAGE: bool> Rows<F16_STORAGE> {
    pub const BUILTINS: &'static [Builtin] = &[
        Builtin::new("vload_half* vloada_half*", loads, |x| load(x, F16_STORAGE)),
        Builtin::effect("vstore_half* vstorea_half*", stores, |x| store(x, F16_STORAGE)),
        Builtin::new("__clspv_vloada_half2", from_words::<1>, load_from_words),
        Builtin::new("__clspv_vloada_half4", from_words::<2>, load_from_words),
    ];
}

/// clspv's own functions, which read halves through a pointer to `WORDS` of `uint`.
fn from_words<const WORDS: u32>(signature: &Signature) -> Option<SourceType> {
    let [offset, address] = parameters(signature)?;
    returns(Float.with_lanes(2 * WORDS), is_size(offset) && pointee(address)? == UInt.with_lanes(WORDS))
}

fn read<'a>(site: Site<'a>, ty: Numeric, address: Value<'a>, alignment: u32) -> Expr<'a> {
    Expr::new(site.builder, site.builder.load(ty.ir_type(site.builder.context()), address, alignment), ty)
}

fn element_address<'a>(ty: Numeric, base: Value<'a>, index: Expr<'a>) -> Value<'a> {
    index.builder.element_address(ty.ir_type(index.builder.context()), base, index.value)
}

/// Two floats for each of `words`.
fn unpack<'a>(site: Site<'a>, words: Expr<'a>) -> Expr<'a> {
    let pairs = words.lanes().map(|word| site.call_pure_pseudo("spirv.unpack.v2f16", PAIR, word));
    Expr::concatenate(pairs.collect())
}

/// One word for each two of `floats`.
fn pack<'a>(site: Site<'a>, floats: Expr<'a>) -> Expr<'a> {
    Expr::gather(floats.chunks(2).map(|pair| site.call_pure_pseudo("spirv.pack.v2f16", WORD, pair)))
}

fn load_from_words(site: Site) -> Expr {
    let words = UInt.with_lanes(site.result_type().lanes / 2);
    unpack(site, read(site, words, element_address(words, site.value(1), site[0]), words.size()))
}

fn load(site: Site, f16_storage: bool) -> Expr {
    let access = Access::of(site);
    if access.lanes.is_multiple_of(2) {
        let (address, alignment) = access.locate(site, HALF.scalar, site[0], site.value(1));
        return unpack(site, read(site, UInt.with_lanes(access.lanes / 2), address, alignment));
    }
    Expr::gather(places(site, 0, f16_storage).map(|place| load_one(site, place)))
}

fn load_one<'a>(site: Site<'a>, place: Place<'a>) -> Expr<'a> {
    match place {
        Place::Alone(address) => {
            let word = read(site, HALF, address, HALF.size()).convert(UInt);
            unpack(site, word).lane(0)
        }
        Place::InWord { address, part } => {
            let pair = unpack(site, read(site, WORD, address, WORD.size()));
            Expr::new(site.builder, site.builder.extract_lane(pair.value, part.value), Float.with_lanes(1))
        }
    }
}

fn store(site: Site, f16_storage: bool) {
    // How packing rounds is up to the device, so it gets floats that need no rounding.
    let exact = Codec::Bits.decode(Codec::Bits.encode(site[0], Rounding::of_name(site.name())));
    let access = Access::of(site);
    if access.lanes.is_multiple_of(2) {
        let words = pack(site, exact);
        let (address, alignment) = access.locate(site, HALF.scalar, site[1], site.value(2));
        site.builder.store(words.value, address, alignment);
        return;
    }
    for (float, place) in exact.lanes().zip(places(site, 1, f16_storage)) {
        store_one(site, float, place);
    }
}

fn store_one<'a>(site: Site<'a>, float: Expr<'a>, place: Place<'a>) {
    let zeros = site.constant(PAIR, 0);
    let float_and_zero = zeros.with(site.builder.insert_lane(zeros.value, float.value, site.builder.i32(0)));
    let new_bits = pack(site, float_and_zero);
    match place {
        Place::Alone(address) => {
            site.builder.store(new_bits.convert(UShort).value, address, HALF.size());
        }
        Place::InWord { address, part } => {
            // Other work-items may be writing the rest of the word. So an atomic `xor` with zero reads it,
            // and another flips just the bits of this half that differ.
            let object = Object { site, address, space: space_of(site, 2), ty: WORD };
            let old_word = object.apply("xor", &[RELAXED], &[new_bits.like(0)]);
            let shift = part << 4;
            let differences = ((old_word >> shift) ^ new_bits) & 0xffff;
            object.apply("xor", &[RELAXED], &[differences << shift]);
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

/// The place of each lane. The call's offset is argument `offset_argument`, and its pointer is the next. An
/// address is emitted only when the iterator reaches its lane.
fn places(site: Site<'_>, offset_argument: usize, f16_storage: bool) -> impl Iterator<Item = Place<'_>> {
    let access = Access::of(site);
    let pointer_argument = offset_argument + 1;
    let (mut base, mut first) = (site.value(pointer_argument), site[offset_argument]);
    if access.lanes > 1 {
        first = first * access.stride();
    }
    // The lack of 16-bit storage does not concern private memory, which has no atomics either.
    let is_alone = f16_storage || space_of(site, pointer_argument) == Space::Private;
    if !is_alone && !is_whole_buffer(base) {
        // A pointer into the middle of a word moves back to its start.
        let address = first.with(site.builder.cast(Opcode::LLVMPtrToInt, base, first.value.ty()));
        let halves_into_word = (address >> 1) & 1;
        base = element_address(HALF, base, -halves_into_word);
        first = first + halves_into_word;
    }
    (0..access.lanes).map(move |lane| {
        let index = if lane == 0 { first } else { first + lane };
        if is_alone {
            Place::Alone(element_address(HALF, base, index))
        } else {
            Place::InWord {
                address: element_address(WORD, base, index >> 1),
                part: (index & 1).convert(UInt),
            }
        }
    })
}

/// A kernel's own parameter starts at a word. Any other pointer is only known to start at a half.
fn is_whole_buffer(pointer: Value) -> bool {
    let is_parameter = pointer.opcode().is_none();
    is_parameter && pointer.parent_function().is_some_and(|function| function.convention().is_kernel())
}
