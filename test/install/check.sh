#!/usr/bin/env bash
# usage: test/install/check.sh [MAJOR [SOURCE]]
# Installs the plugin, moves the installation, and builds the example through pkg-config and CMake.
# Then builds work-group functions in a project whose compiler is gcc, and changes what they depend on.
# With SOURCE, installs from that copy of the project, and removes the copy first.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

use_llvm_tools "${1:-}"
need_packages cmake gcc make ninja-build pkgconf
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"${2:-.}/scripts/install" --prefix "$scratch/first place" "$major" >/dev/null
[[ -z ${2:-} ]] || rm -rf "$2"
mv "$scratch/first place" "$scratch/prefix"
cp examples/black_scholes.{c,cl} test/install/{CMakeLists.txt,inline.c,inline.cl} "$scratch"
cp -r test/install/kernels "$scratch/the kernels"
cd "$scratch"

flags=$(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags "ocl-passes-$major")
clang -O2 "${flags% }" black_scholes.c black_scholes.cl -lm -o example
./example >/dev/null

cmake -B build -DCMAKE_C_COMPILER=clang "-DCMAKE_PREFIX_PATH=$scratch/prefix" >/dev/null
cmake --build build >/dev/null
build/example >/dev/null

# usage: expect_build KERNEL_FILES_COMPILED [OUTPUT]
expect_build() {
  local log
  log=$(cmake --build "$build") || die "$generator: $log"
  [[ $(grep -c 'Building OpenCL object' <<<"$log") == "$1" ]] || die "$generator should have compiled $1 files: $log"
  [[ -z ${2:-} || $("$build/host") == "$2" ]] || die "$generator: the host does not print $2"
}

mv prefix "the prefix"
for generator in "Unix Makefiles" Ninja; do
  source="$scratch/source for $generator" build="$scratch/build for $generator"
  cp -r "the kernels" "$source"
  cmake -G "$generator" -S "$source" -B "$build" -DCMAKE_C_COMPILER=gcc "-DCMAKE_PREFIX_PATH=$scratch/the prefix" >/dev/null
  expect_build 2 '130 110'
  expect_build 0
  echo '#define STEP 200' >"$source/include/step.h"
  expect_build 2 '230 210'
  touch "the prefix/lib/libocl_passes-$major.so"
  expect_build 2
  echo 'unknown-key = 1' >>"$source/passes.toml"
  log=$(cmake --build "$build" 2>&1) && die "$generator missed the change to passes.toml"
  [[ $log == *unknown-key* ]] || die "$generator: $log"
done
echo "The installed plugin works through pkg-config and CMake."
