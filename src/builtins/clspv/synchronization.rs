//! Barriers, fences and atomics, with SPIR-V's scopes and memory semantics.

use inkwell::AtomicRMWBinOp::{self, *};

use crate::builtins::atomics::{flags, plain};
use crate::builtins::overload::pointer;
use crate::builtins::site::Site;
use crate::builtins::table::Builtin;
use crate::emit::expr::Expr;
use crate::llvm::{Effects, Family, Synchronization, Value};
use crate::signature::{Numeric, Space};

// Scopes.
const DEVICE: u32 = 1;
const WORKGROUP: u32 = 2;
// Memory semantics: an order, and the storage classes that it applies to.
pub const RELAXED: u32 = 0;
const ACQUIRE: u32 = 0x2;
const RELEASE: u32 = 0x4;
const ACQUIRE_RELEASE: u32 = 0x8;
const SEQUENTIALLY_CONSISTENT: u32 = 0x10;
const UNIFORM_MEMORY: u32 = 0x40;
const WORKGROUP_MEMORY: u32 = 0x100;
const IMAGE_MEMORY: u32 = 0x800;

/// For `CLK_LOCAL_MEM_FENCE`, `CLK_GLOBAL_MEM_FENCE` and `CLK_IMAGE_MEM_FENCE`.
const FENCED_STORAGE: [(u32, u32); 3] = [(1, WORKGROUP_MEMORY), (2, UNIFORM_MEMORY), (4, IMAGE_MEMORY)];

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect("barrier", flags, barrier),
    Builtin::effect("mem_fence", flags, |x| fence(x, ACQUIRE_RELEASE)),
    Builtin::effect("read_mem_fence", flags, |x| fence(x, ACQUIRE)),
    Builtin::effect("write_mem_fence", flags, |x| fence(x, RELEASE)),
    Builtin::new("atom_inc atomic_inc", plain::<0>, |x| call_atomic(x, "inc", 1, &[])),
    Builtin::new("atom_dec atomic_dec", plain::<0>, |x| call_atomic(x, "dec", 1, &[])),
    // SPIR-V takes an order for each outcome, and the new value before the expected one.
    Builtin::new("atom_cmpxchg atomic_cmpxchg", plain::<2>, |x| {
        call_atomic(x, "compare_exchange", 2, &[x[2], x[1]])
    }),
    Builtin::new("atom_xchg atomic_xchg", plain::<1>, |x| update(x, Xchg)),
    Builtin::new("atom_add atomic_add", plain::<1>, |x| update(x, Add)),
    Builtin::new("atom_sub atomic_sub", plain::<1>, |x| update(x, Sub)),
    Builtin::new("atom_min atomic_min", plain::<1>, |x| update(x, x[1].by_kind(FMin, Min, UMin))),
    Builtin::new("atom_max atomic_max", plain::<1>, |x| update(x, x[1].by_kind(FMax, Max, UMax))),
    Builtin::new("atom_and atomic_and", plain::<1>, |x| update(x, And)),
    Builtin::new("atom_or atomic_or", plain::<1>, |x| update(x, Or)),
    Builtin::new("atom_xor atomic_xor", plain::<1>, |x| update(x, Xor)),
];

/// The memory semantics for `order` and the `cl_mem_fence_flags`, which need not be a constant.
fn semantics(flags: Expr, order: u32) -> Value {
    // Each flag is shifted to the bit of its storage class.
    let [local, global, image] =
        FENCED_STORAGE.map(|(flag, storage)| (flags & flag) << (storage.ilog2() - flag.ilog2()));
    let storage = local | global | image;
    // Vulkan rejects an order with no storage class.
    storage.ne(0).select(storage | order, RELAXED).value
}

fn synchronize<'a>(site: Site<'a>, name: &str, arguments: &[Value<'a>]) {
    site.call_pseudo(name, site.call.ty(), arguments, Effects::CONVERGENT);
}

fn barrier(site: Site) {
    let scope = site.builder.i32(WORKGROUP);
    synchronize(site, "__spirv_control_barrier", &[scope, scope, semantics(site[0], ACQUIRE_RELEASE)])
}

fn fence(site: Site, order: u32) {
    synchronize(site, "__spirv_memory_barrier", &[site.builder.i32(WORKGROUP), semantics(site[0], order)])
}

/// The operations that the back end takes as LLVM's `atomicrmw`.
fn update(site: Site, operation: AtomicRMWBinOp) -> Expr {
    site[1].with(site.builder.atomic_update(operation, site.value(0), site[1].value, Synchronization::TOTAL))
}

/// The operations that need a pseudo-intrinsic. It takes `orders` memory orders, which are all the strongest.
fn call_atomic<'a>(site: Site<'a>, operation: &str, orders: usize, operands: &[Expr<'a>]) -> Expr<'a> {
    let object = Object { site, address: site.value(0), space: space_of(site, 0), ty: site.result_type() };
    object.apply(operation, &[SEQUENTIALLY_CONSISTENT; 2][..orders], operands)
}

/// The space of the pointer that is argument `index`. Constant memory, which is only read, may count as
/// generic.
pub fn space_of(site: Site, index: usize) -> Space {
    match pointer(&site.signature.parameters[index]).expect("the row takes a pointer").space {
        Space::Numbered(1) => Space::Global,
        Space::Numbered(3) => Space::Local,
        Space::Unspelt if matches!(site.family(), Family::Spir | Family::Cpu) => Space::Private,
        Space::Numbered(_) | Space::Unspelt => Space::Generic,
        named => named,
    }
}

/// What an atomic pseudo-intrinsic works on.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub site: Site<'a>,
    pub address: Value<'a>,
    pub space: Space,
    pub ty: Numeric,
}

impl<'a> Object<'a> {
    /// Calls `spirv.atomic_<operation>`. A function can have only one type, so the name gets a suffix for
    /// any space but global, and for 64 bits.
    pub fn apply(self, operation: &str, orders: &[u32], operands: &[Expr<'a>]) -> Expr<'a> {
        let (scope, storage, space) = match self.space {
            Space::Global => (DEVICE, UNIFORM_MEMORY, ""),
            Space::Local => (WORKGROUP, WORKGROUP_MEMORY, ".local"),
            _ => (DEVICE, UNIFORM_MEMORY | WORKGROUP_MEMORY, ".generic"),
        };
        let width = if self.ty.scalar.bits() == 64 { ".i64" } else { "" };
        let builder = self.site.builder;
        let mut arguments = vec![self.address, builder.i32(scope)];
        arguments.extend(orders.iter().map(|order| builder.i32(order | storage)));
        arguments.extend(operands.iter().map(|operand| operand.value));
        let name = format!("spirv.atomic_{operation}{space}{width}");
        let result = self.ty.ir_type(builder.context());
        Expr::new(builder, self.site.call_pseudo(&name, result, &arguments, Effects::OPAQUE), self.ty)
    }
}
