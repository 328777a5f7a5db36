"""Random statements, as lists of lines."""

import itertools
from dataclasses import replace

from memory import ATOMICS
from scope import Place, Type

BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"
MOST_REPEATS = 60
COLLECTIVES = [
    f"{kind}_{operation}"
    for kind in ("reduce", "scan_inclusive", "scan_exclusive")
    for operation in ("add", "min", "max")
]


def braced(head, lines, tail=""):
    return [f"{head} {{".lstrip(), *(f"  {line}" for line in lines), f"}}{tail}"]


class Statements:
    def __init__(self, name, random, expressions, ambient, kinds, budget):
        """`ambient` has the declarations, by name, of what a helper is always passed."""
        self.name, self.random, self.expressions, self.ambient = name, random, expressions, ambient
        self.kinds, self.budget = kinds, budget
        self.fill, self.numbers, self.helpers = expressions.fill, itertools.count(), []

    def fresh(self, prefix):
        return f"{prefix}{next(self.numbers)}"

    def chance(self, probability):
        return self.random.random() < probability

    def type(self):
        return self.random.choice(self.expressions.types)

    def block(self, scope, length=None):
        """Some variables, some statements, and what adds the variables to `hash`."""
        lines, outer = [], len(scope.places)
        for _ in range(self.random.randint(0, 1) if length is None else self.random.randint(1, 4)):
            declaration, places = self.declaration(scope)
            lines += declaration
            scope = scope.adding(places=places)
        for _ in range(length or self.random.randint(1, 3)):
            lines += self.statement(scope)
        return lines + [
            self.fill(f"mix_in(hash, {place.template});", scope, depth=0) for place in scope.places[outer:]
        ]

    def statement(self, scope):
        self.budget -= 1
        kind = self.random.choice(self.kinds) if self.budget > 0 else "assignment"
        return getattr(self, kind)(scope) or self.assignment(scope)

    def declaration(self, scope):
        type, name = self.type(), self.fresh("v")
        kind = self.random.choice(["varying"] * 4 + ["uniform", "uniform", "array", "record", "pointer"])
        targets = [place for place in self.writable(scope) if place.type == type and not place.is_uniform]
        # What is stored in a buffer must go through `number`.
        targets = [place for place in targets if not (place.memory and type.is_float)]
        if kind == "pointer" and targets:
            first, second = (self.random.choice(targets).template for _ in range(2))
            line = self.fill(
                f"{type} *{name} = $condition ? ({type} *)&{first} : ({type} *)&{second};", scope
            )
            return [line], [Place(type, f"(*{name})", is_writable=True)]
        if kind == "array":
            length = self.random.choice([2, 3, 4, 8, 19])
            start = self.fill(f"{name}[at] = at & 1 ? ${type} : ({type})({type.element})at;", scope, depth=1)
            lines = [f"{type} {name}[{length}];", f"for (int at = 0; at < {length}; at++) {start}"]
            indices = [f"$uint % {length}", f"($small + 8) % {length}", length - 1]
            return lines, [Place(type, f"{name}[{index}]", is_writable=True) for index in indices]
        if kind == "record":
            line = self.fill(
                f"Record {name} = turned((Record){{$char, $float4, {{$int, 1, i}}}});", scope, depth=0
            )
            fields = ("char", "tag"), ("float4", "point"), ("int", "counts[$uint % 3]")
            return [line], [Place(Type(type), f"{name}.{field}", is_writable=True) for type, field in fields]
        is_uniform = kind == "uniform"
        line = self.fill(f"{type} {name} = ${type};", scope, is_uniform)
        return [line], [Place(type, name, is_uniform, is_writable=True)]

    def writable(self, scope):
        return [
            place
            for place in scope.places
            if place.is_writable and (scope.is_convergent or not place.is_uniform)
        ]

    def assignment(self, scope):
        places = self.writable(scope)
        if not places or self.chance(0.2):
            return [self.fill(f"mix_in(hash, ${self.type()});", scope)]
        place = self.random.choice(places)
        target, type = place.template, place.type
        if type.lanes > 1 and self.chance(0.4):
            lanes = self.random.sample(range(type.lanes), self.random.randint(1, 2))
            target, type = target + ".s" + "".join(f"{lane:x}" for lane in lanes), type.with_lanes(len(lanes))
        value = f"number(${type})" if place.memory and type.is_float else f"${type}"
        return [self.fill(f"{target} = {value};", scope, place.is_uniform)]

    def store(self, scope):
        return scope.stores and [self.fill(self.random.choice(scope.stores), scope)]

    def split(self, scope):
        """The scope inside a new branch or loop, and whether its conditions are to be uniform."""
        if scope.is_convergent and self.chance(0.5):
            return scope, True
        return scope.diverged(), self.chance(0.2)

    def branch(self, scope):
        inner, is_uniform = self.split(scope)
        lines = braced(self.fill("if $condition", scope, is_uniform), self.block(inner))
        return lines + (braced("else", self.block(inner)) if self.chance(0.5) else [])

    def switch(self, scope):
        inner, is_uniform = self.split(scope)
        inner, lines = inner.adding(jumps=["break;"]), []
        for label in self.random.sample(["case 0:", "case 1:", "case 2:", "case 4:", "default:"], 3):
            lines += braced(label, self.block(inner), " break;" if self.chance(0.7) else "")
        return braced(self.fill("switch ($uint % 5)", scope, is_uniform), lines)

    def loop(self, scope):
        if scope.repeats * 5 > MOST_REPEATS:
            return None
        inner, is_uniform = self.split(scope)
        counter, limit = self.fresh("k"), self.fresh("limit")
        inner = inner.adding(
            jumps=["break;", "continue;"],
            counters=[(counter, inner.is_convergent)],
            places=[Place(Type("int"), counter, inner.is_convergent)],
        )
        inner = replace(inner, repeats=scope.repeats * 5)
        body = self.block(inner)
        if "jump" in self.kinds and self.chance(0.6):
            body += self.jump(inner) + self.statement(inner)
        bound = self.fill(self.random.choice(["$uint % 6", "$uint % 6", "3"]), scope, is_uniform, 1)
        going_on = self.fill("$condition", inner, is_uniform)
        heads = [
            (f"for (; {counter} < {limit}; {counter}++)", ""),
            (f"for (; {counter} < {limit}; {counter}++)", ""),
            (f"while ({counter}++ < {limit} && {going_on})", ""),
            ("do", f" while (++{counter} < {limit});"),
        ]
        head, tail = self.random.choice(heads)
        # Work-items leave with different counts.
        after = [f"mix_in(hash, {counter});"] if self.chance(0.5) else []
        return [f"int {counter} = 0, {limit} = {bound};", *braced(head, body, tail), *after]

    def maze(self, scope):
        """Blocks that jump to each other, and so make loops with several entries."""
        if scope.repeats * 5 > MOST_REPEATS:
            return None
        inner, is_uniform = self.split(scope)
        fuel, labels = self.fresh("fuel"), [self.fresh("label") for _ in range(self.random.randint(2, 3))]
        gotos = [f"if ({fuel}-- > 0) goto {label};" for label in labels]
        inner = replace(inner.adding(jumps=gotos), repeats=scope.repeats * 5)

        def jump():
            return self.fill(f"if $condition {self.random.choice(gotos)}", scope, is_uniform)

        lines = [f"int {fuel} = 4;", jump()]
        for label in labels:
            lines += [*braced(f"{label}:", self.block(inner)), jump()]
        return lines

    def jump(self, scope):
        if not scope.jumps + scope.escapes:
            return None
        jump = self.random.choice(scope.jumps + scope.escapes)
        is_uniform = scope.is_convergent and jump not in scope.escapes
        head = self.fill(
            "if ($condition && $condition)" if "return" in jump else "if $condition", scope, is_uniform
        )
        return braced(head, [f"mix_in(hash, {next(self.numbers)});", jump])

    def barrier(self, scope):
        return scope.is_convergent and [BARRIER]

    def sharing(self, scope):
        """Between two barriers an array is written in one way that has no race, and not otherwise read."""
        if not (scope.is_convergent and scope.shared):
            return None
        name, type = self.random.choice(scope.shared)
        inner = replace(
            scope,
            places=tuple(place for place in scope.places if place.memory != name),
            shared=tuple(each for each in scope.shared if each[0] != name),
            jumps=(),
        )
        slot = self.random.choice(["me", "me", "size - 1 - me", "2 * me + 1", "(me + 3) % size", "size + me"])
        own = Place(type, f"{name}[{slot}]", is_writable=True, memory=name)
        ways = [
            (f"{own.template} = ${type};", [own]),
            (f"{own.template} = ${type};", [own]),
            (f"if (me == size / 3) {name}[$uint % size] = ${type};", []),
            (f"{{ int at = $uint % size; {name}[at] = ({type})({type.element})at; }}", []),
        ]
        if type in ("int", "uint"):
            ways += [
                (f"atomic_{self.random.choice(ATOMICS)}(&{name}[$uint % min(size, 9)], ${type});", [])
            ] * 3
        store, places = self.random.choice(ways)
        inner = inner.adding(stores=[store], places=places)
        more = braced("", self.block(inner)) if self.chance(0.5) else []
        return [BARRIER, self.fill(store, inner), *more, BARRIER]

    def tree(self, scope):
        if not (scope.is_convergent and scope.shared) or scope.repeats > 5:
            return None
        name, type = self.random.choice(scope.shared)
        step = f"{name}[me] = {name}[me] {'+' if type.is_float else '^'} {name}[me + gap];"
        head, guard = self.random.choice(
            [
                ("for (int gap = 1; gap < size; gap *= 2)", "me % (2 * gap) == 0"),
                ("for (int gap = size / 2; gap > 0; gap >>= 1)", "me < gap"),
            ]
        )
        return [BARRIER, *braced(head, [f"if ({guard}) {step}", BARRIER])]

    def collective(self, scope):
        if not scope.is_convergent or scope.escapes:
            return None
        type = self.random.choice(["int", "uint", "long", "ulong"])
        name = self.random.choice([*COLLECTIVES, "broadcast", "any", "all"])
        if name in ("any", "all"):
            call = self.fill(f"work_group_{name}(!$condition) != 0", scope)
        elif name == "broadcast":
            source = self.fill("$uint % get_local_size(0), $uint % get_local_size(1), 0", scope, True, 0)
            call = self.fill(f"work_group_broadcast(${type}, {source})", scope)
        else:
            # Signed sums must not overflow.
            value = f"${type} >> 14" if name.endswith("add") else f"${type}"
            call = self.fill(f"work_group_{name}({value})", scope)
        result = self.fresh("v")
        inner = scope.adding(places=[Place(Type(type), result, is_uniform="scan" not in name)])
        return [f"{type} {result} = {call};", f"mix_in(hash, {result});", *self.statement(inner)]

    def call(self, scope):
        """Writes a helper for this place."""
        inner, _ = self.split(scope)
        name, type = self.fresh(f"{self.name}_helper"), self.type()
        places = [place for place in scope.places if place.memory]
        places += [Place(type, "given", is_writable=True), Place(type, "(*result)", is_writable=True)]
        inner = replace(inner, places=tuple(places), counters=(), jumps=("return hash;",), escapes=())
        # A collective would wait for the work-items that the kernel has let go.
        kinds = self.kinds
        self.kinds = [kind for kind in kinds if kind != "collective" or not scope.escapes]
        body = ["IDS;", *self.block(replace(inner, repeats=scope.repeats * 2), 2), "return hash;"]
        self.kinds = kinds
        parameters = ", ".join([*self.ambient.values(), f"uint hash, {type} given, {type} *result"])
        prefix = self.random.choice(["", "static ", "__attribute__((noinline)) "])
        self.helpers += [*braced(f"{prefix}uint {name}({parameters})", body), ""]

        result = self.fresh("v")
        call = f"hash = {name}({', '.join(self.ambient)}, hash, ${type}, &{result});"
        lines = [
            f"{type} {result} = ${type};",
            *[call] * self.random.randint(1, 2),
            f"mix_in(hash, {result});",
        ]
        return [self.fill(line, scope) for line in lines]
