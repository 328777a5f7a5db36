//! Exception handling from before LLVM 3.0, rebuilt with landing pads.
//!
//! ```text
//! invoke @f() to %ok unwind %pad             invoke @f() to %ok unwind %landing
//!                                          landing:
//!                                            store (landingpad catch @T), %slot; br %pad
//! pad:                                     pad:
//!   %e = call @llvm.eh.exception()           %e = field 0 of %slot
//!   %s = call @llvm.eh.selector(%e, @P, @T)  %s = field 1 of %slot
//! ```
//!
//! Going through memory lets the two calls sit in any later block, as they could.

mod flow;
mod selector;
mod throw;

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

pub use selector::CATCH_ALL;

use super::Upgrade;
use super::intrinsics::{Legacy, Row, Site};
use crate::llvm::legacy::{self, Block, Clause};
use crate::llvm::{Builder, Call, Function, ModuleExt, Type, Value};
use crate::pass_api::{Error, Result};

const EXCEPTION: &str = "eh.exception";
const SELECTOR: &str = "eh.selector";

pub const ROWS: &[Row] = &[
    Row::value(EXCEPTION, "ptr ()", |b, x| caught(b, x, 0)),
    Row::value(SELECTOR, "iN (ptr, ptr, ...)", |b, x| b.resize(caught(b, x, 1), x.call.ty(), true)),
    Row::value("eh.typeid.for", "iN (ptr)", |b, x| {
        b.resize(legacy::call_on_pointer(b, "llvm.eh.typeid.for", &[x[0]]), x.call.ty(), true)
    }),
    Row::effect("eh.resume", "void (ptr, i32)", throw::resume),
    // What the text rewriter makes of the instruction of this name.
    Row::effect("instruction.unwind", "void ()", throw::unwind),
];

/// What the rebuilt landing pads of a function leave for its old calls.
pub struct Landing<'c> {
    /// Holds the last exception and selector, or zeros before the first.
    slot: Value<'c>,
    /// A pad without a selector catches everything, and what was caught cannot be resumed.
    can_resume: bool,
}

pub type Landings<'c> = HashMap<Function<'c>, Landing<'c>>;

fn caught<'c>(b: &Builder<'c>, x: &Site<'_, 'c>, field: u32) -> Value<'c> {
    let slot = x.landing.expect("a function that reads an exception has a slot").slot;
    b.extract_field(b.load(legacy::landing_type(b.context()), slot, 4), field)
}

/// The changes to one function.
struct Plan<'c> {
    function: Function<'c>,
    personality: Option<Value<'c>>,
    pads: Vec<Pad<'c>>,
}

/// A block that `invoke`s unwind to, but that has no `landingpad`.
struct Pad<'c> {
    block: Block<'c>,
    sources: Vec<Block<'c>>,
    /// None if it leads to no selector.
    clauses: Option<Vec<Clause<'c>>>,
}

/// Gives every unwind edge a landing pad. Changes nothing if any function is at fault.
pub fn rebuild<'c>(upgrade: &Upgrade<'_, 'c>, legacy: &Legacy<'c>) -> Result<Landings<'c>> {
    let module = upgrade.run.module;
    let (mut plans, mut errors) = (Vec::new(), Vec::new());
    for function in module.functions() {
        match plan(function, legacy) {
            Ok(plan) => plans.extend(plan),
            Err((call, cause)) => {
                let message = format!("cannot rebuild the landing pads of {}: {cause}", function.name());
                errors.push(upgrade.error(function.symbol(), Some(call.value()), &message));
            }
        }
    }
    Error::all(errors)?;
    let usual = plans.iter().find_map(|plan| plan.personality);
    Ok(plans.into_iter().map(|plan| (plan.function, carry_out(plan, usual, module))).collect())
}

type Fault<'c> = (Call<'c>, &'static str);

