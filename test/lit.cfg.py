"""Run through scripts/lit, which supplies the parameters."""

import os
import shlex
import shutil
import subprocess

import lit.formats

major = int(lit_config.params["major"])
plugin = lit_config.params["plugin"]
here = os.path.dirname(__file__)

config.name = f"llvm{major}"
# Real bash, so that tests can use loops, subshells and variables.
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ll", ".cl", ".clcpp", ".c", ".test"]
config.excludes = ["Inputs", "install"]
config.test_source_root = here
config.test_exec_root = os.path.join(os.path.dirname(plugin), "lit")

config.environment["PATH"] = os.pathsep.join([lit_config.params["bin"], os.environ["PATH"]])
config.environment["OCL_PASSES_CACHE_DIR"] = os.path.join(config.test_exec_root, "cache")
# A cache that an earlier build filled could hide a fault in this one.
shutil.rmtree(config.environment["OCL_PASSES_CACHE_DIR"], ignore_errors=True)

# Tests that draw random inputs add this to their own seeds. scripts/test-long varies it.
config.environment["OCL_TEST_SEED"] = os.environ.get("OCL_TEST_SEED", "0")

# `REQUIRES: llvm-19` means 19 or later.
config.available_features.update(f"llvm-{older}" for older in range(16, major + 1))
if subprocess.run("unshare -rm mount -t tmpfs none /tmp", shell=True, capture_output=True).returncode == 0:
    config.available_features.add("private-mounts")
for name in "OCL_PASSES_LIBCLC_DIR", "GPU_PROGRAMS", "ROCM":
    if name in os.environ:
        config.environment[name] = os.environ[name]
if major in (19, 22):
    config.available_features.add("libclc")
if major == 16:
    config.available_features.add("typed-pointers")

# `--param valgrind=1` checks the memory accesses of every `opt` that loads the plugin.
if lit_config.params.get("valgrind"):
    config.environment["REAL_OPT"] = shutil.which("opt", path=config.environment["PATH"])
    wrapper = os.path.join(here, "Inputs", "valgrind")
    config.environment["PATH"] = os.pathsep.join([wrapper, config.environment["PATH"]])

plugin = shlex.quote(plugin)
inputs = shlex.quote(os.path.join(here, "Inputs"))
config.substitutions += [
    # Builds the test's own file with threads.c, and runs it. Flags for the kernel follow, and $LINK has
    # those for the rest.
    (
        "%threads",
        "threads() { for level in -O0 -O2; do"
        f' %clang $level -include {inputs}/threads.h "$@" -fPIC -c %s -o %t.o'
        f" && clang -O2 $LINK -pthread {inputs}/threads.c %t.o -lm -o %t && %t || return; done; }}; threads",
    ),
    # Followed by a triple: prints the test's own file after `replace-opencl-builtin` alone.
    (
        "%lower",
        "env OCL_PASSES=replace-opencl-builtin %clang -O0 -nogpulib -w -Xclang -cl-ext=+all -S -emit-llvm"
        " %s -o - -target",
    ),
    ("%opt", f"opt -load-pass-plugin={plugin}"),
    ("%clang", f"clang -fpass-plugin={plugin}"),
    ("%plugin", plugin),
    ("%major", str(major)),
    ("%examples", shlex.quote(os.path.join(here, "..", "examples"))),
    # Followed by the variant, as in %pocl-avx2.bc.
    ("%pocl", "/usr/share/pocl/kernel-x86_64-pc-linux-gnu"),
]
