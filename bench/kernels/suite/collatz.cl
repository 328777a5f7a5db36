kernel void collatz(global int *steps, int n) {
  int i = get_global_id(0);
  if (i >= n)
    return;
  ulong x = i + 1;
  int count = 0;
  while (x != 1) {
    if (x % 2 == 0)
      x /= 2;
    else
      x = 3 * x + 1;
    count++;
  }
  steps[i] = count;
}
