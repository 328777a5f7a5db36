; What a device does for each pseudo-intrinsic that the tests run.

define <2 x float> @spirv.unpack.v2f16(i32 %word) {
  %halves = bitcast i32 %word to <2 x half>
  %floats = fpext <2 x half> %halves to <2 x float>
  ret <2 x float> %floats
}

; A device may round as it likes. This one drops low bits first, which no suffix asks for.
define i32 @spirv.pack.v2f16(<2 x float> %floats) {
  %bits = bitcast <2 x float> %floats to <2 x i32>
  %high = and <2 x i32> %bits, <i32 -8192, i32 -8192>
  %short = bitcast <2 x i32> %high to <2 x float>
  %halves = fptrunc <2 x float> %short to <2 x half>
  %word = bitcast <2 x half> %halves to i32
  ret i32 %word
}

define i32 @spirv.atomic_xor(ptr %word, i32 %scope, i32 %semantics, i32 %bits) {
  %address = ptrtoint ptr %word to i2
  %is_aligned = icmp eq i2 %address, 0
  br i1 %is_aligned, label %aligned, label %misaligned
aligned:
  %old = atomicrmw xor ptr %word, i32 %bits monotonic
  ret i32 %old
misaligned:
  call void @llvm.trap()
  unreachable
}
@spirv.atomic_xor.local = alias i32 (ptr, i32, i32, i32), ptr @spirv.atomic_xor
@spirv.atomic_xor.generic = alias i32 (ptr, i32, i32, i32), ptr @spirv.atomic_xor

declare void @llvm.trap()
