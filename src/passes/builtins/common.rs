//! The common functions, which integers share.

use super::overload::Lowering::Inline;
use super::overload::{Builtin, bounded, floats};

pub const BUILTINS: &[Builtin] = &[
    Builtin { name: "min", result: bounded::<2>, lowering: Inline(|x| x[0].min(x[1])) },
    Builtin { name: "max", result: bounded::<2>, lowering: Inline(|x| x[0].max(x[1])) },
    Builtin { name: "clamp", result: bounded::<3>, lowering: Inline(|x| x[0].max(x[1]).min(x[2])) },
    Builtin { name: "mix", result: floats::<3>, lowering: Inline(|x| x[0] + (x[1] - x[0]) * x[2]) },
];
