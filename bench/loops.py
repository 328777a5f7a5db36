"""The loops of the generated-code benchmark."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

WIDTHS = ("", "2", "3", "4", "8", "16")


@dataclass(frozen=True)
class Row:
    """`r[i] = expression` over `a`, `b` and `c`, for each of `types`.

    In the other fields `T` is that type, `#` its width and `E` its element. `U` is the unsigned type of
    its size, and `M` what a comparison of it gives.
    """

    expression: str
    types: str
    ranges: tuple[tuple[float, float], ...] = ()
    """Of the first operands. The others cover all integers, or floats from -10 to 10."""
    result: str = "T"
    tolerance: float = 1e-5
    """Between the two sides, relative to 1 + |result|. Doubles get its square."""


@dataclass(frozen=True)
class Loop:
    row: Row
    operand: str

    def fill_in(self, text: str) -> str:
        element, width = split_type(self.operand)
        signed = {"float": "int", "double": "long"}.get(element, element.removeprefix("u")) + width
        types = {"T": self.operand, "E": element, "U": f"u{signed}", "M": signed if width else "int"}
        return re.sub(r"\b[TEUM]\b", lambda letter: types[letter[0]], text).replace("#", width)

    @property
    def expression(self) -> str:
        return self.fill_in(self.row.expression)

    @property
    def result(self) -> str:
        return self.fill_in(self.row.result)


def split_type(name: str) -> tuple[str, str]:
    element = name.rstrip("0123456789")
    return element, name.removeprefix(element)


POSITIVE = ((0.01, 100.0),)
UNIT = ((-0.99, 0.99),)
POWER = ((0.1, 10.0), (-5.0, 5.0))
LOOSE = 4e-3

ROWS = {
    "conversions": [
        Row("convert_int#_sat_rte(a)", "float float4 double4", ((-3e9, 3e9),), "int#"),
        Row("convert_uchar#_sat(a)", "float8 int8 short16", ((-100, 400),), "uchar#"),
        Row("convert_short#_rtn(a)", "float4", ((-3e4, 3e4),), "short#"),
        Row("convert_float#(a)", "uchar16 uint8", result="float#", tolerance=0),
        Row("convert_float#_rtz(a)", "int4 double4", result="float#", tolerance=0),
    ],
    "integer": [
        Row("add_sat(a, b)", "char16 int"),
        Row("sub_sat(a, b)", "ushort8"),
        Row("mad_sat(a, b, c)", "short8 int4"),
        Row("mul_hi(a, b)", "uint4 long2"),
        Row("hadd(a, b)", "uchar16"),
        Row("abs_diff(a, b)", "int8", result="uint#"),
        Row("clz(a)", "uint ushort8"),
        Row("popcount(a)", "uint8"),
        Row("rotate(a, b)", "uint4 ulong"),
        Row("mad24(a, b, c)", "int4", ((-1000, 1000),) * 3),
    ],
    "common": [
        Row("clamp(a, b, c)", "float4 int8", ((-10, 10), (-5, 0), (1, 5))),
        Row("mix(a, b, c)", "float8", ((-10, 10), (-10, 10), (0, 1))),
        Row("smoothstep(a, b, c)", "float4", ((-5, -1), (1, 5))),
        Row("step(a, b)", "double4"),
        Row("sign(a)", "float"),
    ],
    "geometric": [
        Row("dot(a, b)", "float4", result="float", tolerance=1e-4),
        Row("cross(a, b)", "float3", tolerance=1e-4),
        Row("length(a)", "float3", result="float"),
        Row("distance(a, b)", "double2", result="double"),
        Row("normalize(a)", "float4"),
        Row("fast_normalize(a)", "float3", tolerance=LOOSE),
    ],
    "relational": [
        Row("isless(a, b)", "float8", result="int#"),
        Row("isnormal(a)", "float4", result="int#"),
        Row("select(a, b, c)", "int4"),
        Row("bitselect(a, b, c)", "uchar16"),
        Row("any(a)", "int4", result="int"),
    ],
    "memory": [
        Row("vload#(i, (global const float *)pa)", "float4 float3"),
        Row("vload_half#(i, (global const half *)pa)", "ushort ushort8", ((0, 0x7BFF),), "float#"),
        Row("({ ushort# h; vstore_half#(a, 0, (half *)&h); h; })", "float4", result="ushort#"),
        Row("({ ushort# h; vstore_half#_rtz(a, 0, (half *)&h); h; })", "float8", result="ushort#"),
    ],
    "shuffle": [
        Row("shuffle(a, b)", "uint8 uchar16"),
        Row("shuffle2(a, b, c)", "uint4"),
    ],
    "math": [
        Row("exp(a)", "float float8 double4"),
        Row("exp2(a)", "float4 double"),
        Row("exp10(a)", "float16"),
        Row("expm1(a)", "float8 double2"),
        Row("log(a)", "float float4 double4", POSITIVE),
        Row("log2(a)", "float8 double8", POSITIVE),
        Row("log10(a)", "float2", POSITIVE),
        Row("log1p(a)", "float4", POSITIVE),
        Row("sin(a)", "float float8 double4"),
        Row("cos(a)", "float4 double"),
        Row("tan(a)", "float8 double2"),
        Row("({ T cosine, sine = sincos(a, &cosine); sine + cosine; })", "float4"),
        Row("sinpi(a)", "float8"),
        Row("pow(a, b)", "float float8 double4", POWER),
        Row("powr(a, b)", "float4", POWER),
        Row("pown(a, convert_int#(b))", "float4", POWER),
        Row("cbrt(a)", "float8 double4"),
        Row("asin(a)", "float4 double4", UNIT),
        Row("acos(a)", "float8", UNIT),
        Row("atan(a)", "float8 double4"),
        Row("atan2(a, b)", "float4"),
        Row("sinh(a)", "float4"),
        Row("cosh(a)", "double4"),
        Row("tanh(a)", "float8"),
        Row("asinh(a)", "float4"),
        Row("atanh(a)", "float8", UNIT),
        Row("erf(a)", "float8 double4", ((-3, 3),)),
        Row("erfc(a)", "float4", ((-3, 8),)),
        Row("tgamma(a)", "float4", ((0.1, 10),)),
        Row("lgamma(a)", "float8", POSITIVE),
        Row("hypot(a, b)", "float4 double4"),
        Row("fmod(a, b)", "float8 double2", ((-100, 100), (0.5, 5))),
        Row("remainder(a, b)", "float4", ((-100, 100), (0.5, 5))),
        Row("sqrt(a)", "float8", POSITIVE),
        Row("rsqrt(a)", "float4", POSITIVE),
        Row("floor(a)", "float4"),
        Row("round(a)", "float8"),
        Row("fmax(a, b)", "float8"),
        Row("fma(a, b, c)", "float4"),
        Row("({ T whole; fract(a, &whole) + whole; })", "float4"),
        Row("({ int# exponent; frexp(a, &exponent); })", "float8"),
        Row("ldexp(a, convert_int#(b))", "float4"),
        Row("nextafter(a, b)", "float4", tolerance=0),
        Row("native_exp(a)", "float4", tolerance=LOOSE),
        Row("native_sin(a)", "float8", tolerance=LOOSE),
        Row("half_log(a)", "float", POSITIVE, tolerance=LOOSE),
    ],
}


def each(elements: str, widths: tuple[str, ...] = WIDTHS) -> str:
    return " ".join(element + width for element in elements.split() for width in widths)


def listed() -> Iterator[Loop]:
    return (Loop(row, name) for rows in ROWS.values() for row in rows for name in row.types.split())


def unlisted() -> Iterator[Loop]:
    """The same expressions at the other widths, and math in both precisions."""
    for family, rows in ROWS.items():
        for row in rows if family not in ("geometric", "memory", "shuffle") else []:
            names = row.types.split()
            elements = {split_type(name)[0] for name in names}
            if family == "math" and not row.expression.startswith(("native_", "half_")):
                elements = {"float", "double"}
            others = each(" ".join(sorted(elements))).split()
            yield from (Loop(row, name) for name in others if name not in names)


def simple() -> Iterator[Loop]:
    """Builtins of a few instructions, at every type and width."""
    signed, unsigned = "char short int long", "uchar ushort uint ulong"
    integers, floats = each(f"{signed} {unsigned}"), each("float double")
    points, tables = each("float double", WIDTHS[:4]), each(unsigned, ("2", "4", "8", "16"))
    targets = ("uchar", "short", "int", "ulong")

    def calls(names: str, operands: str, types: str, result: str = "T") -> list[Row]:
        return [Row(f"{name}({operands})", types, result=result, tolerance=1e-4) for name in names.split()]

    rows = [
        *calls("clz popcount", "a", integers),
        *calls("add_sat sub_sat hadd rhadd mul_hi rotate min max", "a, b", integers),
        *calls("mad_sat mad_hi bitselect select", "a, b, c", integers),
        *calls("abs", "a", each(signed), "U"),
        *calls("abs_diff", "a, b", integers, "U"),
        Row("clamp(a, b, c)", f"{integers} {floats}", ((0, 100), (0, 30), (50, 90))),
        *calls("any all", "a", each(signed), "int"),
        *calls("isnan isinf isfinite isnormal signbit", "a", floats, "M"),
        *calls("isequal islessgreater isordered", "a, b", floats, "M"),
        *calls("sign degrees ceil trunc rint fabs logb", "a", floats),
        *calls("step fdim fmin maxmag copysign max", "a, b", floats),
        *calls("ilogb", "a", floats, "int#"),
        *calls("dot distance", "a, b", points, "E"),
        *calls("length", "a", points, "E"),
        *calls("normalize", "a", points),
        *calls("shuffle", "a, b", tables),
        *calls("shuffle2", "a, b, c", tables),
        *(Row(f"convert_{to}#_sat(a)", each("char ushort uint long"), result=f"{to}#") for to in targets),
        *(Row(f"convert_{to}#_sat(a)", floats, ((-1e5, 1e5),), f"{to}#") for to in targets),
        *(Row(f"convert_{to}#_rte(a)", floats, ((0, 200),), f"{to}#") for to in targets),
        *(Row(f"convert_{to}#(a)", integers, result=f"{to}#") for to in ("float", "double")),
    ]
    return (Loop(row, name) for row in rows for name in row.types.split())
