"""Runs the PTX in this folder on an NVIDIA GPU, and checks the results."""

import argparse
import ctypes
import gzip
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cuda
import suite

HERE = Path(__file__).resolve().parent
# In seconds, for one launch and the compilation before it.
TIME_LIMIT = 120


def failure_of(device, module, launch):
    """The driver prints a kernel's text with C's printf, so the descriptor itself is redirected."""
    with tempfile.TemporaryFile("w+") as text:
        output = os.dup(1)
        os.dup2(text.fileno(), 1)
        try:
            results = device.run(module, launch)
        finally:
            ctypes.CDLL(None).fflush(None)
            os.dup2(output, 1)
            os.close(output)
        text.seek(0)
        printed = text.read()
    if printed != launch.get("printed", printed):
        return f"it printed {printed!r}, not {launch['printed']!r}"
    wrong = suite.wrong_elements(launch, results)
    return suite.describe(launch, wrong) if wrong else None


def work(first, names):
    """Runs programs, from launch `first` of the first. It announces each launch, so that its parent knows
    where to go on: a kernel's fault spoils the whole process."""

    def tell(*event):
        print(json.dumps(event), flush=True)

    device = cuda.Device()
    for name in names:
        launches = json.loads(gzip.decompress((HERE / f"{name}.json.gz").read_bytes()))["launches"]
        signal.alarm(TIME_LIMIT)
        tell("begin", name, None, name)
        module = device.load((HERE / f"{name}.ptx").read_bytes())
        for position in range(first, len(launches)):
            launch = launches[position]
            signal.alarm(TIME_LIMIT)
            tell("begin", name, position, launch["name"])
            tell("end", failure_of(device, module, launch))
        device.unload(module)
        first = 0


def supervise(names):
    """Prints the failures, and counts the verdicts. A module that does not load counts once."""
    counts, first = Counter(), 0

    def record(title, failure):
        counts["failed" if failure else "passed"] += 1
        if failure:
            print(f"FAIL {title}\n  {failure}\n", end="", flush=True)

    while names:
        command = [sys.executable, "-B", __file__, "--work-from", str(first), *names]
        worker = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        name, position, title, other_output = names[0], None, names[0], []
        for line in worker.stdout:
            if line.startswith('["begin"'):
                _, name, position, title = json.loads(line)
            elif line.startswith('["end"'):
                record(title, json.loads(line)[1])
            else:
                other_output.append(line.strip())
        if worker.wait() == 0:
            break
        record(title, " ".join(other_output[-8:]) or f"the process ended with {worker.returncode}")
        names = names[names.index(name) :]
        names, first = (names[1:], 0) if position is None else (names, position + 1)
    return counts


def main():
    parser = argparse.ArgumentParser(prog="scripts/gpu run FOLDER", description=__doc__)
    parser.add_argument("filter", nargs="*", help="part of a PTX file's name")
    parser.add_argument(
        "--jobs", type=int, default=min(8, os.cpu_count()), help="processes that share the GPU"
    )
    parser.add_argument("--work-from", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.work_from is not None:
        return work(options.work_from, options.filter)

    names = sorted(path.stem for path in HERE.glob("*.ptx"))
    names = [name for name in names if not options.filter or any(part in name for part in options.filter)]
    if not names:
        sys.exit("no program has such a name")
    device = cuda.Device().name
    shares = [names[job :: options.jobs] for job in range(options.jobs)]
    with ThreadPoolExecutor(options.jobs) as pool:
        counts = sum(pool.map(supervise, shares), Counter())
    print(f"{device}: {counts['passed']} passed, {counts['failed']} failed")
    return counts["failed"] > 0


try:
    sys.exit(main())
except (cuda.Error, OSError) as error:
    sys.exit(f"error: {error}")
