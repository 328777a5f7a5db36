"""Checks that code for a GPU leaves no symbol undefined: each overload in clang's header, and real programs.

The overloads of images, pipes, enqueue and of the extensions to sub-groups are left out.
"""

import argparse
import os
import random
import re
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "builtins" / "Inputs"))
import overloads  # noqa: E402
from model import assemble, run  # noqa: E402

PROGRAMS = Path(os.environ["GPU_PROGRAMS"])
HASHCAT = PROGRAMS / "usr/share/hashcat/OpenCL"
PYOPENCL = PROGRAMS / "usr/lib/python3/dist-packages/pyopencl/cl"

EXCLUDED = re.compile(
    r"(read|write|get)_image|ndrange|enqueue_|is_valid|get_default_queue|clock_read|arm_|intel_"
    r"|(retain|release|create_user|set_user|capture)_event"
    r"|get_sub_group_.._mask|sub_group_(?!all$|any$|barrier|broadcast$|reduce_|scan_)"
)
LEFT_TO_THE_BACK_END = {"printf", "vprintf", "__nvvm_reflect"}
FEATURES = [
    *overloads.EXTENSIONS,
    "__opencl_c_work_group_collective_functions",
    "cl_amd_media_ops",
    "cl_amd_media_ops2",
]

# What hashcat's host defines for a GPU of AMD's (1) or NVIDIA's (32), with OpenCL.
HASHCAT_MACROS = """KERNEL_STATIC M2S(x)=XM2S(x) XM2S(x)=#x LOCAL_MEM_TYPE=1 CUDA_ARCH=0 VECT_SIZE=1 DEVICE_TYPE=4
    DGST_R0=0 DGST_R1=1 DGST_R2=2 DGST_R3=3 DGST_ELEM=4 KERN_TYPE=0 ATTACK_EXEC=11 ATTACK_KERN=0 ATTACK_MODE=0
    FIXED_LOCAL_SIZE=8 FIXED_LOCAL_SIZE_COMP=8 SCRYPT_N=1024 SCRYPT_R=1 SCRYPT_P=1 SCRYPT_TMTO=1 SCRYPT_TMP_ELEM=8
    DESCRYPT_SALT=0 _unroll"""

PYOPENCL_KERNELS = {
    "airy.cl": "airy(x[0], &r.real, &r.imag, &s.real, &s.imag);",
    "bessel-j.cl": "r.real = bessel_jv(x[0], x[1]);",
    "bessel-y.cl": "r.real = bessel_yn(x[0], x[1]);",
    "bessel-j-complex.cl": "bessel_j_complex(x[0], cdouble_new(x[1], x[2]), &r, &s);",
    "hankel-complex.cl": "hankel_01_complex(cdouble_new(x[1], x[2]), &r, &s, 1);",
    "complex.h": "r = cdouble_pow(cdouble_tanh(cdouble_new(x[0], x[1])), cdouble_log(cdouble_new(x[2], 1)));",
    "random123/philox.cl": "r.real = philox4x32((philox4x32_ctr_t){x[0]}, (philox4x32_key_t){x[1]}).v[0];",
    "random123/threefry.cl": "r.real = threefry2x64((threefry2x64_ctr_t){x[0]}, (threefry2x64_key_t){1}).v[0];",
    "ranluxcl.cl": "ranluxcl_state_t state; ranluxcl_initialization(1, (global void *)x);"
    "ranluxcl_download_seed(&state, (global void *)x); r.real = ranluxcl32norm(&state).x;",
}


