// The instructions and spellings that no OpenCL C program turns into, against values from SPIR-V's specification.
// They come as SPIR, and as the CPU's own IR, where its ABI disguises small vectors and structs.
// RUN: for level in -O0 -O2; do \
// RUN:   clang --target=spir64 -cl-std=CL2.0 $level -c -emit-llvm %s -o %t.bc && \
// RUN:   %S/Inputs/run.sh %plugin %t $level %t.bc && \
// RUN:   %S/Inputs/run.sh %plugin %t $level -cl-std=CL2.0 -Xclang -cl-ext=+all %s || exit; done

#define OP __attribute__((overloadable))
#define EXPECT(condition) ((condition) ? 0 : (*failed_line = __LINE__))
#define SAME(a, b) EXPECT(all((a) == (b)))

enum { DEVICE = 1, WORKGROUP, SUBGROUP };
enum { REDUCE, INCLUSIVE, EXCLUSIVE };

typedef struct { uint low, high; } Words;
typedef struct { ulong low, high; } Longs;
typedef struct { uchar3 low, high; } Bytes;
typedef struct { int4 low, high; } Vectors;

OP Words __spirv_IAddCarry(uint, uint), __spirv_ISubBorrow(uint, uint);
OP Bytes __spirv_IAddCarry(uchar3, uchar3);
OP Longs __spirv_UMulExtended(long, long), __spirv_SMulExtended(ulong, ulong);
OP Vectors __spirv_SMulExtended(int4, int4);

static void extended_arithmetic(global int *failed_line) {
  Words sum = __spirv_IAddCarry(0xfffffffeu, 3u), difference = __spirv_ISubBorrow(3u, 5u);
  EXPECT(sum.low == 1 && sum.high == 1 && difference.low == -2u && difference.high == 1);
  EXPECT(__spirv_IAddCarry(0xfffffffeu, 1u).high == 0 && __spirv_ISubBorrow(5u, 5u).high == 0);
  Bytes bytes = __spirv_IAddCarry((uchar3)(200, 1, 255), (uchar3)(100, 2, 1));
  SAME(bytes.low, (uchar3)(44, 3, 0));
  SAME(bytes.high, (uchar3)(1, 0, 1));
  // The instruction gives the sign, whatever the mangling says.
  Longs product = __spirv_UMulExtended(-1l, 2l), signed_product = __spirv_SMulExtended(-1ul, 2ul);
  EXPECT(product.low == -2ul && product.high == 1 && signed_product.low == -2ul && signed_product.high == -1ul);
  Vectors products = __spirv_SMulExtended((int4)(-1, 1 << 30, 3, INT_MIN), (int4)(1, 8, 4, INT_MIN));
  SAME(products.low, (int4)(-1, 0, 12, 0));
  SAME(products.high, (int4)(-1, 2, 0, 1 << 30));
}

OP char4 __spirv_IsNan(float4), __spirv_FUnordLessThan(float4, float4);
OP bool __spirv_SignBitSet(double), __spirv_FOrdNotEqual(float, float), __spirv_Any(char4), __spirv_All(char4);
OP int2 __spirv_Select(bool, int2, int2);
OP float __spirv_Dot(float8, float8);
OP int __spirv_SpecConstant(int, int), __spirv_BitCount(long), __spirv_BitFieldSExtract(int, char, long);
OP int __spirv_SDot_Rint(short2, short2), __spirv_SUDotKHR_Rint(int, int, int), __spirv_SDot_Rint(char4, char4);
OP uchar4 __spirv_Bitcast_Ruchar4(float);
OP uchar __spirv_UDotAccSat_Ruchar(char4, char4, char);

