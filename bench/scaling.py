"""How each pass's time and memory grow with ten times the input."""

import re
import statistics
import subprocess
from collections.abc import Callable

from .measure import Command, Setup, peak_mebibytes, print_table, run

SIZES = (10_000, 100_000)


def chain(size: int) -> str:
    """Functions that each use a variable and call the next."""
    body = "@v{0} = global i32 0\ndefine void @f{0}() {{\nstore i32 1, ptr @v{0}\ncall void @f{1}()\nret void\n}}"
    return "\n".join(body.format(index, (index + 1) % size) for index in reversed(range(size)))


KERNEL = "\ndefine spir_kernel void @k() {\ncall void @f0()\nret void\n}\n"


def program(size: int) -> str:
    return chain(size) + KERNEL + "define spir_kernel void @other() {\nret void\n}"


def calls(*callees: str, operands: int = 1) -> Callable[[int], str]:
    """One block of calls to functions of `i32`s, each taking the result of the last."""

    def module(size: int) -> str:
        lines = [f"declare i32 @{callee}({', '.join(['i32'] * operands)})" for callee in callees]
        lines.append("define i32 @f(i32 %x0) {")
        for n in range(size):
            arguments = ", ".join([f"i32 %x{n}"] * operands)
            lines.append(f"%x{n + 1} = call i32 @{callees[n % len(callees)]}({arguments})")
        return "\n".join([*lines, f"ret i32 %x{size}\n}}"])

    return module


CASES: dict[str, Callable[[int], str]] = {
    "autoupgrade": calls("llvm.part.select.i32", operands=3),
    "cmcl-translate": calls("__cm_cl_lzd", "__cm_cl_bfrev"),
    "replace-opencl-builtin": calls("_Z3clzi", "_Z3absi", "_Z16convert_uint_sati"),
    "pocl-link<lib=library.bc>": lambda _: "declare void @f0()" + KERNEL,
    "pocl-link<lib=library.bc;no-cache>": lambda _: "declare void @f0()" + KERNEL,
    "pocl-extract-kernel<name=k>": program,
    "pocl-split-globals<out=globals.bc>": program,
    "cg-order": program,
    # One of LLVM's own, which shows what the CPU's caches add to any walk over the module.
    "globaldce": program,
}


def opt(setup: Setup) -> list[str]:
    return ["opt", f"-load-pass-plugin={setup.plugin}", "-disable-verify", "-disable-output"]


def command(setup: Setup, text: str, size: int) -> list[str]:
    folder = setup.scratch / str(size)
    (folder / "module.ll").write_text(CASES[text](size))
    passes = re.sub(r"\w+\.bc", lambda name: str(folder / name[0]), text)
    return [*opt(setup), f"-passes={passes}", str(folder / "module.ll")]


def milliseconds(words: list[str]) -> float:
    """The pass's own time."""
    report = subprocess.run([*words, "-time-passes"], check=True, capture_output=True, text=True).stderr
    return float(re.findall(r"([\d.]+) wall clock", report)[0]) * 1000


def scaling(setup: Setup) -> None:
    """Run each pass on 10,000 and 100,000 calls or functions."""
    for size in SIZES:
        library = setup.scratch / str(size) / "library.ll"
        library.parent.mkdir()
        library.write_text(chain(size))
        run(["llvm-as", library])
    empty = peak_mebibytes(Command([*opt(setup), "-passes=no-op-module", "/dev/null"]))
    rows = []
    for text in CASES:
        commands = [command(setup, text, size) for size in SIZES]
        # This comes first, so that it fills the cache for the times.
        less, more = (peak_mebibytes(Command(words), rounds=1) - empty for words in commands)
        rounds = [list(map(milliseconds, commands)) for _ in range(5)]
        small, big = map(statistics.median, zip(*rounds, strict=True))
        rows.append(
            [f"`{text}`", f"{small:.0f} ms", f"{big:.0f} ms", f"{big / small:.1f}x", f"{more / less:.1f}x"]
        )
    print_table(["Pass", *(f"{size:,}" for size in SIZES), "Time", "Memory"], rows)
