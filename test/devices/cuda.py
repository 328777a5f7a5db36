"""Runs launches on the first NVIDIA GPU, through the CUDA driver API."""

import ctypes
import struct
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p

ERROR_NOT_FOUND = 500
FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1
JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 5, 6
# Newer GPUs keep so many bytes at the start of shared memory for themselves.
RESERVED_SHARED_BYTES = 1024
# That of `long16`.
ALIGNMENT = 128


class Error(Exception):
    pass


class Device:
    def __init__(self):
        self.library = ctypes.CDLL("libcuda.so.1")
        device, context, name = c_int(), c_void_p(), ctypes.create_string_buffer(256)
        self.call("cuInit", 0)
        self.call("cuDeviceGet", byref(device), 0)
        self.call("cuDeviceGetName", name, len(name), device)
        self.call("cuDevicePrimaryCtxRetain", byref(context), device)
        self.call("cuCtxSetCurrent", context)
        self.name = name.value.decode()

    def call(self, function, *arguments):
        self.check(function, self.library[function](*arguments))

    def check(self, function, status, details=""):
        if status:
            name = c_char_p()
            self.library.cuGetErrorName(status, byref(name))
            raise Error(f"{function} gave {name.value.decode() if name.value else status} {details}".strip())

    def load(self, ptx):
        module, log = c_void_p(), ctypes.create_string_buffer(2000)
        options = (c_int * 2)(JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
        values = (c_void_p * 2)(ctypes.addressof(log), len(log))
        status = self.library.cuModuleLoadDataEx(byref(module), ptx, len(options), options, values)
        self.check("cuModuleLoadDataEx", status, log.value.decode(errors="replace"))
        return module

    def unload(self, module):
        self.call("cuModuleUnload", module)

    def describe_launch(self, module, offset, dimensions):
        """Only a module that asks for either has the variable."""
        address, size = c_uint64(), c_size_t()
        status = self.library.cuModuleGetGlobal_v2(byref(address), byref(size), module, b"__ocl_launch")
        if status != ERROR_NOT_FOUND:
            self.check("cuModuleGetGlobal_v2", status)
            fields = struct.pack("<4Q", *offset, dimensions)
            self.call("cuMemcpyHtoD_v2", address, fields, c_size_t(len(fields)))

    def run(self, module, launch):
        """The bytes of each argument afterwards."""
        kernel, static_bytes = c_void_p(), c_int()
        self.call("cuModuleGetFunction", byref(kernel), module, launch["kernel"].encode())
        self.call("cuFuncGetAttribute", byref(static_bytes), FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, kernel)
        contents = [bytes.fromhex(argument["bytes"]) for argument in launch["arguments"]]
        buffers, values, dynamic_bytes = {}, [], 0
        for index, data in enumerate(contents):
            kind = launch["arguments"][index]["type"]
            if kind == "buffer":
                buffers[index] = c_uint64()
                self.call("cuMemAlloc_v2", byref(buffers[index]), c_size_t(len(data)))
                self.call("cuMemcpyHtoD_v2", buffers[index], data, c_size_t(len(data)))
                values.append(buffers[index])
            elif kind == "local":
                # An offset into shared memory, past the kernel's own variables wherever those start.
                start = RESERVED_SHARED_BYTES + static_bytes.value + dynamic_bytes
                start += -start % ALIGNMENT
                dynamic_bytes = start + len(data) - static_bytes.value
                values.append(c_uint64(start))
            else:
                values.append(ctypes.create_string_buffer(data))

        dimensions, *fields = launch["range"]
        total, block, offset = fields[0:3], fields[3:6], fields[6:9]
        grid = [total[axis] // block[axis] for axis in range(3)]
        self.describe_launch(module, offset, dimensions)
        parameters = (c_void_p * len(values))(*map(ctypes.addressof, values))
        self.call("cuLaunchKernel", kernel, *grid, *block, dynamic_bytes, None, parameters, None)
        self.call("cuCtxSynchronize")
        for index, buffer in buffers.items():
            result = ctypes.create_string_buffer(len(contents[index]))
            self.call("cuMemcpyDtoH_v2", result, buffer, c_size_t(len(result)))
            self.call("cuMemFree_v2", buffer)
            contents[index] = result.raw
        return contents
