"""Writes one of piglit's programs for a device, in the format that test/devices/suite.py describes."""

import json
import math
import struct
from bisect import bisect_left

from program import CODES


def write(program, name, folder):
    exported = {
        "name": name,
        "source": str(program.source),
        "flags": program.flags(),
        "extensions": program.settings.get("require_device_extensions", "").split(),
        "is_separable": False,
        "launches": [launch(test, name) for test in program.tests],
    }
    (folder / f"{name.replace('/', '-')}.json").write_text(json.dumps(exported))


def launch(test, name):
    outputs = {output.index: output for output in test.outputs}
    arguments = [
        {
            "type": "buffer" if each.is_buffer else each.type,
            "element_size": struct.calcsize(CODES[each.scalar]),
            "bytes": test.initial_bytes(each).hex(),
            "allowed": allowances(outputs[each.index]) if each.index in outputs else [],
        }
        for each in test.arguments()
    ]
    return {
        "name": f"{name}: {test.settings.get('name')}",
        "kernel": test.settings["kernel_name"],
        "range": test.range(),
        "arguments": arguments,
    }


def allowances(output):
    allowed = []
    for position, expected in enumerate(output.values):
        allowed.append(ranges(output, expected))
        if output.lanes == 3 and position % 3 == 2:
            allowed.append(None)
    return allowed


def ranges(output, expected):
    """The bits that `output.accepts`. Those of one sign are consecutive, so their ends can be searched for."""
    element = struct.Struct("<" + CODES[output.scalar])
    sign = 1 << (8 * element.size - 1)

    def bits_of(value):
        return int.from_bytes(element.pack(value), "little")

    def accepts(bits):
        return output.accepts(element.unpack(bits.to_bytes(element.size, "little"))[0], expected)

    def reach(start, direction, limit):
        """How many of `limit` steps from `start` end on accepted bits."""
        if limit == 0 or not accepts(start + direction):
            return 0
        return bisect_left(range(limit), True, key=lambda step: not accepts(start + direction * (step + 1)))

    is_float = isinstance(expected, float)
    greatest = bits_of(math.inf) if is_float else sign - 1
    if math.isnan(expected):
        return [[zero + greatest + 1, zero + sign - 1] for zero in (0, sign)]
    found = []
    for first in 0, sign:
        last = first + greatest
        # In the other half of the bit patterns, only those at an end can be near.
        starts = [
            bits for bits in (bits_of(expected), first, last) if first <= bits <= last and accepts(bits)
        ]
        for start in starts[:1]:
            found.append([start - reach(start, -1, start - first), start + reach(start, 1, last - start)])
    return found
