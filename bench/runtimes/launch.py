"""One launch of a kernel, in terms that every side can run."""

import ctypes
import functools
import itertools
import random
from array import array
from collections.abc import Sequence
from dataclasses import dataclass

CODES = {"uchar": "B", "int": "i", "uint": "I", "float": "f", "double": "d"}
# Longer buffers repeat. A prime keeps the repeats out of step with rows and groups.
RANDOM_ELEMENTS = 32749
RGBA = 0x10B5
CHANNEL_TYPES = {"uchar": 0x10D2, "float": 0x10DE}


@functools.cache
def random_elements(type: str, low: float, high: float, seed: int) -> bytes:
    numbers = random.Random(seed)
    if low == high:
        return array(CODES[type], [low]).tobytes()
    reals = [low + (high - low) * numbers.random() for _ in range(RANDOM_ELEMENTS)]
    return array(CODES[type], reals if type in ("float", "double") else map(int, reals)).tobytes()


@dataclass(frozen=True)
class Buffer:
    """Its elements start at random from `low` up to, but not including, `high`."""

    type: str
    length: int
    low: float = 0
    high: float = 0
    is_output: bool = False
    is_running_sum: bool = False

    @property
    def size(self) -> int:
        return self.length * array(CODES[self.type]).itemsize

    def contents(self, seed: int) -> bytes:
        period = random_elements(self.type, self.low, self.high, seed)
        data = (period * (self.size // len(period) + 1))[: self.size]
        if self.is_running_sum:
            return array(CODES[self.type], itertools.accumulate(array(CODES[self.type], data))).tobytes()
        return data


@dataclass(frozen=True)
class Image:
    """Two-dimensional and RGBA, with `uchar` for normalised channels."""

    pixels: Buffer
    width: int

    @property
    def height(self) -> int:
        return self.pixels.length // 4 // self.width


@dataclass(frozen=True)
class Local:
    size: int


@dataclass(frozen=True)
class Double:
    value: float


# Python's `int` and `float` stand for OpenCL's.
Argument = Buffer | Image | Local | Double | int | float


def output(type: str, length: int, low: float = 0, high: float = 0) -> Buffer:
    return Buffer(type, length, low, high, is_output=True)


def scalar(argument: Double | int | float) -> ctypes.c_double | ctypes.c_int | ctypes.c_float:
    if isinstance(argument, Double):
        return ctypes.c_double(argument.value)
    return ctypes.c_int(argument) if isinstance(argument, int) else ctypes.c_float(argument)


@dataclass(frozen=True)
class Launch:
    kernel: str
    # Rounded up to whole groups, as a host program does.
    work_items: Sequence[int]
    local_size: Sequence[int]
    arguments: Sequence[Argument]
    # For differences.c. Implementations differ in their math functions, and in which products they fuse.
    tolerance: float = 0
    # The share of elements that may differ by more, where a last bit decides a branch.
    outliers: float = 0

    @property
    def global_size(self) -> list[int]:
        return [
            -(-count // size) * size for count, size in zip(self.work_items, self.local_size, strict=True)
        ]

    def outputs(self) -> dict[int, Buffer]:
        """By the argument's position."""
        memory = (each.pixels if isinstance(each, Image) else each for each in self.arguments)
        return {
            index: each for index, each in enumerate(memory) if isinstance(each, Buffer) and each.is_output
        }
