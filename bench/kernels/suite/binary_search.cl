kernel void binary_search(global int *positions, global const int *sorted, global const int *keys, int length, int n) {
  int i = get_global_id(0);
  if (i >= n)
    return;
  int key = keys[i], low = 0, high = length;
  while (low < high) {
    int middle = (low + high) / 2;
    if (sorted[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  positions[i] = low;
}
