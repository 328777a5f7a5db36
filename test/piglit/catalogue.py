"""Which of piglit's programs run, and what they must give once the errata are applied."""

import random
import sys
from fnmatch import fnmatch
from pathlib import Path

import tomllib
from program import Program, number

ERRATA = tomllib.loads(Path(__file__).with_name("errata.toml").read_text())


def select(folder, filters, sample, seed, has_images):
    left_out = [*ERRATA["unsupported"], *([] if has_images else ERRATA["need_images"])]
    paths = (path for path in folder.rglob("*") if path.suffix in (".cl", ".program_test"))
    names = sorted(str(path.relative_to(folder)) for path in paths if path.name not in left_out)
    names = [name for name in names if not filters or any(part in name for part in filters)]
    if not names:
        sys.exit("no test has such a name")
    return random.Random(seed).sample(names, min(len(names), sample or len(names)))


def read_corrected(folder, name):
    program = Program.read(folder / name)
    if any(fnmatch(program.source.name, pattern) for pattern in ERRATA["misaligned"]):
        program.settings["build_options"] = "-Dvolatile=__attribute__((aligned(32)))volatile"
    for test in program.tests:
        if right_size := ERRATA["global_size"].get(test.settings["kernel_name"]):
            test.settings["global_size"] = right_size
        test.settings["overrun"] = ERRATA["overrun"].get(test.settings["kernel_name"], 0)
    for erratum in ERRATA["wrong"]:
        if fnmatch(name, erratum["file"]) and not sum(correct(test, erratum) for test in program.tests):
            sys.exit(f"nothing in {name} has this erratum: {erratum}")
    return program


def correct(test, erratum):
    """Returns the number of expected values that the erratum replaced."""
    if erratum.get("test") not in (None, test.settings.get("name")):
        return 0
    count = 0
    for output in (output for output in test.outputs if output.index == 0):
        operands = [number(word, output.scalar) for word in erratum["operands"]]
        for position in range(len(output.values)):
            # As text, so that NaN equals NaN.
            if repr(test.operands(output, position)) == repr(operands):
                output.values[position] = number(erratum["right"], output.scalar)
                count += 1
    return count
