"""Kernels that use a GPU's side of the runtime, and what the OpenCL specification's definitions make of them."""

import itertools
import math
import operator
import struct
from dataclasses import dataclass

from model import Range

PER_AXIS = "global_size global_id local_size enqueued_local_size local_id num_groups group_id global_offset"
PLAIN = """work_dim global_linear_id local_linear_id sub_group_size max_sub_group_size num_sub_groups
    enqueued_num_sub_groups sub_group_id sub_group_local_id"""
# The last axis comes from memory, so that it is no constant.
QUERIES = [(name, axis) for name in PER_AXIS.split() for axis in ("0", "1", "2", "3", "in[0]")]
QUERIES += [(name, "") for name in PLAIN.split()]

TYPES = {"int": "i", "uint": "I", "long": "q", "ulong": "Q", "float": "f", "double": "d"}
OPERATIONS = {"add": operator.add, "min": min, "max": max}
FORMS = ["reduce", "scan_inclusive", "scan_exclusive"]
UNITS = ["work_group", "sub_group"]

SOURCE = """
#define KERNEL(name) kernel void name(global ulong *out, global const ulong *in)
#define ID get_global_linear_id()
KERNEL(queries) { out += ID * %(query_count)d; %(queries)s }
#define COLLECTIVES(T) KERNEL(collectives_##T) { \\
  T x = *(global T *)&in[ID]; out += ID * %(collective_count)d; %(collectives)s }
%(instances)s
KERNEL(barriers) {
  local ulong shared[1024];
  uint me = get_local_linear_id(), count = get_local_size(0) * get_local_size(1) * get_local_size(2);
  out += ID * 6;
  shared[me] = in[ID];
  barrier(CLK_LOCAL_MEM_FENCE);
  *out++ = shared[count - 1 - me];
  work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_device);
  shared[me] = in[ID] + 1;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  *out++ = shared[me - get_sub_group_local_id()];
  *out++ = !!work_group_any(in[ID] == 7) + 2 * !!work_group_all(in[ID]);
  *out++ = !!sub_group_any(in[ID] == 7) + 2 * !!sub_group_all(in[ID]);
  event_t copied = async_work_group_copy(shared, in, count, 0);
  wait_group_events(1, &copied);
  *out++ = shared[count - 1 - me];
  *out++ = work_group_broadcast(in[ID], get_local_size(0) - 1, get_local_size(1) - 1, 0);
}
#define ALL memory_order_seq_cst, memory_scope_all_svm_devices
KERNEL(atomics) {
  int x = in[ID];
  %(atomics)s
  atomic_fetch_max_explicit((global atomic_uint *)&out[7], x, ALL);
}
KERNEL(prints) {
  int n = in[0];
  out[0] = printf("plain: 100%%%%\\n");
  out[1] = printf("%%d %%hhu %%hd %%lu %%5.2f %%s %%c\\n", -n, n + 256, -n, 1ul << 40, n / 2.f, "text", 'c');
  printf("%%6s|%%-5.2s|%%.9s|%%.7s|%%s|%%s:%%d\\n", "four", "four", "12345678", "four", "", "odd", n);
  printf("%%v2hlf %%v3hhd %%v2lx\\n", (float2)(n, .5f), (char3)(-1, 2, n), (ulong2)(1ul << 40, n));
  printf("%%v16hld %%v16hld %%v2hld\\n", (int16)n, (int16)1, (int2)2);
  printf(n == 3 ? "chosen %%v2hld\\n" : "other %%v2hlx\\n", (int2)(n, 10));
}
"""
ATOMICS = {"add": operator.add, "sub": operator.sub, "or": operator.or_, "xor": operator.xor}
ATOMICS |= {"and": operator.and_, "min": min, "max": max}
PRINTED = f"""plain: 100%
-3 3 -3 1099511627776  1.50 text c
  four|fo   |12345678|four||odd:3
3.000000,0.500000 -1,2,3 10000000000,3
{",".join("3" * 16)} {",".join("1" * 16)} 2,2
chosen 3,10
"""


