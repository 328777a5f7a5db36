"""The programs that run on a device, and the verdict on their results.

scripts/conformance and scripts/piglit write each program as a JSON file:

    name, source, flags   for clang
    extensions            those that the device must have
    is_separable          whether -DOMIT_<n> takes the code of launch n out of the source
    launches              each with a name, a kernel, a range and arguments
      range               the dimensions, then three global sizes, three local sizes and three offsets
      printed             if present, what the kernel prints
      arguments
        type              "buffer", or the type of a value. scripts/gpu marks some buffers as "local"
        bytes             what it holds at the start, in hexadecimal
        element_size      in bytes
        allowed           empty for an input. Otherwise, for each element of a result: its bits,
                          a list of inclusive ranges of bits, or null for anything
"""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
SCRIPTS = HERE.parent.parent / "scripts"
UNSIGNED = {1: "B", 2: "H", 4: "I", 8: "Q"}
PORTABLE_SUITES = ["conformance", "piglit", "regressions"]


def add_options(parser, suites=PORTABLE_SUITES):
    parser.set_defaults(suites=suites)
    parser.add_argument("filter", nargs="*", help="as for the script of the suite that --suite names")
    parser.add_argument("--suite", choices=suites, help="only this one")
    parser.add_argument("--cases", metavar="N", help="only about N widths of each builtin and element type")
    parser.add_argument("--files", metavar="N", help="only N of piglit's files")
    parser.add_argument("--values", metavar="N", default="128", help="random operands per case")
    parser.add_argument("--seed", metavar="N", default="0", help="picks another sample")


def export(options, folder):
    """Writes the programs that the options select, and returns their paths."""
    if options.filter and not options.suite:
        sys.exit("a filter needs --suite")
    cases = ["--sample", options.cases] if options.cases else []
    files = ["--sample", options.files] if options.files else []
    suites = {
        "conformance": [SCRIPTS / "conformance", options.major, "--values", options.values, *cases],
        "piglit": [SCRIPTS / "piglit", options.major, *files],
        "regressions": [SCRIPTS / "piglit", options.major, "--piglit", HERE / "Inputs"],
        "runtime": [sys.executable, "-B", HERE.parent / "gpu/Inputs/export.py"],
    }
    for name in [options.suite] if options.suite else options.suites:
        command = [*suites[name], "--export", folder, "--seed", options.seed, *options.filter]
        if subprocess.run(command).returncode:
            sys.exit(1)
    return sorted(folder.glob("*.json"))


def compiler_arguments(program, positions):
    """What tells clang to compile the code for the launches at these positions."""
    omitted = set(range(len(program["launches"]))) - set(positions) if program["is_separable"] else []
    return ["-w", *program["flags"], *(f"-DOMIT_{each}" for each in omitted), "-x", "cl", program["source"]]


def elements(argument, data):
    return memoryview(data).cast(UNSIGNED[argument["element_size"]])


def wrong_elements(launch, results):
    """The argument, position and bits of each, given the bytes of every argument after the launch."""
    wrong = []
    for index, argument in enumerate(launch["arguments"]):
        got = elements(argument, results[index])
        for position, allowed in enumerate(argument["allowed"]):
            bits = got[position]
            if allowed is None or allowed == bits:
                continue
            if isinstance(allowed, int) or not any(low <= bits <= high for low, high in allowed):
                wrong.append((index, position, bits))
    return wrong


def describe(launch, wrong):
    """The first wrong element, with its operands if the kernel works lane by lane."""
    index, position, bits = wrong[0]
    allowances = launch["arguments"][index]["allowed"]
    allowed = allowances[position]
    ranges = [[allowed, allowed]] if isinstance(allowed, int) else allowed
    expected = " or ".join(f"{low:#x}" if low == high else f"{low:#x}..{high:#x}" for low, high in ranges)
    operands = []
    for argument in launch["arguments"]:
        values = elements(argument, bytes.fromhex(argument["bytes"]))
        if not argument["allowed"] and len(values) > 1:
            operands.append(f"{values[position * len(values) // len(allowances)]:#x}")
    place = f"[{position}] of argument {index}"
    return f"{len(wrong)} wrong; {place} is {bits:#x}, not {expected}, for {', '.join(operands)}"
