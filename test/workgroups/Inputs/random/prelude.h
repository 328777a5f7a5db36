// What the random kernels share.
#define HELPER static __attribute__((overloadable))

// Indices that start at 0, as kernels work them out.
#define IDS                                                                                                  \
  int width = get_global_size(0), height = get_global_size(1), total = width * height * get_global_size(2);  \
  int x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);              \
  int i = ((int)(get_global_id(2) - get_global_offset(2)) * height + y) * width + x;                         \
  size_t zi = get_global_linear_id();                                                                        \
  uint ui = zi;                                                                                              \
  int size = get_local_size(0) * get_local_size(1) * get_local_size(2);                                      \
  int me = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);    \
  int group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0)

#define mix_in(hash, ...) hash = (hash ^ hash >> 15) * 2654435761u + digest(__VA_ARGS__)

typedef struct {
  char tag;
  float4 point;
  int counts[3];
} Record;

static Record turned(Record record) {
  record.point = record.point.yzwx;
  record.counts[record.tag & 1] ^= record.tag;
  return record;
}

// `number` replaces a NaN, whose bits are the compiler's choice.
#define NUMBER(T) HELPER T number(T v) { return v == v ? v : (T)7; }
#define VECTOR(T, digested) NUMBER(T) HELPER uint digest(T v) { return digested; }
#define SCALAR(T, digested)                                                                                  \
  VECTOR(T, digested)                                                                                        \
  VECTOR(T##2, digest(v.x) * 3 + digest(v.y))                                                                \
  VECTOR(T##3, digest(v.xy) * 5 + digest(v.z))                                                               \
  VECTOR(T##4, digest(v.lo) * 7 + digest(v.hi))                                                              \
  VECTOR(T##8, digest(v.lo) * 11 + digest(v.hi))                                                             \
  VECTOR(T##16, digest(v.lo) * 13 + digest(v.hi))
#define INTEGER(T)                                                                                           \
  SCALAR(T, (ulong)v + ((ulong)v >> 32) * 3)                                                                 \
  HELPER T quotient(T a, T b) { return b != 0 && b != (T)-1 ? a / b : a; }                                   \
  HELPER T modulo(T a, T b) { return b > 0 ? a % b : a; }

INTEGER(char) INTEGER(uchar) INTEGER(short) INTEGER(ushort)
INTEGER(int) INTEGER(uint) INTEGER(long) INTEGER(ulong)
SCALAR(float, as_uint(number(v))) SCALAR(double, digest(as_ulong(number(v))))
