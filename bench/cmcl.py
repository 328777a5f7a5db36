"""What `cmcl-translate` adds to a run of `opt` that does nothing."""

import re
import statistics
from pathlib import Path

from .measure import Command, Setup, Words, added, interleaved, print_table, run

DECLARATIONS = """
template <typename T, int N> using vector = T __attribute__((ext_vector_type(N)));
namespace cm::detail {
template <int N, typename T, int S> vector<T, N> __cm_cl_rdregion_int(vector<T, S>, int, int, int, short);
template <int S, typename T, int N>
vector<T, S> __cm_cl_wrregion_int(vector<T, S>, vector<T, N>, int, int, int, short);
template <typename T, int N> vector<T, N> __cm_cl_select(vector<char, N>, vector<T, N>, vector<T, N>);
template <typename T> T __cm_cl_lzd(T);
template <typename T> T __cm_cl_umin(T, T);
template <typename T> T __cm_cl_addc(private T *, T, T);
template <typename T> T __cm_cl_sqrt(T, bool);
template <typename T> T __cm_cl_fma(T, T, T);
template <typename T> T __cm_cl_atomicrmw(global T *, int, T, int, int);
uint __cm_cl_group_id_x();
}
using namespace cm::detail;
"""
FUNCTION = """
vector<uint, 32> NAME(vector<uint, 32> all, vector<char, 8> mask, short at, float x, global uint *total) {
  vector<uint, 8> part = __cm_cl_rdregion_int<8>(all, 0, 8, 2, at), sum;
  vector<uint, 8> carry = __cm_cl_addc(&sum, part, __cm_cl_lzd(part));
  part = __cm_cl_select(mask, __cm_cl_umin(sum, part), carry);
  x = __cm_cl_fma(x, __cm_cl_sqrt(x, true), x);
  __cm_cl_atomicrmw(total, 0, __cm_cl_group_id_x() + uint(x), 0, 2);
  return __cm_cl_wrregion_int(all, part, 0, 8, 1, at);
}
"""
CALLS_PER_FUNCTION = FUNCTION.count("__cm_cl_")
HEADER = ["Calls", "Mode", "No-op run", "Added", "Share", "Instructions", "Added", "Share"]


def compile_module(scratch: Path, calls: int) -> Path:
    """As Intel's build does: optimised code generation, but no passes."""
    source, module = scratch / "calls.clcpp", scratch / "calls.bc"
    functions = (FUNCTION.replace("NAME", f"f{index}") for index in range(calls // CALLS_PER_FUNCTION))
    source.write_text(DECLARATIONS + "".join(functions))
    flags = ["-cl-std=clc++", "--target=spir64", "-O2", "-Xclang", "-disable-llvm-passes"]
    run(["clang", *flags, "-c", "-emit-llvm", source, "-o", module])
    return module


def millions_of_instructions(scratch: Path, words: Words) -> float:
    """Unlike a time, this does not depend on what else the machine is doing."""
    log = scratch / "valgrind.log"
    tool = ["--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null", f"--log-file={log}"]
    run(["valgrind", *tool, *words])
    return int(re.findall(r"I\s+refs:\s+([\d,]+)", log.read_text())[0].replace(",", "")) / 1e6


def compare(setup: Setup, calls: int, rounds: int) -> list[list[str]]:
    module, output = compile_module(setup.scratch, calls), setup.scratch / "out.bc"
    # Otherwise every run warns that LLVM has no back end for spir64.
    opt: Words = ["opt", "-mtriple=x86_64", module, "-o", output]
    modes = ["genx", "portable"]
    plugin = f"-load-pass-plugin={setup.plugin}"
    commands = [Command([*opt, plugin, "-passes=no-op-module"])]
    commands += [Command([*opt, plugin, f"-passes=cmcl-translate<mode={mode}>"]) for mode in modes]
    base, *times = interleaved(commands, rounds)
    base_count, *counts = (millions_of_instructions(setup.scratch, command.words) for command in commands)

    def cells(baseline: float, more: float, unit: str) -> list[str]:
        return [f"{baseline:.1f} {unit}", f"{more:.1f} {unit}", f"{more / baseline:.1%}"]

    return [
        [f"{calls:,}", mode, *cells(statistics.median(base), added(time, base), "ms")]
        + cells(base_count, count - base_count, "M")
        for mode, time, count in zip(modes, times, counts, strict=True)
    ]


def cmcl(setup: Setup) -> None:
    """Translate 2,000 and 20,000 calls to ten CM-CL builtins."""
    print_table(HEADER, compare(setup, 2_000, rounds=100) + compare(setup, 20_000, rounds=10))
