// SPIR bitcode gets each GPU's convention, address spaces and layout, and goes through the vendor's tool.
// RUN: clang --target=spir64 -cl-std=CL2.0 -O1 -g -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: nvptx="-w --target=nvptx64--nvidiacl" amdgpu="-w --target=amdgcn-amd-amdhsa -mcpu=gfx1030 -nogpulib"
// RUN: export OCL_PASSES='replace-opencl-builtin<math=libm;images=software>'
// RUN: %clang $nvptx -O0 -S -emit-llvm %t.bc -o - | FileCheck %s --check-prefixes=CHECK,NVPTX --implicit-check-not=spir_
// RUN: %clang $amdgpu -O0 -S -emit-llvm %t.bc -o - | FileCheck %s --check-prefixes=CHECK,AMDGPU --implicit-check-not=spir_
// RUN: %clang $nvptx -O2 -S %t.bc -o %t.ptx && FileCheck %s --check-prefix=PTX < %t.ptx
// RUN: %clang $amdgpu -O2 -c %t.bc -o %t.o && ld.lld -shared -z defs %t.o -o %t.hsaco
// RUN: llvm-readelf --notes %t.o | FileCheck %s --check-prefix=NOTES
// opt keeps the old layout, which the plugin replaces. A second run changes nothing.
// RUN: %opt -mtriple=nvptx64--nvidiacl -passes=replace-opencl-builtin -S %t.bc -o %t.ll
// RUN: FileCheck %s --check-prefix=OPT < %t.ll
// RUN: %opt -passes=replace-opencl-builtin -S %t.ll | diff -I ModuleID -I '^;' %t.ll -

// The callee's copy of a struct is not the caller's, whatever the optimiser inferred of it.
// RUN: clang --target=spir64 -cl-std=CL2.0 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %clang $amdgpu -O2 -S -emit-llvm %t.bc -o - | FileCheck %s --check-prefix=COPY

// OPT: target datalayout = "{{.*}}-n16:32:64"
// CHECK: @table = {{.*}}addrspace(4) constant
// CHECK: @places = {{.*}}addrspace(4) constant {{.*}}ptr addrspace(4)
// CHECK: @k.shared = internal addrspace(3) global
constant float table[3] = {1, 2, 3};
constant float *constant places[2] = {table, table + 2};

// It has 24 bytes in SPIR, whatever the width of the target's own pointers.
typedef struct { local float *near; private float *own; char last; } Pointers;
typedef struct { float4 scale; char index; } Settings;

// NVPTX: define {{.*}}ptx_kernel void @k(ptr addrspace(1) {{[^,]*}}, ptr addrspace(4) {{[^,]*}}, ptr addrspace(3) {{[^,]*}}, ptr {{.*}}byval(%struct.Settings)
// AMDGPU: define {{.*}}amdgpu_kernel void @k(ptr addrspace(1) {{[^,]*}}, ptr addrspace(4) {{[^,]*}}, ptr addrspace(3) {{[^,]*}}, ptr addrspace(4) {{.*}}byref(%struct.Settings)
// AMDGPU: alloca {{.*}}addrspace(5)
// AMDGPU: "target-cpu"="gfx1030"
// PTX: .entry k(
// PTX-DAG: ld.const
// PTX-DAG: st.shared
// NOTES: .address_space: global
// NOTES: .address_space: constant
// NOTES: .value_kind: dynamic_shared_pointer
// NOTES: .size: 32
// NOTES-NEXT: .type_name: Settings
// NOTES-NEXT: .value_kind: by_value
kernel void k(global float *out, constant float *in, local float *passed, Settings settings, read_only image2d_t image) {
  local float shared[8];
  float whole;
  Pointers pointers = {shared, &whole};
  pointers.near[settings.index] = fract(*in, pointers.own) + *places[settings.index] + *passed;
  barrier(CLK_LOCAL_MEM_FENCE);
  *out = shared[get_local_id(0)] + whole + read_imagef(image, (int2)0).x;
}

typedef struct { int numbers[4]; } Array;
__attribute__((noinline)) int change(Array copy, int index) { return copy.numbers[index] += 100; }

// COPY-LABEL: @pass(
// COPY: store {{.*}}1234
// COPY: {{^ *%[0-9]+ = call}} {{.*}}@change(
int pass(int index) { return change((Array){{1234, 2, 3, 4}}, index); }
