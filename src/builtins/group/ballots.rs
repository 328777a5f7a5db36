//! The sub-group extensions for shuffles, ballots and votes, on a CPU. They may run under divergent control.
//!
//! A ballot is a `uint4` with a bit for each work-item. No sub-group has more than 64, so the code works on a `ulong`.

use super::collectives::by_words;
use super::cpu::Cpu;
use super::work_items::SubGroup;
use crate::builtins::overload::{numbers, returns};
use crate::builtins::site::Site;
use crate::builtins::table::Builtin;
use crate::emit::expr::Expr;
use crate::signature::Scalar::{Int, UInt, ULong};
use crate::signature::{Numeric, Signature, SourceType};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("sub_group_shuffle sub_group_non_uniform_broadcast", value_and_lane, |x| read(x, x[1])),
    Builtin::new("sub_group_shuffle_xor", value_and_lane, |x| read(x, own_lane(x) ^ x[1])),
    Builtin::new("sub_group_shuffle_up", value_and_lane, |x| read(x, own_lane(x) - x[1])),
    Builtin::new("sub_group_shuffle_down", value_and_lane, |x| read(x, own_lane(x) + x[1])),
    Builtin::new("sub_group_broadcast_first", value, |x| read(x, first_active_lane(x))),
    Builtin::new(
        "sub_group_ballot",
        |signature| takes(signature, [INT], BALLOT),
        |x| to_ballot(Cpu(x).ballot(x[0].ne(0))),
    ),
    Builtin::new(
        "sub_group_inverse_ballot",
        |signature| takes(signature, [BALLOT], INT),
        |x| bit(x, own_lane(x)),
    ),
    Builtin::new(
        "sub_group_ballot_bit_extract",
        |signature| takes(signature, [BALLOT, UINT], INT),
        |x| bit(x, x[1]),
    ),
    Builtin::new("sub_group_ballot_bit_count", of_ballot, |x| count(members(x))),
    Builtin::new("sub_group_ballot_inclusive_scan", of_ballot, |x| count(members(x) & up_to_own(x))),
    Builtin::new("sub_group_ballot_exclusive_scan", of_ballot, |x| count(members(x) & below_own(x))),
    Builtin::new("sub_group_ballot_find_lsb", of_ballot, |x| lowest(members(x))),
    Builtin::new("sub_group_ballot_find_msb", of_ballot, |x| {
        (63 - members(x).intrinsic_without_poison("llvm.ctlz")).convert(UInt)
    }),
    Builtin::new("get_sub_group_eq_mask", mask, |x| to_ballot(own_bit(x))),
    Builtin::new("get_sub_group_lt_mask", mask, |x| to_ballot(below_own(x))),
    Builtin::new("get_sub_group_le_mask", mask, |x| to_ballot(up_to_own(x))),
    Builtin::new("get_sub_group_gt_mask", mask, |x| to_ballot(whole_sub_group(x) & !up_to_own(x))),
    Builtin::new("get_sub_group_ge_mask", mask, |x| to_ballot(whole_sub_group(x) & !below_own(x))),
    Builtin::new(
        "sub_group_elect",
        |signature| takes(signature, [], INT),
        |x| own_lane(x).eq(first_active_lane(x)).convert(Int),
    ),
    Builtin::new("sub_group_non_uniform_any", vote, |x| Cpu(x).ballot(x[0].ne(0)).ne(0).convert(Int)),
    Builtin::new("sub_group_non_uniform_all", vote, |x| Cpu(x).ballot(x[0].eq(0)).eq(0).convert(Int)),
    Builtin::new("sub_group_non_uniform_all_equal", compares_scalars, |x| {
        Cpu(x).ballot(x[0].ne(read(x, first_active_lane(x)))).eq(0).convert(Int)
    }),
];

const INT: Numeric = Numeric { scalar: Int, lanes: 1 };
const UINT: Numeric = Numeric { scalar: UInt, lanes: 1 };
const BALLOT: Numeric = Numeric { scalar: UInt, lanes: 4 };

fn takes<const COUNT: usize>(
    signature: &Signature,
    parameters: [Numeric; COUNT],
    result: Numeric,
) -> Option<SourceType> {
    returns(result, numbers(signature)? == parameters)
}

fn of_ballot(signature: &Signature) -> Option<SourceType> {
    takes(signature, [BALLOT], UINT)
}

fn mask(signature: &Signature) -> Option<SourceType> {
    takes(signature, [], BALLOT)
}

fn vote(signature: &Signature) -> Option<SourceType> {
    takes(signature, [INT], INT)
}

fn value(signature: &Signature) -> Option<SourceType> {
    let [ty] = numbers(signature)?;
    Some(SourceType::Numeric(ty))
}

fn value_and_lane(signature: &Signature) -> Option<SourceType> {
    let [ty, lane] = numbers(signature)?;
    returns(ty, lane == UINT)
}

fn compares_scalars(signature: &Signature) -> Option<SourceType> {
    let [ty] = numbers(signature)?;
    returns(INT, !ty.is_vector())
}

/// The first argument of the work-item in `lane`.
fn read<'a>(site: Site<'a>, lane: Expr<'a>) -> Expr<'a> {
    by_words(site[0], |word| Cpu(site).shuffle(word, lane))
}

fn own_lane(site: Site) -> Expr {
    SubGroup::of(&Cpu(site)).lane
}

fn first_active_lane(site: Site) -> Expr {
    let always = site.constant(INT, 0).eq(0);
    lowest(Cpu(site).ballot(always))
}

fn own_bit(site: Site) -> Expr {
    1 << own_lane(site).convert(ULong)
}

fn below_own(site: Site) -> Expr {
    own_bit(site) - 1
}

fn up_to_own(site: Site) -> Expr {
    own_bit(site) | below_own(site)
}

fn whole_sub_group(site: Site) -> Expr {
    let size = SubGroup::of(&Cpu(site)).size.convert(ULong);
    size.like(u64::MAX) >> (64 - size)
}

/// The bits of the first argument that stand for work-items of the sub-group.
fn members(site: Site) -> Expr {
    let [low, high] = [0, 1].map(|word| site[0].lane(word).convert(ULong));
    (low | high << 32) & whole_sub_group(site)
}

fn bit<'a>(site: Site<'a>, index: Expr<'a>) -> Expr<'a> {
    let word = index.with(site.builder.extract_lane(site[0].value, (index >> 5 & 3).value));
    (word >> (index & 31) & 1).as_signed()
}

fn to_ballot(bits: Expr) -> Expr {
    let low = bits.convert(UInt);
    Expr::gather([low, (bits >> 32).convert(UInt), low.like(0), low.like(0)])
}

fn count(bits: Expr) -> Expr {
    bits.intrinsic("llvm.ctpop", &[]).convert(UInt)
}

fn lowest(bits: Expr) -> Expr {
    bits.intrinsic_without_poison("llvm.cttz").convert(UInt)
}
