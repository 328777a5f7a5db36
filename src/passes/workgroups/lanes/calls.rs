//! Widens calls of intrinsics, of math builtins, and of the primitives of sub-groups.

use super::batch::Batch;
use super::math::MathCall;
use crate::device::work_item::Primitive;
use crate::llvm::Opcode::{self, *};
use crate::llvm::{Call, Value};
use crate::passes::workgroups::divergence::shape::intrinsic_among;

/// They work lane by lane, and their names have the result's type. A parameter of another type is a flag.
const LANEWISE: [&str; 35] = [
    "llvm.fabs",
    "llvm.sqrt",
    "llvm.floor",
    "llvm.ceil",
    "llvm.trunc",
    "llvm.rint",
    "llvm.nearbyint",
    "llvm.round",
    "llvm.roundeven",
    "llvm.fma",
    "llvm.fmuladd",
    "llvm.minnum",
    "llvm.maxnum",
    "llvm.minimum",
    "llvm.maximum",
    "llvm.copysign",
    "llvm.canonicalize",
    "llvm.smin",
    "llvm.smax",
    "llvm.umin",
    "llvm.umax",
    "llvm.abs",
    "llvm.ctlz",
    "llvm.cttz",
    "llvm.ctpop",
    "llvm.bswap",
    "llvm.bitreverse",
    "llvm.fshl",
    "llvm.fshr",
    "llvm.sadd.sat",
    "llvm.uadd.sat",
    "llvm.ssub.sat",
    "llvm.usub.sat",
    "llvm.sshl.sat",
    "llvm.ushl.sat",
];
/// The same, with the first argument's type after the result's.
const CONVERTING: [&str; 4] = ["llvm.fptosi.sat", "llvm.fptoui.sat", "llvm.scmp", "llvm.ucmp"];
/// The same, with only the first argument's type.
const TESTING: [&str; 7] = [
    "llvm.is.fpclass",
    "llvm.sadd.with.overflow",
    "llvm.uadd.with.overflow",
    "llvm.ssub.with.overflow",
    "llvm.usub.with.overflow",
    "llvm.smul.with.overflow",
    "llvm.umul.with.overflow",
];
const REDUCTIONS: [(&str, Opcode); 5] = [
    ("llvm.vector.reduce.add", LLVMAdd),
    ("llvm.vector.reduce.mul", LLVMMul),
    ("llvm.vector.reduce.and", LLVMAnd),
    ("llvm.vector.reduce.or", LLVMOr),
    ("llvm.vector.reduce.xor", LLVMXor),
];
/// What they say of one work-item is of no use for a batch.
const HINTS: [&str; 2] = ["llvm.lifetime", "llvm.dbg"];
const SCOPE_DECLARATION: &str = "llvm.experimental.noalias.scope.decl";

pub fn is_hint(call: Call) -> bool {
    intrinsic_among(call.value(), &HINTS).is_some() || call.callee().name() == "llvm.assume"
}

pub fn is_scope_declaration(call: Call) -> bool {
    call.callee().name() == SCOPE_DECLARATION
}

pub fn is_lanewise_intrinsic(instruction: Value) -> bool {
    intrinsic_among(instruction, &LANEWISE).or(intrinsic_among(instruction, &CONVERTING)).is_some()
}

/// Whether `call` is of an intrinsic that has a vector form.
pub fn is_widenable_intrinsic(call: Call) -> bool {
    let lists: [&[&str]; 4] = [&LANEWISE, &CONVERTING, &TESTING, &REDUCTIONS.map(|(name, _)| name)];
    lists.into_iter().any(|names| intrinsic_among(call.value(), names).is_some())
}

