"""usage: random_pair.py SEED PROGRAM LIBRARY

Writes two modules that share a pool of names. Their functions call each other directly, through
tables and through aliases, and stir shared and private variables into a printed result.
"""

import random
import sys

rng = random.Random(int(sys.argv[1]))
FUNCTIONS = [f"f{number}" for number in range(30)]
VARIABLES = [f"v{number}" for number in range(8)]


def choose_linkages(name):
    """How the program and the library define a name, if they do. Each side must be able to see one."""
    options = [(None, ""), (None, ""), (None, "linkonce_odr"), ("", None), ("", "weak"), ("internal", "")]
    return rng.choice([*options, ("", "internal"), ("internal", "internal")])


def function(name, linkage, aliases):
    lines = [f"define {linkage} i32 @{name}(i32 %fuel) {{", "%stop = icmp eq i32 %fuel, 0"]
    lines += ["br i1 %stop, label %out, label %go", "out:", f"ret i32 {rng.getrandbits(30)}", "go:"]
    variable = rng.choice(VARIABLES)
    lines += ["%less = sub i32 %fuel, 1", f"%old = load i32, ptr @{variable}"]
    lines += [f"%a = call i32 @{rng.choice(FUNCTIONS + aliases)}(i32 %less)"]
    lines += [f"%f = load ptr, ptr @table.{name}", "%b = call i32 %f(i32 %less)"]
    lines += [f"%c = mul i32 %a, {rng.getrandbits(30) | 1}", "%d = xor i32 %b, %old", "%e = add i32 %c, %d"]
    lines += [f"store i32 %e, ptr @{variable}", "ret i32 %e", "}"]
    return [*lines, f"@table.{name} = private constant ptr @{rng.choice(FUNCTIONS)}"]


def module(side, linkages, aliases):
    lines = []
    for name in VARIABLES:
        linkage = linkages[name][side]
        value = "external global i32" if linkage is None else f"{linkage} global i32 {rng.getrandbits(30)}"
        lines.append(f"@{name} = {value}")
    for name in FUNCTIONS:
        linkage = linkages[name][side]
        lines += [f"declare i32 @{name}(i32)"] if linkage is None else function(name, linkage, aliases)
    return lines


linkages = {name: choose_linkages(name) for name in FUNCTIONS + VARIABLES}
targets = [name for name in FUNCTIONS if linkages[name] == (None, "")][:3]
aliases = [f"alias.{name}" for name in targets]

program = module(0, linkages, aliases) + [f"declare i32 @{alias}(i32)" for alias in aliases]
program += [
    '@format = private constant [4 x i8] c"%u\\0A\\00"',
    "declare i32 @printf(ptr, ...)",
    "define i32 @main() {",
]
for step, name in enumerate(rng.sample(FUNCTIONS, 4)):
    program += [
        f"%r{step} = call i32 @{name}(i32 7)",
        f"call i32 (ptr, ...) @printf(ptr @format, i32 %r{step})",
    ]
program += ["ret i32 0", "}"]
library = module(1, linkages, aliases) + [f"@alias.{name} = alias i32 (i32), ptr @{name}" for name in targets]

for path, lines in zip(sys.argv[2:], (program, library), strict=True):
    with open(path, "w") as file:
        file.write("\n".join(lines))
