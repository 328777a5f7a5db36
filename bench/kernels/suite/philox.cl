kernel void philox(global uint4 *out, uint seed, int n) {
  int i = get_global_id(0);
  if (i >= n)
    return;
  uint4 counter = (uint4)(i, 0, 0, 0);
  uint2 key = (uint2)(seed, 0);
  for (int round = 0; round < 10; round++) {
    counter = (uint4)(mul_hi(0xcd9e8d57u, counter.z) ^ counter.y ^ key.x, 0xcd9e8d57u * counter.z,
                      mul_hi(0xd2511f53u, counter.x) ^ counter.w ^ key.y, 0xd2511f53u * counter.x);
    key += (uint2)(0x9e3779b9, 0xbb67ae85);
  }
  out[i] = counter;
}
