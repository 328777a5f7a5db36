//! The operations on an atomic object.

use inkwell::AtomicOrdering::{self, *};
use inkwell::AtomicRMWBinOp::{self, *};

use super::order::{Scope, for_reading, for_writing, join, ordered};
use crate::builtins::site::Site;
use crate::emit::expr::Expr;
use crate::llvm::{Family, Opcode, Synchronization, Type, Value};
use crate::signature::Numeric;

/// What a call's first argument points to. Floats move as integers, which every back end accepts.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub site: Site<'a>,
    pub ty: Numeric,
    pub order: AtomicOrdering,
    pub scope: Scope,
}

impl<'a> Object<'a> {
    pub fn load(self) -> Expr<'a> {
        let Self { site, ty, order, scope } = self;
        let zero = site.constant(ty, 0).as_unsigned();
        let bits = ordered(site, for_reading(order), scope, |sync| {
            // The SPIR-V back end makes plain accesses of atomic loads and stores. So there a load is an `or`
            // with zero, and a store is an exchange.
            if site.platform.is_spirv() {
                site.builder.atomic_update(Or, site.value(0), zero.value, sync)
            } else {
                site.builder.atomic_load(zero.value.ty(), site.value(0), ty.size(), sync)
            }
        });
        zero.with(bits).bitcast(ty.scalar)
    }

    pub fn store(self, value: Expr<'a>) {
        let (site, order) = (self.site, for_writing(self.order));
        if site.platform.is_spirv() {
            Self { order, ..self }.exchange(value);
        } else {
            let bits = value.as_unsigned().value;
            ordered(site, order, self.scope, |sync| {
                site.builder.atomic_store(bits, site.value(0), self.ty.size(), sync)
            });
        }
    }

    pub fn exchange(self, value: Expr<'a>) -> Expr<'a> {
        self.read_modify_write(Xchg, value.as_unsigned()).bitcast(self.ty.scalar)
    }

    /// Returns the old value.
    pub fn update(self, operation: AtomicRMWBinOp, operand: Expr<'a>) -> Expr<'a> {
        // SPIR-V needs extensions for these, and NVPTX has few of them and flushes denormals.
        if self.ty.scalar.is_float() && matches!(self.site.family(), Family::Spir | Family::Nvptx) {
            return self.update_in_loop(|old| match operation {
                FAdd => old + operand,
                FSub => old - operand,
                FMin => old.min(operand),
                _ => old.max(operand),
            });
        }
        match operation {
            Sub if self.needs_system_intrinsic() => self.read_modify_write(Add, -operand),
            // The intrinsics for these do not say whether they are signed.
            Min | UMin if self.needs_system_intrinsic() => self.update_in_loop(|old| old.min(operand)),
            Max | UMax if self.needs_system_intrinsic() => self.update_in_loop(|old| old.max(operand)),
            _ => self.read_modify_write(operation, operand),
        }
    }

    /// Returns the old value, and whether its bits were those of `expected`.
    pub fn compare_exchange(
        self,
        expected: Expr<'a>,
        new: Expr<'a>,
        on_failure: AtomicOrdering,
    ) -> [Expr<'a>; 2] {
        let (site, on_failure) = (self.site, for_reading(on_failure));
        let (expected, new) = (expected.as_unsigned(), new.as_unsigned());
        let old = ordered(site, join(self.order, on_failure), self.scope, |sync: Synchronization| {
            // Where `ordered` has put fences around a relaxed operation, its failure is relaxed too.
            let on_failure = if sync.ordering == Monotonic { Monotonic } else { on_failure };
            if self.needs_system_intrinsic() {
                return self.system_intrinsic("cas", &[expected.value, new.value]);
            }
            site.builder.compare_exchange(site.value(0), expected.value, new.value, sync, on_failure).0
        });
        let old = expected.with(old);
        [old.bitcast(self.ty.scalar), old.eq(expected)]
    }

    /// One `atomicrmw`, or NVPTX's intrinsic in its place. Returns the old value.
    fn read_modify_write(self, operation: AtomicRMWBinOp, operand: Expr<'a>) -> Expr<'a> {
        let site = self.site;
        let update = |sync: Synchronization| {
            if self.needs_system_intrinsic() {
                let name = match operation {
                    Xchg => "exch",
                    Add => "add",
                    And => "and",
                    Or => "or",
                    Xor => "xor",
                    _ => unreachable!("`update` has rewritten the others"),
                };
                return self.system_intrinsic(name, &[operand.value]);
            }
            site.builder.atomic_update(operation, site.value(0), operand.value, sync)
        };
        operand.with(ordered(site, self.order, self.scope, update))
    }

    /// NVPTX's back end gives an `atomicrmw` the device's scope, whatever it asks for, so the system's scope
    /// needs an intrinsic. GPUs before sm_60 have no such scope.
    fn needs_system_intrinsic(self) -> bool {
        let site = self.site;
        site.family() == Family::Nvptx
            && self.scope == Scope::System
            && self.ty.size() >= 4
            && site.builder.function().sm_version() >= 60
    }

    /// Calls the intrinsic for `operation` at the scope of the whole system. It takes a generic pointer.
    fn system_intrinsic(self, operation: &str, operands: &[Value<'a>]) -> Value<'a> {
        let builder = self.site.builder;
        let address =
            builder.cast(Opcode::LLVMAddrSpaceCast, self.site.value(0), Type::pointer(builder.context(), 0));
        let name = format!("llvm.nvvm.atomic.{operation}.gen.i.sys");
        builder.intrinsic(&name, &[operands[0].ty(), address.ty()], &[&[address], operands].concat())
    }

    /// Applies `change` with a compare-and-exchange loop, and returns the old value.
    fn update_in_loop(self, change: impl FnOnce(Expr<'a>) -> Expr<'a>) -> Expr<'a> {
        let first = Self { order: Monotonic, ..self }.load();
        let last = self.site.builder.do_while(&[first.value], |phis| {
            let guess = first.with(phis[0]);
            let [old, succeeded] = self.compare_exchange(guess, change(guess), Monotonic);
            (vec![old.value], (!succeeded).value)
        });
        first.with(last[0])
    }
}
