"""The kernel libraries that the benchmarks link."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .measure import run

ROOT = Path(__file__).parent.parent
SMALL_KERNELS = [ROOT / "examples/black_scholes.cl", *sorted((ROOT / "bench/kernels").glob("six_*.cl"))]
# LLVM's linker cannot find PoCL's `_cl_` functions, so its copy of a kernel is compiled to call them.
POCL_HEADERS = [
    "-cl-no-stdinc",
    "-include",
    "/usr/share/pocl/include/_builtin_renames.h",
    "-include",
    "opencl-c.h",
]


@dataclass(frozen=True)
class Library:
    name: str
    path: str
    flags: Sequence[str]
    peer_flags: Sequence[str] = ()


POCL = Library("PoCL", "/usr/share/pocl/kernel-x86_64-pc-linux-gnu-avx2.bc", ["-march=haswell"], POCL_HEADERS)
LIBCLC = Library("libclc", "/usr/lib/clc/nvptx64--nvidiacl.bc", ["--target=nvptx64--nvidiacl"])


def undefined_names(module: Path) -> set[str]:
    return set(run(["llvm-nm", "--undefined-only", "--just-symbol-name", module]).split())
