// At -O0 this compiles only with -fgnu89-inline.
inline int twice(int x) { return 2 * x; }
kernel void double_it(global int *p) { *p = twice(*p); }
