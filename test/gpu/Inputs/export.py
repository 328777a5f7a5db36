"""Writes the launches of cases.py for an NVIDIA GPU, as a program that test/devices/suite.py describes."""

import argparse
import json
import random
import struct
from pathlib import Path

from cases import Gpu, cases, source


def buffer(values, allowed):
    data = struct.pack(f"<{len(values)}Q", *values)
    return {"type": "buffer", "bytes": data.hex(), "element_size": 8, "allowed": allowed}


def launch(case):
    shape = case.shape
    return {
        "name": f"{case.kernel} on {shape}",
        "kernel": case.kernel,
        "range": [shape.dimensions, *shape.grid, *shape.group, *shape.offset],
        "arguments": [buffer([0] * len(case.expected), case.expected), buffer(case.inputs, [])],
        "printed": case.printed,
    }


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--export", type=Path, required=True)
parser.add_argument("--seed", type=int, required=True)
options = parser.parse_args()

path = options.export / "runtime.cl"
path.write_text(source())
gpu = Gpu(lanes=32, is_cuda=True, is_hsa=False)
program = {
    "name": "runtime",
    "source": str(path),
    "flags": ["-cl-std=CL2.0"],
    "extensions": [],
    "is_separable": False,
    "launches": [launch(case) for case in cases(gpu, random.Random(options.seed))],
}
path.with_suffix(".json").write_text(json.dumps(program))
