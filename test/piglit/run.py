"""Compiles piglit's OpenCL program tests with the plugin, runs them, and checks their results."""

import argparse
import ctypes
import faulthandler
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import export
import gpu_model
import interface
from catalogue import read_corrected, select

HERE = Path(__file__).parent
LAUNCHER = HERE.parent / "workgroups/Inputs/launch.c"
TO_SPIRV = HERE / "../../scripts/through-spirv"
# That of `long16`.
ALIGNMENT = 128
# Follows each argument, and must not change.
GUARD = bytes(range(256)) * 4


def entry_point(position, test, is_kernel):
    """A buffer is passed as an integer, which converts to a pointer in whatever address space."""
    arguments = ", ".join(
        f"arguments[{each.index}]" if each.is_buffer else f"*(global {each.type} *)arguments[{each.index}]"
        for each in test.arguments()
    )
    # The model of a GPU passes two pointers.
    head = (
        "kernel void entry{}(global ulong *arguments, global ulong *unused)"
        if is_kernel
        else "void entry{}(global ulong *arguments)"
    )
    return f"{head.format(position)} {{ {test.settings['kernel_name']}({arguments}); }}\n"


def source_and_flags(program, options):
    text = f'#include "{program.source.name}"\n'
    if not options.workgroups:
        text += "".join(entry_point(*numbered, bool(options.gpu)) for numbered in enumerate(program.tests))
    return text, [*program.flags(), "-I", program.source.parent, "-w", "-Wno-int-conversion"]


def build(program, options, library):
    text, flags = source_and_flags(program, options)
    inputs = ["-x", "cl", "-"]
    if options.through_spirv:
        levels = [flag for flag in options.flag if flag.startswith("-O")]
        translate = [TO_SPIRV, f"{library}.bc", "-O2", *flags, *levels, *inputs]
        if subprocess.run(translate, input=text, text=True).returncode:
            sys.exit("it does not translate to SPIR-V")
        inputs = [f"{library}.bc"]
    command = ["clang", "-O2", f"-fpass-plugin={options.plugin}", *flags, *options.flag]
    command += ["-fPIC", "-shared", "-Wl,--no-undefined,-Bsymbolic", "-o", library]
    # Work-group functions must link without a runtime.
    command += [*inputs, "-x", "none", *([] if options.workgroups else [options.runtime]), "-lm"]
    environment = os.environ | ({"OCL_PASSES_WORKGROUPS": "1"} if options.workgroups else {})
    if subprocess.run(command, input=text, text=True, env=environment).returncode:
        sys.exit("it does not compile")


def allocate(data):
    storage = ctypes.create_string_buffer(ALIGNMENT + len(data) + len(GUARD))
    memory = (ctypes.c_char * len(data)).from_buffer(storage, -ctypes.addressof(storage) % ALIGNMENT)
    ctypes.memmove(memory, data + GUARD, len(data) + len(GUARD))
    return memory


def is_overrun(memory):
    return ctypes.string_at(ctypes.addressof(memory) + len(memory), len(GUARD)) != GUARD


def enqueue(runtime, entry, test, memory):
    addresses = (ctypes.c_void_p * len(memory))(*map(ctypes.addressof, memory))
    runtime.enqueue(entry, addresses, (ctypes.c_size_t * 10)(*test.range()))


def check(name, options):
    """Prints what is wrong with one file, which runs in this process, and returns whether anything is."""
    program, failures = read_corrected(options.piglit, name), []
    with tempfile.TemporaryDirectory() as folder:
        if options.gpu:
            gpu = gpu_model.build(*source_and_flags(program, options), options, f"{folder}/kernel")
        else:
            build(program, options, f"{folder}/kernel.so")
            runtime, library = ctypes.CDLL(options.runtime), ctypes.CDLL(f"{folder}/kernel.so")
    for position, test in enumerate(program.tests):
        title = test.settings.get("name")
        spare = bytes(test.settings["overrun"])
        memory = [allocate(test.initial_bytes(each) + spare) for each in test.arguments()]
        if options.gpu:
            gpu_model.launch(gpu, f"entry{position}", test, memory)
        elif options.workgroups:
            interface.launch(runtime, library, test, memory, options.seed + position)
        else:
            enqueue(runtime, library[f"entry{position}"], test, memory)
        if any(map(is_overrun, memory)):
            failures.append(f"{title}: {test.settings['kernel_name']} stores past the end of a buffer")
        for output in (output for output in test.outputs if output.values):
            for index, got in enumerate(output.layout.unpack_from(memory[output.index].raw)):
                expected = output.values[index]
                if not output.accepts(got, expected):
                    given = test.operands(output, index)
                    failures.append(f"{title}: [{index}] is {got}, not {expected}, for {given}")
    print("\n".join(failures[:5]))
    return bool(failures)


def main():
    parser = argparse.ArgumentParser(prog="scripts/piglit [MAJOR]", description=__doc__)
    parser.add_argument("filter", nargs="*", help="part of a file's path")
    parser.add_argument("--sample", type=int, help="run only this many files")
    parser.add_argument("--seed", type=int, default=0, help="picks another sample")
    parser.add_argument(
        "--flag", action="append", default=[], help="one more for clang, as --flag=-march=native"
    )
    parser.add_argument(
        "--export", type=Path, help="run nothing, and write the tests there for scripts/spirv and scripts/gpu"
    )
    parser.add_argument(
        "--workgroups", action="store_true", help="run work-group functions, not work-items on coroutines"
    )
    parser.add_argument(
        "--through-spirv", action="store_true", help="give the plugin SPIR-V-friendly IR, not source"
    )
    parser.add_argument("--gpu", choices=gpu_model.TARGETS, help="run on the model of that GPU's launch")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="how many files run at a time")
    parser.add_argument(
        "--piglit", type=Path, required=True, metavar="FOLDER", help="other programs in piglit's format"
    )
    for internal in "--plugin", "--runtime", "--child":
        parser.add_argument(internal, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        faulthandler.enable()
        return check(options.child, options)

    names = select(options.piglit, options.filter, options.sample, options.seed, options.workgroups)
    if options.export:
        for name in names:
            export.write(read_corrected(options.piglit, name), name, options.export)
        return 0
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(options.jobs) as pool:
        runtime = f"{folder}/runtime.so"
        source = LAUNCHER if options.workgroups else HERE / "runtime.c"
        subprocess.run(["clang", "-O2", "-fPIC", "-shared", "-pthread", source, "-o", runtime], check=True)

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
