; RUN: not %opt -passes='replace-opencl-builtin<images=software>' -disable-output %s 2>&1 | FileCheck %s
target triple = "x86_64-unknown-linux-gnu"

; CHECK: replace-opencl-builtin: cannot lower get_image_width(ocl_image2d_ro), called by {{.*}}width{{.*}}: its images and samplers are not pointers
define i32 @width(i64 %image) {
  %width = call i32 @_Z15get_image_width14ocl_image2d_ro(i64 %image)
  ret i32 %width
}

; CHECK: cannot lower read_imagef(ocl_image1d_ro, ocl_sampler, int), {{.*}}: its images and samplers are not pointers
define <4 x float> @read(ptr %image) {
  %colour = call <4 x float> @_Z11read_imagef14ocl_image1d_ro11ocl_sampleri(ptr %image, i32 16, i32 0)
  ret <4 x float> %colour
}

declare i32 @_Z15get_image_width14ocl_image2d_ro(i64)
declare <4 x float> @_Z11read_imagef14ocl_image1d_ro11ocl_sampleri(ptr, i32, i32)
