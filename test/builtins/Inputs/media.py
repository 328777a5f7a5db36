"""usage: media.py PLUGIN LIBRARY"""

import ctypes
import os
import random
import struct
import subprocess
import sys


def fields(word, bits):
    return [word >> shift & (1 << bits) - 1 for shift in range(0, 32, bits)]


def sad(a, b, bits=8, masked=False):
    return sum(abs(x - y) for x, y in zip(fields(a, bits), fields(b, bits), strict=True) if y or not masked)


def qsad(a, b, c, masked):
    sums = struct.unpack("4H", struct.pack("Q", c))
    return sum((sums[i] + sad(a >> 8 * i, b, masked=masked)) % 65536 << 16 * i for i in range(4))


def lerp(*words):
    bytes_ = zip(*(fields(word, 8) for word in words), strict=True)
    return int.from_bytes(bytes((a + b + c % 2) // 2 for a, b, c in bytes_), "little")


def bfe(base, offset, width, signed):
    offset, width = offset % 32, width % 32
    if width == 0 or offset + width >= 32:
        return base >> offset if width else 0
    field = base >> offset & (1 << width) - 1
    return field - (1 << width) * (signed and field >> width - 1)


# The name, the types of the result and the operands as `struct` spells them, and the formula.
CASES = [
    ("bitalign", "IIII", lambda a, b, c: (a << 32 | b) >> c % 32),
    ("bytealign", "IIII", lambda a, b, c: (a << 32 | b) >> c % 4 * 8),
    ("lerp", "IIII", lerp),
    *((f"unpack{index}", "fI", lambda a, index=index: fields(a, 8)[index]) for index in range(4)),
    ("sad", "IIII", lambda a, b, c: c + sad(a, b)),
    ("sadhi", "IIII", lambda a, b, c: c + (sad(a, b) << 16)),
    ("sadw", "IIII", lambda a, b, c: c + sad(a, b, 16)),
    ("sadd", "IIII", lambda a, b, c: c + abs(a - b)),
    ("msad", "IIII", lambda a, b, c: c + sad(a, b, masked=True)),
    ("qsad", "QQIQ", lambda a, b, c: qsad(a, b, c, False)),
    ("mqsad", "QQIQ", lambda a, b, c: qsad(a, b, c, True)),
    ("bfm", "III", lambda a, b: (1 << a % 32) - 1 << b % 32),
    ("bfe", "IIII", lambda a, b, c: bfe(a, b, c, False)),
    ("bfe", "iiII", lambda a, b, c: bfe(a, b, c, True)),
    *(
        (name, code * 4, lambda *all, place=place: sorted(all)[place])
        for code in "iIf"
        for place, name in enumerate(["min3", "median3", "max3"])
    ),
]
TYPES = {"i": "int", "I": "uint", "Q": "ulong", "f": "float"}
COUNT = 400


def draw(code, rng):
    if code == "f":
        return rng.randrange(-999, 999) / 4
    raw = bytes(rng.choice([0, 255, 31, 128, rng.randrange(256)]) for _ in range(struct.calcsize(code)))
    return struct.unpack(code, raw)[0]


def pack(code, values):
    if code != "f":
        code, values = code.upper(), [value % 256 ** struct.calcsize(code) for value in values]
    return struct.pack(f"{len(values)}{code}", *values)


def main():
    plugin, path = sys.argv[1:]
    source = """uint pack(float a, float b, float c, float d) { return amd_pack((float4)(a, b, c, d)); }
        uint sad4(uint *a, uint *b, uint c) { return amd_sad4(vload4(0, a), vload4(0, b), c); }"""
    for number, (name, codes, _) in enumerate(CASES):
        parameters = ", ".join(f"{TYPES[code]} *p{index}" for index, code in enumerate(codes))
        scalars = ", ".join(f"p{index}[i]" for index in range(1, len(codes)))
        vectors = ", ".join(f"vload4(i, p{index})" for index in range(1, len(codes)))
        source += f"""void scalar{number}({parameters}) {{
            for (int i = 0; i < {COUNT}; i++) p0[i] = amd_{name}({scalars}); }}
          void vector{number}({parameters}) {{
            for (int i = 0; i < {COUNT // 4}; i++) vstore4(amd_{name}({vectors}), i, p0); }}"""
    flags = ["-O2", "-w", "-cl-no-stdinc", "-include", "opencl-c.h", "-shared", "-fPIC", "-o", path]
    subprocess.run(
        ["clang", f"-fpass-plugin={plugin}", *flags, "-x", "cl", "-"], input=source.encode(), check=True
    )
    library, rng = ctypes.CDLL(path), random.Random(8 + int(os.environ["OCL_TEST_SEED"]))

    for number, (name, (result, *codes), formula) in enumerate(CASES):
        operands = [[draw(code, rng) for _ in range(COUNT)] for code in codes]
        expected = pack(result, list(map(formula, *operands)))
        for form in "scalar", "vector":
            out = ctypes.create_string_buffer(len(expected))
            library[f"{form}{number}"](out, *map(pack, codes, operands))
            assert out.raw == expected, f"{form} amd_{name} of {codes}"
    assert library.pack(*map(ctypes.c_float, [1.9, 2, 259, 4])) == 0x04030201
    a, b = ([draw("I", rng) for _ in range(4)] for _ in range(2))
    assert library.sad4(pack("I", a), pack("I", b), 7) == 7 + sum(map(sad, a, b))


main()
