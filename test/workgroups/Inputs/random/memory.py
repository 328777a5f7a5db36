"""A random kernel's parameters, and the ways to reach them that stay in bounds and make no race."""

from collections.abc import Callable
from dataclasses import dataclass

from scope import Place, Type

ATOMICS = ["add", "sub", "min", "max", "and", "or", "xor"]


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    # One of driver.c's kinds.
    kind: str
    # From a launch: a buffer's length in elements, or the value of a "number".
    amount: Callable = lambda launch: 1
    element_size: int = 1
    contents: str = "integer"

    @property
    def declaration(self):
        space = {"input": "global const", "output": "global", "local": "local"}.get(self.kind)
        return f"{space} {self.type} *{self.name}" if space else f"{self.type} {self.name}"


class Memory:
    def __init__(self, random):
        self.random = random
        self.parameters, self.places, self.stores, self.shared, self.local_variables = [], [], [], [], []

    def add(self, kind, type, amount=lambda launch: 1, name=None):
        name = name or f"{kind}{len(self.parameters)}"
        contents = type.element if type.is_float else "integer"
        self.parameters.append(Parameter(name, type, kind, amount, type.size, contents))
        return name

    def add_reads(self, name, type, varying, uniform=()):
        """A few of the templates, in which @ is the memory."""
        templates = [*varying, *uniform]
        for template in self.random.sample(templates, self.random.randint(1, min(3, len(templates)))):
            text = template.replace("@", name).replace("ZERO", f"({type})0")
            text = f"(({type})({text}))" if "?" in text else text
            self.places.append(Place(type, text, template in uniform, memory=name))

    def index(self):
        """The linear global id, in one of its types."""
        return self.random.choice(["i", "i", "ui", "zi"])

    def add_value(self, type):
        name = self.add("value", type)
        self.places.append(Place(type, name, is_uniform=True, memory=name))

    def add_record(self):
        self.parameters.append(Parameter("record", "Record", "value", element_size=48, contents="float"))
        for type, field in ("char", "tag"), ("float4", "point"), ("int", "counts[$uint % 3]"):
            self.places.append(Place(Type(type), f"record.{field}", is_uniform=True, memory="record"))

    def add_guarded_input(self, type):
        """It is shorter than the range."""
        name, i = self.add("input", type, lambda launch: launch.n), self.index()
        varying = [
            f"{i} < n ? @[{i}] : ZERO",
            f"{i} < n ? @[n - 1 - {i}] : ZERO",
            f"{i} * 2 + 1 < n ? @[{i} * 2 + 1] : ZERO",
            "i >= 3 && i - 3 < n ? @[i - 3] : ZERO",
            "ui - 2 < n ? @[ui - 2] : ZERO",
            "@[clamp(i + $small, 0, n - 1)]",
            "@[min(i, n - 1)]",
            "@[(ui + 5) % n]",
        ]
        self.add_reads(
            name, type, varying, ["@[$uint % n]", "n < 0 ? @[n] : ZERO", "group < n ? @[group] : ZERO"]
        )

    def add_whole_input(self, type):
        """It has `stride` elements for each work-item."""
        stride, i = self.random.choice([1, 1, 2, 3, 4, 7]), self.index()
        name = self.add("input", type, lambda launch: launch.total * stride)
        last = stride - 1
        varying = [
            f"@[{i} * {stride}]",
            f"@[{i} * {stride} + {last}]",
            f"@[{i} * {stride} + $uint % {stride}]",
            f"@[{last} * total + {i}]",
            f"@[total - 1 - {i}]",
            f"@[{i} / 2]",
            "@[x]",
            "@[y]",
            "@[me]",
            "@[x * height + y]",
            "@[y * width + clamp(x + $small, 0, width - 1)]",
            "@[clamp(y + $small, 0, height - 1) * width + x]",
        ]
        self.add_reads(name, type, varying, ["@[$ulong % total]"])
        if type.lanes == 1 and stride in (2, 3, 4):
            self.places.append(Place(type.with_lanes(stride), f"vload{stride}({i}, {name})", memory=name))

    def add_wrapping_input(self, type):
        """Its index wraps round within the first few work-items."""
        narrow, bits = self.random.choice([("char", 8), ("char", 8), ("short", 16), ("int", 32)])
        type = Type("uchar") if bits == 32 else type
        name, half = self.add("input", type, lambda launch: 2**bits), 2 ** (bits - 1)
        varying = [
            f"@[(u{narrow})(ui + $small - 9)]",
            f"(@ + {half}L)[({narrow})(ui + $small + {half - 9}u)]",
            f"@[(zi + shift - 9) & {2**bits - 1}]",
        ]
        self.add_reads(name, type, varying)

    def add_input_pair(self, type):
        first, second = (self.add("input", type, lambda launch: launch.total) for _ in range(2))
        self.add_reads(first, type, [f"($condition ? @ : {second})[{self.index()}]"])

    def add_output(self, type):
        """Each work-item has elements of its own. Vectors of three are left out, for their padding."""
        type, i = type.with_lanes(4) if type.lanes == 3 else type, self.index()
        stride = self.random.choice([1, 1, 2, 3])
        name = self.add("output", type, lambda launch: launch.total * stride)
        indices = [
            f"{i} * {stride} + $uint % {stride}",
            f"{i} * {stride} + {stride - 1}",
            f"$uint % {stride} * total + {i}",
            f"total - 1 - {i}",
            "zi * 100003 % total",
        ]
        element = f"{name}[{self.random.choice(indices)}]"
        self.places.append(Place(type, element, is_writable=True, memory=name))
        self.stores.append(f"{element} = number(${type});")

    def add_guarded_output(self, type):
        type, i = type.with_lanes(4) if type.lanes == 3 else type, self.index()
        name, index = (
            self.add("output", type, lambda launch: launch.n),
            self.random.choice([i, f"n - 1 - {i}"]),
        )
        self.stores.append(f"if ({i} < n) {name}[{index}] = number(${type});")

    def add_colliding_output(self, type):
        """All who store to an element store the same."""
        name = self.add("output", type.element, lambda launch: 37)
        index = self.random.choice(["$uint % 37", "i / 4 % 37", "group % 37", "36"])
        self.stores.append(f"{{ int at = {index}; {name}[at] = at * 3; }}")

    def add_atomic_output(self, _):
        type = Type(self.random.choice(["int", "uint"]))
        name, index = (
            self.add("output", type, lambda launch: 5),
            self.random.choice(["$uint % 5", "me % 5", "4"]),
        )
        operation = f"atomic_{self.random.choice(ATOMICS)}(&{name}[{index}], ${type});"
        # Whoever draws which ticket, their sum is the same.
        tickets = f"atomic_add(&{name}[0], atomic_inc(&{name}[1]));"
        self.stores.append(self.random.choice([operation, operation, tickets]))

    def add_shared(self, type, largest_group):
        """Two elements for each work-item of a group, in a `local` variable or a `local` argument."""
        if self.random.random() < 0.5:
            name = self.add("local", type, lambda launch: 2 * launch.group_size)
        else:
            name = f"tile{len(self.local_variables)}"
            self.local_variables.append((name, type, 2 * largest_group))
        self.shared.append((name, type))
        varying = ["@[me]", "@[size - 1 - me]", "@[(me + 1) % size]", "@[2 * me]", "@[me + 1]", "@[me ^ 1]"]
        varying += ["me >= 2 ? @[me - 2] : ZERO", "@[get_local_id(0)]", "@[get_local_id(1)]"]
        self.add_reads(name, type, varying, ["@[0]", "@[$uint % (2 * size)]"])
