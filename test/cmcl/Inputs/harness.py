"""Compiles calls to builtins in portable mode, and makes them callable from Python."""

import ctypes
import math
import struct
import subprocess
import sys
from dataclasses import dataclass

INTEGERS = {"i8": "B", "i16": "H", "i32": "I", "i64": "Q"}
FLOATS = {"half": "e", "float": "f", "double": "d"}
FORMATS = {"i1": "B", "ptr": "Q", **INTEGERS, **FLOATS}


@dataclass(frozen=True)
class Type:
    element: str
    lanes: int = 0
    """Zero for a scalar."""

    def __str__(self):
        return f"<{self.lanes} x {self.element}>" if self.lanes else self.element

    @property
    def count(self):
        return self.lanes or 1

    @property
    def size(self):
        """Of one lane, in bytes."""
        return struct.calcsize(FORMATS[self.element])

    def pack(self, values):
        return b"".join(self.pack_lane(value) for value in values)

    def pack_lane(self, value):
        """Wraps an integer, and rounds a float."""
        if self.element not in FLOATS:
            return (value % 256**self.size).to_bytes(self.size, sys.byteorder)
        try:
            return struct.pack(FORMATS[self.element], value)
        except OverflowError:
            return self.pack_lane(math.copysign(math.inf, value))

    def unpack(self, data):
        return list(struct.unpack_from(f"{self.count}{FORMATS[self.element]}", data))

    def fit(self, value):
        return Type(self.element).unpack(self.pack_lane(value))[0]

    def signed(self, value):
        return value - 256**self.size * (value >= 256**self.size // 2)


@dataclass(frozen=True)
class Output:
    """An operand that the builtin stores through."""

    type: Type


class Program:
    def __init__(self):
        self.text, self.checks, self.declared = [], [], set()

    def add(self, builtin, result, operands, check):
        """Has `check` called with a function that runs the builtin.

        That takes a list of lanes for each `Type` in `operands`, and returns the lanes of the result
        and of any `Output`. A string in `operands` is a constant in IR.
        """
        name, body, arguments = f"case{len(self.checks)}", [], []
        inputs = [operand for operand in operands if isinstance(operand, Type)]
        outputs = [operand.type for operand in operands if isinstance(operand, Output)]
        for operand in operands:
            if isinstance(operand, Type):
                index = len(body)
                body.append(f"%v{index} = load {operand}, ptr %in{index}, align 1")
                operand = f"{operand} %v{index}"
            arguments.append("ptr %output" if isinstance(operand, Output) else operand)
        call = f"call {result or 'void'} @__cm_cl_{builtin}({', '.join(arguments)})"
        body += [f"%r = {call}", f"store {result} %r, ptr %result, align 1"] if result else [call]
        parameters = "".join(f", ptr %in{index}" for index in range(len(inputs)))
        self.text += [f"define void @{name}(ptr %result, ptr %output{parameters}) {{", *body, "ret void", "}"]
        self.declared.add(builtin)
        self.checks.append((name, call, inputs, [result or Type("i8"), *outputs], check))

    def run(self):
        plugin, scratch = sys.argv[1:]
        declarations = [f"declare void @__cm_cl_{builtin}(...)" for builtin in sorted(self.declared)]
        translate = ["opt", f"-load-pass-plugin={plugin}", "-passes=cmcl-translate<mode=portable>"]
        text = "\n".join(self.text + declarations)
        subprocess.run([*translate, "-o", f"{scratch}.bc"], input=text, text=True, check=True)
        for level in ("-O0", "-O2"):
            path = f"{scratch}{level}.so"
            flags = [level, "-Wno-override-module", "-shared", "-fPIC"]
            subprocess.run(["clang", *flags, f"{scratch}.bc", "-lm", "-o", path], check=True)
            library = ctypes.CDLL(path)
            for name, call, inputs, outputs, check in self.checks:
                try:
                    check(callable_builtin(library[name], inputs, outputs))
                except AssertionError as error:
                    sys.exit(f"{level}: {call}: {error}")


def callable_builtin(function, inputs, outputs):
    def run(*values):
        result, output = aligned_buffer(), aligned_buffer()
        packed = [type.pack(lanes) for type, lanes in zip(inputs, values, strict=True)]
        function(result, output, *packed)
        found = [type.unpack(data) for type, data in zip(outputs, [result, output], strict=False)]
        return found if len(found) > 1 else found[0]

    return run


def aligned_buffer(size=8192, alignment=256):
    memory = ctypes.create_string_buffer(size + alignment)
    return (ctypes.c_char * size).from_buffer(memory, -ctypes.addressof(memory) % alignment)


def expect(found, wanted, context):
    """Compares as text, so that a NaN equals a NaN and the two zeros differ."""
    assert repr(found) == repr(wanted), f"{context} gave {found}, not {wanted}"