fn plan<'c>(function: Function<'c>, legacy: &Legacy<'c>) -> std::result::Result<Option<Plan<'c>>, Fault<'c>> {
    let mut pads = bare_pads(function);
    let reads_exception = |call: &Call<'c>| matches!(legacy.name_of(*call), Some(EXCEPTION | SELECTOR));
    let readers: Vec<_> =
        if legacy.is_empty() { Vec::new() } else { function.calls_made().filter(reads_exception).collect() };
    if pads.is_empty() && readers.is_empty() {
        return Ok(None);
    }

    let (live, landed) =
        (flow::reachable(Block::all_of(function).take(1)), flow::reachable(pads.iter().map(|pad| pad.block)));
    let (mut personality, mut selectors) = (legacy::personality(function), Vec::new());
    for &call in &readers {
        let block = Block::holding(call);
        if live.contains(&block) && !landed.contains(&block) {
            return Err((call, "it calls llvm.eh.exception or llvm.eh.selector where no unwind edge leads"));
        }
        if legacy.name_of(call) == Some(SELECTOR) {
            let own = selector::personality(call)?;
            if *personality.get_or_insert(own) != own {
                return Err((call, "it has two different personalities"));
            }
            selectors.push((block, selector::clauses(call)?));
        }
    }

    let too_many = || (readers[0], flow::TOO_MANY_SELECTORS);
    let ahead =
        flow::Selectors::new(function, selectors.iter().map(|(block, _)| *block)).ok_or_else(too_many)?;
    let mut clauses_in = HashMap::<_, Vec<_>>::new();
    for (block, clauses) in selectors {
        clauses_in.entry(block).or_default().extend(clauses);
    }
    for pad in &mut pads {
        // A pad that falls into another, as after inlining, must catch what that one does too.
        let blocks = ahead.from(pad.block).ok_or_else(too_many)?;
        let mut seen = HashSet::new();
        let clauses =
            blocks.iter().flat_map(|block| &clauses_in[block]).filter(|&clause| seen.insert(clause));
        pad.clauses = (!blocks.is_empty()).then(|| clauses.cloned().collect());
    }
    Ok(Some(Plan { function, personality, pads }))
}

fn bare_pads(function: Function) -> Vec<Pad> {
    let (mut pads, mut indices) = (Vec::new(), HashMap::new());
    for (source, block) in Block::all_of(function).filter_map(|block| Some((block, block.unwind_target()?))) {
        let index = *indices.entry(block).or_insert_with(|| {
            (!block.is_pad()).then(|| {
                pads.push(Pad { block, sources: Vec::new(), clauses: None });
                pads.len() - 1
            })
        });
        index.inspect(|&index| pads[index].sources.push(source));
    }
    pads
}

fn carry_out<'c>(plan: Plan<'c>, usual_personality: Option<Value<'c>>, module: &Module<'c>) -> Landing<'c> {
    let Plan { function, personality, pads } = plan;
    let builder =
        Builder::before(function.instructions().next().expect("the function has an invoke or a call"));
    let ty = legacy::landing_type(builder.context());
    let slot = builder.alloca(ty);
    builder.store(ty.zero(), slot, 4);

    if !pads.is_empty() {
        legacy::set_personality(
            function,
            personality.or(usual_personality).unwrap_or_else(|| default_personality(module)),
        );
        throw::rethrow_in_place_of_resuming(module, function);
    }
    let everything = [Clause::Catch(Type::pointer(builder.context(), 0).zero())];
    for pad in &pads {
        legacy::insert_landing_pads(
            &pad.sources,
            pad.block,
            pad.clauses.as_deref().unwrap_or(&everything),
            slot,
        );
    }
    Landing { slot, can_resume: !pads.is_empty() && pads.iter().all(|pad| pad.clauses.is_some()) }
}

/// C's needs no C++ library, and stops every `unwind`; but only C++'s can catch a `throw`.
fn default_personality<'c>(module: &Module<'c>) -> Value<'c> {
    let is_cxx = ["__cxa_throw", "__gxx_personality_v0"].iter().any(|name| module.symbol(name).is_some());
    let name = if is_cxx { "__gxx_personality_v0" } else { "__gcc_personality_v0" };
    module.symbol_or_declare(name, Type::int(module.get_context(), 32).function(&[]), drop).value()
}
