"""Compares the work-group functions of random kernels, bit for bit, with their work-items on coroutines."""

import argparse
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from kernel import Kernel

HERE = Path(__file__).parent
KERNELS_IN_A_FILE = 10
SECONDS_TO_COMPILE = 300
# Code that is widened and optimised for AVX-512, and then compiled for AVX2, which more machines can run.
AVX512_ON_AVX2 = "avx512-ir"
QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]


class Failure(Exception):
    """A whole file could not be built or run."""


@dataclass
class Configuration:
    level: str
    march: str
    lanes: str

    def __str__(self):
        return f"--level {self.level} --march {self.march} --lanes {self.lanes}"


def execute(what, command, **more):
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS_TO_COMPILE, **more)
    except subprocess.TimeoutExpired:
        raise Failure(f"{what} did not finish") from None
    if done.returncode:
        raise Failure(f"{what} failed: {done.stderr[:1000]}")
    return done.stdout


def clang(march):
    # conda-forge's clang would otherwise look for the C library in a folder of its own.
    target = (
        ["--target=aarch64-linux-gnu", "-Xclang", "-cl-ext=+all"]
        if march == "aarch64"
        else [f"-march={'haswell' if march == AVX512_ON_AVX2 else march}"]
    )
    return ["clang", "--sysroot=/", *target, "-w", "-fno-crash-diagnostics"]


def source_of(kernels):
    return "\n".join([(HERE / "prelude.h").read_text(), *(kernel.source for kernel in kernels)])


def differences(kernels, configuration, options, drivers):
    """What driver.c prints."""
    with tempfile.TemporaryDirectory() as name:
        folder, march = Path(name), configuration.march
        (folder / "kernels.cl").write_text(source_of(kernels))
        lanes = "" if configuration.lanes == "auto" else f"[ocl-workgroups]\nlanes = {configuration.lanes}\n"
        (folder / "passes.toml").write_text(lanes)
        switch = {"OCL_PASSES_WORKGROUPS": "1", "OCL_PASSES_CONFIG": str(folder / "passes.toml")}

        command = [*clang(march), f"-fpass-plugin={options.plugin}", "-cl-std=CL2.0", "-ffp-contract=off"]
        source, link = folder / "kernels.cl", ["-fPIC", "-shared", "-Wl,-Bsymbolic", "-lm", "-o"]
        reference, tested = folder / "reference.so", folder / "tested.so"
        execute("the reference's build", [*command, source, *link, reference, "-O0", "-DREFERENCE"])
        command.append(f"-O{configuration.level}")
        if march == AVX512_ON_AVX2:
            to_text = [*command, "-march=skylake-avx512", "-fPIC", "-S", "-emit-llvm", source, "-o", "-"]
            text = execute("the build", to_text, env=os.environ | switch)
            source, command = folder / "kernels.ll", [*clang(march), "-O1", "-Xclang", "-disable-llvm-passes"]
            source.write_text(re.sub(r'"target-(cpu|features)"="[^"]*"', "", text))
        execute("the build", [*command, source, *link, tested, "-Wl,--no-undefined"], env=os.environ | switch)
        launches = "".join(line for kernel in kernels for line in kernel.describe_launches())
        emulator = QEMU if march == "aarch64" else []
        return execute(
            "the driver", [*emulator, drivers / march, reference, tested], input=launches
        ).splitlines()


def failures(kernels, *setting):
    """Pairs of a kernel and what is wrong with it."""
    try:
        lines = differences(kernels, *setting)
    except Failure as failure:
        alone = (
            [pair for kernel in kernels for pair in failures([kernel], *setting)] if len(kernels) > 1 else []
        )
        return alone or [(kernels[0], f"in a file of {len(kernels)}, {failure}")]
    # A kernel's line comes after whatever its crash printed.
    found, said = {}, []
    for line in lines:
        said.append(line)
        if kernel := next((each for each in kernels if line.startswith(f"{each.name} ")), None):
            found[kernel], said = "\n  ".join(said), []
    return list(found.items())


def parse_options():
    parser = argparse.ArgumentParser(prog="scripts/workgroups [MAJOR]", description=__doc__)
    parser.add_argument(
        "--seed", type=int, default=random.randrange(10**9), help="of the first kernel; default: a fresh one"
    )
    parser.add_argument("--count", type=int, default=1000, help="how many kernels; default: 1000")
    lists = parser.add_argument_group("lists", "Separated by commas. Each file of kernels takes one of each.")
    for name, default, meaning in (
        ("level", "2,2,3,2,1,2,0", "of optimisation"),
        ("march", f"native,haswell,x86-64,{AVX512_ON_AVX2}", "CPUs, or aarch64 for QEMU"),
        ("lanes", "auto,16,4,auto,8,32,auto,1,64,2", "work-items in a batch"),
    ):
        lists.add_argument(
            f"--{name}",
            type=lambda text: text.split(","),
            default=default,
            help=f"{meaning}; default: {default}",
        )
    parser.add_argument(
        "--keep", type=Path, default=Path("target/workgroups"), help="where failing kernels are left"
    )
    parser.add_argument("--plugin", required=True, help=argparse.SUPPRESS)
    return parser.parse_args()


def main():
    options = parse_options()
    seeds = range(options.seed, options.seed + options.count)
    print(f"--seed {options.seed} --count {options.count}", flush=True)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with tempfile.TemporaryDirectory() as drivers, ThreadPoolExecutor(os.cpu_count()) as pool:
        for march in set(options.march):
            sources = [HERE / "driver.c", HERE.parent / "launch.c"]
            subprocess.run(
                [*clang(march), "-O1", "-rdynamic", "-pthread", *sources, "-o", f"{drivers}/{march}"],
                check=True,
            )

        def count_failures(number):
            kernels = [Kernel(seed) for seed in seeds[number * KERNELS_IN_A_FILE :][:KERNELS_IN_A_FILE]]
            lists = options.level, options.march, options.lanes
            configuration = Configuration(*(each[number % len(each)] for each in lists))
            found = failures(kernels, configuration, options, Path(drivers))
            for kernel, fault in found:
                options.keep.mkdir(parents=True, exist_ok=True)
                source = options.keep / f"{kernel.name}.cl"
                source.write_text(source_of([kernel]))
                print(
                    f"FAIL --seed {kernel.seed} --count 1 {configuration}\n  {source}\n  {fault}", flush=True
                )
            return len(found)

        failed = sum(pool.map(count_failures, range(len(seeds[::KERNELS_IN_A_FILE]))))
    print(f"{options.count - failed} of {options.count} kernels passed")
    return failed > 0


if __name__ == "__main__":
    sys.exit(main())
