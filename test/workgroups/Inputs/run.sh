# shellcheck shell=bash
# What the tests of the pass share. They set $plugin, and work in a folder of their own.

# shellcheck source=test/header/Inputs/compile.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../header/Inputs/compile.sh"
check=$(dirname "${BASH_SOURCE[0]}")/check.h

# usage: [LINK=FLAGS] host NAME
# Builds the program NAME from NAME.c, and from the NAME.o and NAME.h that `kernels` wrote.
host() {
  # shellcheck disable=SC2086
  clang -Wno-psabi -include "$1.h" -include "$check" ${LINK:-} "$1.c" "$1.o" -lm -o "$1"
}

# usage: runs FILE [FLAG...]
runs() {
  kernels "$@" && host "${1%.*}" && "./${1%.*}"
}

# usage: verifies LEVEL FILE
# Runs LLVM's verifier, with debug info, after each pass. That includes those that ocl-workgroups runs itself.
verifies() {
  clang "$@" -cl-std=CL2.0 -w -g -Xclang -disable-llvm-passes -c -emit-llvm -o unoptimised.bc &&
    OCL_PASSES_WORKGROUPS=1 opt "-load-pass-plugin=${plugin:?}" "$1" -verify-each -disable-output unoptimised.bc
}
