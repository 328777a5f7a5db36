"""What `pocl-link` adds to a process, beside what `llvm-link --only-needed` adds."""

import random
import re
import shutil
from pathlib import Path

from .libraries import LIBCLC, POCL, SMALL_KERNELS, Library, undefined_names
from .measure import Command, Setup, added, interleaved, peak_mebibytes, print_table, run

HEADER = [
    "Kernel",
    "Library",
    "llvm-link",
    "Warm",
    "Faster by",
    "With loading",
    "Cold",
    "Memory: llvm-link",
    "Ours",
]


def compare(setup: Setup, library: Library, module: Path, peer_module: Path, rounds: int) -> list[str]:
    """Each side writes its result, and its baseline the unlinked module, to /dev/null."""
    opt, plugin = ["opt", "-disable-verify", str(module)], f"-load-pass-plugin={setup.plugin}"
    link = [*opt, plugin, f"-passes=pocl-link<lib={library.path};allow-undefined=*>"]
    llvm_link = ["llvm-link", "-disable-verify", "--suppress-warnings", str(peer_module)]
    peer_link = [*llvm_link, "--only-needed", library.path]
    ours_out, peer_out = setup.scratch / "ours.bc", setup.scratch / "peer.bc"
    run([*link, "-o", ours_out])
    run([*peer_link, "-o", peer_out])
    if undefined_names(ours_out) != undefined_names(peer_out):
        raise AssertionError("the two links leave different symbols undefined")

    no_op, discard, cold_cache = "-passes=no-op-module", ["-o", "/dev/null"], setup.scratch / "cold"
    lines = [llvm_link, peer_link, [*opt, plugin, no_op], link, [*opt, no_op]]
    commands = [Command([*words, *discard]) for words in lines]
    cold_link = Command(
        [*link, *discard], {"OCL_PASSES_CACHE_DIR": str(cold_cache)}, lambda: shutil.rmtree(cold_cache, True)
    )
    peer_base, peer_times, loaded, warm_times, bare, cold_times = interleaved([*commands, cold_link], rounds)

    peer, warm = added(peer_times, peer_base), added(warm_times, loaded)
    with_loading, cold = added(warm_times, bare), added(cold_times, bare)
    memory = [peak_mebibytes(command) for command in commands[:4]]
    return [
        library.name,
        f"{peer:.1f} ms",
        f"{warm:.1f} ms",
        f"{peer / warm:.1f}x",
        f"{peer / with_loading:.1f}x",
        f"{cold / peer:.2f} of its time",
        f"{memory[1] - memory[0]:.1f} MiB",
        f"{memory[3] - memory[2]:.1f} MiB",
    ]


def compare_kernel(setup: Setup, source: Path, library: Library, rounds: int) -> list[str]:
    module, peer_module = setup.scratch / "kernel.bc", setup.scratch / "peer-kernel.bc"
    front_end = ["clang", "-O2", "-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm", *library.flags]
    run([*front_end, source, "-o", module])
    run([*front_end, *library.peer_flags(source, setup.scratch), source, "-o", peer_module])
    return [source.stem, *compare(setup, library, module, peer_module, rounds)]


def link(setup: Setup) -> None:
    """Link kernels with about six math builtins."""
    cases = [(source, library) for library in (POCL, LIBCLC) for source in SMALL_KERNELS]
    print_table(HEADER, [compare_kernel(setup, source, library, rounds=100) for source, library in cases])


def needs(setup: Setup) -> None:
    """Link 1 to 1,000 builtins drawn at random."""
    rows = []
    for library in (POCL, LIBCLC):
        text = run(["llvm-dis", library.path, "-o", "-"])
        target = "\n".join(re.findall(r"^target .*", text, re.MULTILINE))
        prefix = r"_Z\d+_cl_" if library is POCL else r"_Z\d+[a-z]"
        # Signatures with a struct or an alignment in them would need more of the library's text.
        definitions = re.findall(
            rf"^define (?:dso_local )?([^@%\n]*@({prefix}\w+)\([^()\n]*\))", text, re.MULTILINE
        )
        for count in (1, 10, 100, 1000):
            chosen = random.Random(count).sample(definitions, count)
            lines = [f"declare {signature}\n@use.{name} = global ptr @{name}" for signature, name in chosen]
            source, module = setup.scratch / "needs.ll", setup.scratch / "needs.bc"
            source.write_text("\n".join([target, *lines]))
            run(["llvm-as", source, "-o", module])
            rows.append([f"{count:,}", *compare(setup, library, module, module, rounds=40)])
    print_table(["Functions", *HEADER[1:]], rows)