@dataclass
class Gpu:
    lanes: int
    is_cuda: bool
    is_hsa: bool


@dataclass
class Case:
    """A launch of a kernel that takes `global ulong *out, global const ulong *in`."""

    kernel: str
    shape: Range
    inputs: list
    expected: list
    printed: str = ""
    printf_capacity: int = 4096


def source():
    calls = [f"{unit}_{form}_{name}(x)" for unit in UNITS for form in FORMS for name in OPERATIONS]
    calls += ["work_group_broadcast(x, get_local_size(0) - 1)"]
    calls += ["sub_group_broadcast(x, get_sub_group_size() / 2)"]
    return SOURCE % {
        "query_count": len(QUERIES),
        "queries": "".join(f"*out++ = get_{name}({axis});" for name, axis in QUERIES),
        "collective_count": len(calls),
        "collectives": "".join(f"*(global T *)out++ = {call};" for call in calls),
        "instances": "".join(f"COLLECTIVES({name})\n" for name in TYPES),
        "atomics": "".join(
            f"atomic_fetch_{name}_explicit((global atomic_int *)&out[{index}], x, ALL);"
            for index, name in enumerate(ATOMICS)
        ),
    }


def box(sizes):
    """Its points, with x fastest."""
    return [point[::-1] for point in itertools.product(*map(range, sizes[::-1]))]


