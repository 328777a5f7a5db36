"""Prints coefficients.rs. Run it through scripts/coefficients.

A polynomial is the minimax fit to a function on a grid, by Remez's exchange in 200-bit arithmetic. The fit is
weighted, so that it minimises the relative error of the whole formula that the polynomial is part of.
"""

import itertools
import struct
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import mpmath as mp  # type: ignore

mp.mp.prec = 200

Function = Callable[[mp.mpf], mp.mpf]
Interval = tuple[mp.mpf, mp.mpf]

# The significant bits of each field of a Rust `Polynomial`.
PRECISION = {"coarse": 24, "float": 24, "double": 53}
GRID_POINTS = 300
MAX_EXCHANGES = 30
# The exchange stops once the worst error is within this factor of the least possible.
TOLERANCE = 1.02
# The bound on r in e^x = 2^n e^r. It is a little over ln 2 / 2, as n may miss the nearest integer at a tie.
MAX_REDUCED_EXPONENT = 0.502 * mp.ln2


class Sample(NamedTuple):
    x: mp.mpf
    value: mp.mpf
    weight: mp.mpf


def rounded(value: mp.mpf, bits: int) -> mp.mpf:
    with mp.workprec(bits):
        return +value


def literal(value: mp.mpf, field: str) -> str:
    """The shortest decimal that reads back as `value` in the precision of `field`."""
    if field == "double":
        return repr(float(value))
    for digits in range(9):
        candidate = float(f"{float(value):.{digits}e}")
        (as_float,) = struct.unpack("f", struct.pack("f", candidate))
        if as_float == value:
            return repr(candidate)
    raise ArithmeticError(f"{value} is not a float")


def alternating_peaks(errors: Sequence[mp.mpf], count: int) -> list[int]:
    """The index of the worst error in each run of one sign. Smaller ones go from the ends until `count` remain."""
    peaks = []
    for _, run in itertools.groupby(range(len(errors)), key=lambda index: errors[index] > 0):
        peaks.append(max(run, key=lambda index: abs(errors[index])))
    while len(peaks) > count:
        first_is_smaller = abs(errors[peaks[0]]) < abs(errors[peaks[-1]])
        peaks.pop(0 if first_is_smaller else -1)
    return peaks


