kernel void sha1(global uint *digests, global const uint *blocks, int n) {
  int i = get_global_id(0);
  if (i >= n)
    return;
  uint w[80];
  for (int t = 0; t < 16; t++)
    w[t] = blocks[i * 16 + t];
  for (int t = 16; t < 80; t++)
    w[t] = rotate(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1u);
  uint a = 0x67452301, b = 0xefcdab89, c = 0x98badcfe, d = 0x10325476, e = 0xc3d2e1f0;
  for (int t = 0; t < 80; t++) {
    uint f;
    if (t < 20)
      f = ((b & c) | (~b & d)) + 0x5a827999;
    else if (t < 40)
      f = (b ^ c ^ d) + 0x6ed9eba1;
    else if (t < 60)
      f = ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc;
    else
      f = (b ^ c ^ d) + 0xca62c1d6;
    uint next = rotate(a, 5u) + f + e + w[t];
    e = d, d = c, c = rotate(b, 30u), b = a, a = next;
  }
  digests[i * 5] = a + 0x67452301;
  digests[i * 5 + 1] = b + 0xefcdab89;
  digests[i * 5 + 2] = c + 0x98badcfe;
  digests[i * 5 + 3] = d + 0x10325476;
  digests[i * 5 + 4] = e + 0xc3d2e1f0;
}
