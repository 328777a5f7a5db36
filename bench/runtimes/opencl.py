"""The first OpenCL device."""

import ctypes
import sys
import time
from collections.abc import Sequence
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path

from .launch import CHANNEL_TYPES, RGBA, Buffer, Image, Launch, Local, scalar

DEVICE_TYPE_ALL = c_uint64(0xFFFFFFFF)
QUEUE_PROFILING_ENABLE = c_uint64(1 << 1)
MEM_COPY_HOST_PTR = c_uint64(1 << 5)
PROGRAM_BUILD_LOG = 0x1183
PROFILING_COMMAND_START, PROFILING_COMMAND_END = 0x1282, 0x1283


def sizes(*values: int) -> ctypes.Array[c_size_t]:
    return (c_size_t * len(values))(*values)


class OpenCL:
    def __init__(self) -> None:
        self.library = ctypes.CDLL("libOpenCL.so.1")
        platform, self.device = c_void_p(), c_void_p()
        self.call("clGetPlatformIDs", 1, byref(platform), None)
        self.call("clGetDeviceIDs", platform, DEVICE_TYPE_ALL, 1, byref(self.device), None)
        self.context = self.create("clCreateContext", None, 1, byref(self.device), None, None)
        self.queue = self.create("clCreateCommandQueue", self.context, self.device, QUEUE_PROFILING_ENABLE)
        self.memory: dict[int, c_void_p] = {}

    def call(self, name: str, *arguments: object) -> None:
        if status := self.library[name](*arguments):
            sys.exit(f"{name} gave {status}")

    def create(self, name: str, *arguments: object) -> c_void_p:
        function, status = self.library[name], c_int()
        function.restype = c_void_p
        handle = function(*arguments, byref(status))
        if status.value:
            sys.exit(f"{name} gave {status.value}")
        return c_void_p(handle)

    def build(self, source: Path, flags: Sequence[str], kernels: Sequence[str]) -> float:
        text, options = c_char_p(source.read_bytes()), " ".join(["-w", *flags]).encode()
        start = time.perf_counter()
        self.program = self.create("clCreateProgramWithSource", self.context, 1, byref(text), None)
        if self.library.clBuildProgram(self.program, 1, byref(self.device), options, None, None):
            log = ctypes.create_string_buffer(1 << 20)
            self.call(
                "clGetProgramBuildInfo",
                self.program,
                self.device,
                PROGRAM_BUILD_LOG,
                c_size_t(len(log)),
                log,
                None,
            )
            sys.exit(log.value.decode(errors="replace"))
        return time.perf_counter() - start

    def prepare(self, launch: Launch) -> None:
        for handle in self.memory.values():
            self.call("clReleaseMemObject", handle)
        self.launch, self.memory = launch, {}
        self.kernel = self.create("clCreateKernel", self.program, launch.kernel.encode())
        for index, argument in enumerate(launch.arguments):
            if isinstance(argument, Local):
                self.call("clSetKernelArg", self.kernel, index, c_size_t(argument.size), None)
                continue
            if isinstance(argument, Buffer):
                size, data = c_size_t(argument.size), argument.contents(index)
                self.memory[index] = self.create(
                    "clCreateBuffer", self.context, MEM_COPY_HOST_PTR, size, data
                )
            elif isinstance(argument, Image):
                format = (c_uint32 * 2)(RGBA, CHANNEL_TYPES[argument.pixels.type])
                shape, data = (
                    map(c_size_t, (argument.width, argument.height, 0)),
                    argument.pixels.contents(index),
                )
                self.memory[index] = self.create(
                    "clCreateImage2D", self.context, MEM_COPY_HOST_PTR, format, *shape, data
                )
            value = self.memory[index] if isinstance(argument, Buffer | Image) else scalar(argument)
            self.call("clSetKernelArg", self.kernel, index, c_size_t(ctypes.sizeof(value)), byref(value))

    def run(self) -> float:
        launch, event, start, end = self.launch, c_void_p(), c_uint64(), c_uint64()
        shape = len(launch.local_size), None, sizes(*launch.global_size), sizes(*launch.local_size)
        self.call("clEnqueueNDRangeKernel", self.queue, self.kernel, *shape, 0, None, byref(event))
        self.call("clFinish", self.queue)
        for which, moment in (PROFILING_COMMAND_START, start), (PROFILING_COMMAND_END, end):
            self.call("clGetEventProfilingInfo", event, which, c_size_t(8), byref(moment), None)
        self.call("clReleaseEvent", event)
        return (end.value - start.value) / 1e9

    def read(self, index: int) -> bytes:
        argument, zero = self.launch.arguments[index], c_size_t(0)
        data = ctypes.create_string_buffer(self.launch.outputs()[index].size)
        name, region = "clEnqueueReadBuffer", list[object]([zero, c_size_t(len(data))])
        if isinstance(argument, Image):
            name, region = (
                "clEnqueueReadImage",
                [sizes(0, 0, 0), sizes(argument.width, argument.height, 1), zero, zero],
            )
        self.call(name, self.queue, self.memory[index], True, *region, data, 0, None, None)
        return data.raw
