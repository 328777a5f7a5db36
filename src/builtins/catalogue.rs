//! All the families together: what a name is, and what becomes of the calls to it.

use once_cell::sync::Lazy;

use super::gpu;
use super::group::{ballots, collectives, work_items};
use super::site::Platform;
use super::table::{Builtin, Rule, Table};
use super::{atomics, bits, common, conversions, copies, geometric, integer, math, media, memory};
use super::{images, relational, runtime, shuffle};
use crate::emit::calls::Action;
use crate::llvm::Function;
use crate::signature::{Signature, SourceType};

const FAMILIES: &[&[Builtin]] = &[
    atomics::BUILTINS,
    bits::BUILTINS,
    common::BUILTINS,
    conversions::BUILTINS,
    copies::BUILTINS,
    geometric::BUILTINS,
    integer::BUILTINS,
    media::BUILTINS,
    memory::BUILTINS,
    relational::BUILTINS,
    shuffle::BUILTINS,
];

/// The builtins that become plain IR on any target.
pub static PORTABLE: Lazy<Table> = Lazy::new(|| Table::new(FAMILIES.iter().chain(math::FAMILIES).copied()));

/// The math functions. Each lane of their result depends only on the same lane of their arguments.
pub static MATH: Lazy<Table> = Lazy::new(|| Table::new(math::FAMILIES.iter().copied()));

/// The `__nv_` functions of CUDA's libdevice that are lowered.
static LIBDEVICE: Lazy<Table> = Lazy::new(|| Table::new([math::nvptx::LIBDEVICE]));

/// What a runtime supplies to a CPU's kernel for one work-item.
static RUNTIME: Lazy<Table> = Lazy::new(|| {
    let device = [work_items::QUERIES, work_items::BARRIERS, collectives::BUILTINS, ballots::BUILTINS];
    Table::new(device.into_iter().chain([images::BUILTINS, runtime::SYNCHRONIZING, runtime::UNSYNCHRONIZED]))
});

/// The builtins that may order memory. Whole families count, although a few members, such as the atomics of OpenCL C 1.x, order nothing.
static SYNCHRONIZING: Lazy<Table> = Lazy::new(|| {
    let memory = [atomics::BUILTINS, copies::BUILTINS];
    Table::new(memory.into_iter().chain([
        work_items::BARRIERS,
        collectives::BUILTINS,
        runtime::SYNCHRONIZING,
    ]))
});

pub fn is_builtin(name: &str) -> bool {
    PORTABLE.has_name(name) || RUNTIME.has_name(name)
}

/// None unless the plugin has a lowering for the overload, on some target.
pub fn result_type(signature: &Signature) -> Option<SourceType> {
    let (_, result) = PORTABLE.find(signature).or_else(|| RUNTIME.find(signature))?;
    Some(result)
}

pub fn belongs_to_runtime(name: &str) -> bool {
    RUNTIME.has_name(name)
}

/// Whether a work-item may see the writes of others after calling this builtin.
pub fn may_synchronize(name: &str) -> bool {
    SYNCHRONIZING.has_name(name)
}

/// Whether `symbol` is the `double`, `float` or `_Float64` form of a builtin that C's math library has too.
pub fn is_libm(symbol: &str) -> bool {
    // The suffix comes before the `_r` of a reentrant function.
    let (typed_name, reentrant) = match symbol.strip_suffix("_r") {
        Some(typed_name) => (typed_name, "_r"),
        None => (symbol, ""),
    };
    for type_suffix in ["", "f", "f64"] {
        if let Some(name) = typed_name.strip_suffix(type_suffix)
            && PORTABLE.is_in_libm(&format!("{name}{reentrant}"))
        {
            return true;
        }
    }
    false
}

/// What portable mode does with the calls to `declaration`.
pub fn recognise(declaration: Function, platform: Platform) -> Action<Rule> {
    match math::nvptx::libdevice_signature(&declaration.name()) {
        Some(signature) => LIBDEVICE.action_for(signature, platform),
        None => recognise_in(&PORTABLE, declaration, platform),
    }
}

/// What `table` does with the calls to `declaration`. A builtin that it lacks gets a reason for staying.
pub fn recognise_in(table: &Table, declaration: Function, platform: Platform) -> Action<Rule> {
    let Some(signature) = Signature::demangle(&declaration.name()) else { return Action::Ignore };
    if table.find(&signature).is_some() {
        table.action_for(signature, platform)
    } else if gpu::defines(&signature, platform.target) {
        Action::Ignore
    } else if belongs_to_runtime(&signature.name) {
        Action::Leave("it belongs to the runtime")
    } else if is_builtin(&signature.name) {
        Action::Leave("no builtin has these parameters")
    } else {
        Action::Ignore
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUILTINS: [&str; 6] = [
        "_Z23convert_uchar16_sat_rteDv16_f",
        "_Z17vstorea_half4_rtnDv4_dmPU3AS1Dh",
        "_Z6vload3jPKs",
        "_Z28dot_acc_sat_4x8packed_us_intjji",
        "_Z8shuffle2Dv4_fS_Dv8_j",
        "_Z25atomic_fetch_xor_explicitPVU7_Atomicii12memory_order12memory_scope",
    ];

    #[test]
    fn the_c_library_has_only_some_of_the_math() {
        for symbol in ["sin", "sinf", "erf", "erff", "modf", "fmaf64", "lgamma_r", "lgammaf_r", "lgammaf64_r"]
        {
            assert!(is_libm(symbol), "{symbol}");
        }
        for symbol in ["sinl", "sin_r", "half_sin", "native_sinf", "asinpi", "mad", "clamp", "f"] {
            assert!(!is_libm(symbol), "{symbol}");
        }
    }

    #[test]
    fn a_name_with_anything_added_is_no_builtin() {
        let mut random = crate::test_seed::random(1);
        for _ in 0..5000 {
            let mut signature = Signature::demangle(random.choice(BUILTINS).unwrap()).unwrap();
            assert!(PORTABLE.find(&signature).is_some(), "{signature}");
            if random.bool() {
                let extra = random.choice(["0", "+", "_", "é", "_sat", "_rtz", "16"]).unwrap();
                signature.name.insert_str(random.usize(..=signature.name.len()), extra);
            } else {
                let extra = random.choice(&signature.parameters).unwrap().clone();
                signature.parameters.insert(random.usize(..=signature.parameters.len()), extra);
            }
            assert!(PORTABLE.find(&signature).is_none(), "{signature}");
        }
    }
}
