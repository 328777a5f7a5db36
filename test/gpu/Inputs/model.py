"""Compiles a kernel for a GPU, and runs its optimised IR on model.c.

The runtime's part follows the object's own metadata, and every byte that it does not describe is garbage.
"""

import ctypes
import re
import struct
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
TO_SPIRV = HERE / "../../../scripts/through-spirv"
# Among a program's flags, it takes the source through SPIR-V and back.
THROUGH_SPIRV = "--through-spirv"
GARBAGE = 0xA5
CONVERSION = re.compile(r"%([-+ #0]*\d*(?:\.\d*)?)(ll|l|)([diouxXeEfFgGcs%])")
PRINT = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_void_p)


def run(*command, text=""):
    done = subprocess.run(list(map(str, command)), input=text, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr[:3000]}")
    return done.stdout


def assemble(ir, flags, stem):
    """Puts a module through the back end and the vendor's tool, which refuses undefined symbols."""
    clang = ["clang", "-x", "ir", "-", "-w", "-nogpulib", *flags]
    if "nvptx" in flags[0]:
        ptx = Path(f"{stem}.ptx")
        run(*clang, "-S", "-o", ptx, text=ir)
        # ptxas has dropped the oldest GPUs, and builds their code for a newer one.
        architecture = max(50, int(re.search(r"\.target sm_(\d+)", ptx.read_text())[1]))
        run("ptxas", "-O0", f"-arch=sm_{architecture}", ptx, "-o", f"{stem}.cubin")
    else:
        run(*clang, "-c", "-o", f"{stem}.o", text=ir)
        if "amdhsa" in flags[0]:
            run("ld.lld", "-shared", "-z", "defs", f"{stem}.o", "-o", f"{stem}.hsaco")
        else:
            # Mesa loads the object itself, and fills these in.
            undefined = set(run("llvm-nm", "--undefined-only", "--just-symbol-name", f"{stem}.o").split())
            assert undefined <= {"SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"}, undefined


def for_the_host(ir):
    for pattern, replacement in [
        (r"(?m)^target .*", ""),
        (
            r",? ?addrspace\(\d+\)|(amdgpu|ptx|spir)_kernel |syncscope\(\S+\)|\b(hidden|protected|dso_local) ",
            " ",
        ),
        (r"\baddrspacecast\b", "bitcast"),
        (r'"target-(cpu|features)"="[^"]*"|\bimmarg\b', ""),
        (r"@vprintf\b", "@model_vprintf"),
        (r"@llvm\.((?:amdgcn|nvvm)[\w.]+?)(\.i32)?(\.p0)?\(", lambda it: f"@{it[1].replace('.', '_')}("),
        (r"(?m)^(attributes #\d+ = \{)", r"\1 nounwind"),
    ]:
        ir = re.sub(pattern, replacement, ir)
    return ir


def c_format(text, take):
    """What C's printf prints, where take(code) gives the next operand."""

    def convert(match):
        layout, length, letter = match.groups()
        if letter == "%":
            return "%"
        code = "s" if letter == "s" else "d" if letter in "eEfFgG" else "q" if length else "i"
        return f"%{layout}{letter}" % take(code.upper() if letter in "ouxX" else code)

    assert "%" not in CONVERSION.sub("", text), f"not a plain format: {text}"
    return CONVERSION.sub(convert, text)


@dataclass
class Range:
    grid: tuple
    group: tuple
    offset: tuple = (0, 0, 0)
    dimensions: int = 3


class Launch(ctypes.Structure):
    _fields_ = [
        ("grid", ctypes.c_uint32 * 3),
        ("group", ctypes.c_uint32 * 3),
        ("lanes", ctypes.c_uint32),
        ("packet", ctypes.c_void_p),
        ("hidden", ctypes.c_void_p),
        ("print", PRINT),
    ]


