"""Prints coefficients.rs. Run it through scripts/coefficients."""

import itertools
import struct
from collections.abc import Callable, Sequence

import mpmath as mp  # type: ignore

mp.mp.prec = 200

Function = Callable[[mp.mpf], mp.mpf]
PRECISION = {"coarse": 24, "float": 24, "double": 53}


def rounded(value: mp.mpf, bits: int) -> mp.mpf:
    with mp.workprec(bits):
        return +value


def literal(value: mp.mpf, kind: str) -> str:
    """The shortest that reads back as `value`."""
    if kind == "double":
        return repr(float(value))
    candidates = (float(f"{float(value):.{digits}e}") for digits in range(9))
    return repr(next(text for text in candidates if struct.unpack("f", struct.pack("f", text))[0] == value))


def minimax(points: Sequence[tuple[mp.mpf, mp.mpf, mp.mpf]], count: int) -> tuple[list[mp.mpf], mp.mpf]:
    """Remez's exchange over (x, value, weight). Returns the coefficients and their weighted error."""
    nodes = [(2 * index + 1) * len(points) // (2 * count + 2) for index in range(count + 1)]
    for _ in range(30):
        chosen = [points[node] for node in nodes]
        rows = [
            [x**power for power in range(count)] + [(-1) ** row / weight]
            for row, (x, _, weight) in enumerate(chosen)
        ]
        *coefficients, level = mp.lu_solve(rows, [value for _, value, _ in chosen])
        errors = [(mp.polyval(coefficients[::-1], x) - value) * weight for x, value, weight in points]
        sizes = [abs(error) for error in errors]
        if max(sizes) < 1.02 * abs(level):
            return coefficients, max(sizes)
        runs = itertools.groupby(range(len(points)), key=[error > 0 for error in errors].__getitem__)
        nodes = [max(run, key=sizes.__getitem__) for _, run in runs]
        while len(nodes) > count + 1:
            nodes.pop(0 if sizes[nodes[0]] < sizes[nodes[-1]] else -1)
    raise ArithmeticError("the exchange does not converge")


def emit(name: str, meaning: str, lists: dict[str, Sequence[mp.mpf]]) -> None:
    texts = {kind: ", ".join(literal(value, kind) for value in values) for kind, values in lists.items()}
    fields = ", ".join(f"{kind}: &[{texts.get(kind, '')}]" for kind in PRECISION)
    print(f"\n/// {meaning}\npub const {name}: Constants = Constants {{ {fields} }};")


def series(
    name: str, meaning: str, function: Function, weight: Function, span: Sequence[mp.mpf], **counts: int
) -> None:
    """`weight` turns an error in `function` into the relative error of what it is part of."""
    low, high = span
    grid = [low + (high - low) * (1 - mp.cospi(mp.mpf(2 * index + 1) / 600)) / 2 for index in range(300)]
    points = [(x, function(x), abs(weight(x))) for x in grid]
    fits = {kind: minimax(points, count) for kind, count in counts.items()}
    errors = ", ".join(f"2^{float(mp.log(error, 2)):.1f}" for _, error in fits.values())
    lists = {kind: [rounded(value, PRECISION[kind]) for value in fit[0]] for kind, fit in fits.items()}
    emit(name, f"{meaning}. Errors: {errors}.", dict(lists))


def pieces(value: mp.mpf, widths: Sequence[int]) -> list[mp.mpf]:
    """Numbers of these many bits that add up to `value`."""
    found: list[mp.mpf] = []
    for width in widths:
        found.append(rounded(value - sum(found), width))
    return found


def split(name: str, meaning: str, value: mp.mpf, **widths: Sequence[int]) -> None:
    emit(name, f"{meaning}.", {kind: pieces(value, bits) for kind, bits in widths.items()})


def exponential(name: str, base: str, log: mp.mpf) -> None:
    reach = 0.502 * mp.ln2 / log
    function, weight = (lambda r: mp.expm1(log * r) / r), (lambda r: r / mp.exp(log * r))
    series(name, f"{base}^r = 1 + r P(r)", function, weight, (-reach, reach), coarse=3, float=6, double=11)


def exponentials() -> None:
    exponential("EXP", "e", 1)
    exponential("EXP2", "2", mp.ln2)
    exponential("EXP10", "10", mp.ln10)
    span = (-0.502 * mp.ln2, 0.502 * mp.ln2)
    function, weight = (lambda r: (mp.expm1(r) - r) / r**2), (lambda r: r**2 / mp.expm1(r))
    series("EXPM1", "e^r - 1 = r + r² P(r)", function, weight, span, float=5, double=10)
    split("LN_2", "ln 2. Any exponent times the first part is exact", mp.ln2, float=(15, 24), double=(41, 53))
    split("LOG10_2", "log10 2, likewise", mp.log10(2), float=(15, 24), double=(41, 53))


def logarithms() -> None:
    def function(z: mp.mpf) -> mp.mpf:
        return (2 * mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 2) / z

    span, third = (0, 0.1716**2), mp.mpf(1) / 3
    meaning = "ln((1 + s) / (1 - s)) = 2s + s³"
    series("LOG", f"{meaning} P(s²)", function, lambda z: z / 2, span, coarse=1, float=3, double=7)
    series(
        "LOG_TAIL",
        f"{meaning} (2/3 + s² P(s²))",
        lambda z: (function(z) - 2 * third) / z,
        lambda z: z * z / 2,
        span,
        double=7,
    )
    split("TWO_THIRDS", "2/3", 2 * third, double=(53, 53))
    split("LOG2_E", "log2 e", 1 / mp.ln2, float=(24, 24), double=(53, 53))
    split("LOG10_E", "log10 e", 1 / mp.ln10, float=(24, 24), double=(53, 53))


def odd_series(name: str, text: str, function: Function, reach: mp.mpf, **counts: int) -> None:
    def ratio(z: mp.mpf) -> mp.mpf:
        return function(mp.sqrt(z)) / mp.sqrt(z)

    series(
        name,
        f"{text} r = r + r³ P(r²)",
        lambda z: (ratio(z) - 1) / z,
        lambda z: z / ratio(z),
        (0, reach**2),
        **counts,
    )


def trigonometry() -> None:
    # A reduction may miss the nearest quarter turn by a little.
    reach = 1.02 * mp.pi / 4
    odd_series("SIN", "sin", mp.sin, reach, coarse=2, float=3, double=6)
    function, weight = (lambda z: (mp.cos(mp.sqrt(z)) - 1) / z), (lambda z: z / mp.cos(mp.sqrt(z)))
    series("COS", "cos r = 1 + r² P(r²)", function, weight, (0, reach**2), coarse=2, float=4, double=7)
    odd_series("WIDE_SIN", "Up to π/2, sin", mp.sin, 1.01 * mp.pi / 2, coarse=2, float=4)
    odd_series("ASIN", "asin", mp.asin, 0.5, float=5, double=12)
    odd_series("ATAN", "atan", mp.atan, 1, float=8, double=20)
    meaning = "π/2. The parts of a double are short enough for exact products with a count below 2^20"
    split("QUARTER_TURN", meaning, mp.pi / 2, float=(24, 24, 24), double=(33, 33, 33, 53))

    print("\n/// From which size on a float needs no more of 2/π than these three parts, for the bits before")
    print("/// them only add whole turns. Its products with the first two are exact.")
    rows = []
    for ulp in (2, 28, 54, 80):
        rest, parts = mp.fmod(2 / mp.pi, mp.ldexp(4, -ulp)), []
        for unit in (mp.ldexp(4, -ulp - 29), mp.ldexp(4, -ulp - 58)):
            parts.append(mp.floor(rest / unit) * unit)
            rest -= parts[-1]
        rows.append((0.0 if ulp == 2 else 2.0 ** (ulp + 23), [float(part) for part in [*parts, rest]]))
    print(f"pub const QUARTER_TURNS_PER_RADIAN: [(f64, [f64; 3]); {len(rows)}] = {rows};")


def special_functions() -> None:
    def erf_ratio(z: mp.mpf) -> mp.mpf:
        return mp.erf(mp.sqrt(z)) / mp.sqrt(z)

    def scaled_erfc(q: mp.mpf) -> mp.mpf:
        x = 3 * (1 + q) / (1 - q)
        return mp.erfc(x) * mp.exp(x * x) * (x + 3)

    def stirling(w: mp.mpf) -> mp.mpf:
        t = 1 / mp.sqrt(w)
        return (mp.loggamma(t) - (t - 0.5) * mp.log(t) + t - mp.log(2 * mp.pi) / 2) * t

    series(
        "ERF", "erf x = x P(x²), up to 1", erf_ratio, lambda z: 1 / erf_ratio(z), (0, 1), float=7, double=12
    )
    meaning = "erfc x = e^-x² P((x - 3) / (x + 3)) / (x + 3), from 0 to 28"
    series(
        "ERFC", meaning, scaled_erfc, lambda q: 1 / scaled_erfc(q), (-1, mp.mpf(25) / 31), float=10, double=22
    )
    meaning = "ln Γ(t) = (t - 1/2) ln t - t + ln √2π + P(1/t²) / t, from 3 on"
    series("STIRLING", meaning, stirling, mp.sqrt, (0, mp.mpf(1) / 9), float=3, double=12)


print("//! Generated by `scripts/coefficients`. Polynomials start at their constant term.\n")
print('#![allow(clippy::approx_constant, reason = "fitted or split")]\n')
print("use super::arithmetic::Constants;")
exponentials()
logarithms()
trigonometry()
special_functions()
