"""Work-group functions, called directly on one thread or through the header's launchers on all."""

import ctypes
import math
import subprocess
import sys
import time
from collections.abc import Sequence
from ctypes import addressof, byref, c_char, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any

from .launch import CHANNEL_TYPES, RGBA, Buffer, Image, Launch, Local, scalar

ALIGNMENT = 128


class OclRange(ctypes.Structure):
    _fields_ = [
        ("dimensions", c_uint32),
        *((name, c_size_t * 3) for name in ("offset", "global_size", "local_size")),
    ]


class OclImage(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p),
        *((name, c_size_t) for name in "width height depth array_size row_pitch slice_pitch".split()),
        ("order", c_uint32),
        ("type", c_uint32),
    ]


def allocate(data: bytes) -> ctypes.Array[c_char]:
    storage = ctypes.create_string_buffer(len(data) + ALIGNMENT)
    memory = (c_char * len(data)).from_buffer(storage, -addressof(storage) % ALIGNMENT)
    memory.raw = data
    return memory


class Workgroups:
    def __init__(self, clang: Sequence[str], folder: Path, header: Path | None) -> None:
        """`header` is where the plugin's configuration has the launchers written, if they are to be used."""
        self.clang, self.folder, self.header, self.builds = clang, folder, header, 0

    def build(self, source: Path, flags: Sequence[str], kernels: Sequence[str]) -> float:
        # A library that is already loaded would be found again by its name.
        self.builds += 1
        code, library = self.folder / "kernels.o", self.folder / f"kernels{self.builds}.so"
        start = time.perf_counter()
        subprocess.run(
            [
                *self.clang,
                "-w",
                "-fno-crash-diagnostics",
                "-cl-std=CL1.2",
                "-fgnu89-inline",
                *flags,
                "-fPIC",
                "-c",
                source,
                "-o",
                code,
            ],
            check=True,
        )
        seconds = time.perf_counter() - start

        link: list[str | Path] = ["gcc", "-O2", "-fPIC", "-shared", "-Wl,-Bsymbolic", code]
        if self.header:
            exports = self.folder / "launchers.c"
            exports.write_text("".join(f"void *{name}_launcher = {name}_launch;\n" for name in kernels))
            link += ["-fopenmp", "-include", self.header, exports]
        subprocess.run([*link, "-lm", "-o", library], check=True)
        self.library = ctypes.CDLL(str(library))
        return seconds

    def prepare(self, launch: Launch) -> None:
        self.kernel, self.memory = launch.kernel, {}
        self.values: list[Any] = []
        for index, argument in enumerate(launch.arguments):
            if isinstance(argument, Buffer):
                self.memory[index] = allocate(argument.contents(index))
                self.values.append(c_void_p(addressof(self.memory[index])))
            elif isinstance(argument, Image):
                pixels = self.memory[index] = allocate(argument.pixels.contents(index))
                shape = argument.width, argument.height, 1, 1, len(pixels) // argument.height, 0
                image = OclImage(addressof(pixels), *shape, RGBA, CHANNEL_TYPES[argument.pixels.type])
                self.values.append(ctypes.pointer(image))
            else:
                self.values.append(
                    c_size_t(argument.size) if isinstance(argument, Local) else scalar(argument)
                )
        self.args = (c_void_p * len(self.values))(*map(addressof, self.values))
        global_size, local_size = ((*each, 1, 1)[:3] for each in (launch.global_size, launch.local_size))
        self.range = OclRange(len(launch.local_size), (0, 0, 0), global_size, local_size)
        self.groups = math.prod(global_size) // math.prod(local_size)
        scratch_size = self.library[f"{self.kernel}_scratch_size"]
        scratch_size.restype = c_size_t
        self.scratch = allocate(b"\xa5" * scratch_size(self.args, byref(self.range)))

    def run(self) -> float:
        function: Any = self.library[f"{self.kernel}_workgroups"]
        arguments = [self.args, byref(self.range), c_size_t(0), c_size_t(self.groups), self.scratch]
        if self.header:
            address = c_void_p.in_dll(self.library, f"{self.kernel}_launcher").value
            function, arguments = (
                ctypes.CFUNCTYPE(ctypes.c_int)(address or 0),
                [byref(self.range), *self.values],
            )
        start = time.perf_counter()
        status = function(*arguments)
        seconds = time.perf_counter() - start
        if self.header and status:
            sys.exit(f"{self.kernel}_launch gave {status}")
        return seconds

    def read(self, index: int) -> bytes:
        return self.memory[index].raw
