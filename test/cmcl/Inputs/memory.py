"""Gathers, scatters and atomics on real memory, alone and under threads."""

import ctypes
import mmap
import operator
import os
import random
from concurrent.futures import ThreadPoolExecutor
from math import nan

from harness import FLOATS, INTEGERS, Program, Type, expect

ROUNDS = 30
SIZE = 256
# Local memory has 32-bit addresses.
MAP_32BIT = 0x40
POINTER = Type("ptr")

program, rng = Program(), random.Random(3 + int(os.environ["OCL_TEST_SEED"]))
memory = mmap.mmap(-1, SIZE, flags=mmap.MAP_PRIVATE | MAP_32BIT)
BASE = ctypes.addressof(ctypes.c_char.from_buffer(memory))


def draw(cell):
    """Few enough values for comparisons to succeed."""
    if cell.element in FLOATS:
        return rng.choice([-0.0, 0.0, 1.5, -2.25, 3.0])
    return cell.fit(rng.choice([0, 1, -1, -7, 100, 0x5A5A5A5A5A5A5A5A]))


def fill(cell, draw=draw):
    cells = [draw(cell) for _ in range(SIZE // cell.size)]
    memory[:] = cell.pack(cells)
    return cells


def expect_memory(cell, cells):
    expect(Type(cell.element, len(cells)).unpack(memory), cells, "memory")


def random_mask(lanes):
    return [rng.choice([0, 1, 2, 255]) for _ in range(lanes)]


def add_scattered(data):
    mask_type, addresses = Type("i8", data.lanes), Type("i64", data.lanes)

    def check(run, scatters):
        for _ in range(ROUNDS):
            cells, mask = fill(data), random_mask(data.lanes)
            values, indices = [draw(data) for _ in mask], [rng.randrange(8) for _ in mask]
            lanes = list(zip(mask, indices, values, strict=True))
            at = [BASE + index * data.size if on & 1 else 0 for on, index, _ in lanes]
            if scatters:
                run(values, at, mask)
                for on, index, value in lanes:
                    cells[index] = value if on & 1 else cells[index]
            else:
                expect(run(at, mask, values), [cells[i] if on & 1 else value for on, i, value in lanes], at)
            expect_memory(data, cells)

    place = ["i32 1", addresses, f"i32 {data.size}", mask_type]
    program.add("gather", data, [*place, data], lambda run: check(run, False))
    program.add("scatter", None, [data, *place], lambda run: check(run, True))


def operations(cell):
    """CM-CL's number, the vector opcode, and the new value from the old one and the sources."""

    def binary(function, **keywords):
        return lambda old, first, _: function(old, first, **keywords)

    def swap(old, expected, new):
        return new if old == expected else old

    if cell.element in FLOATS:
        return [
            (13, 19, binary(operator.add)),
            (14, 20, binary(operator.sub)),
            (16, 21, binary(min)),
            (15, 22, binary(max)),
            (4, 11, lambda old, first, _: first),
            (None, 23, swap),
        ]
    return [
        (None, 8, lambda old, *_: old + 1),
        (None, 9, lambda old, *_: old - 1),
        (None, 10, lambda old, *_: old),
        (4, 11, lambda old, first, _: first),
        (0, 12, binary(operator.add)),
        (1, 13, binary(operator.sub)),
        (8, 14, binary(min, key=cell.signed)),
        (9, 15, binary(max, key=cell.signed)),
        (2, 16, binary(min)),
        (3, 17, binary(max)),
        (12, 18, swap),
        (5, 24, binary(operator.and_)),
        (6, 25, binary(operator.or_)),
        (7, 26, binary(operator.xor)),
    ]


def drawer(opcode):
    """Either zero may be the minimum of two; a float comparison must meet a NaN."""
    if opcode in (21, 22):
        return lambda cell: draw(cell) or 7.0
    return (lambda cell: rng.choice([draw(cell), draw(cell), nan])) if opcode == 23 else draw


def add_scalar(cell, number, opcode, update):
    draw = drawer(opcode)

    def check(run):
        for _ in range(ROUNDS):
            cells, first, second = fill(cell, draw), draw(cell), draw(cell)
            expect(run([BASE], [first], *([[second]] if number == 12 else [])), cells[:1], first)
            expect_memory(cell, [cell.fit(update(cells[0], first, second)), *cells[1:]])

    if number == 12:
        program.add("cmpxchg", cell, [POINTER, cell, cell, "i32 4", "i32 1", "i32 2"], check)
    else:
        program.add("atomicrmw", cell, [POINTER, f"i32 {number}", cell, "i32 3", "i32 2"], check)


def add_vector_call(space, opcode, data_size, data, check, scale=1, offset=0):
    address_size, address = {"slm": (2, "i32"), "ugm": (3, "i64")}[space]
    codes = [f"i8 {opcode}", f"i8 {address_size}", f"i8 {data_size}", "<2 x i8> zeroinitializer"]
    place = [Type(address), Type(address, data.lanes), f"i16 {scale}", f"i32 {offset}"]
    program.add(f"vector_atomic_{space}", data, [Type("i8", data.lanes), *codes, *place, *[data] * 3], check)


def add_vector(cell, data, data_size, opcode, update):
    draw = drawer(opcode)

    def in_lane(value):
        return data.unpack(cell.pack([value]).ljust(data.size * data.lanes, b"\0"))[0]

    def check(run):
        for _ in range(ROUNDS):
            cells, mask = fill(cell, draw), random_mask(data.lanes)
            indices = [rng.randint(-2, 2) for _ in mask]
            first, second, wanted = ([draw(cell) for _ in mask] for _ in range(3))
            sources = [list(map(in_lane, lanes)) for lanes in (first, second, wanted)]
            found = run(mask, [BASE + 5 * cell.size], indices, *sources)
            for lane, index in enumerate(indices):
                if mask[lane] & 1:
                    wanted[lane] = cells[4 + index]
                    cells[4 + index] = cell.fit(update(wanted[lane], first[lane], second[lane]))
            expect(found, list(map(in_lane, wanted)), (mask, indices))
            expect_memory(cell, cells)

    add_vector_call(rng.choice(["slm", "ugm"]), opcode, data_size, data, check, cell.size, -cell.size)


def check_no_increment_is_lost(run):
    threads, calls, ones = 4, 300, [1] * 128
    memory[:] = bytes(SIZE)

    def work(_):
        return [old for _ in range(calls) for old in run(ones, [BASE], [0] * len(ones), ones, ones, ones)]

    with ThreadPoolExecutor(threads) as pool:
        seen = sorted(old for olds in pool.map(work, range(threads)) for old in olds)
    assert seen == list(range(threads * calls * len(ones))), "two threads saw the same old value"


for element in *INTEGERS, *FLOATS:
    cell = Type(element)
    add_scattered(Type(element, rng.choice([1, 5, 8])))
    for number, opcode, update in operations(cell):
        if number is not None:
            add_scalar(cell, number, opcode, update)
        add_vector(cell, Type(element, rng.choice([1, 5, 8])), cell.size.bit_length(), opcode, update)
        if cell.size <= 2:
            add_vector(cell, Type("i32", 4), 4 + cell.size, opcode, update)
add_vector_call("ugm", 12, 3, Type("i32", 128), check_no_increment_is_lost)
program.run()
