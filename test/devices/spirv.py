"""Compiles the conformance cases and piglit's programs to SPIR-V with the plugin, and runs them.

What fails is tried again without the plugin. If it fails there too, it is counted apart.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import suite

HERE = Path(__file__).parent
# The last only validates.
CONSUMERS = ["pocl", "intel", "spirv-val"]
# In seconds, for one step of one module.
TIME_LIMIT = 120


class Failure(Exception):
    """A module was not built, or its run did not finish."""


def execute(what, command, environment=None):
    try:
        done = subprocess.run(command, env=environment, capture_output=True, timeout=TIME_LIMIT)
    except subprocess.TimeoutExpired:
        raise Failure(f"{what} did not finish") from None
    if done.returncode:
        lines = (done.stderr + done.stdout).decode(errors="replace").strip().splitlines()
        lines = [line for line in lines if not line.startswith("remark:")]
        raise Failure(f"{what} ended with {done.returncode}: {' '.join(lines)[:600]}")
    return done.stdout.decode(errors="replace")


def on_runtime(prefix, *arguments):
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {
            "OCL_ICD_VENDORS": f"{prefix}/etc/OpenCL/vendors",
            "LD_LIBRARY_PATH": f"{prefix}/lib",
            # PoCL looks for llvm-spirv there.
            "PATH": f"{prefix}/bin:{os.environ['PATH']}",
            "POCL_CACHE_DIR": cache,
        }
        return execute(prefix.name, [sys.executable, "-B", HERE / "opencl.py", *arguments], environment)


@dataclass
class Trial:
    """One program, at one level, on one consumer."""

    path: Path
    program: dict
    level: str
    consumer: str
    options: argparse.Namespace

    def build(self, positions, with_plugin, module):
        clang = ["clang", self.level, "-c", "-fno-crash-diagnostics"]
        clang += suite.compiler_arguments(self.program, positions)
        clang += [f"-fpass-plugin={self.options.plugin}"] if with_plugin else []
        if self.options.route == "back-end":
            execute("clang", [*clang, "--target=spirv64", "-o", module])
        else:
            bitcode = module.with_suffix(".bc")
            execute("clang", [*clang, "--target=spir64", "-emit-llvm", "-o", bitcode])
            execute("llvm-spirv", [self.options.translator, bitcode, "-o", module])

    def run(self, positions, with_plugin):
        """The wrong elements of each launch."""
        with tempfile.TemporaryDirectory() as folder:
            module, report = Path(folder, "module.spv"), Path(folder, "report.json")
            self.build(positions, with_plugin, module)
            if self.consumer == "spirv-val":
                execute("spirv-val", ["spirv-val", module])
                return [[] for _ in positions]
            on_runtime(self.options.prefixes / self.consumer, module, self.path, report, *map(str, positions))
            return json.loads(report.read_text())

    def outcomes(self, positions, with_plugin):
        """By position, a launch's wrong elements or its failure. A module that fails is tried in halves."""
        try:
            return dict(zip(positions, self.run(positions, with_plugin), strict=True))
        except Failure as failure:
            found = {}
            if self.program["is_separable"] and len(positions) > 1:
                middle = len(positions) // 2
                for half in positions[:middle], positions[middle:]:
                    found |= self.outcomes(half, with_plugin)
            if any(isinstance(outcome, Failure) for outcome in found.values()):
                return found
            return dict.fromkeys(positions, failure)

    def judge(self):
        """Prints the plugin's failures, and counts the launches by verdict."""
        launches = self.program["launches"]
        outcomes = self.outcomes(list(range(len(launches))), with_plugin=True)
        failed = [position for position, outcome in outcomes.items() if outcome]
        without = self.outcomes(failed, with_plugin=False) if failed else {}
        counts = Counter(passed=len(launches) - len(failed))
        for position in failed:
            launch, outcome = launches[position], outcomes[position]
            fault = added_fault(outcome, without[position])
            counts["failed" if fault else "apart"] += 1
            if fault or self.options.verbose:
                shown = fault or outcome
                reason = shown if isinstance(shown, Failure) else suite.describe(launch, shown)
                where = f"{self.options.route}{self.level} on {self.consumer}"
                print(
                    f"{'FAIL' if fault else 'APART'} {where}: {launch['name']}\n  {reason}\n",
                    end="",
                    flush=True,
                )
        return counts


def added_fault(outcome, without):
    """The part of an outcome that is the plugin's: all that was right without it."""
    if isinstance(without, Failure):
        return None
    if isinstance(outcome, Failure):
        return outcome
    excused = {(index, position) for index, position, _ in without}
    return [(index, position, bits) for index, position, bits in outcome if (index, position) not in excused]


def parse_options():
    parser = argparse.ArgumentParser(prog="scripts/spirv [MAJOR]", description=__doc__)
    suite.add_options(parser)
    parser.add_argument("--on", choices=CONSUMERS, action="append", help="only this consumer")
    parser.add_argument("--level", choices=list("0123"), action="append", help="only this, not -O0 and -O2")
    parser.add_argument("--spread", action="store_true", help="each program at one level, on one consumer")
    parser.add_argument("--verbose", action="store_true", help="also print what fails without the plugin")
    parser.add_argument("--prefixes", type=Path, required=True, help=argparse.SUPPRESS)
    for internal in "--major", "--plugin", "--route", "--translator":
        parser.add_argument(internal, required=True, help=argparse.SUPPRESS)
    return parser.parse_intermixed_args()


def main():
    options = parse_options()
    consumers = options.on or CONSUMERS
    # This also stops the run if a runtime does not start, which would excuse every failure.
    runtimes = [consumer for consumer in consumers if consumer != "spirv-val"]
    extensions = {runtime: set(on_runtime(options.prefixes / runtime).split()) for runtime in runtimes}

    def judge(numbered):
        number, path = numbered
        program = json.loads(path.read_text())
        needed = set(program["extensions"])
        able = [each for each in consumers if each not in runtimes or needed <= extensions[each]]
        chosen = list(product(able, options.level or ["0", "2"]))
        if options.spread and chosen:
            chosen = [chosen[number % len(chosen)]]
        return [
            (consumer, Trial(path, program, f"-O{level}", consumer, options).judge())
            for consumer, level in chosen
        ]

    totals = {consumer: Counter() for consumer in consumers}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        for verdicts in pool.map(judge, enumerate(suite.export(options, Path(folder)))):
            for consumer, counts in verdicts:
                totals[consumer] += counts
    for consumer, counts in totals.items():
        print(
            f"{options.route} on {consumer}: {counts['passed']} passed, {counts['failed']} failed,"
            f" {counts['apart']} fail without the plugin too"
        )
    overall = sum(totals.values(), Counter())
    return overall["failed"] > 0 or overall["passed"] == 0


sys.exit(main())
