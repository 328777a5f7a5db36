; Gathers, scatters, atomics and fences.
; RUN: %opt -passes=cmcl-translate -S %s | FileCheck %s --check-prefixes=CHECK,GENX --implicit-check-not=__cm_cl_
; RUN: %opt -passes='cmcl-translate<mode=portable>' -S %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,PORTABLE --implicit-check-not=__cm_cl_ --implicit-check-not=genx.

; CHECK-LABEL: @scattered(
define void @scattered(<4 x i64> %at, <4 x i8> %m, <4 x float> %v) {
  ; LLVM 22 has the alignment as an attribute, and the others as an operand.
  ; CHECK-NEXT: [[P:%.*]] = inttoptr <4 x i64> %at to <4 x ptr addrspace(3)>
  ; CHECK-NEXT: [[LOW:%.*]] = trunc <4 x i8> %m to <4 x i1>
  ; CHECK-NEXT: %g = call <4 x float> @llvm.masked.gather.v4f32.v4p3(<4 x ptr addrspace(3)> {{align 8 %1|%1, i32 8}}, <4 x i1> [[LOW]], <4 x float> %v)
  %g = call <4 x float> @__cm_cl_gather(i32 3, <4 x i64> %at, i32 8, <4 x i8> %m, <4 x float> %v)
  ; CHECK-NEXT: [[P:%.*]] = inttoptr <4 x i64> %at to <4 x ptr addrspace(1)>
  ; CHECK-NEXT: [[LOW:%.*]] = trunc <4 x i8> %m to <4 x i1>
  ; CHECK-NEXT: call void @llvm.masked.scatter.v4f32.v4p1(<4 x float> %v, <4 x ptr addrspace(1)> {{align 1 %3|%3, i32 1}}, <4 x i1> [[LOW]])
  call void @__cm_cl_scatter(<4 x float> %v, i32 1, <4 x i64> %at, i32 0, <4 x i8> %m)
  ret void
}

; CHECK-LABEL: @updates(
define void @updates(ptr addrspace(1) %p, i64 %x, float %f) {
  ; GENX-NEXT:     %add = atomicrmw add ptr addrspace(1) %p, i64 %x syncscope("workgroup") monotonic, align 8
  ; PORTABLE-NEXT: %add = atomicrmw add ptr addrspace(1) %p, i64 %x monotonic, align 8
  %add = call i64 @__cm_cl_atomicrmw(ptr addrspace(1) %p, i32 0, i64 %x, i32 0, i32 1)
  ; GENX-NEXT:     %sub = atomicrmw sub ptr addrspace(1) %p, i64 %x syncscope("device") acquire, align 8
  ; PORTABLE-NEXT: %sub = atomicrmw sub ptr addrspace(1) %p, i64 %x acquire, align 8
  %sub = call i64 @__cm_cl_atomicrmw(ptr addrspace(1) %p, i32 1, i64 %x, i32 1, i32 2)
  ; GENX-NEXT:     %umin = atomicrmw umin ptr addrspace(1) %p, i64 %x syncscope("all_devices") release, align 8
  ; PORTABLE-NEXT: %umin = atomicrmw umin ptr addrspace(1) %p, i64 %x release, align 8
  %umin = call i64 @__cm_cl_atomicrmw(ptr addrspace(1) %p, i32 2, i64 %x, i32 2, i32 3)
  ; GENX-NEXT:     %umax = atomicrmw umax ptr addrspace(1) %p, i64 %x syncscope("subgroup") acq_rel, align 8
  ; PORTABLE-NEXT: %umax = atomicrmw umax ptr addrspace(1) %p, i64 %x acq_rel, align 8
  %umax = call i64 @__cm_cl_atomicrmw(ptr addrspace(1) %p, i32 3, i64 %x, i32 3, i32 4)
  ; GENX-NEXT:     %xchg = atomicrmw xchg ptr addrspace(1) %p, i64 %x syncscope("workitem") seq_cst, align 8
  ; PORTABLE-NEXT: %xchg = atomicrmw xchg ptr addrspace(1) %p, i64 %x seq_cst, align 8
  %xchg = call i64 @__cm_cl_atomicrmw(ptr addrspace(1) %p, i32 4, i64 %x, i32 4, i32 0)
  ; GENX-NEXT:     %and = atomicrmw and ptr addrspace(1) %p, i64 %x syncscope("device") monotonic, align 8
  ; PORTABLE-NEXT: %and = atomicrmw and ptr addrspace(1) %p, i64 %x monotonic, align 8
  %and = call i64 @__cm_cl_atomicrmw(ptr addrspace(1) %p, i32 5, i64 %x, i32 0, i32 2)
  ; GENX-NEXT:     %or = atomicrmw or ptr addrspace(1) %p, i64 %x syncscope("all_devices") acquire, align 8
  ; PORTABLE-NEXT: %or = atomicrmw or ptr addrspace(1) %p, i64 %x acquire, align 8
  %or = call i64 @__cm_cl_atomicrmw(ptr addrspace(1) %p, i32 6, i64 %x, i32 1, i32 3)
  ; GENX-NEXT:     %xor = atomicrmw xor ptr addrspace(1) %p, i64 %x syncscope("subgroup") release, align 8
  ; PORTABLE-NEXT: %xor = atomicrmw xor ptr addrspace(1) %p, i64 %x release, align 8
  %xor = call i64 @__cm_cl_atomicrmw(ptr addrspace(1) %p, i32 7, i64 %x, i32 2, i32 4)
  ; GENX-NEXT:     %min = atomicrmw min ptr addrspace(1) %p, i64 %x syncscope("workitem") acq_rel, align 8
  ; PORTABLE-NEXT: %min = atomicrmw min ptr addrspace(1) %p, i64 %x acq_rel, align 8
  %min = call i64 @__cm_cl_atomicrmw(ptr addrspace(1) %p, i32 8, i64 %x, i32 3, i32 0)
  ; GENX-NEXT:     %max = atomicrmw max ptr addrspace(1) %p, i64 %x syncscope("workgroup") seq_cst, align 8
  ; PORTABLE-NEXT: %max = atomicrmw max ptr addrspace(1) %p, i64 %x seq_cst, align 8
  %max = call i64 @__cm_cl_atomicrmw(ptr addrspace(1) %p, i32 9, i64 %x, i32 4, i32 1)
  ; GENX-NEXT:     %fadd = atomicrmw fadd ptr addrspace(1) %p, float %f syncscope("all_devices") monotonic, align 4
  ; PORTABLE-NEXT: %fadd = atomicrmw fadd ptr addrspace(1) %p, float %f monotonic, align 4
  %fadd = call float @__cm_cl_atomicrmw(ptr addrspace(1) %p, i32 13, float %f, i32 0, i32 3)
  ; GENX-NEXT:     %fsub = atomicrmw fsub ptr addrspace(1) %p, float %f syncscope("subgroup") acquire, align 4
  ; PORTABLE-NEXT: %fsub = atomicrmw fsub ptr addrspace(1) %p, float %f acquire, align 4
  %fsub = call float @__cm_cl_atomicrmw(ptr addrspace(1) %p, i32 14, float %f, i32 1, i32 4)
  ; GENX-NEXT:     %fmax = atomicrmw fmax ptr addrspace(1) %p, float %f syncscope("workitem") release, align 4
  ; PORTABLE-NEXT: %fmax = atomicrmw fmax ptr addrspace(1) %p, float %f release, align 4
  %fmax = call float @__cm_cl_atomicrmw(ptr addrspace(1) %p, i32 15, float %f, i32 2, i32 0)
  ; GENX-NEXT:     %fmin = atomicrmw fmin ptr addrspace(1) %p, float %f syncscope("workgroup") acq_rel, align 4
  ; PORTABLE-NEXT: %fmin = atomicrmw fmin ptr addrspace(1) %p, float %f acq_rel, align 4
  %fmin = call float @__cm_cl_atomicrmw(ptr addrspace(1) %p, i32 16, float %f, i32 3, i32 1)
  ret void
}

; CHECK-LABEL: @exchange(
define i16 @exchange(ptr addrspace(3) %p, i16 %expected, i16 %new) {
  ; GENX-NEXT:     [[PAIR:%.*]] = cmpxchg ptr addrspace(3) %p, i16 %expected, i16 %new syncscope("workgroup") acq_rel acquire, align 2
  ; PORTABLE-NEXT: [[PAIR:%.*]] = cmpxchg ptr addrspace(3) %p, i16 %expected, i16 %new acq_rel acquire, align 2
  ; CHECK-NEXT:    %old = extractvalue { i16, i1 } [[PAIR]], 0
  ; CHECK-NEXT:    ret i16 %old
  %old = call i16 @__cm_cl_cmpxchg(ptr addrspace(3) %p, i16 %expected, i16 %new, i32 3, i32 1, i32 1)
  ret i16 %old
}

; RUN: %opt -passes='cmcl-translate<mode=portable>' %s | llvm-extract --func=order -o %t.bc
; RUN: llc -mtriple=x86_64 < %t.bc | FileCheck %s --check-prefix=MACHINE
; RUN: llc -mtriple=aarch64 < %t.bc | FileCheck %s --check-prefix=MACHINE
; MACHINE: {{mfence|lock|dmb.ish}}
; CHECK-LABEL: @order(
define void @order() {
  ; GENX-NEXT:     fence syncscope("device") seq_cst
  ; PORTABLE-NEXT: fence seq_cst
  call void @__cm_cl_fence(i32 4, i32 2)
  ret void
}

; CHECK-LABEL: @slm(
define void @slm(<4 x i8> %m, <2 x i8> %cache, i32 %base, <4 x i32> %i, <4 x i32> %a, <4 x i32> %b, <4 x i32> %c) {
  ; GENX-NEXT: [[LOW:%.*]] = trunc <4 x i8> %m to <4 x i1>
  ; GENX-NEXT: %r = call <4 x i32> @llvm.vc.internal.lsc.atomic.slm.v4i32.v4i1.v2i8.v4i32(<4 x i1> [[LOW]], i8 18, i8 2, i8 6, <2 x i8> %cache, i32 %base, <4 x i32> %i, i16 1, i32 0, <4 x i32> %a, <4 x i32> %b, <4 x i32> %c)
  ; PORTABLE:  phi <4 x i32> [ %c,
  ; PORTABLE:  [[P:%.*]] = inttoptr i32 {{.*}} to ptr addrspace(3)
  ; PORTABLE:  cmpxchg ptr addrspace(3) [[P]], i16 {{%[0-9]+}}, i16 {{%[0-9]+}} seq_cst seq_cst, align 2
  ; PORTABLE-NOT: cmpxchg
  %r = call <4 x i32> @__cm_cl_vector_atomic_slm(<4 x i8> %m, i8 18, i8 2, i8 6, <2 x i8> %cache, i32 %base, <4 x i32> %i, i16 1, i32 0, <4 x i32> %a, <4 x i32> %b, <4 x i32> %c)
  ret void
}

; CHECK-LABEL: @ugm(
define void @ugm(<8 x i8> %m, <3 x i8> %cache, i64 %base, <8 x i64> %i, <8 x float> %a, <8 x float> %c) {
  ; GENX-NEXT: [[LOW:%.*]] = trunc <8 x i8> %m to <8 x i1>
  ; GENX-NEXT: %r = call <8 x float> @llvm.vc.internal.lsc.atomic.ugm.v8f32.v8i1.v3i8.v8i64(<8 x i1> [[LOW]], i8 19, i8 3, i8 3, <3 x i8> %cache, i64 %base, <8 x i64> %i, i16 4, i32 8, <8 x float> %a, <8 x float> undef, <8 x float> %c)
  ; PORTABLE:  [[P:%.*]] = inttoptr i64 {{.*}} to ptr addrspace(1)
  ; PORTABLE:  atomicrmw fadd ptr addrspace(1) [[P]], float {{%[0-9]+}} seq_cst, align 4
  ; PORTABLE-NOT: atomicrmw
  %r = call <8 x float> @__cm_cl_vector_atomic_ugm(<8 x i8> %m, i8 19, i8 3, i8 3, <3 x i8> %cache, i64 %base, <8 x i64> %i, i16 4, i32 8, <8 x float> %a, <8 x float> undef, <8 x float> %c)
  ret void
}

; GENX-DAG: declare {{.*}} @llvm.vc.internal.lsc.atomic.slm.{{.*}}) [[WRITES:#[0-9]+]]
; GENX-DAG: declare {{.*}} @llvm.vc.internal.lsc.atomic.ugm.{{.*}}) [[WRITES]]
; GENX-DAG: attributes [[WRITES]] = { nounwind memory(readwrite) }

declare void @__cm_cl_gather(...)
declare void @__cm_cl_scatter(...)
declare void @__cm_cl_atomicrmw(...)
declare void @__cm_cl_cmpxchg(...)
declare void @__cm_cl_fence(...)
declare void @__cm_cl_vector_atomic_slm(...)
declare void @__cm_cl_vector_atomic_ugm(...)