def minimax(samples: Sequence[Sample], terms: int) -> tuple[list[mp.mpf], mp.mpf]:
    """Remez's exchange. Returns the coefficients and their worst weighted error.

    Each round solves for the polynomial whose error has one size and alternating signs at `terms + 1` nodes, and
    then moves the nodes to the peaks of that error. The size is a lower bound for any polynomial's worst error.
    """
    nodes = [(2 * index + 1) * len(samples) // (2 * terms + 2) for index in range(terms + 1)]
    for _ in range(MAX_EXCHANGES):
        matrix = []
        for row, node in enumerate(nodes):
            powers = [samples[node].x ** power for power in range(terms)]
            matrix.append([*powers, (-1) ** row / samples[node].weight])
        *coefficients, error_at_nodes = mp.lu_solve(matrix, [samples[node].value for node in nodes])

        errors = [(mp.polyval(coefficients[::-1], x) - value) * weight for x, value, weight in samples]
        worst_error = max(abs(error) for error in errors)
        if worst_error < TOLERANCE * abs(error_at_nodes):
            return coefficients, worst_error
        nodes = alternating_peaks(errors, terms + 1)
    raise ArithmeticError("the exchange does not converge")


def print_constant(name: str, rust_type: str, comment: str, fields: Mapping[str, Sequence[mp.mpf]]) -> None:
    initialisers = []
    for field, values in fields.items():
        literals = ", ".join(literal(value, field) for value in values)
        initialisers.append(f"{field}: &[{literals}]")
    print(f"\n/// {comment}\npub const {name}: {rust_type} = {rust_type} {{ {', '.join(initialisers)} }};")


def print_polynomial(
    name: str, formula: str, function: Function, weight: Function, interval: Interval, **terms: int
) -> None:
    """Fits `function` once for each field in `terms`, with that many coefficients.

    `weight` turns an error in `function` into the relative error of `formula`.
    """
    low, high = interval
    samples = []
    for index in range(GRID_POINTS):
        # Chebyshev points, which are dense at the ends, as the peaks of the error are.
        x = low + (high - low) * (1 - mp.cospi(mp.mpf(2 * index + 1) / (2 * GRID_POINTS))) / 2
        samples.append(Sample(x, function(x), abs(weight(x))))

    fields: dict[str, list[mp.mpf]] = {field: [] for field in PRECISION}
    errors = []
    for field, count in terms.items():
        coefficients, error = minimax(samples, count)
        fields[field] = [rounded(coefficient, PRECISION[field]) for coefficient in coefficients]
        errors.append(f"{field} 2^{float(mp.log(error, 2)):.1f}")
    print_constant(name, "Polynomial", f"{formula}. Errors: {', '.join(errors)}.", fields)


def print_split_constant(name: str, comment: str, value: mp.mpf, **part_bits: Sequence[int]) -> None:
    """Splits `value` into a sum, once for each field in `part_bits`, with parts of that many bits."""
    fields: dict[str, list[mp.mpf]] = {"float": [], "double": []}
    for field, widths in part_bits.items():
        parts = fields[field]
        for bits in widths:
            parts.append(rounded(value - sum(parts), bits))
    print_constant(name, "SplitConstant", f"{comment}.", fields)


def print_exponential(name: str, base: str, ln_base: mp.mpf) -> None:
    bound = MAX_REDUCED_EXPONENT / ln_base
    print_polynomial(
        name,
        f"{base}^r = 1 + r P(r)",
        function=lambda r: mp.expm1(ln_base * r) / r,
        weight=lambda r: r / mp.exp(ln_base * r),
        interval=(-bound, bound),
        coarse=3,
        float=6,
        double=11,
    )


def print_exponentials() -> None:
    print_exponential("EXP", "e", 1)
    print_exponential("EXP2", "2", mp.ln2)
    print_exponential("EXP10", "10", mp.ln10)
    print_polynomial(
        "EXPM1",
        "e^r - 1 = r + r² P(r)",
        function=lambda r: (mp.expm1(r) - r) / r**2,
        weight=lambda r: r**2 / mp.expm1(r),
        interval=(-MAX_REDUCED_EXPONENT, MAX_REDUCED_EXPONENT),
        float=5,
        double=10,
    )
    # The first part leaves room for an exponent of 9 bits, or 12 for a double.
    is_exact = "Any exponent times the first part is exact"
    print_split_constant("LN_2", f"ln 2. {is_exact}", mp.ln2, float=(15, 24), double=(41, 53))
    print_split_constant("LOG10_2", f"log10 2. {is_exact}", mp.log10(2), float=(15, 24), double=(41, 53))


def print_logarithms() -> None:
    """The variable of the polynomials is z = s², where |s| is at most (√2 - 1) / (√2 + 1)."""

    def beyond_first_term(z: mp.mpf) -> mp.mpf:
        return (2 * mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 2) / z

    interval = (0, 0.1716**2)
    two_thirds = mp.mpf(2) / 3
    print_polynomial(
        "LOG",
        "ln((1 + s) / (1 - s)) = 2s + s³ P(s²)",
        function=beyond_first_term,
        weight=lambda z: z / 2,
        interval=interval,
        coarse=1,
        float=3,
        double=7,
    )
    print_polynomial(
        "LOG_TAIL",
        "ln((1 + s) / (1 - s)) = 2s + s³ (2/3 + s² P(s²))",
        function=lambda z: (beyond_first_term(z) - two_thirds) / z,
        weight=lambda z: z * z / 2,
        interval=interval,
        double=7,
    )
    print_split_constant("TWO_THIRDS", "2/3", two_thirds, double=(53, 53))
    print_split_constant("LOG2_E", "log2 e", 1 / mp.ln2, float=(24, 24), double=(53, 53))
    print_split_constant("LOG10_E", "log10 e", 1 / mp.ln10, float=(24, 24), double=(53, 53))


def print_odd_series(name: str, label: str, function: Function, bound: mp.mpf, **terms: int) -> None:
    """Fits an odd `function` of slope 1 at zero, for |r| up to `bound`. The polynomial's variable is z = r²."""

    def over_r(z: mp.mpf) -> mp.mpf:
        return function(mp.sqrt(z)) / mp.sqrt(z)

    print_polynomial(
        name,
        f"{label} r = r + r³ P(r²)",
        function=lambda z: (over_r(z) - 1) / z,
        weight=lambda z: z / over_r(z),
        interval=(0, bound**2),
        **terms,
    )


def print_trigonometry() -> None:
    # A reduction may miss the nearest multiple of π/2 by a little.
    bound = 1.02 * mp.pi / 4
    print_odd_series("SIN", "sin", mp.sin, bound, coarse=2, float=3, double=6)
    print_polynomial(
        "COS",
        "cos r = 1 + r² P(r²)",
        function=lambda z: (mp.cos(mp.sqrt(z)) - 1) / z,
        weight=lambda z: z / mp.cos(mp.sqrt(z)),
        interval=(0, bound**2),
        coarse=2,
        float=4,
        double=7,
    )
    print_odd_series("WIDE_SIN", "Up to π/2, sin", mp.sin, 1.01 * mp.pi / 2, coarse=2, float=4)
    print_odd_series("ASIN", "Up to 1/2, asin", mp.asin, 0.5, float=5, double=12)
    print_odd_series("ATAN", "Up to 1, atan", mp.atan, 1, float=8, double=20)
    comment = "π/2. The first three parts of a double have exact products with an integer below 2^20"
    print_split_constant("HALF_PI", comment, mp.pi / 2, float=(24, 24, 24), double=(33, 33, 33, 53))


def print_two_over_pi_windows() -> None:
    """The table for Payne and Hanek's reduction of a float.

    If the last place of x is at least 2^q, the bits of 2/π from 2^(2 - q) up add only multiples of 4 to the
    product. A window starts below those. It serves 26 values of q, which keeps the product below 2^51.
    """
    float_fraction_bits = 23
    exact_part_bits = 53 - 24
    windows: list[tuple[float, list[float]]] = []
    for q in (2, 28, 54, 80):
        remaining = mp.fmod(2 / mp.pi, mp.ldexp(4, -q))
        parts = []
        for bits_so_far in (exact_part_bits, 2 * exact_part_bits):
            last_place = mp.ldexp(4, -q - bits_so_far)
            parts.append(mp.floor(remaining / last_place) * last_place)
            remaining -= parts[-1]
        parts.append(remaining)
        # The first window leaves out no bits, so it serves all smaller floats too.
        least_x = 2.0 ** (q + float_fraction_bits) if windows else 0.0
        windows.append((least_x, [float(part) for part in parts]))

    print("\n/// Windows into the bits of 2/π: the least `float` that each serves, and three parts. The bits")
    print(
        "/// before a window add only whole turns. Products of a `float` with the first two parts are exact."
    )
    print(f"pub const TWO_OVER_PI_WINDOWS: [(f64, [f64; 3]); {len(windows)}] = {windows};")


def print_special_functions() -> None:
    def erf_over_x(square: mp.mpf) -> mp.mpf:
        return mp.erf(mp.sqrt(square)) / mp.sqrt(square)

    def scaled_erfc(ratio: mp.mpf) -> mp.mpf:
        x = 3 * (1 + ratio) / (1 - ratio)
        return mp.erfc(x) * mp.exp(x * x) * (x + 3)

    def stirling_tail(inverse_square: mp.mpf) -> mp.mpf:
        t = 1 / mp.sqrt(inverse_square)
        return (mp.loggamma(t) - (t - 0.5) * mp.log(t) + t - mp.log(2 * mp.pi) / 2) * t

    print_polynomial(
        "ERF",
        "erf x = x P(x²), up to 1",
        function=erf_over_x,
        weight=lambda square: 1 / erf_over_x(square),
        interval=(0, 1),
        float=7,
        double=12,
    )
    print_polynomial(
        "ERFC",
        "erfc x = e^-x² P((x - 3) / (x + 3)) / (x + 3), from 0 to 28",
        function=scaled_erfc,
        weight=lambda ratio: 1 / scaled_erfc(ratio),
        interval=(-1, mp.mpf(28 - 3) / (28 + 3)),
        float=10,
        double=22,
    )
    # The weight is 1/t, which gives the absolute error of ln Γ, and so the relative error of Γ.
    print_polynomial(
        "STIRLING",
        "ln Γ(t) = (t - 1/2) ln t - t + ln √2π + P(1/t²) / t, from 3 on",
        function=stirling_tail,
        weight=mp.sqrt,
        interval=(0, mp.mpf(1) / 9),
        float=3,
        double=12,
    )


def main() -> None:
    print(
        "//! Generated by `scripts/coefficients`. Polynomials start at their constant term. Their errors are"
    )
    print("//! relative, and are those of the fit, before the coefficients were rounded.\n")
    print('#![allow(clippy::approx_constant, reason = "fitted or split")]\n')
    print("use super::constants::{Polynomial, SplitConstant};")
    print_exponentials()
    print_logarithms()
    print_trigonometry()
    print_two_over_pi_windows()
    print_special_functions()


if __name__ == "__main__":
    main()
