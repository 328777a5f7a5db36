kernel void murmur(global uint *hashes, global const uint *keys, int words, uint seed, int n) {
  int i = get_global_id(0);
  if (i >= n)
    return;
  uint h = seed;
  for (int w = 0; w < words; w++) {
    uint k = keys[i * words + w] * 0xcc9e2d51;
    h ^= rotate(k, 15u) * 0x1b873593;
    h = rotate(h, 13u) * 5 + 0xe6546b64;
  }
  h ^= words * 4;
  h = (h ^ h >> 16) * 0x85ebca6b;
  h = (h ^ h >> 13) * 0xc2b2ae35;
  hashes[i] = h ^ h >> 16;
}
