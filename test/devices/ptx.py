"""Compiles the conformance cases and piglit's programs to PTX, into a folder that can run them on a GPU."""

import argparse
import gzip
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import suite

HERE = Path(__file__).parent
# The folder's name for each.
RUNNER = {"run.py": "gpu.py", "cuda.py": "cuda.py", "suite.py": "suite.py"}


def parameters(ptx, kernel):
    """Their declarations, which name the address space of each pointer."""
    return re.search(rf"\.entry {kernel}\((.*?)\)", ptx, re.DOTALL)[1].split(",")


def build(path, options):
    """Replaces an exported program with its PTX and its launches, and counts those by what became of them."""
    program = json.loads(path.read_text())
    path.unlink()
    launches = program["launches"]
    command = ["clang", f"-O{options.level}", "--target=nvptx64--nvidiacl", f"-fpass-plugin={options.plugin}"]
    # The GPUs have halves, 64-bit atomics and generic pointers, but clang does not offer them for this target.
    command += ["-Xclang", "-cl-ext=+all"]
    command += [*options.flag, "-S", "-o", "-", *suite.compiler_arguments(program, range(len(launches)))]
    clang = subprocess.run(command, capture_output=True, text=True)
    if clang.returncode:
        print(f"FAIL {program['name']} does not compile\n{clang.stderr[:1000]}", flush=True)
        return Counter(failed=len(launches))

    for launch in launches:
        declarations = parameters(clang.stdout, launch["kernel"])
        for argument, declaration in zip(launch["arguments"], declarations, strict=False):
            if ".shared" in declaration:
                argument["type"] = "local"
    # CUDA has no way to pass a buffer in constant memory, and its compiler may refuse the whole module.
    if re.search(r"\.ptr\s+\.const", clang.stdout):
        return Counter(omitted=len(launches))
    path.with_suffix(".ptx").write_text(clang.stdout)
    path.with_suffix(".json.gz").write_bytes(gzip.compress(json.dumps(program).encode(), compresslevel=6))
    return Counter(built=len(launches))


def main():
    parser = argparse.ArgumentParser(prog="scripts/gpu build [MAJOR]", description=__doc__)
    parser.add_argument("folder", type=Path, help="a new or empty one")
    suite.add_options(parser, [*suite.PORTABLE_SUITES, "runtime"])
    parser.add_argument("--level", choices=list("0123"), default="2", help="of optimisation")
    parser.add_argument(
        "--flag", action="append", default=[], help="one more for clang, as --flag=-march=sm_80"
    )
    for internal in "--major", "--plugin":
        parser.add_argument(internal, required=True, help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()

    folder = options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        sys.exit(f"{folder} is not empty")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        counts = sum(pool.map(lambda path: build(path, options), suite.export(options, folder)), Counter())
    for name, source in RUNNER.items():
        shutil.copy(HERE / source, folder / name)
    print(
        f"{counts['built']} launches built, {counts['failed']} failed,"
        f" {counts['omitted']} left out for their constant parameters"
    )
    return counts["failed"] > 0


sys.exit(main())
