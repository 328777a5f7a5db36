"""Whole `clang -O2` processes, beside `-mlink-builtin-bitcode` with the same library."""

import re
import statistics
from collections.abc import Sequence
from pathlib import Path

from .libraries import LIBCLC, POCL, ROOT, SMALL_KERNELS, Library
from .measure import Command, Setup, added, interleaved, print_table, run

HEADER = ["Kernel", "Target", "Peer", "Default", "Faster by", "With `lib=`", "Faster by"]
RUNTIME = re.compile(r"get_(global|local|group|num|work)_|barrier")


def check_self_contained(assembly: Path) -> None:
    text = assembly.read_text()
    called = set(re.findall(r"(?<!ocl\.)\b_Z\w+", text))
    defined = set(re.findall(r"^(?:\.(?:visible \.)?func .*?)?(_Z\w+)[:(]", text, re.MULTILINE))
    if left := {name for name in called - defined if not RUNTIME.search(name) and "_param_" not in name}:
        raise AssertionError(f"{assembly.name} still calls {', '.join(sorted(left))}")


def compare(
    setup: Setup, source: Path, library: Library, rounds: int, flags: Sequence[str]
) -> tuple[list[float], list[str]]:
    """The speed-ups by default and with the library configured, and the table's row."""
    config = setup.scratch / "passes.toml"
    config.write_text(f'[pocl-link]\nlib = ["{library.path}"]\n')
    outputs = [setup.scratch / f"{name}.s" for name in ("peer", "default", "configured")]
    quiet = ["-w", "-Wno-incompatible-pointer-types"]
    clang = ["clang", "-O2", *quiet, "-S", *library.flags, *flags, str(source), "-o"]
    peer = library.peer_flags(source, setup.scratch, flags)
    peer += ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", library.path]
    plugin = f"-fpass-plugin={setup.plugin}"
    commands = [
        Command([*clang, outputs[0], *peer]),
        Command([*clang, outputs[1], plugin]),
        Command([*clang, outputs[2], plugin], {"OCL_PASSES_CONFIG": str(config)}),
    ]
    theirs, *ours = map(statistics.median, interleaved(commands, rounds))
    for output in outputs:
        check_self_contained(output)
        if source == SMALL_KERNELS[0] and library is POCL:
            run(["clang", source.with_suffix(".c"), output, "-lm", "-o", setup.scratch / "example"])
            run([setup.scratch / "example"])
    cells = [cell for time in ours for cell in (f"{time:.0f} ms", f"{theirs / time:.1f}x")]
    target = "Haswell" if library is POCL else "NVPTX"
    return [theirs / time for time in ours], [source.name, target, f"{theirs:.0f} ms", *cells]


def report(setup: Setup, sources: Sequence[Path], rounds: int, flags: Sequence[str] = ()) -> None:
    rows = []
    for library in (POCL, LIBCLC):
        results = [compare(setup, source, library, rounds, flags) for source in sources]
        default, configured = map(
            statistics.geometric_mean, zip(*(gains for gains, _ in results), strict=True)
        )
        rows += [row for _, row in results]
        rows.append(["Geometric mean", rows[-1][1], "", "", f"{default:.1f}x", "", f"{configured:.1f}x"])
    print_table(HEADER, rows)


def small(setup: Setup) -> None:
    """Compile small kernels."""
    report(setup, SMALL_KERNELS, rounds=20)


def unpack(package: str) -> Path:
    return Path(run([ROOT / "scripts/unpack", package]).strip())


def pocl_examples(setup: Setup) -> None:
    """Compile PoCL's examples of over 3,000 bytes, among them two of the Einstein Toolkit's kernels."""
    sources = [path for path in sorted(unpack("pocl-tests").rglob("*.cl")) if path.stat().st_size > 3000]
    # As that example's host program defines them.
    sizes = [f"-D{what}_SIZE_{axis}=1" for what in ("VECTOR", "UNROLL", "GROUP", "TILE") for axis in "IJK"]
    report(setup, sources, rounds=5, flags=[*sizes, "-DVECTORISE_ALIGNED_ARRAYS=0"])


def large(setup: Setup) -> None:
    """Compile the largest test of each of piglit's groups."""
    piglit = unpack("piglit")
    groups = [piglit / "tests/cl/program/execute", *sorted((piglit / "generated_tests/cl").glob("builtin/*"))]
    groups += [piglit / "generated_tests/cl" / name for name in ("vload", "vstore")]
    # Neither library has arithmetic on `half`.
    files = [
        [path for path in sorted(group.glob("*.cl")) if "fp16" not in path.read_text()] for group in groups
    ]
    report(setup, [max(group, key=lambda path: path.stat().st_size) for group in files], rounds=5)


SHAPES = {
    "statements": ("kernel void k(global {T} *p, {T} y) {{ {all} }}", "p[{i}] = {call};", "p[{i}]"),
    "kernels": ("{all}", "kernel void k{i}(global {T} *p, {T} y) {{ p[{i}] = {call}; }}", "p[{i}]"),
    "one_loop": (
        "kernel void k(global {T} *p, {T} y, int n) {{ while (n--) {{ {T} x = p[n]; {all} p[n] = x; }} }}",
        "x = {call} + {i};",
        "x",
    ),
    "loops": (
        "{all}",
        "kernel void k{i}(global {T} *p, {T} y, int n) {{ for (int j = 0; j < n; j++) p[j] = {call}; }}",
        "p[j] + {i}",
    ),
}


def calls(setup: Setup) -> None:
    """Compile many calls of one builtin for Haswell, arranged in several ways."""
    rows = []
    for shape, (whole, each, operand) in SHAPES.items():
        for call, ty in [
            ("sin({})", "float"),
            ("pow({}, y)", "float"),
            ("exp({})", "double"),
            ("sin({})", "float4"),
        ]:
            for count in (20, 200) if shape == "loops" else (200, 2000):
                parts = (each.format(T=ty, i=i, call=call.format(operand.format(i=i))) for i in range(count))
                source = setup.scratch / "calls.cl"
                source.write_text(whole.format(T=ty, all="\n".join(parts)))
                _, row = compare(setup, source, POCL, rounds=3, flags=())
                rows.append([shape, f"{call.split('(')[0]}({ty})", str(count), *row[2:]])
    print_table(["Shape", "Builtin", "Calls", *HEADER[2:]], rows)


def load(setup: Setup) -> None:
    """Load the plugin, and run it on a C file."""
    clang = ["clang", "-O2", "-c", str(ROOT / "examples/black_scholes.c"), "-o", str(setup.scratch / "out.o")]
    without, loaded = interleaved([Command(clang), Command([*clang, f"-fpass-plugin={setup.plugin}"])], 150)
    row = [f"{statistics.median(without):.1f} ms", f"{added(loaded, without):.1f} ms"]
    print_table(["`clang -O2` on a C file", "Added by the plugin"], [row])
