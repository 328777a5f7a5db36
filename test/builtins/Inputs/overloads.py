"""Calls every overload in clang's opencl-c.h, and checks what is left against the table in the docs.

Then compiles one in every --stride of the calls, through the default pipeline and the back end.
"""

import argparse
import random
import re
import subprocess
import sys
from fnmatch import fnmatchcase
from pathlib import Path

DOCS = Path(__file__).resolve().parents[3] / "docs" / "replace-opencl-builtin.md"

NOT_OURS = re.compile(
    r"get_(?!fence)|(sub|work)_group_|barrier|(read|write)_image|clock_read|ndrange|printf|enqueue_|is_valid"
    r"|(retain|release|create_user|set_user|capture)_event|arm_|intel_"
)

# The header turns these on only for SPIR.
EXTENSIONS = [
    "cl_khr_extended_bit_ops",
    "cl_ext_float_atomics",
    "__opencl_c_integer_dot_product_input_4x8bit",
    "__opencl_c_integer_dot_product_input_4x8bit_packed",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_atomic_order_seq_cst",
    *(f"__opencl_c_ext_fp16_{space}_atomic_load_store" for space in ("global", "local")),
    *(
        f"__opencl_c_ext_fp{bits}_{space}_atomic_{operation}"
        for bits in (16, 32, 64)
        for space in ("global", "local")
        for operation in ("add", "min_max")
    ),
]
PRAGMAS = "".join(
    f"#pragma OPENCL EXTENSION cl_khr_{name} : enable\n"
    for name in ("fp16", "fp64", "int64_base_atomics", "int64_extended_atomics")
)
ENUMERATORS = {"memory_order": [0, 2, 3, 4, 5], "memory_scope": [0, 1, 2, 3, 4]}

# Integers and vectors of odd sizes.
NOT_IN_SPIRV = re.compile(r"(?<![\w.%@-])i(?!(1|8|16|32|64)\b)\d+\b(?!:)|<(?!(2|3|4|8|16) )\d+ x \w+>")


def run(*command, text=""):
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command[0]} {' '.join(command[1:5])} ... failed:\n{done.stderr[:3000]}")
    return done.stdout


def overloads(header, excluded=NOT_OURS):
    """Each overload's result, name and parameter types."""
    header = re.sub(r"^#.*", "", header, flags=re.MULTILINE)
    for statement in header.split(";"):
        if "overloadable" in statement and "deprecated" not in statement:
            plain = " ".join(re.sub(r"__attribute__\(\(\w+\)\)", " ", statement).split())
            result, name, parameters = re.fullmatch(r"(.*?)(\w+) ?\((.*)\)", plain).groups()
            if not excluded.match(name):
                unnamed = (re.sub(r"(?<=[* ])\w+$", "", each.strip()) for each in parameters.split(","))
                yield result, name, [each.strip() for each in unnamed if each != "void"]


def caller(number, result, name, types, rng):
    # Even without the plugin, LLVM 18's NVPTX back end fails on a parameter or result of two bytes.
    def is_indirect(ty):
        return ty.strip().endswith("char2")

    def argument(index, ty):
        if ty in ENUMERATORS and rng.random() < 0.8:
            return f"({ty}){rng.choice(ENUMERATORS[ty])}"
        return f"{'*' * is_indirect(ty)}a{index}"

    parameters = ", ".join(f"{ty} {'*' * is_indirect(ty)}a{index}" for index, ty in enumerate(types))
    call = f"{name}({', '.join(argument(index, ty) for index, ty in enumerate(types))})"
    if is_indirect(result):
        return f"void call{number}({result} *out, {parameters}) {{ *out = {call}; }}\n"
    return f"{result} call{number}({parameters}) {{ return {call}; }}\n"


def source_name(symbol):
    length = re.match(r"_Z(\d+)", symbol)
    return symbol[length.end() :][: int(length[1])]


def check_table(column, names, left):
    rows = [line.strip("| ").split(" | ") for line in DOCS.read_text().splitlines() if line.startswith("| ")]
    heading = next(row for row in rows if row[0] == "Family")
    for row in (row for row in rows if len(row) == len(heading) and row is not heading):
        patterns = re.findall(r"`(.*?)`", row[1]) or ["*"]
        members = {name for name in names if any(fnmatchcase(name, pattern) for pattern in patterns)}
        names = names - members
        remaining = [symbol for symbol in left if source_name(symbol) in members]
        if members and row[heading.index(column)] != ("some" if remaining else "all"):
            sys.exit(f"{DOCS.name} is wrong about {row[0]} on {column}; these are left: {remaining[:20]}")
    assert not names, f"in no family: {names}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plugin", required=True)
    parser.add_argument("--stride", type=int, required=True)
    parser.add_argument("--output", required=True, help="the object or assembly file")
    parser.add_argument("--column", required=True, help="the target's column in the table")
    options, flags = parser.parse_known_args()
    clang = ["clang", "-x", "cl", *flags, "-w", "-cl-no-stdinc", "-include", "opencl-c.h", "-nogpulib"]
    clang += ["-Xclang", "-cl-ext=+all", *(f"-D{name}=1" for name in EXTENSIONS), "-"]

    rng = random.Random(" ".join(flags))
    found = list(overloads(run(*clang, "-E", "-P")))
    assert len(found) >= 10_000, f"only {len(found)} overloads"
    callers = [caller(number, *overload, rng) for number, overload in enumerate(found)]
    module = f"{options.output}.bc"
    run(*clang, "-O0", "-c", "-emit-llvm", "-o", module, text=PRAGMAS + "".join(callers))
    run("opt", f"-load-pass-plugin={options.plugin}", "-passes=replace-opencl-builtin", module, "-o", module)
    undefined = run("llvm-nm", "--undefined-only", "--just-symbol-name", module).split()
    left = [symbol for symbol in undefined if symbol.startswith("_Z")]
    check_table(options.column, {name for _, name, _ in found}, left)

    # And LLVM 21's fails on a call that gives four or more floats, as those that stay for libclc do.
    if options.column == "NVPTX" and "version 21." in run("llc", "--version"):
        kept = set(map(source_name, left))
        callers = [
            text
            for text, (result, name, _) in zip(callers, found, strict=True)
            if not (name in kept and re.search(r"float(4|8|16)", result))
        ]
    sample = PRAGMAS + "".join(rng.sample(callers, len(callers) // options.stride))
    for level in "-O0", "-O2":
        ir = run(*clang, level, f"-fpass-plugin={options.plugin}", "-S", "-emit-llvm", "-o", "-", text=sample)
        if options.column == "SPIR" and (illegal := NOT_IN_SPIRV.search(ir)):
            sys.exit(f"at {level}, the IR has {illegal[0]}")
        if "--target=spir" in flags:
            run("opt", "-passes=verify", "-disable-output", text=ir)
            continue
        kind = "asm" if options.column == "NVPTX" else "obj"
        run("llc", level, f"-filetype={kind}", "-o", options.output, text=ir)
        if "--target=spirv64" in flags:
            run("spirv-val", options.output)
    print(f"{len(found)} overloads, {len(left)} left")


if __name__ == "__main__":
    main()