static void core(global int *failed_line) {
  SAME(__spirv_IsNan((float4)(NAN, 1, INFINITY, NAN)), (char4)(-1, 0, 0, -1));
  SAME(__spirv_FUnordLessThan((float4)(NAN, 1, 2, 3), (float4)2), (char4)(-1, -1, 0, 0));
  EXPECT(__spirv_SignBitSet(-0.) && !__spirv_SignBitSet(0.));
  EXPECT(__spirv_FOrdNotEqual(1.f, 2.f) && !__spirv_FOrdNotEqual(NAN, 2.f));
  // True may be 1 or -1.
  EXPECT(__spirv_Any((char4)(0, 0, 1, 0)) && !__spirv_Any((char4)0));
  EXPECT(__spirv_All((char4)(1, -1, 1, 1)) && !__spirv_All((char4)(1, 0, 1, 1)));
  SAME(__spirv_Select(false, (int2)(1, 2), (int2)(3, 4)), (int2)(3, 4));
  EXPECT(__spirv_Dot((float8)(1, 2, 3, 4, 5, 6, 7, 8), (float8)2) == 72);
  EXPECT(__spirv_SpecConstant(7, 42) == 42 && __spirv_BitCount(-1l) == 64);
  EXPECT(__spirv_BitFieldSExtract(0xe0, (char)4, 4l) == -2);
  EXPECT(__spirv_SDot_Rint((short2)(-300, 2), (short2)(300, 5)) == -89990);
  EXPECT(__spirv_SDot_Rint((char4)(-1, 2, 3, 4), (char4)(-1, 1, 1, 1)) == 10);
  EXPECT(__spirv_SUDotKHR_Rint(0x02ff, 0x03ff, 0) == -255 + 6);
  SAME(__spirv_Bitcast_Ruchar4(1.f), (uchar4)(0, 0, 0x80, 0x3f));
  EXPECT(__spirv_UDotAccSat_Ruchar((char4)5, (char4)10, (char)100) == 255);
}

OP int2 __spirv_ocl_u_max(int2, int2), __spirv_ocl_s_max(uint2, uint2);
OP float2 __spirv_ocl_frexp(float2, private int2 *), __spirv_ocl_vloadn(size_t, const private float *, int);
OP double __spirv_ocl_native_sqrt(double), __spirv_ocl_native_recip(double);
OP float __spirv_ocl_fmax_common(float, float);
OP void __spirv_ocl_vstore_half_r(float, size_t, private half *, int);
OP uchar2 __spirv_ConvertFToU_Ruchar2_sat_rtp(float2), __spirv_SatConvertSToU_Ruchar2(uint2);
OP float __spirv_ConvertUToF_Rfloat_rtz(int);
// The program's own function of a builtin's name must not be taken for the instruction.
OP float __spirv_ocl_cbrt(float);
OP float cbrt(float x) { return __spirv_ocl_cbrt(x) + 1; }

static void opencl_std(global int *failed_line) {
  SAME(__spirv_ocl_u_max((int2)(-1, 2), (int2)(1, 3)), (int2)(-1, 3));
  SAME(__spirv_ocl_s_max((uint2)(-1, 2), (uint2)(1, 3)), (int2)(1, 3));
  int2 exponent;
  SAME(__spirv_ocl_frexp((float2)(8, .25f), &exponent), (float2).5f);
  SAME(exponent, (int2)(4, -1));
  float floats[4] = {1, 2, 3, 4};
  SAME(__spirv_ocl_vloadn(1, floats, 2), (float2)(3, 4));
  EXPECT(__spirv_ocl_native_sqrt(9.) == 3 && __spirv_ocl_native_recip(4.) == .25);
  EXPECT(__spirv_ocl_fmax_common(1.f, 2.f) == 2 && fabs(cbrt(8.f) - 3) < 1e-5f);
  ushort halves[4];
  __spirv_ocl_vstore_half_r(1.0001f, 0, (private half *)halves, 0);
  __spirv_ocl_vstore_half_r(1.0009f, 1, (private half *)halves, 1);
  __spirv_ocl_vstore_half_r(1.0001f, 2, (private half *)halves, 2);
  __spirv_ocl_vstore_half_r(-1.0001f, 3, (private half *)halves, 3);
  SAME(vload4(0, halves), (ushort4)(0x3c00, 0x3c00, 0x3c01, 0xbc01));
  SAME(__spirv_ConvertFToU_Ruchar2_sat_rtp((float2)(1.1f, 300)), (uchar2)(2, 255));
  SAME(__spirv_SatConvertSToU_Ruchar2((uint2)(-5, 300)), (uchar2)(0, 255));
  EXPECT(__spirv_ConvertUToF_Rfloat_rtz(-1) == 4294967040.f);
}

