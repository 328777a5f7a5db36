; The names and metadata of SPIR 1.2 and 2.0 become today's.
;
; RUN: %opt -passes=autoupgrade -S < %s > %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %opt -passes=autoupgrade -S < %t.ll | diff - <(opt -S < %t.ll)

target triple = "spir64-unknown-unknown"

; CHECK-LABEL: define spir_kernel void @images(
; CHECK-SAME:  !kernel_arg_access_qual [[ACCESS:![0-9]+]]
; CHECK:       [[SAMPLER:%.*]] = call spir_func ptr addrspace(2) @__translate_sampler_initializer(i32 %sampler)
; CHECK-NEXT:  call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_fS1_S1_(ptr addrspace(1) %in, ptr addrspace(2) [[SAMPLER]],
; CHECK-NEXT:  call spir_func void @_Z12write_imagei20ocl_image2d_array_woDv4_iS0_(
; CHECK-NEXT:  call spir_func i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1) %in)
; CHECK-NEXT:  call spir_func i32 @_Z15get_image_width14ocl_image2d_rw(ptr addrspace(1) %both)
; CHECK-NEXT:  call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_rwDv2_i(ptr addrspace(1) %both,
define spir_kernel void @images(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(1) %both, i32 %sampler) {
  call spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_fS_S_(ptr addrspace(1) %in, i32 zeroext %sampler, <2 x float> undef, <2 x float> undef, <2 x float> undef)
  call spir_func void @_Z12write_imagei16ocl_image2darrayDv4_iS_(ptr addrspace(1) %out, <4 x i32> undef, <4 x i32> undef)
  call spir_func i32 @_Z15get_image_width11ocl_image2d(ptr addrspace(1) %in)
  call spir_func i32 @_Z15get_image_width11ocl_image2d(ptr addrspace(1) %both)
  call spir_func <4 x float> @_Z11read_imagef11ocl_image2dDv2_i(ptr addrspace(1) %both, <2 x i32> undef)
  call spir_func i32 @helper(ptr addrspace(1) %out)
  ret void
}

; CHECK-LABEL: define spir_func i32 @helper(
; CHECK:       call spir_func i32 @_Z16get_image_height20ocl_image2d_array_wo(
define spir_func i32 @helper(ptr addrspace(1) %image) {
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %image, ptr %slot
  %again = load ptr addrspace(1), ptr %slot
  %height = call spir_func i32 @_Z16get_image_height16ocl_image2darray(ptr addrspace(1) %again)
  ret i32 %height
}

; CHECK-LABEL: define spir_kernel void @pipes(
; CHECK-SAME:  !kernel_arg_addr_space [[SPACES:![0-9]+]]
; CHECK-SAME:  !reqd_work_group_size [[SIZE:![0-9]+]]
; CHECK-NEXT:  call ptr @__work_group_reserve_write_pipe(ptr addrspace(1) %pipe, i32 1, i32 4, i32 4)
; CHECK-NEXT:  call i32 @__write_pipe_4(
; CHECK-NEXT:  call i32 @__write_pipe_2(
; CHECK-NEXT:  call i32 @__get_pipe_num_packets_wo(
define spir_kernel void @pipes(ptr addrspace(1) %pipe) {
  %id = call ptr @_Z29work_group_reserve_write_pipePU3AS18ocl_pipejjj(ptr addrspace(1) %pipe, i32 1, i32 4, i32 4)
  call i32 @_Z10write_pipePU3AS18ocl_pipe13ocl_reserveidjPU3AS4vjj(ptr addrspace(1) %pipe, ptr %id, i32 0, ptr addrspace(4) null, i32 4, i32 4)
  call i32 @_Z10write_pipePU3AS18ocl_pipePU3AS4vjj(ptr addrspace(1) %pipe, ptr addrspace(4) null, i32 4, i32 4)
  call i32 @_Z20get_pipe_num_packetsPU3AS18ocl_pipejj(ptr addrspace(1) %pipe, i32 4, i32 4)
  ret void
}

; SPIR's `release`, 2, would be today's `acquire`.
; CHECK-LABEL: define void @others(
; CHECK-NEXT:  @_Z39atomic_compare_exchange_strong_explicitPU3AS1VU7_AtomiciPii12memory_orderS4_({{.*}}, i32 1, i32 5, i32 0)
; CHECK-NEXT:  @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32 1, i32 5, i32 2)
; CHECK-NEXT:  @_Z6vload4mPU3AS1Kf(
; CHECK-NEXT:  @_Z6vload4mPU3AS1Kf(
; CHECK-NEXT:  @_Z3maxDv2_fS_(
; CHECK-NEXT:  @__to_global(
; CHECK-NEXT:  call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) null, i32 1)
; CHECK-NEXT:  @_Z4minePU3AS1Kf(
define void @others(ptr addrspace(1) %p) {
  call spir_func i1 @_Z39atomic_compare_exchange_strong_explicitPVU3AS1U7_AtomiciPii12memory_orderS3_(ptr addrspace(1) %p, ptr null, i32 1, i32 2, i32 0)
  call spir_func void @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32 1, i32 2, i32 2)
  call spir_func <4 x float> @_Z6vload4mPKU3AS1f(i64 0, ptr addrspace(1) %p)
  call spir_func <4 x float> @_Z6vload4mPU3AS1Kf(i64 0, ptr addrspace(1) %p)
  call spir_func <2 x float> @_Z3maxDv2_fDv2_f(<2 x float> undef, <2 x float> undef)
  call spir_func ptr addrspace(1) @_Z9to_globalPU3AS4v(ptr addrspace(4) null)
  call spir_func i32 (ptr addrspace(2), ...) @_Z6printfPKU3AS2cz(ptr addrspace(2) null, i32 1)
  call spir_func void @_Z4minePKU3AS1f(ptr addrspace(1) %p)
  ret void
}

; CHECK: define spir_func void @_Z4minePU3AS1Kf(
define spir_func void @_Z4minePKU3AS1f(ptr addrspace(1) %p) {
  ret void
}

; CHECK: declare spir_func i32 @_Z10atomic_incPU3AS3Vi(
declare spir_func i32 @_Z10atomic_incPVU3AS3i(ptr addrspace(3))
declare spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_fS_S_(ptr addrspace(1), i32 zeroext, <2 x float>, <2 x float>, <2 x float>)
declare spir_func <4 x float> @_Z11read_imagef11ocl_image2dDv2_i(ptr addrspace(1), <2 x i32>)
declare spir_func void @_Z12write_imagei16ocl_image2darrayDv4_iS_(ptr addrspace(1), <4 x i32>, <4 x i32>)
declare spir_func i32 @_Z15get_image_width11ocl_image2d(ptr addrspace(1))
declare spir_func i32 @_Z16get_image_height16ocl_image2darray(ptr addrspace(1))
declare ptr @_Z29work_group_reserve_write_pipePU3AS18ocl_pipejjj(ptr addrspace(1), i32, i32, i32)
declare i32 @_Z10write_pipePU3AS18ocl_pipe13ocl_reserveidjPU3AS4vjj(ptr addrspace(1), ptr, i32, ptr addrspace(4), i32, i32)
declare i32 @_Z10write_pipePU3AS18ocl_pipePU3AS4vjj(ptr addrspace(1), ptr addrspace(4), i32, i32)
declare i32 @_Z20get_pipe_num_packetsPU3AS18ocl_pipejj(ptr addrspace(1), i32, i32)
declare spir_func i1 @_Z39atomic_compare_exchange_strong_explicitPVU3AS1U7_AtomiciPii12memory_orderS3_(ptr addrspace(1), ptr, i32, i32, i32)
declare spir_func void @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32, i32, i32)
declare spir_func <4 x float> @_Z6vload4mPKU3AS1f(i64, ptr addrspace(1))
declare spir_func <4 x float> @_Z6vload4mPU3AS1Kf(i64, ptr addrspace(1))
declare spir_func <2 x float> @_Z3maxDv2_fDv2_f(<2 x float>, <2 x float>)
declare spir_func ptr addrspace(1) @_Z9to_globalPU3AS4v(ptr addrspace(4))
declare spir_func i32 @_Z6printfPKU3AS2cz(ptr addrspace(2), ...)

; Only the kernel that its convention does not mark stays listed.
; CHECK:     !opencl.kernels = !{[[OTHERS:![0-9]+]]}
; CHECK-DAG: [[OTHERS]] = !{ptr @others}
; CHECK-DAG: [[ACCESS]] = !{!"read_only", !"write_only", !"read_write", !"none"}
; CHECK-DAG: [[SIZE]] = !{i32 8, i32 1, i32 1}
; CHECK-DAG: [[SPACES]] = !{i32 1}
!opencl.kernels = !{!0, !1, !2, !3}
!0 = !{ptr @images, !{!"kernel_arg_access_qual", !"read_only", !"write_only", !"read_write", !"none"}}
!1 = !{ptr @pipes, !{!"kernel_arg_access_qual", !"write_only"}, !{!"kernel_arg_addr_space", i32 1}, !{!"reqd_work_group_size", i32 8, i32 1, i32 1}}
!2 = !{ptr @others, !{!"kernel_arg_type", !"float*"}}
!3 = !{null}
