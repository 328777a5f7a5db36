"""The run time of generated code, beside the same loops with PoCL's library linked in and inlined.

LOOPS, a regular expression, picks loops by their expression and type.
"""

import ctypes
import math
import os
import random
import re
import statistics
import struct
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .libraries import POCL_HEADERS
from .loops import Loop, listed, simple, split_type, unlisted
from .measure import Setup, print_table, run

FORMATS = dict(
    zip("char uchar short ushort int uint long ulong float double".split(), "bBhHiIqQfd", strict=True)
)
# Three operands and a result of this size fit any L1 cache.
BUFFER_BYTES = 4096
# Staggers the buffers, so that a load does not wait for a store 4,096 bytes away.
BUFFER_GAP = 384
ROUNDS = 151
ROUND_NANOSECONDS = 100_000


class Layout:
    """An OpenCL type in memory."""

    def __init__(self, name: str) -> None:
        element, width = split_type(name)
        self.format, self.lanes = FORMATS[element], int(width or 1)
        self.stride = 4 if self.lanes == 3 else self.lanes
        self.size = self.stride * struct.calcsize(self.format)

    def random(self, count: int, bounds: Sequence[float] | None, source: random.Random) -> bytes:
        total = count * self.stride
        if self.format in "fd":
            low, high = bounds or (-10, 10)
            return struct.pack(f"{total}{self.format}", *(source.uniform(low, high) for _ in range(total)))
        if bounds:
            values = (source.randint(int(bounds[0]), int(bounds[1])) for _ in range(total))
            return struct.pack(f"{total}{self.format}", *values)
        return source.randbytes(count * self.size)

    def read(self, address: int, count: int) -> list[float]:
        values = struct.unpack(
            f"{count * self.stride}{self.format}", ctypes.string_at(address, count * self.size)
        )
        return [value for index, value in enumerate(values) if index % self.stride < self.lanes]


def source(loops: Sequence[Loop]) -> str:
    text = ""
    for number, loop in enumerate(loops):
        operands = ", ".join(f"global const {loop.operand} *restrict p{name}" for name in "abc")
        text += f"""
void loop{number}(ulong count, global {loop.result} *restrict r, {operands}) {{
  for (ulong i = 0; i < count; i++) {{
    {loop.operand} a = pa[i], b = pb[i], c = pc[i];
    r[i] = {loop.expression};
  }}
}}"""
    return text


def build(setup: Setup, name: str, text: str, flags: Sequence[str]) -> ctypes.CDLL:
    path = setup.scratch / f"{name}.cl"
    path.write_text(text)
    library = path.with_suffix(".so")
    # Where a loop happens to start would otherwise change its time by a tenth.
    clang = ["clang", "-O2", "-w", "-cl-std=CL1.2", "-falign-loops=64"]
    run([*clang, *flags, "-fPIC", "-shared", path, "-lm", "-o", library])
    return ctypes.CDLL(str(library))


def check(loop: Loop, ours: Sequence[float], theirs: Sequence[float]) -> None:
    """Two independent implementations must agree."""
    tolerance = {"f": loop.row.tolerance, "d": loop.row.tolerance**2}.get(Layout(loop.result).format, 0)
    for left, right in zip(ours, theirs, strict=True):
        if not abs(left - right) <= tolerance * (1 + abs(right)):
            raise AssertionError(f"{loop.expression} on {loop.operand} gives {left}, but {right} with PoCL")


