"""A random kernel and its launches, which depend on nothing but a seed."""

import math
from dataclasses import dataclass
from random import Random

from expressions import Expressions
from idioms import idioms
from memory import Memory
from scope import SCALARS, VECTORS, Place, Scope, Type
from statements import BARRIER, Statements, braced

GROUP_SHAPES = {
    1: [[1], [3], [8], [16], [17], [32], [61], [64], [64], [100], [128], [256], [257]],
    2: [[8, 8], [8, 8], [16, 16], [4, 4], [32, 2], [1, 19], [2, 32], [5, 7], [33, 3], [16, 1]],
    3: [[4, 4, 4], [8, 2, 3], [1, 1, 9], [3, 5, 2], [16, 2, 2], [19, 1, 2]],
}
LARGE_SHAPES = {1: [[1024], [4096], [4099]], 2: [[64, 64], [3, 700]], 3: [[16, 16, 16]]}
# What prelude.h's IDS declares, and the other work-item functions.
VARYING = {
    "int": ["i", "me", "x", "y"],
    "uint": ["ui"],
    "ulong": ["zi", "get_local_linear_id()", "get_global_linear_id()"],
}
UNIFORM = {"int": ["n", "size", "group", "width"], "uint": ["get_work_dim()"]}
VARYING_BY_AXIS = ["global_id", "local_id"]
UNIFORM_BY_AXIS = [
    "group_id",
    "local_size",
    "enqueued_local_size",
    "num_groups",
    "global_size",
    "global_offset",
]
CONTROL_FLOW = ["branch", "branch", "loop", "loop", "switch", "maze", "jump", "jump", "call"]
COOPERATION = ["barrier", "sharing", "sharing", "tree", "collective"]


