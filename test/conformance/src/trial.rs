//! A case's operands, what the reference makes of them, and the verdict on a result.

use fastrand::Rng;

use crate::case::Case;
use crate::expect::{Expect, FILLER};
use crate::machine::Machine;
use crate::types::{Lane, Scalar, Ty};
use crate::{Options, inputs};

pub struct Trial<'a> {
    case: &'a Case,
    pub samples: usize,
    inputs: Vec<Vec<Lane>>,
    /// For each sample, every lane of every output.
    pub expected: Vec<Vec<Expect>>,
}

impl<'a> Trial<'a> {
    pub fn new(case: &'a Case, options: &Options) -> Self {
        // The same operands whatever else runs, so that a filter reproduces a failure.
        let seed = case
            .to_string()
            .bytes()
            .fold(options.seed, |seed, byte| seed.wrapping_mul(131) ^ u64::from(byte));
        // Every value of 16 bits would make an export gigabytes long.
        let exhaustive_bits = if options.export.is_some() { 8 } else { 16 };
        let (samples, inputs) =
            inputs::generate(case, options.values, exhaustive_bits, &mut Rng::with_seed(seed));
        let mut trial = Self { case, samples, inputs, expected: Vec::new() };
        trial.expected = (0..samples).map(|sample| (case.reference)(&trial.operands(sample))).collect();
        trial
    }

    fn operands(&self, sample: usize) -> Vec<&[Lane]> {
        self.inputs
            .iter()
            .zip(&self.case.inputs)
            .map(|(lanes, ty)| &lanes[sample * ty.lanes..][..ty.lanes])
            .collect()
    }

    pub fn buffers(&self) -> Vec<Vec<u8>> {
        let blank = |ty: Ty| vec![FILLER; place(ty, self.samples, 0).start];
        let mut buffers: Vec<_> = self.case.operands().map(blank).collect();
        for ((buffer, lanes), &ty) in buffers.iter_mut().zip(&self.inputs).zip(&self.case.inputs) {
            for (index, lane) in lanes.iter().enumerate() {
                let bytes = &mut buffer[place(ty, index / ty.lanes, index % ty.lanes)];
                bytes.copy_from_slice(&lane.bits.to_le_bytes()[..bytes.len()]);
            }
        }
        buffers
    }

    /// The greatest error in ULP, or a report of what is wrong.
    pub fn judge(&self, outputs: &[Vec<u8>], machine: &Machine) -> Result<f64, String> {
        let types = self.case.outputs.iter().zip(outputs);
        let lanes: Vec<_> =
            types.flat_map(|(&ty, bytes)| (0..ty.lanes).map(move |lane| (ty, bytes, lane))).collect();
        let (mut worst, mut wrong, mut first) = (0f64, 0, None);
        for (sample, expected) in self.expected.iter().enumerate() {
            assert_eq!(expected.len(), lanes.len(), "the reference of {} must cover every lane", self.case);
            if machine.emulates_subnormals_wrongly()
                && self.operands(sample).concat().iter().any(|lane| lane.is_subnormal_float())
            {
                continue;
            }
            for (position, (expect, &(ty, bytes, lane))) in expected.iter().zip(&lanes).enumerate() {
                let bits =
                    bytes[place(ty, sample, lane)].iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
                let got = ty.scalar.lane(bits);
                let error = expect.error(got);
                worst = worst.max(error.unwrap_or(0.0));
                if !(expect.allows(got)
                    || machine.flushes_subnormals() && self.allows_when_flushing(sample, position, got))
                {
                    wrong += 1;
                    first.get_or_insert_with(|| self.describe(sample, lane, got, expect));
                }
            }
        }
        first.map_or(Ok(worst), |first| Err(format!("{wrong} wrong, worst {worst:.3e} ULP; {first}")))
    }

    /// The specification's "Edge Case Behavior in Flush To Zero Mode": any subnormal operand may count as a
    /// zero of either sign, and so may a result that is subnormal before it is rounded.
    fn allows_when_flushing(&self, sample: usize, position: usize, got: Lane) -> bool {
        let operands = self.operands(sample);
        (0..3usize.pow(operands.len() as u32)).any(|mut choices| {
            let mut flushed = Vec::new();
            for operand in &operands {
                let zero = [None, Some(0.0), Some(-0.0)][choices % 3];
                choices /= 3;
                let flush = |lane: &Lane| {
                    zero.filter(|_| lane.is_subnormal_float()).map_or(*lane, |zero| lane.scalar.float(zero))
                };
                flushed.push(Vec::from_iter(operand.iter().map(flush)));
            }
            let expect = &(self.case.reference)(&Vec::from_iter(flushed.iter().map(Vec::as_slice)))[position];
            let is_zero = got.scalar == Scalar::Float && (got.f64() == 0.0 || got.is_subnormal_float());
            // The differences inside a distance, and the product inside `mad`, may be flushed too.
            let has_inner_results = self.case.name.starts_with("distance") || self.case.name == "mad";
            let is_near = has_inner_results && expect.is_within(2.0 * f64::from(f32::MIN_POSITIVE), got);
            expect.allows(got) || is_zero && expect.may_be_subnormal_float() || is_near
        })
    }

    fn describe(&self, sample: usize, lane: usize, got: Lane, expect: &Expect) -> String {
        format!("lane {lane} is {got:?}, not {expect:?}, for {:?}", self.operands(sample))
    }
}

/// The bytes of a lane in its buffer.
fn place(ty: Ty, sample: usize, lane: usize) -> std::ops::Range<usize> {
    let size = ty.scalar.bits() as usize / 8;
    let start = (sample * ty.stride() + lane) * size;
    start..start + size
}