def measure(loop: Loop, functions: Sequence[object], timer: ctypes.CDLL) -> list[float]:
    """The median nanoseconds per lane of our loop, PoCL's and the copy."""
    operand, result = Layout(loop.operand), Layout(loop.result)
    count = BUFFER_BYTES // max(operand.size, result.size)
    memory = ctypes.create_string_buffer(5 * (BUFFER_BYTES + BUFFER_GAP))
    start = math.ceil(ctypes.addressof(memory) / 128) * 128
    buffers = [start + index * (BUFFER_BYTES + BUFFER_GAP) for index in range(4)]
    numbers = random.Random(0)
    for buffer, bounds in zip(buffers[1:], [*loop.row.ranges, None, None, None], strict=False):
        ctypes.memmove(buffer, operand.random(count, bounds, numbers), count * operand.size)

    def time(function: object, repeats: int) -> float:
        return float(timer.time_loop(function, *map(ctypes.c_uint64, [repeats, count, *buffers])))

    repeats, results = [], []
    for function in functions:
        ctypes.memset(buffers[0], 0xFF, BUFFER_BYTES)
        repeats.append(math.ceil(ROUND_NANOSECONDS / time(function, 10)))
        results.append(result.read(buffers[0], count))
    check(loop, results[0], results[1])
    rounds = [list(map(time, functions, repeats)) for _ in range(ROUNDS)]
    return [statistics.median(times) / count / operand.lanes for times in zip(*rounds, strict=True)]


def compare(setup: Setup, candidates: Iterable[Loop], cpu: str, variant: str, needs: str) -> None:
    if needs not in Path("/proc/cpuinfo").read_text().split():
        print(f"Skipped -march={cpu}: this CPU has no {needs}.")
        return
    loops = [
        loop
        for loop in candidates
        if re.search(os.environ.get("LOOPS", ""), f"{loop.expression} {loop.operand}")
    ]
    library = f"/usr/share/pocl/kernel-x86_64-pc-linux-gnu-{variant}.bc"
    # As many bytes as the loop's result, moved by a loop that LLVM may not turn into a call.
    copies = re.sub(r"r\[i\] = .*", "r[i] = ((__typeof__(r))pa)[i];", source(loops))
    sides = {
        "ours": (source(loops), [f"-fpass-plugin={setup.plugin}"]),
        "pocl": (source(loops), [*POCL_HEADERS, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", library]),
        "copy": (copies, ["-fno-builtin"]),
    }
    with ThreadPoolExecutor() as pool:
        jobs = [
            pool.submit(build, setup, name, text, [f"-march={cpu}", *flags])
            for name, (text, flags) in sides.items()
        ]
    timer_path = setup.scratch / "timer.so"
    run(["clang", "-O2", "-fPIC", "-shared", Path(__file__).parent / "kernels/timer.c", "-o", timer_path])
    timer = ctypes.CDLL(str(timer_path))
    timer.time_loop.restype = ctypes.c_double

    rows, ratios = [], []
    for number, loop in enumerate(loops):
        ours, pocl, copy = measure(loop, [job.result()[f"loop{number}"] for job in jobs], timer)
        ratios.append(pocl / ours)
        name = re.findall(r"\w+(?=\()", loop.expression)[0]
        rows.append(
            [name, loop.operand, f"{pocl:.3f}", f"{ours:.3f}", f"{pocl / ours:.2f}x", f"{ours / copy:.1f}"]
        )
    print_table(["Builtin", "Type", "PoCL, ns per lane", "Ours", "Faster by", "Ours / copy"], rows)
    slower = sum(ratio < 0.9 for ratio in ratios)
    print(
        f"-march={cpu}: geometric mean {statistics.geometric_mean(ratios):.2f}x over {len(ratios)} loops,",
        end=" ",
    )
    print(f"worst {min(ratios):.2f}x, {slower} under 0.9x")


def code(setup: Setup) -> None:
    """Run loops of builtins compiled for Haswell, against PoCL's avx2 library."""
    compare(setup, listed(), "haswell", "avx2", needs="avx2")


def code_baseline(setup: Setup) -> None:
    """The same for plain x86-64, against its sse2 library."""
    compare(setup, listed(), "x86-64", "sse2", needs="sse2")


def code_avx512(setup: Setup) -> None:
    """The same for Skylake servers, against its avx512 library."""
    compare(setup, listed(), "skylake-avx512", "avx512", needs="avx512vl")


def code_widths(setup: Setup) -> None:
    """The same expressions for Haswell, at the types and widths that `code` leaves out."""
    compare(setup, unlisted(), "haswell", "avx2", needs="avx2")


def code_simple(setup: Setup) -> None:
    """Integer, relational and other short builtins for Haswell, at every type and width."""
    compare(setup, simple(), "haswell", "avx2", needs="avx2")
