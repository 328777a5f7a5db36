"""Runs one of piglit's tests on the model of a GPU's launch."""

import ctypes
import os
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "gpu/Inputs"))
import model  # noqa: E402

TARGETS = {
    "nvptx": ["--target=nvptx64--nvidiacl"],
    "amdgpu": ["--target=amdgcn-amd-amdhsa", "-mcpu=gfx1030"],
}


def build(source, flags, options, stem):
    # libclc's math is written in the GPU's own instructions, which the model lacks.
    Path(f"{stem}.toml").write_text('[replace-opencl-builtin]\nmath = "libm"\n')
    os.environ["OCL_PASSES_CONFIG"] = f"{stem}.toml"
    route = [model.THROUGH_SPIRV] if options.through_spirv else []
    return model.Program(
        source, options.plugin, [*TARGETS[options.gpu], "-O2", *options.flag, *route], stem, flags
    )


def launch(program, entry, test, memory):
    dimensions, *fields = test.range()
    shape = model.Range(tuple(fields[:3]), tuple(fields[3:6]), tuple(fields[6:]), dimensions)
    program.run(entry, shape, (ctypes.c_void_p * len(memory))(*map(ctypes.addressof, memory)), None)
