/*!
# Builtins that are right alone, and that the optimiser can spoil together with the code around them.
[config]
name: optimiser

[test]
name: rotate by nothing
kernel_name: rotations
global_size: 4
arg_out: 0 buffer uint[4] 0x80000001 0x80000001 3 0xc0000000
arg_in: 1 buffer uint[4] 0 32 1 31

[test]
name: four comparisons in a row
kernel_name: comparisons
arg_out: 0 buffer float[3] 1.5 1 0
arg_in: 1 buffer float[8] 7.5 2 3 4 8 3 4 5

[test]
name: subnormal numbers are not zero
kernel_name: classes
global_size: 5
arg_out: 0 buffer int4[5] 1 1 1 -139  1 1 1 -139  0 0 0 0  1 0 0 2  0 0 0 0
arg_in: 1 buffer float[5] 0x1p-140 -0x1p-140 0 3 inf

[test]
name: few lanes of a load
kernel_name: lanes
arg_out: 0 buffer int8[4] 1 1 1 1 1 1 1 1  1 2 3 4 5 5 5 5  1 1 1 1 1 1 1 1  1 1 1 1 1 1 1 1
arg_in: 1 buffer int8[4] repeat 1 2 3 4 5 6 7 8

[test]
name: one condition for a vector
kernel_name: direction
global_size: 2
arg_out: 0 buffer float4[2] 0 0 0 0  1 0 0 0
arg_in: 1 buffer float4[2] 0 0 0 0  inf 3 2 1

[test]
name: a vector over local scalars
kernel_name: overlay
arg_out: 0 buffer int[3] 0 28 46
arg_in: 1 buffer int2[1] 28 46

[test]
name: vectors over private scalars
kernel_name: unaligned
arg_out: 0 buffer uchar4[1] 2 3 4 5
arg_in: 1 buffer uchar4[2] 1 2 3 4 5 6 7 8

[test]
name: one extension after another
kernel_name: extensions
arg_out: 0 buffer uint2[2] 65535 3  65534 0
arg_in: 1 buffer char2[1] -1 3

[test]
name: a mask as floats
kernel_name: masks
arg_out: 0 buffer float4[3] -1 0 0 -1  0 -1 0 0  -1 -1 -1 -1
arg_in: 1 buffer float4[1] 2 -inf 0 3
!*/

kernel void rotations(global uint *out, global const uint *counts) {
  size_t i = get_global_id(0);
  out[i] = rotate(0x80000001u, counts[i]);
}

kernel void comparisons(global float *out, global const float *in) {
  out[0] = fmod(in[0], in[1]);
  out[1] = isless(in[0], in[4]) & isless(in[1], in[5]) & isless(in[2], in[6]) & isless(in[3], in[7]);
  out[2] = signbit(in[0]) | signbit(in[1]) | signbit(in[2]) | signbit(in[3]);
}

kernel void classes(global int4 *out, global const float *in) {
  size_t i = get_global_id(0);
  float x = in[i];
  int exponent;
  frexp(x, &exponent);
  int is_ordinary = fabs(x) < INFINITY && x != 0;
  int is_subnormal = fabs(x) < FLT_MIN && x != 0;
  int is_small = isless(fabs(x), FLT_MIN) && isnotequal(x, 0.0f);
  out[i] = (int4)(is_ordinary, is_subnormal, is_small, exponent);
}

kernel void lanes(global int8 *restrict out, global const int8 *in) {
  out[0] = vload4(0, (global const int *)in).s00000000;
  out[1] = vload8(1, (global const int *)in).s01234444;
  out[2] = shuffle(in[2], (uint8)0);
  out[3] = convert_int8(in[3]).s00000000;
}

kernel void direction(global float4 *out, global const float4 *in) {
  size_t i = get_global_id(0);
  out[i] = normalize(in[i]);
}

kernel void overlay(global int *out, global const int2 *in) {
  volatile local int staged[3];
  for (int i = 0; i < 3; i++)
    staged[i] = 0;
  vstore2(*in, 0, (local int *)staged + 1);
  for (int i = 0; i < 3; i++)
    out[i] = staged[i];
}

kernel void unaligned(global uchar4 *out, global const uchar4 *in) {
  uchar staged[7];
  vstore4(in[0], 0, staged);
  vstore3(in[1].xyz, 0, staged + 4);
  *out = vload4(0, staged + 1);
}

uint2 widen(ushort2 x) { return convert_uint2(x); }

kernel void extensions(global uint2 *out, global const char2 *in) {
  ushort2 wide = convert_ushort2(*in);
  out[0] = widen(wide);
  out[1] = upsample((ushort2)0, mul_hi(wide, wide));
}

kernel void masks(global float4 *out, global const float4 *in) {
  out[0] = convert_float4(*in > 1.0f);
  out[1] = convert_float4_rtz(isinf(*in));
  out[2] = convert_float(-(in->x > 1.0f));
}
