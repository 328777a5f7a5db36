"""Reads clang's AST of opencl-c.h, and writes a caller for each overload that clspv mode must lower."""

import re
import sys

# Each matches a name and the start of its parameter types.
LOWERED = r"""
    abs\(u | (half|native)_(recip|divide)\( | ((half|native)_)?(exp|log)10\( | (mad|mad24|mul24|fract)\(
    | (smooth)?step\([a-z]+,.*\d | cross\(\w+4 | read_image\w+\(.*sampler_t,\ int\d?\)
    | is((not)?equal|(greater|less)(equal)?|inf|nan)\( | (all|any|signbit|select|bitselect)\(
    | v(load|store) | barrier\( | ((read|write)_)?mem_fence\(
    | atom(ic)?_(inc|dec|cmpxchg|xchg|add|sub|min|max|and|or|xor)\(
"""

declared = re.findall(r"-FunctionDecl .* (\w+) '[^(']*\((.*?)\)'", sys.stdin.read())
declared = [(name, re.sub(r"__private(?! \w+ \*) ?", "", types)) for name, types in declared]
lowered = [(name, types) for name, types in declared if re.match(LOWERED, f"{name}({types})", re.VERBOSE)]
assert len(lowered) > 1000, f"only {len(lowered)} overloads"

print("#pragma OPENCL EXTENSION cl_khr_fp16 : enable")
for number, (name, types) in enumerate(lowered):
    parameters = {f"a{index}": type for index, type in enumerate(types.split(", "))}
    heading = ", ".join(f"{type} {parameter}" for parameter, type in parameters.items())
    print(f"void f{number}({heading}) {{ (void){name}({', '.join(parameters)}); }}")