extern constant ulong3 __spirv_BuiltInGlobalInvocationId;
extern constant uint __spirv_BuiltInWorkgroupSize[3], __spirv_BuiltInWorkDim;
OP size_t __spirv_GlobalOffset_y(void);
OP ulong3 __spirv_BuiltInNumWorkgroups(void);
uint __spirv_BuiltInLocalInvocationId(int);

static void variables(global int *failed_line) {
  ulong3 id = __spirv_BuiltInGlobalInvocationId;
  EXPECT(id.x == 10 + get_group_id(0) * 4 + get_local_id(0) && id.y == 20 + get_local_id(1) && id.z == 0);
  EXPECT(__spirv_BuiltInWorkgroupSize[get_local_id(1)] == (get_local_id(1) ? 2 : 4));
  EXPECT(__spirv_BuiltInWorkgroupSize[2] == 1 && __spirv_BuiltInWorkDim == 2 && __spirv_GlobalOffset_y() == 20);
  SAME(__spirv_BuiltInNumWorkgroups(), (ulong3)(2, 1, 1));
  EXPECT(__spirv_BuiltInLocalInvocationId(0) == id.x - 10 - get_group_id(0) * 4);
}

OP int __spirv_AtomicCompareExchange(global int *, int, int, int, int, int);
OP int __spirv_AtomicUMin(global int *, int, int, int), __spirv_AtomicIDecrement(global int *, int, int);
OP float __spirv_AtomicFMaxEXT(global float *, int, int, float);
OP bool __spirv_AtomicFlagTestAndSet(global int *, int, int);
OP global void *__spirv_GenericCastToPtrExplicit_ToGlobal(void *, int);
OP private void *__spirv_GenericCastToPtrExplicit_ToPrivate(void *, int);

static void memory(global int *own, global int *failed_line) {
  EXPECT(__spirv_AtomicCompareExchange(own, DEVICE, 0x10, 0, 5, 1) == 0 && *own == 0);
  EXPECT(__spirv_AtomicCompareExchange(own, DEVICE, 0x8, 0x2, -5, 0) == 0 && *own == -5);
  EXPECT(__spirv_AtomicUMin(own, own[1], own[1], 7) == -5 && __spirv_AtomicIDecrement(own, WORKGROUP, 0) == 7);
  EXPECT(*own == 6 && !__spirv_AtomicFlagTestAndSet(own + 1, DEVICE, 0x2));
  EXPECT(__spirv_AtomicFlagTestAndSet(own + 1, DEVICE, 0x2));
  EXPECT(__spirv_AtomicFMaxEXT((global float *)own + 2, DEVICE, 0, 1.5f) == 0 && as_float(own[2]) == 1.5f);
  EXPECT(__spirv_GenericCastToPtrExplicit_ToGlobal(own, 5) == own && !__spirv_GenericCastToPtrExplicit_ToPrivate(own, 7));
}

OP int2 __spirv_GroupIAdd(int, int, int2), __spirv_GroupBroadcast(int, int2, ulong2);
OP int __spirv_GroupUMin(int, int, int), __spirv_GroupNonUniformRotateKHR(int, int, int, int);
OP bool __spirv_GroupNonUniformShuffleXor(int, bool, int), __spirv_GroupNonUniformAllEqual(int, int2);
OP int __spirv_SubgroupShuffleINTEL(int, uint), __spirv_SubgroupShuffleXorINTEL(int, uint);
OP int __spirv_SubgroupShuffleDownINTEL(int, int, uint), __spirv_SubgroupShuffleUpINTEL(int, int, uint);

