"""usage: random_calls.py PLUGIN SOURCE_FOLDER

Calls each name of the plugin's tables with random operands. Each call must be refused with a reason, or become
valid IR with no SPIR-V name left.
"""

import os
import random
import re
import subprocess
import sys
from pathlib import Path

TYPES = ["i1", "i8", "i32", "i64", "i128", "float", "double", "half", "ptr addrspace(1)", "{i32, i32}"]
TYPES += ["<2 x i32>", "<4 x i32>", "<3 x float>", "<4 x float>", "<8 x float>", "<5 x i8>", "<4 x i1>"]
PARAMETERS = ["", "", "Dv2_f", "iPU3AS3fPU3AS1Kfmm9ocl_event", "14ocl_image2d_rw", "mPKfi"]


def opcodes(folder):
    text = "".join(path.read_text() for path in sorted(folder.glob("*.rs")))
    rows = re.findall(r'Row::\w+\(\s*"([^"]+)"', text)
    others = "ocl_pow ocl_native_divide ocl_ldexp BuiltInGlobalSize BuiltInSubgroupEqMask SampledImage"
    return " ".join([*rows, others]).split()


def function(number, opcode, rng):
    # Few types in one call, so that many calls are valid.
    usual = rng.choice(TYPES)
    types = [
        rng.choice([usual] * 4 + ["i32", rng.choice(TYPES)])
        for _ in range(rng.choice([0, 1, 1, 2, 2, 3, 3, 4, 6]))
    ]
    if types and opcode.startswith(("Atomic", "Image", "Generic")):
        types[0] = "ptr addrspace(1)"
    operands = [f"{ty} {rng.randrange(4) if ty == 'i32' else f'%{index}'}" for index, ty in enumerate(types)]
    if types and opcode.startswith("Group"):
        types[0], operands[0] = "i32", "i32 3"
    result, name = rng.choice([usual] * 3 + ["void", "i1", rng.choice(TYPES)]), f"__spirv_{opcode}"
    symbol = f"@_Z{len(name)}{name}{rng.choice(PARAMETERS)}.{number}"
    return f"""declare spir_func {result} {symbol}({", ".join(types)})
define spir_func {result} @caller{number}({", ".join(types)}) {{
  {"" if result == "void" else "%result = "}call spir_func {result} {symbol}({", ".join(operands)})
  ret {result} {"" if result == "void" else "%result"}
}}
"""


def main():
    rng, names = random.Random(int(os.environ["OCL_TEST_SEED"])), opcodes(Path(sys.argv[2]))
    assert len(names) > 200
    functions = {number: function(number, name, rng) for number, name in enumerate(names * 20)}
    command = [
        "opt",
        f"-load-pass-plugin={sys.argv[1]}",
        "-passes=replace-opencl-builtin",
        "-mtriple=x86_64",
        "-S",
    ]
    while True:
        done = subprocess.run(command, input="".join(functions.values()), capture_output=True, text=True)
        if done.returncode == 0:
            break
        refused = re.findall(
            r"cannot lower __spirv_.*, called by caller(\d+): \S", done.stderr.replace("_Z", "__spirv_")
        )
        assert refused and "internal error" not in done.stderr, done.stderr[:2000]
        for number in refused:
            del functions[int(number)]
    assert len(functions) > len(names) / 2, f"only {len(functions)} calls are valid"
    assert "__spirv_" not in done.stdout


main()
