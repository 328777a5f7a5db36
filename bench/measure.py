"""Times whole processes against each other."""

import os
import random
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

Words = Sequence[str | Path]


@dataclass(frozen=True)
class Setup:
    plugin: Path
    scratch: Path


@dataclass(frozen=True)
class Command:
    words: Words
    environment: Mapping[str, str] = field(default_factory=dict)
    prepare: Callable[[], None] = lambda: None
    """Runs before each measurement, outside the time."""


def run(words: Words, environment: Mapping[str, str] | None = None) -> str:
    full = {**os.environ, **(environment or {})}
    return subprocess.run(words, env=full, check=True, stdout=subprocess.PIPE, text=True).stdout


def milliseconds(command: Command) -> float:
    command.prepare()
    words, environment = [str(word) for word in command.words], {**os.environ, **command.environment}
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawnp(words[0], words, environment), 0)
    elapsed = time.perf_counter() - start
    if status != 0:
        raise subprocess.CalledProcessError(status, words)
    return elapsed * 1000


def interleaved(commands: Sequence[Command], rounds: int) -> list[list[float]]:
    """The times of each command, after one warm-up round.

    Each round runs them all, so that drift hits all alike. It does so in a new order, because a process
    is slowed by what the one before it left behind.
    """
    times: list[list[float]] = [[] for _ in commands]
    order = random.Random(0)
    for _ in range(rounds + 1):
        for index in order.sample(range(len(commands)), len(commands)):
            times[index].append(milliseconds(commands[index]))
    return [column[1:] for column in times]


def added(times: Sequence[float], baseline: Sequence[float]) -> float:
    """The median of the differences within a round."""
    return statistics.median(a - b for a, b in zip(times, baseline, strict=True))


def peak_mebibytes(command: Command, rounds: int = 9) -> float:
    """Through GNU time, because a child of this process would inherit Python's peak."""

    def once() -> int:
        command.prepare()
        return int(run(["time", "-f", "%M", "-o", "/dev/stdout", *command.words], command.environment))

    return statistics.median(once() for _ in range(rounds)) / 1024


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, ["-" * width for width in widths], *rows):
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |")
