"""usage: cooperation.py LAUNCHER.so KERNELS.so, or with no arguments to print the kernels

Checks what work-items do together against the specification's definitions. A check is a statement that sets
`r` from the work-item's value `v`, and a function from the work-item to `r`, or to None if undefined.
"""

import ctypes
import itertools
import math
import random
import struct
import sys
from dataclasses import dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "piglit"))
from interface import Range  # noqa: E402
from program import CODES  # noqa: E402

COLLECTIVE_TYPES = "int uint long ulong half float double".split()
# Global and local sizes. Some leave smaller groups, and most leave a smaller sub-group.
RANGES = [
    ((3,), (1,)),
    ((128,), (64,)),
    ((100,), (37,)),
    ((16, 11), (8, 8)),
    ((7, 5, 4), (5, 3, 3)),
    ((300,), (300,)),
]
# In elements: what a group may copy to and from.
ROOM = 256

PRELUDE = """
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
static ulong fold(uint4 bits) { return as_ulong2(bits).x + 3 * as_ulong2(bits).y; }
__attribute__((noinline)) static int sum_in_helper(int value) { return sub_group_reduce_add(value); }
"""
KERNEL = """
kernel void {name}(global const {T} *in, global {T} *out, global uint *max_sizes, global {T} *spare) {{
  typedef {T} T; typedef {T}3 T3; typedef {T}4 T4;
  local T tile[{room} * 2] __attribute__((aligned(32)));
  size_t i = get_global_linear_id(), total = get_global_size(0) * get_global_size(1) * get_global_size(2);
  uint group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
  uint me = get_local_linear_id(), size = get_local_size(0) * get_local_size(1) * get_local_size(2);
  uint lane = get_sub_group_local_id(), lanes = get_sub_group_size(), sub_group = get_sub_group_id();
  global const T *from = in + 4 * group;
  global T *to = spare + {room} * group;
  T v = in[i];
  max_sizes[i] = get_max_sub_group_size();
{checks}
}}
"""


@dataclass
class Item:
    inputs: list
    group: int
    # This group's size, and the first one's.
    shape: list
    enqueued: tuple
    # The group's values, by linear local id.
    values: list
    me: int
    max_lanes: int

    def __post_init__(self):
        self.v, self.source = self.values[self.me], self.inputs[4 * self.group :][:ROOM]
        self.sub_group, self.lane = divmod(self.me, self.max_lanes)
        self.peers = self.values[self.me - self.lane :][: self.max_lanes]

    def peer(self, lane):
        return self.peers[lane] if 0 <= lane < len(self.peers) else None

    def ballot(self, predicate):
        """As `fold` gives it. The predicate takes a lane and its value."""
        bits = sum(1 << lane for lane, value in enumerate(self.peers) if predicate(lane, value))
        return (bits + 3 * (bits >> 64)) % 2**64

    def lanes_where(self, predicate):
        return [lane for lane, value in enumerate(self.peers) if predicate(value)]


def limits(type):
    bits = 8 * struct.calcsize(CODES[type])
    if CODES[type] in "efd":
        return -math.inf, math.inf
    return (0, 2**bits - 1) if type.startswith("u") else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def folds(prefix, type, values_and_position):
    least, greatest = limits(type)
    operations = {
        "add": sum,
        "min": lambda values: min(values, default=greatest),
        "max": lambda values: max(values, default=least),
    }
    ends = {"reduce": lambda _: None, "scan_inclusive": lambda at: at + 1, "scan_exclusive": lambda at: at}
    for (name, operation), kind in itertools.product(operations.items(), ends):

        def expected(item, operation=operation, end=ends[kind]):
            values, position = values_and_position(item)
            return operation(values[: end(position)])

        yield f"r = {prefix}_{kind}_{name}(v);", expected


