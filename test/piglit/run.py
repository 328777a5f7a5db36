"""Compiles piglit's OpenCL program tests with the plugin, runs them, and checks their results."""

import argparse
import ctypes
import faulthandler
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from pathlib import Path

import tomllib
from program import Program, number

HERE = Path(__file__).parent
ERRATA = tomllib.loads((HERE / "errata.toml").read_text())
# That of `long16`.
ALIGNMENT = 128
FILLER = b"\xa5"


def entry_point(position, test):
    """A buffer is passed as an integer, which converts to a pointer in whatever address space."""
    arguments = ", ".join(
        f"arguments[{each.index}]" if each.is_buffer else f"*(global {each.type} *)arguments[{each.index}]"
        for each in test.arguments()
    )
    return (
        f"void entry{position}(global ulong *arguments) {{ {test.settings['kernel_name']}({arguments}); }}\n"
    )


def build(program, options, library):
    text = f'#include "{program.source.name}"\n'
    text += "".join(entry_point(position, test) for position, test in enumerate(program.tests))
    standard = "CL2.0" if program.settings.get("clc_version_min") == "20" else "CL1.2"
    command = ["clang", "-O2", f"-fpass-plugin={options.plugin}", f"-cl-std={standard}"]
    command += [
        *program.settings.get("build_options", "").split(),
        *options.flag,
        "-I",
        program.source.parent,
    ]
    command += [
        "-w",
        "-Wno-int-conversion",
        "-Wno-incompatible-pointer-types",
        "-fPIC",
        "-shared",
        "-Wl,--no-undefined,-Bsymbolic",
        "-o",
        library,
    ]
    command += ["-x", "cl", "-", "-x", "none", options.runtime, "-lm"]
    if subprocess.run(command, input=text, text=True).returncode:
        sys.exit("it does not compile")


def allocate(data):
    storage = ctypes.create_string_buffer(len(data) + ALIGNMENT)
    memory = (ctypes.c_char * len(data)).from_buffer(storage, -ctypes.addressof(storage) % ALIGNMENT)
    memory.raw = data
    return memory


def execute(runtime, entry, test):
    """The memory of each argument after the run."""
    memory = [
        allocate(
            each.layout.pack(*each.values)
            if each in test.inputs and each.values
            else FILLER * each.layout.size
        )
        for each in test.arguments()
    ]
    addresses = (ctypes.c_void_p * len(memory))(*map(ctypes.addressof, memory))
    runtime.enqueue(entry, addresses, (ctypes.c_size_t * 10)(*test.range()))
    return memory


def operands(test, output, position):
    """What a test that works lane by lane computes an element from."""
    return [
        each.values[position * len(each.values) // len(output.values)] for each in test.inputs if each.values
    ]


def check(name, options):
    """Prints what is wrong with one file, which runs in this process, and returns whether anything is."""
    program = Program.read(options.piglit / name)
    errata = [erratum for erratum in ERRATA["wrong"] if fnmatch(name, erratum["file"])]
    unused, failures = list(errata), []
    with tempfile.TemporaryDirectory() as folder:
        build(program, options, f"{folder}/kernel.so")
        runtime, library = ctypes.CDLL(options.runtime), ctypes.CDLL(f"{folder}/kernel.so")
    for position, test in enumerate(program.tests):
        if right_size := ERRATA["global_size"].get(test.settings["kernel_name"]):
            test.settings["global_size"] = right_size
        title, memory = test.settings.get("name"), execute(runtime, library[f"entry{position}"], test)
        for output in (output for output in test.outputs if output.values):
            for index, got in enumerate(output.layout.unpack(memory[output.index].raw)):
                expected, given = output.values[index], operands(test, output, index)
                for erratum in (
                    each for each in errata if each.get("test") in (None, title) and output.index == 0
                ):
                    if repr(given) == repr([number(word, output.scalar) for word in erratum["operands"]]):
                        expected = number(erratum["right"], output.scalar)
                        unused = [other for other in unused if other is not erratum]
                if not output.accepts(got, expected):
                    failures.append(f"{title}: [{index}] is {got}, not {expected}, for {given}")
    failures += [f"nothing has this erratum: {erratum}" for erratum in unused]
    print("\n".join(failures[:5]))
    return bool(failures)


def select(options):
    paths = (path for path in options.piglit.rglob("*") if path.suffix in (".cl", ".program_test"))
    names = sorted(
        str(path.relative_to(options.piglit)) for path in paths if path.name not in ERRATA["unsupported"]
    )
    names = [name for name in names if not options.filter or any(part in name for part in options.filter)]
    if not names:
        sys.exit("no test has such a name")
    return random.Random(options.seed).sample(names, min(len(names), options.sample or len(names)))


def main():
    parser = argparse.ArgumentParser(prog="scripts/piglit [MAJOR]", description=__doc__)
    parser.add_argument("filter", nargs="*", help="part of a file's path")
    parser.add_argument("--sample", type=int, help="run only this many files")
    parser.add_argument("--seed", type=int, default=0, help="picks another sample")
    parser.add_argument(
        "--flag", action="append", default=[], help="one more for clang, as --flag=-march=native"
    )
    parser.add_argument("--piglit", type=Path, required=True, help=argparse.SUPPRESS)
    for internal in "--plugin", "--runtime", "--child":
        parser.add_argument(internal, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        faulthandler.enable()
        return check(options.child, options)

    names = select(options)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        runtime = f"{folder}/runtime.so"
        subprocess.run(["clang", "-O2", "-fPIC", "-shared", HERE / "runtime.c", "-o", runtime], check=True)

        def passes(name):
            """A process for each file, because a kernel can crash."""
            command = [sys.executable, "-B", *sys.argv, "--runtime", runtime, "--child", name]
            child = subprocess.run(command, capture_output=True, text=True, timeout=300)
            if child.returncode:
                print(f"FAIL {name}\n{(child.stdout + child.stderr)[:2000]}", flush=True)
            return child.returncode == 0

        passed = sum(pool.map(passes, names))
    print(f"{passed} of {len(names)} files passed")
    return passed < len(names)


sys.exit(main())
