#!/usr/bin/env bash
# usage: test/install/check.sh [MAJOR [SOURCE]]
# Installs the plugin, moves the installation, and builds the example through pkg-config and CMake.
# With SOURCE, installs from that copy of the project, and removes the copy first.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

use_llvm_tools "${1:-}"
need_packages cmake make pkgconf
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"${2:-.}/scripts/install" --prefix "$scratch/first place" "$major" >/dev/null
[[ -z ${2:-} ]] || rm -rf "$2"
mv "$scratch/first place" "$scratch/prefix"
cp examples/black_scholes.{c,cl} test/install/{CMakeLists.txt,inline.c,inline.cl} "$scratch"
cd "$scratch"

flags=$(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags "ocl-passes-$major")
clang -O2 "${flags% }" black_scholes.c black_scholes.cl -lm -o example
./example >/dev/null

cmake -B build -DCMAKE_C_COMPILER=clang "-DCMAKE_PREFIX_PATH=$scratch/prefix" >/dev/null
cmake --build build >/dev/null
build/example >/dev/null
echo "The installed plugin works through pkg-config and CMake."
