"""Runs the benchmark suites, each beside its peer."""

import argparse
import os
import tempfile
from pathlib import Path

from . import cmcl, code, compile, link, scaling, whole_kernels
from .measure import Setup

PUBLISHED = [
    whole_kernels.kernels,
    whole_kernels.kernels_all_cores,
    whole_kernels.kernels_avx2,
    link.link,
    link.needs,
    compile.small,
    compile.large,
    compile.pocl_examples,
    compile.calls,
    compile.load,
    code.code,
    code.code_widths,
    code.code_simple,
    code.code_baseline,
    code.code_avx512,
    cmcl.cmcl,
    scaling.scaling,
]
SUITES = {suite.__name__: suite for suite in [*PUBLISHED, whole_kernels.kernels_alone]}


def main() -> None:
    listing = "\n".join(f"{name}: {suite.__doc__}" for name, suite in SUITES.items())
    parser = argparse.ArgumentParser(prog="scripts/bench", formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--plugin", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=listing)
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"unknown suite {', '.join(sorted(unknown))}; choose from {', '.join(SUITES)}")
    for suite in [SUITES[name] for name in arguments.suites] or PUBLISHED:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["OCL_PASSES_CACHE_DIR"] = f"{scratch}/cache"
            print(f"{suite.__name__}: {suite.__doc__}\n", flush=True)
            suite(Setup(arguments.plugin, Path(scratch)))
            print(flush=True)


main()
