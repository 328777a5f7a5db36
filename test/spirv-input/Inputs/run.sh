#!/usr/bin/env bash
# usage: run.sh PLUGIN FOLDER CLANG ARGUMENT...
# Compiles the kernel `test` to work-group functions, and runs it with main.c.
set -euo pipefail
mkdir -p "$2"
OCL_PASSES_WORKGROUPS=1 OCL_PASSES_HEADER=$2/test.h clang -w -fPIC -fpass-plugin="$1" "${@:3}" -c -o "$2/test.o"
clang -w -I "$2" "$(dirname "$0")/main.c" "$2/test.o" -lm -o "$2/test"
"$2/test"
