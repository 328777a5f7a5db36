"""Runs blur.cl on a pool of threads. usage: blur.py LIBRARY"""

import ctypes
import sys
from concurrent.futures import ThreadPoolExecutor
from ctypes import addressof, byref, c_size_t, c_uint32, c_void_p

SIDE, GROUP = 64, 16
GROUPS_IN_ROW = SIDE // GROUP


class Range(ctypes.Structure):
    _fields_ = [
        ("dimensions", c_uint32),
        ("offset", c_size_t * 3),
        ("global_size", c_size_t * 3),
        ("local_size", c_size_t * 3),
    ]


library = ctypes.CDLL(sys.argv[1])
library.blur_scratch_size.restype = c_size_t
library.blur_workgroups.argtypes = [c_void_p, c_void_p, c_size_t, c_size_t, c_void_p]

# One bright pixel, where four groups meet.
source, result = (c_uint32 * SIDE * SIDE)(), (c_uint32 * SIDE * SIDE)()
source[GROUP][GROUP] = 180

# Each argument is the address of a value: two pointers, and the bytes of local memory.
values = [c_void_p(addressof(source)), c_void_p(addressof(result)), c_size_t(4 * (GROUP + 2) ** 2)]
args = (c_void_p * len(values))(*map(addressof, values))
work = Range(2, (0, 0, 0), (SIDE, SIDE, 1), (GROUP, GROUP, 1))


def run_row_of_groups(row: int) -> None:
    scratch = ctypes.create_string_buffer(library.blur_scratch_size(args, byref(work)) + 127)
    aligned = (addressof(scratch) + 127) & -128
    library.blur_workgroups(args, byref(work), row * GROUPS_IN_ROW, GROUPS_IN_ROW, aligned)


# ctypes lets go of the interpreter's lock during a call, so the rows run in parallel.
with ThreadPoolExecutor() as pool:
    list(pool.map(run_row_of_groups, range(GROUPS_IN_ROW)))

lit = {(x, y): result[y][x] for y in range(SIDE) for x in range(SIDE) if result[y][x]}
around = range(GROUP - 1, GROUP + 2)
assert lit == {(x, y): 20 for y in around for x in around}, lit
print("one pixel of 180 became nine of 20")
