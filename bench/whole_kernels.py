"""Whole kernels through work-group functions, beside Intel's CPU runtime and PoCL.

KERNELS, a regular expression, picks kernels by their whole name.
"""

import hashlib
import os
import pickle
import re
import statistics
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .launches import LAUNCHES
from .measure import Setup, print_table
from .runtimes.launch import Launch
from .runtimes.side import ROOT, Judge, Side, ours, peer

SAVED = ROOT / "target/bench/peers"
OURS, SCALAR = "Ours", "lanes=1"
NATIVE = ["-O2", "-march=native"]
TURNS, RUNS_IN_A_TURN = 4, 3


@dataclass
class Measurement:
    seconds: float
    results: dict[int, bytes]
    # PoCL compiles a kernel when it is first launched.
    first_run_seconds: float


def source_of(launch: Launch) -> str:
    return (Path(__file__).parent / f"kernels/suite/{launch.kernel}.cl").read_text()


def measure(launch: Launch, sides: Sequence[Side]) -> dict[str, Measurement]:
    """The best of a few runs. The sides take turns, because a neighbour can slow a core for seconds."""
    found = {}
    for side in sides:
        side.ask("prepare", launch)
        start = time.perf_counter()
        seconds = side.ask("run")
        first_run = time.perf_counter() - start
        found[side.name] = Measurement(seconds, side.outputs(launch), first_run)
    for side in [*sides] * TURNS:
        best = min(side.ask("run") for _ in range(RUNS_IN_A_TURN))
        found[side.name].seconds = min(found[side.name].seconds, best)
    return found


def saved_path(launch: Launch) -> Path:
    """A kernel or a launch that has changed gets another."""
    digest = hashlib.sha256(f"{launch}{source_of(launch)}".encode()).hexdigest()
    return SAVED / f"{launch.kernel}-{digest[:12]}.pickle"


def load_peers(launch: Launch) -> dict[str, Measurement]:
    path = saved_path(launch)
    return dict(pickle.loads(path.read_bytes())) if path.exists() else {}


def save_peers(launch: Launch, found: dict[str, Measurement]) -> None:
    """Keeps each peer's best time so far."""
    saved = load_peers(launch)
    for name in found.keys() - {OURS, SCALAR}:
        saved[name] = min(found[name], saved.get(name, found[name]), key=lambda each: each.seconds)
    SAVED.mkdir(parents=True, exist_ok=True)
    saved_path(launch).write_bytes(pickle.dumps(saved))


def compare(setup: Setup, sides: Sequence[Side], saves: bool = False, loads: bool = False) -> None:
    launches = [each for each in LAUNCHES if re.fullmatch(os.environ.get("KERNELS") or ".*", each.kernel)]
    if not launches:
        sys.exit("KERNELS matches no kernel")
    if loads and (missing := [each.kernel for each in launches if not saved_path(each).exists()]):
        sys.exit(f"run the suite `kernels` first, for {', '.join(missing)}")
    source, judge = setup.scratch / "kernels.cl", Judge(setup)
    source.write_text("\n".join(map(source_of, launches)))
    builds = {side.name: side.ask("build", source, [], [each.kernel for each in launches]) for side in sides}

    times, faults = {}, []
    for launch in launches:
        print(f"\r{launch.kernel:30}\r", end="", file=sys.stderr)
        found = measure(launch, sides) | (load_peers(launch) if loads else {})
        if saves:
            save_peers(launch, found)
        times[launch.kernel] = {name: each.seconds for name, each in found.items()}
        if "PoCL" in builds:
            builds["PoCL"] += found["PoCL"].first_run_seconds - found["PoCL"].seconds
        for name in sorted(found.keys() - {OURS}):
            if fault := judge.disagreement(launch, found[OURS].results, found[name].results):
                faults.append(f"{launch.kernel}, ours against {name}: {fault}")
    for side in sides:
        side.close()

    report(times)
    print(
        "Building them as one file:", ", ".join(f"{name} {seconds:.2f} s" for name, seconds in builds.items())
    )
    if faults:
        sys.exit("\n".join(faults))


def report(times: dict[str, dict[str, float]]) -> None:
    names = list(next(iter(times.values())))
    rivals = {"the quicker peer": [name for name in names if name not in (OURS, SCALAR)]}
    rivals |= {SCALAR: [SCALAR]} if SCALAR in names else {}
    ratios = {
        title: {kernel: min(row[name] for name in group) / row[OURS] for kernel, row in times.items()}
        for title, group in rivals.items()
    }
    rows = [
        [
            kernel,
            *(f"{row[name] * 1000:.2f}" for name in names),
            *(f"{each[kernel]:.2f}x" for each in ratios.values()),
        ]
        for kernel, row in times.items()
    ]
    print_table(
        ["Kernel", *(f"{name}, ms" for name in names), *(f"Against {title}" for title in ratios)], rows
    )
    for title, each in ratios.items():
        worst, mean = min(each, key=each.__getitem__), statistics.geometric_mean(each.values())
        print(f"Against {title}: geometric mean {mean:.2f}x, worst {each[worst]:.2f}x ({worst})")


def kernels(setup: Setup) -> None:
    """Whole kernels on one core, against Intel's CPU runtime and PoCL. KERNELS=REGEX picks some."""
    sides = [ours(OURS, setup, NATIVE), ours(SCALAR, setup, NATIVE, lanes=1)]
    compare(setup, [*sides, peer("Intel", setup), peer("PoCL", setup)], saves=True)


def kernels_alone(setup: Setup) -> None:
    """Only our side of that, against the best times and the results that `kernels` has saved."""
    compare(setup, [ours(OURS, setup, NATIVE)], loads=True)


def kernels_all_cores(setup: Setup) -> None:
    """The same kernels on all cores, through the generated launchers with OpenMP."""
    peers = [peer(name, setup, all_cores=True) for name in ("Intel", "PoCL")]
    compare(setup, [ours(OURS, setup, NATIVE, all_cores=True), *peers])


def kernels_avx2(setup: Setup) -> None:
    """The same kernels for Haswell on one core, against Intel's runtime held to AVX2."""
    intel = peer("Intel", setup, {"CL_CONFIG_CPU_TARGET_ARCH": "core-avx2"})
    compare(setup, [ours(OURS, setup, ["-O2", "-march=haswell"]), intel])
