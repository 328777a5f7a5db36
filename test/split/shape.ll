; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: %opt -passes='pocl-split-globals<out=with space.ll>' -S < %s > rest.ll
; RUN: FileCheck %s --check-prefix=REST < rest.ll
; RUN: opt -S "with space.ll" | FileCheck %s --check-prefix=OUT --implicit-check-not=k.tile --implicit-check-not=helper
; RUN: %opt -passes='pocl-split-globals<out=again.ll>' -S < rest.ll | diff rest.ll -
; RUN: %opt -passes='pocl-split-globals<out=o.bc;local-as=1;move-functions>' -S %s | FileCheck %s --check-prefix=OPTIONS
; RUN: llvm-dis < o.bc | grep 'define spir_func void @helper'

; Nothing is written unless all of it can be.
; RUN: for out in absent/o.bc . /dev/null; do not %opt -passes="pocl-split-globals<out=$out>" -disable-output %s 2>&1 || exit 1; done | FileCheck %s --check-prefix=ERROR
; ERROR: error: pocl-split-globals: cannot write absent/o.bc: {{.*}}not found
; ERROR-COUNT-2: it is not a regular file
target triple = "spir64"

; REST: @visible = external addrspace(1) global i32, align 8
; OUT:  @visible = dso_local addrspace(1) global i32 1, align 8
; OPTIONS: @visible = dso_local addrspace(1) global i32 1
@visible = dso_local addrspace(1) global i32 1, align 8
; REST: @static = external addrspace(1) global ptr addrspace(2)
; OUT:  @static = addrspace(1) global ptr addrspace(2) @.str
@static = internal addrspace(1) global ptr addrspace(2) @.str
; REST: @table = external addrspace(2) constant ptr
; OUT:  @table = weak_odr addrspace(2) constant ptr @k
; OPTIONS: @table = external
@table = linkonce_odr addrspace(2) constant ptr @k
; REST: @.str = private addrspace(2) constant [2 x i8] c"a\00"
; OUT:  @.str = {{private|internal}} addrspace(2) constant [2 x i8] c"a\00"
@.str = private addrspace(2) constant [2 x i8] c"a\00"
; REST: @k.tile = internal addrspace(3) global i32 undef
@k.tile = internal addrspace(3) global i32 undef
; REST: @other_name = external addrspace(1) global i32
; OUT:  @other_name = alias i32, ptr addrspace(1) @visible
@other_name = alias i32, ptr addrspace(1) @visible

; REST: define internal spir_func void @helper
; OPTIONS: declare spir_func void @helper
define internal spir_func void @helper() {
  ret void
}

; REST: define spir_kernel void @k
; OUT:  declare spir_kernel void @k
define spir_kernel void @k() {
  call spir_func void @helper()
  ret void
}
