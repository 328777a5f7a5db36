//! `shuffle` and `shuffle2`.

use crate::case::Case;
use crate::expect::Expect;
use crate::types::{FLOATS, INTEGERS};

const WIDTHS: [usize; 4] = [2, 4, 8, 16];

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for scalar in INTEGERS.into_iter().chain(FLOATS) {
        for (from, to) in WIDTHS.into_iter().flat_map(|from| WIDTHS.map(|to| (from, to))) {
            for (name, count) in [("shuffle", 1), ("shuffle2", 2)] {
                let inputs =
                    [vec![scalar.vector(from); count], vec![scalar.integer(false).vector(to)]].concat();
                cases.push(Case::new(name, &inputs, &[scalar.vector(to)], move |x| {
                    let table = x[..count].concat();
                    x[count]
                        .iter()
                        .map(|index| Expect::Bits(table[index.bits as usize % table.len()].bits.into()))
                        .collect()
                }));
            }
        }
    }
    cases
}