def header_programs(target, stride, rng):
    for version in "CL1.2", "CL2.0":
        flags = [f"-cl-std={version}", "-cl-no-stdinc", "-include", "opencl-c.h", "-Xclang", "-cl-ext=+all"]
        flags += [f"-D{name}=1" for name in FEATURES]
        found = list(
            overloads.overloads(run("clang", "-x", "cl", *target, *flags, "-E", "-P", "-"), EXCLUDED)
        )
        assert len(found) >= 10_000, f"only {len(found)} overloads"
        calls = [overloads.caller(number, *overload, rng) for number, overload in enumerate(found)]
        yield f"every overload of {version}", [*flags, "-O0"], overloads.PRAGMAS + "".join(calls), None
        sample = rng.sample(calls, len(calls) // min(stride, 300))
        yield f"some overloads of {version}", [*flags, "-O2"], overloads.PRAGMAS + "".join(sample), "call*"


def hashcat_programs(target, stride, rng):
    vendor = 32 if "nvptx" in target[0] else 1
    flags = ["-cl-std=CL1.2", "-O0", f"-I{HASHCAT}", f"-DINCLUDE_PATH={HASHCAT}", f"-DVENDOR_ID={vendor}"]
    flags += ["-cl-no-stdinc", "-include", "opencl-c.h", "-Dasm=__asm__", "-fgnu89-inline"]
    flags += [f"-D{macro}" for macro in HASHCAT_MACROS.split()]
    files = sorted(HASHCAT.glob("m[0-9a]*.cl"))
    assert len(files) > 1000, f"only {len(files)} of hashcat's programs"
    for path in rng.sample(files, max(1, len(files) // stride)):
        yield path.name, flags, f'#include "{path.name}"', "m[0-9]*"


def pyopencl_programs(stride, rng):
    for name in rng.sample(list(PYOPENCL_KERNELS), len(PYOPENCL_KERNELS) if stride <= 100 else 2):
        source = f"""#define PYOPENCL_DEFINE_CDOUBLE
            #include <pyopencl-complex.h>
            {"" if name == "complex.h" else f"#include <pyopencl-{name}>"}
            kernel void k(global double *x) {{
              cdouble_t r = cdouble_new(0, 0), s = r; {PYOPENCL_KERNELS[name]}
              x[get_global_id(0)] = r.real + r.imag + s.real + s.imag; }}"""
        yield f"pyopencl-{name}", ["-cl-std=CL1.2", "-O2", f"-I{PYOPENCL}"], source, "k"


def check(plugin, target, output, flags, source, entry_points):
    """Returns what is wrong. The functions that `entry_points` match go on to the back end."""
    clang = ["clang", "-x", "cl", *target, *flags, "-w", "-"]
    command = [*clang, f"-fpass-plugin={plugin}", "-S", "-emit-llvm", "-o", "-"]
    done = subprocess.run(command, input=source, capture_output=True, text=True)
    if done.returncode:
        return done.stderr[:3000]
    undefined = set(re.findall(r"(?m)^declare .*?@(?!llvm\.)(\S+)\(", done.stdout)) - LEFT_TO_THE_BACK_END
    if entry_points and not undefined:
        # The helpers that no kernel calls would take most of the time.
        prune = [
            "-passes=internalize,globaldce",
            f"-internalize-public-api-list={entry_points},__printf_alloc",
        ]
        level = "-O2" if "-O2" in flags else "-O0"
        assemble(run("opt", "-S", *prune, text=done.stdout), [*target, level], output)
    return " ".join(sorted(undefined)[:50])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plugin", required=True)
    parser.add_argument("--stride", type=int, default=1, help="takes about one in this many")
    parser.add_argument("--output", required=True, help="the start of the files' names")
    options, target = parser.parse_known_args()
    target.append("-nogpulib")
    rng, failures = random.Random(" ".join(target)), 0
    programs = [
        *header_programs(target, options.stride, rng),
        *pyopencl_programs(options.stride, rng),
        *hashcat_programs(target, options.stride, rng),
    ]
    for name, *program in programs:
        if fault := check(options.plugin, target, options.output, *program):
            print(f"{name}: {fault}", flush=True)
            failures += 1
    print(f"{len(programs)} programs, {failures} failed")
    sys.exit(bool(failures))


main()
