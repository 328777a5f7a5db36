//! The integer functions, the extended bit operations and the integer dot products.

use rug::Integer;

use crate::case::Case;
use crate::expect::Expect;
use crate::types::Scalar::{self, Char, Int, Uchar, Uint};
use crate::types::{INTEGERS, Lane, Ty, WIDTHS};

const EXTENSIONS: &[&str] = &[
    "-cl-std=CL3.0",
    "-Dcl_khr_extended_bit_ops",
    "-D__opencl_c_integer_dot_product_input_4x8bit",
    "-D__opencl_c_integer_dot_product_input_4x8bit_packed",
    "-cl-no-stdinc",
    "-include",
    "opencl-c.h",
];

type Reference = fn(&[Lane]) -> i128;

/// Each with its number of operands. Results wrap to the type.
const FUNCTIONS: &[(&str, usize, Reference)] = &[
    ("add_sat", 2, |x| saturate(x[0].int() + x[1].int(), x[0].scalar)),
    ("sub_sat", 2, |x| saturate(x[0].int() - x[1].int(), x[0].scalar)),
    ("hadd", 2, |x| (x[0].int() + x[1].int()) >> 1),
    ("rhadd", 2, |x| (x[0].int() + x[1].int() + 1) >> 1),
    ("clz", 1, |x| bits(x[0]).rev().take_while(|bit| !bit).count() as i128),
    ("popcount", 1, |x| bits(x[0]).filter(|&bit| bit).count() as i128),
    ("rotate", 2, |x| {
        let mut bits: Vec<_> = bits(x[0]).collect();
        bits.rotate_right(x[1].int().rem_euclid(x[0].scalar.bits().into()) as usize);
        from_bits(bits)
    }),
    ("mul_hi", 2, high_product),
    ("mad_hi", 3, |x| high_product(x) + x[2].int()),
    ("mad_sat", 3, |x| {
        let (least, greatest) = x[0].scalar.range();
        (product(x) + x[2].int()).clamp(&least, &greatest).to_i128_wrapping()
    }),
];

fn saturate(value: i128, scalar: Scalar) -> i128 {
    value.clamp(scalar.range().0, scalar.range().1)
}

fn product(x: &[Lane]) -> Integer {
    Integer::from(x[0].int()) * x[1].int()
}

fn high_product(x: &[Lane]) -> i128 {
    (product(x) >> x[0].scalar.bits()).to_i128_wrapping()
}

/// Lowest first.
fn bits(x: Lane) -> impl DoubleEndedIterator<Item = bool> {
    (0..x.scalar.bits()).map(move |bit| x.bits >> bit & 1 == 1)
}

fn from_bits(bits: Vec<bool>) -> i128 {
    bits.into_iter().rfold(0, |value, bit| value * 2 + i128::from(bit))
}

fn exact(name: &str, inputs: &[Ty], output: Ty, reference: Reference) -> Case {
    Case::lanewise(name, inputs, output, move |x| Expect::Bits(reference(x)))
}

pub fn cases() -> Vec<Case> {
    let mut cases = dot_products();
    for ty in INTEGERS.into_iter().flat_map(|scalar| WIDTHS.map(|lanes| scalar.vector(lanes))) {
        let unsigned = ty.scalar.integer(false).vector(ty.lanes);
        cases.extend(
            FUNCTIONS.iter().map(|&(name, count, reference)| exact(name, &vec![ty; count], ty, reference)),
        );
        cases.push(exact("abs", &[ty], unsigned, |x| x[0].int().abs()));
        cases.push(exact("abs_diff", &[ty, ty], unsigned, |x| (x[0].int() - x[1].int()).abs()));
        let trailing_zeros: Reference = |x| bits(x[0]).take_while(|bit| !bit).count() as i128;
        cases.push(exact("ctz", &[ty], ty, trailing_zeros).flags(&["-cl-std=CL2.0"]));
        let is_double = |wide: &Scalar| wide.bits() == 2 * ty.scalar.bits();
        if let Some(wide) = INTEGERS.into_iter().find(is_double) {
            let wide = wide.integer(ty.scalar.is_signed_int()).vector(ty.lanes);
            cases.push(exact("upsample", &[ty, unsigned], wide, |x| {
                (x[0].int() << x[0].scalar.bits()) + x[1].int()
            }));
        }
        if ty.scalar.bits() == 32 {
            let fit =
                |x: Lane| x.scalar.lane(if x.int().abs() < 1 << 23 { x.bits } else { (x.int() >> 8) as u64 });
            let mul24 = exact("mul24", &[ty; 2], ty, |x| x[0].int() * x[1].int());
            let mad24 = exact("mad24", &[ty; 3], ty, |x| x[0].int() * x[1].int() + x[2].int());
            cases.extend([mul24, mad24].map(|case| case.restrict(0, fit).restrict(1, fit)));
        }
        cases.extend(bit_operations(ty).map(|case| case.flags(EXTENSIONS)));
    }
    cases
}

