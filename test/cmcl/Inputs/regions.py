"""Regions of seeded random shapes, with constant and run-time offsets."""

import os
import random

from harness import FLOATS, INTEGERS, Program, Type, expect

SHAPES = 60
OFFSET = Type("i16")

program, rng = Program(), random.Random(1024 + int(os.environ["OCL_TEST_SEED"]))


def add(whole, rows, width, vstride, stride):
    part = Type(whole.element, rows * width)
    kind = "float" if whole.element in FLOATS else "int"
    shape = [f"i32 {number}" for number in (vstride, width, stride)]
    distances = [row * vstride + column * stride for row in range(rows) for column in range(width)]
    last_start = whole.lanes - 1 - max(distances)

    def lanes(type):
        return [type.fit(rng.randrange(2000)) for _ in range(type.lanes)]

    def inside(start):
        return [(lane, start + step) for lane, step in enumerate(distances) if start + step < whole.lanes]

    def add_both(offset, starts):
        def offsets(start):
            return [[start * whole.size]] if offset is OFFSET else []

        def check_read(run):
            for start in starts:
                source = lanes(whole)
                found = run(source, *offsets(start))
                wanted = [source[position] for _, position in inside(start)]
                expect([found[lane] for lane, _ in inside(start)], wanted, f"lane {start}")

        def check_write(run):
            for start in starts:
                wanted, new = lanes(whole), lanes(part)
                found = run(wanted, new, *offsets(start))
                for lane, position in inside(start):
                    wanted[position] = new[lane]
                expect(found, wanted, f"lane {start}")

        program.add(f"rdregion_{kind}", part, [whole, *shape, offset], check_read)
        program.add(f"wrregion_{kind}", whole, [whole, part, *shape, offset], check_write)

    # Offsets that leave the vector, in part or whole, must not disturb the lanes inside it.
    wild = [max(last_start, 0) + 1, whole.lanes - 1, whole.lanes, 0xFFFF // whole.size]
    add_both(OFFSET, [0, *wild, *(rng.randint(0, max(last_start, 0)) for _ in range(8)), max(last_start, 0)])
    if last_start >= 0:
        start = rng.randint(0, last_start)
        add_both(f"i16 {start * whole.size}", [start])


for _ in range(SHAPES):
    rows, width, vstride, stride = rng.randint(1, 4), rng.randint(1, 6), rng.randint(0, 9), rng.randint(0, 3)
    span = (rows - 1) * vstride + (width - 1) * stride + 1
    add(Type(rng.choice([*INTEGERS, *FLOATS]), span + rng.randint(0, 12)), rows, width, vstride, stride)
add(Type("i16", 1024), 1, 32, 0, 1)
add(Type("i8", 1024), 16, 16, 48, 2)
# No offset brings these inside their vectors.
add(Type("double", 2), 1, 2, 0, 2)
add(Type("i32", 8), 3, 2, 2**31 - 1, 1)
program.run()
