; Builtins that belong to the driver, or in portable mode to the runtime.
; RUN: %opt -passes=cmcl-translate -S %s | FileCheck %s --check-prefixes=CHECK,GENX --implicit-check-not=__cm_cl_
; RUN: %opt -passes='cmcl-translate<mode=portable>' -S %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,PORTABLE --implicit-check-not=__cm_cl_ --implicit-check-not=genx.

; CHECK-LABEL: @ids(
define void @ids() {
  ; GENX-NEXT:     %local_id = call <3 x i32> @llvm.genx.local.id.v3i32()
  ; PORTABLE-NEXT: [[LANE:%.*]] = call i32 @__cmcl_local_id(i32 0)
  ; PORTABLE-NEXT: insertelement <3 x i32> {{.*}}, i32 [[LANE]], i32 0
  ; PORTABLE-NEXT: [[LANE:%.*]] = call i32 @__cmcl_local_id(i32 1)
  ; PORTABLE-NEXT: insertelement <3 x i32> {{.*}}, i32 [[LANE]], i32 1
  ; PORTABLE-NEXT: [[LANE:%.*]] = call i32 @__cmcl_local_id(i32 2)
  ; PORTABLE-NEXT: %local_id = insertelement <3 x i32> {{.*}}, i32 [[LANE]], i32 2
  %local_id = call <3 x i32> @__cm_cl_local_id()
  ; GENX-NEXT:     %local_size = call <3 x i32> @llvm.genx.local.size.v3i32()
  ; PORTABLE-NEXT: [[LANE:%.*]] = call i32 @__cmcl_local_size(i32 0)
  ; PORTABLE-NEXT: insertelement <3 x i32> {{.*}}, i32 [[LANE]], i32 0
  ; PORTABLE-NEXT: [[LANE:%.*]] = call i32 @__cmcl_local_size(i32 1)
  ; PORTABLE-NEXT: insertelement <3 x i32> {{.*}}, i32 [[LANE]], i32 1
  ; PORTABLE-NEXT: [[LANE:%.*]] = call i32 @__cmcl_local_size(i32 2)
  ; PORTABLE-NEXT: %local_size = insertelement <3 x i32> {{.*}}, i32 [[LANE]], i32 2
  %local_size = call <3 x i32> @__cm_cl_local_size()
  ; GENX-NEXT:     %group_count = call <3 x i32> @llvm.genx.group.count.v3i32()
  ; PORTABLE-NEXT: [[LANE:%.*]] = call i32 @__cmcl_group_count(i32 0)
  ; PORTABLE-NEXT: insertelement <3 x i32> {{.*}}, i32 [[LANE]], i32 0
  ; PORTABLE-NEXT: [[LANE:%.*]] = call i32 @__cmcl_group_count(i32 1)
  ; PORTABLE-NEXT: insertelement <3 x i32> {{.*}}, i32 [[LANE]], i32 1
  ; PORTABLE-NEXT: [[LANE:%.*]] = call i32 @__cmcl_group_count(i32 2)
  ; PORTABLE-NEXT: %group_count = insertelement <3 x i32> {{.*}}, i32 [[LANE]], i32 2
  %group_count = call <3 x i32> @__cm_cl_group_count()
  ; GENX-NEXT:     %x = call i32 @llvm.genx.group.id.x()
  ; PORTABLE-NEXT: %x = call i32 @__cmcl_group_id(i32 0)
  %x = call i32 @__cm_cl_group_id_x()
  ; GENX-NEXT:     %y = call i32 @llvm.genx.group.id.y()
  ; PORTABLE-NEXT: %y = call i32 @__cmcl_group_id(i32 1)
  %y = call i32 @__cm_cl_group_id_y()
  ; GENX-NEXT:     %z = call i32 @llvm.genx.group.id.z()
  ; PORTABLE-NEXT: %z = call i32 @__cmcl_group_id(i32 2)
  %z = call i32 @__cm_cl_group_id_z()
  ; GENX-NEXT:     %thread = call i32 @llvm.genx.get.hwid()
  ; PORTABLE-NEXT: %thread = call i32 @__cmcl_hw_thread_id()
  %thread = call i32 @__cm_cl_hw_thread_id()
  ret void
}

; CHECK-LABEL: @control(
define void @control() {
  ; GENX-NEXT:     call void @llvm.genx.barrier()
  ; PORTABLE-NEXT: call void @__cmcl_barrier()
  call void @__cm_cl_barrier()
  ; GENX-NEXT:     call void @llvm.genx.sbarrier(i8 1)
  ; PORTABLE-NEXT: call void @__cmcl_sbarrier(i32 1)
  call void @__cm_cl_sbarrier(i8 1)
  ; CHECK-NEXT: call void @llvm.debugtrap()
  call void @__cm_cl_debugtrap()
  ; CHECK-NEXT: call void @llvm.trap()
  call void @__cm_cl_trap()
  unreachable
}

; CHECK-LABEL: @buffers(
define void @buffers(ptr addrspace(2) %constant, ptr %private) {
  ; GENX-NEXT:     %printf = call i64 @llvm.vc.internal.print.buffer()
  ; PORTABLE-NEXT: %printf = call i64 @__cmcl_printf_buffer()
  %printf = call i64 @__cm_cl_printf_buffer()
  ; GENX-NEXT:     %assert = call i64 @llvm.vc.internal.assert.buffer()
  ; PORTABLE-NEXT: %assert = call i64 @__cmcl_assert_buffer()
  %assert = call i64 @__cm_cl_assert_buffer()
  ; GENX-NEXT:     %sync = call i64 @llvm.vc.internal.sync.buffer()
  ; PORTABLE-NEXT: %sync = call i64 @__cmcl_sync_buffer()
  %sync = call i64 @__cm_cl_sync_buffer()
  ; GENX-NEXT:     %first = call i32 @llvm.vc.internal.print.format.index.p2(ptr addrspace(2) %constant)
  ; PORTABLE-NEXT: [[PLAIN:%.*]] = addrspacecast ptr addrspace(2) %constant to ptr
  ; PORTABLE-NEXT: %first = call i32 @__cmcl_printf_format_index(ptr [[PLAIN]])
  %first = call i32 @__cm_cl_printf_format_index(ptr addrspace(2) %constant)
  ; GENX-NEXT:     %second = call i32 @llvm.vc.internal.print.format.index.p0(ptr %private)
  ; PORTABLE-NEXT: %second = call i32 @__cmcl_printf_format_index(ptr %private)
  %second = call i32 @__cm_cl_printf_format_index(ptr %private)
  ret void
}

; GENX-DAG: declare {{.*}} @llvm.genx.local.id.v3i32() [[PURE:#[0-9]+]]
; GENX-DAG: declare i32 @llvm.genx.group.id.x() [[PURE]]
; GENX-DAG: declare i32 @llvm.genx.get.hwid() [[PURE]]
; GENX-DAG: declare i32 @llvm.vc.internal.print.format.index.p2(ptr addrspace(2)) [[PURE]]
; GENX-DAG: declare void @llvm.genx.barrier() [[BARRIER:#[0-9]+]]
; GENX-DAG: declare void @llvm.genx.sbarrier(i8) [[BARRIER]]
; GENX-DAG: declare i64 @llvm.vc.internal.print.buffer() [[READS:#[0-9]+]]
; GENX-DAG: declare i64 @llvm.vc.internal.assert.buffer() [[READS]]
; GENX-DAG: declare i64 @llvm.vc.internal.sync.buffer() [[READS]]
; GENX-DAG: attributes [[PURE]] = { nounwind willreturn memory(none) }
; GENX-DAG: attributes [[BARRIER]] = { convergent nounwind willreturn }
; PORTABLE-DAG: declare i32 @__cmcl_local_id(i32) [[READS:#[0-9]+]]
; PORTABLE-DAG: declare void @__cmcl_barrier() [[BARRIER:#[0-9]+]]
; PORTABLE-DAG: attributes [[BARRIER]] = { convergent nounwind }
; CHECK-DAG: attributes [[READS]] = { nounwind willreturn memory(read) }

declare void @__cm_cl_local_id(...)
declare void @__cm_cl_local_size(...)
declare void @__cm_cl_group_count(...)
declare void @__cm_cl_group_id_x(...)
declare void @__cm_cl_group_id_y(...)
declare void @__cm_cl_group_id_z(...)
declare void @__cm_cl_hw_thread_id(...)
declare void @__cm_cl_barrier(...)
declare void @__cm_cl_sbarrier(...)
declare void @__cm_cl_debugtrap(...)
declare void @__cm_cl_trap(...)
declare void @__cm_cl_printf_buffer(...)
declare void @__cm_cl_assert_buffer(...)
declare void @__cm_cl_sync_buffer(...)
declare void @__cm_cl_printf_format_index(...)
