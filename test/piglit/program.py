"""Reads one of piglit's OpenCL program tests."""

import math
import re
import struct
from dataclasses import dataclass
from pathlib import Path

CODES = dict(
    zip("char uchar short ushort int uint long ulong half float double".split(), "bBhHiIqQefd", strict=True)
)
FILLER = b"\xa5"
ARGUMENT = re.compile(
    r"\d+ ((?P<kind>buffer|image) )?(?P<scalar>[a-z]+)(?P<lanes>\d*)(\[(?P<length>\d+)\])? "
    r"(?P<repeat>repeat )?(?P<values>.*?)( tolerance (?P<tolerance>\S+)(?P<ulp> ulp)?)?"
    r"(?P<properties> image_.*)?"
)


@dataclass
class Argument:
    index: int
    # "value", "buffer", "image" or "sampler".
    kind: str
    scalar: str
    lanes: int
    length: int
    # Empty for memory that the kernel fills.
    values: list
    tolerance: float
    in_ulp: bool
    # Of an image or a sampler.
    properties: dict

    @classmethod
    def parse(cls, text):
        index, kind, *rest = text.split()
        if kind == "sampler":
            return cls(int(index), kind, "uint", 1, 1, [], 0, False, pairs(rest))
        parts = ARGUMENT.fullmatch(text)
        scalar, lanes, length = parts["scalar"], int(parts["lanes"] or 1), int(parts["length"] or 1)
        properties = pairs((parts["properties"] or "").split())
        if kind == "image":
            length = int(properties["image_width"]) * int(properties["image_height"])
        words = [] if parts["values"] == "NULL" else parts["values"].split()
        values = [number(word, scalar) for word in words]
        if parts["repeat"]:
            values = (values * (lanes * length))[: lanes * length]
        assert len(values) in (0, lanes * length), text
        tolerance = float(parts["tolerance"] or 0)
        kind, in_ulp = parts["kind"] or "value", bool(parts["ulp"])
        return cls(int(index), kind, scalar, lanes, length, values, tolerance, in_ulp, properties)

    @property
    def is_buffer(self):
        return self.kind == "buffer"

    @property
    def type(self):
        return self.scalar + (str(self.lanes) if self.lanes > 1 else "")

    @property
    def layout(self):
        """A vector of three takes the room of four."""
        code = CODES[self.scalar]
        padding = f"{struct.calcsize(code)}x" if self.lanes == 3 else ""
        return struct.Struct("<" + f"{self.lanes}{code}{padding}" * self.length)

    def accepts(self, got, expected):
        if got == expected or math.isnan(got) and math.isnan(expected):
            return True
        if not (math.isfinite(got) and math.isfinite(expected)):
            return False
        distance = self.rank(got) - self.rank(expected) if self.in_ulp else got - expected
        return abs(distance) <= self.tolerance

    def rank(self, value):
        """The number of floats between zero and `value`."""
        bits = int.from_bytes(struct.pack("<" + CODES[self.scalar], abs(value)), "little")
        return -bits if value < 0 else bits


def pairs(words):
    return dict(zip(words[::2], words[1::2], strict=True))


def number(word, scalar):
    """The value of that type which `word` stands for."""
    code, is_hex = CODES[scalar], "x" in word.lower()
    if code in "efd":
        value = float.fromhex(word) if is_hex else float(word)
        try:
            return struct.unpack(code, struct.pack("<" + code, value))[0]
        except OverflowError:
            return math.copysign(math.inf, value)
    size = struct.calcsize(code)
    return struct.unpack(code, (int(word, 16 if is_hex else 10) % 256**size).to_bytes(size, "little"))[0]


@dataclass
class Test:
    settings: dict
    inputs: list
    outputs: list

    def arguments(self):
        """In the kernel's order. One that is both read and written comes as its input."""
        by_index = {argument.index: argument for argument in self.outputs + self.inputs}
        return [by_index[index] for index in sorted(by_index)]

    def is_local(self, argument):
        """piglit writes a `local` pointer as a buffer that is neither filled nor checked."""
        is_checked = any(output.index == argument.index for output in self.outputs)
        return argument.is_buffer and not argument.values and not is_checked

    def initial_bytes(self, argument):
        if argument in self.inputs and argument.values:
            return argument.layout.pack(*argument.values)
        return FILLER * argument.layout.size

    def operands(self, output, position):
        """What a test that works lane by lane computes an element from."""
        inputs = (each for each in self.inputs if each.values)
        return [each.values[position * len(each.values) // len(output.values)] for each in inputs]

    def range(self):
        """The fields of the runtime's `Range`."""
        dimensions = int(self.settings.get("dimensions", 1))
        fields = [dimensions]
        for key, default in ("global_size", 1), ("local_size", 1), ("global_offset", 0):
            given = [int(word) for word in self.settings.get(key, "").split()][:dimensions]
            fields += given + [default] * (3 - len(given))
        return fields


@dataclass
class Program:
    source: Path
    settings: dict
    tests: list

    def flags(self):
        standard = "CL2.0" if self.settings.get("clc_version_min") == "20" else "CL1.2"
        own = self.settings.get("build_options", "").split()
        return [f"-cl-std={standard}", "-Wno-incompatible-pointer-types", *own]

    @classmethod
    def read(cls, path):
        text = path.read_text()
        if path.suffix == ".cl":
            text = re.search(r"/\*!(.*?)!\*/", text, re.DOTALL)[1]
        text = re.sub(r"\\[ \t]*\n", " ", re.sub(r"#.*", "", text))
        config, *sections = (
            [
                (key, " ".join(value.split()))
                for key, value in re.findall(r"^\s*(\w+)\s*:(.*)", part, re.MULTILINE)
            ]
            for part in text.split("[test]")
        )
        settings = dict(config)

        def arguments(section, kind):
            return [Argument.parse(value) for key, value in section if key == kind]

        tests = [
            Test(settings | dict(each), arguments(each, "arg_in"), arguments(each, "arg_out"))
            for each in sections
        ]
        return cls(path.with_name(settings.get("program_source_file", path.name)), settings, tests)
