"""The builtins that compute, on edge values and seeded random ones."""

import math
import os
import random
from fractions import Fraction
from math import inf, isfinite, isnan, nan

from harness import FLOATS, INTEGERS, Output, Program, Type, expect

ROUNDS = 100
EPSILON = {"half": 2**-10, "float": 2**-23, "double": 2**-52}

program, rng = Program(), random.Random(59 + int(os.environ["OCL_TEST_SEED"]))


def integer(type):
    bits = 8 * type.size
    edges = [0, 1, 2, 2 ** (bits - 1), 2 ** (bits - 1) - 1, 2**bits - 1]
    return rng.choice([rng.choice(edges), rng.getrandbits(bits), rng.getrandbits(rng.randint(1, bits))])


def number(type):
    if type.element in INTEGERS:
        return integer(type)
    edges = [0.0, -0.0, inf, -inf, nan, 0.5, -0.5, 1.5, 2.5, -1.0]
    return rng.choice([rng.choice(edges), type.fit(rng.uniform(-9, 9)), type.unpack(rng.randbytes(128))[0]])


def moderate(type):
    return type.fit(rng.uniform(0.25, 4))


def lanewise(builtin, result, inputs, reference, *, output=None, flag=(), draw=number, ulps=0):
    """With an `output`, `reference` returns a pair."""

    def check(run):
        for _ in range(ROUNDS):
            values = [[draw(type) for _ in range(type.count)] for type in inputs]
            found, wanted = run(*values), [reference(*lane) for lane in zip(*values, strict=True)]
            if output:
                expect(found[1], [output.fit(pair[1]) for pair in wanted], values)
                found, wanted = found[0], [pair[0] for pair in wanted]
            if not ulps:
                expect(found, [result.fit(lane) for lane in wanted], values)
                continue
            for ours, exact in zip(found, wanted, strict=True):
                assert abs(ours - exact) <= ulps * EPSILON[result.element] * abs(exact), (values, found)

    program.add(builtin, result, [*([Output(output)] if output else []), *inputs, *flag], check)


def divide(a, b):
    if b != 0:
        return a / b
    return nan if a == 0 or isnan(a) else math.copysign(inf, a) * math.copysign(1, b)


def root(x):
    return nan if x < 0 else math.sqrt(x)


def to_whole(rounding):
    return lambda x: math.copysign(rounding(x), x) if isfinite(x) else x


def nonzero(type):
    """Either of two zeros may be the minimum, and a signalling NaN may give a NaN."""
    value = number(type)
    return nan if isnan(value) else value or 1.0


def ignoring_nan(choose):
    return lambda a, b: b if isnan(a) else a if isnan(b) else choose(a, b)


def add_integers(t):
    lanewise("smin", t, [t, t], lambda a, b: min(a, b, key=t.signed))
    lanewise("smax", t, [t, t], lambda a, b: max(a, b, key=t.signed))
    lanewise("umin", t, [t, t], min)
    lanewise("umax", t, [t, t], max)
    lanewise("abs_int", t, [t], lambda x: abs(t.signed(x)))
    if t.size <= 4:
        lanewise("cbit", Type("i32", t.lanes), [t], lambda x: f"{x:b}".count("1"))
    if t.size == 4:
        lanewise("lzd", t, [t], lambda x: 32 - x.bit_length())
        lanewise("bfrev", t, [t], lambda x: int(f"{x:032b}"[::-1], 2))
        lanewise("addc", t, [t, t], lambda a, b: divmod(a + b, 2**32), output=t)


def add_floats(t):
    exact = ["i1 false"]
    lanewise("abs_float", t, [t], abs)
    for builtin, rounding in ("ceil", math.ceil), ("floor", math.floor), ("trunc", int), ("roundne", round):
        lanewise(builtin, t, [t], to_whole(rounding))
    lanewise("minnum", t, [t, t], ignoring_nan(min), draw=nonzero)
    lanewise("maxnum", t, [t, t], ignoring_nan(max), draw=nonzero)
    lanewise("fma", t, [t] * 3, lambda a, b, c: float(Fraction(a) * Fraction(b) + Fraction(c)), draw=moderate)
    lanewise("sqrt", t, [t], root, flag=exact)
    lanewise("fdiv_ieee", t, [t, t], divide)
    lanewise("frcp", t, [t], lambda x: divide(1, x))
    lanewise("rsqrt", t, [t], lambda x: divide(1, t.fit(root(x))))
    for builtin, reference in (
        ("log2", math.log2),
        ("exp2", lambda x: 2**x),
        ("sin", math.sin),
        ("cos", math.cos),
    ):
        lanewise(builtin, t, [t], reference, flag=exact, draw=moderate, ulps=1)
    lanewise("powr", t, [t, t], pow, flag=exact, draw=moderate, ulps=1)


def add_estimates(t):
    def quotient(a, b):
        q = t.fit(divide(a, b))
        return q, q == 0 or not isfinite(q)

    def reciprocal_root(x):
        return (1 / t.fit(root(x)), False) if 0 < x < inf else (root(x), True)

    lanewise("invm", t, [t, t], quotient, output=Type("i8", t.lanes))
    lanewise("mrsqrt", t, [t], reciprocal_root, output=Type("i8", t.lanes))


def add_reduction(builtin, reference, lanes):
    def check(run):
        for usual, odd in (0, 0), (0, 2), (0, 1), (1, 0), (2, 255), (128, 0):
            mask = [usual] * lanes
            mask[rng.randrange(lanes)] = odd
            expect(run(mask)[0] & 1, int(reference(mask)), mask)

    program.add(builtin, Type("i1"), [Type("i8", lanes)], check)


for lanes in 0, 1, 3, 8:
    for element in INTEGERS:
        add_integers(Type(element, lanes))
    for element in FLOATS:
        add_floats(Type(element, lanes))
for lanes in 1, 3, 8:
    for element in FLOATS:
        add_estimates(Type(element, lanes))
    for t in Type("i16", lanes), Type("double", lanes):
        lanewise("select", t, [Type("i8", lanes), t, t], lambda mask, a, b: a if mask & 1 else b)
for lanes in 1, 5, 64:
    add_reduction("all", all, lanes)
    add_reduction("any", any, lanes)
program.run()