OP uint2 __spirv_SubgroupBlockReadINTEL_Ruint2(global uint *);
OP void __spirv_SubgroupBlockWriteINTEL(global uint *, uint2);

static void groups(global uint *block, global int *failed_line) {
  // Unoptimised, it stays on the stack.
  int scope = WORKGROUP, item = get_local_id(1) * 4 + get_local_id(0), lane = item % 4;
  SAME(__spirv_GroupIAdd(scope, EXCLUSIVE, (int2)(1, item)), (int2)(item, item * (item - 1) / 2));
  SAME(__spirv_GroupBroadcast(WORKGROUP, (int2)(item, -item), (ulong2)(2, 1)), (int2)(6, -6));
  EXPECT(__spirv_GroupUMin(SUBGROUP, REDUCE, lane - 2) == 0);
  EXPECT(__spirv_GroupNonUniformRotateKHR(SUBGROUP, lane, 1, 2) == (lane ^ 1));
  EXPECT(__spirv_GroupNonUniformShuffleXor(SUBGROUP, lane == 0, 3) == (lane == 3));
  EXPECT(__spirv_GroupNonUniformAllEqual(SUBGROUP, (int2)(1, item / 4)));
  EXPECT(!__spirv_GroupNonUniformAllEqual(SUBGROUP, (int2)(1, lane)));
  EXPECT(__spirv_SubgroupShuffleINTEL(item, 2) == item - lane + 2);
  EXPECT(__spirv_SubgroupShuffleXorINTEL(item, 1) == (item ^ 1));
  EXPECT(__spirv_SubgroupShuffleDownINTEL(lane, lane + 4, 3) == lane + 3);
  EXPECT(__spirv_SubgroupShuffleUpINTEL(lane - 4, lane, 3) == lane - 3);
  __spirv_SubgroupBlockWriteINTEL(block, (uint2)(10 + lane, 20 + lane));
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  EXPECT(block[1] == 11 && block[6] == 22);
  SAME(__spirv_SubgroupBlockReadINTEL_Ruint2(block), (uint2)(10 + lane, 20 + lane));
}

OP void __spirv_ImageWrite(read_write image2d_t, int2, int4);
OP int4 __spirv_ImageRead(read_write image2d_t, int2);
OP short __spirv_ImageRead_Rshort(read_write image2d_t, int2);
OP int2 __spirv_ImageQuerySize_Rint2(read_write image2d_t);
OP int __spirv_ImageQueryFormat(read_write image2d_t), __spirv_ImageQueryOrder(read_write image2d_t);

// With no SignExtend or ZeroExtend, the image's format decides the sign.
static void images(read_write image2d_t bytes, read_write image2d_t signed_bytes, global int *failed_line) {
  int2 at = (int2)(2, 1);
  __spirv_ImageWrite(bytes, at, (int4)(200, -1, 300, 5));
  __spirv_ImageWrite(signed_bytes, at, (int4)(200, -1, -300, 5));
  SAME(__spirv_ImageRead(bytes, at), (int4)(200, 255, 255, 5));
  SAME(__spirv_ImageRead(signed_bytes, at), (int4)(127, -1, -128, 5));
  EXPECT(__spirv_ImageRead_Rshort(bytes, at) == 200);
  SAME(__spirv_ImageQuerySize_Rint2(bytes), (int2)(3, 2));
  // UnsignedInt8 and RGBA.
  EXPECT(__spirv_ImageQueryFormat(bytes) == 10 && __spirv_ImageQueryOrder(bytes) == 5);
}

__attribute__((intel_reqd_sub_group_size(4)))
kernel void test(global int *buffer, global int *failed_line, read_write image2d_t bytes, read_write image2d_t signed_bytes) {
  extended_arithmetic(failed_line);
  core(failed_line);
  opencl_std(failed_line);
  variables(failed_line);
  memory(buffer + 4 * get_global_linear_id(), failed_line);
  groups((global uint *)buffer + 128, failed_line);
  images(bytes, signed_bytes, failed_line);
}
