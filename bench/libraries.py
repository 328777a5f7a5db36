"""The kernel libraries that the benchmarks link."""

import re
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

    def peer_flags(self, source: Path, scratch: Path, flags: Sequence[str] = ()) -> list[str]:
        """What clang needs for `source` to call this library's functions by their own names."""
        if self is not POCL:
            return []
        header = scratch / "prototypes.h"
        header.write_text(pocl_prototypes(source, [*self.flags, *flags]))
        return ["-include", str(header)]


POCL = Library("PoCL", "/usr/share/pocl/kernel-x86_64-pc-linux-gnu-avx2.bc", ["-march=haswell"])
LIBCLC = Library("libclc", "/usr/lib/clc/nvptx64--nvidiacl.bc", ["--target=nvptx64--nvidiacl"])


def undefined_names(module: Path) -> set[str]:
    return set(run(["llvm-nm", "--undefined-only", "--just-symbol-name", module]).split())


def pocl_prototypes(source: Path, flags: Sequence[str]) -> str:
    """Declares just the overloads that `source` calls, so that the peer does not pay for `opencl-c.h`."""
    quiet = ["-w", "-Wno-incompatible-pointer-types"]
    tree = run(["clang", *quiet, *flags, *POCL_HEADERS, "-fsyntax-only", "-Xclang", "-ast-dump", source])
    used = r"^[|`]-FunctionDecl .* used _cl_(\w+) '(.*?) ?\((.*)\)'.*\n((?:[| ] .*\n)*)"
    lines = []
    for name, result, parameters, children in re.findall(used, tree, re.MULTILINE):
        purity = [word.lower() for word in ("Const", "Pure") if f"{word}Attr" in children]
        attributes = ", ".join(["overloadable", *purity])
        lines += [
            f"#define {name} _cl_{name}",
            f"{result} __attribute__(({attributes})) {name}({parameters});",
        ]
    return "\n".join(lines) + "\n"