def work_items(shape, lanes):
    """Each work-item's answers by name, and the linear ids in its work-group and its sub-group."""
    counts = [-(-grid // group) for grid, group in zip(shape.grid, shape.group, strict=True)]
    numbers = {point: number for number, point in enumerate(box(shape.grid))}
    for group in box(counts):
        corner = [index * size for index, size in zip(group, shape.group, strict=True)]
        size = [min(shape.group[axis], shape.grid[axis] - corner[axis]) for axis in range(3)]
        members = [numbers[tuple(map(operator.add, corner, local))] for local in box(size)]
        for index, local in enumerate(box(size)):
            wave = members[index // lanes * lanes :][:lanes]
            yield {
                "global_size": [*shape.grid, 1],
                "global_id": [*map(sum, zip(corner, local, shape.offset, strict=True)), 0],
                "local_size": [*size, 1],
                "enqueued_local_size": [*shape.group, 1],
                "local_id": [*local, 0],
                "num_groups": [*counts, 1],
                "group_id": [*group, 0],
                "global_offset": [*shape.offset, 0],
                "work_dim": shape.dimensions,
                "global_linear_id": members[index],
                "local_linear_id": index,
                "sub_group_size": len(wave),
                "max_sub_group_size": min(lanes, math.prod(shape.group)),
                "num_sub_groups": -(-len(members) // lanes),
                "enqueued_num_sub_groups": -(-math.prod(shape.group) // lanes),
                "sub_group_id": index // lanes,
                "sub_group_local_id": index % lanes,
                "work_group": members,
                "sub_group": wave,
            }


def for_each_work_item(gpu, kernel, shape, inputs, expect):
    results = {item["global_linear_id"]: expect(item) for item in work_items(shape, gpu.lanes)}
    return Case(kernel, shape, inputs, [value for number in sorted(results) for value in results[number]])


def queries(gpu, shape, wanted_axis):
    def answer(item, name, axis):
        return item[name][min(3, wanted_axis if axis == "in[0]" else int(axis))] if axis else item[name]

    return for_each_work_item(
        gpu, "queries", shape, [wanted_axis], lambda item: [answer(item, *it) for it in QUERIES]
    )


def collectives(gpu, shape, name, rng):
    code = TYPES[name]
    bits = 8 * struct.calcsize(code)
    if code in "fd":
        # Sums of these are exact in any order.
        least, greatest = -math.inf, math.inf
        values = [rng.randrange(-999, 999) + 0.25 for _ in box(shape.grid)]
    else:
        least = -(1 << bits - 1) if code.islower() else 0
        greatest = least + (1 << bits) - 1
        values = [rng.randint(least, greatest) for _ in box(shape.grid)]

    def pattern(value):
        return int.from_bytes(struct.pack(code, value), "little") if code in "fd" else value % (1 << bits)

    def expect(item):
        results = []
        for unit, form, (operation, apply) in itertools.product(UNITS, FORMS, OPERATIONS.items()):
            place = item[unit].index(item["global_linear_id"])
            end = {"reduce": None, "scan_inclusive": place + 1, "scan_exclusive": place}[form]
            operands = [{"add": 0, "min": greatest, "max": least}[operation]]
            operands += [values[member] for member in item[unit][:end]]
            results.append(sum(operands) if operation == "add" else apply([*operands, operands[0]]))
        results.append(values[item["work_group"][item["local_size"][0] - 1]])
        results.append(values[item["sub_group"][item["sub_group_size"] // 2]])
        return list(map(pattern, results))

    return for_each_work_item(gpu, f"collectives_{name}", shape, list(map(pattern, values)), expect)


def barriers(gpu, shape, rng):
    values = [rng.randrange(60) for _ in box(shape.grid)]

    def expect(item):
        group, wave = ([values[member] for member in item[unit]] for unit in UNITS)
        mirror, (width, height, *_) = len(group) - 1 - item["local_linear_id"], item["local_size"]
        votes = [(7 in unit) + 2 * all(unit) for unit in (group, wave)]
        return [group[mirror], wave[0] + 1, *votes, values[mirror], group[width * height - 1]]

    return for_each_work_item(gpu, "barriers", shape, values, expect)


def atomics(rng):
    values = [rng.randrange(-999, 999) for _ in range(5)]
    expected = [list(itertools.accumulate(values, apply, initial=0))[-1] for apply in ATOMICS.values()]
    expected.append(max(value % 2**32 for value in values))
    inputs = [value % 2**64 for value in values]
    return Case("atomics", Range((5, 1, 1), (5, 1, 1)), inputs, [value % 2**32 for value in expected])


def prints(gpu):
    one, failed = Range((1, 1, 1), (1, 1, 1)), 2**64 - 1
    if gpu.is_cuda or gpu.is_hsa:
        yield Case("prints", one, [3], [0, 0], PRINTED)
    else:
        yield Case("prints", one, [3], [failed, failed])
    if gpu.is_hsa:
        yield Case("prints", one, [3], [0, failed], "plain: 100%\n", printf_capacity=8)


def cases(gpu, rng):
    shapes = [
        Range((2, 1, 1), (1, 1, 1), dimensions=1),
        Range((10, 14, 1), (5, 7, 1), dimensions=2),
        Range((22, 6, 6), (11, 3, 3), (100, 20, 3)),
        Range((128, 1, 1), (128, 1, 1), (1 << 33 if gpu.is_cuda or gpu.is_hsa else 9, 0, 0), 2),
    ]
    if not gpu.is_cuda:
        shapes += [Range((13, 11, 5), (9, 4, 3), (1, 2, 3)), Range((70, 1, 1), (256, 1, 1), dimensions=1)]
    for index, shape in enumerate(shapes):
        yield queries(gpu, shape, [1, 77, 2, 0][index % 4])
        yield barriers(gpu, shape, rng)
        for name in rng.sample(list(TYPES), 2):
            yield collectives(gpu, shape, name, rng)
    for name in TYPES:
        yield collectives(gpu, Range((67, 1, 1), (67, 1, 1)), name, rng)
    yield barriers(gpu, Range((1024, 1, 1), (1024, 1, 1)), rng)
    yield atomics(rng)
    yield from prints(gpu)
