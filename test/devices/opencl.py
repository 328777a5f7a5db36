"""usage: opencl.py [MODULE PROGRAM REPORT POSITION...]

Runs launches of a program from its SPIR-V module on the first OpenCL device, and writes the wrong
elements of each to the report. It is a process of its own, because a runtime can crash.
With no arguments, it prints the device's extensions.
"""

import ctypes
import json
import sys
from ctypes import byref, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path

import suite

DEVICE_TYPE_ALL = c_uint64(0xFFFFFFFF)
MEM_COPY_HOST_PTR = c_uint64(1 << 5)
DEVICE_EXTENSIONS = 0x1030
PROGRAM_BUILD_LOG = 0x1183

library = ctypes.CDLL("libOpenCL.so.1")


def call(name, *arguments):
    if status := library[name](*arguments):
        sys.exit(f"{name} gave {status}")


def create(name, *arguments):
    function, status = library[name], c_int()
    function.restype = c_void_p
    handle = function(*arguments, byref(status))
    if status.value:
        sys.exit(f"{name} gave {status.value}")
    return c_void_p(handle)


def first_device():
    platform, device = c_void_p(), c_void_p()
    call("clGetPlatformIDs", 1, byref(platform), None)
    call("clGetDeviceIDs", platform, DEVICE_TYPE_ALL, 1, byref(device), None)
    return device


def extensions():
    text = ctypes.create_string_buffer(1 << 16)
    call("clGetDeviceInfo", first_device(), DEVICE_EXTENSIONS, c_size_t(len(text)), text, None)
    return text.value.decode()


class Device:
    def __init__(self, module):
        device = first_device()
        self.context = create("clCreateContext", None, 1, byref(device), None, None)
        self.queue = create("clCreateCommandQueueWithProperties", self.context, device, None)
        self.program = create("clCreateProgramWithIL", self.context, module, c_size_t(len(module)))
        # Intel's runtime has atomics on generic pointers only if it is told a version that has them.
        if status := library.clBuildProgram(self.program, 1, byref(device), b"-cl-std=CL3.0", None, None):
            log = ctypes.create_string_buffer(1 << 20)
            library.clGetProgramBuildInfo(
                self.program, device, PROGRAM_BUILD_LOG, c_size_t(len(log)), log, None
            )
            sys.exit(f"clBuildProgram gave {status}: {log.value.decode(errors='replace')}")

    def run(self, launch):
        """The bytes of each argument afterwards."""
        kernel = create("clCreateKernel", self.program, launch["kernel"].encode())
        contents = [bytes.fromhex(argument["bytes"]) for argument in launch["arguments"]]
        buffers = {}
        for index, data in enumerate(contents):
            size = c_size_t(len(data))
            if launch["arguments"][index]["type"] != "buffer":
                call("clSetKernelArg", kernel, index, size, data)
                continue
            buffers[index] = create("clCreateBuffer", self.context, MEM_COPY_HOST_PTR, size, data)
            # piglit does not say which buffers are local memory, but a runtime refuses a handle for those.
            if library.clSetKernelArg(
                kernel, index, c_size_t(ctypes.sizeof(c_void_p)), byref(buffers[index])
            ):
                call("clSetKernelArg", kernel, index, size, None)

        dimensions, *fields = launch["range"]
        total, group, offset = ((c_size_t * 3)(*fields[start : start + 3]) for start in (0, 3, 6))
        call("clEnqueueNDRangeKernel", self.queue, kernel, dimensions, offset, total, group, 0, None, None)
        for index, buffer in buffers.items():
            result = ctypes.create_string_buffer(len(contents[index]))
            size = c_size_t(len(result))
            call("clEnqueueReadBuffer", self.queue, buffer, True, c_size_t(0), size, result, 0, None, None)
            call("clReleaseMemObject", buffer)
            contents[index] = result.raw
        return contents


def run_launches(module, program, report, *positions):
    launches = json.loads(Path(program).read_text())["launches"]
    device = Device(Path(module).read_bytes())
    chosen = [launches[int(position)] for position in positions]
    Path(report).write_text(
        json.dumps([suite.wrong_elements(launch, device.run(launch)) for launch in chosen])
    )


if len(sys.argv) > 1:
    run_launches(*sys.argv[1:])
else:
    print(extensions())
