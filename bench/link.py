"""What `pocl-link` adds to a process, beside what `llvm-link --only-needed` adds."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .measure import Command, Setup, added, interleaved, peak_mebibytes, print_table, run

ROOT = Path(__file__).parent.parent
# `llvm-link` cannot find PoCL's `_cl_` functions, so its copy of a kernel is compiled to call them.
POCL_RENAMES = ["-cl-no-stdinc", "-include", "/usr/share/pocl/include/_builtin_renames.h", "-include", "opencl-c.h"]


@dataclass(frozen=True)
class Library:
    name: str
    path: str
    flags: Sequence[str]
    peer_flags: Sequence[str] = ()


POCL = Library("PoCL", "/usr/share/pocl/kernel-x86_64-pc-linux-gnu-avx2.bc", ["-march=haswell"], POCL_RENAMES)
LIBCLC = Library("libclc", "/usr/lib/clc/nvptx64--nvidiacl.bc", ["--target=nvptx64--nvidiacl"])

HEADER = ["Kernel", "Library", "llvm-link", "Warm", "Faster by", "Cold", "Cold ratio", "llvm-link memory", "Memory"]


def undefined_names(module: Path) -> set[str]:
    return set(re.findall(r"U (\S+)", run(["llvm-nm", module])))


def compare(setup: Setup, source: Path, library: Library, rounds: int) -> list[str]:
    kernel, peer_kernel, ours_out, peer_out = (setup.scratch / f"{name}.bc" for name in "abcd")
    front_end = ["clang", "-O2", "-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm", *library.flags, str(source)]
    run([*front_end, "-o", kernel])
    run([*front_end, *library.peer_flags, "-o", peer_kernel])

    opt = ["opt", "-disable-verify", str(kernel), "-o", str(ours_out)]
    link = [*opt, f"-load-pass-plugin={setup.plugin}", f"-passes=pocl-link<lib={library.path};allow-undefined=__nv_*>"]
    llvm_link = ["llvm-link", "-disable-verify", "--suppress-warnings", str(peer_kernel), "-o", str(peer_out)]
    cold_cache = setup.scratch / "cold"
    commands = [
        Command(llvm_link),
        Command([*llvm_link, "--only-needed", library.path]),
        Command([*opt, "-passes=no-op-module"]),
        Command(link, {"OCL_PASSES_CACHE_DIR": str(setup.scratch / "warm")}),
        Command(link, {"OCL_PASSES_CACHE_DIR": str(cold_cache)}, lambda: shutil.rmtree(cold_cache, True)),
    ]
    peer_base, peer_times, base, warm_times, cold_times = interleaved(commands, rounds)
    if undefined_names(ours_out) != undefined_names(peer_out):
        raise AssertionError(f"the two links of {source.name} leave different symbols undefined")

    peer, warm, cold = added(peer_times, peer_base), added(warm_times, base), added(cold_times, base)
    memory = [peak_mebibytes(command) for command in commands[:4]]
    times = [f"{peer:.1f} ms", f"{warm:.1f} ms", f"{peer / warm:.1f}x", f"{cold:.1f} ms", f"{cold / peer:.2f}"]
    return [source.stem, library.name, *times, f"{memory[1] - memory[0]:.1f} MiB", f"{memory[3] - memory[2]:.1f} MiB"]


def example(setup: Setup) -> None:
    """Link the example kernel against PoCL's library."""
    print_table(HEADER, [compare(setup, ROOT / "examples/black_scholes.cl", POCL, rounds=20)])


def link(setup: Setup) -> None:
    """Link kernels with about six math builtins against both libraries."""
    sources = [ROOT / "examples/black_scholes.cl", *sorted((ROOT / "bench/kernels").glob("six_*.cl"))]
    rows = [compare(setup, source, library, rounds=100) for library in (POCL, LIBCLC) for source in sources]
    print_table(HEADER, rows)