impl<'c> Batch<'_, '_, 'c> {
    /// None if the call must run lane by lane.
    pub fn widen_call(&self, call: Call<'c>) -> Option<Vec<Value<'c>>> {
        if let Some(primitive) = Primitive::called_by(call.value()) {
            return Some(self.widen_primitive(primitive, &call.arguments()));
        }
        if is_scope_declaration(call) {
            self.run_once(call.value());
            return Some(Vec::new());
        }
        match MathCall::of(call, self.run) {
            Some(math) if !math.result.is_vector() => self.widen_math(&math, &call.arguments()),
            _ => self.widen_intrinsic(call),
        }
    }

    fn widen_intrinsic(&self, call: Call<'c>) -> Option<Vec<Value<'c>>> {
        let (builder, arguments) = (self.builder, call.arguments());
        let among = |names: &[&'static str]| intrinsic_among(call.value(), names);
        if let Some(&(_, operation)) = REDUCTIONS.iter().find(|(name, _)| among(&[name]).is_some()) {
            let parts = self.parts(arguments[0]).into_iter();
            return Some(Vec::from_iter(parts.reduce(|total, part| builder.binary(operation, total, part))));
        }
        let name = among(&LANEWISE).or(among(&CONVERTING)).or(among(&TESTING))?;
        let operand_count =
            arguments.iter().take_while(|argument| argument.ty() == arguments[0].ty()).count();
        let (operands, flags) = arguments.split_at(operand_count);
        let operands = Vec::from_iter(operands.iter().map(|&operand| self.parts_for(call.value(), operand)));
        let operand_type = operands[0][0].ty();
        let overloads = match among(&CONVERTING) {
            Some(_) => vec![operand_type.with_element(call.ty().element()), operand_type],
            None => vec![operand_type],
        };

        builder.set_fast_math(call.fast_math());
        let mut results = Vec::new();
        for leaf in 0..operands[0].len() {
            let wide = operands.iter().map(|parts| parts[leaf]).chain(flags.iter().copied());
            results.push(builder.intrinsic(name, &overloads, &Vec::from_iter(wide)));
        }
        builder.set_fast_math(Default::default());
        if !call.ty().is_aggregate() {
            return Some(results);
        }
        // The values, and then whether each overflowed.
        let field = |index| results.iter().map(move |&pair| builder.extract_field(pair, index));
        Some(field(0).chain(field(1)).collect())
    }

    /// Calls the overload that fills two registers, as often as the batch needs. The back end interleaves their
    /// instructions, which hides the latency of each.
    fn widen_math(&self, math: &MathCall<'c>, arguments: &[Value<'c>]) -> Option<Vec<Value<'c>>> {
        // Halves are computed as floats.
        let in_register = self.choice.register_bits / math.result.scalar.bits().max(32);
        let width = (2 * in_register).clamp(2, 16).min(self.lanes);
        // An expansion branches to its slow path if any lane needs that, so inactive ones get a harmless value.
        let harmless = |argument: Value<'c>| {
            let vector = self.vector(argument);
            if self.uniform(argument).is_some() {
                return vector;
            }
            let ty = vector.ty();
            let one = if ty.is_float() { ty.const_float(1.0) } else { ty.const_int(1) };
            self.builder.select(self.mask, self.builder.freeze(vector), one)
        };
        let vectors = Vec::from_iter(arguments.iter().copied().map(harmless));
        let mut results = Vec::new();
        for start in (0..self.lanes).step_by(width as usize) {
            let pieces = vectors.iter().map(|&vector| self.pick(vector, start..start + width));
            let call = math.call_overload(self.builder, &Vec::from_iter(pieces))?;
            if self.is_rare {
                call.add_flag("cold");
            }
            results.push(call.value());
        }
        Some(vec![self.concatenate(&results)])
    }

    /// A sub-group is a batch.
    fn widen_primitive(&self, primitive: Primitive, arguments: &[Value<'c>]) -> Vec<Value<'c>> {
        let builder = self.builder;
        match primitive {
            Primitive::Barrier => unreachable!("a region has no barrier"),
            // The lanes are in step already.
            Primitive::SubGroupBarrier => Vec::new(),
            Primitive::Ballot => {
                let bits = self.to_bits(self.active_where(self.vector(arguments[0])));
                vec![self.splat(builder.resize(bits, builder.int_type(64), false))]
            }
            Primitive::Shuffle => {
                let words = builder.freeze(self.vector(arguments[0]));
                let sources =
                    self.with_constant(LLVMAnd, builder.freeze(self.vector(arguments[1])), self.lanes - 1);
                // Back ends recognise this as a permutation.
                let read = |source| builder.extract_lane(words, source);
                vec![builder.gather(&Vec::from_iter(self.split(sources).into_iter().map(read)))]
            }
        }
    }
}