@dataclass
class Launch:
    dimensions: int
    offset: list
    global_size: list
    local_size: list
    # The length of the buffers that need a guard.
    n: int
    shift: int

    @property
    def total(self):
        return math.prod(self.global_size)

    @property
    def group_size(self):
        return math.prod(self.local_size)

    @classmethod
    def choose(cls, random, shape):
        dimensions, is_uniform = len(shape), random.random() < 0.6
        most = 1 if math.prod(shape) > 1000 else 5 - dimensions
        sizes = [
            side * random.randint(1, most) + (0 if is_uniform else random.randrange(side) // 2)
            for side in shape
        ]
        offset = [random.choice([0, 0, 0, 5, 64, 2**31 - 7, 2**32 - 7]) for _ in shape]
        total, unused = math.prod(sizes), 3 - dimensions
        n = random.choice([total, max(1, total - 3), random.randint(1, total)])
        return cls(
            dimensions,
            offset + [0] * unused,
            sizes + [1] * unused,
            shape + [1] * unused,
            n,
            random.randint(-4, 4),
        )


def work_item_places(random):
    for is_uniform, by_type, by_axis in (False, VARYING, VARYING_BY_AXIS), (True, UNIFORM, UNIFORM_BY_AXIS):
        named = [(type, name) for type, names in by_type.items() for name in names]
        named += [("ulong", f"get_{name}({random.choice([0, 0, 1, 2, '$uint % 4'])})") for name in by_axis]
        for type, name in [named[0], *random.sample(named, 2)]:
            yield Place(Type(type), name, is_uniform, memory="ids")


class Kernel:
    def __init__(self, seed):
        random = Random(seed)
        self.seed, self.name = seed, f"k{seed}"
        shapes = (LARGE_SHAPES if random.random() < 0.04 else GROUP_SHAPES)[random.choice([1, 1, 2, 2, 3])]
        shape, is_required = random.choice(shapes), random.random() < 0.15
        self.launches = [
            Launch.choose(random, each) for each in (shape, shape if is_required else random.choice(shapes))
        ]

        # Each kernel has only some of the features, so that none is always hidden behind another.
        types = [Type(name) for name in random.sample(SCALARS + ["int", "float"] * 2, random.randint(1, 3))]
        types += [Type(name) for name in random.sample(VECTORS, random.choice([0, 0, 1, 2]))]
        kinds = ["assignment"] * 2 + ["store"] * 2 + random.sample(CONTROL_FLOW, random.randint(1, 8))
        if cooperates := random.random() < 0.6:
            kinds += random.sample(COOPERATION, random.randint(1, 5))
        memory = self.choose_memory(random, types, cooperates)
        self.parameters = memory.parameters

        ambient = {each.name: each.declaration for each in self.parameters}
        ambient |= {name: f"local {type} *{name}" for name, type, _ in memory.local_variables}
        expressions = Expressions(random, types, has_math=random.random() < 0.3)
        statements = Statements(self.name, random, expressions, ambient, kinds, random.choice([4, 8, 16, 32]))
        body = self.body(random, memory, statements)
        head = f"kernel void {self.name}({', '.join(each.declaration for each in self.parameters)})"
        if is_required:
            head = f"__attribute__((reqd_work_group_size{tuple(self.launches[0].local_size)}))\n{head}"
        self.source = "\n".join([*statements.helpers, *braced(head, body), "", *self.entry_point(), ""])

    def choose_memory(self, random, types, cooperates):
        memory = Memory(random)
        memory.add("output", Type("uint"), lambda launch: launch.total, "hashes")
        memory.add("number", Type("int"), lambda launch: launch.n, "n")
        memory.add("number", Type("int"), lambda launch: launch.shift, "shift")
        memory.add_value(random.choice(types))
        if random.random() < 0.1:
            memory.add_record()
        inputs = [memory.add_guarded_input, memory.add_whole_input] * 2 + [
            memory.add_wrapping_input,
            memory.add_input_pair,
        ]
        outputs = [memory.add_output, memory.add_guarded_output] * 2 + [
            memory.add_colliding_output,
            memory.add_atomic_output,
        ]
        for add in random.sample(inputs, random.randint(1, 3)) + random.sample(outputs, random.randint(1, 2)):
            add(random.choice(types))
        for _ in range(random.randint(1, 2) if cooperates else 0):
            memory.add_shared(
                random.choice([*types, Type("int")]), max(each.group_size for each in self.launches)
            )
        return memory

    def body(self, random, memory, statements):
        lines = [f"local {type} {name}[{length}];" for name, type, length in memory.local_variables]
        lines += ["IDS;", "uint hash = 1;"]
        scope = Scope((*work_item_places(random), *memory.places), tuple(memory.stores), tuple(memory.shared))
        unshared = Scope(tuple(place for place in scope.places if place.memory not in dict(memory.shared)))
        for name, type in memory.shared:
            lines += [
                statements.fill(f"{name}[{index}] = ${type};", unshared, depth=1)
                for index in ("me", "size + me")
            ]
        lines += [BARRIER] if memory.shared else []

        finish = "hashes[i] = hash;"
        leave = f"{finish} return;"
        # The specification forbids a return that skips a barrier, but real kernels have them.
        if random.random() < 0.2:
            scope = scope.adding(escapes=[leave])
            lines += ["if (i >= n) return;"] if random.random() < 0.5 else []
        if not memory.shared:
            scope = scope.diverged()
        scope = scope.adding(jumps=[leave])
        lines += statements.block(scope, 2 + statements.budget // 4)
        ending = []
        if memory.shared:
            statements.budget += 3
            ending += braced("", statements.block(scope.diverged().adding(jumps=[leave])))
        ending += [statements.fill(random.choice(scope.stores), scope), finish]
        return [*lines, *idioms(random, memory, statements.fill, scope), *ending]

    def entry_point(self):
        """For the runtime of coroutines, which passes an array of pointers to the values."""
        arguments = (
            f"*({each.declaration.removesuffix(each.name)} *)arguments[{index}]"
            for index, each in enumerate(self.parameters)
        )
        call = f"{self.name}({', '.join(arguments)});"
        return [
            "#ifdef REFERENCE",
            *braced(f"void {self.name}_entry(global ulong *arguments)", [call]),
            "#endif",
        ]

    def describe_launches(self):
        """The input of driver.c."""
        for launch in self.launches:
            words = [
                self.name,
                self.seed % 2**31,
                launch.dimensions,
                *launch.offset,
                *launch.global_size,
                *launch.local_size,
            ]
            words.append(len(self.parameters))
            for each in self.parameters:
                amount = each.amount(launch) * (1 if each.kind == "number" else each.element_size)
                words += [each.name, each.kind, each.contents, amount]
            yield " ".join(map(str, words)) + "\n"
