"""One side of a comparison. It is a process, because each runtime brings its own LLVM."""

import ctypes
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..measure import Setup, run
from .launch import Launch
from .opencl import OpenCL
from .workgroups import Workgroups

ROOT = Path(__file__).parents[2]
# Where `need_opencl_runtimes` of scripts/common.sh installs them.
PREFIXES = ROOT / "target/spirv"


class Side:
    """`ask` calls a method of `OpenCL` or `Workgroups`. Times are in seconds."""

    def __init__(
        self,
        name: str,
        make: type,
        arguments: Sequence[object],
        environment: Mapping[str, str],
        all_cores: bool,
    ) -> None:
        self.name, command = name, [sys.executable, "-B", "-m", "bench.runtimes.worker"]
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=ROOT,
            env={**os.environ, **environment},
        )
        cores = sorted(os.sched_getaffinity(0))
        self.send((make, arguments, cores if all_cores else cores[-1:]))

    def send(self, message: object) -> None:
        assert self.process.stdin
        pickle.dump(message, self.process.stdin)
        self.process.stdin.flush()

    def ask(self, method: str, *arguments: object) -> Any:
        assert self.process.stdout
        self.send((method, arguments))
        try:
            return pickle.load(self.process.stdout)
        except EOFError:
            sys.exit(f"{self.name} ended with {self.process.wait()} in `{method}`")

    def outputs(self, launch: Launch) -> dict[int, bytes]:
        return {index: self.ask("read", index) for index in launch.outputs()}

    def close(self) -> None:
        self.process.communicate()


def ours(
    name: str, setup: Setup, flags: Sequence[str], lanes: int | None = None, all_cores: bool = False
) -> Side:
    folder = Path(tempfile.mkdtemp(dir=setup.scratch))
    config = folder / "passes.toml"
    options = ([f"lanes = {lanes}"] if lanes else []) + (['header = "kernels.h"'] if all_cores else [])
    config.write_text("\n".join(["[ocl-workgroups]", *options, ""]))
    environment = {"OCL_PASSES_WORKGROUPS": "1", "OCL_PASSES_CONFIG": str(config)}
    clang, header = ["clang", f"-fpass-plugin={setup.plugin.resolve()}", *flags], folder / "kernels.h"
    return Side(name, Workgroups, [clang, folder, header if all_cores else None], environment, all_cores)


def peer(name: str, setup: Setup, settings: Mapping[str, str] | None = None, all_cores: bool = False) -> Side:
    """`name` is "Intel" or "PoCL"."""
    prefix = PREFIXES / name.lower()
    environment = {
        "OCL_ICD_VENDORS": f"{prefix}/etc/OpenCL/vendors",
        "LD_LIBRARY_PATH": f"{prefix}/lib",
        "POCL_CACHE_DIR": tempfile.mkdtemp(dir=setup.scratch),
        **({} if all_cores else {"CL_CONFIG_CPU_TBB_NUM_WORKERS": "1", "POCL_CPU_MAX_CU_COUNT": "1"}),
        **(settings or {}),
    }
    return Side(name, OpenCL, [], environment, all_cores)


class Judge:
    def __init__(self, setup: Setup) -> None:
        library = setup.scratch / "differences.so"
        run(["clang", "-O2", "-fPIC", "-shared", ROOT / "bench/kernels/differences.c", "-lm", "-o", library])
        self.library = ctypes.CDLL(str(library))

    def disagreement(
        self, launch: Launch, left: Mapping[int, bytes], right: Mapping[int, bytes]
    ) -> str | None:
        for index, buffer in launch.outputs().items():
            differences = self.library[f"{buffer.type}_differences"]
            count = differences(
                left[index], right[index], ctypes.c_size_t(buffer.size), ctypes.c_double(launch.tolerance)
            )
            if count > launch.outliers * buffer.length:
                return f"{count} of the {buffer.length} elements of argument {index} differ"
        return None
