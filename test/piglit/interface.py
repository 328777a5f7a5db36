"""Runs one of piglit's tests through a kernel's work-group functions."""

import ctypes
import math
from ctypes import addressof, byref, c_size_t, c_uint32, c_void_p

# The constants of cl.h and of OpenCL C, by the names that piglit's programs use.
CHANNEL_ORDERS = {"RGBA": 0x10B5}
CHANNEL_TYPES = {"SIGNED_INT8": 0x10D7, "UNSIGNED_INT8": 0x10DA, "FLOAT": 0x10DE}
ADDRESSING_MODES = {"NONE": 0, "CLAMP_TO_EDGE": 2}
FILTER_MODES = {"NEAREST": 0x10, "LINEAR": 0x20}
LARGEST_GROUP = 256


class Range(ctypes.Structure):
    _fields_ = [("dimensions", c_uint32)]
    _fields_ += [(name, c_size_t * 3) for name in ("offset", "global_size", "local_size")]


class Image(ctypes.Structure):
    _fields_ = [("data", c_void_p)]
    _fields_ += [(name, c_size_t) for name in "width height depth array_size row_pitch slice_pitch".split()]
    _fields_ += [("order", c_uint32), ("type", c_uint32)]


def range_of(test):
    dimensions, *fields = test.range()
    global_size, local_size, offset = fields[:3], fields[3:6], fields[6:]
    # Where the choice is the runtime's, long rows give the SIMD lanes work.
    if "local_size" not in test.settings:
        local_size[0] = (
            global_size[0] if global_size[0] <= LARGEST_GROUP else math.gcd(global_size[0], LARGEST_GROUP)
        )
    return Range(dimensions, tuple(offset), tuple(global_size), tuple(local_size))


def image_of(properties, pixels):
    width, height = int(properties["image_width"]), int(properties["image_height"])
    order = CHANNEL_ORDERS[properties["image_channel_order"]]
    channel_type = CHANNEL_TYPES[properties["image_channel_data_type"]]
    return Image(addressof(pixels), width, height, 1, 1, len(pixels) // height, 0, order, channel_type)


def value_of(argument, memory, test):
    """What `args` points to for one argument."""
    properties = argument.properties
    if argument.kind == "sampler":
        modes = ADDRESSING_MODES[properties["addressing_mode"]] | FILTER_MODES[properties["filter_mode"]]
        return c_uint32(int(properties["normalized_coords"]) | modes)
    if argument.kind == "image":
        return ctypes.pointer(image_of(properties, memory))
    if test.is_local(argument):
        return c_size_t(len(memory))
    return c_void_p(addressof(memory)) if argument.is_buffer else memory


def launch(launcher, library, test, memory, seed):
    values = [value_of(each, memory[each.index], test) for each in test.arguments()]
    args = (c_void_p * len(values))(*map(addressof, values))
    name = test.settings["kernel_name"]
    functions = library[f"{name}_scratch_size"], library[f"{name}_workgroups"]
    launcher.launch(*functions, args, byref(range_of(test)), seed)
