//! The operands that a case runs on: all of them if they have few bits, else edge values and random ones.

use fastrand::Rng;

use crate::case::Case;
use crate::types::{Lane, Scalar};

/// For each input, the lanes of every sample in a row. `count` is the number of random operand
/// tuples, and four times that is the most that combinations of edge values may add.
pub fn generate(case: &Case, count: usize, exhaustive_bits: u32, rng: &mut Rng) -> (usize, Vec<Vec<Lane>>) {
    let scalars: Vec<_> = case.inputs.iter().map(|ty| ty.scalar).collect();
    let mut tuples = if scalars.iter().map(|scalar| scalar.bits()).sum::<u32>() <= exhaustive_bits {
        let all = |scalar: &Scalar| (0..1 << scalar.bits()).map(|bits| scalar.lane(bits)).collect();
        combinations(&scalars.iter().map(all).collect::<Vec<_>>(), usize::MAX, rng)
    } else {
        combinations(&scalars.iter().copied().map(edges).collect::<Vec<_>>(), 4 * count, rng)
    };
    // Mixes unlike lanes in one vector. The random tuples then come in runs of one kind, so that
    // whole vectors take the paths that depend on all lanes.
    rng.shuffle(&mut tuples);
    let width = case.inputs.iter().map(|ty| ty.lanes).max().unwrap_or(1);
    let samples = (tuples.len() + count).div_ceil(width);
    let mut kind = 0;
    for index in tuples.len()..samples * width {
        if index % 32 == 0 {
            kind = rng.u8(..8);
        }
        tuples.push(random_tuple(&scalars, kind, rng));
    }

    let column = |input: usize| {
        let lanes = tuples.chunks(width).flat_map(|sample| &sample[..case.inputs[input].lanes]);
        let maps = case.restrictions.iter().filter(|(restricted, _)| *restricted == input);
        lanes.map(|tuple| maps.clone().fold(tuple[input], |lane, (_, map)| map(lane))).collect()
    };
    (samples, (0..scalars.len()).map(column).collect())
}

/// Every way to pick from each list. If there are over `limit`, that many at random, with a
/// preference for the front of the lists.
fn combinations(lists: &[Vec<Lane>], limit: usize, rng: &mut Rng) -> Vec<Vec<Lane>> {
    let total: usize = lists.iter().map(Vec::len).product();
    if total > limit {
        let mut pick = |list: &Vec<Lane>| {
            let reach = if rng.bool() { list.len() } else { list.len().min(12) };
            list[rng.usize(..reach)]
        };
        return (0..limit).map(|_| lists.iter().map(&mut pick).collect()).collect();
    }
    let tuple = |mut index: usize| {
        let pick = |list: &Vec<Lane>| {
            let lane = list[index % list.len()];
            index /= list.len();
            lane
        };
        lists.iter().map(pick).collect()
    };
    (0..total).map(tuple).collect()
}

/// The most telling come first.
pub fn edges(scalar: Scalar) -> Vec<Lane> {
    let mut all = Vec::new();
    if scalar.is_float() {
        let bits = |value: f64| scalar.float(value).bits;
        let (infinity, least_normal) = (bits(f64::INFINITY), 1 << (scalar.precision() - 1));
        let mut magnitudes =
            [0.0, f64::INFINITY, f64::NAN, 1.0, 0.5, 2.0, 3.0, 1.5, 2.5, 0.25, 10.0].map(bits).to_vec();
        magnitudes.extend([
            1,
            least_normal - 1,
            least_normal,
            infinity - 1,
            bits(0.5) - 1,
            bits(1.0) - 1,
            bits(1.0) + 1,
        ]);
        // Where integer types end, and where floating-point types run out of fractions or of range.
        let powers =
            [-25, -24, -14, 7, 8, 10, 11, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64].map(|n| bits(2f64.powi(n)));
        let others = [127.5, 255.5, 32767.5, 65504.0, 65520.0, 65535.5, std::f64::consts::PI].map(bits);
        let finite = powers.into_iter().chain(others).filter(|&bits| 0 < bits && bits < infinity);
        magnitudes.extend(finite.flat_map(|bits| [bits - 1, bits, bits + 1]));
        all.extend(magnitudes.into_iter().flat_map(|bits| [bits, bits | 1 << (scalar.bits() - 1)]));
    } else {
        let (least, greatest) = scalar.range();
        all.extend([0, 1, -1, least, greatest, least + 1, greatest - 1, 2, -2, 3, -3].map(|n| n as u64));
        let powers = [3, 4, 5, 6, 7, 8, 11, 15, 16, 23, 24, 31, 32, 53, 63].map(|n| 1u64 << n);
        all.extend(powers.into_iter().flat_map(|n| [n - 1, n, n + 1]).flat_map(|n| [n, n.wrapping_neg()]));
    }
    let mut lanes = Vec::new();
    for lane in all.into_iter().map(|bits| scalar.lane(bits)) {
        if !lanes.contains(&lane) {
            lanes.push(lane);
        }
    }
    lanes
}

fn random_tuple(scalars: &[Scalar], kind: u8, rng: &mut Rng) -> Vec<Lane> {
    let mut tuple: Vec<Lane> = Vec::new();
    for &scalar in scalars {
        let lane = match tuple.last() {
            Some(last) if last.scalar == scalar && rng.u8(..16) == 0 => nudge(*last, rng),
            Some(_) if rng.bool() => random(scalar, rng.u8(..8), rng),
            _ => random(scalar, kind, rng),
        };
        tuple.push(lane);
    }
    tuple
}

fn nudge(lane: Lane, rng: &mut Rng) -> Lane {
    lane.scalar.lane(lane.bits.wrapping_add_signed(rng.i64(-2..=2)))
}

fn random(scalar: Scalar, kind: u8, rng: &mut Rng) -> Lane {
    let sign = if rng.bool() { 1 } else { -1 };
    // Few significant bits, which makes ties in rounding likely.
    let sparse = rng.u64(..) >> rng.u32(..64) << rng.u32(..64);
    if kind < 2 {
        return scalar.lane(rng.u64(..));
    }
    if !scalar.is_float() {
        return match kind {
            2 | 3 => scalar.lane(rng.i64(-40..=40) as u64),
            4 | 5 => scalar.lane((sign * (rng.i64(0..) >> rng.u32(..63))) as u64),
            _ => nudge(scalar.lane((sparse as i64).wrapping_mul(sign) as u64), rng),
        };
    }
    let signed = |magnitude: f64| scalar.float(sign as f64 * magnitude);
    match kind {
        2 => signed(rng.f64() * 2.0),
        3 => signed((rng.f64() * 14.0 - 4.0).exp2()),
        4 => signed((rng.f64() * 100.0 - 34.0).exp2()),
        5 => nudge(signed(f64::from(rng.u16(1..600)) / 4.0), rng),
        6 => signed(1.0 + (rng.f64() - 0.5) * 0.5f64.powi(rng.i32(..).rem_euclid(scalar.precision() as i32))),
        _ => nudge(signed(sparse as f64 * 0.5f64.powi(rng.i32(0..80))), rng),
    }
}
