//! The parts of scratch, whose sizes are known only at launch.
//!
//! ```text
//! | padding to the greatest alignment | local variables | local arguments | one batch's memory | the next's | ...
//! ```

use std::collections::HashMap;

use super::interface::{Arguments, Passing};
use super::layout::{Layout, REDZONE, SCRATCH_ALIGNMENT, round_up};
use crate::emit::expr::Expr;
use crate::llvm::{Effects, Opcode, Type, Value};

const UNPOISON: &str = "__asan_unpoison_memory_region";

/// What is known of scratch when compiling.
pub struct ScratchPlan {
    pub variables: Layout,
    /// Of any object in it.
    pub alignment: u32,
    /// Whether a gap follows each `local` argument and each part, for the sanitizer or for `to_local`.
    pub has_gaps: bool,
    pub lanes: u32,
    /// A batch lies along the first of these.
    pub axes: [usize; 3],
    /// Without barriers a batch is done before the next starts, and all share one batch's memory.
    pub keeps_all_batches: bool,
}

/// Offsets from the aligned start. All sums saturate.
pub struct LocalPart<'a> {
    /// For each `local` argument, by its position among the kernel's parameters.
    pub arguments: HashMap<usize, Expr<'a>>,
    /// The offsets and sizes of those, in order.
    spans: Vec<[Expr<'a>; 2]>,
    /// The end of the last object.
    pub end: Expr<'a>,
    pub first_batch: Expr<'a>,
}

impl ScratchPlan {
    pub fn local_part<'a>(&self, arguments: Arguments<'a>) -> LocalPart<'a> {
        let gap = arguments.constant(if self.has_gaps { REDZONE.into() } else { 0 });
        let mut end = arguments.constant(self.variables.size());
        let mut next = arguments.constant(round_up(self.variables.size(), SCRATCH_ALIGNMENT));
        let (mut offsets, mut spans) = (HashMap::new(), Vec::new());
        for (index, &passing) in arguments.interface.parameters.iter().enumerate() {
            if passing == Passing::LocalSize {
                offsets.insert(index, next);
                let size = arguments.size(arguments.load(index));
                spans.push([next, size]);
                end = add(next, size);
                next = align(add(end, gap), SCRATCH_ALIGNMENT);
            }
        }
        LocalPart { arguments: offsets, spans, end, first_batch: align(add(next, gap), self.alignment) }
    }

    /// The most batches that are under way at once.
    fn batches<'a>(&self, arguments: Arguments<'a>) -> Expr<'a> {
        if !self.keeps_all_batches {
            return arguments.constant(1);
        }
        let [width, height, depth] = self.axes.map(|axis| arguments.local_size()[axis]);
        multiply(multiply((width - 1) / self.lanes + 1, height), depth)
    }

    /// The bytes from the aligned start to the end.
    fn used_size<'a>(&self, arguments: Arguments<'a>, local: &LocalPart<'a>, batch: &Layout) -> Expr<'a> {
        add(local.first_batch, multiply(self.batches(arguments), arguments.constant(batch.size())))
    }

    /// The result of `NAME_scratch_size`: `SIZE_MAX` if it overflows.
    pub fn total_size<'a>(&self, arguments: Arguments<'a>, batch: &Layout) -> Expr<'a> {
        let padding = arguments.constant((self.alignment - SCRATCH_ALIGNMENT).into());
        add(self.used_size(arguments, &self.local_part(arguments), batch), padding)
    }

    pub fn aligned_start<'a>(&self, arguments: Arguments<'a>, scratch: Value<'a>) -> Value<'a> {
        if self.alignment == SCRATCH_ALIGNMENT {
            return scratch;
        }
        let size = arguments.constant(0).value.ty();
        let address = arguments.size(arguments.builder.cast(Opcode::LLVMPtrToInt, scratch, size));
        arguments.builder.offset_address(scratch, (-address & (self.alignment - 1)).value)
    }

    /// Tells AddressSanitizer that no access may touch the gaps and redzones.
    pub fn poison<'a>(
        &self,
        arguments: Arguments<'a>,
        start: Value<'a>,
        local: &LocalPart<'a>,
        batch: &Layout,
    ) {
        let (zero, end) = (arguments.constant(0), self.used_size(arguments, local, batch));
        call_sanitizer("__asan_poison_memory_region", start, zero, end);
        let allow = |[offset, size]: [Expr<'a>; 2]| call_sanitizer(UNPOISON, start, offset, size);
        let allow_objects = |base: Expr<'a>, layout: &Layout| {
            for bytes in &layout.accessible {
                allow([base + arguments.constant(bytes.start), arguments.constant(bytes.end - bytes.start)]);
            }
        };
        allow_objects(zero, &self.variables);
        local.spans.iter().copied().for_each(allow);
        arguments.builder.do_while(&[local.first_batch.value], |current| {
            let offset = arguments.size(current[0]);
            allow_objects(offset, batch);
            let next = offset + arguments.constant(batch.size());
            (vec![next.value], next.lt(end).value)
        });
    }

    /// Hands scratch back to the caller, who may use it for anything.
    pub fn unpoison<'a>(
        &self,
        arguments: Arguments<'a>,
        start: Value<'a>,
        local: &LocalPart<'a>,
        batch: &Layout,
    ) {
        let size = self.used_size(arguments, local, batch);
        call_sanitizer(UNPOISON, start, arguments.constant(0), size);
    }
}

fn call_sanitizer<'a>(name: &str, start: Value<'a>, offset: Expr<'a>, size: Expr<'a>) {
    let (builder, void) = (size.builder, Type::void(size.builder.context()));
    let arguments = [builder.offset_address(start, offset.value), size.value];
    builder.call_external(name, void, &arguments, |declaration| Effects::OPAQUE.give_to(declaration));
}

fn add<'a>(left: Expr<'a>, right: Expr<'a>) -> Expr<'a> {
    left.intrinsic("llvm.uadd.sat", &[right])
}

fn multiply<'a>(left: Expr<'a>, right: Expr<'a>) -> Expr<'a> {
    let builder = left.builder;
    let pair = builder.intrinsic("llvm.umul.with.overflow", &[left.value.ty()], &[left.value, right.value]);
    left.with(builder.select(
        builder.extract_field(pair, 1),
        left.like(-1).value,
        builder.extract_field(pair, 0),
    ))
}

fn align(size: Expr, alignment: u32) -> Expr {
    add(size, -size & (alignment - 1))
}