fn bit_operations(ty: Ty) -> [Case; 4] {
    let (width, uint) = (ty.scalar.bits() as usize, Uint.vector(1));
    // The last two operands are a field's offset and size.
    let with_field = |name, inputs: &[Ty], output, reference: fn(&[Lane], Vec<usize>) -> Vec<bool>| {
        let in_range = move |x: Lane| x.scalar.lane(x.bits % (width as u64 + 1));
        let case = Case::lanewise(name, &[inputs, &[uint, uint]].concat(), output, move |x| {
            let [offset, count] = [2, 1].map(|back| x[x.len() - back].bits as usize);
            let field = (offset..offset + count).collect();
            if offset + count > width { Expect::Any } else { Expect::Bits(from_bits(reference(x, field))) }
        });
        case.restrict(inputs.len(), in_range).restrict(inputs.len() + 1, in_range)
    };
    let pick = |x: &[Lane], field: Vec<usize>| field.iter().map(|bit| x[0].bits >> bit & 1 == 1).collect();
    let [signed, unsigned] = [true, false].map(|signed| ty.scalar.integer(signed).vector(ty.lanes));
    [
        exact("bit_reverse", &[ty], ty, |x| from_bits(bits(x[0]).rev().collect())),
        with_field("bitfield_extract_unsigned", &[ty], unsigned, pick),
        with_field("bitfield_extract_signed", &[ty], signed, |x, field| {
            let bit =
                |index: usize| field.get(index).or(field.last()).is_some_and(|bit| x[0].bits >> bit & 1 == 1);
            (0..64).map(bit).collect()
        }),
        with_field("bitfield_insert", &[ty, ty], ty, |x, field| {
            let mut result: Vec<_> = bits(x[0]).collect();
            field.into_iter().zip(bits(x[1])).for_each(|(place, bit)| result[place] = bit);
            result
        }),
    ]
}

fn dot_products() -> Vec<Case> {
    let mut cases = Vec::new();
    for (letters, a, b) in
        [("uu", Uchar, Uchar), ("ss", Char, Char), ("us", Uchar, Char), ("su", Char, Uchar)]
    {
        let sum = if letters == "uu" { Uint } else { Int }.vector(1);
        let reference = move |x: &[&[Lane]]| {
            let products = x[0].iter().zip(x[1]).map(|(a, b)| a.int() * b.int());
            vec![Expect::Bits(saturate(products.chain(x.get(2).map(|c| c[0].int())).sum(), sum.scalar))]
        };
        for (name, count, rest) in [("dot", 2, ""), ("dot_acc_sat", 3, ", c")] {
            let (inputs, packed) =
                ([a.vector(4), b.vector(4), sum], format!("{name}_4x8packed_{letters}_{sum}"));
            cases.push(Case::new(name, &inputs[..count], &[sum], reference).flags(EXTENSIONS));
            let code = format!("r = {packed}(as_uint(a), as_uint(b){rest});");
            cases.push(Case::new(&packed, &inputs[..count], &[sum], reference).code(code).flags(EXTENSIONS));
        }
    }
    cases
}
