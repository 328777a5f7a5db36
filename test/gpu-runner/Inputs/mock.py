"""usage: mock.py PLUGIN FOLDER MOCK

Builds libcuda.c in the folder MOCK, with an x86 library for each program that scripts/gpu built in FOLDER.
"""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

# pocl-link would not let `shared_memory` stay undefined.
WITHOUT_LINK = os.environ | {"OCL_PASSES": "replace-opencl-builtin"}

plugin, folder, mock = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]).resolve()


def value(index, argument):
    if argument["type"] == "buffer":
        return f"*(global ulong *)parameters[{index}]"
    if argument["type"] == "local":
        return f"shared_memory(*(global ulong *)parameters[{index}], {len(argument['bytes']) // 2})"
    # The host's copy is not aligned as a vector is.
    return f"((global struct __attribute__((packed)) {{ {argument['type']} it; }} *)parameters[{index}])->it"


def entry_point(launch):
    values = ", ".join(value(index, argument) for index, argument in enumerate(launch["arguments"]))
    return f"void enter_{launch['kernel']}(global ulong *parameters) {{ {launch['kernel']}({values}); }}\n"


mock.mkdir()
shared = ["clang", "-O1", "-w", "-fPIC", "-shared", "-Wl,-Bsymbolic"]
subprocess.run([*shared, Path(__file__).with_name("libcuda.c"), "-o", mock / "libcuda.so.1"], check=True)
for ptx in folder.glob("*.ptx"):
    program = json.loads(gzip.decompress(ptx.with_suffix(".json.gz").read_bytes()))
    library = mock / f"{ptx.stem}.so"
    text = f'#include "{program["source"]}"\nulong shared_memory(ulong offset, ulong size);\n'
    text += "".join({launch["kernel"]: entry_point(launch) for launch in program["launches"]}.values())
    command = [*shared, f"-fpass-plugin={plugin}", *program["flags"], "-Wno-int-conversion", "-nostartfiles"]
    command += ["-x", "cl", "-", "-x", "none", mock / "libcuda.so.1", "-lm", "-o", library]
    subprocess.run(command, input=text, text=True, check=True, env=WITHOUT_LINK)
    ptx.write_text(f"{ptx.read_text()}// mock: {library}\n")