class Program:
    """Its kernels take `global ulong *out, global const ulong *in`."""

    def __init__(self, source, plugin, flags, stem, language_flags=()):
        self.is_cuda, self.is_hsa = "nvptx" in flags[0], "amdhsa" in flags[0]
        language = [
            "-x",
            "cl",
            "-cl-std=CL2.0",
            "-w",
            "-Xclang",
            "-cl-ext=+all",
            "-nogpulib",
            *language_flags,
        ]
        emit = [f"-fpass-plugin={plugin}", "-S", "-emit-llvm", "-o", "-"]
        if THROUGH_SPIRV in flags:
            flags = [flag for flag in flags if flag != THROUGH_SPIRV]
            levels = [flag for flag in flags if flag.startswith("-O")]
            run(TO_SPIRV, f"{stem}.bc", *language, *levels, "-", text=source)
            self.ir = run("clang", "-w", "-nogpulib", *flags, *emit, f"{stem}.bc")
        else:
            self.ir = run("clang", *language, *flags, *emit, "-", text=source)
        assemble(self.ir, flags, stem)
        if not self.is_cuda:
            # At -O0 this is the back end's first step.
            self.ir = run("opt", "-S", "-passes=amdgpu-printf-runtime-binding", text=self.ir)
        self.notes = run("llvm-readelf", "--notes", f"{stem}.o") if self.is_hsa else ""
        self.lanes = 32 if self.is_cuda or "+wavefrontsize32" in self.ir else 64
        assert not self.is_hsa or re.search(rf"\.wavefront_size: +{self.lanes}", self.notes)
        host = for_the_host(self.ir)
        inputs = ["-x", "ir", "-", "-x", "c", HERE / "model.c"]
        run("clang", "-w", "-shared", "-fPIC", "-z", "defs", *inputs, "-lm", "-o", f"{stem}.so", text=host)
        self.library = ctypes.CDLL(f"{stem}.so")

    def launch(self, kernel, shape, out_count, inputs=(0,), printf_capacity=4096):
        """Returns what the kernel wrote. What it printed is in `self.printed`."""
        out = (ctypes.c_uint64 * out_count)()
        self.run(kernel, shape, out, (ctypes.c_uint64 * len(inputs))(*inputs), printf_capacity)
        return list(out)

    def run(self, kernel, shape, first, second, printf_capacity=4096):
        self.printed = ""
        buffer = ctypes.create_string_buffer(struct.pack("II", 0, printf_capacity), 8 + printf_capacity)
        packet = struct.pack("HH3HH3I", 0xA5A5, shape.dimensions, *shape.group, 0xA5A5, *shape.grid)
        packet = ctypes.create_string_buffer(packet.ljust(64, bytes([GARBAGE])))
        hidden = ctypes.create_string_buffer(self.hidden_arguments(kernel, shape, ctypes.addressof(buffer)))
        if self.is_cuda and "@__ocl_launch" in self.ir:
            implied = max(axis + 1 for axis, size in enumerate(shape.grid) if size > 1 or axis == 0)
            is_plain = not any(shape.offset) and shape.dimensions == implied
            stated = (0, 0, 0, 0) if is_plain else (*shape.offset, shape.dimensions)
            (ctypes.c_uint64 * 4).in_dll(self.library, "__ocl_launch")[:] = stated

        launch = Launch.in_dll(self.library, "launch")
        launch.grid[:], launch.group[:], launch.lanes = shape.grid, shape.group, self.lanes
        launch.packet, launch.hidden = ctypes.addressof(packet), ctypes.addressof(hidden)
        launch.print = PRINT(self.vprintf)
        self.library.run(self.library[kernel], first, second)
        self.read_printf_records(buffer.raw)

    def hidden_arguments(self, kernel, shape, printf_buffer):
        if not self.is_hsa:
            offsets = (offset & 0xFFFFFFFF for offset in shape.offset)
            return struct.pack("4I", shape.dimensions, *offsets).ljust(256, bytes([GARBAGE]))
        values = {"grid_dims": shape.dimensions, "printf_buffer": printf_buffer}
        for axis, grid, group, offset in zip("xyz", shape.grid, shape.group, shape.offset, strict=True):
            values[f"block_count_{axis}"], values[f"remainder_{axis}"] = divmod(grid, group)
            values[f"group_size_{axis}"], values[f"global_offset_{axis}"] = group, offset
        entries = re.split(r"(?m)^  - (?=\.)", self.notes)
        (entry,) = (entry for entry in entries if re.search(rf"\.symbol: +{kernel}\.kd", entry))
        fields = re.findall(r"\.offset: +(\d+)\s+\.size: +(\d+)\s+\.value_kind: +hidden_(\w+)", entry)
        memory = bytearray([GARBAGE] * 256)
        for offset, size, kind in fields:
            if kind in values:
                # They follow the two pointers.
                start = int(offset) - 16
                memory[start : start + int(size)] = values[kind].to_bytes(int(size), "little")
        return bytes(memory)

    def vprintf(self, text, address):
        end, count = 0, 0

        def take(code):
            nonlocal end, count
            size = struct.calcsize(code.replace("s", "P"))
            start = -(-end // size) * size
            end, count = start + size, count + 1
            (value,) = struct.unpack(code.replace("s", "P"), ctypes.string_at(address + start, size))
            return ctypes.string_at(value).decode() if code == "s" else value

        printed = c_format(text.decode(), take)
        self.printed += printed if count <= 32 else "too many operands"

    def read_printf_records(self, memory):
        """Each is an id and the operands. The metadata has ID:COUNT:SIZE...:FORMAT."""
        formats = {}
        for number, count, rest in re.findall(r'!"(\d+):(\d+):(.*)"', self.ir):
            *sizes, text = rest.split(":", int(count))
            text = text.replace("\\\\", "\\").encode().decode("unicode_escape")
            formats[int(number)] = list(map(int, sizes)), text
        used, capacity = struct.unpack_from("II", memory)
        assert used <= capacity
        records = memory[8 : 8 + used]
        while records:
            sizes, text = formats[int.from_bytes(records[:4], "little")]
            operands, records = [], records[4:]
            for size in sizes:
                operands.append(records[:size])
                records = records[size:]

            def take(code, operands=operands):
                raw = operands.pop(0)
                if code == "s":
                    return raw.split(b"\0")[0].decode()
                # The runtime goes by an operand's size.
                return struct.unpack("f" if (code, len(raw)) == ("d", 4) else code, raw)[0]

            self.printed += c_format(text, take)
