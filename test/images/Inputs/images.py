"""Writes a kernel for each image function to FOLDER/kernels.cl, and their list for check.c to FOLDER/kernels.h.

Without --all, each form of call gets one kind of image, and the kinds take turns.
"""

import argparse
import itertools
from dataclasses import dataclass
from pathlib import Path

KINDS = ["2d", "3d", "1d_array", "2d_depth", "1d", "2d_array", "1d_buffer", "2d_array_depth"]
SCALARS = {"f": "float", "h": "half", "i": "int", "ui": "uint"}
# The coordinates, the addressing mode and the filter, where the specification defines them together.
SAMPLERS = [
    normalized | mode | filter_
    for normalized, mode, filter_ in itertools.product([0, 1], range(0, 10, 2), [0x10, 0x20])
    if normalized or mode < 6
]
# More calls than get the less common formats in place.
MANY = 10


def vector(scalar, lanes):
    return scalar + {1: "", 2: "2", 3: "4", 4: "4"}[lanes]


@dataclass
class Kernel:
    action: str
    suffix: str = "f"
    coordinate: str = "int"
    sampler: str | int = "WITHOUT"
    access: str = "read_only"
    copies: int = 1

    def takes(self, kind):
        if kind.endswith("depth"):
            return self.suffix == "f"
        return kind != "1d_buffer" or self.sampler == "WITHOUT"

    def name(self, kind):
        return "_".join(map(str, [f"image{kind}", *vars(self).values()])).lower()

    def body(self, kind):
        axes, is_array = int(kind[0]), "array" in kind
        at = f"*(global {vector(self.coordinate, axes + is_array)} *)at"
        colour = f"*(global {vector(SCALARS[self.suffix], 1 if 'depth' in kind else 4)} *)colour"
        if self.action == "QUERY":
            answers = {0: "width", 8: "channel_order", 9: "channel_data_type"}
            answers |= {1: "height"} if axes > 1 else {}
            answers |= {2: "depth"} if axes > 2 else {}
            answers |= {3: "array_size"} if is_array else {}
            text = "".join(f"colour[{index}] = get_image_{name}(image); " for index, name in answers.items())
            return (
                text + (axes > 1) * f"*(global {vector('int', axes)} *)(colour + 4) = get_image_dim(image);"
            )
        if self.action == "WRITE":
            call = f"write_image{self.suffix}(image, {at}, {colour});"
        else:
            sampler = {"WITHOUT": "", "PASSED": "sampler, "}.get(self.sampler, f"sampler{self.sampler}, ")
            call = f"{colour} = read_image{self.suffix}(image, {sampler}{at});"
        return " ".join(f"if (copy == {copy}) {call}" for copy in range(self.copies))

    def source(self, kind):
        return (
            f"kernel void {self.name(kind)}({self.access} image{kind}_t image, sampler_t sampler, global int *at,\n"
            f"    global int *colour, int copy) {{\n  {self.body(kind)}\n}}\n"
        )

    def row(self, kind):
        fields = [f'"{self.name(kind)}"', self.name(kind), self.action, kind[0], int("array" in kind)]
        fields += [
            int("depth" in kind),
            repr(self.suffix[0]),
            repr(self.coordinate[0]),
            self.sampler,
            self.copies,
        ]
        return "  {" + ", ".join(map(str, fields)) + "},\n"


def forms(everything):
    for suffix in SCALARS:
        yield Kernel("READ", suffix, "float", "PASSED")
        yield Kernel("READ", suffix, "int", "PASSED")
        yield Kernel("READ", suffix)
        yield Kernel("WRITE", suffix, access="write_only")
        if everything or suffix == "f":
            yield Kernel("READ", suffix, access="read_write", copies=MANY)
            yield Kernel("WRITE", suffix, access="read_write", copies=MANY)
    for bits in SAMPLERS:
        yield Kernel("READ", "f", "float", bits)
        if everything and not bits & 0x20:
            yield Kernel("READ", "ui", "float", bits)
    for bits in 0x10, 0x12, 0x14:
        yield Kernel("READ", "f", "int", bits)
        if everything:
            yield Kernel("READ", "i", "int", bits)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--stride", type=int, default=1, help="keep only one form in so many")
    options = parser.parse_args()

    accesses = itertools.cycle(["read_only", "write_only", "read_write"])
    chosen = [(Kernel("QUERY", access=next(accesses)), kind) for kind in KINDS]
    turns = itertools.cycle(KINDS)
    for kernel in list(forms(options.all))[:: options.stride]:
        kinds = filter(kernel.takes, KINDS) if options.all else [next(filter(kernel.takes, turns))]
        chosen += [(kernel, kind) for kind in kinds]

    options.folder.mkdir(parents=True, exist_ok=True)
    source = ["#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"]
    source += [f"constant sampler_t sampler{bits} = {bits};\n" for bits in SAMPLERS]
    (options.folder / "kernels.cl").write_text(
        "".join(source + [kernel.source(kind) for kernel, kind in chosen])
    )
    header = [f"Function {kernel.name(kind)};\n" for kernel, kind in chosen]
    header += ["static const Kernel kernels[] = {\n", *(kernel.row(kind) for kernel, kind in chosen), "};\n"]
    (options.folder / "kernels.h").write_text("".join(header))


if __name__ == "__main__":
    main()
