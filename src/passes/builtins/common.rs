//! The common functions, which integers share.

use super::overload::{bounded, floats};
use super::table::Builtin;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("min", bounded::<2>, |x| x[0].min(x[1])),
    Builtin::new("max", bounded::<2>, |x| x[0].max(x[1])),
    Builtin::new("clamp", bounded::<3>, |x| x[0].max(x[1]).min(x[2])),
    Builtin::new("mix", floats::<3>, |x| x[0] + (x[1] - x[0]) * x[2]),
];
