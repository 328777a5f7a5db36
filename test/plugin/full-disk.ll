; On a full disk the cache costs only time, and an output file is refused whole. Nothing is left behind.
; REQUIRES: private-mounts
; RUN: rm -rf %t && mkdir -p %t/full && cd %t && clang -S -emit-llvm %examples/black_scholes.cl -o k.ll
; RUN: on_full_disk() { unshare -rm bash -c 'mount -t tmpfs -o size=4k none full && "$@"; [[ -z $(ls -A full) ]]' - "$@"; }
; RUN: %opt -passes='pocl-link<lib=%pocl-sse2.bc;no-cache>' -S k.ll > expected.ll
; RUN: OCL_PASSES_CACHE_DIR=full on_full_disk %opt -passes='pocl-link<lib=%pocl-sse2.bc>' -S k.ll | diff expected.ll -
; RUN: on_full_disk %opt -passes='pocl-split-globals<out=full/globals.ll;move-functions>' -disable-output expected.ll 2>&1 | FileCheck %s
; CHECK: error: pocl-split-globals: cannot write full/globals.ll: No space left