def work_group(type):
    yield from folds("work_group", type, lambda it: (it.values, it.me))
    yield (
        "if (get_work_dim() == 1) r = work_group_broadcast(v, size / 2); else r = v;",
        lambda it: it.values[len(it.values) // 2] if len(it.enqueued) == 1 else it.v,
    )
    yield (
        "if (get_work_dim() == 2) r = work_group_broadcast(v, 3, 1); else r = v;",
        lambda it: it.values[it.shape[0] + 3] if len(it.enqueued) == 2 else it.v,
    )
    yield (
        "r = work_group_broadcast(v, 0, get_local_size(1) - 1, get_local_size(2) - 1);",
        lambda it: it.values[-it.shape[0]],
    )


def sub_group(type):
    yield from folds("sub_group", type, lambda it: (it.peers, it.lane))
    yield "r = sub_group_broadcast(v, sub_group % lanes);", lambda it: it.peers[it.sub_group % len(it.peers)]


def shuffles(_):
    yield (
        "r = sub_group_shuffle(v, (lane * 5 + 1) % lanes);",
        lambda it: it.peers[(it.lane * 5 + 1) % len(it.peers)],
    )
    yield "r = sub_group_shuffle_xor(v, 1);", lambda it: it.peer(it.lane ^ 1)
    yield "r = sub_group_shuffle_xor(v, lane % 4);", lambda it: it.peer(it.lane ^ it.lane % 4)
    yield "r = sub_group_shuffle_up(v, 2);", lambda it: it.peer(it.lane - 2)
    yield "r = sub_group_shuffle_down(v, lane % 3);", lambda it: it.peer(it.lane + it.lane % 3)
    yield "r = sub_group_non_uniform_broadcast(v, lanes - 1);", lambda it: it.peers[-1]
    yield (
        "r = sub_group_non_uniform_broadcast((T3)(0, 1, v), lanes / 2).z;",
        lambda it: it.peers[len(it.peers) // 2],
    )
    yield "r = sub_group_broadcast_first(v);", lambda it: it.peers[0]


def copies(_):
    def waited(call):
        return f"barrier(CLK_LOCAL_MEM_FENCE); event_t e = {call}; wait_group_events(1, &e);"

    meet = "barrier(CLK_GLOBAL_MEM_FENCE);"
    yield (
        waited("async_work_group_copy(tile, from, 101, 0)") + " r = tile[100 - me % 101];",
        lambda it: it.source[100 - it.me % 101],
    )
    # The spare buffer starts as zeros, and the gaps must stay so.
    yield (
        waited("async_work_group_strided_copy(to, tile, 50, 3, 0)") + f" {meet} r = to[me % 160];",
        lambda it: it.source[it.me % 160 // 3] if it.me % 160 % 3 == 0 and it.me % 160 < 150 else 0,
    )
    yield (
        meet + waited("async_work_group_copy(to, tile + 1, 9, 0)") + f" {meet} r = to[me % 9];",
        lambda it: it.source[1 + it.me % 9],
    )
    first = "async_work_group_copy(tile, from + 7, 20, 0)"
    two = f"async_work_group_strided_copy(tile + 20, from + 1, 20, 5, {first})"
    yield (
        waited(two) + " r = tile[me % 20] + tile[20 + me % 20];",
        lambda it: it.source[7 + it.me % 20] + it.source[1 + it.me % 20 * 5],
    )
    for vector in "T3", "T4":
        call = (
            f"async_work_group_strided_copy((local {vector} *)tile, (global const {vector} *)from, 11, 2, 0)"
        )
        yield waited(call) + " r = tile[me % 11 * 4 + 2];", lambda it: it.source[it.me % 11 * 8 + 2]


def queries(_):
    yield "r = lane;", lambda it: it.lane
    yield "r = lanes;", lambda it: len(it.peers)
    yield "r = sub_group;", lambda it: it.sub_group
    yield "r = get_num_sub_groups();", lambda it: math.ceil(len(it.values) / it.max_lanes)
    yield "r = get_enqueued_num_sub_groups();", lambda it: math.ceil(math.prod(it.enqueued) / it.max_lanes)


def votes(_):
    # Any value but zero is true.
    for predicate in "v", "v * 2 + 1", "v & 6", "v * 0", "v == 5":
        for name, vote in ("any", any), ("all", all):

            def outcome(values, predicate=predicate, vote=vote):
                return int(vote(eval(predicate, {"v": value}) for value in values))

            yield f"r = work_group_{name}({predicate}) != 0;", lambda it, outcome=outcome: outcome(it.values)
            yield f"r = sub_group_{name}({predicate}) != 0;", lambda it, outcome=outcome: outcome(it.peers)


def ballots(_):
    odd = "sub_group_ballot(v & 1)"

    def odd_lanes(item):
        return item.lanes_where(lambda v: v & 1)

    yield "r = fold(sub_group_ballot(v & 6));", lambda it: it.ballot(lambda _, v: v & 6)
    yield f"r = sub_group_inverse_ballot({odd}) != 0;", lambda it: it.v & 1
    yield (
        f"r = sub_group_ballot_bit_extract({odd}, lanes - 1 - lane) != 0;",
        lambda it: it.peers[-1 - it.lane] & 1,
    )
    yield f"r = sub_group_ballot_bit_count({odd});", lambda it: len(odd_lanes(it))
    yield (
        f"r = sub_group_ballot_inclusive_scan({odd});",
        lambda it: sum(lane <= it.lane for lane in odd_lanes(it)),
    )
    yield (
        f"r = sub_group_ballot_exclusive_scan({odd});",
        lambda it: sum(lane < it.lane for lane in odd_lanes(it)),
    )
    yield f"r = sub_group_ballot_find_lsb({odd});", lambda it: min(odd_lanes(it), default=None)
    yield f"r = sub_group_ballot_find_msb({odd});", lambda it: max(odd_lanes(it), default=None)
    # Bits beyond the sub-group do not count.
    for name, last in ("bit_count", 0), ("find_msb", -1):
        yield (
            f"r = sub_group_ballot_{name}((uint4)~0u);",
            lambda it, last=last: it.max_lanes + last if len(it.peers) == it.max_lanes else None,
        )
    for name in "eq", "ge", "gt", "le", "lt":
        compare = getattr(int, f"__{name}__")
        yield (
            f"r = fold(get_sub_group_{name}_mask() & sub_group_ballot(1));",
            lambda it, compare=compare: it.ballot(lambda lane, _: compare(lane, it.lane)),
        )


def some_lanes(_):
    """Only the work-items that get to a call take part."""
    yield (
        "if (v & 1) r = fold(sub_group_ballot(v & 2));",
        lambda it: it.ballot(lambda _, v: v & 3 == 3) if it.v & 1 else 0,
    )
    yield "r = fold(sub_group_ballot(1));", lambda it: it.ballot(lambda *_: True)
    yield (
        "if (v & 2) r = sub_group_broadcast_first((uint)lane); else r = fold(sub_group_ballot(1));",
        lambda it: it.lanes_where(lambda v: v & 2)[0] if it.v & 2 else it.ballot(lambda _, v: not v & 2),
    )
    yield (
        "for (uint k = 0; k < v % 4; k++) r += sub_group_ballot_bit_count(sub_group_ballot(1));",
        lambda it: sum(k < v % 4 for k in range(it.v % 4) for v in it.peers),
    )
    yield (
        "if (lane & 2) r = sub_group_shuffle_xor(v, 1);",
        lambda it: it.peer(it.lane ^ 1) if it.lane & 2 else 0,
    )
    yield "if (lane > 0) r = sub_group_non_uniform_broadcast(v, 1);", lambda it: it.peers[1] if it.lane else 0
    yield (
        "if (v % 3 == 0) return; r = fold(sub_group_ballot(1));",
        lambda it: it.ballot(lambda _, v: v % 3) if it.v % 3 else 0,
    )


def some_sub_groups(_):
    """Each sub-group keeps together, and goes its own way."""
    yield (
        "if (sub_group & 1) r = sub_group_reduce_add(v); else r = sub_group_scan_inclusive_max(v);",
        lambda it: sum(it.peers) if it.sub_group & 1 else max(it.peers[: it.lane + 1]),
    )
    yield (
        "for (uint k = 0; k < sub_group % 4; k++) r += sum_in_helper(v + k);",
        lambda it: sum(v + k for k in range(it.sub_group % 4) for v in it.peers),
    )
    yield (
        "for (r = v; sub_group_any(r > 0);) r -= 7;",
        lambda it: it.v - 7 * max(0, math.ceil(max(it.peers) / 7)),
    )
    meet = "sub_group_barrier(CLK_LOCAL_MEM_FENCE);"
    rotate = f"tile[me] = r; {meet} r = tile[me - lane + (lane + 1) % lanes]; {meet}"
    yield (
        f"r = v; for (uint k = 0; k < sub_group % 3; k++) {{ {rotate} }}",
        lambda it: it.peers[(it.lane + it.sub_group % 3) % len(it.peers)],
    )
    # A sum of the group in two steps, as real kernels have it.
    whole = "barrier(CLK_LOCAL_MEM_FENCE);"
    yield (
        (
            f"{whole} r = sub_group_reduce_add(v); if (lane == 0) tile[sub_group] = r; {whole} r = 0;"
            " if (sub_group == 0) { for (uint k = lane; k < get_num_sub_groups(); k += lanes) r += tile[k];"
            f" r = sub_group_reduce_add(r); if (lane == 0) tile[511] = r; }} {whole} r = tile[511];"
        ),
        lambda it: sum(it.values),
    )
    yield (
        "if (sub_group % 3 == 1) return; r = sub_group_reduce_min(v);",
        lambda it: 0 if it.sub_group % 3 == 1 else min(it.peers),
    )


FAMILIES = {
    work_group: COLLECTIVE_TYPES,
    sub_group: COLLECTIVE_TYPES,
    shuffles: list(CODES),
    copies: ["char", "ushort", "float", "long"],
    queries: ["uint"],
    votes: ["int"],
    ballots: ["ulong"],
    some_lanes: ["ulong"],
    some_sub_groups: ["int"],
}
KERNELS = [
    (f"{family.__name__}_of_{type}", type, list(family(type)))
    for family, types in FAMILIES.items()
    for type in types
]


def source():
    text = PRELUDE
    for name, type, checks in KERNELS:
        lines = (
            f"  {{ T r = 0; {check} out[{row} * total + i] = r; }}" for row, (check, _) in enumerate(checks)
        )
        text += KERNEL.format(name=name, T=type, room=ROOM, checks="\n".join(lines))
    return text


def groups_of(global_size, local_size):
    """Each group's size, and its work-items' linear global ids."""
    (width, height, depth), steps = [*global_size, 1, 1][:3], [*local_size, 1, 1][:3]
    axes = [
        [range(size)[start:][:step] for start in range(0, size, step)]
        for size, step in zip((width, height, depth), steps, strict=True)
    ]
    for zs, ys, xs in itertools.product(*reversed(axes)):
        yield [len(xs), len(ys), len(zs)], [(z * height + y) * width + x for z in zs for y in ys for x in xs]


def random_values(type, count):
    """Their sums are exact in any order, and those of 64 bits need them all."""
    least, scale = 0 if type.startswith("u") else -20, 2**40 + 1 if "long" in type else 1
    numbers = random.Random(count)
    return [numbers.randint(least, 20) * scale for _ in range(count)]


def mistakes(launcher, library, kernel, global_size, local_size):
    name, type, checks = kernel
    total, groups = math.prod(global_size), list(groups_of(global_size, local_size))
    inputs = random_values(type, total + 2 * ROOM)

    def buffer(code, values):
        data = struct.pack(f"{len(values)}{code}", *values)
        memory = (ctypes.c_char * len(data)).from_address(
            launcher.map_fenced(ctypes.c_size_t(len(data)), False)
        )
        memory.raw = data
        return memory

    code = CODES[type]
    buffers = [
        buffer(code, inputs),
        buffer(code, [0] * total * len(checks)),
        buffer("I", [0] * total),
        buffer(code, [0] * ROOM * len(groups)),
    ]
    pointers = [ctypes.c_void_p(ctypes.addressof(each)) for each in buffers]
    args = (ctypes.c_void_p * len(pointers))(*map(ctypes.addressof, pointers))
    over = Range(len(global_size), (0, 0, 0), (*global_size, 1, 1)[:3], (*local_size, 1, 1)[:3])
    launcher.launch(
        library[f"{name}_scratch_size"], library[f"{name}_workgroups"], args, ctypes.byref(over), total
    )

    results, max_sizes = (
        struct.unpack(f"{total * len(checks)}{code}", buffers[1]),
        set(struct.unpack(f"{total}I", buffers[2])),
    )
    if len(max_sizes) != 1 or 0 in max_sizes:
        yield "get_max_sub_group_size()", f"gives {max_sizes}"
        return
    (max_lanes,) = max_sizes
    for group, (shape, ids) in enumerate(groups):
        values = [inputs[i] for i in ids]
        for me, i in enumerate(ids):
            item = Item(inputs, group, shape, local_size, values, me, max_lanes)
            for row, (check, expectation) in enumerate(checks):
                got, expected = results[row * total + i], expectation(item)
                if expected is not None and got != expected:
                    yield (
                        check,
                        f"gives {got}, not {expected}, for item {me} of {group}, {max_lanes} lanes",
                    )


def main(launcher_path, library_path):
    launcher, library = ctypes.CDLL(launcher_path), ctypes.CDLL(library_path)
    launcher.map_fenced.restype = ctypes.c_void_p
    failures = {}
    for kernel, (global_size, local_size) in itertools.product(KERNELS, RANGES):
        for check, fault in mistakes(launcher, library, kernel, global_size, local_size):
            failures.setdefault(f"{kernel[0]}: {check}", f"over {global_size} by {local_size} {fault}")
    for check, fault in failures.items():
        print(f"{check}\n  {fault}")
    return bool(failures)


if len(sys.argv) > 1:
    sys.exit(main(*sys.argv[1:]))
print(source())
